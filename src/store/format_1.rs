//! Format 1, and the migration from it.

use itertools::Itertools;
use rusqlite::{Connection, Row};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::fault::Fault;
use super::home::home;
use super::monster_file::MonsterFile;
use super::rows;
use crate::bestiary::Bestiary;
use crate::command::{Order, Request};
use crate::dice::{Answer, DiceMode};
use crate::pack::{Features, Options};
use crate::rules::Table;
use crate::syntax;
use crate::tracker::parts::{self, PartChange, checksum};
use crate::tracker::{Attempt, Task, Waiting};
use crate::word::plain;

pub(super) fn create(file: &Connection) -> Result<(), Fault> {
    Ok(file.execute_batch(
        "PRAGMA application_id = 1466852450;
        CREATE TABLE head (revision INTEGER NOT NULL, entry INTEGER NOT NULL);
        INSERT INTO head VALUES (0, 0);
        CREATE TABLE parts (key TEXT PRIMARY KEY, json TEXT NOT NULL, sum INTEGER NOT NULL);
        CREATE TABLE log (
            id INTEGER PRIMARY KEY, line TEXT NOT NULL, clock INTEGER NOT NULL, played_at INTEGER NOT NULL,
            dice TEXT NOT NULL, events TEXT NOT NULL, changes TEXT, sum INTEGER
        );
        CREATE TABLE questions (id INTEGER PRIMARY KEY AUTOINCREMENT, moment TEXT, attempt TEXT NOT NULL, prompt TEXT NOT NULL);
        CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);",
    )?)
}

/// Its monsters play as they did, until the game master says otherwise.
pub(super) fn options(old: Options) -> Options {
    Options { features: Features::Named, ..old }
}

/// Entries get no commands, so they can be undone but not corrected.
pub(super) fn migrate(file: &Connection) -> Result<(), Fault> {
    file.execute_batch(
        "ALTER TABLE log ADD COLUMN corrects INTEGER;
        ALTER TABLE log ADD COLUMN orders TEXT;
        ALTER TABLE log ADD COLUMN rewrite TEXT;
        ALTER TABLE questions DROP COLUMN moment;
        ALTER TABLE questions ADD COLUMN sum INTEGER;",
    )?;
    let mut state = Vec::new();
    for (key, json) in rows::load_parts(file)? {
        state.push(PartChange { key, before: None, after: Some(RawValue::from_string(json)?) });
    }
    // A new file has no table yet.
    if state.is_empty() {
        return Ok(());
    }
    rows::put_parts(file, &changes(state)?)?;
    migrate_log(file)?;
    migrate_questions(file)
}

fn changes(old: Vec<PartChange>) -> Result<Vec<PartChange>, Fault> {
    fn read<T: serde::de::DeserializeOwned>(part: &Option<Box<RawValue>>) -> Result<Option<T>, Fault> {
        Ok(part.as_ref().map(|json| serde_json::from_str(json.get())).transpose()?)
    }
    let mut new = Vec::new();
    for change in old {
        match &*change.key {
            "scene" => new.extend(parts::scene_changes(
                read(&change.before)?.as_ref(),
                &read(&change.after)?.unwrap_or_default(),
            )?),
            "options" => {
                let migrated = |part| Ok::<_, Fault>(read(part)?.map(options).as_ref().map(parts::json).transpose()?);
                new.push(PartChange {
                    before: migrated(&change.before)?,
                    after: migrated(&change.after)?,
                    key: change.key,
                });
            }
            _ => new.push(change),
        }
    }
    Ok(new)
}

fn logged_changes(file: &Connection, id: i64) -> Result<Option<Vec<PartChange>>, Fault> {
    let sql = "SELECT changes, sum FROM log WHERE id = ?1";
    let (json, sum): (Option<String>, Option<u32>) = file.prepare_cached(sql)?.query_row([id], |row| row.try_into())?;
    Ok(json.filter(|json| Some(checksum(&[json])) == sum).map(|json| serde_json::from_str(&json)).transpose()?)
}

/// An entry that is damaged is left so, and is reported if it is ever undone.
fn migrate_log(file: &Connection) -> Result<(), Fault> {
    let ids: Vec<i64> = file.prepare("SELECT id FROM log")?.query_map([], |row| row.get(0))?.try_collect()?;
    for id in ids {
        if let Some(old) =
            logged_changes(file, id)?.filter(|old| old.iter().any(|it| ["scene", "options"].contains(&&*it.key)))
        {
            let json = serde_json::to_string(&changes(old)?)?;
            let sql = "UPDATE log SET changes = ?2, sum = ?3 WHERE id = ?1";
            file.prepare_cached(sql)?.execute((id, &json, checksum(&[&json])))?;
        }
    }
    Ok(())
}

#[derive(Deserialize)]
struct OldAttempt {
    line: String,
    mode: DiceMode,
    kept: Vec<Answer>,
    /// The last entry, if it takes the place of that.
    amends: Option<i64>,
}

/// Each line is read once more, for good. One that no longer reads could never have been answered, and goes.
fn migrate_questions(file: &Connection) -> Result<(), Fault> {
    let (table, mut waiting) = (rows::load_table(file)?, Vec::new());
    let read = |row: &Row| <(i64, String, String)>::try_from(row);
    for row in file.prepare("SELECT id, attempt, prompt FROM questions ORDER BY id")?.query_map([], read)? {
        let (id, attempt, prompt) = row?;
        let OldAttempt { line, mode, kept, amends } = serde_json::from_str(&attempt)?;
        let task = match amends {
            None => order(&line, &table).map(Task::Play),
            Some(entry) => {
                order(&line, &parts::rewound(&table, logged_changes(file, entry)?.iter().flatten())?).map(Task::Amend)
            }
        };
        if let Some(task) = task {
            let attempt = Attempt { kept, ..Attempt::new(vec![plain(&line)], task, mode) };
            waiting.push(Waiting {
                id,
                players_id: id,
                attempt,
                prompt: serde_json::from_str(&prompt)?,
                ahead: Vec::new(),
            });
        }
    }
    rows::put_waiting(file, &waiting)
}

fn order(line: &str, table: &Table) -> Option<Order> {
    // It may add one of the user's own monsters.
    let mut bestiary = Bestiary::default();
    _ = home().and_then(|home| MonsterFile::in_folder(&home).catch_up(&mut bestiary));
    match syntax::parse(line, table, &bestiary) {
        Ok(Request::Play(order)) => Some(order),
        _ => None,
    }
}
