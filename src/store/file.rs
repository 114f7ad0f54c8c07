//! Opening a campaign file, and its format.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, MAIN_DB, OpenFlags, TransactionBehavior};

use super::fault::Fault;
use super::{backups, parts};
use crate::limits;

/// "Wndb", in the header of every campaign.
const APPLICATION: i32 = 0x576e_6462;

/// One step for each format version. A released step is never edited.
pub(super) const FORMATS: &[&str] = &["
    PRAGMA application_id = 1466852450;
    CREATE TABLE head (revision INTEGER NOT NULL, entry INTEGER NOT NULL);
    INSERT INTO head VALUES (0, 0);
    CREATE TABLE parts (key TEXT PRIMARY KEY, json TEXT NOT NULL, sum INTEGER NOT NULL);
    CREATE TABLE log (
        id INTEGER PRIMARY KEY, line TEXT NOT NULL, clock INTEGER NOT NULL, played_at INTEGER NOT NULL,
        dice TEXT NOT NULL, events TEXT NOT NULL, changes TEXT, sum INTEGER
    );
    CREATE TABLE questions (id INTEGER PRIMARY KEY AUTOINCREMENT, moment TEXT, attempt TEXT NOT NULL, prompt TEXT NOT NULL);
    CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
"];

/// Every table of the present format.
pub(super) const TABLES: [&str; 5] = ["head", "parts", "log", "questions", "settings"];

/// SQLite's own waits grow to a tenth of a second, in which a busy script would take the lock again and again.
const RETRY: Duration = Duration::from_millis(1);
/// No SQLite page is smaller.
const SMALLEST_PAGE: u64 = 512;

/// The path with more on the end of its name, such as SQLite's `-wal`.
pub(super) fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

fn length(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| file.len())
}

/// Tells a file from another that has taken its name. Windows lets nobody replace one that is open.
pub(super) fn identity(path: &Path) -> Option<u64> {
    #[cfg(unix)]
    let number = <Metadata as std::os::unix::fs::MetadataExt>::ino;
    #[cfg(not(unix))]
    let number = |_: &Metadata| 0;
    path.metadata().ok().as_ref().map(number)
}

pub(super) fn connect(path: &Path, flags: OpenFlags) -> Result<Connection, Fault> {
    // An absolute path is never taken for one of SQLite's special names, such as `:memory:`.
    let mut connection =
        Connection::open_with_flags(std::path::absolute(path)?, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_handler(Some(|tries: i32| {
        std::thread::sleep(RETRY);
        RETRY * tries.unsigned_abs() < limits::LOCK_WAIT
    }))?;
    Ok(connection)
}

/// The format of a file that is ours, or 0 for an empty one. Nothing is written.
pub(super) fn format_of(connection: &Connection, path: &Path, known: usize) -> Result<usize, Fault> {
    // Closing would fold a journal that some other program left into its file.
    let journal = length(&beside(path, "-wal")) > 0;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, journal)?;
    let size = length(path);
    let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
        FROM pragma_application_id, pragma_user_version";
    let (application, format, tables): (i32, i64, i64) = connection.query_row(sql, [], |row| row.try_into())?;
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

/// Opens the file, or makes it, and brings it up to the last of these formats.
pub(super) fn open(path: &Path, formats: &[&str]) -> Result<Connection, Fault> {
    let found = path.metadata().ok();
    if found.as_ref().is_some_and(|file| !file.is_file()) {
        return Err(Fault::CannotOpen);
    } else if found.as_ref().is_some_and(|file| file.len() == 0) && !backups::list(path).is_empty() {
        return Err(Fault::Damaged("it is empty".into()));
    }
    let mut connection = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
    // Reading first would leave read-only journals behind, which spoil the file once it can be written again.
    if connection.is_readonly(MAIN_DB)? || found.is_some_and(|file| file.permissions().readonly()) {
        return Err(Fault::ReadOnly);
    }
    let format = format_of(&connection, path, formats.len())?;
    if (1..formats.len()).contains(&format) {
        let saved = backups::keep(&connection, path, &format!("before-format-{}", formats.len()));
        saved.map_err(|fault| fault.refusal(Some(&backups::folder(path))))?;
    }
    use_journal(&connection)?;
    if format < formats.len() {
        migrate(&mut connection, formats, parts::seed)?;
    }
    Ok(connection)
}

/// One flush to the disk for each command, and readers that never wait for a writer.
fn use_journal(connection: &Connection) -> Result<(), Fault> {
    // macOS flushes the drive's own cache only when asked this way.
    connection.execute_batch("PRAGMA synchronous = full; PRAGMA fullfsync = on")?;
    // When several programs switch a new file at once, SQLite turns all but one away without waiting.
    let began = Instant::now();
    loop {
        match connection.pragma_update(None, "journal_mode", "wal").map_err(Fault::from) {
            Err(Fault::Locked) if began.elapsed() < limits::LOCK_WAIT => std::thread::sleep(RETRY),
            switched => return switched,
        }
    }
}

pub(super) fn in_memory() -> Result<Connection, Fault> {
    let mut connection = Connection::open_in_memory()?;
    migrate(&mut connection, FORMATS, parts::seed)?;
    Ok(connection)
}

/// Reads the format under the write lock, so that no step is taken twice by programs that start together.
pub(super) fn migrate(
    connection: &mut Connection,
    formats: &[&str],
    seed: fn(&Connection) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let file = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let format = known_format(&file, formats.len())?;
    if format < formats.len() {
        formats[format..].iter().try_for_each(|step| file.execute_batch(step))?;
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
