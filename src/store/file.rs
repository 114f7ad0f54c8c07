//! Opening a campaign file, and its format.

use std::path::Path;

use jiff::Timestamp;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, MAIN_DB, OpenFlags};

use super::connection::{RETRY, beside, connect, use_rollback_journal};
use super::fault::Fault;
use super::formats::{Migration, migrate};
use super::{backups, disk, format_1, journal, rows};
use crate::limits;

/// "Wndb", in the header of every campaign.
pub(super) const APPLICATION: i32 = 0x576e_6462;

/// One step for each format version. What a released step makes is never changed.
pub(super) const FORMATS: &[Migration] = &[format_1::create, format_1::migrate];

/// Every table of the present format.
pub(super) const TABLES: [&str; 5] = ["head", "parts", "log", "questions", "settings"];

/// No SQLite page is smaller.
const SMALLEST_PAGE: u64 = 512;

fn length(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| file.len())
}

/// The format of a file that is ours, or 0 for an empty one. Nothing is written.
pub(super) fn format_of(connection: &Connection, path: &Path, known: usize) -> Result<usize, Fault> {
    // Closing would fold a journal that some other program left into its file.
    let journal = length(&beside(path, "-wal")) > 0;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, journal)?;
    let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
        FROM pragma_application_id, pragma_user_version";
    let (application, format, tables): (i32, i64, i64) = connection.query_row(sql, [], |row| row.try_into())?;
    // Only now, since reading plays back a journal that a crash left.
    let size = length(path);
    let (empty, found) = ((application, format, tables) == (0, 0, 0), format.unsigned_abs() as usize);
    // SQLite takes a file of one byte for an empty one, and pads a last page that is cut short.
    let page: u32 = connection.pragma_query_value(None, "page_size", |row| row.get(0))?;
    if (application != APPLICATION && !empty) || (empty && (1..SMALLEST_PAGE).contains(&size)) {
        return Err(Fault::Foreign);
    } else if found > known {
        return Err(Fault::Newer { found, known });
    } else if !journal && !size.is_multiple_of(page.into()) {
        return Err(Fault::Damaged("it is cut short".into()));
    }
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    Ok(found)
}

/// Opens the file, or makes it, and brings it up to the last of these formats. It may have something to tell the user.
pub(super) fn open(path: &Path, formats: &[Migration]) -> Result<(Connection, Vec<String>), Fault> {
    match path.metadata() {
        Ok(file) if !file.is_file() => return Err(Fault::CannotOpen),
        Ok(file) if file.len() == 0 && !backups::list(path).is_empty() => {
            return Err(Fault::Damaged("it is empty".into()));
        }
        Ok(file) if file.permissions().readonly() || is_in_read_only_folder(path) => return Err(Fault::ReadOnly),
        _ => {}
    }
    let warnings = journal::set_strays_aside(path)?;
    let connection = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
    if connection.is_readonly(MAIN_DB)? {
        return Err(Fault::ReadOnly);
    }
    let format = format_of(&connection, path, formats.len())?;
    if (1..formats.len()).contains(&format) {
        let saved = backups::keep(&connection, path, &format!("before-format-{}", formats.len()));
        saved.map_err(|fault| fault.refusal(Some(&backups::folder(path))))?;
    }
    let mut connection = with_rollback_journal(connection, path)?;
    if format < formats.len() {
        migrate(&mut connection, formats, rows::seed)?;
    }
    Ok((connection, warnings))
}

/// No journal can be made there, which SQLite would find out only at the first command.
fn is_in_read_only_folder(path: &Path) -> bool {
    let made = path.canonicalize().and_then(|path| tempfile::tempfile_in(path.parent().unwrap_or(&path)));
    matches!(made.map_err(Fault::from), Err(Fault::ReadOnly))
}

/// Format 1 used a write-ahead log, which a program can leave only while no other has the file open.
fn with_rollback_journal(mut connection: Connection, path: &Path) -> Result<Connection, Fault> {
    let began = Timestamp::now();
    let waited = || Timestamp::now().duration_since(began).unsigned_abs();
    loop {
        match use_rollback_journal(&connection) {
            Err(Fault::Locked) if waited() < limits::LOCK_WAIT => drop(connection),
            switched => return switched.map(|()| connection),
        }
        // Programs that started together must not come back together.
        disk::sleep(RETRY * (1 + getrandom::u32().unwrap_or(0) % 32));
        connection = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    }
}

pub(super) fn in_memory() -> Result<Connection, Fault> {
    let mut connection = Connection::open_in_memory()?;
    migrate(&mut connection, FORMATS, rows::seed)?;
    Ok(connection)
}
