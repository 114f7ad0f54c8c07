//! What can be done for a creature now: its injuries' fixes, its conditions, and its dying.

use itertools::Itertools;
use maud::{Markup, html};

use crate::creature::{Creature, Injury, Status};
use crate::narrate::{condition_label, describe_effects};
use crate::odds;
use crate::rules::Table;
use crate::web::pages::cards::injury_card;
use crate::web::pages::chances;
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

/// The likeliest quick fix. In a fight only a Healer has the time for one.
fn fix_on_offer(table: &Table, patient: &Creature, injury: &Injury) -> Markup {
    let Some(fix) = table.pack.injuries.get(&injury.id).and_then(|def| def.quick_fix) else { return html! {} };
    let fighting = table.scene.fight.is_some();
    let able = |helper: &&Creature| {
        let stats = table.stats_of(helper);
        let has_time = !fighting || (stats.is_healer() && !helper.healer_spent);
        helper.in_party() == patient.in_party() && !stats.is_incapacitated() && has_time
    };
    let offers =
        table.living().filter(able).filter_map(|helper| Some((helper, chances::quick_fix(table, helper, fix.dc)?)));
    let best =
        offers.max_by(|one, other| one.1.total_cmp(&other.1)).filter(|_| !injury.is_fixed() && patient.is_alive());
    html! { @if let Some((helper, chance)) = best {
        @let (flag, how) = if fighting { (" healer", "Healer") } else { ("", "quick fix") };
        (button(
            format!("{}: {how}, DC {} ({})", helper.name, fix.dc, percent(chance)),
            &format!("fix {} by={}{flag}", named_injury(patient, injury), named(&helper.name)),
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
