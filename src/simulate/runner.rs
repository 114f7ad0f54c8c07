//! Plays the script from top to bottom, again and again, under one set of rules.

use std::sync::Arc;

use super::Simulation;
use super::fight::{Field, Fought, SimulatedFight, muster};
use super::memo::{Arrivals, Memo};
use super::record::Mishap;
use super::repertoire::Repertoire;
use super::script::{Fault, Step};
use super::scripted::with_given;
use super::stage::Stage;
use super::twin::Rules;
use crate::command::{Opening, Verb};
use crate::creature::Creature;
use crate::dice::paired::Key;
use crate::dice::{CreatureId, Given, Played, Stop};
use crate::narrate::{Line, LineKind, Tone};
use crate::refusal::Refusal;
use crate::rules::{KnownStats, Table};
use crate::word::plain;

/// What one thread keeps about a step from run to run.
enum Kept {
    Fight {
        repertoires: Vec<Repertoire>,
        /// They are those of the table that every run starts from.
        is_mustered: bool,
        openings: Memo<(Opening, Vec<Given>)>,
    },
    /// It is the first of so many steps that bring newcomers.
    Arrivals(usize, Memo<Arrivals>),
    Nothing,
}

pub struct Runner<'a> {
    simulation: &'a Simulation,
    rules: Rules<'a>,
    /// The table when chance first comes into it, what had happened by then, and the step at which it does.
    start: (Table, Vec<(CreatureId, Mishap)>, usize),
    /// The stats of that table.
    known: KnownStats,
    kept: Vec<Kept>,
    /// Each step as the report names it.
    causes: Vec<Arc<str>>,
    lingering: Arc<str>,
    field: Field,
    /// The table as it was before a line that may be refused.
    spare: Table,
    pub stage: Stage,
    /// The fights of the last run, each with its step.
    pub fights: Vec<(usize, Fought)>,
    /// The steps that could not apply in it.
    pub skipped: Vec<(usize, Refusal)>,
}

/// How a line went.
struct Applied {
    by_chance: bool,
    /// A given face was not needed.
    leftover: Option<Refusal>,
}

impl<'a> Runner<'a> {
    /// Plays the lines that come out the same in every run. Under the campaign's rules they must all be accepted.
    pub fn new(simulation: &'a Simulation, rules: Rules<'a>, logged: bool) -> Result<Self, Fault> {
        let (table, steps) = (rules.table(&simulation.table), &simulation.script.steps);
        let kept = |place: usize| match Arrivals::stretch(&steps[place..]) {
            _ if steps[place].is(Verb::Fight) => {
                Kept::Fight { repertoires: Vec::new(), is_mustered: false, openings: Memo::new() }
            }
            0 => Kept::Nothing,
            length => Kept::Arrivals(length, Memo::new()),
        };
        let mut runner = Self {
            simulation,
            rules,
            start: (table.clone(), Vec::new(), 0),
            known: KnownStats::of(&table),
            kept: (0..steps.len()).map(kept).collect(),
            causes: steps.iter().map(|step| format!("Line {}: {}", step.number, step.command.0.verb).into()).collect(),
            lingering: "An earlier injury or a condition".into(),
            field: Field::default(),
            spare: table.clone(),
            stage: Stage::new(table, logged),
            fights: Vec::new(),
            skipped: Vec::new(),
        };
        let strict = matches!(rules, Rules::Campaign);
        let mut first = 0;
        for step in steps.iter().take_while(|step| !step.is(Verb::Fight)) {
            let key = Key::new(0, 0, 0);
            match runner.try_line(first, key) {
                (Applied { by_chance: true, .. }, _) => {
                    runner.take_back();
                    break;
                }
                (_, Err(refusal)) if strict || (refusal.span.is_some() && matches!(rules, Rules::Other(_))) => {
                    return Err(step.fault(refusal));
                }
                (Applied { leftover: Some(refusal), .. }, _) if strict => return Err(step.fault(refusal)),
                (_, said) => runner.conclude(first, said),
            }
            first += 1;
        }
        runner.start = (runner.stage.table.clone(), runner.stage.record.mishaps.clone(), first);
        runner.known = KnownStats::of(&runner.start.0);
        Ok(runner)
    }

    /// `watch` sees the table before each step that is played.
    pub fn run(&mut self, run: u64, mut watch: impl FnMut(&Step, &Table)) {
        let (table, mishaps, first) = &self.start;
        self.stage.table.restore(table);
        self.stage.record.mishaps.clone_from(mishaps);
        self.stage.record.used.clear();
        self.fights.clear();
        self.skipped.clear();
        let (mut place, simulation) = (*first, self.simulation);
        while let Some(step) = simulation.script.steps.get(place) {
            watch(step, &self.stage.table);
            let key = |place: usize| Key::new(simulation.seed, run, place);
            match &self.kept[place] {
                Kept::Fight { .. } => match self.fight(place, key(place)) {
                    Ok(fought) => self.fights.push((place, fought)),
                    Err(stop) => self.abandon(place, stop),
                },
                Kept::Arrivals(length, memo) => {
                    let steps = place..place + length;
                    place = steps.end - 1;
                    match memo.get(&self.stage.table) {
                        Some(arrivals) => arrivals.come_to(&mut self.stage.table),
                        None => self.welcome(steps, key),
                    }
                }
                Kept::Nothing => _ = self.line(place, key(place)),
            }
            place += 1;
        }
    }

    /// In the last run. A skipped line leaves no record, so it counts.
    pub fn may_have_met_death_saves(&self) -> bool {
        self.stage.record.mishaps.iter().any(|(_, mishap)| matches!(mishap, Mishap::Drop))
            || !self.skipped.is_empty()
            || self.simulation.table.creatures.iter().any(Creature::is_down)
    }

    /// In the last run. A skipped line leaves no record, so it counts.
    pub fn may_have_met_injuries(&self) -> bool {
        self.stage.record.mishaps.iter().any(|(_, mishap)| matches!(mishap, Mishap::Triggered))
            || !self.skipped.is_empty()
            || self.simulation.script.steps.iter().any(|step| step.is(Verb::Injure))
            || self.simulation.table.creatures.iter().any(|creature| creature.all_injuries().next().is_some())
    }

    /// Plays lines that bring newcomers, and keeps what came of them if it would be the same next time.
    fn welcome(&mut self, steps: std::ops::Range<usize>, key: impl Fn(usize) -> Key) {
        let (before, first, mishaps) = (self.stage.table.clone(), steps.start, self.stage.record.mishaps.len());
        let certain = steps.fold(true, |certain, place| self.line(place, key(place)) & certain);
        if let Kept::Arrivals(_, memo) = &mut self.kept[first]
            && certain
            && !memo.is_full()
            && self.stage.record.mishaps.len() == mishaps
            && let Some(arrivals) = Arrivals::between(&before, &self.stage.table)
        {
            memo.keep(&before, arrivals);
        }
    }

    /// Says whether it was accepted, and left nothing to chance.
    fn line(&mut self, place: usize, key: Key) -> bool {
        let (applied, said) = self.try_line(place, key);
        let certain = said.is_ok() && !applied.by_chance;
        self.conclude(place, said);
        certain
    }

    fn try_line(&mut self, place: usize, key: Key) -> (Applied, Result<Vec<(usize, Line)>, Refusal>) {
        let (step, mut random) = (&self.simulation.script.steps[place], key.random());
        self.spare.restore(&self.stage.table);
        let Stage { table, events, .. } = &mut self.stage;
        let (said, leftover) = match () {
            () if !self.rules.has_injuries() && step.is(Verb::Injure) => (Ok(Vec::new()), None),
            () => match step.command.play(table, events, &self.simulation.bestiary, &mut random) {
                Ok((said, leftover)) => (Ok(said), leftover),
                Err(refusal) => (Err(refusal), None),
            },
        };
        if step.is(Verb::Option) {
            self.rules.impose(table);
        }
        (Applied { by_chance: random != key.random(), leftover }, said)
    }

    fn take_back(&mut self) {
        self.stage.table.restore(&self.spare);
        self.stage.events.clear();
    }

    fn conclude(&mut self, place: usize, said: Result<Vec<(usize, Line)>, Refusal>) {
        match said {
            Ok(said) => self.stage.take_stock_saying(&self.causes[place], || said),
            Err(refusal) => {
                self.take_back();
                self.skip(place, refusal);
            }
        }
    }

    fn skip(&mut self, place: usize, refusal: Refusal) {
        let step = &self.simulation.script.steps[place];
        let text = || format!("Line {} ({}) is skipped.", step.number, plain(step.command.line()));
        self.stage.record.say(|| Line::new(LineKind::Note, text()).because(&refusal.message).toned(Tone::Note));
        self.skipped.push((place, refusal));
    }

    fn abandon(&mut self, place: usize, stop: Stop) {
        self.stage.table.scene.fight = None;
        self.stage.events.clear();
        self.skip(place, stop.into_refusal());
    }

    fn fight(&mut self, place: usize, key: Key) -> Played<Fought> {
        let (command, stage) = (&self.simulation.script.steps[place].command, &mut self.stage);
        let Kept::Fight { repertoires, is_mustered, openings } = &mut self.kept[place] else {
            unreachable!("it is a fight")
        };
        if !Arc::ptr_eq(&stage.pack, &stage.table.pack) {
            stage.pack = stage.table.pack.clone();
        }
        if !*is_mustered {
            muster(&stage.table, &self.simulation.bestiary, repertoires)?;
            *is_mustered = place == self.start.2;
        }
        stage.restart_dice(key);
        let (plain, read);
        let (opening, dice) = if command.0.is_bare() {
            plain = Default::default();
            &plain
        } else if let Some(known) = openings.get(&stage.table) {
            known
        } else {
            read = command.opening(&stage.table, &self.simulation.bestiary)?;
            openings.keep(&stage.table, read.clone());
            &read
        };
        if !dice.is_empty() {
            with_given(dice.clone(), &mut stage.table, &mut stage.events, &mut key.random(), |play| {
                opening.begin(play)
            })?;
        }
        let known = (&self.known, place == self.start.2 && dice.is_empty());
        let mut fight =
            SimulatedFight::new(stage, &mut self.field, repertoires, &self.simulation.tactics, &self.lingering, known);
        if dice.is_empty() {
            opening.begin(&mut fight.play)?;
        }
        fight.fight(self.simulation.script.steps[place].ahead)
    }
}
