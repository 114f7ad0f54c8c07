//! The closed vocabulary from which injuries, conditions and feats are built.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ability::Ability;
use super::roll_kind::RollKind;
use super::size::Size;
use crate::dice::{Amount, Damage, Edge};
use crate::limits::{BONUS, TURNS};
use crate::word::{Id, is_default, words};

words! {
    /// Which speeds an effect changes.
    #[derive(Default)]
    pub enum Travel {
        #[default]
        All,
        /// Every speed but flight.
        Ground,
        Flight,
    }
}

words! {
    #[derive(Default)]
    pub enum Moment { TurnStart, #[default] TurnEnd }
}

words! {
    /// What a bonus to the threshold depends on.
    pub enum Gear { HeavyArmor, Shield }
}

/// One thing that an injury, condition or feat does. Each stack does it again.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", rename_all_fields = "kebab-case", deny_unknown_fields)]
pub enum Effect {
    /// Adds a number or dice to these rolls.
    Modifier {
        rolls: Vec<RollKind>,
        amount: Amount,
        /// Only to rolls that use the injured limb.
        #[serde(default, skip_serializing_if = "is_default")]
        with_limb: bool,
    },
    /// These rolls have advantage.
    Advantage(Vec<RollKind>),
    /// These rolls have disadvantage.
    Disadvantage(Vec<RollKind>),
    /// These rolls fail.
    Fails(Vec<RollKind>),
    /// Changes speed. Penalties with the lowest minimum come off first.
    Speed {
        #[schemars(range(min = -BONUS, max = BONUS))]
        feet: i32,
        #[serde(default, skip_serializing_if = "is_default")]
        #[schemars(range(min = 0, max = BONUS))]
        minimum: i32,
        #[serde(default, skip_serializing_if = "is_default")]
        of: Travel,
    },
    /// Halves every speed, after the penalties.
    HalfSpeed,
    /// Every speed is 0.
    NoSpeed,
    /// Ends flight. A creature that does not need its wings changes its fly speed by `feet` instead.
    Grounded {
        #[schemars(range(min = -BONUS, max = BONUS))]
        feet: i32,
        #[schemars(range(min = 0, max = BONUS))]
        minimum: i32,
    },
    /// Changes AC.
    Ac(#[schemars(range(min = -BONUS, max = BONUS))] i32),
    /// Changes the hit point maximum.
    MaxHp(#[schemars(range(min = -BONUS, max = BONUS))] i32),
    /// Halves the hit point maximum.
    HalfMaxHp,
    /// Changes the Critical Injury Threshold.
    Threshold {
        #[schemars(range(min = -BONUS, max = BONUS))]
        amount: i32,
        #[serde(default, skip_serializing_if = "is_default")]
        with: Option<Gear>,
    },
    /// Deals damage each turn.
    Damage {
        amount: Damage,
        #[serde(default)]
        when: Moment,
        /// Whether this damage can itself cause an injury.
        #[serde(default, skip_serializing_if = "is_default")]
        injures: bool,
    },
    /// Deals damage that nothing resists when the creature moves more than `past` feet in its turn.
    Pain {
        amount: Amount,
        #[schemars(range(min = 0, max = BONUS))]
        past: i32,
    },
    /// A saving throw each turn ends the injury or condition.
    SaveEnds {
        ability: Ability,
        #[schemars(range(min = 0, max = BONUS))]
        dc: i32,
        #[serde(default)]
        when: Moment,
    },
    /// Healing is multiplied by this percentage.
    Healing {
        #[schemars(range(min = 0, max = BONUS))]
        percent: u32,
    },
    /// The creature has this condition.
    Condition(#[schemars(extend("x-names" = "conditions"))] Id),
    /// The injured limb is out of use, and drops what it held.
    LimbUseless,
    /// No actions, reactions or concentration.
    Incapacitated,
    /// No reactions.
    NoReactions,
    /// A source with this damage type deals one more die of it.
    ExtraDie(#[schemars(extend("x-names" = "damage-types"))] Id),
    /// After a turn in which it moved more than this many feet, its speed is 0 in the next.
    LongMoveHalts(#[schemars(range(min = 0, max = BONUS))] i32),
    /// At the start of its turn it moves this many feet in a random direction.
    Wanders(#[schemars(range(min = 0, max = BONUS))] i32),
    /// Attacks against it have this edge.
    Attacked {
        melee: Edge,
        ranged: Edge,
        /// Not while it fails checks by sight.
        #[serde(default, skip_serializing_if = "is_default")]
        needs_sight: bool,
    },
    /// A melee hit on it is a crit.
    MeleeHitsCrit,
    /// It resists all damage.
    ResistsAll,
    /// It resists these damage types.
    Resist(#[schemars(extend("x-names" = "damage-types"))] Vec<Id>),
    /// It is vulnerable to these damage types.
    Vulnerable(#[schemars(extend("x-names" = "damage-types"))] Vec<Id>),
    /// A Dexterity save for half damage takes none, and a failed one half.
    Evasion,
    /// AC is at least this, before other changes.
    AcAtLeast(#[schemars(range(min = 0, max = BONUS))] i32),
    /// With no armor, AC is at least this plus Dexterity and a shield, before other changes.
    UnarmoredAc(#[schemars(range(min = 0, max = BONUS))] i32),
    /// Doubles every speed.
    DoubleSpeed,
    /// It can fly at this speed.
    Flies(#[schemars(range(min = 0, max = BONUS))] i32),
    /// Its attacks with weapons crit on this face and above.
    CritsOn(#[schemars(range(min = 2, max = 20))] u32),
    /// At 0 hit points it dies only if it is still there after the start of its turn.
    DefersDeath,
    /// It cannot gain temporary hit points.
    NoTemporary,
    /// It is immune to this damage type.
    Immune(#[schemars(extend("x-names" = "damage-types"))] Id),
    /// It cannot gain this condition, which does nothing meanwhile if it has it.
    Prevents(#[schemars(extend("x-names" = "conditions"))] Id),
    /// This condition does nothing meanwhile.
    Overrides(#[schemars(extend("x-names" = "conditions"))] Id),
    /// The condition ends when the creature is incapacitated or its speed is 0.
    EndsIfStopped,
    /// Gained in a fight with no length, the condition ends when the creature's next turn starts.
    EndsAtTurnStart,
    /// It falls out of the air, unless it hovers.
    Falls,
    /// It can make a quick fix as an action, once between rests.
    FixAsAction,
    /// Once, at the start: it has this condition for so many of its turns, whatever becomes of the cause.
    BriefCondition {
        #[schemars(extend("x-names" = "conditions"))]
        condition: Id,
        #[schemars(range(min = 1, max = TURNS))]
        turns: u32,
    },
    /// Once, at the start: it makes an Athletics or Acrobatics check or falls prone.
    Stand {
        #[schemars(range(min = 0, max = BONUS))]
        dc: i32,
    },
    /// Once, at the start: it falls prone.
    Prone,
    /// Once, at the start: it drops what it holds.
    DropsItems,
    /// Once, at the start: it is pushed, unless it is larger than `up-to`.
    Push {
        #[schemars(range(min = 0, max = BONUS))]
        feet: i32,
        up_to: Size,
    },
    /// Once, at the start: it dies.
    Dies,
    /// Words shown with it, for what the program cannot see.
    Reminder(String),
}

/// The kind of question that an effect, or a creature's state, bears on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Rolls,
    /// Those of `Rolls` that bear on death saves, which few do.
    DeathSaves,
    /// Those of `Rolls` that bear on attack rolls.
    Attacks,
    Speed,
    Ac,
    MaxHp,
    Threshold,
    /// What happens at the start or end of each turn.
    Turns,
    /// That, and all else that its turn brings: timers, death saves, repeated saves and falling.
    OwnTurn,
    Pain,
    Limbs,
    Acting,
    /// Attack rolls against it.
    Exposure,
    /// The faces on which its own attacks crit.
    Crits,
    /// How it takes damage.
    Defence,
    /// Which conditions it can gain and keep.
    Conditions,
    /// It lives on at 0 hit points, and is not dying.
    Lingering,
    /// What any harm may cost it, such as its concentration.
    Harm,
    Other,
}

impl Topic {
    pub const fn bit(self) -> u32 {
        1 << self as u16
    }
}

impl Effect {
    pub fn topic(&self) -> Topic {
        use Effect::*;
        match self {
            Modifier { .. } | Advantage(_) | Disadvantage(_) | Fails(_) => Topic::Rolls,
            Speed { .. } | HalfSpeed | NoSpeed | Grounded { .. } | LongMoveHalts(_) => Topic::Speed,
            DoubleSpeed | Flies(_) => Topic::Speed,
            CritsOn(_) => Topic::Crits,
            DefersDeath => Topic::Lingering,
            Evasion | NoTemporary => Topic::Other,
            Ac(_) | AcAtLeast(_) | UnarmoredAc(_) => Topic::Ac,
            MaxHp(_) | HalfMaxHp => Topic::MaxHp,
            Threshold { .. } => Topic::Threshold,
            Damage { .. } | SaveEnds { .. } | Stand { .. } | Wanders(_) => Topic::Turns,
            Pain { .. } => Topic::Pain,
            LimbUseless => Topic::Limbs,
            Incapacitated | NoReactions => Topic::Acting,
            Attacked { .. } | MeleeHitsCrit => Topic::Exposure,
            ExtraDie(_) | ResistsAll | Resist(_) | Vulnerable(_) | Immune(_) => Topic::Defence,
            Prevents(_) | Overrides(_) | EndsIfStopped | EndsAtTurnStart => Topic::Conditions,
            Healing { .. } | Condition(_) | Falls | FixAsAction | Reminder(_) => Topic::Other,
            BriefCondition { .. } | Prone | DropsItems | Push { .. } | Dies => Topic::Other,
        }
    }

    /// The condition that it gives.
    pub fn condition(&self) -> Option<Id> {
        if let Self::Condition(id) = self { Some(*id) } else { None }
    }

    /// The rolls that it changes.
    pub fn rolls(&self) -> &[RollKind] {
        use Effect::*;
        if let Modifier { rolls, .. } | Advantage(rolls) | Disadvantage(rolls) | Fails(rolls) = self {
            rolls
        } else {
            &[]
        }
    }

    /// Whether it happens once, at the start, and does nothing after.
    #[inline]
    pub fn is_one_off(&self) -> bool {
        use Effect::*;
        matches!(self, BriefCondition { .. } | Stand { .. } | Prone | DropsItems | Push { .. } | Dies)
    }
}
