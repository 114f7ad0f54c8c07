//! Counts over many runs. They are whole numbers, so the order in which threads add them changes nothing.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::fight::Ending;
use super::record::Mishap;
use super::rehearsal::Cast;
use super::runner::Runner;
use crate::dice::CreatureId;
use crate::rules::Trigger;
use crate::word::{Id, Name};

/// What is measured in each run under every set of rules. The first three follow again for each character.
#[derive(Clone, Copy)]
pub enum Measure {
    Injured,
    Dropped,
    Died,
    Lost,
    Rounds,
}

impl Measure {
    const OF_PARTY: usize = 5;
    const OF_EACH: usize = 3;

    /// Its place among the measures, for one character or for anyone.
    pub fn of(self, character: Option<usize>) -> usize {
        character.map_or(0, |place| Self::OF_PARTY + place * Self::OF_EACH) + self as usize
    }

    pub fn count(cast: &Cast) -> usize {
        Self::Injured.of(Some(cast.party.len()))
    }
}

/// The pairs of rule sets that are compared: the whole difference, the part from injuries, and the rest.
pub const CONTRASTS: [(usize, usize); 3] = [(0, 1), (2, 1), (0, 2)];

#[derive(Clone, Default)]
pub struct FightTally {
    /// By [`Ending`].
    pub endings: [u64; 3],
    pub rounds: u64,
    pub carried: u64,
    pub dead: u64,
}

#[derive(Clone, Default)]
pub struct Tally {
    pub runs: u64,
    /// Each measure's sum, for each set of rules.
    pub sums: Vec<Vec<u64>>,
    /// The sum of each measure's squared difference, for each of [`CONTRASTS`].
    pub squares: Vec<Vec<u128>>,
    // All that follows is under the campaign's rules.
    /// By step.
    pub fights: Vec<FightTally>,
    /// Fights by their number of rounds.
    pub rounds: Vec<u64>,
    pub by_kind: FxHashMap<Id, u64>,
    pub by_trigger: BTreeMap<Trigger, u64>,
    pub by_cause: BTreeMap<Arc<str>, u64>,
    pub to_monsters: u64,
    /// Each spell or feature that was used, by whom and with which slot.
    pub used: FxHashMap<(CreatureId, Name, u8), u64>,
    /// Injuries that the living have at the end.
    pub carried: FxHashMap<Id, u64>,
    /// For each character: runs that it ends alive and injured, and the hit points that it ends with.
    pub ends: Vec<[u64; 2]>,
    /// By step: how often it was skipped, and the first run that did with its reason.
    pub skipped: BTreeMap<usize, (u64, (u64, String))>,
    /// The first run in which each of the party's measures was not 0.
    pub firsts: [Option<u64>; 4],
}

impl Tally {
    pub fn new(cast: &Cast, rule_sets: usize, steps: usize) -> Self {
        let contrasts = CONTRASTS.iter().filter(|(one, other)| *one.max(other) < rule_sets).count();
        Self {
            sums: vec![vec![0; Measure::count(cast)]; rule_sets],
            squares: vec![vec![0; Measure::count(cast)]; contrasts],
            fights: vec![FightTally::default(); steps],
            ends: vec![[0; 2]; cast.party.len()],
            ..Self::default()
        }
    }

    /// Adds a run that each runner has just played. `measures` is room to work in.
    pub fn add(&mut self, run: u64, cast: &Cast, runners: &[&Runner], measures: &mut [Vec<u64>]) {
        self.runs += 1;
        for ((runner, measures), sums) in runners.iter().zip(&mut *measures).zip(&mut self.sums) {
            measure(cast, runner, measures);
            add_each(sums, measures);
        }
        for (&(one, other), squares) in CONTRASTS.iter().zip(&mut self.squares) {
            let gaps = measures[one].iter().zip(&measures[other]).map(|(one, other)| one.abs_diff(*other));
            squares.iter_mut().zip(gaps).for_each(|(sum, gap)| *sum += u128::from(gap * gap));
        }
        for (first, &value) in self.firsts.iter_mut().zip(&measures[0]) {
            *first = first.or((value > 0).then_some(run));
        }
        self.add_details(run, cast, runners[0]);
    }

    fn add_details(&mut self, run: u64, cast: &Cast, runner: &Runner) {
        for (step, fought) in &runner.fights {
            let (fight, rounds) = (&mut self.fights[*step], fought.rounds as usize);
            fight.endings[fought.ending as usize] += 1;
            fight.rounds += u64::from(fought.rounds);
            fight.carried += u64::from(fought.carried);
            fight.dead += u64::from(fought.dead);
            self.rounds.resize(self.rounds.len().max(rounds + 1), 0);
            self.rounds[rounds] += 1;
        }
        for (who, mishap) in &runner.stage.record.mishaps {
            let Mishap::Injury { id, trigger, cause } = mishap else { continue };
            if cast.party.binary_search_by_key(who, |(who, _)| *who).is_err() {
                self.to_monsters += 1;
                continue;
            }
            *self.by_kind.entry(*id).or_default() += 1;
            *self.by_trigger.entry(*trigger).or_default() += 1;
            *self.by_cause.entry(cause.clone()).or_default() += 1;
        }
        runner.stage.record.used.iter().for_each(|&used| *self.used.entry(used).or_default() += 1);
        for ((who, _), [injured, hp]) in cast.party.iter().zip(&mut self.ends) {
            let Some(creature) = runner.stage.table.get(*who).filter(|creature| creature.is_alive()) else { continue };
            *injured += u64::from(!creature.injuries.is_empty());
            *hp += u64::from(creature.hp.unsigned_abs());
            creature.injuries.iter().for_each(|injury| *self.carried.entry(injury.id).or_default() += 1);
        }
        for (step, refusal) in &runner.skipped {
            self.skipped.entry(*step).or_insert_with(|| (0, (run, refusal.message.clone()))).0 += 1;
        }
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.runs += other.runs;
        self.to_monsters += other.to_monsters;
        self.sums.iter_mut().zip(&other.sums).for_each(|(sums, more)| add_each(sums, more));
        self.squares.iter_mut().zip(&other.squares).for_each(|(sums, more)| add_each(sums, more));
        for (fight, more) in self.fights.iter_mut().zip(other.fights) {
            add_each(&mut fight.endings, &more.endings);
            (fight.rounds, fight.carried) = (fight.rounds + more.rounds, fight.carried + more.carried);
            fight.dead += more.dead;
        }
        self.rounds.resize(self.rounds.len().max(other.rounds.len()), 0);
        add_each(&mut self.rounds, &other.rounds);
        add_each(self.ends.as_flattened_mut(), other.ends.as_flattened());
        other.by_kind.into_iter().for_each(|(key, count)| *self.by_kind.entry(key).or_default() += count);
        other.by_trigger.into_iter().for_each(|(key, count)| *self.by_trigger.entry(key).or_default() += count);
        other.by_cause.into_iter().for_each(|(key, count)| *self.by_cause.entry(key).or_default() += count);
        other.used.into_iter().for_each(|(key, count)| *self.used.entry(key).or_default() += count);
        other.carried.into_iter().for_each(|(key, count)| *self.carried.entry(key).or_default() += count);
        for (step, (count, first)) in other.skipped {
            let known = self.skipped.entry(step).or_insert_with(|| (0, first.clone()));
            *known = (known.0 + count, first.min(known.1.clone()));
        }
        for (first, other) in self.firsts.iter_mut().zip(other.firsts) {
            *first = first.iter().copied().chain(other).min();
        }
        self
    }
}

fn add_each<T: Copy + std::ops::AddAssign>(sums: &mut [T], more: &[T]) {
    sums.iter_mut().zip(more).for_each(|(sum, &more)| *sum += more);
}

fn measure(cast: &Cast, runner: &Runner, measures: &mut [u64]) {
    measures.fill(0);
    for (who, mishap) in &runner.stage.record.mishaps {
        let Ok(place) = cast.party.binary_search_by_key(who, |(who, _)| *who) else { continue };
        let met: &[Measure] = match mishap {
            Mishap::Injury { .. } => &[Measure::Injured],
            Mishap::Triggered => &[],
            Mishap::Drop => &[Measure::Dropped],
            // One that is killed outright is at 0 hit points too.
            Mishap::Death => &[Measure::Dropped, Measure::Died],
        };
        for measure in met {
            (measures[measure.of(None)], measures[measure.of(Some(place))]) = (1, 1);
        }
    }
    for (_, fought) in &runner.fights {
        measures[Measure::Lost.of(None)] |= u64::from(fought.ending == Ending::Lost);
        measures[Measure::Rounds.of(None)] += u64::from(fought.rounds);
    }
}
