//! Classes, subclasses and species: which features each gives at which level.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::basics::Ability;
use crate::word::{Id, Name, is_default, words};

words! {
    /// How a class gains spell slots.
    pub enum Progression {
        Full,
        /// From level 2, and rounded down in a multiclass.
        Half,
        /// From level 1, and rounded up in a multiclass.
        HalfUp,
        Third,
        Pact,
    }
}

/// A subclass or a species.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Grants {
    /// As it is shown.
    pub name: Name,
    /// Each feature with the level that brings it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub features: IndexMap<Id, u8>,
    /// Each spell that is always prepared, with the level that brings it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spells: IndexMap<Id, u8>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct ClassDef {
    #[serde(flatten)]
    pub grants: Grants,
    /// The sides of its Hit Die.
    #[schemars(range(min = 1, max = 100))]
    pub hit_die: u32,
    /// The ability behind its spells, and behind the DC of its features.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ability: Option<Ability>,
    /// How it gains spell slots.
    #[serde(default, skip_serializing_if = "is_default")]
    pub slots: Option<Progression>,
    /// Features that it may choose with `features=`, and that then grow with its level.
    #[serde(default, skip_serializing_if = "is_default")]
    pub choices: Vec<Id>,
    /// Its subclasses.
    #[serde(default, skip_serializing_if = "is_default")]
    pub subclasses: IndexMap<Id, Grants>,
}
