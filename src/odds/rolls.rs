//! How one use of an action lands.

use super::effort::{Counted, Effort};
use super::threat::{Blow, Strikes};
use super::trial::Trial;
use crate::creature::{Action, Creature};
use crate::rules::Table;

/// The chances of the d20 rolls in one use of an action.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rolls {
    /// Crits included.
    pub hit: f64,
    pub crit: f64,
    /// If it comes to the save.
    pub failed_save: f64,
}

impl<'a> Strikes<'a> {
    /// Against the creature as it is now.
    pub fn rolls(&self, table: &Table, creature: &Creature, action: &'a Action, effort: &Effort) -> Counted<Rolls> {
        let blows = self.landings(action, table.stats_of(creature), &mut Trial::new(table), effort)?.blows;
        let chance = |is: fn(&Blow) -> bool| blows.iter().filter(|it| is(&it.0)).fold(0.0, |sum, it| sum + it.1);
        let hit = chance(|_| true);
        let failed_save = if hit > 0.0 { chance(|blow| blow.failed_save) / hit } else { 0.0 };
        Ok(Rolls { hit: hit.min(1.0), crit: chance(|blow| blow.context.crit).min(1.0), failed_save })
    }
}
