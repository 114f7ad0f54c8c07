//! Files that appear whole or not at all. Each is written under another name, flushed, and then renamed.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use tempfile::{NamedTempFile, PersistError};

/// Starts the name of a file that is still being written.
pub(super) const UNFINISHED: &str = ".unfinished-";

/// An empty file in the same folder as `path`, which is deleted unless it is given that name.
pub(super) fn begin(path: &Path) -> io::Result<NamedTempFile> {
    let path = std::path::absolute(path)?;
    // Made as any other file is, since a temporary one would be its owner's alone.
    let make = |name: &Path| std::fs::File::create_new(name);
    tempfile::Builder::new().prefix(UNFINISHED).make_in(path.parent().ok_or(ErrorKind::IsADirectory)?, make)
}

/// Gives it the name, unless another file has that.
pub(super) fn finish_as_new(file: NamedTempFile, path: &Path) -> io::Result<()> {
    file.as_file().sync_all()?;
    file.persist_noclobber(path).map(drop).or_else(|failed| rename_plainly(failed, path))?;
    flush_name(path);
    Ok(())
}

/// Some volumes, such as exFAT and network shares, have no rename that refuses to replace, and no hard links.
fn rename_plainly(failed: PersistError, path: &Path) -> io::Result<()> {
    if path.symlink_metadata().is_ok() {
        return Err(ErrorKind::AlreadyExists.into());
    }
    Ok(failed.file.persist(path).map(drop)?)
}

/// Not every system can flush a folder, and the file is whole either way.
fn flush_name(path: &Path) {
    if let Some(folder) = std::path::absolute(path).ok().as_deref().and_then(Path::parent) {
        _ = std::fs::File::open(folder).and_then(|folder| folder.sync_all());
    }
}

/// As [`std::fs::write`], but a failure leaves what was there.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = path.metadata().ok();
    match &old {
        // A device or a pipe cannot be replaced, and holds nothing to lose.
        Some(old) if !old.is_file() => return std::fs::write(path, bytes),
        Some(old) if old.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
        _ => {}
    }
    // A link stays a link.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let mut file = begin(&path)?;
    // Some volumes keep no permissions.
    _ = old.map(|old| file.as_file().set_permissions(old.permissions()));
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    flush_name(&path);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_volume_with_only_a_plain_rename_gets_the_file_and_loses_none() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("backup");
        let finish = |text: &str| {
            let mut file = begin(&path).unwrap();
            file.write_all(text.as_bytes()).unwrap();
            rename_plainly(PersistError { error: ErrorKind::Unsupported.into(), file }, &path)
        };
        finish("first").unwrap();
        assert_eq!(finish("second").unwrap_err().kind(), ErrorKind::AlreadyExists);
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "first");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
