//! The chances that stand beside buttons. Each is absent when it is too much work to do unasked.

use crate::creature::{Action, Creature};
use crate::feature::Told;
use crate::narrate::percent;
use crate::odds::{self, Effort, Strikes, Threat};
use crate::rules::{Aim, HeldFeature, Table};

/// `55% to hit · 4.4% to injure`, for one of the user's routines.
pub fn attack(
    table: &Table,
    user: &Creature,
    routine: &[(usize, u8)],
    told: Told,
    target: &Creature,
) -> Option<String> {
    let strikes =
        Strikes { aim: Aim { told, ..Aim::default() }, ..Strikes::routine(table.stats_of(user), routine, target) };
    let to_hit = |action: &Action| Some(strikes.rolls(table, target, action, &Effort::unasked()).ok()?.hit);
    let hit = if let [(place, 1)] = routine { to_hit(&user.sheet.actions[*place]) } else { None };
    let injury = odds::reckon(table, target, &Threat::Strikes(strikes), &Effort::unasked()).ok()?.injury;
    Some(format!(
        "{}{} to injure",
        hit.map(|hit| format!("{} to hit · ", percent(hit))).unwrap_or_default(),
        percent(injury)
    ))
}

/// `12% to injure`, for a spell or a feature.
pub fn spell(table: &Table, held: &HeldFeature, level: Option<u8>, target: &Creature) -> Option<String> {
    Some(format!("{} to injure", percent(odds::of_spell(table, held, level, target)?.injury)))
}
