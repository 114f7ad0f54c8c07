//! What is kept with a campaign and left alone by undo, such as its name.

use rusqlite::{Connection, OptionalExtension};

use super::fault::Fault;

pub(super) fn get(file: &Connection, key: &str) -> Result<Option<String>, Fault> {
    Ok(file.query_row("SELECT value FROM settings WHERE key = ?1", [key], |row| row.get(0)).optional()?)
}

/// For whoever moves the revision on anyway.
pub(super) fn put(file: &Connection, key: &str, value: &str) -> Result<(), Fault> {
    file.prepare_cached("REPLACE INTO settings VALUES (?1, ?2)")?.execute((key, value))?;
    Ok(())
}

pub(super) fn set(file: &Connection, key: &str, value: &str) -> Result<(), Fault> {
    put(file, key, value)?;
    // Other programs learn of it by the revision.
    file.execute("UPDATE head SET revision = revision + 1", [])?;
    Ok(())
}
