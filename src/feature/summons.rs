//! Whom a spell summons: the limits on a monster that is named, or a stat block of its own.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::formula::{DamageFormula, Formula};
use super::trigger::Gate;
use crate::basics::{Size, Timing};
use crate::limits::{LIMBS, SCORE};
use crate::word::{Id, Name, is_default};

/// Going past a limit gives a note.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Summons {
    /// The types that it can bring, if not any.
    #[serde(rename = "type", skip_serializing_if = "is_default")]
    pub kinds: Vec<Id>,
    /// The highest challenge rating of each, in eighths.
    #[serde(skip_serializing_if = "is_default")]
    pub cr_at_most: Option<Formula>,
    /// The most that their ratings add up to, in eighths. Each counts as at least 1/4.
    #[serde(skip_serializing_if = "is_default")]
    pub cr_in_all: Option<Formula>,
    /// The most that it brings.
    #[serde(skip_serializing_if = "is_default")]
    pub at_most: Option<Formula>,
    /// They take their turns right after the summoner, and roll no initiative.
    #[serde(skip_serializing_if = "is_default")]
    pub shares_initiative: bool,
    /// Those from an earlier use leave.
    #[serde(skip_serializing_if = "is_default")]
    pub replaces: bool,
    /// With no monster named, it brings the first of these that fits the option chosen.
    #[serde(skip_serializing_if = "is_default")]
    pub blocks: Vec<SummonedBlock>,
}

/// A stat block that grows with the slot, and attacks with the summoner's bonus and DC.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct SummonedBlock {
    /// As it is shown.
    pub name: Name,
    /// The option that brings it, if not any.
    #[serde(default, skip_serializing_if = "is_default")]
    pub option: Option<Id>,
    /// Such as `dragon`.
    #[serde(rename = "type")]
    pub kind: Id,
    /// Its size.
    pub size: Size,
    /// How many of the summons' `at-most` it counts as, if not one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub counts_as: Option<u8>,
    /// Its AC.
    pub ac: Formula,
    /// Its hit points.
    pub hp: Formula,
    /// Its six scores, Strength first.
    #[schemars(inner(range(min = 1, max = SCORE)))]
    pub abilities: [u8; 6],
    /// Its walking speed.
    pub speed: Formula,
    /// Its flying speed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fly: Option<Formula>,
    /// Its swimming speed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub swim: Option<Formula>,
    /// Its climbing speed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub climb: Option<Formula>,
    /// How many legs it has.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(max = LIMBS))]
    pub legs: u8,
    /// How many arms it has.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(max = LIMBS))]
    pub arms: u8,
    /// How many wings it has.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(max = LIMBS))]
    pub wings: u8,
    /// Body parts that injuries need, and that it lacks.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lacks: Vec<Id>,
    /// The damage types that it resists.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(extend("x-names" = "damage-types"))]
    pub resist: Vec<Id>,
    /// The damage types to which it is immune.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(extend("x-names" = "damage-types"))]
    pub immune: Vec<Id>,
    /// The conditions that it cannot gain.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(extend("x-names" = "conditions"))]
    pub prevents: Vec<Id>,
    /// What it can do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub actions: Vec<SummonedAction>,
}

/// An attack, a save or healing of a summoned creature.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct SummonedAction {
    /// As it is shown.
    pub name: Name,
    /// What it takes, if not an action.
    #[serde(default, skip_serializing_if = "is_default")]
    pub takes: Timing,
    /// How often it is used in a turn, if not once.
    #[serde(default, skip_serializing_if = "is_default")]
    pub times: Option<Formula>,
    /// Its uses between long rests, if they are limited.
    #[serde(default, skip_serializing_if = "is_default")]
    pub uses: Option<u8>,
    /// The attack or the save that decides it. A save against damage halves it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub roll: Option<Gate>,
    /// The bonus to hit, if it is not the summoner's spell attack bonus.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bonus: Option<Formula>,
    /// What a hit or a failed save deals.
    #[serde(default, skip_serializing_if = "is_default")]
    pub damage: Vec<DamageFormula>,
    /// What a hit or a failed save gives, until the summoned creature's next turn.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(extend("x-names" = "conditions"))]
    pub condition: Option<Id>,
    /// The hit points that it gives back.
    #[serde(default, skip_serializing_if = "is_default")]
    pub heal: Option<Formula>,
    /// One line on what is left to the table.
    #[serde(default, skip_serializing_if = "is_default")]
    pub text: String,
}
