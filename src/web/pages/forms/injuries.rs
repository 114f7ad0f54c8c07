//! Giving an injury by hand, and every way to treat one.

use maud::{Markup, html};

use super::{hands, keyed, submit};
use crate::creature::Creature;
use crate::narrate::InjuryCard;
use crate::web::pages::controls::{
    Field, button, check, choices, creatures, flag, named, named_injury, or_else, select,
};
use crate::web::pages::parts::percent;
use crate::web::pages::{View, chances};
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
    let able =
        || table.living().filter(|it| it.in_party() == patient.in_party() && !table.stats_of(it).is_incapacitated());
    let ranked = |mut offers: Vec<(&Creature, f64, String)>| {
        offers.sort_by(|one, other| other.1.total_cmp(&one.1));
        choices(
            offers.into_iter().map(|(it, chance, note)| (&it.name, format!("{}: {}{note}", it.name, percent(chance)))),
        )
    };
    let planned = table.scene.plans.iter().find(|plan| (plan.patient, plan.injury) == (patient.id, injury.number));
    html! {
        p { b { (card.title) ". " } span.dim { (card.cure) } }
        @if injury.on_armor() {
            form.row data-command={ "repair " (named(&patient.name)) " by={by:quoted} hands={hands} {mending}" } {
                (select(
                    "Repaired by",
                    "by",
                    &creatures(able()),
                    able().find(|it| it.sheet.smith.is_some()).map_or("", |it| &it.name),
                ))
                (hands(None)) (flag("With Mending", "mending")) button { "Repair" }
            }
        } @else {
            @if let Some(fix) = def.quick_fix {
                @let healer =
                    |it: &Creature| if table.stats_of(it).is_healer() && !it.healer_spent { ", Healer" } else { "" };
                @let offer = |it| Some((it, chances::quick_fix(table, it, fix.dc)?, healer(it).into()));
                @let helpers = ranked(able().filter_map(offer).collect());
                form.row data-command={ "fix " (what) " by={by:quoted} hands={hands} {healer}" } {
                    (select(&format!("Quick fix, DC {}, by", fix.dc), "by", &helpers, "")) (hands(None))
                    (check("As a Healer’s action", "healer", "healer", table.scene.fight.is_some()))
                    button { "Try the fix" }
                }
            }
            @if let Some(surgery) = def.surgery {
                @let offer =
                    |it| chances::surgery(table, it, surgery).map(|(dc, chance)| (it, chance, format!(" at DC {dc}")));
                @let surgeons = ranked(able().filter(|it| it.id != patient.id).filter_map(offer).collect());
                hr;
                @if let Some(surgeon) = planned.and_then(|plan| table.get(plan.surgeon)) {
                    div.row {
                        span { (surgeon.name) " operates in the next long rest." }
                        (button("Cancel the surgery", &format!("surgery {what} cancel")))
                    }
                } @else if surgeons.is_empty() {
                    p.dim { "Nobody here can operate on it. A surgeon needs surgeon’s tools on their sheet." }
                } @else {
                    form.row data-command={ "surgery " (what) " by={by:quoted} hands={hands} {medicine}" } {
                        (select("Surgery in the next long rest, by", "by", &surgeons, "")) (hands(None))
                        @if surgery.medicine.is_some() { (flag("By Medicine", "medicine")) }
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
