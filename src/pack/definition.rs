//! What a pack defines.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Edition, Effect};
use crate::feature::{ClassDef, Feature, Grants};
use crate::limits::{BONUS, MINUTES, NAME, SIDES, TURNS};
use crate::sheet::{Limb, LimbKind};
use crate::word::{Id, capital, fold, is_default, slug, words};

/// Definitions in the order written.
pub type Defs<T> = IndexMap<Id, T, FxBuildHasher>;

/// A whole set of rules. A campaign keeps its own copy, so a later release cannot change it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Pack {
    /// As it is shown.
    #[schemars(length(max = NAME))]
    pub name: String,
    /// What it is for, in a sentence or two.
    #[serde(default, skip_serializing_if = "is_default")]
    pub about: String,
    /// The injury that a fall gives, on a leg that does not have it yet.
    #[schemars(extend("x-names" = "injuries"))]
    pub fall_injury: Id,
    /// The injury given instead when the part or limb is not there.
    #[schemars(extend("x-names" = "injuries"))]
    pub missing_part_injury: Id,
    pub recovery: Recovery,
    /// The physical table: each injury with its number of faces.
    #[schemars(extend("x-names" = "injuries", "additionalProperties" = { "type": "integer", "minimum": 0, "maximum": SIDES }))]
    pub table: Defs<u32>,
    /// Each damage type, with its own injury if it has one.
    pub damage_types: Defs<DamageTypeDef>,
    /// Magical injuries take their faces in this order.
    pub injuries: Defs<InjuryDef>,
    /// What each feat does.
    #[serde(default)]
    pub feats: Defs<FeatDef>,
    /// What each condition does.
    pub conditions: Defs<ConditionDef>,
    /// Features and traits of its own. One with a built-in id takes that one's place.
    #[serde(default, skip_serializing_if = "is_default")]
    pub features: Defs<Arc<Feature>>,
    /// Spells of its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spells: Defs<Arc<Feature>>,
    /// Classes of its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub classes: Defs<ClassDef>,
    /// Species of its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub species: Defs<Grants>,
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

    /// Each word by which an injury may be typed: every id, then each name that is not just its id spelled out.
    pub fn injury_spellings(&self) -> Vec<(String, Id)> {
        let ids = self.injuries.keys().map(|&id| (id.to_string(), id));
        let renamed = self.injuries.iter().filter(|(id, def)| fold(&def.name) != fold(id.as_str()));
        ids.chain(renamed.map(|(&id, def)| (slug(&def.name), id))).collect()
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
    /// Minutes that a quick fix takes.
    #[schemars(range(min = 0, max = MINUTES))]
    pub fix_takes: u32,
    /// Minutes for which a quick fix suspends an injury.
    #[schemars(range(min = 1, max = MINUTES))]
    pub fix_lasts: u32,
    /// Minutes that repairing armor takes.
    #[schemars(range(min = 0, max = MINUTES))]
    pub repair_takes: u32,
    /// Minutes in a short rest.
    #[schemars(range(min = 0, max = MINUTES))]
    pub short_rest_takes: u32,
    /// Minutes for which the quick fix of a short rest lasts.
    #[schemars(range(min = 1, max = MINUTES))]
    pub short_rest_fix_lasts: u32,
    /// Minutes in a long rest.
    #[schemars(range(min = 0, max = MINUTES))]
    pub long_rest_takes: u32,
    /// Minutes for which the quick fix of a long rest lasts.
    #[schemars(range(min = 1, max = MINUTES))]
    pub long_rest_fix_lasts: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DamageTypeDef {
    /// Its own injury. Without one it rolls on the physical table.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(extend("x-names" = "injuries"))]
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
    /// The DC of the Medicine check.
    #[schemars(range(min = 0, max = BONUS))]
    pub dc: i32,
    /// Whether it suspends the injury for a while or removes it.
    pub result: FixResult,
}

/// The DC of each route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Surgery {
    /// The DC with surgeon's tools.
    #[schemars(range(min = 0, max = BONUS))]
    pub tools: i32,
    /// The DC with Medicine alone, if that can do it.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0, max = BONUS))]
    pub medicine: Option<i32>,
}

/// What replaces an injury when it is suffered again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Escalation {
    /// A condition, for so many of its turns.
    Condition {
        #[schemars(extend("x-names" = "conditions"))]
        id: Id,
        #[schemars(range(min = 1, max = TURNS))]
        turns: u32,
    },
    /// Another injury.
    Injury(#[schemars(extend("x-names" = "injuries"))] Id),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct InjuryDef {
    /// As it is shown.
    #[schemars(length(max = NAME))]
    pub name: String,
    /// Where the body diagram shows it.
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
    /// Each new one is a further entry, with all its effects again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stacks: bool,
    /// It ends after so many of the creature's turns.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 1, max = TURNS))]
    pub turns: Option<u32>,
    /// What it adds to death saves for being an injury. A kind that stacks counts once.
    #[serde(default = "one_less")]
    #[schemars(range(min = -BONUS, max = BONUS))]
    pub death_saves: i32,
    /// How a quick fix helps, if one does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub quick_fix: Option<QuickFix>,
    /// How surgery during a long rest treats it, if that can.
    #[serde(default, skip_serializing_if = "is_default")]
    pub surgery: Option<Surgery>,
    /// On worn nonmagical armor it belongs to the armor, until smith's tools meet this DC.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(min = 0, max = BONUS))]
    pub repair: Option<i32>,
    /// What replaces it when it is suffered again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub escalates: Option<Escalation>,
    /// Creatures immune to this condition are immune to the injury, and ending the condition ends it.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(extend("x-names" = "conditions"))]
    pub condition: Option<Id>,
    /// What it does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub effects: Vec<Effect>,
    /// Further effects when it is on a leg.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_leg: Vec<Effect>,
    /// Further effects when it is on an arm.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_arm: Vec<Effect>,
    /// Further effects when it is on a wing.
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
    /// Its effects on any limb, apart from those of its `condition`.
    pub fn all_effects(&self) -> impl Iterator<Item = &Effect> {
        self.effects.iter().chain(&self.on_leg).chain(&self.on_arm).chain(&self.on_wing)
    }

    /// Its effects on this limb, apart from those of its `condition`.
    pub fn effects_on(&self, limb: Option<Limb>) -> impl Iterator<Item = &Effect> {
        self.effects.iter().chain(self.further_on(limb))
    }

    pub fn further_on(&self, limb: Option<Limb>) -> &[Effect] {
        match limb.map(|limb| limb.kind) {
            Some(LimbKind::Leg) => &self.on_leg,
            Some(LimbKind::Arm) => &self.on_arm,
            Some(LimbKind::Wing) => &self.on_wing,
            None => &[],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FeatDef {
    /// As it is shown.
    #[schemars(length(max = NAME))]
    pub name: String,
    /// What it does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub effects: Vec<Effect>,
    /// An earlier pack defined it and someone still has it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub retired: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct ConditionDef {
    /// As it is shown.
    #[schemars(length(max = NAME))]
    pub name: String,
    /// Modifiers typed with it replace its effects, rather than add to them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub preset: bool,
    /// What it does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub effects: Vec<Effect>,
    /// Further effects under the 2014 rules.
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_2014: Vec<Effect>,
    /// Further effects under the 2024 rules.
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_2024: Vec<Effect>,
    /// What each level adds under the 2014 rules.
    #[serde(default, skip_serializing_if = "is_default")]
    pub levels_2014: Vec<Vec<Effect>>,
    /// What each level adds under the 2024 rules.
    #[serde(default, skip_serializing_if = "is_default")]
    pub levels_2024: Vec<Vec<Effect>>,
    /// An earlier pack defined it and someone still has it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub retired: bool,
}

impl ConditionDef {
    /// Its effects in either edition and at any level.
    pub fn all_effects(&self) -> impl Iterator<Item = &Effect> {
        let levels = self.levels_2014.iter().chain(&self.levels_2024).flatten();
        self.effects.iter().chain(&self.in_2014).chain(&self.in_2024).chain(levels)
    }

    pub fn levels(&self, edition: Edition) -> &[Vec<Effect>] {
        match edition {
            Edition::Y2014 => &self.levels_2014,
            Edition::Y2024 => &self.levels_2024,
        }
    }

    pub fn effects_at(&self, edition: Edition, level: u8) -> impl Iterator<Item = &Effect> {
        let mut lists = smallvec::SmallVec::<[&[Effect]; 4]>::new();
        self.each_list(edition, level, |list| lists.push(list));
        lists.into_iter().flatten()
    }

    /// The lists of effects that hold at this level.
    #[inline]
    pub fn each_list<'a>(&'a self, edition: Edition, level: u8, mut visit: impl FnMut(&'a [Effect])) {
        let further = match edition {
            Edition::Y2014 => &self.in_2014,
            Edition::Y2024 => &self.in_2024,
        };
        visit(&self.effects);
        if !further.is_empty() {
            visit(further);
        }
        if level > 0 {
            self.levels(edition).iter().take(level.into()).for_each(|list| visit(list));
        }
    }
}
