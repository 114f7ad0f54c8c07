//! The table as rows of JSON, so that a command writes, and an undo reads, only the parts that it changed.

use std::sync::{Arc, LazyLock};

use itertools::{EitherOrBoth, Itertools};
use rusqlite::Connection;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value};

use super::fault::Fault;
use crate::creature::{Creature, Sheet};
use crate::dice::CreatureId;
use crate::rules::Table;

/// Absent is "not there".
type Part = Option<Box<RawValue>>;

/// One part before and after a command.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct PartChange {
    key: String,
    before: Part,
    after: Part,
}

impl PartChange {
    pub fn reversed(self) -> Self {
        Self { before: self.after, after: self.before, ..self }
    }
}

const CREATURE: &str = "creature/";
/// A sheet is large and seldom changes, so it has a row of its own.
const SHEET: &str = "sheet/";

/// Stands in for a creature's sheet while the rest of it is read or written.
static NO_SHEET: LazyLock<Arc<Sheet>> = LazyLock::new(Arc::default);

/// Stored beside each part and each entry's changes. SQLite does not notice a changed digit, and the rules must.
pub(super) fn checksum(key: &str, json: &str) -> u32 {
    let mut sum = crc32fast::Hasher::new();
    sum.update(key.as_bytes());
    sum.update(json.as_bytes());
    sum.finalize()
}

fn json(value: Option<&impl Serialize>) -> Result<Part, Fault> {
    Ok(value.map(to_raw_value).transpose()?)
}

fn without_sheet(creature: Option<&Creature>) -> Result<Part, Fault> {
    let Some(creature) = creature else { return Ok(None) };
    let mut value = serde_json::to_value(Creature { sheet: NO_SHEET.clone(), ..creature.clone() })?;
    value.as_object_mut().and_then(|fields| fields.shift_remove("sheet"));
    json(Some(&value))
}

/// What differs. With no `before`, that is every part.
pub(super) fn changes(before: Option<&Table>, after: &Table) -> Result<Vec<PartChange>, Fault> {
    let mut changes = Vec::new();
    // Comparing pointers first keeps a large part that was not touched from being read.
    macro_rules! compare {
        ($($field:ident $($shared:ident)?),*) => {
            // A new field of the table must be stored too, or this does not compile.
            let Table { $($field: _,)* creatures: _ } = after;
            $(
                let was = before.map(|table| &table.$field);
                if !was.is_some_and(|was| $($shared::ptr_eq(was, &after.$field) ||)? *was == after.$field) {
                    let (before, after) = (json(was)?, json(Some(&after.$field))?);
                    changes.push(PartChange { key: stringify!($field).into(), before, after });
                }
            )*
        };
    }
    compare!(pack Arc, options, own_dice, scene, encounters Arc, numbering Arc);
    let earlier = before.iter().flat_map(|table| &table.creatures);
    for pair in earlier.merge_join_by(&after.creatures, |was, is| was.id.cmp(&is.id)) {
        let id = pair.as_ref().reduce(|was, _| was).id.0;
        let (was, is) = EitherOrBoth::left_and_right(pair);
        if was == is {
            continue;
        }
        let [old_sheet, new_sheet] = [was, is].map(|creature| creature.map(|creature| &creature.sheet));
        if old_sheet != new_sheet {
            changes.push(PartChange { key: format!("{SHEET}{id}"), before: json(old_sheet)?, after: json(new_sheet)? });
        }
        changes.push(PartChange {
            key: format!("{CREATURE}{id}"),
            before: without_sheet(was)?,
            after: without_sheet(is)?,
        });
    }
    Ok(changes)
}

pub(super) fn apply(file: &Connection, changes: &[PartChange]) -> Result<(), Fault> {
    for PartChange { key, after, .. } in changes {
        match after {
            None => file.prepare_cached("DELETE FROM parts WHERE key = ?1")?.execute([key])?,
            Some(json) => file
                .prepare_cached("INSERT INTO parts VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET json = ?2, sum = ?3")?
                .execute((key, json.get(), checksum(key, json.get())))?,
        };
    }
    Ok(())
}

/// Writes an empty table, with its own copy of the pack.
pub(super) fn seed(file: &Connection) -> Result<(), Fault> {
    apply(file, &changes(None, &Table::default())?)
}

pub(super) fn load(file: &Connection) -> Result<Table, Fault> {
    let mut statement = file.prepare_cached("SELECT key, json, sum FROM parts")?;
    let rows: Vec<(String, String, u32)> = statement.query_map([], |row| row.try_into())?.try_collect()?;
    if let Some((key, ..)) = rows.iter().find(|(key, json, sum)| checksum(key, json) != *sum) {
        return Err(Fault::Damaged(format!("its part \"{key}\" is not as it was saved")));
    }
    assemble(None, rows.iter().map(|(key, json, _)| (key.as_str(), Some(json.as_str()))).collect())
}

/// The table as it would be with these changes.
pub(super) fn changed(table: &Table, changes: &[PartChange]) -> Result<Table, Fault> {
    assemble(Some(table), changes.iter().map(|it| (it.key.as_str(), it.after.as_deref().map(RawValue::get))).collect())
}

/// Parts by key. What is not among them comes from the old table.
type Parts<'a> = FxHashMap<&'a str, Option<&'a str>>;

fn missing(key: &str) -> Fault {
    Fault::Damaged(format!("its part \"{key}\" is missing"))
}

fn part<T: DeserializeOwned + Clone>(parts: &Parts, key: &str, old: Option<&T>) -> Result<T, Fault> {
    match parts.get(key) {
        Some(Some(json)) => Ok(serde_json::from_str(json)?),
        _ => old.cloned().ok_or_else(|| missing(key)),
    }
}

fn assemble(old: Option<&Table>, parts: Parts) -> Result<Table, Fault> {
    let table = Table {
        pack: part(&parts, "pack", old.map(|old| &old.pack))?,
        options: part(&parts, "options", old.map(|old| &old.options))?,
        own_dice: part(&parts, "own_dice", old.map(|old| &old.own_dice))?,
        scene: part(&parts, "scene", old.map(|old| &old.scene))?,
        encounters: part(&parts, "encounters", old.map(|old| &old.encounters))?,
        numbering: part(&parts, "numbering", old.map(|old| &old.numbering))?,
        creatures: creatures(old, &parts)?,
    };
    super::soundness::check_references(&table).map_err(|refusal| Fault::Damaged(refusal.message))?;
    Ok(table)
}

fn creatures(old: Option<&Table>, parts: &Parts) -> Result<Vec<Creature>, Fault> {
    let id_in = |key: &str| key.strip_prefix(CREATURE).or(key.strip_prefix(SHEET))?.parse().ok().map(CreatureId);
    let touched = parts.keys().filter_map(|key| id_in(key)).sorted_unstable().dedup();
    // Five hundred goblins share one sheet, here as when they were added.
    let (mut sheets, mut creatures) = (FxHashMap::<&str, Arc<Sheet>>::default(), Vec::new());
    for pair in old.iter().flat_map(|old| &old.creatures).merge_join_by(touched, |was, id| was.id.cmp(id)) {
        let (was, id) = pair.left_and_right();
        let Some(CreatureId(id)) = id else {
            creatures.extend(was.cloned());
            continue;
        };
        let (key, sheet_key) = (format!("{CREATURE}{id}"), format!("{SHEET}{id}"));
        let Some(json) = parts.get(&*key).ok_or_else(|| missing(&key))? else { continue };
        let sheet = match parts.get(&*sheet_key) {
            Some(Some(json)) if sheets.contains_key(json) => sheets[json].clone(),
            Some(Some(json)) => sheets.entry(json).or_insert(serde_json::from_str(json)?).clone(),
            _ => was.ok_or_else(|| missing(&sheet_key))?.sheet.clone(),
        };
        let mut fields: Map<String, Value> = serde_json::from_str(json)?;
        fields.insert("sheet".into(), Map::new().into());
        creatures.push(Creature { sheet, ..serde_json::from_value(fields.into())? });
    }
    Ok(creatures)
}
