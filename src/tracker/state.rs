//! The tracker, and all that it holds but the log.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::entry::{Entry, Record};
use super::storage::{Storage, Update};
use super::waiting::Waiting;
use crate::bestiary::Bestiary;
use crate::dice::Random;
use crate::refusal::Refusal;
use crate::rules::Table;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    pub table: Table,
    /// The last entry that is not undone, or 0.
    pub head: i64,
    /// Oldest first.
    pub waiting: Vec<Waiting>,
    /// The id of the last question that was ever asked.
    pub asked: i64,
}

/// A refused request changes nothing. If the storage fails part of the way, its owner puts both back.
#[derive(Clone, Debug)]
pub struct Tracker<S> {
    pub state: Arc<State>,
    pub storage: S,
    pub bestiary: Bestiary,
    pub random: Random,
    /// What new entries are stamped with, in seconds since 1970.
    pub now: i64,
}

impl<S: Storage> Tracker<S> {
    pub fn new(state: State, storage: S, random: Random) -> Self {
        Self { state: Arc::new(state), storage, bestiary: Bestiary::default(), random, now: 0 }
    }

    pub fn table(&self) -> &Table {
        &self.state.table
    }

    /// The last `count` entries up to `last` that are not undone, oldest first.
    pub fn log_until(&self, last: i64, count: usize) -> Result<Vec<Entry>, Refusal> {
        let last = last.min(self.state.head);
        self.storage.entries(last.saturating_sub_unsigned(count as u64).saturating_add(1)..=last)
    }

    pub(super) fn record(&self, id: i64) -> Result<Option<Record>, Refusal> {
        Ok(self.storage.records(id..=id)?.pop())
    }

    /// With no `table`, it stays as it is.
    pub(super) fn save(&mut self, table: Option<Table>, mut update: Update) -> Result<(), Refusal> {
        let table = table.unwrap_or_else(|| self.state.table.clone());
        // Nothing is saved that would be refused when it is next loaded.
        table.check_references()?;
        update.waiting = update.waiting.filter(|waiting| *waiting != self.state.waiting);
        self.storage.save(&update)?;
        let waiting = update.waiting.unwrap_or_else(|| self.state.waiting.clone());
        let asked = waiting.iter().map(|it| it.id).fold(self.state.asked, i64::max);
        self.state = Arc::new(State { table, head: update.head, waiting, asked });
        Ok(())
    }

    pub(super) fn save_waiting(&mut self, waiting: Vec<Waiting>) -> Result<(), Refusal> {
        self.save(None, Update { head: self.state.head, waiting: Some(waiting), ..Update::default() })
    }
}
