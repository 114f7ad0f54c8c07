//! A whole campaign outside its file: the table and the log, as JSON that imports again equal.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Campaign, Entry, parts, soundness};
use crate::refusal::{Refusal, refuse};
use crate::rules::Table;

/// A Woundbook campaign.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Archive {
    /// The version of this format.
    pub woundbook: u32,
    pub table: Table,
    /// Oldest first.
    #[serde(default)]
    pub log: Vec<Entry>,
}

impl Archive {
    const FORMAT: u32 = 1;

    pub fn recognises(json: &Value) -> bool {
        json["woundbook"].is_number()
    }

    /// The file may have been edited by hand, so nothing in it is trusted.
    pub fn read(json: &Value) -> Result<Self, Refusal> {
        if json["woundbook"].as_u64() > Some(Self::FORMAT.into()) {
            refuse!("It is a campaign from a newer Woundbook (format {}). Update Woundbook.", json["woundbook"]);
        }
        let read = || {
            soundness::check_values(json)?;
            let archive: Self =
                serde_path_to_error::deserialize(json).map_err(|error| Refusal::new(format!("{error}.")))?;
            soundness::check_table(&archive.table).map(|()| archive)
        };
        read().map_err(|refusal: Refusal| Refusal::new(format!("It is a campaign, with a fault. {refusal}")))
    }

    /// The table is laid out to be read. The log, which may be long, has an entry a line.
    pub fn write(&self) -> String {
        let log = self.log.iter().map(|entry| json!(entry)).join(",\n");
        format!(
            "{{\n\"woundbook\": {},\n\"table\": {:#},\n\"log\": [\n{log}\n]\n}}\n",
            self.woundbook,
            json!(self.table)
        )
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

impl Campaign {
    pub fn archive(&self) -> Result<Archive, Refusal> {
        Ok(Archive { woundbook: Archive::FORMAT, table: self.table().clone(), log: self.whole_log()? })
    }

    /// One undo takes back all of it: its first entry holds the whole change, and the others hold none.
    pub fn restore(&mut self, archive: &Archive) -> Result<(), Refusal> {
        if archive.log.is_empty() {
            let replace = |table: &mut Table| Archive::must_fit(table).map(|()| *table = archive.table.clone());
            return self.change("import a campaign", |table| replace(table).map(|()| Vec::new())).map(drop);
        }
        self.write(|writing| {
            let (file, mut id) = (writing.file, writing.state.head);
            Archive::must_fit(&writing.state.table)?;
            let changes = parts::changes(Some(&writing.state.table), &archive.table)?;
            parts::apply(file, &changes)?;
            let mut changes = Some(&changes[..]);
            for entry in &archive.log {
                id += 1;
                writing.append(id, entry, changes.take())?;
            }
            writing.arrive(archive.table.clone(), id)
        })
    }
}
