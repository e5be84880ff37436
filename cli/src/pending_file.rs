//! A file that takes its name only once it is whole. Until then it has no name at all, or on Windows one that goes
//! with the process, so a command that is killed leaves nothing behind.

use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use reprise_journal::system;
use tempfile::TempPath;

pub(crate) struct PendingFile {
    file: File,
    path: PathBuf,
    is_private: bool,
}

impl PendingFile {
    /// A file that is to become `path`. A private one is for its owner alone.
    pub(crate) fn create(path: &Path, is_private: bool) -> io::Result<Self> {
        let file = tempfile::tempfile_in(folder_of(path))?;
        // Only on Linux can this very file get the name.
        #[cfg(target_os = "linux")]
        if is_private {
            file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
        }
        Ok(Self { file, path: path.to_owned(), is_private })
    }

    pub(crate) fn file(&self) -> &File {
        &self.file
    }

    /// Gives the file its name, unless another file has it.
    pub(crate) fn publish(self) -> io::Result<()> {
        Ok(self.named()?.persist_noclobber(&self.path)?)
    }

    /// Gives the file its name, in place of any file that has it.
    pub(crate) fn publish_replacing(self) -> io::Result<()> {
        Ok(self.named()?.persist(&self.path)?)
    }

    /// The file under a temporary name that is not hidden. Linux can give a name to an open file.
    /// Elsewhere, and on a file system that cannot, its bytes are copied.
    fn named(&self) -> io::Result<TempPath> {
        let name_it = |path: &Path| self.link(path).or_else(|_| self.copy(path));
        let mut names = tempfile::Builder::new();
        names.prefix("reprise-").suffix(".partial");
        Ok(names.make_in(folder_of(&self.path), name_it)?.into_temp_path())
    }

    #[cfg(target_os = "linux")]
    fn link(&self, path: &Path) -> io::Result<()> {
        use rustix::fs::{AtFlags, CWD, linkat};
        let open_file = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&self.file));
        Ok(linkat(CWD, open_file, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }

    #[cfg(not(target_os = "linux"))]
    fn link(&self, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn copy(&self, path: &Path) -> io::Result<()> {
        let copy = if self.is_private {
            system::create_new_private(path)
        } else {
            File::create_new(path)
        }?;
        let fill = |mut copy: File| {
            let mut original = &self.file;
            original.rewind()?;
            io::copy(&mut original, &mut copy)?;
            copy.sync_all()
        };
        fill(copy).inspect_err(|_| drop(std::fs::remove_file(path)))
    }
}

/// The folder that holds `path`.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn nothing_is_in_the_folder_until_the_file_is_published() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("whole");
        let pending = PendingFile::create(&path, true).unwrap();
        pending.file().write_all(b"bytes").unwrap();
        assert_eq!(folder.path().read_dir().unwrap().count(), usize::from(cfg!(windows)));

        let copy = folder.path().join("copy");
        pending.copy(&copy).unwrap();
        pending.publish().unwrap();
        assert_eq!([&path, &copy].map(|file| std::fs::read(file).unwrap()), [b"bytes"; 2]);

        assert!(PendingFile::create(&path, true).unwrap().publish().is_err());
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }

    /// macOS always copies, and its unnamed files are for their owner alone.
    #[cfg(unix)]
    #[test]
    fn a_copy_has_the_usual_permissions_unless_it_is_private() {
        use std::os::unix::fs::PermissionsExt;

        let folder = tempfile::tempdir().unwrap();
        let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
        let usual = folder.path().join("usual");
        File::create(&usual).unwrap();
        for (is_private, expected) in [(true, 0o600), (false, mode(&usual))] {
            let path = folder.path().join(is_private.to_string());
            let pending = PendingFile::create(&path, is_private).unwrap();
            pending.file().set_permissions(PermissionsExt::from_mode(0o600)).unwrap();
            pending.copy(&path).unwrap();
            assert_eq!(mode(&path), expected);
        }
    }
}
