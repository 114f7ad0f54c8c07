//! All that a line, a button or a form can ask for.

use serde::{Deserialize, Serialize};

use super::creatures::Role;
use super::typed::{Command, Use};
use super::verb::Verb;
use crate::bestiary::Query;
use crate::dice::{CreatureId, Given};
use crate::narrate::SpellQuery;
use crate::odds::Question;
use crate::word::is_default;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Request {
    /// A blank line or a comment.
    Nothing,
    Look(Look),
    Play(Order),
    Undo,
    Redo,
    Log {
        count: usize,
    },
    /// Do the last command again with these further words, keeping its dice.
    Amend {
        words: String,
    },
    /// The same for one of the commonest changes.
    AmendQuickly(QuickEdit),
    Correct(Correction),
}

/// It changes nothing, and is not logged.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Look {
    Show(Option<CreatureId>),
    Help(Option<Verb>),
    Encounters,
    Options(Option<String>),
    Dice,
    Clock,
    /// The chances of recovery.
    Downtime,
    /// Of this prepared encounter, or else of the monsters at the table.
    Difficulty(Option<String>),
    Xp,
    #[serde(skip)]
    Bestiary(Query),
    Spells(SpellQuery),
    #[serde(skip)]
    Odds(Box<Question>),
}

/// Commands that happen whole or not at all, as one entry of the log and one undo.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub commands: Vec<Command>,
    /// What follows `@`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dice: Vec<Given>,
}

impl From<Command> for Request {
    fn from(command: Command) -> Self {
        Self::Play(Order { commands: vec![command], dice: Vec::new() })
    }
}

/// A change to the past, after which all that followed is played again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Correction {
    pub entry: i64,
    pub edit: Edit,
}

/// Lines stay text here, since only the table as it was then can tell whom they name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Edit {
    Replace(Vec<String>),
    Insert(Vec<String>),
    /// With dice that what follows may newly need.
    Retract(Vec<Given>),
    Quick(QuickEdit),
}

/// The commonest corrections, which a page offers as buttons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum QuickEdit {
    Crit,
    Halve,
    Succeeds(CreatureId),
    Retarget {
        from: CreatureId,
        to: CreatureId,
    },
    /// Another answer to the choice at this place among its dice.
    Choose {
        place: usize,
        answer: crate::word::Id,
    },
}

impl QuickEdit {
    /// Absent if it would change nothing in this command.
    pub fn applied(self, command: &Command) -> Option<Command> {
        let mut edited = command.clone();
        match (self, &mut edited) {
            (Self::Crit, Command::Hit { blow, .. }) => blow.crit = true,
            (Self::Crit, Command::Attack { aim, .. } | Command::Use(Use { aim, .. })) => aim.crit = true,
            (Self::Halve, Command::Hit { blow, .. }) => blow.halve = true,
            (Self::Halve, Command::Attack { aim, .. } | Command::Use(Use { aim, .. })) => aim.halve = true,
            (
                Self::Succeeds(who),
                Command::Attack { targets, .. } | Command::Save { targets, .. } | Command::Use(Use { targets, .. }),
            ) => {
                targets.iter_mut().for_each(|target| target.passes |= target.who == who);
            }
            (Self::Succeeds(who), Command::Mob(mob)) => {
                mob.targets.iter_mut().for_each(|target| target.passes |= target.who == who);
            }
            (Self::Retarget { from, to }, _) if !command.creatures().contains(&(Role::Target, to)) => {
                edited = command
                    .map_creatures(|role, who| Some(if (role, who) == (Role::Target, from) { to } else { who }))?;
            }
            _ => {}
        }
        (edited != *command).then_some(edited)
    }
}
