//! An injury that a creature has.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Timer;
use crate::dice::CreatureId;
use crate::sheet::Limb;
use crate::word::{Id, is_default};

/// One injury, or one stack of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Injury {
    /// Tells this entry from the creature's others, past and present.
    pub number: u32,
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub limb: Option<Limb>,
    /// The healing that it needed at first.
    pub damage: i32,
    /// Absent when it belongs to the armor.
    pub healing_left: Option<i32>,
    /// The clock time at which its quick fix wears off.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fixed_until: Option<u64>,
    /// Whose turn it was at that fix, while the fight goes on. It wears off as that creature's turn starts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fixed_in: Option<CreatureId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub timer: Option<Timer>,
}

impl Injury {
    pub fn is_fixed(&self) -> bool {
        self.fixed_until.is_some()
    }

    pub fn on_armor(&self) -> bool {
        self.healing_left.is_none()
    }
}
