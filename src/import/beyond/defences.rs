//! Resistances, immunities and vulnerabilities.

use super::modifiers::{Character, holds};
use crate::import::character::include;
use crate::import::loose::Loose;
use crate::import::{Figure, Found};
use crate::word::Id;

/// In the order of their ids, which repeats for each kind of defence. Force came later.
const DAMAGE: [&str; 13] = [
    "bludgeoning",
    "piercing",
    "slashing",
    "lightning",
    "thunder",
    "poison",
    "cold",
    "radiant",
    "fire",
    "necrotic",
    "acid",
    "psychic",
    "force",
];

/// In the order of their ids.
const CONDITIONS: [&str; 15] = [
    "blinded",
    "charmed",
    "deafened",
    "exhaustion",
    "frightened",
    "grappled",
    "incapacitated",
    "invisible",
    "paralyzed",
    "petrified",
    "poisoned",
    "prone",
    "restrained",
    "stunned",
    "unconscious",
];

const KINDS: [&str; 3] = ["resistance", "immunity", "vulnerability"];

pub fn read(character: &Character, found: &mut Found) {
    for kind in KINDS {
        for modifier in character.of_kind(kind) {
            if holds(&modifier, Figure::Defences, found) {
                add(kind, modifier.name(), found);
            }
        }
    }
    for typed in character.json["customDefenseAdjustments"].each() {
        let id = typed["adjustmentId"].whole().or_else(|| typed["id"].whole()).unwrap_or(0).max(0) as usize;
        match (typed["type"].whole(), id) {
            (Some(1), 1..=15) => add("immunity", CONDITIONS[id - 1], found),
            (Some(2), 1..=12 | 17..=28 | 33..=44) => add(KINDS[id / 16], DAMAGE[id % 16 - 1], found),
            (Some(2), 47..=49) => add(KINDS[id - 47], "force", found),
            _ => found.note(Figure::Defences, "A defence that was added by hand is not one that we know."),
        }
    }
    found.sheet.defences.evasion = character.has_feature("Evasion");
}

fn add(kind: &str, name: &str, found: &mut Found) {
    let defences = &mut found.sheet.defences;
    let nonmagical = name.contains("nonmagical") || name.contains("non-magical");
    let list = match kind {
        "immunity" if CONDITIONS.contains(&name) => return include(&mut defences.conditions, Id::new(name)),
        "immunity" if nonmagical => &mut defences.immune_nonmagical,
        "immunity" => &mut defences.immune,
        "resistance" if nonmagical => &mut defences.resist_nonmagical,
        "resistance" => &mut defences.resist,
        _ => &mut defences.vulnerable,
    };
    if nonmagical || DAMAGE.contains(&name) {
        DAMAGE.iter().filter(|damage| name.contains(*damage)).for_each(|damage| include(list, Id::new(damage)));
    } else if !["magical-sleep", "disease", "diseased"].contains(&name) {
        found.note(Figure::Defences, format!("Left out: {kind} to {}.", name.replace('-', " ")));
    }
}
