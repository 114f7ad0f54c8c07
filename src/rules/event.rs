//! What happened, as plain data. Only `narrate` makes sentences of it.

use super::{
    ActionName, DeathSave, EffectSource, FeatureEvent, Landing, Origin, Rest, Roll, StatChange, TestKind, Trigger,
    Verdict,
};
use crate::creature::{Injury, Limb, Side, Until};
use crate::dice::{CreatureId, Label};
use crate::word::{Id, Name};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    pub who: CreatureId,
    pub what: EventKind,
}

impl Event {
    /// Stands for the whole table in events that concern no one creature.
    pub const TABLE: CreatureId = CreatureId(0);
}

/// An `action` is a place in the sheet's list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EventKind {
    /// One part of the d20 roll that follows.
    Because(EffectSource, StatChange),
    Rolled {
        label: Label,
        kind: TestKind,
        roll: Roll,
        dc: Option<i32>,
    },
    FailedUnrolled(TestKind),
    /// A failed save was turned into a success.
    Passed,
    Used {
        action: usize,
    },
    Attacked {
        action: ActionName,
        target: CreatureId,
        roll: Roll,
        ac: i32,
        landing: Landing,
    },
    /// One step on the way to the damage that follows.
    Adjusted {
        kind: Option<Id>,
        by: Adjustment,
        from: i32,
        to: i32,
    },
    /// `kind` is given when all of it was of one type.
    Damaged {
        taken: i32,
        kind: Option<Id>,
        origin: Origin,
        crit: bool,
        absorbed: i32,
        hp: i32,
    },
    Judged {
        verdict: Verdict,
        threshold: i32,
    },
    Injured {
        injury: Injury,
        reopened: bool,
        trigger: Option<Trigger>,
    },
    Spared {
        id: Id,
        why: Spared,
    },
    /// It lacks the part or limb for this injury, and gets another.
    Replaced {
        id: Id,
        limb: Option<Limb>,
    },
    Rerolled {
        id: Id,
    },
    InjuryEnded {
        injury: Injury,
        how: Ending,
    },
    Fixed {
        injury: Injury,
    },
    FixWoreOff {
        injury: Injury,
        at: u64,
    },
    /// Healing paid part of what an injury needs.
    Paid {
        injury: Injury,
    },
    Planned {
        injury: Injury,
        surgeon: CreatureId,
        medicine: bool,
        dc: i32,
    },
    PlanDropped {
        surgeon: CreatureId,
    },
    Treating {
        label: Label,
        patient: CreatureId,
        injury: Injury,
    },
    Dropped,
    Died {
        outright: bool,
    },
    DeathSaved {
        result: DeathSave,
        successes: u8,
        failures: u8,
    },
    FailedByDamage {
        count: u8,
        failures: u8,
    },
    Stabilized,
    WillWake {
        at: u64,
    },
    Woke {
        hp: i32,
    },
    Revived {
        hp: i32,
    },
    Healed {
        offered: i32,
        amount: i32,
        gained: i32,
        hp: i32,
    },
    Temporary {
        offered: i32,
        held: i32,
    },
    Drained {
        by: i32,
    },
    Gained {
        id: Id,
        until: Until,
        level: u8,
    },
    Lost {
        id: Id,
    },
    Resisted {
        id: Id,
    },
    LetGo {
        hand: Side,
    },
    Pushed {
        feet: i32,
    },
    Moved {
        feet: i32,
    },
    Wandered {
        feet: i32,
        direction: u32,
    },
    Halted,
    Falls {
        feet: i32,
    },
    FightBegan,
    Seated {
        initiative: i32,
    },
    RoundBegan {
        round: u32,
    },
    TurnBegan,
    FightEnded {
        rounds: u32,
    },
    TimePassed {
        seconds: u64,
    },
    Rested {
        rest: Rest,
    },
    RestLost {
        surgery: bool,
    },
    SpentHitDice {
        count: u32,
    },
    Recharged {
        action: usize,
        face: u32,
        ready: bool,
    },
    Feature(FeatureEvent),
    Note(Note),
}

impl EventKind {
    /// It gives the figures of a roll or a blow, or marks a turn. Whatever lasts of it has an event of its own.
    #[inline(always)]
    pub fn is_routine(&self) -> bool {
        use EventKind::*;
        use FeatureEvent::{Acts, Applied, Revised, Rider, Triggered, Unanswered};
        matches!(self, Because(..) | Rolled { .. } | Attacked { .. } | Adjusted { .. } | Damaged { .. })
            || matches!(self, Moved { .. } | Healed { .. } | Note(_))
            || matches!(self, DeathSaved { .. } | Judged { verdict: Verdict::Unhurt, .. })
            || matches!(self, Feature(Applied { .. } | Rider { .. } | Revised { .. } | Unanswered { .. }))
            || matches!(self, Feature(Triggered { .. } | Acts { .. }))
            || matches!(self, FightBegan | Seated { .. } | RoundBegan { .. } | TurnBegan | FightEnded { .. })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Adjustment {
    Immune,
    ExtraDice,
    Saved,
    Reduced,
    Halved,
    Resisted,
    Vulnerable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spared {
    Immune,
    SpareLimb(Limb),
    TooMany,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Timer,
    QuickFix,
    Rest,
    Surgery,
    Magic,
    Repair,
    ByHand,
    Escalated,
    Save,
    NewArmor,
}

/// Something that the game master may want to act on. It never stops a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    AlreadyDead,
    CannotAct,
    Surprised,
    CannotStand,
    NoHand,
    PastSpeed { moved: i32, speed: i32 },
    OffTurn,
    SecondLongRest,
    DeathSaveDue,
    SecondDeathSave,
    MultiattackOnEach { targets: usize },
    TooFewLegendaryActions { left: u8, cost: u8 },
    NothingToSucceedWith(Name),
    NoUsesLeft { action: usize },
    MayRecharge { action: usize },
    LegendaryActions { left: u8 },
    LairActions,
    MaySucceed { name: Name, left: u32 },
    InjuryGone,
    HelperDown,
    CannotFly,
}
