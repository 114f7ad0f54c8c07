//! A whole campaign outside its file: the table, the monsters that it needs and the log, as JSON that imports again equal.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Campaign, archive_values, format_1};
use crate::bestiary::Bestiary;
use crate::command::{Command, Key, Request};
use crate::creature::Sheet;
use crate::refusal::{Refusal, refuse};
use crate::rules::Table;
use crate::tracker::Entry;
use crate::word::{fold, plain};
use crate::{limits, syntax};

/// A Woundbook campaign.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Archive {
    /// The version of this format.
    pub woundbook: u32,
    pub table: Table,
    /// Those of the user's own monsters that the prepared encounters use.
    #[serde(default)]
    pub monsters: Vec<Arc<Sheet>>,
    /// Oldest first.
    #[serde(default)]
    pub log: Vec<Entry>,
}

impl Archive {
    const FORMAT: u32 = 2;

    pub fn recognises(json: &[u8]) -> bool {
        archive_values::format_of(json).is_some()
    }

    /// The file may have been edited by hand, so nothing in it is trusted.
    pub fn read(json: &[u8]) -> Result<Self, Refusal> {
        if let Some(format) = archive_values::format_of(json).filter(|&format| format > Self::FORMAT.into()) {
            refuse!("It is a campaign from a newer Woundbook (format {format}). Update Woundbook.");
        } else if json.len() > limits::ARCHIVE {
            return Err(too_large());
        }
        let read = || {
            archive_values::check_values(json).map_err(|error| match error.is_eof() {
                true => Refusal::new("It is cut short: copy or save all of it."),
                false => Refusal::new(format!("{error}.")),
            })?;
            let text = String::from_utf8_lossy(json);
            let mut archive: Self = serde_json::from_str(&text)
                .map_err(|error| Refusal::new(format!("{}: {error}.", archive_values::path_to(&text, &error))))?;
            if archive.woundbook < 2 {
                archive.table.options = format_1::options(archive.table.options);
            }
            archive.table.check()?;
            archive.monsters = archive.monsters.into_iter().map(checked_monster).try_collect()?;
            Ok(archive)
        };
        read().map_err(|refusal: Refusal| Refusal::new(format!("It is a campaign, with a fault. {refusal}")))
    }

    /// The table is laid out to be read. The log, which may be long, has an entry a line.
    pub fn write(&self) -> Result<String, Refusal> {
        let (format, table, monsters) = (self.woundbook, json!(self.table), json!(self.monsters));
        let mut text =
            format!("{{\n\"woundbook\": {format},\n\"table\": {table:#},\n\"monsters\": {monsters:#},\n\"log\": [");
        for (place, entry) in self.log.iter().enumerate() {
            text += if place == 0 { "\n" } else { ",\n" };
            text += &json!(entry).to_string();
        }
        text += "\n]\n}\n";
        // Nothing is exported that could not be imported.
        if text.len() > limits::ARCHIVE { Err(too_large()) } else { Ok(text) }
    }

    /// What would keep an encounter from being deployed, with its name, once these are the user's own monsters.
    pub fn broken_encounters(&self, own: Vec<Arc<Sheet>>) -> Vec<(&str, Refusal)> {
        let bestiary = Bestiary::with_own(own);
        encounter_monsters(&self.table, &bestiary).filter_map(|(name, monster)| Some((name, monster.err()?))).collect()
    }

    /// Nobody is ever swept off a table by an import.
    pub fn must_fit(table: &Table) -> Result<(), Refusal> {
        if !table.creatures.is_empty() || !table.encounters.is_empty() {
            refuse!(
                "That is a whole campaign, and this one is not empty. \
                 Give it a file of its own: woundbook import --campaign new.woundbook FILE"
            );
        }
        Ok(())
    }
}

fn too_large() -> Refusal {
    let most = limits::ARCHIVE >> 20;
    Refusal::new(format!("A campaign as JSON holds at most {most} MB. To move a larger one, use woundbook backup."))
}

fn checked_monster(sheet: Arc<Sheet>) -> Result<Arc<Sheet>, Refusal> {
    let name = plain(&sheet.name);
    match Arc::unwrap_or_clone(sheet).checked() {
        Ok(sheet) if sheet.is_character() => refuse!("The monster {name} has a level. Give it a challenge rating."),
        Ok(sheet) => Ok(Arc::new(sheet)),
        Err(refusal) => refuse!("The monster {name}: {refusal}"),
    }
}

/// For each line of an encounter that draws on the bestiary: the encounter's name, and the monster's whole name.
fn encounter_monsters<'a>(
    table: &'a Table,
    bestiary: &Bestiary,
) -> impl Iterator<Item = (&'a str, Result<String, Refusal>)> {
    let monster = |words: &String| match syntax::parse(&format!("add {words}"), table, bestiary) {
        Ok(Request::Play(order)) => match &order.commands[..] {
            [Command::Add(add)] if !add.keys.iter().any(Key::is_rank) => Some(Ok(add.name.clone())),
            _ => None,
        },
        Ok(_) => None,
        Err(refusal) => Some(Err(refusal)),
    };
    table.encounters.iter().flat_map(move |it| it.lines.iter().filter_map(monster).map(|found| (&it.name[..], found)))
}

impl Campaign {
    pub fn archive(&self) -> Result<Archive, Refusal> {
        let (table, bestiary) = (self.table(), self.bestiary());
        let used: FxHashSet<_> =
            encounter_monsters(table, bestiary).filter_map(|(_, name)| Some(fold(&name.ok()?))).collect();
        let monsters = bestiary.own().iter().filter(|sheet| used.contains(&fold(&sheet.name))).cloned().collect();
        Ok(Archive { woundbook: Archive::FORMAT, table: table.clone(), monsters, log: self.whole_log()? })
    }

    /// One undo takes back all of it.
    pub fn restore(&mut self, archive: &Archive) -> Result<(), Refusal> {
        if archive.log.is_empty() {
            let replace = |table: &mut Table| Archive::must_fit(table).map(|()| *table = archive.table.clone());
            return self.change("import a campaign", |table| replace(table).map(|()| Vec::new())).map(drop);
        }
        self.write(|tracker| {
            Archive::must_fit(tracker.table())?;
            tracker.import(archive.table.clone(), archive.log.iter().cloned())
        })
    }
}
