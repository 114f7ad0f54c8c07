//! A condition that a creature has.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Until;
use crate::dice::CreatureId;
use crate::feature::{Feature, Lasting, Numbers};
use crate::pack::{BASE, Effect, Pack};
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
    /// Who gave it, where that matters. That creature may have left the table.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by: Option<CreatureId>,
    /// It ends with the concentration of `by`. On concentration itself: it ends with the last thing tied to it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tied: bool,
    /// The DC to escape from it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub escape: Option<i32>,
    /// Present for a lasting effect of a feature or a spell.
    #[serde(default, skip_serializing_if = "is_default")]
    pub applied: Option<Box<Applied>>,
}

/// What a lasting effect keeps of the feature that gave it, and of that feature's user.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Applied {
    /// The feature's id.
    pub of: Id,
    pub feature: Arc<Feature>,
    pub numbers: Numbers,
    #[serde(default, skip_serializing_if = "is_default")]
    pub failures: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pub successes: u8,
    /// It is had for being within this aura or zone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub zone: Option<Id>,
    /// That aura has stopped for now.
    #[serde(default, skip_serializing_if = "is_default")]
    pub suspended: bool,
}

impl Applied {
    pub fn new(of: Id, feature: Arc<Feature>, numbers: Numbers) -> Self {
        Self { of, feature, numbers, failures: 0, successes: 0, zone: None, suspended: false }
    }
}

impl Condition {
    #[inline]
    pub fn new(id: Id, until: Until) -> Self {
        Self {
            id,
            until,
            began_in: None,
            save: None,
            level: 0,
            effects: Vec::new(),
            by: None,
            tied: false,
            escape: None,
            applied: None,
        }
    }

    pub fn name(&self, pack: &Pack) -> String {
        let of_feature = self.applied.as_ref().map(|applied| applied.feature.name_of(Some(self.id)).to_string());
        of_feature.unwrap_or_else(|| pack.condition_name(self.id))
    }

    /// What it does as a lasting effect, if it is more than a name.
    #[inline]
    pub fn lasting(&self) -> Option<&Lasting> {
        self.applied.as_ref()?.feature.lasting_effect(self.id)
    }

    pub fn is_suspended(&self) -> bool {
        self.applied.as_ref().is_some_and(|applied| applied.suspended)
    }

    #[inline]
    pub fn is_within(&self, owner: CreatureId, zone: Id) -> bool {
        self.by == Some(owner) && self.applied.as_ref().is_some_and(|applied| applied.zone == Some(zone))
    }

    /// Whether it is that condition, or has it among its effects.
    pub fn gives(&self, id: Id) -> bool {
        self.id == id || self.effects.contains(&Effect::Condition(id))
    }

    /// Its bearer leaves the table when it ends.
    pub fn is_summons(&self) -> bool {
        self.by.is_some() && self.id == BASE.summoned
    }

    /// The creature whose turn it waits for.
    #[inline]
    pub fn anchor(&self) -> Option<CreatureId> {
        self.until.anchor().or(self.began_in)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct RepeatedSave {
    pub ability: Ability,
    pub dc: i32,
}
