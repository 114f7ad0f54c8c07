//! What can be done for a creature now: its injuries' fixes, its conditions, and its dying.

use itertools::Itertools;
use maud::{Markup, html};

use crate::command::{Command, ConditionChange, Lasts};
use crate::creature::{Creature, Injury, Status};
use crate::narrate::{condition_label, describe_condition};
use crate::odds;
use crate::rules::{Table, Treatment};
use crate::web::pages::cards::injury_card;
use crate::web::pages::controls::{button, opener};
use crate::web::pages::parts::{death_saves, percent};
use crate::web::pages::treatment::{self, Prospect, prospects};

pub fn dying(table: &Table, creature: &Creature) -> Markup {
    let who = creature.id;
    html! { @match creature.status {
        Status::Dying => div.row.dying {
            span.chip.grave { "Dying " (death_saves(creature)) }
            @if let Some(death) = odds::of_death(table, creature) {
                span.dim { (percent(death)) " to die without help" }
            }
            span.row.small {
                (button("Death save", Command::DeathSave { who })) (button("Stabilize", Command::Stabilize { who }))
            }
        },
        Status::Dead => div.row { span.chip { "Dead" } span.row.small { (opener("Revive…", "revive", creature)) } },
        Status::Up | Status::Stable => {},
    } }
}

pub fn injuries(table: &Table, creature: &Creature) -> Markup {
    let stowed = creature.stowed.iter().flat_map(|stowed| &stowed.injuries);
    html! { @for injury in creature.injuries.iter().sorted_by_key(|injury| injury.is_fixed()).chain(stowed) {
        (injury_card(table, creature, injury, "/rules", html! { div.row.small {
            (fix_on_offer(table, creature, injury))
            button type="button" data-open={ "form=treat&on=" (creature.id.0) "&injury=" (injury.number) } { "Treat…" }
        } }))
    } }
}

/// The likeliest quick fix.
fn fix_on_offer(table: &Table, patient: &Creature, injury: &Injury) -> Markup {
    if injury.is_fixed() || !patient.is_alive() {
        return html! {};
    }
    let best = prospects(table, patient, injury, &[table.quick_fix_at_hand()]).into_iter().next();
    html! { @if let Some(Prospect { offer, chance }) = best {
        @let as_action = offer.treatment == Treatment::QuickFix { as_action: true };
        @let how = if as_action { "Healer" } else { "quick fix" };
        (button(
            html! { (offer.helper.name) ": " (how) ", DC " (offer.dc) @if let Some(it) = chance { " (" (percent(it)) ")" } },
            treatment::command(patient, injury, offer.helper.id, offer.treatment, None),
        ))
    } }
}

pub fn change(creature: &Creature, change: ConditionChange) -> Command {
    let (who, changes) = (vec![creature.id], vec![change]);
    Command::Condition { who, changes, lasts: Lasts::default(), level: 0, effects: Vec::new(), by: None }
}

pub fn conditions(table: &Table, creature: &Creature) -> Markup {
    let stats = table.stats_of(creature);
    html! { @for condition in creature.conditions.iter().filter(|_| creature.is_alive()) {
        div.condition.small {
            p {
                span.chip.note { (condition_label(table, condition)) }
                " " small { (describe_condition(stats, condition.id, Some(condition))) }
            }
            (button(
                html! { "End" span.unseen { " " (condition.name(&table.pack)) } },
                change(creature, ConditionChange::End(condition.id)),
            ))
        }
    } }
}
