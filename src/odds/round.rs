//! The chance that one round of a whole encounter injures a character.

use schemars::JsonSchema;
use serde::Serialize;

use super::effort::{Counted, Effort};
use super::reckon;
use super::threat::{Strikes, Threat};
use crate::creature::{Creature, Timing};
use crate::refusal::{Refusal, refuse};
use crate::rules::{Difficulty, Table};

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Rating {
    #[serde(flatten)]
    pub difficulty: Difficulty,
    /// The chance that one round injures a character. Null when that is too much work.
    pub injury: Option<f64>,
}

impl Rating {
    pub fn of(table: &Table, effort: &Effort) -> Result<Self, Refusal> {
        match table.difficulty() {
            Some(difficulty) => Ok(Self { difficulty, injury: of_round(table, effort).ok() }),
            None if table.characters().next().is_none() => {
                refuse!("There is no character to rate it for. Add the party first.")
            }
            None => refuse!("There is no monster to rate. Add some, or name a prepared encounter."),
        }
    }
}

/// Each foe takes the action that is likeliest to injure, on characters picked at random.
///
/// Each action's odds are exact. They are put together as if no foe's turn bore on another's, nor one target of an area
/// on the next, so the whole is an estimate.
fn of_round(table: &Table, effort: &Effort) -> Counted<f64> {
    let (mut unhurt, mut known) = (1.0, Vec::<(&Creature, f64)>::new());
    for foe in table.foes().filter(|foe| table.stats_of(foe).can_act()) {
        let chance = match known.iter().find(|(other, _)| fights_alike(foe, other)) {
            Some(&(_, chance)) => chance,
            None => of_turn(table, foe, effort).inspect(|&chance| known.push((foe, chance)))?,
        };
        unhurt *= 1.0 - chance;
    }
    Ok(1.0 - unhurt)
}

fn fights_alike(one: &Creature, other: &Creature) -> bool {
    (&one.sheet.name, &one.sheet.actions, &one.uses_spent, &one.conditions, &one.injuries)
        == (&other.sheet.name, &other.sheet.actions, &other.uses_spent, &other.conditions, &other.injuries)
}

fn of_turn(table: &Table, foe: &Creature, effort: &Effort) -> Counted<f64> {
    let (party, mut best) = (table.characters().count(), 0.0_f64);
    for (_, routine) in foe.sheet.routines() {
        let actions = || foe.sheet.strikes(&routine);
        let is_open =
            actions().all(|(place, it)| it.timing == Timing::Action && table.stats_of(foe).uses_left(place) != Some(0));
        if !is_open || actions().all(|(_, action)| action.healing.is_some()) {
            continue;
        }
        let mut sum = 0.0;
        for target in table.characters() {
            let threat = Threat::Strikes(Strikes::routine(table.stats_of(foe), &routine, target));
            sum += reckon(table, target, &threat, effort)?.injury;
        }
        let caught = actions().map(|(_, action)| action.targets.unwrap_or(1)).min().unwrap_or(1);
        best = best.max(1.0 - (1.0 - sum / party.max(1) as f64).powi(party.min(caught.into()) as i32));
    }
    Ok(best)
}
