//! What matters of the events of one play.

use smallvec::SmallVec;

use crate::dice::{CreatureId, Label};
use crate::rules::{Ending, Event, EventKind, FeatureEvent, Landing, Spared, TestKind, Trigger, Verdict};
use crate::word::{Id, Name};

/// All but the last four are about the creature in danger.
#[derive(Default, PartialEq)]
pub struct Seen {
    pub injury: Option<(Id, Trigger)>,
    pub marked: bool,
    pub spared: Option<(Id, Spared)>,
    pub escalated: Option<Id>,
    /// Hit points came to it, in an amount that may depend on how many it had.
    pub healed: bool,
    pub drained: bool,
    pub failed_save: Option<bool>,
    pub landing: Option<Landing>,
    /// How each d20 roll came out, which the rule may still have in mind.
    pub rolls: SmallVec<[i32; 4]>,
    pub countered: bool,
    pub assumed: Option<(Name, Id)>,
}

impl Seen {
    /// With `margins`, a failure is told from another by how far it fell short.
    pub fn new(target: CreatureId, margins: bool, events: &[Event]) -> Self {
        let mut seen = Self::default();
        for &Event { who, what } in events {
            match what {
                EventKind::Attacked { landing, .. }
                | EventKind::Feature(FeatureEvent::Revised { landing: Some(landing), .. }) => {
                    seen.landing = Some(landing);
                    seen.rolls.push(landing as i32);
                }
                EventKind::Feature(FeatureEvent::PassedUnrolled(TestKind::Attack)) => seen.landing = Some(Landing::Hit),
                EventKind::Rolled { roll, dc: Some(dc), kind, .. }
                | EventKind::Feature(FeatureEvent::Revised { roll, dc: Some(dc), kind, .. }) => {
                    let failed = !roll.meets(dc);
                    seen.rolls.push(if failed && margins { (dc - roll.total).max(1) } else { failed.into() });
                    let is_forced = !matches!(what, EventKind::Rolled { label, .. } if label != Label::Save);
                    if who == target && is_forced && matches!(kind, TestKind::Save(_)) {
                        seen.failed_save = Some(failed);
                    }
                }
                EventKind::Feature(FeatureEvent::Countered { .. }) => seen.countered = true,
                EventKind::Feature(FeatureEvent::Assumed { name, option, .. }) => seen.assumed = Some((name, option)),
                _ if who != target => {}
                EventKind::FailedUnrolled(_) => seen.failed_save = Some(true),
                EventKind::Passed => seen.failed_save = Some(false),
                EventKind::Injured { injury, trigger: Some(trigger), .. } => {
                    seen.injury.get_or_insert((injury.id, trigger));
                }
                EventKind::Judged { verdict: Verdict::Marked(_), .. } => seen.marked = true,
                EventKind::Spared { id, why } => seen.spared = Some((id, why)),
                EventKind::InjuryEnded { injury, how: Ending::Escalated } => seen.escalated = Some(injury.id),
                EventKind::Healed { .. }
                | EventKind::Temporary { .. }
                | EventKind::Feature(FeatureEvent::StaysUp { .. }) => seen.healed = true,
                EventKind::Drained { .. } => seen.drained = true,
                _ => {}
            }
        }
        seen
    }
}
