//! The user's own monsters: one SQLite file in the data folder, for every campaign.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use itertools::Itertools;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};
use rustc_hash::FxHashSet;

use super::connection::{connect, use_rollback_journal};
use super::fault::Fault;
use super::file::{known_format, migrate};
use super::{Campaign, journal};
use crate::bestiary::Bestiary;
use crate::command::{self, Outcome};
use crate::creature::Sheet;
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::rules::Table;
use crate::word::{choose, fold, quoted};

/// One step for each format version. A released step is never edited.
const FORMATS: &[&str] = &["
    CREATE TABLE monsters (key TEXT PRIMARY KEY, sheet TEXT NOT NULL, chosen_body TEXT);
"];

pub(super) struct MonsterFile {
    path: PathBuf,
    /// The file's time and length when it was last read.
    seen: Option<(SystemTime, u64)>,
}

impl MonsterFile {
    fn open(&self) -> Result<Connection, Fault> {
        journal::set_strays_aside(&self.path)?;
        let mut file = connect(&self.path, OpenFlags::default())?;
        use_rollback_journal(&file)?;
        if known_format(&file, FORMATS.len())? < FORMATS.len() {
            migrate(&mut file, FORMATS, |_| Ok(()))?;
        }
        Ok(file)
    }

    fn refusal(&self, fault: Fault) -> Refusal {
        match fault {
            Fault::Foreign | Fault::Damaged(_) => {
                Refusal::new(format!("{} is not a bestiary. Move it away to start a new one.", self.path.display()))
            }
            fault => fault.refusal(Some(&self.path)),
        }
    }

    /// Reads the file into `bestiary` if it has changed. No file is made for reading.
    fn catch_up(&mut self, bestiary: &mut Bestiary) -> Result<(), Refusal> {
        let now = self.path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())));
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
fn put(file: &Connection, sheets: &[&Sheet]) -> Result<(), Fault> {
    let sql = "INSERT INTO monsters (key, sheet) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET sheet = ?2";
    let mut statement = file.prepare(sql)?;
    for sheet in sheets {
        statement.execute((fold(&sheet.name), serde_json::to_string(sheet)?))?;
    }
    if file.query_row("SELECT count(*) FROM monsters", [], |row| row.get::<_, i64>(0))? > limits::MONSTERS as i64 {
        refuse!("Your bestiary holds at most {} monsters. Remove some first.", limits::MONSTERS);
    }
    Ok(())
}

impl Campaign {
    /// From now on `add` also knows the monsters that are kept in this folder, as they change.
    pub fn use_own_monsters(&mut self, home: &Path) -> Result<(), Refusal> {
        self.monster_file
            .insert(MonsterFile { path: home.join("bestiary.sqlite"), seen: None })
            .catch_up(&mut self.bestiary)
    }

    /// A fault in that file must not stop the game, so the monsters last read stay.
    pub(super) fn refresh_own_monsters(&mut self) {
        _ = self.monster_file.as_mut().map(|monster_file| monster_file.catch_up(&mut self.bestiary));
    }

    pub fn add_own_monsters(&mut self, sheets: &[&Sheet]) -> Result<(), Refusal> {
        self.change_own_monsters(|file| put(file, sheets))
    }

    fn own_monster(&self, typed: &str) -> Result<Arc<Sheet>, Refusal> {
        let own = self.bestiary.own().iter().map(|sheet| (&sheet.name, sheet.clone()));
        choose(typed, own).map_err(|miss| Refusal::new(miss.explain(typed, "monster of your own called")))
    }

    /// `keys` are those of `set`. A changed body outlasts a new import of the monster.
    pub fn correct_own_monster(
        &mut self,
        typed: &str,
        keys: impl IntoIterator<Item = (String, String)>,
    ) -> Result<Arc<Sheet>, Refusal> {
        let word = |(key, value): (String, String)| {
            let items = value.split(',').map(str::trim).filter(|item| !item.is_empty()).map(quoted).join(",");
            format!("{}={}", crate::word::slug(&key), if items.is_empty() { "none" } else { &items })
        };
        let keys = keys.into_iter().map(word).join(" ");
        let was = self.own_monster(typed)?;
        let mut bench = Table { pack: self.table().pack.clone(), ..Table::default() };
        let who = bench.add(was.clone())?;
        let Outcome::Done(done) = command::preview(&bench, &format!("set \"{}\" {keys}", was.name), &self.bestiary)
            .map_err(|refusal| Refusal::new(refusal.message))?
        else {
            refuse!("That is no change to a stat block. Try: legs=4 arms=0 wings=2");
        };
        let sheet = done.table[who].sheet.clone();
        if sheet == was || sheet.is_character() || sheet.name != was.name {
            refuse!("That changes nothing that is kept of {}. Try: legs=4 arms=0 wings=2", was.name);
        }
        self.change_own_monsters(|file| {
            put(file, &[&sheet])?;
            if sheet.body != was.body {
                let sql = "UPDATE monsters SET chosen_body = ?2 WHERE key = ?1";
                file.execute(sql, (fold(&sheet.name), serde_json::to_string(&sheet.body)?))?;
            }
            Ok(())
        })?;
        Ok(sheet)
    }

    /// By whole names, since nothing undoes it. Those that are at a table stay there.
    pub fn remove_own_monsters(&mut self, names: &[String]) -> Result<(), Refusal> {
        let own: FxHashSet<_> = self.bestiary.own().iter().map(|sheet| fold(&sheet.name)).collect();
        if let Some(typed) = names.iter().find(|typed| !own.contains(&fold(typed))) {
            refuse!("Give the whole name to remove it: {}.", quoted(&self.own_monster(typed)?.name));
        }
        self.change_own_monsters(|file| {
            let mut statement = file.prepare("DELETE FROM monsters WHERE key = ?1")?;
            names.iter().try_for_each(|name| Ok(statement.execute([fold(name)]).map(drop)?))
        })
    }

    /// Happens whole or not at all.
    fn change_own_monsters(&mut self, change: impl FnOnce(&Connection) -> Result<(), Fault>) -> Result<(), Refusal> {
        let Some(monster_file) = &mut self.monster_file else {
            refuse!("There is no folder to keep your monsters in. Set WOUNDBOOK_HOME.");
        };
        if let Some(Err(error)) = monster_file.path.parent().map(std::fs::create_dir_all) {
            refuse!("The folder for {} cannot be made: {error}. Set WOUNDBOOK_HOME.", monster_file.path.display());
        }
        let attempt = || {
            let mut file = monster_file.open()?;
            let writing = file.transaction_with_behavior(TransactionBehavior::Immediate)?;
            change(&writing)?;
            Ok(writing.commit()?)
        };
        attempt().map_err(|fault| monster_file.refusal(fault))?;
        monster_file.seen = None;
        monster_file.catch_up(&mut self.bestiary)
    }
}
