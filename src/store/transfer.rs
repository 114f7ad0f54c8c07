//! A campaign's file as bytes, which is how it leaves a browser and enters one.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use jiff::Timestamp;
use rusqlite::{Connection, MAIN_DB};
use serde::{Deserialize, Serialize};

use super::fault::Fault;
use super::file::{APPLICATION, FORMATS};
use super::folder::{EXTENSION, NAME, name_of_file};
use super::{Campaign, CampaignFolder, backups, disk, formats, rows, settings};
use crate::limits;
use crate::refusal::{Refusal, refuse};

/// When the user last had a copy of their own.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Downloaded {
    /// In seconds since 1970.
    pub at: i64,
    /// The last log entry that it holds.
    pub entry: i64,
}

const DOWNLOADED: &str = "downloaded";

impl Campaign {
    /// The file as it is at this moment. Nothing is written to the campaign's disk, which may be full.
    pub fn contents(&self) -> Result<Vec<u8>, Refusal> {
        let read = || -> Result<_, Fault> {
            let mut copy = Connection::open("")?;
            backups::copy(self.connection(), &mut copy)?;
            Ok(copy.serialize(MAIN_DB)?.to_vec())
        };
        self.check_unmoved()?;
        read().map_err(|fault| fault.refusal(self.path()))
    }

    pub fn downloaded(&self) -> Result<Option<Downloaded>, Refusal> {
        Ok(self.setting(DOWNLOADED)?.and_then(|json| serde_json::from_str(&json).ok()))
    }

    pub fn note_download(&mut self) -> Result<(), Refusal> {
        let now = Downloaded { at: Timestamp::now().as_second(), entry: self.head() };
        self.set_setting(DOWNLOADED, &serde_json::json!(now).to_string())
    }
}

/// Reads all of a copy, and gives the campaign's name if it has one.
fn check(contents: &mut [u8]) -> Result<Option<String>, Fault> {
    // The header is that of SQLite's "Database File Format".
    if !contents.starts_with(b"SQLite format 3\0") || contents.get(68..72) != Some(&APPLICATION.to_be_bytes()) {
        return Err(Fault::Foreign);
    }
    // Format 1 asks for a write-ahead log, which neither memory nor a browser can keep.
    contents[18..20].fill(1);
    let (mut given, mut copy) = (Connection::open_in_memory()?, Connection::open("")?);
    given.deserialize_read_exact(MAIN_DB, &*contents, contents.len(), true)?;
    if formats::known_format(&given, FORMATS.len())? == 0 {
        return Err(Fault::Foreign);
    }
    let page: u32 = given.pragma_query_value(None, "page_size", |row| row.get(0))?;
    if !contents.len().is_multiple_of(page as usize) {
        return Err(Fault::Damaged("it is cut short".into()));
    }
    backups::copy(&given, &mut copy)?;
    formats::migrate(&mut copy, FORMATS, rows::seed)?;
    rows::load(&copy)?;
    settings::get(&copy, NAME)
}

fn campaigns_in(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let found = |path: PathBuf| match disk::is_file(&path) {
        true => Vec::from_iter(path.extension().is_some_and(|it| it == EXTENSION).then(|| path.clone())),
        false if depth > 0 => campaigns_in(&path, depth - 1),
        false => Vec::new(),
    };
    disk::entries(folder).into_iter().flat_map(found).collect()
}

impl CampaignFolder {
    /// Adds the campaign that was in the file `called`, and opens it. It never takes another's place.
    pub fn adopt(&self, called: &str, mut contents: Vec<u8>) -> Result<Campaign, Refusal> {
        let called = Some(Path::new(called));
        let name = check(&mut contents).map_err(|fault| match fault {
            Fault::Damaged(_) => Refusal::new("That campaign file is damaged or cut short. Try another copy of it."),
            fault => fault.refusal(called),
        })?;
        let name = name.unwrap_or_else(|| name_of_file(called));
        let numbered = |number: usize| {
            let ending = if number == 1 { String::new() } else { format!(" {number}") };
            name.chars().take(limits::NAME - ending.len()).chain(ending.chars()).collect::<String>()
        };
        let name = (1..).map(numbered).find(|name| !self.has(name.trim())).unwrap_or_default();
        self.create_from(&name, Some(&contents))
    }

    /// Every campaign, backup and deleted campaign, by its path from this folder.
    pub fn stored(&self) -> Vec<String> {
        let named = |path: PathBuf| Some(path.strip_prefix(&self.0).ok()?.iter().map(|it| it.display()).join("/"));
        // The deepest is `deleted/NAME/FILE.backups/FILE`.
        campaigns_in(&self.0, 3).into_iter().filter_map(named).sorted().collect()
    }

    /// The bytes of one that [`Self::stored`] gives, sound or not.
    pub fn stored_contents(&self, file: &str, open: &Campaign) -> Result<Vec<u8>, Refusal> {
        let path = self.0.join(file);
        if !self.stored().iter().any(|it| it == file) {
            refuse!("There is no such file. Choose one from the list.");
        } else if open.is_at(&path) {
            return open.contents();
        }
        disk::read(&path).map_err(|error| Fault::from(error).refusal(Some(&path)))
    }
}
