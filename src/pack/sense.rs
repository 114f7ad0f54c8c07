//! What is well formed and still cannot work. A rule that would silently do nothing is a mistake.

use itertools::Itertools;

use super::{BASE, Effect, Fault, InjuryDef, Pack};
use crate::limits;
use crate::sheet::LimbKind;
use crate::word::{Id, fold};

pub(super) fn faults(pack: &Pack) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mut fault = |place: String, message: String| faults.push(Fault::new(&place, message));
    match pack.table_faces() {
        0 => fault("table".into(), "The table is empty. Give at least one injury a face.".into()),
        faces if faces > limits::SIDES => {
            fault("table".into(), format!("The table has {faces} faces: the limit is {}.", limits::SIDES));
        }
        _ => {}
    }
    let conditions = [BASE.prone, BASE.unconscious, BASE.concentrating, BASE.exhaustion, BASE.surprised];
    let lost = conditions.into_iter().filter(|id| !pack.conditions.contains_key(id)).map(|id| ("conditions", id));
    let falling = (!pack.damage_types.contains_key(&BASE.bludgeoning)).then_some(("damage-types", BASE.bludgeoning));
    for (section, id) in lost.chain(falling) {
        fault(format!("{section}.{id}"), format!("The base game needs \"{id}\". Keep it."));
    }
    if let Some(def) = pack.injuries.get(&pack.fall_injury)
        && !(def.limbs.is_empty() || def.limbs.contains(&LimbKind::Leg))
    {
        fault("fall-injury".into(), format!("{} cannot be on a leg, as a fall's injury is. Name another.", def.name));
    }
    // Commands do not tell `sea-legs` from `sealegs`.
    let ids = [
        ("injuries", pack.injuries.iter().filter(|(_, def)| !def.retired).map(|(id, _)| id).collect_vec()),
        ("conditions", pack.conditions.iter().filter(|(_, def)| !def.retired).map(|(id, _)| id).collect()),
        ("feats", pack.feats.iter().filter(|(_, def)| !def.retired).map(|(id, _)| id).collect()),
        ("damage-types", pack.damage_types.keys().collect()),
    ];
    for (section, ids) in ids {
        for id in ids.into_iter().duplicates_by(|id| fold(id.as_str())) {
            fault(format!("{section}.{id}"), format!("\"{id}\" differs from another id only by hyphens. Rename one."));
        }
    }
    for (id, def) in &pack.injuries {
        injury(def).for_each(|(key, message)| fault(format!("injuries.{id}.{key}"), message.into()));
    }
    for (id, def) in &pack.conditions {
        if def.all_effects().any(needs_limb) {
            fault(format!("conditions.{id}.effects"), ON_A_LIMB.into());
        }
    }
    for (id, def) in &pack.feats {
        for (number, effect) in (1..).zip(&def.effects) {
            let place = format!("feats.{id}.effects.{number}");
            if needs_limb(effect) {
                fault(place, ON_A_LIMB.into());
            } else if effect.is_one_off() || ends_a_condition(effect) || matches!(effect, Effect::SaveEnds { .. }) {
                fault(place, "A feat neither starts nor ends, so this effect would do nothing. Take it out.".into());
            }
        }
    }
    faults
}

/// An injury is typed by its id or its name, so no two may share either. A campaign that has such a pair still opens.
pub(super) fn namesakes(pack: &Pack) -> impl Iterator<Item = Fault> {
    pack.injury_spellings().into_iter().duplicates_by(|(word, _)| fold(word)).filter_map(|(_, id)| {
        let name = &pack.injuries[&id].name;
        let twin = |(other, def): (&Id, &InjuryDef)| {
            *other != id && [other.as_str(), &def.name].iter().any(|word| fold(word) == fold(name))
        };
        let message = format!("Another injury is called {name} already. Choose another name.");
        pack.injuries.iter().any(twin).then(|| Fault::new(&format!("injuries.{id}.name"), message))
    })
}

const ON_A_LIMB: &str =
    "An effect on the injured limb works only in an injury that has limbs. Give it some, or take the effect out.";

pub(super) fn needs_limb(effect: &Effect) -> bool {
    *effect == Effect::LimbUseless || needs_arm(effect)
}

fn ends_a_condition(effect: &Effect) -> bool {
    matches!(effect, Effect::EndsIfStopped | Effect::EndsAtTurnStart)
}

fn needs_arm(effect: &Effect) -> bool {
    matches!(effect, Effect::Modifier { with_limb: true, .. })
}

/// Each key that is at odds with the others.
fn injury(def: &InjuryDef) -> impl Iterator<Item = (&'static str, &'static str)> {
    let stray = |effects: &[Effect], kind| !effects.is_empty() && !def.limbs.contains(&kind);
    let checks = [
        ("limbs", !def.limbs.iter().all_unique(), "A kind of limb is listed twice. Keep one."),
        ("effects", def.limbs.is_empty() && def.effects.iter().any(needs_limb), ON_A_LIMB),
        (
            "limbs",
            !def.limbs.contains(&LimbKind::Arm) && !def.limbs.is_empty() && def.all_effects().any(needs_arm),
            "Rolls use only arms, so a modifier with the limb would do nothing. Add the arm to its limbs.",
        ),
        (
            "effects",
            def.all_effects().any(ends_a_condition),
            "Only a condition can end when stopped or when a turn starts. Give the injury a number of turns.",
        ),
        (
            "on-leg",
            stray(&def.on_leg, LimbKind::Leg),
            "It is never on a leg. Add the leg to its limbs, or take these effects out.",
        ),
        (
            "on-arm",
            stray(&def.on_arm, LimbKind::Arm),
            "It is never on an arm. Add the arm to its limbs, or take these effects out.",
        ),
        (
            "on-wing",
            stray(&def.on_wing, LimbKind::Wing),
            "It is never on a wing. Add the wing to its limbs, or take these effects out.",
        ),
        (
            "escalates",
            def.stacks && def.escalates.is_some(),
            "An injury either stacks or escalates when it is repeated. Keep one of the two.",
        ),
    ];
    checks.into_iter().filter(|(_, wrong, _)| *wrong).map(|(key, _, message)| (key, message))
}
