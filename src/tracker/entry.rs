//! What the log keeps.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::parts::PartChange;
use super::renumbering::Renumbering;
#[cfg(feature = "app")]
use crate::command::Role;
use crate::command::{Command, Order, QuickEdit};
use crate::dice::{Answer, CreatureId, Given, GivenFace, Label, Shape};
use crate::narrate::Line;
use crate::refusal::{Refusal, refuse};
use crate::rules::Table;
use crate::word::{Id, is_default};

/// One command that was carried out. After a correction it tells what happened in the end.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Entry {
    /// Counts from 1, with no gaps.
    pub id: i64,
    pub line: String,
    /// The game clock after it.
    pub clock: u64,
    /// When it was typed, in seconds since 1970.
    pub played_at: i64,
    pub dice: Vec<Answer>,
    pub events: Vec<Line>,
    /// For a correction: the entry that it changed, took out or put a command before.
    #[serde(default, skip_serializing_if = "is_default")]
    pub corrects: Option<i64>,
    /// What is played again in a correction: the commands put in before it, and then its own. Absent where there are
    /// none to play, as for an import, a change of rules or an entry of format 1.
    #[serde(skip)]
    pub orders: Option<Vec<LoggedOrder>>,
}

/// What one line or one form did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LoggedOrder {
    /// The number by which it is known: its entry's, or that of the `insert` that put it there.
    pub number: i64,
    pub lines: Vec<String>,
    pub commands: Vec<Command>,
    #[serde(skip_serializing_if = "is_default")]
    pub dice: Vec<Answer>,
    /// The creatures that it brought to the table.
    #[serde(skip_serializing_if = "is_default")]
    pub added: Vec<CreatureId>,
    #[serde(skip_serializing_if = "is_default")]
    pub standing: Standing,
    /// The last correction that was aimed at it, and its line before that.
    #[serde(skip_serializing_if = "is_default")]
    pub corrected: Option<(i64, String)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    #[default]
    Played,
    /// It could no longer happen after a correction. A later one tries it again.
    Skipped,
    Retracted,
}

impl LoggedOrder {
    pub fn line(&self) -> String {
        self.lines.iter().join("; ")
    }

    #[cfg(feature = "app")]
    pub fn targets(&self) -> Vec<CreatureId> {
        self.commands.iter().flat_map(Command::creatures).filter(|it| it.0 == Role::Target).map(|it| it.1).collect()
    }

    /// Its commands without the creatures that are not at this table, nor the dead where the others can go on without
    /// them. Absent if one cannot be done without.
    pub fn playable(&self, table: &Table) -> Option<Vec<Command>> {
        let playable = |command: &Command| {
            let present = command.map_creatures(|_, who| table.get(who).map(|_| who))?;
            Some(present.without_dead(|who| table.is_alive(who)).unwrap_or(present))
        };
        self.commands.iter().map(playable).collect()
    }

    /// `then` is the table from before it.
    pub fn quickly_edited(&self, edit: QuickEdit, then: &Table) -> Result<Order, Refusal> {
        if matches!(edit, QuickEdit::Retarget { to, .. } if then.get(to).is_none()) {
            refuse!("That creature was not at the table then. Choose another.");
        }
        let commands = self.commands.iter().map(|it| edit.applied(it).unwrap_or_else(|| it.clone())).collect_vec();
        let dice =
            if let QuickEdit::Choose { place, answer } = edit { self.answers_up_to(place, answer) } else { Vec::new() };
        if commands == self.commands && dice.is_empty() {
            refuse!("That would change nothing in entry {}.", self.number);
        }
        let Some(commands) = Self { commands, ..Self::default() }.playable(then) else {
            refuse!("Someone whom it names was not at the table then.");
        };
        Ok(Order { commands, dice })
    }

    /// Answers are taken in order, so the earlier chances of the same choice are given theirs again.
    fn answers_up_to(&self, place: usize, answer: Id) -> Vec<Given> {
        let Some(last @ Answer { shape: Shape::Choice(choice), .. }) = self.dice.get(place) else { return Vec::new() };
        let earlier = self.dice[..place].iter().filter(|it| it.who == last.who && it.shape.same_dice(&last.shape));
        let answers = earlier.filter_map(|it| it.chosen().or(choice.options.first().copied())).chain([answer]);
        let face = |answer| GivenFace::Choice { of: choice.id, answer };
        answers.map(|it| Given { label: Label::Choice, who: Some(last.who), face: face(it), span: None }).collect()
    }
}

impl Entry {
    /// Its own command, and not one that was put in before it.
    pub fn own_order(&self) -> Option<&LoggedOrder> {
        self.orders.as_ref()?.last().filter(|logged| logged.number == self.id)
    }
}

/// An entry with all that takes it back.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "StoredRecord", into = "StoredRecord")]
pub struct Record {
    pub entry: Entry,
    /// From the table before it to the table after, in the past as it is now corrected. An entry with none is undone
    /// together with the one before it.
    pub changes: Option<Vec<PartChange>>,
    /// For a correction, its [`Rewrite`]. It is large and seldom wanted, so it is left unread.
    pub rewrite: Option<Box<RawValue>>,
}

/// What a correction did to the past. Undo and redo swap its records with those in the log.
#[derive(Serialize, Deserialize)]
pub struct Rewrite {
    /// The entry that holds the order that it was aimed at, and that order's number.
    pub entry: i64,
    pub number: i64,
    /// From the table before the correction to the table after.
    pub changes: Vec<PartChange>,
    pub renumbering: Renumbering,
    pub records: Vec<Record>,
}

/// With the orders, which an entry keeps to itself.
#[derive(Serialize, Deserialize)]
struct StoredRecord {
    entry: Entry,
    orders: Option<Vec<LoggedOrder>>,
    changes: Option<Vec<PartChange>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rewrite: Option<Box<RawValue>>,
}

impl From<Record> for StoredRecord {
    fn from(Record { mut entry, changes, rewrite }: Record) -> Self {
        Self { orders: entry.orders.take(), entry, changes, rewrite }
    }
}

impl From<StoredRecord> for Record {
    fn from(StoredRecord { entry, orders, changes, rewrite }: StoredRecord) -> Self {
        Self { entry: Entry { orders, ..entry }, changes, rewrite }
    }
}
