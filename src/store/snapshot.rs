//! A private copy of a campaign, in the present format. Its own file is not changed, and may be read-only.

use std::path::Path;

use rusqlite::{Connection, OpenFlags};

use super::connection::connect;
use super::fault::Fault;
use super::file::{self, FORMATS};
use super::{backups, formats, journal, rows};

pub(super) fn take(path: &Path) -> Result<Connection, Fault> {
    if !journal::is_write_ahead(path) && !journal::has_stray(path) {
        match copy(path, OpenFlags::SQLITE_OPEN_READ_ONLY) {
            // A crash left a journal, which must be played back before the file can be read.
            Err(Fault::ReadOnly) => {}
            taken => return taken,
        }
    }
    let folder = tempfile::tempdir()?;
    let writable = folder.path().join("campaign");
    journal::copy_with_own(path, &writable)?;
    copy(&writable, OpenFlags::SQLITE_OPEN_READ_WRITE)
}

fn copy(path: &Path, flags: OpenFlags) -> Result<Connection, Fault> {
    let original = connect(path, flags)?;
    if file::format_of(&original, path, FORMATS.len())? == 0 {
        return Err(Fault::Foreign);
    }
    // With no name, it is a temporary file that SQLite deletes.
    let mut copy = Connection::open("")?;
    backups::copy(&original, &mut copy)?;
    formats::migrate(&mut copy, FORMATS, rows::seed)?;
    Ok(copy)
}
