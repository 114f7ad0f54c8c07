//! The user's data folder.

use std::path::{Path, PathBuf};

use super::disk;
use crate::refusal::{Refusal, refuse};

/// The file that holds the file name of the campaign used last.
pub(super) const LAST: &str = "last-campaign";

/// The folder of the user's campaigns and bestiary: `WOUNDBOOK_HOME`, or the system's place for such data.
pub fn home() -> Result<PathBuf, Refusal> {
    let chosen = std::env::var_os("WOUNDBOOK_HOME").filter(|home| !home.is_empty());
    match chosen.map(PathBuf::from).or_else(disk::data_folder) {
        Some(home) => Ok(home),
        None => refuse!("This system names no folder for your data. Set WOUNDBOOK_HOME, or give --campaign FILE."),
    }
}

/// The campaign that is opened when none is named. Its folder is made if need be.
pub fn default_campaign() -> Result<PathBuf, Refusal> {
    let home = home()?;
    if let Err(error) = disk::create_dir_all(&home) {
        refuse!("The folder {} cannot be made: {error}. Set WOUNDBOOK_HOME, or give --campaign FILE.", home.display());
    }
    default_campaign_path()
}

/// The campaign that was last created or switched to, if it is still there.
fn last_used(home: &Path) -> Option<PathBuf> {
    let file = String::from_utf8(disk::read(home.join(LAST)).ok()?).ok()?;
    Some(home.join(Path::new(file.trim()).file_name()?)).filter(|path| disk::is_file(path))
}

/// Where the default campaign is or would be.
pub fn default_campaign_path() -> Result<PathBuf, Refusal> {
    let home = home()?;
    Ok(last_used(&home).unwrap_or_else(|| home.join("campaign.woundbook")))
}
