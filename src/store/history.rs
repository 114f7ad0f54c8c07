//! The log, and going back and forth in it.

use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};

use super::fault::Fault;
use super::parts::{self, PartChange};
use super::questions::Attempt;
use super::{Campaign, State, Writing};
use crate::command::{self, Done, Reply};
use crate::dice::{Answer, DiceMode};
use crate::narrate::{Line, LineKind, Tone, date};
use crate::refusal::{Refusal, refuse};
use crate::rules::Table;
use crate::word::plain;

/// One command that was carried out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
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
}

/// The entries whose ids are in this range, oldest first.
fn entries(file: &Connection, first: i64, last: i64) -> Result<Vec<Entry>, Fault> {
    let sql = "SELECT id, line, clock, played_at, dice, events FROM log WHERE id BETWEEN ?1 AND ?2 ORDER BY id";
    let mut statement = file.prepare_cached(sql)?;
    let read = |row: &rusqlite::Row| -> Result<Entry, Fault> {
        let (dice, events) =
            (serde_json::from_str(&row.get::<_, String>(4)?)?, serde_json::from_str(&row.get::<_, String>(5)?)?);
        let clock = row.get::<_, i64>(2)?.unsigned_abs();
        Ok(Entry { id: row.get(0)?, line: row.get(1)?, clock, played_at: row.get(3)?, dice, events })
    };
    statement.query_and_then((first, last), read)?.collect()
}

fn latest(file: &Connection, last: i64, count: usize) -> Result<Vec<Entry>, Fault> {
    entries(file, last.saturating_sub_unsigned(count as u64).saturating_add(1), last)
}

impl Campaign {
    /// The last `count` commands that are not undone, oldest first.
    pub fn log(&self, count: usize) -> Result<Vec<Entry>, Refusal> {
        self.log_until(self.state.head, count)
    }

    pub fn whole_log(&self) -> Result<Vec<Entry>, Refusal> {
        self.read(|file| entries(file, 1, self.state.head))
    }

    /// The last `count` commands up to the entry `last`.
    pub fn log_until(&self, last: i64, count: usize) -> Result<Vec<Entry>, Refusal> {
        self.read(|file| latest(file, last.min(self.state.head), count))
    }

    /// What `redo` would do again.
    pub fn undone(&self) -> Result<Option<Entry>, Refusal> {
        self.read(|file| Ok(latest(file, self.state.head + 1, 1)?.pop()))
    }
}

pub(super) fn read_back(file: &Connection, state: &State, count: usize) -> Result<Reply, Fault> {
    let mut lines = Vec::new();
    for entry in latest(file, state.head, count)? {
        let heading = Line::new(LineKind::Command, format!("> {}", entry.line)).toned(Tone::Turn);
        lines.push(heading.because(date(&state.table.scene, entry.clock)));
        lines.extend(entry.events);
    }
    lines.extend(lines.is_empty().then(|| Line::new(LineKind::Note, "Nothing has happened yet.")));
    Ok(Reply::of_lines(lines))
}

impl Writing<'_> {
    fn changes_of(&self, entry: i64) -> Result<Option<Vec<PartChange>>, Fault> {
        let mut statement =
            self.file.prepare_cached("SELECT changes, sum FROM log WHERE id = ?1 AND changes NOTNULL")?;
        match statement.query_row([entry], |row| <(String, u32)>::try_from(row)).optional()? {
            Some((json, sum)) if parts::checksum("", &json) == sum => Ok(Some(serde_json::from_str(&json)?)),
            Some(_) => Err(Fault::Damaged(format!("entry {entry} of its log is not as it was saved"))),
            None => Ok(None),
        }
    }

    /// An entry with no changes is undone together with the one before it.
    pub(super) fn append(&self, id: i64, entry: &Entry, changes: Option<&[PartChange]>) -> Result<(), Fault> {
        let changes = changes.map(serde_json::to_string).transpose()?;
        self.file.prepare_cached("DELETE FROM log WHERE id >= ?1")?.execute([id])?;
        self.file.prepare_cached("INSERT INTO log VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)")?.execute((
            id,
            &entry.line,
            entry.clock as i64,
            entry.played_at,
            serde_json::to_string(&entry.dice)?,
            serde_json::to_string(&entry.events)?,
            &changes,
            changes.as_ref().map(|json| parts::checksum("", json)),
        ))?;
        Ok(())
    }

    /// The first and last of the entries that are undone together with this one: itself, or an imported campaign's log.
    fn step_of(&self, entry: i64) -> Result<(i64, i64), Fault> {
        let sql = "SELECT
            coalesce((SELECT id FROM log WHERE id <= ?1 AND changes NOTNULL ORDER BY id DESC LIMIT 1), ?1),
            coalesce((SELECT id - 1 FROM log WHERE id > ?1 AND changes NOTNULL ORDER BY id LIMIT 1), (SELECT max(id) FROM log), ?1)";
        Ok(self.file.prepare_cached(sql)?.query_row([entry], |row| Ok((row.get(0)?, row.get(1)?)))?)
    }

    /// Saves a command as the next entry, or in place of the last if it was played on `earlier`, the table before that.
    pub(super) fn record(&mut self, line: &str, done: Done, earlier: Option<&Table>) -> Result<Reply, Fault> {
        let Done { table, reply, dice } = done;
        let id = self.state.head + i64::from(earlier.is_none());
        let mut changes = parts::changes(Some(&self.state.table), &table)?;
        parts::apply(self.file, &changes)?;
        if earlier.is_some() {
            changes = parts::changes(earlier, &table)?;
        }
        let (clock, played_at) = (table.scene.clock, jiff::Timestamp::now().as_second());
        let entry = Entry { id, line: plain(line), clock, played_at, dice, events: reply.events };
        self.append(id, &entry, Some(&changes))?;
        self.arrive(table, id)?;
        Ok(Reply { events: entry.events, ..reply })
    }

    /// Makes changes that are in the log already.
    fn travel(&mut self, changes: &[PartChange], head: i64) -> Result<(), Fault> {
        parts::apply(self.file, changes)?;
        self.arrive(parts::changed(&self.state.table, changes)?, head)
    }

    pub(super) fn arrive(&mut self, table: Table, head: i64) -> Result<(), Fault> {
        // Nothing is saved that would be refused when the file is next opened.
        super::soundness::check_references(&table)?;
        self.drop_stale_questions(&table)?;
        self.advance(table, head);
        Ok(())
    }

    pub(super) fn undo(&mut self) -> Result<Reply, Fault> {
        let head = self.step_of(self.state.head)?.0;
        let Some((changes, entry)) = self.changes_of(head)?.zip(latest(self.file, head, 1)?.pop()) else {
            refuse!("There is nothing to undo.");
        };
        self.travel(&changes.into_iter().map(PartChange::reversed).collect::<Vec<_>>(), head - 1)?;
        let undone = if head == self.state.head { &entry.line } else { "the import of a campaign" };
        Ok(Reply::of_lines(vec![Line::new(LineKind::Undo, format!("Undone: {undone}")).toned(Tone::Note)]))
    }

    pub(super) fn redo(&mut self) -> Result<Reply, Fault> {
        let next = self.state.head + 1;
        let Some((changes, entry)) = self.changes_of(next)?.zip(latest(self.file, next, 1)?.pop()) else {
            refuse!("There is nothing to redo.");
        };
        let last = self.step_of(next)?.1;
        self.travel(&changes, last)?;
        if last != next {
            return Ok(Reply::of_lines(vec![
                Line::new(LineKind::Redo, "Redone: the import of a campaign").toned(Tone::Note),
            ]));
        }
        let redone = Line::new(LineKind::Redo, format!("Redone: {}", entry.line)).toned(Tone::Note);
        Ok(Reply::of_lines([redone].into_iter().chain(entry.events).collect()))
    }

    pub(super) fn amendment(&self, words: &str, mode: DiceMode) -> Result<Attempt, Fault> {
        let Some(last) =
            latest(self.file, self.state.head, 1)?.pop().filter(|last| command::spec_of(&last.line).is_some())
        else {
            refuse!("There is no last command to change.");
        };
        Ok(Attempt { line: command::amended(&last.line, words), mode, kept: last.dice, amends: Some(last.id) })
    }

    /// The table as it was before the last entry, which must still be this one.
    pub(super) fn table_before(&self, entry: i64) -> Result<Table, Fault> {
        let Some(changes) = self.changes_of(entry)?.filter(|_| entry == self.state.head) else {
            refuse!("Other commands have come since, so that one can no longer be changed. Use undo.");
        };
        parts::changed(&self.state.table, &changes.into_iter().map(PartChange::reversed).collect::<Vec<_>>())
    }
}
