//! Where a tracker keeps its log, which may be far too long to hold.

use std::ops::RangeInclusive;

use super::entry::{Entry, Record};
use super::parts::PartChange;
use super::question_ids::LastIds;
use super::renumbering::Renumbering;
use super::waiting::{PlayerRequest, Waiting};
use crate::refusal::Refusal;

pub trait Storage {
    /// Oldest first, those that are undone included.
    fn entries(&self, ids: RangeInclusive<i64>) -> Result<Vec<Entry>, Refusal>;

    fn records(&self, ids: RangeInclusive<i64>) -> Result<Vec<Record>, Refusal>;

    /// The entries that are undone together with this one: itself, or an imported campaign's log.
    fn undone_with(&self, id: i64) -> Result<RangeInclusive<i64>, Refusal> {
        Ok(id..=id)
    }

    fn save(&mut self, update: &Update) -> Result<(), Refusal>;
}

/// What to save.
#[derive(Default)]
pub struct Update {
    /// To the table.
    pub changes: Vec<PartChange>,
    /// The last entry that is not undone.
    pub head: i64,
    /// They take the place of the log from the first one's id on.
    pub appended: Vec<Record>,
    /// Each takes the place of its namesake alone.
    pub rewritten: Vec<Record>,
    /// For whatever else is kept by creature.
    pub renumbering: Option<Renumbering>,
    /// All of them, if any has changed.
    pub waiting: Option<Vec<Waiting>>,
    /// The same.
    pub requests: Option<Vec<PlayerRequest>>,
    /// If they have changed.
    pub last_ids: Option<LastIds>,
}
