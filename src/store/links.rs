//! The keys in the players' links, and what each may do. They are kept with the campaign, so that a link works next
//! week too.

use std::collections::BTreeMap;

use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::fault::Fault;
use super::settings;
use crate::dice::CreatureId;
use crate::tracker::Renumbering;
use crate::word::words;

words! {
    /// What a player may do beside answering their own dice.
    #[derive(Default)]
    pub enum Permission {
        /// Nothing. Campaigns from before players could act have this.
        #[default]
        WatchOnly,
        /// Send requests for the game master to accept.
        AskFirst,
        /// Act at once.
        Trusted,
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Links {
    pub shared: String,
    /// By the character's id.
    pub characters: BTreeMap<u32, String>,
    /// The table's.
    pub permission: Permission,
    /// By the character's id.
    pub exceptions: BTreeMap<u32, Permission>,
    /// Each key that was replaced, with the one that took its place.
    pub replaced: BTreeMap<String, String>,
}

impl Links {
    /// The setting that holds them.
    pub const SETTING: &str = "links";

    pub(super) fn read(file: &Connection) -> Result<Option<Self>, Fault> {
        Ok(settings::get(file, Self::SETTING)?.and_then(|json| serde_json::from_str(&json).ok()))
    }

    fn write(&self, file: &Connection) -> Result<(), Fault> {
        settings::put(file, Self::SETTING, &serde_json::to_string(self)?)
    }

    /// For a new campaign.
    pub(super) fn seed(file: &Connection) -> Result<(), Fault> {
        Self { permission: Permission::AskFirst, ..Self::default() }.write(file)
    }

    /// Each link stays with its character.
    pub(super) fn renumber(file: &Connection, renumbering: &Renumbering) -> Result<(), Fault> {
        fn renumbered<T>(all: BTreeMap<u32, T>, renumbering: &Renumbering) -> BTreeMap<u32, T> {
            all.into_iter().filter_map(|(id, it)| Some((renumbering.get(CreatureId(id))?.0, it))).collect()
        }
        let Some(links) = Self::read(file)? else { return Ok(()) };
        let (characters, exceptions) =
            (renumbered(links.characters, renumbering), renumbered(links.exceptions, renumbering));
        Self { characters, exceptions, ..links }.write(file)
    }

    /// After a restore: a key that the `later` campaign had replaced stays dead, and its successor goes on working.
    pub(super) fn keep_replaced(file: &Connection, later: &Self) -> Result<(), Fault> {
        if later.replaced.is_empty() {
            return Ok(());
        }
        let mut links = Self::read(file)?.unwrap_or_default();
        links.replaced.extend(later.replaced.clone());
        for key in links.characters.values_mut().chain([&mut links.shared]) {
            let successors = std::iter::successors(Some(&*key), |&it| links.replaced.get(it));
            *key = successors.take(links.replaced.len() + 1).last().cloned().unwrap_or_default();
        }
        links.write(file)
    }
}
