//! The chance that one spell of the party's treats an injury.
//!
//! Each spell is cast on a copy with every die at its lowest, so all that the rules add to it is counted.

use super::distribution::Distribution;
use super::effort::Effort;
use crate::creature::{Creature, Injury};
use crate::dice::{Amount, Ask, Choice, CreatureId, Dice, Label, Played};
use crate::rules::{EventKind, HeldFeature, Play, Scene, Table, Target, Usage};
use crate::word::{Id, Name};

/// One spell in one caster's hands.
pub struct Remedy {
    pub caster: CreatureId,
    pub name: Name,
    /// The chance with each slot that is left, lowest first, up to one that is sure. A spell that takes none has `None`.
    pub chances: Vec<(Option<u8>, f64)>,
}

impl Remedy {
    pub fn best(&self) -> f64 {
        self.chances.iter().map(|it| it.1).fold(0.0, f64::max)
    }
}

/// Shows 1 on every die, and keeps those of healing.
struct Lowest {
    healing: Amount,
    /// The condition to end, where the spell gives a choice.
    cure: Option<Id>,
}

impl Dice for Lowest {
    fn face(&mut self, ask: &Ask, sides: u32) -> Played<u32> {
        if ask.label == Label::Healing {
            self.healing.add(&Amount::dice(1, sides));
        }
        Ok(1)
    }

    fn choose(&mut self, _: CreatureId, choice: &Choice, _: bool) -> Played<Option<Id>> {
        Ok(self.cure.filter(|it| choice.options.contains(it)))
    }
}

fn chance(pair: &Table, spell: &HeldFeature, level: Option<u8>, patient: &Creature, injury: &Injury) -> Option<f64> {
    let cure = pair.pack.injuries.get(&injury.id).and_then(|def| def.condition);
    let (mut copy, mut dice, mut events) = (pair.clone(), Lowest { healing: Amount::default(), cure }, Vec::new());
    let usage = Usage { targets: &[Target::new(patient.id)], level, ..Usage::default() };
    Play::new(&mut copy, &pair.pack, &mut dice, &mut events).use_feature(spell, usage).ok()?;
    if copy[patient.id].injury(injury.number).is_none() {
        return Some(1.0);
    }
    let least = events.iter().find_map(|it| match it.what {
        EventKind::Healed { offered, .. } if it.who == patient.id => Some(offered),
        _ => None,
    })?;
    let (owed, stats) = (patient.healing_owed(injury)?, pair.stats(patient.id));
    let totals = Distribution::of(&dice.healing.pools, least - dice.healing.least(), &Effort::unasked()).ok()?;
    Some(totals.possible().filter(|&(offered, _)| stats.healed_by(offered).treats >= owed).map(|it| it.1).sum())
}

/// The spells on the patient's side that could treat it with one casting now, the likeliest first.
pub fn remedies(table: &Table, patient: &Creature, injury: &Injury) -> Vec<Remedy> {
    let mut all = Vec::new();
    if !patient.is_alive() || patient.injury(injury.number).is_none() {
        return all;
    }
    for caster in table.living().filter(|it| it.in_party() == patient.in_party()) {
        let stats = table.stats_of(caster);
        let spells = stats.healing_spells();
        if spells.is_empty() || stats.is_incapacitated() {
            continue;
        }
        let pair = Table {
            pack: table.pack.clone(),
            options: table.options,
            own_dice: table.own_dice,
            scene: Scene { clock: table.scene.clock, added: table.scene.added, ..Scene::default() },
            creatures: table.creatures.iter().filter(|it| [caster.id, patient.id].contains(&it.id)).cloned().collect(),
            encounters: table.encounters.clone(),
            numbering: table.numbering.clone(),
        };
        let is_quick = |it: &HeldFeature| it.feature.spell.as_ref().is_some_and(|spell| !spell.slow);
        for spell in spells.into_iter().filter(|it| table.scene.fight.is_none() || is_quick(it)) {
            let mut chances: Vec<(_, f64)> = Vec::new();
            for level in stats.ways_to_pay(&spell) {
                let Some(chance) = chance(&pair, &spell, level, patient, injury) else { break };
                if chance > chances.last().map_or(0.0, |it| it.1) {
                    chances.push((level, chance));
                }
                if chance >= 1.0 {
                    break;
                }
            }
            if !chances.is_empty() {
                all.push(Remedy { caster: caster.id, name: spell.name(), chances });
            }
        }
    }
    let slot = |it: &Remedy| it.chances.last().and_then(|it| it.0);
    all.sort_by(|one, other| other.best().total_cmp(&one.best()).then(slot(one).cmp(&slot(other))));
    all
}
