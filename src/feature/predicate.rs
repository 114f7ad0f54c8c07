//! The tests on which a trigger depends.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::formula::Formula;
use super::told::Circumstance;
use crate::basics::{Ability, Armor, RollKind, Size};
use crate::word::Id;

/// One test. A list in it means any of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Predicate {
    /// It is an attack, with a weapon or a spell.
    Attack,
    /// It is an attack from within 5 feet.
    Melee,
    /// It is an attack from further away.
    Ranged,
    /// It is an attack that is no spell. An unarmed strike is one.
    Weapon,
    /// It is a spell.
    Spell,
    /// It is a spell, or otherwise magical.
    Magical,
    /// It is a spell cast at this level or lower; a cantrip is 0.
    SpellLevelAtMost(Formula),
    /// The spell that is being cast spends a slot.
    SpendsSlot,
    /// It is a spell of this school.
    School(Id),
    /// It is one of these actions, spells or features.
    Named(Vec<Id>),
    /// The attack uses this ability, or does not say which.
    Ability(Ability),
    /// The weapon has one of these properties, such as `finesse` or `unarmed`, or says none at all.
    Property(Vec<Id>),
    /// The attack says that it has this mastery, or none on its sheet says any.
    Mastery(Id),
    /// The damage, or that which the save is against, has one of these types.
    DamageType(#[schemars(extend("x-names" = "damage-types"))] Vec<Id>),
    /// The damage is no more than this.
    DamageAtMost(Formula),
    /// The damage is from a fall.
    Fall,
    /// The hit is a crit.
    Crit,
    /// The roll has advantage.
    Advantage,
    /// The roll has disadvantage.
    Disadvantage,
    /// The d20 roll is of one of these kinds. When casting: the spell forces such a save.
    Roll(Vec<RollKind>),
    /// The d20 shows no more than this.
    NaturalAtMost(u8),
    /// The roll's total is below this.
    TotalBelow(Formula),
    /// The roll is a check with a skill.
    Skill,
    /// The sheet has a number of its own for that skill, tool or initiative.
    OnSheet,
    /// The roll in hand missed or failed.
    Failed,
    /// The save in hand failed by this much or more.
    FailedBy(u8),
    /// The roll in hand hit or succeeded.
    Succeeded,
    /// The save is against one of these conditions.
    Against(Vec<Id>),
    /// This trigger's last attack hit, or its last save was failed.
    Landed,
    /// The table has said so, with a flag or with a condition of that name.
    Told(Circumstance),
    /// One of these features has come into the roll or blow in hand.
    With(Vec<Id>),
    /// Its owner has no more uses of this feature left.
    LeftAtMost { pool: Id, uses: Formula },
    /// The healing is from Hit Dice.
    HitDice,
    /// The rest is a long one.
    LongRest,
    /// A fight is on.
    InAFight,
    /// This option was chosen.
    Chosen(Id),
    /// The d20 roll uses the ability or the skill that was chosen.
    UsesChosen,
    /// Its owner has reached this level.
    Level(u8),
    /// This lasting effect has counted so many failures.
    Failures(u8),
    /// This lasting effect has counted so many successes.
    Successes(u8),
    /// It is its owner's turn, or there is no fight.
    OwnTurn,
    /// A fight is on, and the other creature is on the other side.
    Fighting,
    /// The other creature is the source of this lasting effect.
    OtherIsSource,
    /// It is the first round of a fight.
    FirstRound,
    /// The one who has the feature or the lasting effect is so.
    Own(State),
    /// The target, or the other creature of the moment, is so.
    Other(State),
}

/// What a creature may be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum State {
    /// It has one of these conditions or lasting effects.
    Has(Vec<Id>),
    /// It has this one, from the owner or source of what asks.
    HasMine(Id),
    /// It is below its hit point maximum.
    Hurt,
    /// It has half its hit points or fewer.
    Bloodied,
    /// It has no more hit points than this.
    HpAtMost(Formula),
    /// It is alive at 0 hit points.
    Down,
    /// It is of one of these types or species, such as `undead` or `elf`.
    Type(Vec<Id>),
    /// It is of this size or smaller.
    SizeAtMost(Size),
    /// It is of this size or larger.
    SizeAtLeast(Size),
    /// It is immune to this condition or damage type.
    Immune(Id),
    /// Its challenge rating, in eighths, is no more than this.
    CrAtMost(Formula),
    /// It wears one of these kinds of armor.
    Armor(Vec<Armor>),
    /// It has a shield that it can use.
    Shield,
    /// It has this feature.
    Feature(Id),
    /// It can take a reaction.
    CanReact,
    /// It has had no turn in this fight.
    NotActed,
    /// It is the owner or source of what asks.
    Me,
    /// It is on the side of that owner or source.
    Ally,
}
