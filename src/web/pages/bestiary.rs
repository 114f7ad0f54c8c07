//! The Bestiary page: find a monster, read it, and bring it to the table now or prepare it for later.

use std::sync::Arc;

use itertools::Itertools;
use maud::{Markup, html};

use super::controls::{Field, Form, button, choices, flag, hidden, or_else, select, sends};
use super::fields::{Fields, Read};
use super::forms::adding::{read_monsters, rolled};
use super::parts::blocks;
use super::{View, difficulty, layout};
use crate::bestiary::Query;
use crate::command::{Command, Look, Request};
use crate::creature::Creature;
use crate::execute::staged;
use crate::narrate::{heading, stat_block};
use crate::odds::Effort;
use crate::rules::{Event, Table};
use crate::sheet::{Challenge, Sheet};
use crate::syntax::{self, Item};
use crate::web::wire::encoded;
use crate::word::{capital, counted, fold, slug};

/// Monsters on one page of the list.
const PAGE: usize = 100;
/// The latest encounters are rated unasked, and the rest at a press.
const RATED: usize = 20;
const KINDS: &str = "aberration beast celestial construct dragon elemental fey fiend giant humanoid monstrosity ooze \
    plant undead";

pub fn whole(view: &View) -> Markup {
    layout::page(view, content(view))
}

pub fn live(view: &View) -> Markup {
    html! { (layout::live(view)) (content(view)) }
}

fn search(view: &View) -> Vec<Arc<Sheet>> {
    let [least, most] = ["least", "most"].map(|key| view.param(key).parse::<Challenge>().ok());
    let top = || most.or_else(|| crate::limits::SCORE.to_string().parse().ok());
    let cr = least.or(most).and_then(|_| Some(least.unwrap_or_default()..=top()?));
    let query = Query { text: view.param("q").into(), kind: view.param("type").into(), cr };
    view.bestiary.search(&query, view.table.options.edition)
}

fn threshold(table: &Table, sheet: &Arc<Sheet>) -> i32 {
    table.stats_of(&Creature::new(Event::TABLE, "", sheet.clone())).threshold()
}

fn content(view: &View) -> Markup {
    let found = search(view);
    let called = |name: &str| found.iter().find(|sheet| fold(&sheet.name) == fold(name));
    let chosen = called(view.param("monster")).or_else(|| called(view.param("q"))).or(found.first());
    html! {
        div #bestiary {
            section #monsters aria-labelledby="monsters-title" {
                h2 #monsters-title .unseen { "Monsters" }
                (filters(view))
                (list(view, &found, chosen))
            }
            div #beside-monsters {
                div #reading tabindex="0" { @if let Some(sheet) = chosen { (monster(view, sheet)) } }
                (encounters(view))
            }
        }
    }
}

fn filters(view: &View) -> Markup {
    let kinds = or_else("Any", choices(KINDS.split_whitespace().map(|kind| (kind, capital(kind)))));
    let ratings = ["0", "1/8", "1/4", "1/2"].map(String::from).into_iter().chain((1..=30).map(|cr| cr.to_string()));
    let ratings = or_else("Any", choices(ratings.map(|cr| (cr.clone(), cr))));
    html! {
        form.row role="search" data-query {
            label.field {
                span { "Search" }
                input type="search" name="q" value=(view.param("q")) placeholder="Name or type" data-key="f" autocomplete="off";
            }
            (select("Type", "type", &kinds, view.param("type")))
            (select("CR from", "least", &ratings, view.param("least")))
            (select("CR to", "most", &ratings, view.param("most")))
        }
    }
}

fn list(view: &View, found: &[Arc<Sheet>], chosen: Option<&Arc<Sheet>>) -> Markup {
    // A new search may have fewer pages than the last.
    let from = view.param("from").parse().ok().filter(|&from| from < found.len()).unwrap_or(0);
    let until = found.len().min(from + PAGE);
    html! {
        div #matches { @if !found.is_empty() { table {
            thead { tr { @for title in ["Name", "CR", "HP", "AC", "Thr."] { th scope="col" { (title) } } } }
            tbody { @for sheet in &found[from..until] {
                tr id={ "monster-" (slug(&sheet.name)) } aria-current=[chosen.filter(|it| it.name == sheet.name).map(|_| "true")] {
                    th scope="row" {
                        button type="button" data-show={ "monster=" (encoded(&sheet.name)) } { (sheet.name) }
                    }
                    td { (sheet.rank.to_string().trim_start_matches("CR ")) }
                    td { (sheet.max_hp.unwrap_or(0)) }
                    td { (sheet.armor_class()) }
                    td { (threshold(view.table, sheet)) }
                }
            } }
        } } }
        div.row.small {
            span.dim role="status" {
                @if found.is_empty() { "No monster matches. Try fewer words, or a wider range." }
                @else if found.len() > PAGE { (from + 1) " to " (until) " of " (found.len()) }
                @else { (counted(found.len() as i64, "monster")) }
            }
            (button("List the spells", Request::Look(Look::Spells(Default::default()))))
            @if found.len() > PAGE {
                button.end type="button" data-show={ "from=" (from.saturating_sub(PAGE)) } disabled[from == 0] { "Previous" }
                button type="button" data-show={ "from=" (until) } disabled[until == found.len()] { "Next" }
            }
        }
    }
}

fn monster(view: &View, sheet: &Arc<Sheet>) -> Markup {
    let table = view.table;
    let id = format!("add-{}", slug(&sheet.name));
    let latest = table.encounters.last().map_or("", |encounter| &encounter.name);
    // The name is in the query, so that it outlasts the emptying of the form.
    let into = Some(view.param("encounter")).filter(|name| !name.is_empty()).unwrap_or(latest);
    html! {
        article #monster .stack aria-labelledby="monster-title" {
            header { h2 #monster-title { (sheet.name) } p.dim { (heading(sheet)) } }
            // Two forms, so that Enter in the encounter's name can never add to the table.
            div.card {
                form.row id=(id) data-form=(Form::Monsters) {
                    (hidden("monster", &sheet.name))
                    (Field::number("How many", "count").example(1)) (flag("Hidden", "hidden")) (flag("Ally", "ally"))
                    (rolled(table))
                    button.primary { "Add to the table" }
                }
                form.row data-form=(Form::Prepare) data-includes=(id) {
                    label.field {
                        span { "Or keep for an encounter called" }
                        input name="encounter" list="encounter-names" value=(into) data-query placeholder="Ambush"
                            autocomplete="off" required;
                    }
                    datalist #encounter-names { @for encounter in table.encounters.iter() { option value=(encounter.name) {} } }
                    button { "Prepare" }
                }
            }
            // Its first block is the heading.
            (blocks(stat_block(table, sheet).get(1..).unwrap_or_default()))
        }
    }
}

pub fn read_prepare(fields: Fields) -> Read<Command> {
    let (encounter, line) =
        (fields.need("encounter", Item::name)?, syntax::print(&read_monsters(fields)?, fields.table));
    // An encounter keeps what follows `add`.
    Ok(Command::Prepare { encounter, words: line.split_once(' ').unwrap_or_default().1.to_owned() })
}

fn encounters(view: &View) -> Markup {
    // One allowance for them all, which the latest get first.
    let (table, effort) = (view.table, &Effort::unasked());
    html! { @if !table.encounters.is_empty() {
        section #encounters aria-labelledby="encounters-title" {
            h2 #encounters-title { "Prepared encounters" }
            ul.rows { @for (age, encounter) in table.encounters.iter().rev().enumerate() {
                @let deploy = |hidden| Command::Deploy { encounter: encounter.name.clone(), hidden };
                @let forget = |line| sends(Command::Forget { encounter: encounter.name.clone(), line });
                @let whose = html! { span.unseen { " " (encounter.name) } };
                li.small id={ "encounter-" (slug(&encounter.name)) } {
                    div { b { (encounter.name) } }
                    div.row {
                        (button(html! { "Bring in" (whose) }, deploy(false)))
                        (button(html! { "Bring in hidden" (whose) }, deploy(true)))
                        button.quiet type="button" data-request=(forget(None)) { "Delete" (whose) }
                    }
                    @if table.characters().next().is_some() {
                        @let staged = (age < RATED).then(|| staged(table, &encounter.name, view.bestiary).ok()).flatten();
                        div.across { button.quiet.rating type="button" title="See the working"
                            data-request=(sends(Request::Look(Look::Difficulty(Some(encounter.name.clone()))))) {
                            @match staged.filter(|staged| staged.difficulty().is_some()) {
                                Some(staged) => (difficulty::line(&staged, effort)),
                                None => { "How hard is it?" (whose) },
                            }
                        } }
                    }
                    div.row.across { @for (line, place) in encounter.lines.iter().zip(1..) {
                        @let words = capital(&line.split('"').join(""));
                        button.line-of type="button" data-request=(forget(Some(place)))
                            aria-label={ (words) ": take out of " (encounter.name) } { (words) " " span.dim { "×" } }
                    } }
                }
            } }
        }
    } }
}
