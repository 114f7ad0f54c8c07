//! A correction that adds a creature, or takes one out, shifts the ids of all who came later.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::dice::CreatureId;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Renumbering {
    /// Ids up to this one stay as they are.
    pub unchanged: u32,
    /// Each later creature that is in both pasts.
    pub ids: BTreeMap<u32, u32>,
}

impl Renumbering {
    /// Absent for one who now never came.
    pub fn get(&self, CreatureId(id): CreatureId) -> Option<CreatureId> {
        if id <= self.unchanged { Some(CreatureId(id)) } else { self.ids.get(&id).copied().map(CreatureId) }
    }

    pub fn reversed(&self) -> Self {
        Self { unchanged: self.unchanged, ids: self.ids.iter().map(|(&old, &new)| (new, old)).collect() }
    }
}
