//! Going back to a backup. What it replaces is kept.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use rusqlite::types::Value;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use super::connection::{beside, connect};
use super::fault::Fault;
use super::file::{self, FORMATS, TABLES};
use super::links::Links;
use super::{backups, journal, rows, snapshot};
use crate::refusal::Refusal;

/// A backup that has been read whole and brought up to the present format. Its own file is not changed.
pub struct CheckedBackup {
    copy: Connection,
    /// The commands in it that are not undone.
    pub commands: i64,
}

impl CheckedBackup {
    pub fn read(path: &Path) -> Result<Self, Refusal> {
        let read = || -> Result<Self, Fault> {
            let copy = snapshot::take(path)?;
            let commands = rows::load(&copy)?.head;
            Ok(Self { copy, commands })
        };
        read().map_err(|fault| fault.refusal(Some(path)))
    }

    /// Makes the campaign at `path` what this backup is, and says where the old one went if there was one.
    ///
    /// A sound campaign is changed in one transaction, which programs that have it open follow like any other.
    pub fn restore(&self, path: &Path) -> Result<Option<PathBuf>, Refusal> {
        let (existed, links) = (path.exists(), &mut Links::default());
        let restored = match self.write_over(path, existed, links) {
            Err(Fault::Damaged(_)) => self.replace(path, links),
            // A campaign whose first bytes are lost looks like any other file, but for its backups.
            Err(Fault::Foreign) if !backups::list(path).is_empty() => self.replace(path, links),
            other => other,
        };
        restored.map_err(|fault| fault.refusal(Some(path)))
    }

    fn replace(&self, path: &Path, links: &mut Links) -> Result<Option<PathBuf>, Fault> {
        let aside = backups::new_name(path, "damaged")?.with_extension("old");
        for ending in [""].into_iter().chain(journal::ENDINGS).filter(|ending| beside(path, ending).exists()) {
            std::fs::rename(beside(path, ending), beside(&aside, ending))?;
        }
        self.write_over(path, false, links).map(|_| Some(aside))
    }

    /// `links` is given those of the campaign that is there, even a damaged one, if they can be read.
    fn write_over(&self, path: &Path, keep_old: bool, links: &mut Links) -> Result<Option<PathBuf>, Fault> {
        let (mut connection, _) = file::open(path, FORMATS)?;
        let live = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        links.replaced.extend(Links::read(&live)?.unwrap_or_default().replaced);
        let (revision, _) = rows::load(&live).and_then(|_| rows::position(&live))?;
        // Under the write lock, so that no command falls between the copy and the change.
        let keep = || backups::keep(&connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?, path, "before-restore");
        let old = keep_old.then(keep).transpose()?;
        for table in TABLES {
            live.execute(&format!("DELETE FROM {table}"), [])?;
            let mut rows = self.copy.prepare(&format!("SELECT * FROM {table}"))?;
            let columns = 0..rows.column_count();
            let marks = columns.clone().map(|_| "?").join(", ");
            let mut insert = live.prepare(&format!("INSERT INTO {table} VALUES ({marks})"))?;
            for row in rows.query_map([], |row| columns.clone().map(|at| row.get::<_, Value>(at)).try_collect())? {
                insert.execute(rusqlite::params_from_iter::<Vec<_>>(row?))?;
            }
        }
        Links::keep_replaced(&live, links)?;
        live.execute("UPDATE head SET revision = ?1", [revision + 1])?;
        live.commit()?;
        Ok(old)
    }
}
