//! The user's own monsters: one SQLite file in the data folder, for every campaign.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use rusqlite::{Connection, OpenFlags};

use super::connection::{connect, use_rollback_journal};
use super::fault::Fault;
use super::formats::{Migration, known_format, migrate};
use super::{disk, journal};
use crate::bestiary::Bestiary;
use crate::creature::Sheet;
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::word::fold;

/// One step for each format version. A released step is never edited.
const FORMATS: &[Migration] = &[|file| {
    Ok(file.execute_batch("CREATE TABLE monsters (key TEXT PRIMARY KEY, sheet TEXT NOT NULL, chosen_body TEXT)")?)
}];

/// Format 1 kept no hyphen in a key.
pub(super) fn key(name: &str) -> String {
    fold(name).replace('-', "")
}

pub(super) struct MonsterFile {
    pub path: PathBuf,
    /// The file's time and length when it was last read.
    pub seen: Option<(SystemTime, u64)>,
}

impl MonsterFile {
    pub fn in_folder(home: &Path) -> Self {
        Self { path: home.join("bestiary.sqlite"), seen: None }
    }

    pub fn open(&self) -> Result<Connection, Fault> {
        journal::set_strays_aside(&self.path)?;
        let mut file = connect(&self.path, OpenFlags::default())?;
        use_rollback_journal(&file)?;
        if known_format(&file, FORMATS.len())? < FORMATS.len() {
            migrate(&mut file, FORMATS, |_| Ok(()))?;
        }
        Ok(file)
    }

    pub fn refusal(&self, fault: Fault) -> Refusal {
        match fault {
            Fault::Foreign | Fault::Damaged(_) => {
                Refusal::new(format!("{} is not a bestiary. Move it away to start a new one.", self.path.display()))
            }
            fault => fault.refusal(Some(&self.path)),
        }
    }

    /// Reads the file into `bestiary` if it has changed. No file is made for reading.
    pub fn catch_up(&mut self, bestiary: &mut Bestiary) -> Result<(), Refusal> {
        let now = disk::stamp(&self.path);
        if now != self.seen {
            let own = if now.is_some() { self.load().map_err(|fault| self.refusal(fault))? } else { Vec::new() };
            (*bestiary, self.seen) = (Bestiary::with_own(own), now);
        }
        Ok(())
    }

    fn load(&self) -> Result<Vec<Arc<Sheet>>, Fault> {
        let file = self.open()?;
        let mut rows = file.prepare("SELECT sheet, chosen_body FROM monsters ORDER BY key")?;
        let read = |row: &rusqlite::Row| {
            let mut sheet: Sheet = serde_json::from_str(&row.get::<_, String>(0)?)?;
            if let Some(body) = row.get::<_, Option<String>>(1)? {
                sheet.body = serde_json::from_str(&body)?;
            }
            Ok(Arc::new(sheet))
        };
        rows.query_and_then([], read)?.collect()
    }
}

/// Each takes the place of one of the same name, but for a body that the user chose.
pub(super) fn put(file: &Connection, sheets: &[&Sheet]) -> Result<(), Fault> {
    let sql = "INSERT INTO monsters (key, sheet) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET sheet = ?2";
    let mut statement = file.prepare(sql)?;
    for sheet in sheets {
        statement.execute((key(&sheet.name), serde_json::to_string(sheet)?))?;
    }
    if file.query_row("SELECT count(*) FROM monsters", [], |row| row.get::<_, i64>(0))? > limits::MONSTERS as i64 {
        refuse!("Your bestiary holds at most {} monsters. Remove some first.", limits::MONSTERS);
    }
    Ok(())
}
