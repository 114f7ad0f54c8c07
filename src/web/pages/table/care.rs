//! What can be done for a creature now: its injuries' fixes, its conditions, and its dying.

use itertools::Itertools;
use maud::{Markup, html};

use crate::creature::{Creature, Injury, Status};
use crate::narrate::{condition_label, describe_effects};
use crate::odds;
use crate::rules::{Table, Treatment};
use crate::web::pages::cards::injury_card;
use crate::web::pages::chances::{self, Prospect};
use crate::web::pages::controls::{button, named, named_injury, opener};
use crate::web::pages::parts::{death_saves, percent};

pub fn dying(table: &Table, creature: &Creature) -> Markup {
    let name = named(&creature.name);
    html! { @match creature.status {
        Status::Dying => div.row.dying {
            span.chip.grave { "Dying " (death_saves(creature)) }
            @if let Some(death) = odds::of_death(table, creature) {
                span.dim { (percent(death)) " to die without help" }
            }
            span.row.small {
                (button("Death save", &format!("deathsave {name}"))) (button("Stabilize", &format!("stabilize {name}")))
            }
        },
        Status::Dead => div.row { span.chip { "Dead" } span.row.small { (opener("Revive…", "revive", creature)) } },
        Status::Up | Status::Stable => {},
    } }
}

pub fn injuries(table: &Table, creature: &Creature) -> Markup {
    let stowed = creature.stowed.iter().flat_map(|stowed| &stowed.injuries);
    html! { @for injury in creature.injuries.iter().sorted_by_key(|injury| injury.is_fixed()).chain(stowed) {
        (injury_card(table, creature, injury, true, html! { div.row.small {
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
    let best = chances::prospects(table, patient, injury, &[table.quick_fix_at_hand()]).into_iter().next();
    html! { @if let Some(Prospect { offer, chance }) = best {
        @let as_action = offer.treatment == Treatment::QuickFix { as_action: true };
        @let (flag, how) = if as_action { (" healer", "Healer") } else { ("", "quick fix") };
        (button(
            html! { (offer.helper.name) ": " (how) ", DC " (offer.dc) @if let Some(it) = chance { " (" (percent(it)) ")" } },
            &format!("fix {} by={}{flag}", named_injury(patient, injury), named(&offer.helper.name)),
        ))
    } }
}

pub fn conditions(table: &Table, creature: &Creature) -> Markup {
    let stats = table.stats_of(creature);
    html! { @for condition in creature.conditions.iter().filter(|_| creature.is_alive()) {
        @let effects = stats.condition_effects(condition.id, Some(condition)).filter(|effect| !effect.is_one_off());
        div.condition.small {
            p {
                span.chip.note { (condition_label(table, condition)) }
                " " small { (describe_effects(&table.pack, effects)) }
            }
            (button(
                html! { "End" span.unseen { " " (table.pack.condition_name(condition.id)) } },
                &format!("condition {} -{}", named(&creature.name), named(condition.id.as_str())),
            ))
        }
    } }
}
