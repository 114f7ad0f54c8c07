//! Immunity, resistance and vulnerability, and the dice that an injury adds to a damage type.

use super::{Figures, Manner, Origin};
use crate::pack::Effect;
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

    pub fn resisted(self, amount: i32) -> i32 {
        if self.resists { amount / 2 } else { amount }
    }

    pub fn doubled(self, amount: i32) -> i32 {
        if self.vulnerable { amount * 2 } else { amount }
    }
}

impl Figures<'_> {
    pub fn defence(self, kind: Option<Id>, manner: &Manner) -> Defence {
        let mut defence = Defence::default();
        if manner.origin == Origin::Pain {
            return defence;
        }
        if let Some(kind) = kind {
            let (lists, weapon) = (&self.sheet().defences, manner.weapon);
            let gets_past = weapon.magical
                || weapon.spell
                || (weapon.silvered && lists.unless_silvered)
                || (weapon.adamantine && lists.unless_adamantine);
            let mundane = manner.origin == Origin::Hit && !gets_past;
            defence.immune = lists.immune.contains(&kind) || (mundane && lists.immune_nonmagical.contains(&kind));
            defence.resists = lists.resist.contains(&kind) || (mundane && lists.resist_nonmagical.contains(&kind));
            defence.vulnerable = lists.vulnerable.contains(&kind);
        }
        self.each_effect(|_, effect| match *effect {
            Effect::ResistsAll => defence.resists = true,
            Effect::Immune(id) if Some(id) == kind => defence.immune = true,
            Effect::ExtraDie(id) if Some(id) == kind => defence.extra_dice += 1,
            _ => {}
        });
        defence
    }
}
