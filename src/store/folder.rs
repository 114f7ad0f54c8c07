//! The campaigns in the data folder: their names, and which was used last.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use rusqlite::{OpenFlags, OptionalExtension};

use super::connection::{beside, connect};
use super::disk::{self, same_file};
use super::fault::Fault;
use super::home::{LAST, home};
use super::{Campaign, backups, journal};
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::word::{capital, plain};

pub(super) const EXTENSION: &str = "woundbook";
/// The setting that holds a campaign's name.
pub(super) const NAME: &str = "name";
/// The folder that deleted campaigns are moved to.
const DELETED: &str = "deleted";

pub struct CampaignFolder(pub(super) PathBuf);

pub struct ListedCampaign {
    pub name: String,
    /// Its file name, or its whole path if it is kept elsewhere.
    pub file: String,
    pub path: PathBuf,
}

pub(super) fn name_of_file(path: Option<&Path>) -> String {
    capital(&plain(&path.and_then(Path::file_stem).map_or("campaign".into(), |stem| stem.to_string_lossy())))
}

fn checked(name: &str) -> Result<String, Refusal> {
    let name = plain(&name.split_whitespace().join(" "));
    if !(1..=limits::NAME).contains(&name.chars().count()) {
        refuse!("Give the campaign a name of 1 to {} characters.", limits::NAME);
    }
    Ok(name)
}

/// Reads a name without loading the campaign or bringing its format up to date.
fn peek_name(path: &Path) -> Option<String> {
    if journal::has_stray(path) {
        return None;
    }
    let file = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE).ok()?;
    file.query_row("SELECT value FROM settings WHERE key = ?1", [NAME], |row| row.get(0)).optional().ok()?
}

impl Campaign {
    /// The name that it was given, or else its file's.
    pub fn name(&self) -> Result<String, Refusal> {
        Ok(self.setting(NAME)?.unwrap_or_else(|| name_of_file(self.path())))
    }

    pub fn rename(&mut self, name: &str) -> Result<(), Refusal> {
        self.set_setting(NAME, &checked(name)?)
    }

    pub fn is_at(&self, path: &Path) -> bool {
        self.path().is_some_and(|own| same_file(own, path))
    }
}

impl CampaignFolder {
    pub fn at_home() -> Result<Self, Refusal> {
        home().map(Self)
    }

    /// In order of name. `guest` is one more that may be kept elsewhere.
    pub fn list(&self, guest: Option<&Path>) -> Vec<ListedCampaign> {
        let paths = disk::entries(&self.0).into_iter();
        let mut files = paths
            .filter(|path| path.extension().is_some_and(|it| it == EXTENSION) && disk::is_file(path))
            .filter_map(|path| Some((path.file_name()?.to_str()?.to_owned(), path)))
            .collect_vec();
        if let Some(guest) = guest.filter(|guest| !files.iter().any(|(_, path)| same_file(path, guest))) {
            files.extend(guest.canonicalize().map(|path| (path.display().to_string(), path)));
        }
        let named = files.into_iter().map(|(file, path)| {
            let name = peek_name(&path).unwrap_or_else(|| name_of_file(Some(&path)));
            ListedCampaign { name, file, path }
        });
        named.sorted_by_cached_key(|it| (it.name.to_lowercase(), it.file.clone())).collect()
    }

    pub fn create(&self, name: &str) -> Result<Campaign, Refusal> {
        self.create_from(name, None)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.list(None).iter().any(|it| it.name.to_lowercase() == name.to_lowercase())
    }

    /// With no `contents`, it starts empty.
    pub(super) fn create_from(&self, name: &str, contents: Option<&[u8]>) -> Result<Campaign, Refusal> {
        let name = checked(name)?;
        if self.has(&name) {
            refuse!("There is a campaign called {name} already. Switch to it, or choose another name.");
        }
        // Only letters and digits reach the file system, and never a name that Windows keeps for a device.
        let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let stem = ["campaign"].into_iter().chain(words).join("-").to_lowercase();
        let file = |n| if n == 1 { format!("{stem}.{EXTENSION}") } else { format!("{stem}-{n}.{EXTENSION}") };
        let file = (1..).map(file).find(|file| !disk::exists(&self.0.join(file))).unwrap_or_default();
        disk::create_dir_all(&self.0).map_err(|error| self.unwritable(&error))?;
        let path = self.0.join(&file);
        if let Some(contents) = contents {
            disk::write_new(&path, contents).map_err(|error| Fault::from(error).refusal(Some(&path)))?;
        }
        let mut campaign = Campaign::open(&path)?;
        campaign.rename(&name)?;
        self.remember(&file)?;
        Ok(campaign)
    }

    /// Opens one that [`Self::list`] gives, and no other file.
    pub fn open(&self, file: &str, guest: Option<&Path>) -> Result<Campaign, Refusal> {
        let campaign = Campaign::open(&self.find(file, guest)?.path)?;
        if Path::new(file).is_relative() {
            self.remember(file)?;
        }
        Ok(campaign)
    }

    /// Erases nothing: the campaign moves to a folder of its own under `deleted`, with its backups.
    pub fn delete(&self, file: &str, open: &Campaign) -> Result<(), Refusal> {
        let ListedCampaign { name, path, .. } = self.find(file, None)?;
        if open.is_at(&path) {
            refuse!("{name} is open. Open another campaign first, and delete it from there.");
        }
        let (bin, stem) = (self.0.join(DELETED), file.trim_end_matches(EXTENSION).trim_end_matches('.'));
        let aside = (1..).map(|n| bin.join(format!("{stem}-{n}"))).find(|it| !disk::exists(it)).unwrap_or_default();
        disk::create_dir_all(&aside).map_err(|error| self.unwritable(&error))?;
        // A journal may hold play, and must not be left for a new campaign of the same name to find.
        let journals = journal::ENDINGS.map(|ending| beside(&path, ending));
        let parts = [path.clone()].into_iter().chain(journals).chain([backups::folder(&path)]);
        for part in parts.filter(|it| disk::exists(it)) {
            if let Err(error) = disk::rename(&part, aside.join(part.file_name().unwrap_or_default())) {
                refuse!("{} cannot be moved: {error}. Close any program that has it open.", part.display());
            }
        }
        Ok(())
    }

    fn find(&self, file: &str, guest: Option<&Path>) -> Result<ListedCampaign, Refusal> {
        match self.list(guest).into_iter().find(|it| it.file == file) {
            Some(found) => Ok(found),
            None => refuse!("There is no such campaign in {}. Choose one from the list.", self.0.display()),
        }
    }

    fn remember(&self, file: &str) -> Result<(), Refusal> {
        disk::write(self.0.join(LAST), file).map_err(|error| self.unwritable(&error))
    }

    fn unwritable(&self, error: &std::io::Error) -> Refusal {
        if error.kind() == std::io::ErrorKind::StorageFull {
            return Fault::Full.refusal(None);
        }
        Refusal::new(format!("The folder {} cannot be written to: {error}. Set WOUNDBOOK_HOME.", self.0.display()))
    }
}
