//! What a creature has spent of its features and spell slots.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::dice::CreatureId;
use crate::word::{Id, is_default};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Spent {
    #[serde(skip_serializing_if = "is_default")]
    pub uses: BTreeMap<Id, u32>,
    /// From level 1 up.
    #[serde(skip_serializing_if = "is_default")]
    pub slots: [u8; 9],
    #[serde(skip_serializing_if = "is_default")]
    pub pact: u8,
    /// The round's time on the clock and whose turn it was, when it last used something that comes once a turn.
    #[serde(skip_serializing_if = "is_default")]
    pub turn: Option<(u64, CreatureId)>,
    /// What it used then.
    #[serde(skip_serializing_if = "is_default")]
    pub this_turn: Vec<Id>,
}

impl Spent {
    #[cfg(feature = "app")]
    pub fn slot_count(&self) -> u32 {
        self.slots.iter().map(|&it| u32::from(it)).sum::<u32>() + u32::from(self.pact)
    }

    pub fn is_empty(&self) -> bool {
        self.uses.is_empty() && self.slots == [0; 9] && self.pact == 0 && self.turn.is_none()
    }
}
