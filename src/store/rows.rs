//! A tracker's state and log as rows of SQLite.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use itertools::Itertools;
use rusqlite::{Connection, OptionalExtension, Row};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::fault::Fault;
use super::links::Links;
use super::settings;
use crate::narrate::Prompt;
use crate::refusal::Refusal;
use crate::rules::Table;
use crate::tracker::parts::{self, PartChange, checksum};
use crate::tracker::{AskedDie, Entry, LastIds, Record, State, Storage, Update, Waiting};

/// Whoever saves to it holds the transaction.
pub struct CampaignFile {
    pub(super) connection: Connection,
    pub(super) path: Option<PathBuf>,
}

pub(super) const ENTRY: &str = "id, line, clock, played_at, dice, events, corrects, orders";

/// The settings that hold the players' requests, and the last ids that were given out.
const REQUESTS: &str = "requests";
const LAST_IDS: &str = "last-ids";

/// The column `prompt` of a waiting command.
#[derive(Serialize, Deserialize)]
struct Asked {
    #[serde(flatten)]
    prompt: Prompt,
    /// Absent where an earlier release asked, whose players knew it by its own id.
    players_id: Option<i64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ahead: Vec<AskedDie>,
}

fn text<'a>(row: &'a Row, column: usize) -> Result<Option<&'a str>, Fault> {
    row.get_ref(column)?.as_str_or_null().map_err(|error| Fault::Damaged(error.to_string()))
}

fn parsed<T: serde::de::DeserializeOwned>(row: &Row, column: usize) -> Result<T, Fault> {
    Ok(serde_json::from_str(text(row, column)?.unwrap_or("null"))?)
}

pub(super) fn entry(row: &Row) -> Result<Entry, Fault> {
    Ok(Entry {
        id: row.get(0)?,
        line: row.get(1)?,
        clock: row.get::<_, i64>(2)?.unsigned_abs(),
        played_at: row.get(3)?,
        dice: parsed(row, 4)?,
        events: parsed(row, 5)?,
        corrects: row.get(6)?,
        orders: parsed(row, 7)?,
    })
}

/// Of all in an entry's row that can change the table.
fn record_sum(orders: Option<&str>, changes: Option<&str>, rewrite: Option<&str>) -> Option<u32> {
    changes.map(|changes| checksum(&[orders.unwrap_or(""), changes, rewrite.unwrap_or("")]))
}

fn record(row: &Row) -> Result<Record, Fault> {
    let rewrite = text(row, 9)?;
    if record_sum(text(row, 7)?, text(row, 8)?, rewrite) != row.get(10)? {
        return Err(Fault::Damaged(format!("entry {} of its log is not as it was saved", row.get::<_, i64>(0)?)));
    }
    Ok(Record { entry: entry(row)?, changes: parsed(row, 8)?, rewrite: parsed(row, 9)? })
}

fn put_record(file: &Connection, Record { entry, changes, rewrite }: &Record) -> Result<(), Fault> {
    let orders = entry.orders.as_ref().map(serde_json::to_string).transpose()?;
    let (changes, rewrite) =
        (changes.as_ref().map(serde_json::to_string).transpose()?, rewrite.as_deref().map(RawValue::get));
    let sql = format!("REPLACE INTO log ({ENTRY}, changes, rewrite, sum) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    file.prepare_cached(&sql)?.execute((
        entry.id,
        &entry.line,
        entry.clock as i64,
        entry.played_at,
        serde_json::to_string(&entry.dice)?,
        serde_json::to_string(&entry.events)?,
        entry.corrects,
        &orders,
        &changes,
        rewrite,
        record_sum(orders.as_deref(), changes.as_deref(), rewrite),
    ))?;
    Ok(())
}

pub(super) fn put_parts(file: &Connection, changes: &[PartChange]) -> Result<(), Fault> {
    for PartChange { key, after, .. } in changes {
        match after {
            None => file.prepare_cached("DELETE FROM parts WHERE key = ?1")?.execute([key])?,
            Some(json) => file
                .prepare_cached("INSERT INTO parts VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET json = ?2, sum = ?3")?
                .execute((key, json.get(), checksum(&[key, json.get()])))?,
        };
    }
    Ok(())
}

pub(super) fn put_waiting(file: &Connection, waiting: &[Waiting]) -> Result<(), Fault> {
    file.prepare_cached("DELETE FROM questions")?.execute([])?;
    for Waiting { id, players_id, attempt, prompt, ahead } in waiting {
        let asked = Asked { prompt: prompt.clone(), players_id: Some(*players_id), ahead: ahead.clone() };
        let (attempt, prompt) = (serde_json::to_string(attempt)?, serde_json::to_string(&asked)?);
        let sql = "INSERT INTO questions (id, attempt, prompt, sum) VALUES (?1, ?2, ?3, ?4)";
        file.prepare_cached(sql)?.execute((id, &attempt, &prompt, checksum(&[&attempt, &prompt])))?;
    }
    Ok(())
}

/// Writes an empty table, with its own copy of the pack.
pub(super) fn seed(file: &Connection) -> Result<(), Fault> {
    put_parts(file, &parts::changes(None, &Table::default())?)?;
    Links::seed(file)
}

/// Each part's key and JSON.
pub(super) fn load_parts(file: &Connection) -> Result<Vec<(String, String)>, Fault> {
    let mut statement = file.prepare_cached("SELECT key, json, sum FROM parts")?;
    let checked = |row: &Row| match <(String, String, u32)>::try_from(row)? {
        (key, json, sum) if checksum(&[&key, &json]) == sum => Ok((key, json)),
        (key, ..) => Err(Fault::Damaged(format!("its part \"{key}\" is not as it was saved"))),
    };
    statement.query_and_then([], checked)?.collect()
}

pub(super) fn load_table(file: &Connection) -> Result<Table, Fault> {
    Ok(parts::whole(load_parts(file)?.iter().map(|(key, json)| (&**key, &**json)))?)
}

/// The file's revision, which goes up with every write by any program, and its head.
pub(super) fn position(file: &Connection) -> Result<(i64, i64), Fault> {
    let mut statement = file.prepare_cached("SELECT revision, entry FROM head")?;
    // Read narrow, so that no sum with them can overflow.
    let (revision, head): (u32, u32) = statement.query_row([], |row| row.try_into())?;
    Ok((revision.into(), head.into()))
}

fn put_checked_setting(file: &Connection, key: &str, value: &impl Serialize) -> Result<(), Fault> {
    let json = serde_json::to_string(value)?;
    settings::put(file, key, &format!("{} {json}", checksum(&[&json])))
}

fn checked_setting<T: serde::de::DeserializeOwned>(file: &Connection, key: &str) -> Result<Option<T>, Fault> {
    let read = |stored: String| match stored.split_once(' ') {
        Some((sum, json)) if sum.parse() == Ok(checksum(&[json])) => Ok(serde_json::from_str(json)?),
        _ => Err(Fault::Damaged(format!("its setting \"{key}\" is not as it was saved"))),
    };
    settings::get(file, key)?.map(read).transpose()
}

/// `file` must be in a transaction, or have no other writer.
pub(super) fn load(file: &Connection) -> Result<State, Fault> {
    let (_, head) = position(file)?;
    let sql = "SELECT ?1 = 0 OR EXISTS (SELECT 1 FROM log WHERE id = ?1)";
    if !file.query_row(sql, [head], |row| row.get::<_, bool>(0))? {
        return Err(Fault::Damaged("its log ends too soon".into()));
    }
    let read = |row: &Row| {
        if checksum(&[text(row, 1)?.unwrap_or(""), text(row, 2)?.unwrap_or("")]) != row.get::<_, u32>(3)? {
            return Err(Fault::Damaged("a waiting question is not as it was saved".into()));
        }
        let (id, Asked { prompt, players_id, ahead }) = (row.get::<_, u32>(0)?.into(), parsed(row, 2)?);
        Ok(Waiting { id, players_id: players_id.unwrap_or(id), attempt: parsed(row, 1)?, prompt, ahead })
    };
    let mut questions = file.prepare_cached("SELECT id, attempt, prompt, sum FROM questions ORDER BY id")?;
    let waiting: Vec<_> = questions.query_and_then([], read)?.try_collect()?;
    let asked: Option<u32> = file.query_row("SELECT seq FROM sqlite_sequence", [], |row| row.get(0)).optional()?;
    let (asked, requests) = (asked.unwrap_or(0).into(), checked_setting::<Vec<_>>(file, REQUESTS)?.unwrap_or_default());
    let last_ids =
        checked_setting(file, LAST_IDS)?.unwrap_or(LastIds { asked_of_players: asked, ..LastIds::default() });
    let last_ids = LastIds { asked: last_ids.asked.max(asked), ..last_ids }.after(&waiting, &requests);
    Ok(State { table: load_table(file)?, head, waiting, requests, last_ids })
}

impl CampaignFile {
    pub(super) fn read<T>(&self, read: impl FnOnce(&Connection) -> Result<T, Fault>) -> Result<T, Refusal> {
        read(&self.connection).map_err(|fault| fault.refusal(self.path.as_deref()))
    }

    fn rows<T>(
        &self,
        columns: &str,
        ids: RangeInclusive<i64>,
        read: fn(&Row) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Refusal> {
        self.read(|file| {
            let mut statement =
                file.prepare_cached(&format!("SELECT {columns} FROM log WHERE id BETWEEN ?1 AND ?2 ORDER BY id"))?;
            statement.query_and_then(ids.into_inner(), read)?.collect()
        })
    }
}

impl Storage for CampaignFile {
    fn entries(&self, ids: RangeInclusive<i64>) -> Result<Vec<Entry>, Refusal> {
        self.rows(ENTRY, ids, entry)
    }

    fn records(&self, ids: RangeInclusive<i64>) -> Result<Vec<Record>, Refusal> {
        self.rows(&format!("{ENTRY}, changes, rewrite, sum"), ids, record)
    }

    fn undone_with(&self, id: i64) -> Result<RangeInclusive<i64>, Refusal> {
        let sql = "SELECT
            coalesce((SELECT id FROM log WHERE id <= ?1 AND changes NOTNULL ORDER BY id DESC LIMIT 1), ?1),
            coalesce((SELECT id - 1 FROM log WHERE id > ?1 AND changes NOTNULL ORDER BY id LIMIT 1), (SELECT max(id) FROM log), ?1)";
        self.read(|file| Ok(file.prepare_cached(sql)?.query_row([id], |row| Ok(row.get(0)?..=row.get(1)?))?))
    }

    fn save(&mut self, update: &Update) -> Result<(), Refusal> {
        self.read(|file| {
            put_parts(file, &update.changes)?;
            if let Some(first) = update.appended.first() {
                file.prepare_cached("DELETE FROM log WHERE id >= ?1")?.execute([first.entry.id])?;
            }
            update.rewritten.iter().chain(&update.appended).try_for_each(|record| put_record(file, record))?;
            update.waiting.iter().try_for_each(|waiting| put_waiting(file, waiting))?;
            update.requests.iter().try_for_each(|requests| put_checked_setting(file, REQUESTS, requests))?;
            update.last_ids.iter().try_for_each(|ids| put_checked_setting(file, LAST_IDS, ids))?;
            update.renumbering.iter().try_for_each(|renumbering| Links::renumber(file, renumbering))?;
            file.prepare_cached("UPDATE head SET revision = revision + 1, entry = ?1")?.execute([update.head])?;
            Ok(())
        })
    }
}
