//! Why a command was not carried out.

use std::ops::Range;
use std::sync::Arc;

/// A command that changed nothing, with the cause and the cure.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Refusal {
    /// The cause and the cure, in plain sentences.
    pub message: String,
    /// The bytes of the line that are at fault, if some are.
    pub span: Option<Range<usize>>,
    pub(crate) kind: RefusalKind,
}

/// The causes that some code tells apart, since none reads a message.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum RefusalKind {
    #[default]
    Other,
    /// A die was not given, or what was given does not fit.
    Dice,
    /// What was saved cannot be read. The message says only what is wrong with it.
    Damaged,
    /// What was put in the form's field of this name does not do.
    #[cfg(feature = "app")]
    Field(String),
    /// The message has only the cause, since the cure differs between a typed line and a form.
    Rule(Obstacle),
    /// A simulated party is all down before a fight: a result, and no slip in the script.
    #[cfg(feature = "app")]
    NobodyStanding,
}

/// What stood in a rule's way. A name is that of the creature concerned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    NoFight,
    FightIsOn,
    TooLongForAFight,
    NobodyToFight,
    TableFull,
    NameTaken,
    Dead,
    NotDead,
    AtZeroHitPoints,
    NoSpeed,
    NoSuchLimb,
    NoArmorPutAside(Arc<str>),
    HitDiceUnknown(Arc<str>),
    HelperIncapacitated,
    NoHealer,
    NoQuickFix {
        on_armor: bool,
    },
    NoSmithsTools(Arc<str>),
    NoSurgery(Arc<str>),
    OwnSurgeon,
    NoSurgeonsTools(Arc<str>),
    MedicineNotEnough,
    NoSuchMonster,
    NoFightToJoin,
    HitPointsKeptElsewhere,
    /// The feature of this id means nothing without a roll or a blow.
    ChosenWithTheRoll(crate::word::Id),
    AmountNeeded,
    FormNeeded,
    TargetNeeded,
    #[cfg(feature = "app")]
    NoCharacters,
    #[cfg(feature = "app")]
    NoMonsters,
    #[cfg(feature = "app")]
    NoHitPoints(Arc<str>),
    #[cfg(feature = "app")]
    NoAction(Arc<str>),
}

impl Refusal {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), span: None, kind: RefusalKind::Other }
    }

    pub(crate) fn of_kind(self, kind: RefusalKind) -> Self {
        Self { kind, ..self }
    }

    /// For one whose bytes are of a line that the user did not type.
    pub(crate) fn unpointed(self) -> Self {
        Self { span: None, ..self }
    }

    /// Points at these bytes, unless something closer is pointed at already.
    pub(crate) fn at(mut self, span: Range<usize>) -> Self {
        self.span.get_or_insert(span);
        self
    }
}

/// Returns early with a [`Refusal`] made from a format string, which an [`Obstacle`] and `=>` may precede.
macro_rules! refuse {
    ($obstacle:expr => $($message:tt)*) => {{
        let kind = $crate::refusal::RefusalKind::Rule($obstacle);
        return Err($crate::refusal::Refusal::new(format!($($message)*)).of_kind(kind).into());
    }};
    ($($message:tt)*) => {
        return Err($crate::refusal::Refusal::new(format!($($message)*)).into())
    };
}
pub(crate) use refuse;
