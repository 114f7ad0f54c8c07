//! The keys in the players' links. They are kept with the campaign, so that a link works next week too.

use std::collections::BTreeMap;

use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::fault::Fault;
use super::settings;
use crate::dice::CreatureId;
use crate::tracker::Renumbering;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Links {
    pub shared: String,
    /// By the character's id.
    pub characters: BTreeMap<u32, String>,
}

impl Links {
    /// The setting that holds them.
    pub const SETTING: &str = "links";

    /// Each link stays with its character.
    pub(super) fn renumber(file: &Connection, renumbering: &Renumbering) -> Result<(), Fault> {
        let stored = settings::get(file, Self::SETTING)?.and_then(|json| serde_json::from_str(&json).ok());
        let Some(Self { shared, characters }) = stored else { return Ok(()) };
        let renumbered = |(id, key)| Some((renumbering.get(CreatureId(id))?.0, key));
        let links = Self { shared, characters: characters.into_iter().filter_map(renumbered).collect() };
        settings::set(file, Self::SETTING, &serde_json::to_string(&links)?)
    }
}
