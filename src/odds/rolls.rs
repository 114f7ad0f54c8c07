//! How one use of an action, or one ray of a spell, lands.

use super::effort::{Counted, Effort};
use super::reckoning::Reckoning;
use super::seen::Seen;
use super::setting::Setting;
use super::threat::{Strikes, Threat};
use super::trial::Ending;
use crate::creature::{Action, Creature};
use crate::rules::{Landing, Table};

/// The chances of the d20 rolls in one use of an action.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rolls {
    /// Crits included.
    pub hit: f64,
    pub crit: f64,
    /// If it comes to the save.
    pub failed_save: f64,
    pub has_attack: bool,
    pub has_save: bool,
}

impl Threat<'_> {
    /// Of its first action or ray, against the creature as it is now.
    pub fn rolls(&self, table: &Table, creature: &Creature, effort: &Effort) -> Counted<Rolls> {
        let all = Reckoning::new(&Setting::new(table, creature, self, None), effort).openings()?;
        let chance =
            |is: fn(&Ending<Seen>) -> bool| all.iter().filter(|it| is(it)).fold(0.0, |sum, it| sum + it.chance);
        let saves = chance(|it| it.seen.failed_save.is_some());
        Ok(Rolls {
            hit: chance(|it| it.seen.landing != Some(Landing::Miss)).min(1.0),
            crit: chance(|it| {
                it.seen.landing == Some(Landing::Crit) || it.stop.as_ref().is_some_and(|it| it.0.context.crit)
            })
            .min(1.0),
            failed_save: if saves > 0.0 { chance(|it| it.seen.failed_save == Some(true)) / saves } else { 0.0 },
            has_attack: all.iter().any(|it| it.seen.landing.is_some()),
            has_save: saves > 0.0,
        })
    }
}

impl<'a> Strikes<'a> {
    /// Against the creature as it is now.
    pub fn rolls(&self, table: &Table, creature: &Creature, action: &'a Action, effort: &Effort) -> Counted<Rolls> {
        Threat::Strikes(Self { actions: vec![action], ..*self }).rolls(table, creature, effort)
    }
}
