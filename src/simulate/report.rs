//! What the runs came to. These JSON fields are promised to other programs, and none of them is a timing.

use std::cmp::Reverse;

use itertools::Itertools;
use serde::Serialize;

use super::Simulation;
use super::assumptions::{Ignored, assumptions};
use super::fight::Ending;
use super::tactics::Tactics;
use super::tally::{CONTRASTS, Measure, Tally};
use super::twin::Twin;
use crate::command::Verb;
use crate::word::{Id, capital, listed};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    pub runs: u64,
    pub seed: u64,
    /// The name of the campaign's pack.
    pub rules: String,
    /// Fought under the campaign's rules, in all runs.
    pub fights: u64,
    /// Those of them that were stopped at the round limit.
    pub unfinished: u64,
    pub characters: Vec<Character<f64>>,
    pub party: Party<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Baseline>,
    /// The campaign's rules less the baseline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<Differences>,
    pub encounters: Vec<Encounter>,
    /// The share of fights that took 1 round, 2 rounds and so on.
    pub rounds: Vec<f64>,
    pub injuries: Injuries,
    pub carried: Carried,
    /// The spells and features that were used in fights, the commonest first.
    pub used: Vec<Used>,
    pub examples: Examples,
    pub skipped: Vec<Skipped>,
    pub tactics: Tactics,
    pub assumptions: Vec<String>,
    pub ignored: Vec<Ignored>,
}

/// Whether each of these happens to one character at least once in a run.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Character<T> {
    pub name: String,
    pub injured: T,
    pub dropped: T,
    pub died: T,
}

/// The same for anyone; whether a fight is lost; and the rounds of a run.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Party<T> {
    pub injured: T,
    pub dropped: T,
    pub died: T,
    pub lost: T,
    pub rounds: T,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Baseline {
    pub rules: String,
    pub characters: Vec<Character<f64>>,
    pub party: Party<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Differences {
    pub characters: Vec<Character<Difference>>,
    pub party: Party<Difference>,
}

/// Against standard fifth edition, the two parts add up to the whole.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Difference {
    #[serde(flatten)]
    pub whole: Estimate,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from_injuries: Option<Estimate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from_death_saves: Option<Estimate>,
}

/// A mean and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

/// One `fight` line. All but `fought` are means over the times that it was.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Encounter {
    pub line: usize,
    pub monsters: String,
    /// By the edition's rule, for the party as it first met them.
    pub difficulty: Option<crate::rules::Difficulty>,
    pub fought: u64,
    pub won: f64,
    pub lost: f64,
    pub unfinished: f64,
    pub rounds: f64,
    pub injuries_carried: f64,
    pub dead: f64,
}

/// The party's injuries, as means a run.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Injuries {
    pub per_run: f64,
    pub by_kind: Vec<Count>,
    pub by_trigger: Vec<Count>,
    pub by_action: Vec<Count>,
    pub to_monsters: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Count {
    pub name: String,
    pub per_run: f64,
    /// When it counts one kind of injury.
    #[serde(skip)]
    pub injury: Option<Id>,
}

/// One spell or feature of all the creatures with one sheet.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Used {
    pub creature: String,
    pub name: String,
    /// Of the slot, or 0.
    pub level: u8,
    pub per_run: f64,
}

/// How the script leaves the party.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Carried {
    pub characters: Vec<Left>,
    pub injuries: Vec<Count>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Left {
    pub name: String,
    /// The chance of being alive with an injury.
    pub injured: f64,
    pub hp: f64,
}

/// The first run of each sort, to replay.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Examples {
    pub injury: Option<u64>,
    pub drop: Option<u64>,
    pub death: Option<u64>,
    pub defeat: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Skipped {
    pub line: usize,
    pub text: String,
    pub runs: u64,
    /// Why, in the first such run.
    pub reason: String,
}

fn share(part: u64, whole: u64) -> f64 {
    part as f64 / whole.max(1) as f64
}

impl Tally {
    /// From the differences run by run, which is what pairing the dice is for.
    fn estimate(&self, contrast: usize, measure: usize) -> Option<Estimate> {
        const NORMAL_95: f64 = 1.959_964;
        let (squares, (one, other)) = (self.squares.get(contrast)?[measure], CONTRASTS[contrast]);
        let runs = self.runs.max(1) as f64;
        let mean = (self.sums[one][measure] as f64 - self.sums[other][measure] as f64) / runs;
        // One more run that differs is counted, so that a few runs that all agree do not look like certainty.
        let margin = NORMAL_95 * (((squares + 1) as f64 / runs - mean * mean).max(0.0) / runs).sqrt();
        Some(Estimate { mean, low: mean - margin, high: mean + margin })
    }

    fn difference(&self, measure: usize) -> Difference {
        let whole = self.estimate(0, measure).unwrap_or(Estimate { mean: 0.0, low: 0.0, high: 0.0 });
        Difference { whole, from_injuries: self.estimate(1, measure), from_death_saves: self.estimate(2, measure) }
    }

    /// The commonest first.
    fn counts(&self, counts: impl Iterator<Item = (String, u64, Option<Id>)>) -> Vec<Count> {
        let sorted = counts.sorted_by(|one, other| other.1.cmp(&one.1).then_with(|| one.0.cmp(&other.0)));
        sorted.map(|(name, count, injury)| Count { name, per_run: share(count, self.runs), injury }).collect()
    }
}

impl Simulation {
    pub fn report(&self, tally: &Tally) -> Report {
        let mean = |rules: usize| move |measure: usize| share(tally.sums[rules][measure], tally.runs);
        let twinned = !matches!(self.twin, Twin::None);
        let named = |(id, count): (&Id, &u64)| (self.table.pack.injury_name(*id), *count, Some(*id));
        let fights = tally.rounds.iter().sum();
        let left = |((_, name), &[injured, hp]): (&(_, String), &[u64; 2])| Left {
            name: name.clone(),
            injured: share(injured, tally.runs),
            hp: share(hp, tally.runs),
        };
        let skipped = |(&step, (runs, (_, reason))): (&usize, &(u64, (u64, String)))| {
            let step = &self.script.steps[step];
            Skipped { line: step.number, text: step.command.line().trim().into(), runs: *runs, reason: reason.clone() }
        };
        let [injury, drop, death, defeat] = tally.firsts;
        let user = |who| self.cast.fighters.iter().find(|it| it.0 == who).map_or("Another", |it| it.1.as_str());
        let used = tally.used.iter().map(|(&(who, name, slot), &count)| ((user(who), name, slot), count));
        let used = used.into_grouping_map().sum().into_iter();
        let used = used
            .sorted_by_key(|&((user, name, slot), count)| (Reverse(count), user, name.as_str(), slot))
            .collect_vec();
        let names_used_by =
            |user: &str| used.iter().filter(|it| it.0.0 == user).map(|it| it.0.1).collect_vec().into_iter();
        Report {
            runs: tally.runs,
            seed: self.seed,
            rules: self.table.pack.name.clone(),
            fights,
            unfinished: tally.fights.iter().map(|fight| fight.endings[Ending::Unfinished as usize]).sum(),
            characters: self.characters(mean(0)),
            party: party(mean(0)),
            baseline: twinned.then(|| Baseline {
                rules: self.twin.describe(),
                characters: self.characters(mean(1)),
                party: party(mean(1)),
            }),
            difference: twinned.then(|| Differences {
                characters: self.characters(|measure| tally.difference(measure)),
                party: party(|measure| tally.difference(measure)),
            }),
            encounters: self.encounters(tally),
            rounds: tally.rounds.iter().skip(1).map(|&count| share(count, fights)).collect(),
            injuries: Injuries {
                per_run: share(tally.by_kind.values().sum(), tally.runs),
                by_kind: tally.counts(tally.by_kind.iter().map(named)),
                by_trigger: tally.counts(tally.by_trigger.iter().map(|(it, &count)| (capital(it.into()), count, None))),
                by_action: tally.counts(tally.by_cause.iter().map(|(cause, &count)| (cause.to_string(), count, None))),
                to_monsters: share(tally.to_monsters, tally.runs),
            },
            carried: Carried {
                characters: self.cast.party.iter().zip(&tally.ends).map(left).collect(),
                injuries: tally.counts(tally.carried.iter().map(named)),
            },
            examples: Examples { injury, drop, death, defeat },
            skipped: tally.skipped.iter().map(skipped).collect(),
            tactics: self.tactics,
            assumptions: assumptions(self),
            ignored: self.cast.idle.iter().filter_map(|it| it.less(names_used_by(&it.creature))).collect(),
            used: used
                .iter()
                .map(|&((creature, name, level), count)| Used {
                    creature: creature.into(),
                    name: name.to_string(),
                    level,
                    per_run: share(count, tally.runs),
                })
                .collect(),
        }
    }

    fn characters<T>(&self, value: impl Fn(usize) -> T) -> Vec<Character<T>> {
        let character = |(place, (_, name)): (usize, &(_, String))| {
            let [injured, dropped, died] =
                [Measure::Injured, Measure::Dropped, Measure::Died].map(|measure| value(measure.of(Some(place))));
            Character { name: name.clone(), injured, dropped, died }
        };
        self.cast.party.iter().enumerate().map(character).collect()
    }

    fn encounters(&self, tally: &Tally) -> Vec<Encounter> {
        let fights = self.script.steps.iter().zip(&tally.fights).filter(|(step, _)| step.is(Verb::Fight));
        let encounters = fights.map(|(step, fight)| {
            let foes = self.cast.foes.iter().filter(|(line, _)| *line == step.number).flat_map(|(_, names)| names);
            let numbered = |(count, name): (usize, &String)| match count {
                1 => name.clone(),
                _ => format!("{name} x{count}"),
            };
            let fought = fight.endings.iter().sum();
            let [won, lost, unfinished] = fight.endings.map(|count| share(count, fought));
            let [rounds, injuries_carried, dead] =
                [fight.rounds, fight.carried, fight.dead].map(|it| share(it, fought));
            let monsters = listed(foes.sorted().dedup_with_count().map(numbered), "and");
            let difficulty = self.cast.difficulties.iter().find(|it| it.0 == step.number).map(|it| it.1.clone());
            Encounter {
                line: step.number,
                monsters,
                difficulty,
                fought,
                won,
                lost,
                unfinished,
                rounds,
                injuries_carried,
                dead,
            }
        });
        encounters.collect()
    }
}

fn party<T>(value: impl Fn(usize) -> T) -> Party<T> {
    use Measure::{Died, Dropped, Injured, Lost, Rounds};
    let [injured, dropped, died, lost, rounds] = [Injured, Dropped, Died, Lost, Rounds].map(|it| value(it.of(None)));
    Party { injured, dropped, died, lost, rounds }
}
