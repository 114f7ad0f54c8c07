//! What a pack defines.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Edition, Effect};
use crate::creature::{Limb, LimbKind};
use crate::word::{Id, capital, is_default, words};

/// Definitions in the order written.
pub type Defs<T> = IndexMap<Id, T, FxBuildHasher>;

/// A whole set of rules. A campaign keeps its own copy, so a later release cannot change it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Pack {
    pub name: String,
    /// The injury that a fall gives, on a leg that does not have it yet.
    pub fall_injury: Id,
    /// The injury given instead when the part or limb is not there.
    pub missing_part_injury: Id,
    pub recovery: Recovery,
    /// The physical table: each injury with its number of faces.
    pub table: Defs<u32>,
    pub damage_types: Defs<DamageTypeDef>,
    /// Magical injuries take their faces in this order.
    pub injuries: Defs<InjuryDef>,
    pub feats: Defs<FeatDef>,
    pub conditions: Defs<ConditionDef>,
}

impl Pack {
    /// The magical injury of a damage type. Any other damage is physical.
    pub fn magical_injury(&self, kind: Option<Id>) -> Option<Id> {
        self.damage_types.get(&kind?)?.injury
    }

    /// The sides of the physical table's die.
    pub fn table_faces(&self) -> u32 {
        self.table.values().sum()
    }

    /// The injury on this face of the physical table.
    pub fn table_row(&self, face: u32) -> Option<Id> {
        let mut last_face = 0;
        self.table.iter().find_map(|(&id, faces)| {
            last_face += faces;
            (face <= last_face).then_some(id)
        })
    }

    pub fn injury_name(&self, id: Id) -> String {
        self.injuries.get(&id).map_or_else(|| capital(&id.spoken()), |def| def.name.clone())
    }

    pub fn condition_name(&self, id: Id) -> String {
        self.conditions.get(&id).map_or_else(|| capital(&id.spoken()), |def| def.name.clone())
    }

    pub fn feat_name(&self, id: Id) -> String {
        self.feats.get(&id).map_or_else(|| capital(&id.spoken()), |def| def.name.clone())
    }

    /// The body parts that its injuries need.
    pub fn parts(&self) -> Vec<Id> {
        itertools::Itertools::unique(self.injuries.values().filter_map(|def| def.needs)).collect()
    }
}

/// Lengths of time, in minutes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Recovery {
    pub fix_takes: u32,
    pub fix_lasts: u32,
    pub repair_takes: u32,
    pub short_rest_takes: u32,
    pub short_rest_fix_lasts: u32,
    pub long_rest_takes: u32,
    pub long_rest_fix_lasts: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DamageTypeDef {
    /// Its own injury. Without one it rolls on the physical table.
    #[serde(default, skip_serializing_if = "is_default")]
    pub injury: Option<Id>,
}

words! {
    /// Where the body diagram shows an injury.
    #[derive(Default)]
    pub enum Region { #[default] Body, Head, Chest, Ribs, Spine, Belly, Limb, Hand }
}

words! {
    pub enum FixResult { Suspends, Removes }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct QuickFix {
    pub dc: i32,
    pub result: FixResult,
}

/// The DC of each route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Surgery {
    pub tools: i32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub medicine: Option<i32>,
}

/// What replaces an injury when it is suffered again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Escalation {
    Condition { id: Id, turns: u32 },
    Injury(Id),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct InjuryDef {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub region: Region,
    /// The body part without which it cannot happen.
    #[serde(default, skip_serializing_if = "is_default")]
    pub needs: Option<Id>,
    /// The kinds of limb that it strikes, in the order of the die's faces.
    #[serde(default, skip_serializing_if = "is_default")]
    pub limbs: Vec<LimbKind>,
    /// A creature with spare limbs ignores it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spared: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stacks: bool,
    /// It ends after so many of the creature's turns.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turns: Option<u32>,
    /// What it adds to death saves for being an injury. A kind that stacks counts once.
    #[serde(default = "one_less")]
    pub death_saves: i32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub quick_fix: Option<QuickFix>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub surgery: Option<Surgery>,
    /// On worn nonmagical armor it belongs to the armor, until smith's tools meet this DC.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repair: Option<i32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub escalates: Option<Escalation>,
    /// Creatures immune to this condition are immune to the injury, and ending the condition ends it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub condition: Option<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub effects: Vec<Effect>,
    /// Further effects when it is on a leg.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_leg: Vec<Effect>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_arm: Vec<Effect>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_wing: Vec<Effect>,
    /// An earlier pack defined it and someone still has it. Nobody gets it anew.
    #[serde(default, skip_serializing_if = "is_default")]
    pub retired: bool,
}

fn one_less() -> i32 {
    -1
}

impl InjuryDef {
    /// Its effects on this limb, apart from those of its `condition`.
    pub fn effects_on(&self, limb: Option<Limb>) -> impl Iterator<Item = &Effect> {
        let further: &[Effect] = match limb.map(|limb| limb.kind) {
            Some(LimbKind::Leg) => &self.on_leg,
            Some(LimbKind::Arm) => &self.on_arm,
            Some(LimbKind::Wing) => &self.on_wing,
            None => &[],
        };
        self.effects.iter().chain(further)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FeatDef {
    pub name: String,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct ConditionDef {
    pub name: String,
    /// Modifiers typed with it replace its effects, rather than add to them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub preset: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub effects: Vec<Effect>,
    /// Further effects under the 2014 rules.
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_2014: Vec<Effect>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_2024: Vec<Effect>,
    /// What each level adds under the 2014 rules.
    #[serde(default, skip_serializing_if = "is_default")]
    pub levels_2014: Vec<Vec<Effect>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub levels_2024: Vec<Vec<Effect>>,
}

impl ConditionDef {
    pub fn levels(&self, edition: Edition) -> &[Vec<Effect>] {
        match edition {
            Edition::Y2014 => &self.levels_2014,
            Edition::Y2024 => &self.levels_2024,
        }
    }

    pub fn effects_at(&self, edition: Edition, level: u8) -> impl Iterator<Item = &Effect> {
        let further = match edition {
            Edition::Y2014 => &self.in_2014,
            Edition::Y2024 => &self.in_2024,
        };
        self.effects.iter().chain(further).chain(self.levels(edition).iter().take(level.into()).flatten())
    }
}
