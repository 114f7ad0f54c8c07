//! Bringing an SQLite file up to the present format.

use rusqlite::{Connection, TransactionBehavior};

use super::fault::Fault;

/// Brings a file from one format to the next.
pub(super) type Migration = fn(&Connection) -> Result<(), Fault>;

/// Reads the format under the write lock, so that no step is taken twice by programs that start together.
pub(super) fn migrate(
    connection: &mut Connection,
    formats: &[Migration],
    seed: fn(&Connection) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let file = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let format = known_format(&file, formats.len())?;
    if format < formats.len() {
        formats[format..].iter().try_for_each(|step| step(&file))?;
        file.pragma_update(None, "user_version", formats.len() as i64)?;
    }
    if format == 0 {
        seed(&file)?;
    }
    Ok(file.commit()?)
}

/// A newer release may bring the file up to its own format at any time.
pub(super) fn known_format(file: &Connection, known: usize) -> Result<usize, Fault> {
    let found = file.prepare_cached("PRAGMA user_version")?.query_row([], |row| row.get::<_, u32>(0))? as usize;
    if found > known { Err(Fault::Newer { found, known }) } else { Ok(found) }
}
