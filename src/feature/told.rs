//! What the program cannot see, and is false unless the table says it.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::word::words;

words! {
    pub enum Circumstance {
        /// An ally of the attacker is within 5 feet of the target.
        AllyNear,
        /// It ran, leapt or dived far enough, straight at the target.
        Charged,
        Sunlight,
        BrightLight,
        InWater,
        /// The attacker, or the cause of the save, cannot be seen.
        Unseen,
        /// It is an opportunity attack.
        Opportunity,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Circumstance>", into = "Vec<Circumstance>")]
pub struct Told(u8);

impl Told {
    pub const NOTHING: Self = Self(0);

    #[cfg(feature = "app")]
    pub const fn only(circumstance: Circumstance) -> Self {
        Self(1 << circumstance as u8)
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, circumstance: Circumstance) -> bool {
        self.0 & 1 << circumstance as u8 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Circumstance> {
        Circumstance::VARIANTS.iter().copied().filter(move |&it| self.has(it))
    }
}

impl FromIterator<Circumstance> for Told {
    fn from_iter<T: IntoIterator<Item = Circumstance>>(all: T) -> Self {
        Self(all.into_iter().fold(0, |bits, it| bits | 1 << it as u8))
    }
}

impl From<Vec<Circumstance>> for Told {
    fn from(all: Vec<Circumstance>) -> Self {
        all.into_iter().collect()
    }
}

impl From<Told> for Vec<Circumstance> {
    fn from(told: Told) -> Self {
        told.iter().collect()
    }
}
