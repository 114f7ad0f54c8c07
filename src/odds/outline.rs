//! One use of an action, or one fall, laid out for the eye: what it deals.

use super::distribution::{Distribution, stretches};
use super::effort::{Counted, Effort};
use super::reckoning::Reckoning;
use super::setting::Setting;
use super::threat::Threat;
use super::trial::Ending;
use crate::creature::Creature;
use crate::rules::{Table, Verdict};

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
        let setting = Setting::new(table, creature, threat, None);
        let (mut outline, mut reckoning) = (Self::default(), Reckoning::new(&setting, effort));
        for Ending { chance, creatures, stop, .. } in reckoning.openings()? {
            let (Some(stop), stats) = (stop, table.stats_of(&creatures[setting.target])) else { continue };
            let threshold = stats.threshold();
            let harmless = |total| stats.verdict(total, &stop.0.context, threshold) == Verdict::Unhurt;
            for case in reckoning.cases(&stop.0, stats)?.iter() {
                for stretch in stretches(case.totals.range(), harmless) {
                    let part = if harmless(stretch.start) { &mut outline.harmless } else { &mut outline.triggering };
                    part.absorb(&case.totals.within(stretch), chance, effort)?;
                }
            }
        }
        Ok(outline)
    }
}
