//! A condition that a creature has.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Until;
use crate::dice::CreatureId;
use crate::pack::Effect;
use crate::sheet::Ability;
use crate::word::{Id, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Condition {
    /// A condition of the pack, or free text.
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub until: Until,
    /// Whose turn it was when a length of time began, while the fight goes on. It ends as that creature's turn starts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub began_in: Option<CreatureId>,
    /// Rolled at the end of each of the creature's turns, to end it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub save: Option<RepeatedSave>,
    /// For one with levels, such as exhaustion.
    #[serde(default, skip_serializing_if = "is_default")]
    pub level: u8,
    /// Modifiers typed with it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub effects: Vec<Effect>,
}

impl Condition {
    pub fn new(id: Id, until: Until) -> Self {
        Self { id, until, began_in: None, save: None, level: 0, effects: Vec::new() }
    }

    /// The creature whose turn it waits for.
    pub fn anchor(&self) -> Option<CreatureId> {
        self.until.anchor().or(self.began_in)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct RepeatedSave {
    pub ability: Ability,
    pub dc: i32,
}
