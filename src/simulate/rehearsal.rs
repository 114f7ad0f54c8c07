//! A few runs before the real ones, to find slips in the script and to learn who takes part.

use super::Simulation;
use super::assumptions::Ignored;
use super::runner::Runner;
use super::script::Fault;
use super::twin::Rules;
use crate::bestiary::Bestiary;
use crate::command::Verb;
use crate::creature::Condition;
use crate::dice::CreatureId;
use crate::refusal::{Refusal, RefusalKind};
use crate::rules::{Difficulty, Table};

/// A line that none of this many runs can read is a slip.
const RUNS: u64 = 100;

#[derive(Default)]
pub struct Cast {
    /// The characters and allies, in the order added.
    pub party: Vec<(CreatureId, String)>,
    /// Everyone who fights, with the name of its sheet.
    pub fighters: Vec<(CreatureId, String)>,
    /// For one sheet of each name: all that it has which does nothing unless a run uses it.
    pub idle: Vec<Ignored>,
    /// Somebody has features, spells, or a trait that the rules play.
    pub has_features: bool,
    /// The monsters of each fight, by the number of its line.
    pub foes: Vec<(usize, Vec<String>)>,
    /// The difficulty of each, by the same.
    pub difficulties: Vec<(usize, Difficulty)>,
    /// Roughly what one run costs: turns, times the creatures that each must look over.
    pub effort: u64,
}

impl Cast {
    fn meet_party(&mut self, table: &Table) {
        for creature in table.living().filter(|it| it.in_party() && !it.conditions.iter().any(Condition::is_summons)) {
            if let Err(place) = self.party.binary_search_by_key(&creature.id, |(who, _)| *who) {
                self.party.insert(place, (creature.id, creature.name.to_string()));
            }
        }
    }

    fn meet_fighters(&mut self, line: usize, table: &Table, bestiary: &Bestiary) {
        if self.foes.iter().any(|(known, _)| *known == line) {
            return;
        }
        for creature in table.living() {
            let (stats, sheet) = (table.stats_of(creature), creature.own_sheet());
            self.fighters.push((creature.id, sheet.name.clone()));
            self.has_features |=
                stats.granted().next().is_some() || sheet.spell_ids().next().is_some() || sheet.highest_slot() > 0;
            if self.idle.iter().all(|known| known.creature != sheet.name) {
                self.idle.push(Ignored::unless_used(stats, bestiary));
            }
        }
        self.difficulties.extend(table.difficulty().map(|difficulty| (line, difficulty)));
        self.foes.push((line, table.living().filter(|it| !it.in_party()).map(|it| it.sheet.name.clone()).collect()));
    }
}

pub fn rehearse(simulation: &Simulation) -> Result<Cast, Fault> {
    let mut cast = Cast::default();
    for rules in simulation.twin.rule_sets() {
        match rules {
            Rules::Campaign => play_through(simulation, rules, &mut cast)?,
            Rules::Other(_) => play_through(simulation, rules, &mut Cast::default()).map_err(|mut fault| {
                fault.refusal.message.insert_str(0, "Under the other rules: ");
                fault
            })?,
            Rules::Standard | Rules::InjuriesOnly => {}
        }
    }
    Ok(cast)
}

fn play_through(simulation: &Simulation, rules: Rules, cast: &mut Cast) -> Result<(), Fault> {
    let steps = &simulation.script.steps;
    let mut runner = Runner::new(simulation, rules, false)?;
    // The steps that every run so far has refused as it would a slip.
    let mut doubted = Vec::<(usize, Refusal)>::new();
    for run in 1..=RUNS {
        runner.run(run, |step, table| {
            cast.meet_party(table);
            if step.is(Verb::Fight) {
                cast.meet_fighters(step.number, table, &simulation.bestiary);
            }
        });
        cast.meet_party(&runner.stage.table);
        // A refusal that points at a word is about how the line is written; any other is about how the day has gone.
        let is_slip = |(place, refusal): &&(usize, Refusal)| {
            let sets_up = [Verb::Add, Verb::Deploy, Verb::Action, Verb::Prepare, Verb::Option]
                .iter()
                .any(|&verb| steps[*place].is(verb));
            refusal.span.is_some()
                || sets_up
                || (steps[*place].is(Verb::Fight) && refusal.kind != RefusalKind::NobodyStanding)
        };
        if run == 1 {
            doubted = runner.skipped.iter().filter(is_slip).cloned().collect();
            let size = runner.stage.table.creatures.len() as u64;
            let turns: u64 = runner.fights.iter().map(|(_, fought)| u64::from(fought.rounds) * size).sum();
            cast.effort = turns * size.max(8) + 100 * steps.len() as u64;
        }
        doubted.retain(|(place, _)| runner.skipped.iter().any(|(skipped, _)| skipped == place));
        if doubted.is_empty() {
            return Ok(());
        }
    }
    doubted.into_iter().next().map_or(Ok(()), |(place, refusal)| Err(steps[place].fault(refusal)))
}
