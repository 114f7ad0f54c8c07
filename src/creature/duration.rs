//! How long an injury or a condition lasts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::dice::CreatureId;

/// Counts a creature's own turns that start after it was set, and ends with the last of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Timer {
    pub turns: u32,
    /// Whether the present turn counts.
    pub running: bool,
}

impl Timer {
    pub fn new(turns: u32) -> Self {
        Self { turns, running: false }
    }

    /// Ends a turn, and says whether it was the last.
    pub fn end_turn(&mut self) -> bool {
        if std::mem::take(&mut self.running) {
            self.turns = self.turns.saturating_sub(1);
        }
        self.turns == 0
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Until {
    #[default]
    Ended,
    /// The start of this creature's next turn.
    TurnStart(CreatureId),
    TurnEnd(CreatureId, Timer),
    Clock(u64),
}

impl Until {
    pub fn clock(self) -> Option<u64> {
        if let Self::Clock(at) = self { Some(at) } else { None }
    }

    /// The creature whose turn it waits for.
    pub fn anchor(self) -> Option<CreatureId> {
        if let Self::TurnStart(who) | Self::TurnEnd(who, _) = self { Some(who) } else { None }
    }
}
