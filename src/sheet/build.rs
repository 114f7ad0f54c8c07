//! What gives a creature its features and spells, and its own copies of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::basics::{Ability, Effect};
use crate::feature::Feature;
use crate::word::{Id, is_default, words};

words! {
    /// How a choice is made, when it is not left to be asked only where it matters.
    pub enum Policy { Always, Ask, Never }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ClassLevel {
    pub class: Id,
    /// Absent: the levels that its other classes leave.
    #[serde(default, skip_serializing_if = "is_default")]
    pub levels: Option<u8>,
}

/// A spell on a sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct KnownSpell {
    pub id: Id,
    /// It spends no slot and no use.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at_will: bool,
    /// It spends one of so many uses a day, and no slot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub uses: Option<u8>,
    /// The level at which it is cast, if that is not its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub level: Option<u8>,
    /// It spends a use of this action on the sheet, and no slot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spends: Option<Id>,
}

impl KnownSpell {
    pub fn new(id: Id) -> Self {
        Self { id, at_will: false, uses: None, level: None, spends: None }
    }
}

/// What was typed or imported. Each figure that is absent is the class's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Build {
    #[serde(skip_serializing_if = "is_default")]
    pub classes: Vec<ClassLevel>,
    #[serde(skip_serializing_if = "is_default")]
    pub subclasses: Vec<Id>,
    #[serde(skip_serializing_if = "is_default")]
    pub species: Option<Id>,
    #[serde(skip_serializing_if = "is_default")]
    pub features: Vec<Id>,
    #[serde(skip_serializing_if = "is_default")]
    pub spells: Vec<KnownSpell>,
    /// From level 1 up.
    #[serde(skip_serializing_if = "is_default")]
    pub slots: Option<Vec<u8>>,
    #[serde(skip_serializing_if = "is_default")]
    pub spell_ability: Option<Ability>,
    #[serde(skip_serializing_if = "is_default")]
    pub spell_dc: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub spell_attack: Option<i32>,
    /// The level by which a monster's cantrips grow.
    #[serde(skip_serializing_if = "is_default")]
    pub caster_level: Option<u8>,
    #[serde(skip_serializing_if = "is_default")]
    pub policies: BTreeMap<Id, Policy>,
}

words! {
    pub enum GrantedBy {
        /// It was read from the wording of a stat block, with that block's own figures.
        Wording,
        /// A stat block names it.
        Trait,
        /// A class, a species or `features=`.
        Build,
        /// It is a spell on the sheet that waits for a moment, as Shield does.
        Spell,
        /// The same from the class's list, on a sheet that names no spells. It is used only when asked for.
        ClassList,
    }
}

/// A creature's own copy of a feature, so that a later release cannot change it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Granted {
    pub id: Id,
    pub by: GrantedBy,
    /// Its level in the class that gives it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub level: Option<u8>,
    /// That class's ability.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ability: Option<Ability>,
    pub feature: Arc<Feature>,
    /// Its figures, worked out for this sheet.
    #[serde(default, skip_serializing_if = "is_default")]
    pub figures: Vec<Effect>,
}

impl Granted {
    pub fn new(id: Id, by: GrantedBy, feature: Arc<Feature>) -> Self {
        Self { id, by, level: None, ability: None, feature, figures: Vec::new() }
    }
}

/// What follows from a [`Build`] under the rules in play.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Derived {
    #[serde(skip_serializing_if = "is_default")]
    pub features: Vec<Granted>,
    /// Those that its classes always have prepared.
    #[serde(skip_serializing_if = "is_default")]
    pub spells: Vec<Id>,
    /// From level 1 up, pact slots apart.
    #[serde(skip_serializing_if = "is_default")]
    pub slots: Vec<u8>,
    /// How many pact slots, and of which level.
    #[serde(skip_serializing_if = "is_default")]
    pub pact: Option<(u8, u8)>,
    /// Each of its classes that has an ability behind its spells and DCs.
    #[serde(skip_serializing_if = "is_default")]
    pub abilities: Vec<(Id, Ability)>,
    /// Its own copy of each spell that it has cast.
    #[serde(skip_serializing_if = "is_default")]
    pub cast: BTreeMap<Id, Arc<Feature>>,
    /// Its Hit Dice are those of its classes, and were not typed.
    #[serde(skip_serializing_if = "is_default")]
    pub hit_dice: bool,
}
