//! The surgeries of the next long rest: who could operate, at what DC and chance, and what failing costs.

use itertools::Itertools;
use maud::{Markup, html};

use super::{case, helper_list, party};
use crate::command::Command;
use crate::creature::{Creature, Injury};
use crate::narrate::injury_title;
use crate::pack::Surgery;
use crate::rules::{Plan, Table};
use crate::web::pages::controls::button;
use crate::web::pages::parts::chip;
use crate::web::pages::treatment::{self, Prospect, SURGERY, prospects, wanted};
use crate::word::listed;

pub fn plan(table: &Table) -> Markup {
    let rows = party(table).flat_map(|patient| {
        let cases = patient.injuries.iter().unique_by(|injury| (injury.id, injury.limb));
        cases.filter_map(move |it| Some(row(table, patient, it, table.pack.injuries.get(&it.id)?.surgery?)))
    });
    let rows = rows.collect_vec();
    html! { div #surgeries { @if !rows.is_empty() { h3 { "Surgery" } ul.rows { @for row in rows { (row) } } } } }
}

fn row(table: &Table, patient: &Creature, injury: &Injury, surgery: Surgery) -> Markup {
    let title = format!("{}: {}", patient.name, injury_title(&table.pack, injury));
    let id = format!("surgery-{}-{}", patient.id.0, injury.number);
    let cancel = Command::CancelSurgery { who: patient.id, injury: wanted(injury) };
    let planned = table.plan_for(patient.id, injury);
    let surgeons = prospects(table, patient, injury, &SURGERY);
    html! {
        li.small id=(id) {
            div { (case(table, patient, injury)) }
            @if let Some(plan) = planned {
                div.row {
                    (chip("good", &outlook(table, plan, injury)))
                    (button(html! { "Cancel" span.unseen { " " (title) } }, cancel))
                }
            } @else if !surgeons.is_empty() {
                (treatment::form(patient, injury, html! {
                    (helper_list(&format!("Surgeon for {title}"), &id, &surgeons))
                    button { "Plan" span.unseen { " " (title) } }
                }))
            }
            small.across { @if planned.is_none() && surgeons.is_empty() {
                "Nobody here can operate. It takes someone else"
                @if surgery.medicine.is_none() { " with surgeon’s tools" } "."
            } @else {
                (cost_of_failing(table, patient))
            } }
        }
    }
}

fn outlook(table: &Table, plan: &Plan, injury: &Injury) -> String {
    match table.planned_offer(plan, injury) {
        Some(offer) => format!("Planned with {}", Prospect::of(table, offer)),
        None => "Planned, but the surgeon cannot do it".into(),
    }
}

fn cost_of_failing(table: &Table, patient: &Creature) -> String {
    let lost = table.lost_by_failed_surgery(patient);
    let losses = [
        lost.hit_points.map(|(kept, whole)| format!("stays at {kept} of {whole} hit points")),
        lost.hit_dice.then(|| "regains no Hit Dice".into()),
        lost.uses.then(|| "regains no spent uses".into()),
        lost.exhaustion.then(|| "stays as exhausted".into()),
        lost.quick_fix.then(|| "gets no quick fix from it".into()),
    ];
    let losses = listed(losses.into_iter().flatten(), "and");
    format!("If it fails, {} loses the rest{}{losses}.", patient.name, if losses.is_empty() { "" } else { ": " })
}
