//! Opening a campaign, to play on it or only to read it.

use std::path::Path;

use jiff::Timestamp;

use super::connection::identity;
use super::fault::Fault;
use super::{Campaign, backups, disk, file, snapshot};
use crate::refusal::Refusal;

impl Campaign {
    /// Opens the file, or makes it if there is none.
    pub fn open(path: &Path) -> Result<Self, Refusal> {
        Self::writable(path).map_err(|fault| fault.refusal(Some(path)))
    }

    /// The same, but a read-only file opens too, as it is at this moment. Only a change to it is refused.
    pub fn open_even_read_only(path: &Path) -> Result<Self, Refusal> {
        match Self::writable(path) {
            Err(Fault::ReadOnly) if path.is_file() => Self::read_only(path),
            opened => opened,
        }
        .map_err(|fault| fault.refusal(Some(path)))
    }

    fn writable(path: &Path) -> Result<Self, Fault> {
        let lost = !disk::exists(path) && !backups::list(path).is_empty();
        let (connection, mut warnings) = file::open(path, file::FORMATS)?;
        let mut campaign = Self::over(connection, Some(path.to_owned()))?;
        warnings.extend(lost.then(|| {
            format!("{} was gone, so it starts empty. It has backups: see woundbook restore.", path.display())
        }));
        campaign.back_up_daily();
        warnings.extend(campaign.warning.take());
        campaign.warning = (!warnings.is_empty()).then(|| warnings.join(" "));
        Ok(campaign)
    }

    fn read_only(path: &Path) -> Result<Self, Fault> {
        let copy = snapshot::take(path)?;
        copy.pragma_update(None, "query_only", true)?;
        let mut campaign = Self::over(copy, Some(path.to_owned()))?;
        (campaign.read_only, campaign.next_backup) = (true, Timestamp::MAX);
        Ok(campaign)
    }

    /// What went into a deleted file would be lost with it. Even reading is unsafe once the file has moved, since
    /// SQLite would take a journal under the old name for its own.
    pub(super) fn check_unmoved(&self) -> Result<(), Refusal> {
        if self.path().and_then(identity) == self.identity { Ok(()) } else { Err(Fault::Moved.refusal(self.path())) }
    }
}
