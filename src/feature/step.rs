//! What a trigger does.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::formula::{DamageFormula, Formula};
use crate::word::{Id, words};

words! {
    pub enum Tally { Failure, Success }
}

/// How the dice of damage or healing are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum DiceRule {
    /// Each face up to this one is rolled again, once.
    RerollUpTo(u8),
    /// Each lower face counts as this one.
    AtLeast(u8),
    /// Each die shows its highest face.
    Maximum,
    /// They are rolled twice, and the higher total counts.
    Twice,
    /// What the step `reroll-lowest` comes to.
    #[serde(skip)]
    Lowest(u8),
}

/// One thing that is done to a creature, or to the roll or blow in hand.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", rename_all_fields = "kebab-case", deny_unknown_fields)]
pub enum Step {
    /// Deals damage. To the target of the blow in hand, it is part of that blow.
    Damage(DamageFormula),
    /// Gives back hit points.
    Heal(Formula),
    /// Gives temporary hit points.
    Temporary(Formula),
    /// Lowers the hit point maximum by so much, until a long rest.
    Drain(Formula),
    /// Gives back what was drained.
    Undrain,
    /// Gives one of the feature's lasting effects.
    Apply(Id),
    /// Gives a condition with no end, such as prone.
    Condition(#[schemars(extend("x-names" = "conditions"))] Id),
    /// Ends the lasting effect whose trigger this is.
    End,
    /// Ends each of these conditions or lasting effects.
    Remove(Vec<Id>),
    /// Ends one of these that it has, by choice.
    RemoveOne(Vec<Id>),
    /// Ends the spells on it of this level or lower, and each higher one on a check.
    Dispel(Formula),
    /// Counts a failure or a success for the lasting effect whose trigger this is.
    Count(Tally),
    /// Makes the dying stable.
    Stabilize,
    /// Brings the dead back with so many hit points.
    Revive(Formula),
    /// It drops to 0 hit points.
    Drop,
    /// It dies.
    Kill,
    /// Repairs its armor.
    Repair,
    /// Pushes it so many feet.
    Push(Formula),
    /// Gives back uses of a feature.
    Restore { pool: Id, uses: Formula },
    /// Gives back uses of a feature until it has so many.
    RestoreTo { pool: Id, uses: Formula },
    /// Gives back a spell slot of this level.
    RestoreSlot(Formula),
    /// Gives back its reaction.
    RestoreReaction,
    /// It may take one more action in this turn. The table is told, and the simulator attacks with it.
    ExtraAction,
    /// Adds the creatures that are named with `form=`, or else those of its `summons`, on the user's side.
    Summon,
    /// Shows these words, for what the program cannot see.
    Remind(String),

    /// The d20 roll in hand has advantage. When casting: the spell's attacks have.
    Advantage,
    /// The d20 roll in hand has disadvantage. When casting: the first target's save has.
    Disadvantage,
    /// The d20 roll in hand cannot have advantage.
    NoAdvantage,
    /// Adds to the d20 roll or the healing in hand. When casting: to the spell's DC.
    Add(Formula),
    /// Adds to AC against the attack in hand.
    Ac(Formula),
    /// The d20 is rolled again, and the new one counts. Beside `advantage`, the new one has that.
    Reroll,
    /// A lower d20 counts as this.
    AtLeast(Formula),
    /// The roll's total is this.
    Total(Formula),
    /// The roll in hand hits or succeeds. When casting: the caster's allies make their saves.
    Succeed,
    /// A hit is a crit.
    Crit,
    /// Takes so much off the damage in hand, of the types that the trigger tests for if it does.
    Reduce(Formula),
    /// Halves the damage in hand.
    Halve,
    /// It resists the damage in hand, of the types that the trigger tests for if it does.
    Resist,
    /// The attack misses, the spell fails, the save is not needed, or the damage (of the types tested for) is not taken.
    Cancel,
    /// As `cancel` on damage, and it heals that much.
    Absorb,
    /// It does not drop, and has so many hit points.
    StayAt(Formula),
    /// Changes how the dice of the damage or healing in hand are read.
    Dice(DiceRule),
    /// Of the damage dice that show less than their average, the lowest so many are rolled again.
    RerollLowest(Formula),
    /// Takes so many dice off what this feature adds to the blow in hand.
    Forgo { dice: u8, of: Id },
    /// No resistance helps against the blow's own damage type.
    IgnoreResistance,
    /// The spell spends no slot, and is cast at this level or at its own if that is higher.
    NoSlot(u8),
    /// The first of the blow's own damage is this instead.
    Instead(DamageFormula),
    /// The blow in hand is magical.
    Magical,
    /// The blow's own damage is of this type.
    DamageType(#[schemars(extend("x-names" = "damage-types"))] Id),
    /// When casting: a miss or a successful save still deals half.
    HalfAnyway,
    /// When casting: the caster's allies are left unharmed.
    SpareAllies,
}

impl Step {
    /// Whether it changes the roll or blow in hand, and means nothing without one.
    #[inline]
    pub fn is_in_hand(&self) -> bool {
        use Step::*;
        matches!(
            self,
            Advantage | Disadvantage | NoAdvantage | Add(_) | Ac(_) | Reroll | AtLeast(_) | Succeed | Crit | Reduce(_)
        ) || matches!(
            self,
            Halve | Resist | Cancel | Absorb | StayAt(_) | Dice(_) | Magical | DamageType(_) | HalfAnyway | SpareAllies
        ) || matches!(self, Total(_) | RerollLowest(_) | Forgo { .. } | IgnoreResistance | NoSlot(_) | Instead(_))
    }
}
