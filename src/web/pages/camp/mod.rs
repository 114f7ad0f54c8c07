//! The Camp page: the clock, quick fixes, rests, downtime and experience.

mod clock;
pub mod downtime;
pub mod experience;
mod fixes;
pub mod rests;
mod surgery;

use maud::{Markup, html};

use super::controls::button;
use super::parts::rule_link;
use super::treatment::{Prospect, helpers};
use super::{View, layout};
use crate::command::Command;
use crate::creature::{Creature, Injury};
use crate::narrate::injury_title;
use crate::rules::Table;

pub fn whole(view: &View) -> Markup {
    layout::page(view, content(view))
}

pub fn live(view: &View) -> Markup {
    html! { (layout::live(view)) (content(view)) }
}

fn content(view: &View) -> Markup {
    let (table, fighting) = (view.table, view.table.scene.fight.is_some());
    html! {
        div #camp .page {
            @if fighting {
                div #camp-fight .card.advice { div.row {
                    span { b { "A fight is on. " } "Fixes and rests take too long until it is over." }
                    span.end { (button("End the fight", Command::End)) }
                } }
            }
            fieldset #camp-parts disabled[fighting] {
                (clock::card(table))
                @if party(table).next().is_some() {
                    (fixes::card(table)) (rests::short(table)) (rests::long(table))
                    (downtime::card(view)) (experience::card(table))
                } @else {
                    section.card aria-label="The party" {
                        h2 { "Nobody is in camp" }
                        p.dim { "Fixes, rests and surgery appear here once there is a party." }
                        div.row { button type="button" data-open="form=party" { "Add characters" } }
                    }
                }
            }
        }
    }
}

fn party(table: &Table) -> impl Iterator<Item = &Creature> {
    table.living().filter(|creature| creature.in_party())
}

/// The choice of a helper. Its id changes with the ranking, so that the best is chosen anew.
fn helper_list(label: &str, id: &str, ranked: &[Prospect]) -> Markup {
    let best = ranked.first().map(|it| it.offer.helper.id.0).unwrap_or_default();
    html! { select name="by" id={ (id) "-" (best) } aria-label=(label) {
        @for (value, offer) in helpers(ranked) { option value=(value) { (offer) } }
    } }
}

fn minutes(minutes: u32) -> String {
    crate::narrate::span(u64::from(minutes) * 60)
}

/// `Mira: Broken Leg (right)`.
fn case(table: &Table, patient: &Creature, injury: &Injury) -> Markup {
    html! { b { (patient.name) ": " (rule_link(injury.id, &injury_title(&table.pack, injury))) } }
}
