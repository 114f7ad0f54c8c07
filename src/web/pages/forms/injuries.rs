//! Giving an injury by hand, and every way to treat one.

use maud::{Markup, html};

use super::{hands, keyed, submit};
use crate::creature::Creature;
use crate::narrate::InjuryCard;
use crate::rules::Treatment;
use crate::web::pages::View;
use crate::web::pages::chances::{SURGERY, helpers, prospects};
use crate::web::pages::controls::{Field, button, choices, creatures, named, named_injury, or_else, select};
use crate::word::{Id, capital};

pub fn give(view: &View, creature: &Creature) -> Markup {
    let (table, body) = (view.table, &creature.sheet.body);
    let current = || table.pack.injuries.iter().filter(|(_, def)| !def.retired);
    let chosen = current().find(|(id, _)| id.as_str() == view.param("injury")).or(current().next());
    let limbs = chosen.into_iter().flat_map(|(_, def)| body.limbs(&def.limbs)).filter(|&limb| body.has(limb));
    let limbs = choices(limbs.map(|limb| (limb, capital(&limb.spoken()))));
    html! {
        form.stack data-command={ "injure " (named(&creature.name)) " {injury}" (keyed(["limb", "damage"])) } {
            div.row {
                div.field data-query {
                    (select("Injury", "injury", &choices(current().map(|(id, def)| (id, &def.name))), ""))
                }
                (Field::number("Healing owed", "damage").example(table.stats_of(creature).threshold()))
                @if !limbs.is_empty() { (select("Limb", "limb", &or_else("Rolled", limbs), "")) }
            }
            (submit("Injure"))
        }
    }
}

pub fn treat(view: &View, patient: &Creature) -> Markup {
    let table = view.table;
    let mut entries = patient.injuries.iter().chain(patient.stowed.iter().flat_map(|stowed| &stowed.injuries));
    let found = entries.find(|injury| injury.number.to_string() == view.param("injury"));
    let Some((injury, def)) = found.and_then(|injury| Some((injury, table.pack.injuries.get(&injury.id)?))) else {
        return html! { p { "That injury is gone." } };
    };
    let (card, what) = (InjuryCard::new(table, patient, injury), named_injury(patient, injury));
    let offered = |treatments: &[Treatment]| helpers(&prospects(table, patient, injury, treatments));
    let planned = table.plan_for(patient.id, injury);
    html! {
        p { b { (card.title) ". " } span.dim { (card.cure) } }
        @if injury.on_armor() {
            @let smiths = offered(&[Treatment::Repair { mending: false }]);
            @if smiths.is_empty() { p.dim { "Nobody here has smith’s tools on their sheet." } } @else {
                form.row data-command={ "repair " (named(&patient.name)) " by={by:raw} hands={hands}" } {
                    (select("Repaired by", "by", &smiths, "")) (hands(None)) button { "Repair" }
                }
            }
            form.row data-command={ "repair " (named(&patient.name)) " by={by:quoted} mending" } {
                (select("Or with Mending, by", "by", &creatures(table.helpers(patient, Treatment::Repair { mending: true })), ""))
                button { "Mend" }
            }
        } @else {
            @if def.quick_fix.is_some() {
                @let healers = offered(&[Treatment::QuickFix { as_action: true }]);
                @if table.quick_fix_at_hand() == (Treatment::QuickFix { as_action: false }) {
                    form.row data-command={ "fix " (what) " by={by:raw} hands={hands}" } {
                        (select("Quick fix by", "by", &offered(&[table.quick_fix_at_hand()]), "")) (hands(None))
                        button { "Try the fix" }
                    }
                } @else if healers.is_empty() {
                    p.dim { "In a fight only a Healer has time for a quick fix, and none is ready." }
                }
                @if !healers.is_empty() {
                    form.row data-command={ "fix " (what) " by={by:raw} hands={hands} healer" } {
                        (select("Quick fix as a Healer’s action, by", "by", &healers, "")) (hands(None))
                        button { @if table.scene.fight.is_some() { "Try the fix" } @else { "Use Healer" } }
                    }
                }
            }
            @if def.surgery.is_some() {
                @let surgeons = offered(&SURGERY);
                hr;
                @if let Some(surgeon) = planned.and_then(|plan| table.get(plan.surgeon)) {
                    div.row {
                        span { (surgeon.name) " operates in the next long rest." }
                        (button("Cancel the surgery", &format!("surgery {what} cancel")))
                    }
                } @else if surgeons.is_empty() {
                    p.dim { "Nobody here can operate on it. A surgeon needs surgeon’s tools on their sheet." }
                } @else {
                    form.row data-command={ "surgery " (what) " by={by:raw} hands={hands}" } {
                        (select("Surgery in the next long rest, by", "by", &surgeons, "")) (hands(None))
                        button { "Plan it" }
                    }
                }
            }
        }
        hr;
        div.row { (button("End it by hand", &format!("cure {what}"))) (rule(injury.id)) }
    }
}

fn rule(id: Id) -> Markup {
    html! { a href={ "/rules#" (id) } { "Read the rule" } }
}
