//! The Rules page: this campaign's rulebook, its options, and the way to change both.

use std::collections::HashSet;

use itertools::Itertools;
use maud::{Markup, html};

use super::controls::sends;
use super::{View, layout};
use crate::command::Command;
use crate::pack::{Features, LIBRARY, OPTIONS, SHIPPED};
use crate::rulebook::{CREDIT, Part, Row, Rulebook, Section, Topic};
use crate::rules::Table;
use crate::word::{Id, capital, listed};

pub fn whole(view: &View) -> Markup {
    layout::page(view, html! { div.page.rules { (book(view)) (options(view)) (library(view)) (packs(view)) } })
}

pub fn live(view: &View) -> Markup {
    html! { (layout::live(view)) (book(view)) (options(view)) (library(view)) (packs(view)) }
}

/// Opens the editor at this place of the pack. A place that ends in a dot is a new entry.
fn edit(label: &str, at: &str) -> Markup {
    html! { button.small type="button" data-rule=(at) { (label) } }
}

const LEFT_TO_YOU: &str = "Monsters’ traits, spells and repeated saves are left to you, as in an earlier release.";

fn offer(why: &str) -> Markup {
    html! {
        p.row.offer.no-print {
            span.dim { (why) }
            button.small type="button" data-pack-update { "Bring this campaign up to date…" }
        }
    }
}

/// For the Table, while its log still shows commands from the earlier release.
pub fn recent_offer(view: &View) -> Markup {
    html! { @if view.table.is_outdated() && view.log.iter().any(|entry| entry.orders.is_none()) { (offer(LEFT_TO_YOU)) } }
}

fn book(view: &View) -> Markup {
    let book = Rulebook::of(view.table);
    // An injury's anchor must not take the id of a part of the page.
    let frame = layout::page(view, html! {}).0;
    let ids = frame.split(" id=\"").skip(1).filter_map(|rest| rest.split('"').next());
    let mut taken: HashSet<&str> = ids.chain(["the_book", "the_options", "the_library", "the_packs"]).collect();
    let outdated = view.table.outdated_features();
    html! {
        article #the_book {
            @if view.table.options.features == Features::Named { (offer(LEFT_TO_YOU)) } @else if !outdated.is_empty() {
                (offer(&format!("This release has a newer {}.", listed(outdated, "and"))))
            }
            header {
                div {
                    h2 { (book.title) }
                    p.dim { @if !book.about.is_empty() { (book.about) " " } (CREDIT) }
                }
                div.row.no-print {
                    a.button href="#the_options" { "Options" }
                    a.button href="#the_library" { "Features and spells" }
                    a.button href="#the_packs" { "Packs" }
                    a.button href="/api/rules/rulebook.md" download { "Markdown" }
                    button.primary type="button" data-print { "Print the handout" }
                }
            }
            @for it in &book.sections { (section(it, &mut taken, true)) }
        }
    }
}

/// The rules of injury, for a player's phone. The pack's features and spells are left out, as they may be a monster's.
pub fn handout(rules: &Table) -> Markup {
    let (book, mut taken) = (Rulebook::of(rules), HashSet::from(["the_book", "lost", "notice", "spoken"]));
    let is_of_injury = |it: &&Section| !matches!(it.topic, Topic::Features | Topic::Spells | Topic::Classes);
    html! {
        article #the_book {
            header { div { h2 { (book.title) } p.dim { (CREDIT) } } }
            @for it in book.sections.iter().filter(is_of_injury) { (section(it, &mut taken, false)) }
        }
    }
}

fn section(section: &Section, taken: &mut HashSet<&str>, editable: bool) -> Markup {
    let broad = matches!(
        section.topic,
        Topic::Physical | Topic::Magical | Topic::Others | Topic::Features | Topic::Spells | Topic::Classes
    );
    html! {
        section.card.broad[broad] {
            div.row {
                h3 { (section.title) }
                span.row.end.no-print { @match section.topic {
                    _ if !editable => {},
                    Topic::Physical => { (edit("Rows and weights", "table")) (edit("New injury", "injuries.")) },
                    Topic::Magical => (edit("New damage type", "damage-types.")),
                    Topic::Bodies => (edit("Falls and missing parts", "")),
                    Topic::Recovery => (edit("Durations", "recovery")),
                    Topic::Feats => (edit("New feat", "feats.")),
                    Topic::Conditions => (edit("New condition", "conditions.")),
                    _ => {},
                } }
            }
            @for part in &section.parts { @match part {
                Part::Text(text) => p { (text) },
                Part::List(items) => @for (term, text) in items { p { b { (term) "." } " " (text) } },
                Part::Table { head, rows } => table {
                    thead { tr { @for title in head { th scope="col" { (title) } } td.no-print {} } }
                    tbody { @for it in rows { (row(head, it, it.section == "injuries" && taken.insert(it.id.as_str()), editable)) } }
                },
            } }
        }
    }
}

fn row(head: &[String], row: &Row, anchored: bool, editable: bool) -> Markup {
    html! {
        tr id=[anchored.then_some(row.id)] {
            @for (place, (title, cell)) in head.iter().zip(&row.cells).enumerate() {
                @if place == row.named { th scope="row" { (cell) } }
                @else { td.lead[place < row.named] data-label=[(place > row.named + 1).then_some(title)] { (cell) } }
            }
            td.change.no-print { @if editable && !row.retired {
                button.small type="button" data-rule={ (row.section) "." (row.id) }
                    aria-label={ "Edit " (row.cells[row.named]) } { "Edit" }
            } }
        }
    }
}

fn options(view: &View) -> Markup {
    let usual = crate::pack::Options::default();
    html! {
        section #the_options .card.no-print {
            h3 { "Options" }
            div.options { @for option in OPTIONS {
                @let (now, name) = ((option.get)(&view.table.options), capital(&option.name.replace('-', " ")));
                div role="group" aria-label=(name) {
                    p { b { (name) } @if now != (option.get)(&usual) { " " span.chip.note { "changed" } } }
                    p.dim { (option.about) }
                    div.row.small { @for value in (option.values)() {
                        button type="button" aria-pressed=(value == now)
                            data-request=[(value != now).then(|| sends(Command::Option { name: option.name.into(), value: value.clone() }))] { (value) }
                    } }
                }
            } }
        }
    }
}

fn library(view: &View) -> Markup {
    html! {
        section #the_library .card.no-print {
            h3 { "Features and spells" }
            p.dim { "Write your own, or change a built-in one. Then give it to someone on their sheet." }
            @for (section, noun) in LIBRARY.into_iter().zip(["feature", "spell", "class", "species"]) {
                @let list = format!("all_{section}");
                div.row {
                    label.field { span { (capital(section)) } select id=(list) {
                        @for id in view.table.pack.ids(section).into_iter().sorted_by_key(|id| id.as_str()) {
                            option value={ (section) "." (id) } { (capital(&id.spoken())) }
                        }
                    } }
                    button.small type="button" data-rule-of=(list) { "Change this " (noun) }
                    (edit(&format!("New {noun}"), &format!("{section}.")))
                }
            }
        }
    }
}

fn packs(view: &View) -> Markup {
    let pack = &view.table.pack;
    let conditions = pack.conditions.iter().filter(|(_, def)| !def.retired).map(|(id, def)| (*id, def.name.clone()));
    let all = |title: &str, section: &str, entries: Vec<(Id, String)>, noun: &str| {
        html! {
            details.more { summary { (title) } div.row {
                @for (id, name) in entries { (edit(&name, &format!("{section}.{id}"))) }
                (edit(&format!("+ New {noun}"), &format!("{section}.")))
            } }
        }
    };
    let feats = pack.feats.iter().filter(|(_, def)| !def.retired).map(|(id, def)| (*id, def.name.clone()));
    html! {
        section #the_packs .card.no-print {
            h3 { "Packs" }
            p.dim { "A pack is all these rules in one file. You see what it would change before you adopt it." }
            div.row {
                label.field { span { "Use a pack’s file" } input type="file" accept=".toml,.txt" data-pack-file; }
                a.button href="/api/rules/pack.toml" download { "Download this pack" }
                a.button href="/api/rules/changes.toml" download { "Download only the changes" }
            }
            div.row {
                span.dim { "Or try:" }
                @for (name, _) in SHIPPED {
                    button.small type="button" data-pack=(name) { (capital(&name.replace('-', " "))) }
                }
                span.end { (edit("Name and description", "")) }
            }
            (all("Every condition", "conditions", conditions.collect(), "condition"))
            (all("Every damage type", "damage-types", pack.damage_types.keys().map(|id| (*id, capital(&id.spoken()))).collect(), "damage type"))
            (all("Every feat", "feats", feats.collect(), "feat"))
        }
    }
}
