//! Each action of the encounter against each member of the party.

use itertools::Itertools;
use maud::{Markup, html};

use super::Peril;
use super::asking::Asked;
use crate::creature::Creature;
use crate::narrate::percent;
use crate::odds::of_routine;
use crate::refusal::Refusal;
use crate::rules::Table;
use crate::web::pages::View;
use crate::web::pages::controls::{self, choices, or_else};
use crate::web::wire::encoded;
use crate::word::counted;

/// The page is drawn again after each key and each command, so its grid must stay quick.
const MOST_CELLS: usize = 360;
const MOST_COLUMNS: usize = 20;

/// `fault` is why the chosen encounter cannot be brought in.
pub fn grid(view: &View, table: &Table, perils: &[Peril], asked: &Asked, fault: Option<&Refusal>) -> Markup {
    let chosen = table.encounters.iter().find(|it| it.name == view.param("encounter"));
    let party = table.living().filter(|it| it.in_party()).take(MOST_COLUMNS).collect_vec();
    let rows = perils.iter().filter(|peril| !peril.user.in_party()).collect_vec();
    let shown = rows.len().min(MOST_CELLS / party.len().max(1));
    let encounters = or_else("Those at the table", choices(table.encounters.iter().map(|it| (&it.name, &it.name))));
    html! {
        section #odds-grid .card aria-labelledby="odds-grid-title" {
            div.row {
                h2 #odds-grid-title { "This encounter against the party" }
                @if encounters.len() > 1 {
                    form.end data-query { (controls::select("Monsters", "encounter", &encounters, view.param("encounter"))) }
                }
            }
            @if let Some(fault) = fault {
                p.refusal role="status" { (view.param("encounter")) " cannot be brought in. " (fault) }
            } @else if rows.is_empty() || party.is_empty() {
                p.dim { "With a party and monsters at the table, or an encounter prepared, each action is weighed here." }
            } @else {
                p.dim { "The chance of an injury from one use of each action. Choose a figure to see it in full." }
                div.wide { table {
                    thead { tr {
                        th scope="col" { "Action" }
                        @for member in &party {
                            th scope="col" { (member.name) br; "threshold " (table.stats_of(member).threshold()) }
                        }
                    } }
                    tbody { @for peril in &rows[..shown] { tr {
                        th scope="row" {
                            (peril.name) " "
                            small { (peril.user.name) @if peril.others > 0 { " and " (peril.others) " alike" } }
                        }
                        @for member in &party { td { (cell(table, peril, member, asked)) } }
                    } } }
                } }
                @if shown < rows.len() {
                    small { "The form above also has " (counted((rows.len() - shown) as i64, "further action")) "." }
                }
            }
            @if fault.is_none() {
                p {
                    "For the whole fight, "
                    a href={ "/simulate" @if let Some(it) = chosen { "?encounter=" (encoded(&it.name)) } } { "simulate it" } "."
                }
            }
        }
    }
}

fn cell(table: &Table, peril: &Peril, member: &Creature, asked: &Asked) -> Markup {
    let odds = of_routine(table, peril.user, &peril.routine, member);
    let heat = [0.0, 0.05, 0.15, 0.4]
        .iter()
        .filter(|&&step| odds.as_ref().is_some_and(|it| it.injury.max(it.death) > step))
        .count();
    let chosen = asked.who.id == member.id && asked.peril.is_some_and(|it| it.key == peril.key);
    let show =
        format!("kind=vs&who={}&action={}&flags=&pick={}", member.id.0, peril.key, asked.picks().wrapping_add(1));
    html! {
        button type="button" class={ "heat-" (heat) } data-show=(show) data-reveals="odds-answer" aria-pressed=(chosen)
            title=[odds.as_ref().and_then(|odds| odds.why_none.as_ref())] {
            @if let Some(odds) = &odds {
                b { (percent(odds.injury)) }
                @if odds.death >= 0.005 { " " span { "dies " (percent(odds.death)) } }
                @else if odds.drop >= 0.005 { " " span { "drops " (percent(odds.drop)) } }
            } @else { "Work out" }
        }
    }
}
