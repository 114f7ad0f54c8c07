//! Journals that a crash left beside a file, and whether they are that file's own.
//!
//! SQLite goes by the name alone. It deletes a journal whose file is gone, and plays one into whatever file has taken
//! the name. So each is checked before SQLite sees it. The layouts are those of SQLite's "Database File Format".

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use rusqlite::Connection;

use super::connection::beside;
use super::fault::Fault;

/// Holds the pages as they were before the one command that was being saved.
const ROLLBACK: &str = "-journal";
/// Format 1 kept its latest commands here.
const WRITE_AHEAD: &str = "-wal";
/// An index of that log, which holds nothing of its own.
const INDEX: &str = "-shm";
pub(super) const ENDINGS: [&str; 3] = [ROLLBACK, WRITE_AHEAD, INDEX];

/// In format 1 the table `head` is this one page.
const HEAD_PAGE: u32 = 2;

/// SQLite keeps journals beside the file that a link leads to.
fn journal_of(path: &Path, ending: &str) -> PathBuf {
    beside(&path.canonicalize().unwrap_or_else(|_| path.to_owned()), ending)
}

/// Those that are there and hold something, each with whether it is the file's own.
fn found(path: &Path) -> impl Iterator<Item = (&'static str, bool)> {
    [ROLLBACK, WRITE_AHEAD].into_iter().filter_map(|ending| {
        let journal = journal_of(path, ending);
        journal.metadata().ok().filter(|it| it.is_file() && it.len() > 0)?;
        let own = if ending == ROLLBACK { rollback_is_own(path, &journal) } else { log_is_own(path, &journal) };
        // What cannot be made out is left to SQLite.
        Some((ending, own.unwrap_or(true)))
    })
}

pub(super) fn has_stray(path: &Path) -> bool {
    found(path).any(|(_, own)| !own)
}

/// Renames the journals of a file that used to have this name, and returns what to tell the user.
pub(super) fn set_strays_aside(path: &Path) -> Result<Vec<String>, Fault> {
    let mut told = Vec::new();
    for (ending, _) in found(path).filter(|(_, own)| !own) {
        let journal = journal_of(path, ending);
        let Some(kept) = (1..).map(|n| beside(&journal, &format!(".kept-{n}"))).find(|it| !it.exists()) else { break };
        match std::fs::rename(&journal, &kept) {
            // Another program has just done it.
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            renamed => renamed?,
        }
        if ending == WRITE_AHEAD {
            _ = std::fs::remove_file(journal_of(path, INDEX));
        }
        told.push(format!(
            "A journal was left by an earlier file called {}, and is kept as {}. If you still have that file, \
             give the journal its name with {ending} on the end before you open it.",
            path.display(),
            kept.display()
        ));
    }
    Ok(told)
}

/// Whether even reading the file would make or change other files beside it.
pub(super) fn is_write_ahead(path: &Path) -> bool {
    header(path).is_some_and(|header| is_marked_write_ahead(&header)) || journal_of(path, WRITE_AHEAD).exists()
}

/// Copies the bytes of a file and of its own journals, but not its permissions.
pub(super) fn copy_with_own(path: &Path, to: &Path) -> io::Result<()> {
    copy_bytes(path, to)?;
    let mut own = found(path).filter(|(_, own)| *own);
    own.try_for_each(|(ending, _)| copy_bytes(&journal_of(path, ending), &beside(to, ending)))
}

fn copy_bytes(from: &Path, to: &Path) -> io::Result<()> {
    io::copy(&mut File::open(from)?, &mut File::create(to)?).map(drop)
}

fn read_at(path: &Path, start: u64, length: usize) -> Option<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path).ok()?, vec![0; length]);
    file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut bytes)).ok().map(|()| bytes)
}

fn header(path: &Path) -> Option<Vec<u8>> {
    read_at(path, 0, 100)
}

fn is_marked_write_ahead(header: &[u8]) -> bool {
    header.get(18) == Some(&2)
}

fn number(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// Every commit adds 1 to a counter on the first page, so the journal's copy of it is the file's, or one behind.
fn rollback_is_own(path: &Path, journal: &Path) -> Option<bool> {
    let counter = || number(&header(path)?, 24);
    let (before, journal, after) = (counter(), std::fs::read(journal).ok()?, counter());
    // A journal is blank until it is needed, and one for a file that was empty has nothing in it.
    if before != after || journal.first() == Some(&0) || number(&journal, 16)? == 0 {
        return Some(true);
    }
    let Some(now) = after else { return Some(false) };
    Some(now.wrapping_sub(number(saved_first_page(&journal)?, 24)?) <= 1)
}

fn saved_first_page(journal: &[u8]) -> Option<&[u8]> {
    let (sector, page) = (number(journal, 20)?.max(1) as usize, number(journal, 24)? as usize);
    let mut at = 0;
    // Each part is a header of one sector, and then records of a page's number, the page and a checksum.
    loop {
        let records = number(journal, at + 8)?;
        at = at.checked_add(sector)?;
        for _ in 0..records {
            if number(journal, at)? == 1 {
                return journal.get(at + 4..);
            }
            at = at.checked_add(page)?.checked_add(8)?;
        }
        at = at.checked_next_multiple_of(sector)?;
    }
}

/// A log is its file's own if it goes on from where the file ends, or the file has taken in some of it.
fn log_is_own(path: &Path, log: &Path) -> Option<bool> {
    // The log is read first, in case another program is folding it in.
    let log = std::fs::read(log).ok()?;
    let Some(header) = header(path).filter(|header| is_marked_write_ahead(header)) else { return Some(false) };
    // Another program's file, or a campaign so new that even its mark is in the log.
    if header[68..72] != *b"Wndb" {
        return None;
    }
    let size = Some(number(&log, 8)? as usize).filter(|size| (512..=65_536).contains(size))?;
    let page = |number: u32| read_at(path, u64::from(number.checked_sub(1)?) * size as u64, size);
    // A frame is a page's number, a mark on the last of a commit, the log's salt, a checksum and the page.
    let frames = log.get(32..)?.chunks_exact(24 + size).take_while(|frame| frame[8..16] == log[16..24]);
    let frames: Vec<_> = frames.collect();
    let is_in_file = |frame: &&[u8]| number(frame, 0).and_then(page).is_some_and(|page| page == frame[24..]);
    let is_head = |frame: &&&[u8]| number(frame, 0) == Some(HEAD_PAGE);
    let (first, last) = (revision(&frames.iter().find(is_head)?[24..])?, frames.iter().rfind(is_head)?);
    let mut commits = frames.split_inclusive(|frame| number(frame, 4) != Some(0));
    Some(
        revision(&page(HEAD_PAGE)?)? + 1 == first
            || commits.any(|commit| commit.iter().all(is_in_file))
            // The crash came while the log was being copied into the file.
            || (is_in_file(last) && !is_sound_alone(path)?),
    )
}

/// The first column of the one row on the page of `head`.
fn revision(page: &[u8]) -> Option<u64> {
    let row = page.get(usize::from(u16::from_be_bytes(*page.get(8..)?.first_chunk()?))..)?;
    // The row's length, its id, the length of its header, and the types of its two columns.
    let [_, _, 3, kind, _, values @ ..] = row else { return None };
    match *kind {
        8 | 9 => Some(u64::from(kind - 8)),
        1..=4 => Some(values.get(..usize::from(*kind))?.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte))),
        _ => None,
    }
}

fn is_sound_alone(path: &Path) -> Option<bool> {
    let folder = tempfile::tempdir().ok()?;
    let copy = folder.path().join("copy");
    copy_bytes(path, &copy).ok()?;
    let sql = "SELECT integrity_check = 'ok' AND (entry = 0 OR entry IN (SELECT id FROM log))
        FROM pragma_integrity_check, head";
    Some(Connection::open(copy).ok()?.query_row(sql, [], |row| row.get(0)).unwrap_or(false))
}
