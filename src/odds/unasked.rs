//! The chances that pages show unasked. Each is absent when it is too much work for that.

use super::dying::dying;
use super::effort::Effort;
use super::threat::{Strikes, Threat, Use};
use super::{Odds, reckon};
use crate::creature::Creature;
use crate::rules::{Aim, HeldFeature, Table, Target};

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

/// A spell or a feature, used on `target` with a slot of this level or else the lowest. That takes all its rays.
/// Absent when it needs a form or an amount, or is too much work to do unasked.
pub fn of_spell(table: &Table, held: &HeldFeature, level: Option<u8>, target: &Creature) -> Option<Odds> {
    let used = Use { held: held.clone(), level, times: 1, aim: Aim::default(), target: Target::new(target.id) };
    reckon(table, target, &Threat::Use(&used), &Effort::unasked()).ok()
}
