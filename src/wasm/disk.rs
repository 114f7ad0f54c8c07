//! The browser's private file system, in place of `src/store/disk.rs`.
//!
//! It holds a pool of files that SQLite can use, for one worker at a time. A name may have slashes, and a folder is
//! no more than the start of some names.

use std::cell::OnceCell;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use itertools::Itertools;
use rusqlite::{Connection, MAIN_DB};
use sqlite_wasm_rs::WasmOsCallback;
use sqlite_wasm_rs::vfs::VfsFilesManager;
use sqlite_wasm_rs::vfs::transfer::DbTransfer;
use sqlite_wasm_vfs::sahpool::{OpfsSAHError, OpfsSAHPoolCfgBuilder, OpfsSAHPoolUtil, install};

/// More than one request makes: a campaign, the bestiary, their journals and two backups.
const SPARE_FILES: usize = 6;

thread_local! {
    static POOL: OnceCell<OpfsSAHPoolUtil> = const { OnceCell::new() };
}

/// Takes the pool in this folder of the browser's. It fails while another worker has it.
pub async fn mount(folder: &str) -> Result<(), OpfsSAHError> {
    let pool = install::<WasmOsCallback>(&OpfsSAHPoolCfgBuilder::new().directory(folder).build(), true).await?;
    POOL.with(|cell| _ = cell.set(pool));
    make_room().await;
    Ok(())
}

/// SQLite cannot wait for the browser to make a file, so some are made beforehand.
pub async fn make_room() {
    if let Some(pool) = POOL.with(|cell| cell.get().cloned()) {
        // On a full disk, whatever needs a file is refused in its turn.
        _ = pool.ensure_capacity(pool.len().unwrap_or(0) + SPARE_FILES).await;
    }
}

fn with_pool<T>(work: impl FnOnce(&OpfsSAHPoolUtil) -> Result<T, OpfsSAHError>) -> io::Result<T> {
    POOL.with(|cell| cell.get().map_or(Err(OpfsSAHError::Uninstalled), work)).map_err(|error| {
        let kind = match &error {
            OpfsSAHError::FileNotFound(_) => ErrorKind::NotFound,
            OpfsSAHError::NoCapacity | OpfsSAHError::ShortIo { .. } => ErrorKind::StorageFull,
            OpfsSAHError::Opfs { message, .. } if message.starts_with("QuotaExceededError") => ErrorKind::StorageFull,
            _ => ErrorKind::Other,
        };
        io::Error::new(kind, error.to_string())
    })
}

fn name(path: &Path) -> &str {
    path.to_str().unwrap_or_default()
}

/// The file itself, or all that are in the folder.
fn within(path: &Path) -> impl Iterator<Item = PathBuf> {
    let names = with_pool(|pool| pool.names()).unwrap_or_default();
    names.into_iter().map(PathBuf::from).filter(move |file| file.starts_with(path))
}

pub(super) fn data_folder() -> Option<PathBuf> {
    Some(PathBuf::new())
}

pub(super) fn absolute(path: &Path) -> io::Result<PathBuf> {
    Ok(path.to_owned())
}

/// No other program can hold a lock here, so there is nothing to wait for.
pub(super) fn sleep(_: Duration) {}

pub(super) fn create_dir_all(_: impl AsRef<Path>) -> io::Result<()> {
    Ok(())
}

pub(super) fn exists(path: &Path) -> bool {
    within(path).next().is_some()
}

pub(super) fn is_file(path: &Path) -> bool {
    with_pool(|pool| pool.contains(name(path))).unwrap_or(false)
}

pub(super) fn same_file(one: &Path, other: &Path) -> bool {
    one == other
}

pub(super) fn entries(folder: &Path) -> Vec<PathBuf> {
    let entry = |file: PathBuf| Some(folder.join(file.strip_prefix(folder).ok()?.iter().next()?));
    within(folder).filter_map(entry).unique().collect()
}

/// Nobody else writes here.
pub(super) fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    is_file(path).then_some((SystemTime::UNIX_EPOCH, 0))
}

pub(super) fn read(path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
    with_pool(|pool| pool.export_db(name(path.as_ref())))
}

pub(super) fn remove_file(path: impl AsRef<Path>) -> io::Result<()> {
    with_pool(|pool| pool.remove(name(path.as_ref()))).map(drop)
}

pub(super) fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    with_pool(|pool| pool.import_db_unchecked(name(path), bytes))
}

pub(super) fn write(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    remove_file(&path)?;
    write_new(path.as_ref(), bytes.as_ref())
}

/// The pool cannot rename, so each file is copied whole before it goes.
pub(super) fn rename(from: impl AsRef<Path>, to: impl AsRef<Path>) -> io::Result<()> {
    let (from, to) = (from.as_ref(), to.as_ref());
    within(from).try_for_each(|file| {
        write_new(Path::new(&name(&file).replacen(name(from), name(to), 1)), &read(&file)?)?;
        remove_file(file)
    })
}

pub(super) fn new_database<E: From<io::Error> + From<rusqlite::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut Connection) -> Result<(), E>,
) -> Result<(), E> {
    // A temporary database, which this SQLite keeps in memory. Unlike `:memory:`, it takes any size of page.
    let mut database = Connection::open("")?;
    fill(&mut database)?;
    Ok(write_new(path, &database.serialize(MAIN_DB)?)?)
}
