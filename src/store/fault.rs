//! What can go wrong with a file, and what to tell the user of it.

use std::io::ErrorKind;
use std::path::Path;

use rusqlite::{Error, ErrorCode};

use crate::refusal::{Refusal, RefusalKind};
use crate::word::plain;

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error(transparent)]
    Refused(Refusal),
    #[error("is not a Woundbook campaign. Name another file, or a new one.")]
    Foreign,
    #[error("is from a newer Woundbook (format {found}; this one reads {known}). Update Woundbook.")]
    Newer { found: usize, known: usize },
    #[error("is damaged ({}). It was left as it is. To go back to a backup: woundbook restore", .0.trim_end_matches('.'))]
    Damaged(String),
    #[error("could not be saved, because the disk is full. Nothing was changed. Free some space and try again.")]
    Full,
    #[error("is read-only, or its folder is. Nothing was changed. Allow writing to both, or use a copy.")]
    ReadOnly,
    #[error("is locked by another program, so nothing was done. Close that program and try again.")]
    Locked,
    #[error("cannot be opened. Check that it is a file, in a folder that exists and can be written to.")]
    CannotOpen,
    #[error("was moved, replaced or deleted while it was open, so nothing was done. Start Woundbook again.")]
    Moved,
    #[error("could not be read or saved ({0}), so nothing was done. Check that the disk works and is not full.")]
    Disk(String),
}

impl From<Refusal> for Fault {
    fn from(refusal: Refusal) -> Self {
        if refusal.kind == RefusalKind::Damaged { Self::Damaged(refusal.message) } else { Self::Refused(refusal) }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => Self::Foreign,
            Some(ErrorCode::DiskFull) => Self::Full,
            Some(ErrorCode::ReadOnly) => Self::ReadOnly,
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Locked,
            Some(ErrorCode::CannotOpen) => Self::CannotOpen,
            // Our statements are fixed, so one that does not fit the file means that the file has changed.
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::Unknown | ErrorCode::ConstraintViolation) | None => {
                Self::Damaged(error.to_string())
            }
            Some(_) => Self::Disk(error.to_string()),
        }
    }
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Self::Full,
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => Self::ReadOnly,
            ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory => Self::CannotOpen,
            _ => Self::Disk(error.to_string()),
        }
    }
}

impl Fault {
    pub fn refusal(self, path: Option<&Path>) -> Refusal {
        match (self, path) {
            (Self::Refused(refusal), _) => refusal,
            (fault, Some(path)) => Refusal::new(plain(&format!("{} {fault}", path.display()))),
            (fault, None) => Refusal::new(plain(&format!("The campaign {fault}"))),
        }
    }
}
