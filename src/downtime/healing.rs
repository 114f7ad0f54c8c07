//! Spending on injuries the healing that the night's rest will give back.

use itertools::Itertools;

use crate::creature::{Action, Creature, Delivery, Injury};
use crate::dice::{CreatureId, Played};
use crate::rules::{Aim, Play, Table, Target};

/// `lasts` says which injuries are worth it, and `spend` is told of the work.
pub fn heal(play: &mut Play, lasts: fn(&Table, &Injury) -> bool, mut spend: impl FnMut(usize) -> Played) -> Played {
    loop {
        let patients = patients(&play.table, lasts);
        let Some((healer, place)) = patients.first().and_then(|_| strongest(&play.table, patients.len())) else {
            return Ok(());
        };
        spend(10 * play.table.creatures.len())?;
        let sheet = play.table[healer].sheet.clone();
        let action = &sheet.actions[place];
        let targets = patients.into_iter().take(reach(action)).map(Target::new).collect_vec();
        play.act(healer, place, action, &targets, &Aim::default())?;
    }
}

/// Those whose injuries healing would pay for, the nearest to whole first.
fn patients(table: &Table, lasts: fn(&Table, &Injury) -> bool) -> Vec<CreatureId> {
    let gains =
        |it: &Creature| table.options.overheal_counts || table.stats_of(it).max_hp().is_none_or(|max| it.hp < max);
    let owed = |patient: &Creature| {
        // The oldest are paid first, whether or not they would last.
        let last = patient.injuries.iter().rposition(|injury| lasts(table, injury))?;
        Some(patient.injuries[..=last].iter().filter_map(|injury| injury.healing_left).map(i64::from).sum::<i64>())
    };
    let party = table.living().filter(|it| it.in_party() && !it.injuries.is_empty() && gains(it));
    party.filter_map(|it| Some((owed(it)?, it.id))).sorted().map(|(_, who)| who).collect()
}

fn reach(action: &Action) -> usize {
    action.targets.unwrap_or(1).max(1).into()
}

/// The action that heals most, of those with uses left. One that has no limit is left alone, since what it costs is
/// kept elsewhere.
fn strongest(table: &Table, patients: usize) -> Option<(CreatureId, usize)> {
    let healers = table.living().filter(|it| it.in_party() && table.stats_of(it).can_act());
    let choices = healers.flat_map(|healer| {
        healer.sheet.actions.iter().enumerate().filter_map(move |(place, action)| {
            let is_open =
                matches!(action.delivery(), Delivery::Harmless) && table.stats_of(healer).uses_left(place) > Some(0);
            let amount = action.healing.as_ref().filter(|_| is_open)?;
            Some((i64::from(amount.least() + amount.most()) * reach(action).min(patients) as i64, healer.id, place))
        })
    });
    choices.min_by_key(|&(worth, ..)| -worth).map(|(_, healer, place)| (healer, place))
}
