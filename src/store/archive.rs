//! A whole campaign outside its file: the table and the log, as JSON that imports again equal.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Campaign, archive_values, format_1};
use crate::refusal::{Refusal, refuse};
use crate::rules::Table;
use crate::tracker::Entry;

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
    const FORMAT: u32 = 2;

    pub fn recognises(json: &Value) -> bool {
        json["woundbook"].is_number()
    }

    /// The file may have been edited by hand, so nothing in it is trusted.
    pub fn read(json: &Value) -> Result<Self, Refusal> {
        if json["woundbook"].as_u64() > Some(Self::FORMAT.into()) {
            refuse!("It is a campaign from a newer Woundbook (format {}). Update Woundbook.", json["woundbook"]);
        }
        let read = || {
            archive_values::check_values(json)?;
            let mut archive: Self =
                serde_path_to_error::deserialize(json).map_err(|error| Refusal::new(format!("{error}.")))?;
            if archive.woundbook < 2 {
                archive.table.options = format_1::options(archive.table.options);
            }
            archive.table.check().map(|()| archive)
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
