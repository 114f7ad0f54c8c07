//! Connecting to an SQLite file so that whatever is committed is in that file alone.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags};

use super::disk;
use super::fault::Fault;
use crate::limits;

/// SQLite's own waits grow to a tenth of a second, in which a busy script would take the lock again and again.
pub(super) const RETRY: Duration = Duration::from_millis(1);

/// The path with more on the end of its name, such as SQLite's `-journal`.
pub(super) fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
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
    let mut connection = Connection::open_with_flags(disk::absolute(path)?, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_handler(Some(|tries: i32| {
        disk::sleep(RETRY);
        RETRY * tries.unsigned_abs() < limits::LOCK_WAIT
    }))?;
    Ok(connection)
}

/// A commit then writes the file itself, and ends by deleting the journal. A write-ahead log is folded in first,
/// which is refused at once if any other connection is open.
pub(super) fn use_rollback_journal(connection: &Connection) -> Result<(), Fault> {
    // Only `extra` flushes the deletion, without which a power cut could bring the journal back and undo the commit.
    // macOS flushes the drive's own cache only under `fullfsync`.
    connection.execute_batch("PRAGMA synchronous = extra; PRAGMA fullfsync = on")?;
    let mode: String = connection.pragma_update_and_check(None, "journal_mode", "delete", |row| row.get(0))?;
    if mode == "delete" { Ok(()) } else { Err(Fault::Locked) }
}
