//! Resistances, immunities and vulnerabilities.

use super::modifiers::{Character, holds};
use crate::import::character::include;
use crate::import::loose::Loose;
use crate::import::prose::{self, Defence};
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

/// The ids of the defences against nonmagical attacks.
const NONMAGICAL: [(&[usize], Defence, &str); 16] = [
    (&[13, 80, 83], Defence::Resist, "attacks"),
    (&[14], Defence::Resist, "attacks, not silvered"),
    (&[15], Defence::Resist, "attacks, not adamantine"),
    (&[16], Defence::Resist, "piercing and slashing, not adamantine"),
    (&[54, 81], Defence::Resist, "bludgeoning"),
    (&[70, 76], Defence::Resist, "piercing and slashing"),
    (&[77], Defence::Resist, "slashing"),
    (&[78], Defence::Resist, "piercing"),
    (&[82], Defence::Resist, "bludgeoning and piercing"),
    (&[88], Defence::Resist, "bludgeoning and slashing"),
    (&[29, 67, 75, 85], Defence::Immune, "attacks"),
    (&[30], Defence::Immune, "attacks, not silvered"),
    (&[31], Defence::Immune, "attacks, not adamantine"),
    (&[32], Defence::Immune, "piercing and slashing, not adamantine"),
    (&[60], Defence::Immune, "attacks, not silvered or adamantine"),
    (&[74], Defence::Immune, "bludgeoning"),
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
            (Some(1), 16) => {}
            (kind, _) => match NONMAGICAL.iter().find(|row| kind == Some(2) && row.0.contains(&id)) {
                Some(&(_, defence, line)) => prose::defences(found, defence, &format!("nonmagical {line}")),
                None => {
                    found.note(Figure::Defences, format!("A defence that was added by hand (number {id}) is left out."))
                }
            },
        }
    }
    found.sheet.defences.evasion = character.has_feature("Evasion");
}

/// They are the table's to give, since a file may be weeks old.
pub fn note_conditions(character: &Character, found: &mut Found) {
    for condition in character.json["conditions"].each().take(CONDITIONS.len()) {
        let name = condition["id"].whole().and_then(|id| CONDITIONS.get(usize::try_from(id - 1).ok()?));
        let level = condition["level"].whole().map(|level| format!(" {level}")).unwrap_or_default();
        name.into_iter().for_each(|name| found.note(Figure::Other, format!("Left out a condition: {name}{level}.")));
    }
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
