//! Opening a campaign file, its format, and what can go wrong with it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode};
use rusqlite_migration::{M, Migrations};

use super::parts;
use crate::refusal::{Refusal, refuse};
use crate::word::plain;

/// "Wndb", in the header of every campaign.
const APPLICATION: i32 = 0x576e_6462;

/// One step for each format version. A released step is never edited.
const FORMATS: &[&str] = &["
    PRAGMA application_id = 1466852450;
    CREATE TABLE head (revision INTEGER NOT NULL, entry INTEGER NOT NULL);
    INSERT INTO head VALUES (0, 0);
    CREATE TABLE parts (key TEXT PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE log (
        id INTEGER PRIMARY KEY, line TEXT NOT NULL, clock INTEGER NOT NULL, played_at INTEGER NOT NULL,
        dice TEXT NOT NULL, events TEXT NOT NULL, changes TEXT NOT NULL
    );
    CREATE TABLE questions (id INTEGER PRIMARY KEY AUTOINCREMENT, moment TEXT, attempt TEXT NOT NULL, prompt TEXT NOT NULL);
    CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
"];

/// The folder of the user's campaigns and bestiary: `WOUNDBOOK_HOME`, or the system's place for such data.
pub fn home() -> Result<PathBuf, Refusal> {
    let usual = || directories::ProjectDirs::from("", "", "woundbook").map(|dirs| dirs.data_dir().to_owned());
    match std::env::var_os("WOUNDBOOK_HOME").filter(|home| !home.is_empty()).map(PathBuf::from).or_else(usual) {
        Some(home) => Ok(home),
        None => refuse!("This system names no folder for your data. Set WOUNDBOOK_HOME, or give --campaign FILE."),
    }
}

/// The campaign that is opened when none is named. Its folder is made if need be.
pub fn default_campaign() -> Result<PathBuf, Refusal> {
    let home = home()?;
    if let Err(error) = std::fs::create_dir_all(&home) {
        refuse!("The folder {} cannot be made: {error}. Set WOUNDBOOK_HOME, or give --campaign FILE.", home.display());
    }
    default_campaign_path()
}

/// Where that campaign is or would be.
pub fn default_campaign_path() -> Result<PathBuf, Refusal> {
    let home = home()?;
    Ok(super::shelf::last_used(&home).unwrap_or_else(|| home.join("campaign.woundbook")))
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Migration(#[from] rusqlite_migration::Error),
    #[error("it is not a campaign")]
    Foreign,
    #[error("it has format {0}")]
    Newer(usize),
}

impl Fault {
    pub fn unpointed(self) -> Self {
        if let Self::Refused(refusal) = self { Refusal::new(refusal.message).into() } else { self }
    }

    pub fn refusal(self, path: Option<&Path>) -> Refusal {
        let file = path.map_or("The campaign".into(), |path| plain(&path.display().to_string()));
        let code = match &self {
            Self::Sqlite(error) | Self::Migration(rusqlite_migration::Error::RusqliteError { err: error, .. }) => {
                error.sqlite_error_code()
            }
            _ => None,
        };
        Refusal::new(match (self, code) {
            (Self::Refused(refusal), _) => return refusal,
            (Self::Foreign, _) | (_, Some(ErrorCode::NotADatabase)) => {
                format!("{file} is not a Woundbook campaign. Name another file, or a new one.")
            }
            (Self::Newer(format), _) => {
                format!(
                    "{file} is from a newer Woundbook (format {format}; this one reads {}). Update Woundbook.",
                    FORMATS.len()
                )
            }
            (_, Some(ErrorCode::DiskFull)) => {
                format!("The disk is full, so nothing was saved to {file}. Free some space and try again.")
            }
            (_, Some(ErrorCode::ReadOnly)) => {
                format!("{file} is read-only, so nothing was saved. Allow writing to it, or use a copy.")
            }
            (_, Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked)) => {
                format!("{file} is locked by another program, so nothing was done. Close that program and try again.")
            }
            (_, Some(ErrorCode::CannotOpen)) => {
                format!("{file} cannot be opened. Check that its folder exists and can be written to.")
            }
            (fault @ Self::Json(_), _) | (fault, Some(ErrorCode::DatabaseCorrupt)) => {
                format!("{file} is damaged ({fault}). Restore it from a backup.")
            }
            (fault, _) => format!(
                "{file} could not be read or saved ({fault}), so nothing was done. Check the disk and try again."
            ),
        })
    }
}

pub(super) fn open(path: &Path) -> Result<Connection, Fault> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(Duration::from_secs(5))?;
    // Nothing is written until the file is known to be ours, or empty.
    let (application, format, tables): (i32, i64, i64) = connection.query_row(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version",
        [],
        |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)),
    )?;
    if application != APPLICATION && (application, format, tables) != (0, 0, 0) {
        return Err(Fault::Foreign);
    } else if format as usize > FORMATS.len() {
        return Err(Fault::Newer(format as usize));
    }
    connection.pragma_update(None, "journal_mode", "wal")?;
    connection.pragma_update(None, "synchronous", "full")?;
    migrated(connection)
}

pub(super) fn in_memory() -> Result<Connection, Fault> {
    migrated(Connection::open_in_memory()?)
}

fn migrated(mut connection: Connection) -> Result<Connection, Fault> {
    let seed = |file: &rusqlite::Transaction| {
        parts::seed(file).map_err(|fault| rusqlite_migration::HookError::Hook(fault.to_string()))
    };
    let steps = [M::up_with_hook(FORMATS[0], seed)].into_iter().chain(FORMATS[1..].iter().map(|&step| M::up(step)));
    Migrations::new(steps.collect()).to_latest(&mut connection)?;
    Ok(connection)
}
