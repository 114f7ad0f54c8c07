//! What a line tells, as data, so that nothing has to read its sentence.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::dice::{CreatureId, Label};
use crate::rules::{Landing, Origin};
use crate::word::{Id, is_default, words};

/// What a line tells, as data. More types and fields may be added.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Fact {
    /// An attack roll against a creature.
    Attack { target: CreatureId, landing: Landing },
    /// A saving throw, a check, or an attack roll with no target.
    Roll {
        label: Label,
        /// Absent when it failed with no roll.
        #[serde(default, skip_serializing_if = "is_default")]
        total: Option<i32>,
        /// How it came out in the end, so true for a failed save that was turned into a success. Absent with no DC.
        #[serde(default, skip_serializing_if = "is_default")]
        passed: Option<bool>,
    },
    /// Damage taken. It stays when the line becomes an injury's.
    Damage {
        amount: i32,
        origin: DamageOrigin,
        #[serde(default, skip_serializing_if = "is_default")]
        crit: bool,
        /// Halved as by Uncanny Dodge, and not by a save or by resistance.
        #[serde(default, skip_serializing_if = "is_default")]
        halved: bool,
    },
    /// A feature was used, or a spell cast.
    Used { id: Id, spell: bool },
    /// There was a chance to use this feature, and no answer.
    Unanswered { id: Id },
    /// The heading of an entry that is read back.
    Entry { number: i64 },
    /// These creatures left the table while hidden, so the players never again hear of them.
    LeftHidden { creatures: Vec<CreatureId> },
}

words! {
    /// What dealt some damage.
    pub enum DamageOrigin {
        Hit,
        Save,
        Fall,
        /// Moving while injured.
        Pain,
        /// An injury or a condition, each turn.
        Ongoing,
    }
}

impl From<Origin> for DamageOrigin {
    fn from(origin: Origin) -> Self {
        match origin {
            Origin::Hit => Self::Hit,
            Origin::Save => Self::Save,
            Origin::Fall { .. } => Self::Fall,
            Origin::Pain => Self::Pain,
            Origin::Ongoing { .. } => Self::Ongoing,
        }
    }
}
