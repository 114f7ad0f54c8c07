//! One use of an action, or one fall, laid out for the eye: what it deals.

use super::distribution::{Distribution, stretches};
use super::effort::{Counted, Effort};
use super::taken::Cases;
use super::threat::{Blow, Threat};
use super::trial::Trial;
use crate::creature::Creature;
use crate::rules::{Play, Table, Verdict};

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
