//! Import and export, and the monsters that the user has imported.

use itertools::Itertools;
use maud::{Markup, html};

use super::controls::{self, Field};
use super::{View, layout};
use crate::creature::Sheet;
use crate::export::Export;
use crate::import::FORMATS;
use crate::narrate::{describe_body, heading};
use crate::web::wire::encoded;
use crate::word::{capital, counted, fold};

const SHOWN: usize = 30;

pub fn whole(view: &View) -> Markup {
    layout::page(view, html! { div.page { div.columns { (bring_in()) (take_away()) } (own_monsters(view)) } })
}

pub fn live(view: &View) -> Markup {
    html! { (layout::live(view)) (listed(view)) }
}

fn bring_in() -> Markup {
    html! {
        section.card.files aria-labelledby="bring-in" {
            h2 #bring-in { "Bring in" }
            label.drop {
                span { b { "Choose files" } ", or drop them on any page" }
                input #chosen-files .unseen type="file" multiple;
            }
            label.drop {
                span { b { "Choose a folder" } " of Obsidian notes" }
                input #chosen-folder .unseen type="file" webkitdirectory;
            }
            form #pasted .stack {
                label.field {
                    span { "Or paste a stat block, JSON, or cells out of a spreadsheet" }
                    textarea name="text" rows="4" spellcheck="false" required {}
                }
                div.row {
                    button.primary { "Preview" }
                    a.end href="/api/export/template" { "A party sheet to fill in" }
                }
            }
            (controls::more("What is read", html! { ul { @for format in FORMATS { li { (capital(format)) } } li { "A campaign file (.woundbook)" } } }))
        }
    }
}

fn take_away() -> Markup {
    let groups: [(&str, &[(Export, &str)]); 3] = [
        (
            "To paste into Discord or notes",
            &[(Export::Fight, "Last fight"), (Export::Evening, "Last evening"), (Export::Injuries, "Present injuries")],
        ),
        ("To print", &[(Export::Cards, "Injury cards"), (Export::Deck, "Blank cards"), (Export::Sheet, "Party sheet")]),
        ("For a spreadsheet", &[(Export::Party, "Party CSV"), (Export::Log, "Log CSV")]),
    ];
    html! {
        form #exports .card.files aria-labelledby="take-away" {
            h2 #take-away { "Take away" }
            div { (controls::check("For the players: no monsters' numbers or hidden creatures", "players", "true", false)) }
            @for (title, exports) in groups {
                fieldset {
                    legend { (title) }
                    div.row { @for (export, label) in exports {
                        button formaction={ "/api/export/" (export) } data-recap[export.extension() == "md"]
                            formtarget=[(export.extension() == "html").then_some("_blank")] { (label) }
                    } }
                }
            }
            fieldset {
                legend { "To keep or move, with all its secrets" }
                div.row {
                    a.button href="/page/campaign-file" { "Campaign file" }
                    a.button href="/api/export/campaign" { "Whole campaign" span.dim { " as JSON" } }
                }
            }
        }
    }
}

fn own_monsters(view: &View) -> Markup {
    html! {
        section.stack aria-labelledby="own-title" {
            div.row {
                h2 #own-title { "Your monsters" }
                form data-post="/api/monsters/undo" { button title="An import, a correction or a removal" { "Undo the last change" } }
                input.end type="search" name="find" value=(view.param("find")) data-query
                    aria-label="Find one of your monsters" placeholder="Find by name";
            }
            (listed(view))
        }
    }
}

fn listed(view: &View) -> Markup {
    let (own, wanted) = (view.bestiary.own(), fold(view.param("find")));
    let found = own.iter().filter(|sheet| fold(&sheet.name).contains(&wanted)).collect_vec();
    html! {
        div #own-monsters {
            @for sheet in found.iter().take(SHOWN) { (monster(sheet)) }
            p.dim #own-count {
                @if own.is_empty() { "Monsters that you import are kept here, for every campaign." }
                @else if found.is_empty() { "None of your " (counted(own.len() as i64, "monster")) " has that name." }
                @else if found.len() > SHOWN { "And " (found.len() - SHOWN) " more. Type part of a name to find one." }
            }
        }
    }
}

fn monster(sheet: &Sheet) -> Markup {
    let (body, name) = (&sheet.body, &sheet.name);
    html! {
        details.own id={ "own-" (encoded(&fold(name))) } {
            summary { b { (name) } " " span.dim { (heading(sheet)) " · " (describe_body(body)) } }
            form.row data-post="/api/monsters" {
                input type="hidden" name="name" value=(name);
                (Field::number("Legs", "legs").value(body.legs).required())
                (Field::number("Arms", "arms").value(body.arms).required())
                (Field::number("Wings", "wings").value(body.wings).required())
                (Field::text("Parts that it lacks, such as lungs, ribs, spine, fingers, muscles", "lacks").value(body.lacks.iter().join(", ")).example("none"))
                button { "Save body" }
                button.danger type="button" data-open={ "form=remove-monster&name=" (encoded(name)) } { "Remove…" }
            }
        }
    }
}
