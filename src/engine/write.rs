//! Writes a file so that it is always whole: the old text or the new.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Replaces a file that still holds `expected`. A link keeps pointing at it, and it keeps its mode.
pub(super) fn replace(path: &Path, expected: &str, text: &str) -> io::Result<()> {
    let real = fs::canonicalize(path)?;
    write_beside(&real, Some(writable(&real)?), text, || match fs::read(&real)? {
        // Another link to the same file may have been fixed first.
        current if current == expected.as_bytes() || current == text.as_bytes() => Ok(()),
        _ => Err(io::Error::other("it has changed since it was read")),
    })
}

pub(super) fn create_or_replace(path: &Path, text: &str) -> io::Result<()> {
    if fs::symlink_metadata(path).is_err() {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        return write_beside(path, None, text, || Ok(()));
    }
    let real = fs::canonicalize(path)?;
    write_beside(&real, Some(writable(&real)?), text, || Ok(()))
}

/// A rename asks only the folder for leave, so the file is asked here.
fn writable(real: &Path) -> io::Result<fs::Metadata> {
    let metadata = fs::metadata(real)?;
    // Root may open anything.
    if metadata.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    fs::File::options().write(true).open(real).map(|_| metadata)
}

/// The new file takes the owner and mode of the `old` one, or else those of any new file.
fn write_beside(
    real: &Path,
    old: Option<fs::Metadata>,
    text: &str,
    last_check: impl FnOnce() -> io::Result<()>,
) -> io::Result<()> {
    let folder = real.parent().unwrap_or(real);
    let mut temporary =
        tempfile::Builder::new().prefix(".wflint-").make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and only root needs to.
            let _ = fchown(temporary.as_file(), Some(old.uid()), Some(old.gid()));
        }
        temporary.as_file().set_permissions(old.permissions())?;
    }
    temporary.as_file_mut().write_all(text.as_bytes())?;
    temporary.as_file().sync_all()?;
    last_check()?;
    temporary.persist(real).map(drop).map_err(|error| error.error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_meanwhile_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.yml");
        fs::write(&path, "edited").unwrap();
        assert!(replace(&path, "as read", "fixed").unwrap_err().to_string().contains("changed since"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "edited");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
