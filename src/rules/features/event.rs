//! What features and spells did, as plain data.

use crate::dice::Stake;
use crate::rules::{Landing, Roll, TestKind};
use crate::word::{Id, Name};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FeatureEvent {
    /// `slot` is the level at which a spell is cast, or of the slot that a feature spends.
    Used {
        id: Id,
        name: Name,
        spell: bool,
        slot: u8,
        chosen: Option<Id>,
    },
    /// It happened by itself.
    Triggered {
        name: Name,
    },
    /// A spell that is on it does something.
    Acts {
        name: Name,
    },
    /// It bears on the damage that follows.
    Applied {
        name: Name,
    },
    /// It adds so much to the damage that follows.
    Rider {
        name: Name,
        amount: i32,
    },
    /// There was a chance to use it, and no answer.
    Unanswered {
        id: Id,
        name: Name,
        stake: Stake,
    },
    /// An option had to be taken, and none was named.
    Assumed {
        id: Id,
        name: Name,
        option: Id,
    },
    Reminder {
        name: Name,
        text: Name,
    },
    /// A reminder that the table answers with `within`, or else with `use`.
    Cue {
        name: Name,
        text: Name,
        id: Id,
        zone: bool,
    },
    /// The last d20 roll, as it now stands.
    Revised {
        kind: TestKind,
        roll: Roll,
        dc: Option<i32>,
        landing: Option<Landing>,
    },
    PassedUnrolled(TestKind),
    AttackStopped,
    Countered {
        name: Name,
    },
    NoEffect {
        name: Name,
    },
    /// It reaches so many hit points of creatures.
    Pool {
        name: Name,
        hp: i32,
    },
    StaysUp {
        hp: i32,
    },
    /// At 0 hit points, and neither dead nor dying.
    Lingers,
    Shaped {
        form: Name,
    },
    PastFormLimit(FormLimit),
    Summoned,
    NobodySummoned {
        name: Name,
    },
    PastSummonsLimit {
        name: Name,
    },
    /// It answers another's spell, and was cast with none in hand.
    NothingToCounter {
        id: Id,
        name: Name,
    },
    Vanished,
    Restored {
        name: Name,
        uses: u32,
    },
    SlotRestored {
        level: u8,
    },
    ExtraAction,
    TooFewUses {
        name: Name,
        left: u32,
    },
    NoSlot {
        level: u8,
    },
    NoReaction,
    NotOnSheet {
        name: Name,
    },
    NoTemporary,
    ChainTooLong,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormLimit {
    Challenge,
    Type(Id),
    Swims,
    Flies,
}
