//! The choices that players and a game master would make.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::word::words;

words! {
    pub enum Targeting {
        /// The foe with the fewest hit points.
        Focus,
        /// Each foe in turn.
        Spread,
        Random,
    }
}

words! {
    /// Who is worth an action that heals.
    pub enum Healing { Never, Fallen, Bloodied }
}

words! {
    /// What those still standing do once a fight is won.
    pub enum Aid {
        None,
        /// They heal or stabilize the fallen.
        Stabilize,
        /// They also try one quick fix on each injury.
        Full,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Tactics {
    pub party_targeting: Targeting,
    pub monster_targeting: Targeting,
    /// Monsters go on attacking the fallen.
    pub finish_off: bool,
    pub healing: Healing,
    pub aid: Aid,
    /// The percentage of its turns in which a creature moves.
    pub moves: u8,
    /// A fight that is undecided after this round is stopped.
    pub round_limit: u32,
}

impl Tactics {
    /// How far a creature moves when it does: past every distance at which an injury begins to tell.
    pub const FEET: i32 = 15;
}

impl Default for Tactics {
    fn default() -> Self {
        Self {
            party_targeting: Targeting::Focus,
            monster_targeting: Targeting::Random,
            finish_off: false,
            healing: Healing::Fallen,
            aid: Aid::Stabilize,
            moves: 50,
            round_limit: 100,
        }
    }
}
