//! One injury, condition, feat or class in sentences.

use itertools::Itertools;

use crate::feature::{ClassDef, Grants};
use crate::narrate::describe_effects;
use crate::pack::{ConditionDef, Edition, Effect, Escalation, FixResult, InjuryDef, Pack};
use crate::word::{Id, capital, counted, listed};

/// Each phrase with a capital and a full stop. Empty ones are left out.
pub(super) fn sentences(phrases: impl IntoIterator<Item = String>) -> String {
    let phrases = phrases.into_iter().filter(|phrase| !phrase.is_empty());
    phrases.map(|phrase| format!("{}.", capital(phrase.trim_end_matches('.')))).join(" ")
}

fn labelled(pack: &Pack, label: &str, effects: &[Effect]) -> String {
    if effects.is_empty() { String::new() } else { format!("{label}: {}", describe_effects(pack, effects)) }
}

/// What it does. The effects of its condition are spelled out if an `edition` is given.
pub(super) fn injury_effects(pack: &Pack, def: &InjuryDef, edition: Option<Edition>) -> String {
    let condition = def.condition.map(|id| {
        let name = format!("the {} condition", pack.condition_name(id));
        let effects = pack.conditions.get(&id).zip(edition).map(|(def, edition)| def.effects_at(edition, 0));
        let effects = describe_effects(pack, effects.into_iter().flatten());
        if effects.is_empty() { name } else { format!("{name}: {effects}") }
    });
    let limbs = [("Leg", &def.on_leg), ("Arm", &def.on_arm), ("Wing", &def.on_wing)];
    let limbs = limbs.map(|(limb, effects)| labelled(pack, limb, effects));
    sentences(condition.into_iter().chain([describe_effects(pack, &def.effects)]).chain(limbs))
}

pub(super) fn limb(def: &InjuryDef) -> String {
    if def.limbs.is_empty() { String::new() } else { format!("roll for which {}", listed(&def.limbs, "or")) }
}

pub(super) fn repeat(pack: &Pack, def: &InjuryDef) -> String {
    match def.escalates {
        _ if def.stacks => "stacks".into(),
        Some(Escalation::Condition { id, turns }) => {
            format!("a second one ends it and gives {} for {}", pack.condition_name(id), counted(turns, "turn"))
        }
        Some(Escalation::Injury(id)) => format!("a second one turns it into {}", pack.injury_name(id)),
        None => String::new(),
    }
}

pub(super) fn quick_fix(def: &InjuryDef) -> String {
    def.quick_fix.map_or_else(String::new, |fix| match fix.result {
        FixResult::Suspends => format!("DC {} suspends", fix.dc),
        FixResult::Removes => format!("DC {} removes", fix.dc),
    })
}

/// Every end but a quick fix and magic.
pub(super) fn ends(def: &InjuryDef) -> String {
    let surgery = def.surgery.map(|surgery| match surgery.medicine {
        Some(medicine) => format!("surgery DC {}, or Medicine DC {medicine}", surgery.tools),
        None => format!("surgery DC {}", surgery.tools),
    });
    let repair = def.repair.map(|dc| format!("on nonmagical armor, only by repair (DC {dc})"));
    let timer = def.turns.map(|turns| format!("after {}", counted(turns, "turn")));
    capital(&[timer, surgery, repair].into_iter().flatten().join("; "))
}

/// Under one edition, or under both.
pub(super) fn condition_effects(pack: &Pack, def: &ConditionDef, edition: Option<Edition>) -> String {
    let mut phrases = vec![describe_effects(pack, &def.effects)];
    for (year, further) in [(Edition::Y2014, &def.in_2014), (Edition::Y2024, &def.in_2024)] {
        if edition.is_some_and(|edition| edition != year) {
            continue;
        }
        let under = if edition.is_some() { String::new() } else { format!(" ({year})") };
        phrases.push(labelled(pack, &format!("Also{under}"), further));
        let levels = (1..).zip(def.levels(year));
        phrases.extend(levels.map(|(level, effects)| labelled(pack, &format!("Level {level}{under}"), effects)));
    }
    sentences(phrases)
}

/// The faces of each row of the physical table: `1`, `2–4`.
pub(super) fn faces(pack: &Pack) -> impl Iterator<Item = (Id, String)> {
    let mut last = 0;
    pack.table.iter().filter(|(_, faces)| **faces > 0).map(move |(&id, &faces)| {
        last += faces;
        (id, if faces == 1 { last.to_string() } else { format!("{}–{last}", last - faces + 1) })
    })
}

/// What can be said of one definition, by aspect. The first is its name.
pub(super) type Facts = Vec<(&'static str, String)>;

/// Of a subclass or a species, each feature and spell with its level.
pub(super) fn grants(pack: &Pack, def: &Grants, edition: Edition) -> Facts {
    let [features, spells] =
        [(&def.features, pack.features(edition)), (&def.spells, pack.spells(edition))].map(|(all, catalog)| {
            let name = |id: Id| catalog.get(id).map_or_else(|| capital(&id.spoken()), |it| it.name.to_string());
            all.iter().map(|(&id, level)| format!("{} ({level})", name(id))).join(", ")
        });
    vec![("name", def.name.to_string()), ("features", features), ("spells", spells)]
}

pub(super) fn class(pack: &Pack, def: &ClassDef, edition: Edition) -> Facts {
    let subclass = |it: &Grants| {
        let gives = grants(pack, it, edition).into_iter().skip(1).map(|it| it.1).filter(|it| !it.is_empty()).join(", ");
        format!("{} with {}", it.name, if gives.is_empty() { "nothing" } else { &gives })
    };
    let own = [
        ("Hit Die", format!("d{}", def.hit_die)),
        ("ability", def.ability.map(|it| it.name().to_owned()).unwrap_or_default()),
        ("slots", def.slots.map(|it| it.to_string()).unwrap_or_default()),
        ("choices", def.choices.iter().map(|id| id.spoken()).join(", ")),
        ("subclasses", def.subclasses.values().map(subclass).join("; ")),
    ];
    grants(pack, &def.grants, edition).into_iter().chain(own).collect()
}
