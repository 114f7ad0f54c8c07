//! The chances that stand beside buttons. Each is absent when it is too much work for a glance.

use crate::creature::{Action, Creature};
use crate::narrate::percent;
use crate::odds::{self, Effort, Strikes};
use crate::pack::Surgery;
use crate::rules::Table;

/// `55% to hit · 4.4% to injure`, for one of the user's routines.
pub fn attack(table: &Table, user: &Creature, routine: &[(usize, u8)], target: &Creature) -> Option<String> {
    let strikes = Strikes::routine(table.stats_of(user), routine, target);
    let to_hit = |action: &Action| Some(strikes.rolls(table, target, action, &Effort::glance()).ok()?.hit);
    let hit = if let [(place, 1)] = routine { to_hit(&user.sheet.actions[*place]) } else { None };
    let injury = odds::of_routine(table, user, routine, target)?.injury;
    Some(format!(
        "{}{} to injure",
        hit.map(|hit| format!("{} to hit · ", percent(hit))).unwrap_or_default(),
        percent(injury)
    ))
}

pub fn quick_fix(table: &Table, helper: &Creature, dc: i32) -> Option<f64> {
    let stats = table.stats_of(helper);
    odds::meets(stats, &stats.fix_test(stats.usual_hand()), dc)
}

/// The DC and the chance of this surgeon's route, if they have one.
pub fn surgery(table: &Table, surgeon: &Creature, surgery: Surgery) -> Option<(i32, f64)> {
    let stats = table.stats_of(surgeon);
    let (test, dc) = stats.surgery_test(surgery, false, stats.usual_hand())?;
    Some((dc, odds::meets(stats, &test, dc)?))
}
