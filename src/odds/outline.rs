//! One use of an action, or one fall, laid out for the eye: how it lands and what it deals.

use super::distribution::{Distribution, stretches};
use super::effort::{Counted, Effort};
use super::taken::Cases;
use super::threat::{Blow, Strikes, Threat};
use super::trial::Trial;
use crate::creature::{Action, Creature};
use crate::rules::{Play, Table, Verdict};

/// The chances of the d20 rolls in one use of an action.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rolls {
    /// Crits included.
    pub hit: f64,
    pub crit: f64,
    /// If it comes to the save.
    pub failed_save: f64,
}

impl<'a> Strikes<'a> {
    /// Against the creature as it is now.
    pub fn rolls(&self, table: &Table, creature: &Creature, action: &'a Action, effort: &Effort) -> Counted<Rolls> {
        let blows = self.landings(action, table.stats_of(creature), &mut Trial::new(table), effort)?.blows;
        let chance = |is: fn(&Blow) -> bool| blows.iter().filter(|it| is(&it.0)).fold(0.0, |sum, it| sum + it.1);
        let hit = chance(|_| true);
        let failed_save = if hit > 0.0 { chance(|blow| blow.failed_save) / hit } else { 0.0 };
        Ok(Rolls { hit: hit.min(1.0), crit: chance(|blow| blow.context.crit).min(1.0), failed_save })
    }
}

/// The damage taken from one source. A miss is in neither part.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    /// Where it meets no trigger.
    pub harmless: Distribution,
    pub triggering: Distribution,
}

impl Outline {
    /// Of the first source in the threat, against the creature as it is now.
    pub fn new(table: &Table, creature: &Creature, threat: &Threat, effort: &Effort) -> Counted<Self> {
        let (stats, mut trial, fall) = (table.stats_of(creature), Trial::new(table), std::cell::OnceCell::new());
        let blows = match *threat {
            Threat::Strikes(ref strikes) => match strikes.actions.first() {
                Some(action) => strikes.landings(action, stats, &mut trial, effort)?.blows.into_vec(),
                None => Vec::new(),
            },
            Threat::Fall { feet, total, any_landing } => {
                let falls = |play: &mut Play| play.fall(creature.id, feet, total, any_landing);
                let damage = trial.endings(creature, effort, falls, |_, _| ())?.pop().and_then(|ending| ending.falls);
                vec![(Blow::fall(fall.get_or_init(|| damage.unwrap_or_default()), any_landing), 1.0)]
            }
        };
        let (mut outline, mut cases, threshold) = (Self::default(), Cases::default(), stats.threshold());
        for (blow, chance) in blows {
            let harmless = |total| stats.verdict(total, &blow.context, threshold) == Verdict::Unhurt;
            for case in cases.of(&blow, stats, false, effort)?.iter() {
                for stretch in stretches(case.totals.range(), harmless) {
                    let part = if harmless(stretch.start) { &mut outline.harmless } else { &mut outline.triggering };
                    part.absorb(&case.totals.within(stretch), chance, effort)?;
                }
            }
        }
        Ok(outline)
    }
}
