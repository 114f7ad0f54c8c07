//! Which of the party's spells would treat an injury.

use itertools::Itertools;

use super::percent;
use crate::creature::{Creature, Injury};
use crate::odds::{Remedy, remedies};
use crate::rules::Table;
use crate::word::listed;

/// More would bury the card.
const SHOWN: usize = 3;

/// `Oda's Cure Wounds at level 2 (16%) or 3 (74%)`.
fn offer(table: &Table, remedy: &Remedy) -> String {
    // Long shots give way to the likelier slots.
    let chances = &remedy.chances[remedy.chances.len().saturating_sub(SHOWN)..];
    let each = |&(level, chance): &(Option<u8>, f64)| {
        format!("{}({})", level.map(|it| format!("{it} ")).unwrap_or_default(), percent(chance))
    };
    let at = if chances.iter().any(|it| it.0.is_some()) { "at level " } else { "" };
    format!("{}'s {} {at}{}", table[remedy.caster].name, remedy.name, listed(chances.iter().map(each), "or"))
}

/// A sentence, or nothing if nobody on its side has a spell that heals.
pub fn spells_that_treat(table: &Table, patient: &Creature, injury: &Injury) -> String {
    let all = remedies(table, patient, injury);
    if !all.is_empty() {
        return format!("With one spell: {}.", all.iter().take(SHOWN).map(|it| offer(table, it)).join("; "));
    }
    let heals = |it: &Creature| {
        let stats = table.stats_of(it);
        it.in_party() == patient.in_party() && stats.healing_spells().iter().any(|it| it.heals())
    };
    let is_open = patient.is_alive() && injury.healing_left.is_some() && table.living().any(heals);
    if is_open { "No one spell at hand heals that much.".into() } else { String::new() }
}
