//! Immunity, resistance and vulnerability, and the dice that an injury adds to a damage type.

use super::{Adjustment, DamageContext, Origin, Share, Stats};
use crate::dice::Amount;
use crate::pack::{Effect, Topic};
use crate::word::Id;

/// How one creature takes one type of damage from one source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Defence {
    pub immune: bool,
    pub resists: bool,
    pub vulnerable: bool,
    /// Further dice of this type, such as those of Necrosis.
    pub extra_dice: i32,
}

impl Defence {
    /// The extra die of a typed number, when `die=` does not say.
    pub const USUAL_EXTRA_DIE: u32 = 8;

    /// The dice to add to what was rolled of one type, by its [`Share`]. `die` is the largest die in that.
    #[inline]
    pub fn extra(self, [full, saved, _]: [i32; 3], die: Option<u32>, context: &DamageContext) -> Option<Amount> {
        let sides = die.or(context.die).unwrap_or(Self::USUAL_EXTRA_DIE);
        (self.extra_dice > 0 && !self.immune && full + saved > 0).then(|| Amount::dice(self.extra_dice, sides))
    }

    /// The damage taken of one type. It uses up `reduce`, and tells each step that changes the amount.
    #[inline]
    pub fn lets_through(
        self,
        [mut full, mut saved, negated]: [i32; 3],
        extra: i32,
        halves: bool,
        reduce: &mut i32,
        mut tell: impl FnMut(Adjustment, i32, i32),
    ) -> i32 {
        let rolled = full + saved + negated;
        let mut step = |by, from, to| {
            if to != from {
                tell(by, from, to);
            }
            to
        };
        if self.immune {
            return step(Adjustment::Immune, rolled, 0);
        }
        *(if full > 0 { &mut full } else { &mut saved }) += extra;
        let amount = step(Adjustment::ExtraDice, rolled, rolled + extra);
        let amount = step(Adjustment::Saved, amount, full + Share::Half.of(saved));
        let reduced = step(Adjustment::Reduced, amount, (amount - *reduce).max(0));
        *reduce -= amount - reduced;
        let amount = step(Adjustment::Halved, reduced, if halves { reduced / 2 } else { reduced });
        let amount = step(Adjustment::Resisted, amount, if self.resists { amount / 2 } else { amount });
        step(Adjustment::Vulnerable, amount, if self.vulnerable { amount * 2 } else { amount })
    }
}

impl Stats<'_> {
    pub fn defence(self, kind: Option<Id>, context: &DamageContext) -> Defence {
        let mut defence = Defence::default();
        if context.origin == Origin::Pain {
            return defence;
        }
        if let Some(kind) = kind.filter(|_| self.sheet().defences.bear_on_damage()) {
            let (lists, weapon) = (&self.sheet().defences, context.weapon);
            let gets_past = weapon.magical
                || weapon.spell
                || (weapon.silvered && lists.unless_silvered)
                || (weapon.adamantine && lists.unless_adamantine);
            let mundane = context.origin == Origin::Hit && !gets_past;
            defence.immune = lists.immune.contains(&kind) || (mundane && lists.immune_nonmagical.contains(&kind));
            defence.resists = lists.resist.contains(&kind) || (mundane && lists.resist_nonmagical.contains(&kind));
            defence.vulnerable = lists.vulnerable.contains(&kind);
        }
        self.each_effect(Topic::Defence, |_, effect| match *effect {
            Effect::ResistsAll => defence.resists = true,
            Effect::Resist(ref kinds) => defence.resists |= kind.is_some_and(|kind| kinds.contains(&kind)),
            Effect::Vulnerable(ref kinds) => defence.vulnerable |= kind.is_some_and(|kind| kinds.contains(&kind)),
            Effect::Immune(id) if Some(id) == kind => defence.immune = true,
            Effect::ExtraDie(id) if Some(id) == kind => defence.extra_dice += 1,
            _ => {}
        });
        defence.resists &= kind.is_none() || kind != context.unresisted;
        defence
    }
}
