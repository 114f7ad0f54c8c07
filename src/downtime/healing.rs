//! Spending on injuries the healing that the night's rest will give back: actions, features and spell slots.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::creature::{Action, Creature, Delivery, Injury};
use crate::dice::{CreatureId, Played};
use crate::rules::{Aim, HeldFeature, Play, Table, Target, Usage};

/// Which injuries are worth it.
type Lasts = fn(&Table, &Injury) -> bool;

/// The party's spells and features that treat injuries. They do not change from day to day.
pub struct Remedies(Vec<HeldFeature>);

/// One use of one of them.
struct Plan<'a> {
    held: &'a HeldFeature,
    level: Option<u8>,
    amount: Option<i32>,
    targets: Vec<Target>,
    /// Twice the healing that it pays towards injuries, on average.
    worth: i64,
}

impl Remedies {
    pub fn of(table: &Table) -> Self {
        let party = || table.living().filter(|it| it.in_party()).map(|it| table.stats_of(it));
        Self(party().flat_map(|it| it.healing_features()).chain(party().flat_map(|it| it.healing_spells())).collect())
    }

    /// `spend` is told of the work.
    pub fn heal(&self, play: &mut Play, lasts: Lasts, mut spend: impl FnMut(usize) -> Played) -> Played {
        self.cure(play, lasts, &mut spend)?;
        loop {
            let patients = patients(&play.table, lasts);
            if patients.is_empty() {
                return Ok(());
            } else if let Some((healer, place)) = strongest(&play.table, patients.len()) {
                spend(10 * play.table.creatures.len())?;
                let sheet = play.table[healer].sheet.clone();
                let action = &sheet.actions[place];
                let targets = patients.iter().take(reach(action)).map(|it| Target::new(it.0)).collect_vec();
                play.act(healer, place, action, &targets, &Aim::default())?;
            } else if let Some(Plan { held, level, amount, targets, .. }) = self.best(play, &patients, lasts) {
                spend(10 * play.table.creatures.len() + self.0.len())?;
                play.use_feature(held, Usage { targets: &targets, level, amount, ..Usage::default() })?;
            } else {
                return Ok(());
            }
        }
    }

    /// Each with the slots that could pay for it.
    fn at_hand<'a>(&'a self, table: &Table) -> impl Iterator<Item = (&'a HeldFeature, Vec<Option<u8>>)> {
        let able = self.0.iter().filter(|it| table.is_alive(it.bearer) && table.stats(it.bearer).can_act());
        able.map(|held| (held, table.stats(held.bearer).ways_to_pay(held)))
    }

    /// The spells that end an injury outright, such as Mending: the cheapest, once for each that a creature has.
    fn cure(&self, play: &mut Play, lasts: Lasts, spend: &mut impl FnMut(usize) -> Played) -> Played {
        let is_curable = |it: &&Injury| {
            it.on_armor()
                || (lasts(&play.table, it) && play.pack.injuries.get(&it.id).is_some_and(|def| def.condition.is_some()))
        };
        let party = play.table.living().filter(|it| it.in_party() && !self.0.is_empty());
        for who in party.flat_map(|it| it.injuries.iter().filter(is_curable).map(|_| it.id)).collect_vec() {
            spend(self.0.len())?;
            let spells = self.at_hand(&play.table).filter(|it| it.0.is_cast());
            let cures = spells.filter_map(|(held, ways)| Some((held, *ways.first()?))).filter(|&(held, level)| {
                let relief = play.relief(held, level, who, lasts);
                relief.repairs || relief.cures
            });
            if let Some((held, level)) = cures.min_by_key(|it| it.1) {
                play.use_feature(held, Usage { targets: &[Target::new(who)], level, ..Usage::default() })?;
            }
        }
        Ok(())
    }

    /// The use that pays most towards injuries, and of those the cheapest. One with no limit is left alone.
    fn best(&self, play: &Play, patients: &[(CreatureId, i64)], lasts: Lasts) -> Option<Plan<'_>> {
        let plan = |held, level: Option<u8>| {
            let mut sized = HeldFeature::clone(held);
            let left = play.table.stats(sized.bearer).left_for(&sized);
            let most = left.filter(|_| sized.takes_amount()).map(|left| patients[0].1.min(left.into()) as i32);
            sized.numbers.amount = most.unwrap_or(0);
            let mut plan = Plan { held, level, amount: most, targets: Vec::new(), worth: 0 };
            for &(who, owed) in patients.iter().filter(|_| level.is_some() || left.is_some()) {
                let relief = play.relief(&sized, level, who, lasts);
                let Some(healing) = relief.healing else { continue };
                plan.worth += (i64::from(healing.least()) + i64::from(healing.most())).min(2 * owed);
                plan.targets.push(Target::new(who));
                if plan.targets.len() >= relief.targets || most.is_some() {
                    break;
                }
            }
            plan
        };
        let healing = self.at_hand(&play.table).filter(|it| it.0.heals());
        let plans = healing.flat_map(|(held, ways)| ways.into_iter().map(move |level| plan(held, level)));
        plans.filter(|it| it.worth > 0).min_by_key(|it| (Reverse(it.worth), it.level))
    }
}

/// Those whose injuries healing would pay for, with what that takes, the nearest to whole first.
fn patients(table: &Table, lasts: Lasts) -> Vec<(CreatureId, i64)> {
    let gains =
        |it: &Creature| table.options.overheal_counts || table.stats_of(it).max_hp().is_none_or(|max| it.hp < max);
    let owed = |patient: &Creature| {
        // The oldest are paid first, whether or not they would last.
        let last = patient.injuries.iter().rposition(|injury| lasts(table, injury))?;
        Some(patient.injuries[..=last].iter().filter_map(|injury| injury.healing_left).map(i64::from).sum::<i64>())
    };
    let party = table.living().filter(|it| it.in_party() && !it.injuries.is_empty() && gains(it));
    party.filter_map(|it| Some((it.id, owed(it)?))).sorted_by_key(|&(who, owed)| (owed, who)).collect()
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
