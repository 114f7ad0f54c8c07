//! The chances that pages show unasked. Each is absent when it is too much work for that.

use super::dying::dying;
use super::effort::Effort;
use super::threat::{Strikes, Threat};
use super::{Odds, reckon};
use crate::creature::Creature;
use crate::rules::Table;

/// The chance that death saves alone kill it. Absent when that is too much work to do unasked.
pub fn of_death(table: &Table, creature: &Creature) -> Option<f64> {
    dying(table, creature, &Effort::unasked()).ok().map(|ends| ends.death)
}

/// One of the [routines](crate::creature::Sheet::routines) of `user`, used on `target`.
/// Absent when that is too much work to do unasked.
pub fn of_routine(table: &Table, user: &Creature, routine: &[(usize, u8)], target: &Creature) -> Option<Odds> {
    let threat = Threat::Strikes(Strikes::routine(table.stats_of(user), routine, target));
    reckon(table, target, &threat, &Effort::unasked()).ok()
}
