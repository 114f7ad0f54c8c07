//! The user's monsters as they were before each of the last changes.

use rusqlite::Connection;

use super::fault::Fault;
use super::monster_file::key;
use crate::limits;
use crate::refusal::refuse;

/// It is no step of the format, since a release that lacks it can still use the file. No sheet: there was none.
const TABLE: &str = "CREATE TABLE IF NOT EXISTS earlier \
    (step INTEGER, key TEXT, sheet TEXT, chosen_body TEXT, PRIMARY KEY (step, key))";

/// Makes a change to the monsters of these names, and keeps what it replaced.
pub(super) fn undoable<'a>(
    file: &Connection,
    names: impl IntoIterator<Item = &'a String>,
    change: impl FnOnce() -> Result<(), Fault>,
) -> Result<(), Fault> {
    file.execute(TABLE, [])?;
    let step: i64 = file.query_row("SELECT coalesce(max(step), 0) + 1 FROM earlier", [], |row| row.get(0))?;
    let mut keep = file.prepare(
        "INSERT OR IGNORE INTO earlier SELECT ?1, ?2, sheet, chosen_body FROM (SELECT 1) LEFT JOIN monsters ON key = ?2",
    )?;
    for name in names {
        keep.execute((step, key(name)))?;
    }
    change()?;
    let unchanged = "DELETE FROM earlier WHERE step = ?1 AND EXISTS (SELECT 1 FROM monsters AS now \
        WHERE now.key = earlier.key AND now.sheet IS earlier.sheet AND now.chosen_body IS earlier.chosen_body)";
    file.execute(unchanged, [step])?;
    file.execute("DELETE FROM earlier WHERE step <= (SELECT max(step) FROM earlier) - ?1", [limits::MONSTER_UNDOS])?;
    Ok(())
}

/// Returns how many monsters are put back, and how many taken out.
pub(super) fn undo(file: &Connection) -> Result<(usize, usize), Fault> {
    file.execute(TABLE, [])?;
    let Some(step) = file.query_row("SELECT max(step) FROM earlier", [], |row| row.get::<_, Option<i64>>(0))? else {
        refuse!("There is no change to your monsters to undo.");
    };
    let added = "DELETE FROM monsters WHERE key IN (SELECT key FROM earlier WHERE step = ?1 AND sheet IS NULL)";
    let replaced = "INSERT OR REPLACE INTO monsters SELECT key, sheet, chosen_body FROM earlier WHERE step = ?1 AND sheet NOT NULL";
    let counts = (file.execute(replaced, [step])?, file.execute(added, [step])?);
    file.execute("DELETE FROM earlier WHERE step = ?1", [step])?;
    Ok(counts)
}
