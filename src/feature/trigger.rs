//! When something happens, on what tests, at what cost, and to whom.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::formula::Formula;
use super::predicate::Predicate;
use super::step::Step;
use crate::basics::{Ability, Timing};
use crate::dice::Edge;
use crate::word::{Id, is_default, words};

words! {
    /// A moment in the life of the one who has the trigger. Most have an other creature, such as its target or attacker.
    #[derive(Default)]
    pub enum When {
        /// The table says `use` or `cast`.
        #[default]
        Used,
        /// Its turn starts.
        TurnStart,
        /// Its turn ends.
        TurnEnd,
        /// It has rolled initiative.
        Initiative,
        /// It finishes a short or long rest.
        Rests,
        /// It is about to roll a d20.
        Rolls,
        /// Its d20 is known, and the result is not final.
        Rolled,
        /// It has failed a save that was forced on it, with or without a roll, and nothing else has changed that.
        FailsSave,
        /// An attack roll is about to be made against it.
        IsAttacked,
        /// An attack roll has hit it, and may yet be turned into a miss.
        IsHit,
        /// Its attack has hit, and the damage is about to be rolled.
        Hits,
        /// Its attack has missed.
        Misses,
        /// Another is about to make a save that it forces.
        ForcesSave,
        /// Another has made a save that it forced.
        ForcedSave,
        /// It is about to roll the damage of an attack, an action or a spell.
        DealsDamage,
        /// It is about to take damage.
        TakesDamage,
        /// It has taken damage.
        Damaged,
        /// An attack has hit it, and the damage is dealt.
        WasHit,
        /// Damage would bring it to 0 hit points.
        WouldDrop,
        /// Damage or a spell would kill it outright.
        WouldDie,
        /// It has brought a foe to 0 hit points.
        DropsFoe,
        /// It has died.
        Dies,
        /// It is about to roll healing.
        Heals,
        /// Healing is about to be rolled for it.
        IsHealed,
        /// It is casting a spell.
        Casts,
        /// It is about to spend a slot on a spell. What pays in its place is no choice when no such slot is left.
        SpendsSlot,
        /// It has used a feature or cast a spell.
        HasUsed,
        /// It enters the zone whose lasting effect this is.
        Enters,
        /// This lasting effect has ended.
        Ends,
    }
}

impl When {
    pub const fn bit(self) -> u64 {
        1 << self as u8
    }
}

words! {
    /// Whose moment a trigger waits for. For another's, that creature is the other.
    #[derive(Default)]
    pub enum Whose {
        #[default]
        Own,
        Ally,
        Foe,
        /// The one who gave the lasting effect.
        Source,
    }
}

words! {
    /// Whom the steps are done to.
    #[derive(Default)]
    pub enum Recipient {
        /// Each target, or the other creature of the moment, or else the owner.
        #[default]
        Target,
        /// The first target alone.
        First,
        /// The one who has the feature or the lasting effect.
        Own,
        /// The one who gave the lasting effect.
        Source,
        /// Those within its zone.
        Within,
    }
}

/// A d20 roll that decides which steps follow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", rename_all_fields = "kebab-case", deny_unknown_fields)]
pub enum Gate {
    /// A melee spell attack, or one with the `bonus` given.
    MeleeAttack,
    /// A ranged spell attack, or one with the `bonus` given.
    RangedAttack,
    /// The recipient saves with this ability.
    Save(Ability),
    /// The user makes a check with its spellcasting ability, and the steps follow if that succeeds.
    Check,
}

/// Steps for some creatures, behind at most one roll.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Part {
    /// All of these must hold.
    #[serde(rename = "if", skip_serializing_if = "is_default")]
    pub all: Vec<Predicate>,
    /// One of these must hold, if there are any.
    #[serde(skip_serializing_if = "is_default")]
    pub any: Vec<Predicate>,
    /// None of these may hold.
    #[serde(skip_serializing_if = "is_default")]
    pub unless: Vec<Predicate>,
    /// Whom it is done to.
    #[serde(skip_serializing_if = "is_default")]
    pub to: Recipient,
    /// The roll that decides it.
    #[serde(skip_serializing_if = "is_default")]
    pub roll: Option<Gate>,
    /// The DC of that roll, if it is not the spell save DC.
    #[serde(skip_serializing_if = "is_default")]
    pub dc: Option<Formula>,
    /// The bonus to hit, if it is not the spell attack bonus.
    #[serde(skip_serializing_if = "is_default")]
    pub bonus: Option<Formula>,
    /// That attack or save has advantage or disadvantage.
    #[serde(skip_serializing_if = "is_default")]
    pub edge: Edge,
    /// It has that edge only if all of these hold.
    #[serde(skip_serializing_if = "is_default")]
    pub edge_if: Vec<Predicate>,
    /// It reaches only so many hit points of creatures, the weakest first.
    #[serde(skip_serializing_if = "is_default")]
    pub pool: Option<Formula>,
    /// What happens on a hit, on a failed save, or with no roll.
    #[serde(skip_serializing_if = "is_default")]
    pub steps: Vec<Step>,
    /// What happens on a miss, or on a successful save.
    #[serde(skip_serializing_if = "is_default")]
    pub otherwise: Vec<Step>,
    /// A miss or a successful save still deals half the damage of the steps.
    #[serde(skip_serializing_if = "is_default")]
    pub half: bool,
    /// So many rays or darts, shared out among the targets. Each is a source of its own.
    #[serde(skip_serializing_if = "is_default")]
    pub times: Option<Formula>,
    /// Its damage is a source of its own, and no part of what came before.
    #[serde(skip_serializing_if = "is_default")]
    pub separate: bool,
    /// Its damage never takes the last hit point.
    #[serde(skip_serializing_if = "is_default")]
    pub leaves_one: bool,
    /// A crit does not double its dice.
    #[serde(skip_serializing_if = "is_default")]
    pub undoubled: bool,
}

impl Part {
    pub fn is_attack(&self) -> bool {
        matches!(self.roll, Some(Gate::MeleeAttack | Gate::RangedAttack))
    }
}

/// Something that happens at a moment. One that costs anything is a choice.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Trigger {
    /// The moment.
    #[serde(skip_serializing_if = "is_default")]
    pub when: When,
    /// Whose moment that is.
    #[serde(skip_serializing_if = "is_default")]
    pub whose: Whose,
    /// What it takes. A reaction is spent; the others are only shown.
    #[serde(skip_serializing_if = "is_default")]
    pub takes: Option<Timing>,
    /// The feature whose uses it spends.
    #[serde(skip_serializing_if = "is_default")]
    pub spends: Option<Id>,
    /// How many of those, if not one.
    #[serde(skip_serializing_if = "is_default")]
    pub cost: Option<Formula>,
    /// It spends a spell slot, although it is no spell.
    #[serde(skip_serializing_if = "is_default")]
    pub slot: bool,
    /// It is a choice, although it costs nothing.
    #[serde(skip_serializing_if = "is_default")]
    pub optional: bool,
    /// It happens at most once in anybody's turn.
    #[serde(skip_serializing_if = "is_default")]
    pub once_a_turn: bool,
    /// It happens at most once for each casting of a spell.
    #[serde(skip_serializing_if = "is_default")]
    pub once_a_spell: bool,
    /// One of these is chosen.
    #[serde(skip_serializing_if = "is_default")]
    pub options: Vec<Id>,
    /// How many creatures it usually reaches, if not one. More than that gives no refusal.
    #[serde(skip_serializing_if = "is_default")]
    pub targets: Option<Formula>,
    /// Its tests decide whether the trigger happens at all, except that `used` tests each target.
    #[serde(flatten)]
    pub first: Part,
    /// Further parts, in order.
    #[serde(skip_serializing_if = "is_default")]
    pub then: Vec<Part>,
}

impl Trigger {
    pub fn parts(&self) -> impl Iterator<Item = &Part> + Clone {
        std::iter::once(&self.first).chain(&self.then)
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> + Clone {
        self.parts().flat_map(|part| part.steps.iter().chain(&part.otherwise))
    }

    /// As `steps().any`, which is much slower.
    #[inline]
    pub fn has_step(&self, wanted: impl Fn(&Step) -> bool) -> bool {
        self.has_part(|part| part.steps.iter().any(&wanted) || part.otherwise.iter().any(&wanted))
    }

    #[inline]
    pub fn has_part(&self, wanted: impl Fn(&Part) -> bool) -> bool {
        wanted(&self.first) || self.then.iter().any(wanted)
    }

    /// Whether it turns its owner's failed save into a success.
    pub fn passes_a_failed_save(&self) -> bool {
        (self.when, self.whose) == (When::FailsSave, Whose::Own) && self.first.steps.contains(&Step::Succeed)
    }

    pub fn is_reaction(&self) -> bool {
        self.takes == Some(Timing::Reaction)
    }
}
