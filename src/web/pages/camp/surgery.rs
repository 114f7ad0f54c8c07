//! The surgeries of the next long rest: who could operate, at what DC and chance, and what failing costs.

use itertools::Itertools;
use maud::{Markup, html};

use super::{case, helper_list, helpers, party, ranked};
use crate::creature::{Creature, Injury};
use crate::narrate::injury_title;
use crate::odds;
use crate::pack::Surgery;
use crate::rules::{Plan, Table};
use crate::web::pages::chances;
use crate::web::pages::controls::{button, named_injury};
use crate::web::pages::parts::{chip, percent};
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
    let (what, id) = (named_injury(patient, injury), format!("surgery-{}-{}", patient.id.0, injury.number));
    let planned = table.scene.plans.iter().find(|plan| (plan.patient, plan.injury) == (patient.id, injury.number));
    let offer = |it| chances::surgery(table, it, surgery).map(|(dc, chance)| (it, dc, chance));
    let surgeons = ranked(helpers(table).filter(|it| it.id != patient.id).filter_map(offer));
    html! {
        li.small id=(id) {
            div { (case(table, patient, injury)) }
            @if let Some(plan) = planned {
                div.row {
                    (chip("good", &outlook(table, plan, surgery)))
                    (button(html! { "Cancel" span.unseen { " " (title) } }, &format!("surgery {what} cancel")))
                }
            } @else if !surgeons.is_empty() {
                form.row data-command={ "surgery " (what) " by={by:quoted}" } {
                    (helper_list(&format!("Surgeon for {title}"), &id, &surgeons))
                    button { "Plan" span.unseen { " " (title) } }
                }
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

/// `Planned: Oda, DC 15, 65%`.
fn outlook(table: &Table, plan: &Plan, surgery: Surgery) -> String {
    let odds = || {
        let stats = table.stats_of(table.get(plan.surgeon).filter(|surgeon| surgeon.is_alive())?);
        let hands = stats.hands(plan.hands).unwrap_or_else(|_| stats.usual_hand());
        let (test, dc) = stats.surgery_test(surgery, plan.medicine, hands)?;
        let chance = odds::meets(stats, &test, dc).map(|chance| format!(", {}", percent(chance)));
        Some(format!("Planned: {}, DC {dc}{}", stats.creature.name, chance.unwrap_or_default()))
    };
    odds().unwrap_or_else(|| "Planned, but the surgeon cannot do it".into())
}

fn cost_of_failing(table: &Table, patient: &Creature) -> String {
    let max = table.stats_of(patient).max_hp().filter(|&max| patient.hp < max);
    let losses = [
        max.map(|max| format!("stays at {} of {max} hit points", patient.hp)),
        patient.hit_dice_spent.values().any(|&spent| spent > 0).then(|| "regains no Hit Dice".into()),
        (!table.options.failed_surgery_fix).then(|| "gets no quick fix from it".into()),
    ];
    let losses = listed(losses.into_iter().flatten(), "and");
    format!("If it fails, {} loses the rest{}{losses}.", patient.name, if losses.is_empty() { "" } else { ": " })
}
