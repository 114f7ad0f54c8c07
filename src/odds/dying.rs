//! How death saves end, if nobody helps and nothing else hurts.

use std::collections::BTreeMap;

use super::effort::{Counted, Effort};
use super::trial::{Path, Trial};
use crate::creature::{Creature, Status};
use crate::rules::Table;

/// The three chances add up to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Dying {
    pub death: f64,
    pub stable: f64,
    /// By a natural 20.
    pub wakes: f64,
}

/// From the present count and with the present modifiers. For a creature that is up, as if it dropped now.
pub fn dying(table: &Table, creature: &Creature, effort: &Effort) -> Counted<Dying> {
    let (mut trial, mut start, who) = (Trial::new(table), creature.clone(), creature.id);
    if start.status == Status::Up {
        (start.status, start.hp) = (if start.in_party() { Status::Dying } else { Status::Dead }, 0);
    }
    let (mut ends, mut saving) = (Dying::default(), BTreeMap::<(u8, u8), (Creature, f64)>::new());
    let mut reached = vec![(start, 1.0)];
    loop {
        for (creature, chance) in reached {
            match creature.status {
                Status::Dead => ends.death += chance,
                Status::Stable => ends.stable += chance,
                Status::Up => ends.wakes += chance,
                Status::Dying => {
                    saving.entry((creature.successes, creature.failures)).or_insert((creature, 0.0)).1 += chance;
                }
            }
        }
        // Counts only rise, so the lowest has had all that leads to it.
        let Some((_, (creature, chance))) = saving.pop_first() else { return Ok(ends) };
        let endings = trial.endings((&[creature], &Path::default()), effort, |play| play.death_save(who), |_, _| ())?;
        reached = endings.into_iter().map(|mut it| (it.creatures.swap_remove(0), chance * it.chance)).collect();
    }
}
