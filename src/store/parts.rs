//! The table as rows of JSON, so that a command writes only the parts that it changed.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::{EitherOrBoth, Itertools};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::file::Fault;
use crate::creature::Creature;
use crate::rules::Table;

/// One part before and after a command. Null is "not there".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Change {
    key: String,
    before: Value,
    after: Value,
}

impl Change {
    pub fn reversed(self) -> Self {
        Self { before: self.after, after: self.before, ..self }
    }
}

const CREATURE: &str = "creature/";
/// A sheet is large and seldom changes, so it has a row of its own.
const SHEET: &str = "sheet/";

fn json(value: Option<&impl Serialize>) -> Result<Value, Fault> {
    Ok(serde_json::to_value(value)?)
}

fn without_sheet(creature: Option<&Creature>) -> Result<Value, Fault> {
    let mut value = json(creature.map(|creature| Creature { sheet: Arc::default(), ..creature.clone() }).as_ref())?;
    value.as_object_mut().and_then(|fields| fields.shift_remove("sheet"));
    Ok(value)
}

/// What differs. With no `before`, that is every part.
pub(super) fn changes(before: Option<&Table>, after: &Table) -> Result<Vec<Change>, Fault> {
    let mut changes = Vec::new();
    // Comparing pointers first keeps a large part that was not touched from being read.
    macro_rules! compare {
        ($($field:ident $($shared:ident)?),*) => {$(
            let was = before.map(|table| &table.$field);
            if !was.is_some_and(|was| $($shared::ptr_eq(was, &after.$field) ||)? *was == after.$field) {
                changes.push(Change { key: stringify!($field).into(), before: json(was)?, after: json(Some(&after.$field))? });
            }
        )*};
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
            changes.push(Change { key: format!("{SHEET}{id}"), before: json(old_sheet)?, after: json(new_sheet)? });
        }
        changes.push(Change { key: format!("{CREATURE}{id}"), before: without_sheet(was)?, after: without_sheet(is)? });
    }
    changes.retain(|change| change.before != change.after);
    Ok(changes)
}

pub(super) fn apply(file: &Connection, changes: &[Change]) -> Result<(), Fault> {
    for Change { key, after, .. } in changes {
        match after {
            Value::Null => file.prepare_cached("DELETE FROM parts WHERE key = ?1")?.execute([key])?,
            _ => file
                .prepare_cached("INSERT INTO parts VALUES (?1, ?2) ON CONFLICT DO UPDATE SET json = ?2")?
                .execute((key, after.to_string()))?,
        };
    }
    Ok(())
}

/// Writes an empty table, with its own copy of the pack.
pub(super) fn seed(file: &Connection) -> Result<(), Fault> {
    apply(file, &changes(None, &Table::default())?)
}

pub(super) fn load(file: &Connection) -> Result<Table, Fault> {
    load_with(file, Vec::new())
}

/// The table as it would be with these changes, which are not written.
pub(super) fn load_with(file: &Connection, changes: Vec<Change>) -> Result<Table, Fault> {
    let mut statement = file.prepare_cached("SELECT key, json FROM parts")?;
    let mut parts = BTreeMap::<String, Value>::new();
    for row in statement.query_map([], |row| Ok((row.get::<_, String>(0)?, row.get::<_, String>(1)?)))? {
        let (key, text) = row?;
        parts.insert(key, serde_json::from_str(&text)?);
    }
    parts.extend(changes.into_iter().map(|change| (change.key, change.after)));
    parts.retain(|_, part| !part.is_null());
    let mut creatures = Vec::new();
    for key in parts.keys().filter(|key| key.starts_with(CREATURE)).cloned().collect_vec() {
        let (mut creature, sheet) = (parts.remove(&key), parts.remove(&key.replacen(CREATURE, SHEET, 1)));
        if let Some(Value::Object(fields)) = &mut creature {
            fields.extend(sheet.map(|sheet| ("sheet".to_owned(), sheet)));
        }
        creatures.extend(creature);
    }
    parts.insert("creatures".into(), creatures.into());
    let mut table: Table = serde_json::from_value(parts.into_iter().collect())?;
    table.creatures.sort_by_key(|creature| creature.id);
    Ok(table)
}
