//! The figures of whoever uses a feature. A lasting effect keeps them, so it outlives its source.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::formula::Variable;
use crate::word::{Id, is_default};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Numbers {
    /// Of the six abilities, in the usual order.
    pub modifiers: [i8; 6],
    /// The spellcasting modifier.
    pub casting: i8,
    pub proficiency: u8,
    /// In the class that gives the feature, or else in all.
    pub level: u8,
    /// The level by which cantrips grow.
    pub caster_level: u8,
    pub dc: i16,
    pub attack: i16,
    #[serde(skip_serializing_if = "is_default")]
    pub slot: u8,
    #[serde(skip_serializing_if = "is_default")]
    pub above: u8,
    /// A feature pays for it in place of a slot.
    #[serde(skip_serializing_if = "is_default")]
    pub no_slot: bool,
    /// The number typed with it.
    #[serde(skip_serializing_if = "is_default")]
    pub amount: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub chosen: Option<Id>,
}

impl Numbers {
    /// The damage type `chosen` stands for the option that was chosen.
    #[inline]
    pub fn or_chosen(&self, kind: Id) -> Id {
        self.chosen.filter(|_| kind.as_str() == "chosen").unwrap_or(kind)
    }

    /// What only the moment knows is 0 here.
    pub fn value_of(&self, variable: Variable) -> i32 {
        self.fixed(variable).unwrap_or(0)
    }

    /// Absent if only the moment knows it.
    #[inline]
    pub fn fixed(&self, variable: Variable) -> Option<i32> {
        use Variable::*;
        Some(match variable {
            Str | Dex | Con | Int | Wis | Cha => self.modifiers[variable as usize].into(),
            Mod => self.casting.into(),
            Proficiency => self.proficiency.into(),
            Level => self.level.into(),
            Cantrip => cantrip_tier(self.caster_level),
            Slot if self.slot > 0 => self.slot.into(),
            Above => self.above.into(),
            Dc => self.dc.into(),
            Amount => self.amount,
            Slot | Damage | Used | Weapon | Ability | Form | Maximum | Hp | Score => return None,
        })
    }
}

/// 1 to 4, as cantrips grow.
pub fn cantrip_tier(caster_level: u8) -> i32 {
    1 + [5, 11, 17].iter().filter(|&&level| caster_level >= level).count() as i32
}
