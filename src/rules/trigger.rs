//! Whether a source of damage injures, and a Huge creature's mark.

use super::damage::Taken;
use super::{DamageContext, EventKind, Origin, Play, Roll, Stats};
use crate::creature::Size;
use crate::dice::{CreatureId, Played};
use crate::pack::{HugeCounts, Options, SaveTrigger};
use crate::word::words;

words! {
    /// When several are met, the first of these is the one named.
    pub enum Trigger { Crit, Fall, Massive, Save }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Unhurt,
    Marked(Trigger),
    /// `unmarks` when this uses up a Huge creature's mark.
    Injured {
        trigger: Trigger,
        unmarks: bool,
    },
}

impl Verdict {
    /// The table wants to hear that a crit or a fall did not injure.
    #[inline(always)]
    pub(super) fn is_worth_telling(self, context: &DamageContext) -> bool {
        self != Self::Unhurt || context.crit || matches!(context.origin, Origin::Fall { .. })
    }
}

impl Options {
    /// Whether a save against damage is bad enough to injure, even if it succeeded.
    pub fn is_fumble(&self, roll: Roll) -> bool {
        match self.save_trigger {
            SaveTrigger::Either => roll.natural == 1 || roll.total <= 1,
            SaveTrigger::Total => roll.total <= 1,
            SaveTrigger::Natural => roll.natural == 1,
            SaveTrigger::Off => false,
        }
    }

    #[inline(always)]
    pub(super) fn trigger(&self, taken: i32, context: &DamageContext, threshold: i32) -> Option<Trigger> {
        let reaches = taken >= threshold;
        match context.origin {
            _ if taken == 0 || !(reaches || context.fumbled) => None,
            Origin::Pain | Origin::Ongoing { injures: false, .. } => None,
            _ if context.crit && reaches && self.crit_trigger => Some(Trigger::Crit),
            Origin::Fall { .. } if reaches && self.fall_trigger => Some(Trigger::Fall),
            _ if self.massive_trigger && taken >= self.massive_multiple.of(threshold) => Some(Trigger::Massive),
            _ => context.fumbled.then_some(Trigger::Save),
        }
    }
}

impl Stats<'_> {
    #[inline(always)]
    pub fn gets_injuries(self) -> bool {
        self.options.monster_injuries || self.creature.in_party()
    }

    /// What this much damage taken does to a creature that survives it.
    #[inline(always)]
    pub fn verdict(self, taken: i32, context: &DamageContext, threshold: i32) -> Verdict {
        let Some(trigger) = self.options.trigger(taken, context, threshold).filter(|_| self.gets_injuries()) else {
            return Verdict::Unhurt;
        };
        let counts = self.options.huge_counts == HugeCounts::Any || context.crit;
        match self.sheet().size >= Size::Huge && counts {
            true if !self.creature.marked => Verdict::Marked(trigger),
            unmarks => Verdict::Injured { trigger, unmarks },
        }
    }
}

impl Play<'_> {
    pub(super) fn judge(
        &mut self,
        who: CreatureId,
        taken: &Taken,
        context: &DamageContext,
        verdict: Verdict,
        threshold: i32,
    ) -> Played {
        if verdict.is_worth_telling(context) {
            self.tell(who, EventKind::Judged { verdict, threshold });
        }
        match verdict {
            Verdict::Unhurt => {}
            Verdict::Marked(_) => self.table[who].marked = true,
            Verdict::Injured { trigger, unmarks } => {
                self.table[who].marked &= !unmarks;
                self.choose_injury(who, taken, context, trigger)?;
            }
        }
        Ok(())
    }
}
