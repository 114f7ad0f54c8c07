//! What a creature holds, and armor that it has put aside.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Injury;
use crate::sheet::{Armor, Side};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Held {
    pub hand: Side,
    pub item: String,
}

/// Armor that has been taken off, with the injuries that belong to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Stowed {
    pub armor: Armor,
    /// What it added to AC.
    pub ac: i32,
    pub injuries: Vec<Injury>,
}
