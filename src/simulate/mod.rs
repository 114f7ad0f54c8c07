//! Plays a script many times, with each `fight` fought to its end by the rules that run the table.
//!
//! A run's dice come from the seed and the run's number alone, so any run can be played again, on any thread.

mod aftermath;
mod areas;
mod assumptions;
mod charts;
mod fight;
mod healing;
mod memo;
mod record;
mod rehearsal;
mod repertoire;
mod report;
mod runner;
mod script;
mod scripted;
mod stage;
mod tactics;
mod tally;
#[cfg(test)]
mod tests;
#[cfg(feature = "app")]
mod threads;
mod turn;
mod twin;
mod usable;
mod using;
mod worth;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use smallvec::{SmallVec, smallvec};

pub use charts::Chart;
pub use report::Report;
pub use script::Fault;
pub use tactics::{Aid, Healing, Tactics, Targeting};
pub use twin::{Changes, Twin};

use self::rehearsal::{Cast, rehearse};
use self::runner::Runner;
use self::script::Script;
use self::tally::{Measure, Tally};
use self::twin::Rules;
use crate::bestiary::Bestiary;
use crate::dice::Random;
use crate::limits;
use crate::narrate::Line;
use crate::refusal::Refusal;
use crate::rules::{Play, Table};
use crate::word::thousands;

/// All that decides a report, beside the script.
#[derive(Clone)]
pub struct Setup {
    /// What each run starts from. A fight that is on is ended first.
    pub table: Table,
    pub bestiary: Bestiary,
    pub tactics: Tactics,
    pub twin: Twin,
    pub runs: u64,
    pub seed: u64,
}

impl Setup {
    pub const USUAL_RUNS: u64 = 10_000;
}

/// A script that has been read and rehearsed.
pub struct Simulation {
    table: Table,
    bestiary: Bestiary,
    tactics: Tactics,
    twin: Twin,
    runs: u64,
    seed: u64,
    script: Script,
    cast: Cast,
}

/// Shared between those who play the runs and whoever waits for them.
#[derive(Default)]
pub struct Progress {
    claimed: AtomicU64,
    done: AtomicU64,
    cancelled: AtomicBool,
    watcher: Option<Box<dyn Fn(u64) + Send + Sync>>,
}

impl Progress {
    /// Where no other thread can look, `watcher` is told how many runs are done.
    #[cfg(target_family = "wasm")]
    pub fn watched(watcher: impl Fn(u64) + Send + Sync + 'static) -> Self {
        Self { watcher: Some(Box::new(watcher)), ..Self::default() }
    }

    pub fn done(&self) -> u64 {
        self.done.load(Ordering::Relaxed)
    }

    /// The runs in hand are finished, so the report is that of the first [`Self::done`] runs.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }
}

impl Simulation {
    pub fn new(script: &str, setup: Setup) -> Result<Self, Fault> {
        let Setup { mut table, bestiary, tactics, twin, runs, seed } = setup;
        let ranges = [
            ("The number of runs", runs, 1, limits::RUNS),
            ("The round limit", tactics.round_limit.into(), 1, limits::SIMULATED_ROUNDS.into()),
            ("The percentage of turns with a move", tactics.moves.into(), 0, 100),
        ];
        if let Some((what, _, least, most)) = ranges.iter().find(|(_, it, least, most)| it < least || it > most) {
            return Err(Refusal::new(format!("{what} must be from {least} to {}.", thousands(*most))).into());
        }
        if table.scene.fight.is_some() {
            let pack = table.pack.clone();
            let ended = Play::new(&mut table, &pack, &mut Random::seeded(seed), &mut Vec::new()).end_fight();
            ended.map_err(|stop| stop.into_refusal())?;
        }
        let (script, cast) = (Script::read(script)?, Cast::default());
        let mut simulation = Self { table, bestiary, tactics, twin, runs, seed, script, cast };
        simulation.cast = rehearse(&simulation)?;
        Ok(simulation)
    }

    pub fn runs(&self) -> u64 {
        self.runs
    }

    /// How many runs are claimed at a time: few enough that progress moves and a cancel is felt at once.
    fn batch(&self) -> u64 {
        (200_000 / self.cast.effort.max(1)).clamp(1, 256)
    }

    /// Plays runs until none is left to claim. Any number of threads may call it with one `progress`.
    fn work(&self, progress: &Progress) -> Result<Tally, Fault> {
        let runners = self.twin.rule_sets().into_iter().map(|rules| Runner::new(self, rules, false));
        let mut runners = runners.collect::<Result<Vec<_>, _>>()?;
        let mut tally = Tally::new(&self.cast, runners.len(), self.script.steps.len());
        let mut measures = vec![vec![0; Measure::count(&self.cast)]; runners.len()];
        while !progress.cancelled.load(Ordering::Relaxed) {
            let before = progress.claimed.fetch_add(self.batch(), Ordering::Relaxed);
            let last = self.runs.min(before + self.batch());
            if before >= last {
                break;
            }
            for run in before + 1..=last {
                tally.add(run, &self.cast, &self.play_run(run, &mut runners), &mut measures);
            }
            progress.done.fetch_add(last - before, Ordering::Relaxed);
            progress.watcher.iter().for_each(|watcher| watcher(progress.done()));
        }
        Ok(tally)
    }

    /// Gives a runner that has played it for each set of rules. On paired dice, rules that differ only in what never
    /// came up play the same run, so one stands for both.
    fn play_run<'r, 's>(&self, run: u64, runners: &'r mut [Runner<'s>]) -> SmallVec<[&'r Runner<'s>; 3]> {
        let play = |runner: &'r mut Runner<'s>| {
            runner.run(run, |_, _| {});
            &*runner
        };
        match runners {
            [campaign, standard, injuries_only] => {
                let campaign = play(campaign);
                let injuries_only = if campaign.may_have_met_death_saves() { play(injuries_only) } else { campaign };
                let standard = if injuries_only.may_have_met_injuries() { play(standard) } else { injuries_only };
                smallvec![campaign, standard, injuries_only]
            }
            others => others.iter_mut().map(play).collect(),
        }
    }

    /// One run as a log, under the campaign's rules or those that they are compared with. Runs count from 1.
    pub fn replay(&self, run: u64, baseline: bool) -> Result<Vec<Line>, Fault> {
        let rules = self.twin.rule_sets().get(usize::from(baseline)).copied().unwrap_or(Rules::Campaign);
        let mut runner = Runner::new(self, rules, true)?;
        runner.run(run, |_, _| {});
        Ok(runner.stage.record.log.map(|log| log.lines).unwrap_or_default())
    }
}
