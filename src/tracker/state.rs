//! The tracker, and all that it holds but the log.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::entry::{Entry, Record};
use super::question_ids::LastIds;
use super::storage::{Storage, Update};
use super::waiting::{PlayerRequest, Waiting};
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
    /// Oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requests: Vec<PlayerRequest>,
    #[serde(flatten)]
    pub last_ids: LastIds,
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
        update.requests = update.requests.filter(|requests| *requests != self.state.requests);
        let waiting = update.waiting.clone().unwrap_or_else(|| self.state.waiting.clone());
        let requests = update.requests.clone().unwrap_or_else(|| self.state.requests.clone());
        let last_ids = self.state.last_ids.after(&waiting, &requests);
        update.last_ids = Some(last_ids).filter(|&ids| ids != self.state.last_ids);
        self.storage.save(&update)?;
        self.state = Arc::new(State { table, head: update.head, waiting, requests, last_ids });
        Ok(())
    }

    pub(super) fn save_waiting(&mut self, waiting: Vec<Waiting>) -> Result<(), Refusal> {
        self.save(None, Update { head: self.state.head, waiting: Some(waiting), ..Update::default() })
    }
}
