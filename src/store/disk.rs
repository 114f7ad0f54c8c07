//! The file system. The site has `src/wasm/disk.rs` in its place.
//!
//! What the store asks of `std::fs` directly, such as permissions and links, finds nothing in a browser.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub(super) use std::fs::{create_dir_all, read, remove_file, rename, write};
pub(super) use std::path::absolute;
pub(super) use std::thread::sleep;

use rusqlite::{Connection, OpenFlags};

use super::whole_file;

/// The system's place for a user's data.
pub(super) fn data_folder() -> Option<PathBuf> {
    directories::ProjectDirs::from("", "", "woundbook").map(|dirs| dirs.data_dir().to_owned())
}

pub(super) fn exists(path: &Path) -> bool {
    path.exists()
}

pub(super) fn is_file(path: &Path) -> bool {
    path.is_file()
}

pub(super) fn same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// The files and folders in a folder.
pub(super) fn entries(folder: &Path) -> Vec<PathBuf> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

/// Differs once another program has changed the file.
pub(super) fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())))
}

/// The file appears whole or not at all, and never in place of another.
pub(super) fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = whole_file::begin(path)?;
    file.write_all(bytes)?;
    whole_file::finish_as_new(file, path)
}

/// The same for a database, which `fill` writes.
pub(super) fn new_database<E: From<io::Error> + From<rusqlite::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut Connection) -> Result<(), E>,
) -> Result<(), E> {
    let file = whole_file::begin(path)?;
    fill(&mut Connection::open_with_flags(file.path(), OpenFlags::SQLITE_OPEN_READ_WRITE)?)?;
    Ok(whole_file::finish_as_new(file, path)?)
}
