//! Adding, correcting and removing the user's own monsters.

use std::path::Path;
use std::sync::Arc;

use rusqlite::{Connection, TransactionBehavior};
use rustc_hash::FxHashSet;

use super::campaign::Campaign;
use super::fault::Fault;
use super::monster_file::{MonsterFile, key, put};
use super::monster_history::undoable;
use crate::command::Key;
use crate::creature::Sheet;
use crate::refusal::{Refusal, RefusalKind, refuse};
use crate::syntax::{self, Word};
use crate::word::{choose, counted, fold, listed, quoted};

impl Campaign {
    /// From now on `add` also knows the monsters that are kept in this folder, as they change.
    pub fn use_own_monsters(&mut self, home: &Path) -> Result<(), Refusal> {
        self.monster_file.insert(MonsterFile::in_folder(home)).catch_up(&mut self.tracker.bestiary)
    }

    /// A fault in that file must not stop the game, so the monsters last read stay.
    pub(super) fn refresh_own_monsters(&mut self) {
        _ = self.monster_file.as_mut().map(|monster_file| monster_file.catch_up(&mut self.tracker.bestiary));
    }

    pub fn add_own_monsters(&mut self, sheets: &[&Sheet]) -> Result<(), Refusal> {
        self.change_own_monsters(|file| undoable(file, sheets.iter().map(|sheet| &sheet.name), || put(file, sheets)))
    }

    fn own_monster(&self, typed: &str) -> Result<Arc<Sheet>, Refusal> {
        let own = self.tracker.bestiary.own().iter().map(|sheet| (&sheet.name, sheet.clone()));
        choose(typed, own).map_err(|miss| Refusal::new(miss.explain(typed, "monster of your own called")))
    }

    /// `keys` are those of `set`. A changed body outlasts a new import of the monster.
    pub fn correct_own_monster(
        &mut self,
        typed: &str,
        keys: impl IntoIterator<Item = (String, String)>,
    ) -> Result<Arc<Sheet>, Refusal> {
        let read = |(name, value): (String, String)| {
            let known = Key::names().iter().map(|&name| (name, name));
            let name = choose(&name, known).map_err(|miss| Refusal::new(miss.explain(&name, "key")))?;
            let values = Word::of(value.split(',').filter(|item| !item.trim().is_empty()));
            let in_field = |refusal: Refusal| refusal.unpointed().of_kind(RefusalKind::Field(name.into()));
            syntax::key(name, name, &values, &self.table().pack).map_err(in_field)
        };
        let (was, keys) = (self.own_monster(typed)?, keys.into_iter().map(read).collect::<Result<Vec<_>, _>>()?);
        let sheet = Arc::new(Sheet::clone(&was).with_keys(&keys)?);
        if sheet == was || sheet.is_character() {
            refuse!("That changes nothing that is kept of {}. Try other legs, arms or wings.", was.name);
        }
        self.change_own_monsters(|file| {
            undoable(file, [&sheet.name], || {
                put(file, &[&sheet])?;
                if sheet.body != was.body {
                    let sql = "UPDATE monsters SET chosen_body = ?2 WHERE key = ?1";
                    file.execute(sql, (key(&sheet.name), serde_json::to_string(&sheet.body)?))?;
                }
                Ok(())
            })
        })?;
        Ok(sheet)
    }

    /// By whole names. Those that are at a table stay there.
    pub fn remove_own_monsters(&mut self, names: &[String]) -> Result<(), Refusal> {
        let own: FxHashSet<_> = self.tracker.bestiary.own().iter().map(|sheet| fold(&sheet.name)).collect();
        if let Some(typed) = names.iter().find(|typed| !own.contains(&fold(typed))) {
            refuse!("Give the whole name to remove it: {}.", quoted(&self.own_monster(typed)?.name));
        }
        self.change_own_monsters(|file| {
            let mut statement = file.prepare("DELETE FROM monsters WHERE key = ?1")?;
            undoable(file, names, || names.iter().try_for_each(|name| Ok(statement.execute([key(name)]).map(drop)?)))
        })
    }

    /// Takes back the last import, correction or removal, and says in a sentence what that did.
    pub fn undo_own_monsters(&mut self) -> Result<String, Refusal> {
        let mut counts = (0, 0);
        self.change_own_monsters(|file| super::monster_history::undo(file).map(|done| counts = done))?;
        let parts = [(counts.0, "put back as before"), (counts.1, "taken out again")];
        let parts = parts
            .iter()
            .filter(|it| it.0 > 0)
            .map(|&(count, what)| format!("{} {what}", counted(count as i64, "monster")));
        Ok(format!("Undone: {}.", listed(parts, "and")))
    }

    /// Happens whole or not at all.
    fn change_own_monsters(&mut self, change: impl FnOnce(&Connection) -> Result<(), Fault>) -> Result<(), Refusal> {
        let Some(monster_file) = &mut self.monster_file else {
            refuse!("There is no folder to keep your monsters in. Set WOUNDBOOK_HOME.");
        };
        if let Some(Err(error)) = monster_file.path.parent().map(super::disk::create_dir_all) {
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
        monster_file.catch_up(&mut self.tracker.bestiary)
    }
}
