//! The numbered folders that hold a journal's stores and tables. A folder that is no longer needed is deleted when its
//! last reader has let go of it.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;
use std::{fs, io};

use crate::system;

/// The kinds of folder, which begin their names.
pub(crate) const COMMITS: &str = "commits";
pub(crate) const TABLE: &str = "index";

/// The folder that holds the others.
pub(crate) struct Folders {
    dir: PathBuf,
    next_number: AtomicU64,
    /// The folders that are to be deleted, each with a handle that lives for as long as it is in use.
    retired: Mutex<Vec<(PathBuf, Weak<()>)>>,
}

/// One database's folder. In a struct it must come after the database, so that it is dropped later.
pub(crate) struct Folder {
    pub(crate) number: u64,
    pub(crate) path: PathBuf,
    /// A new folder is deleted unless it is [kept](Self::keep), so a failure leaves nothing behind.
    is_kept: AtomicBool,
    in_use: Arc<()>,
}

impl Folder {
    pub(crate) fn keep(&self) {
        self.is_kept.store(true, Ordering::Relaxed);
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if !*self.is_kept.get_mut() {
            system::remove_dir(&self.path).ok();
        }
    }
}

impl Folders {
    pub(crate) fn new(dir: &Path) -> io::Result<Self> {
        let highest = list(dir)?.into_iter().map(|(number, _)| number).max().unwrap_or(0);
        Ok(Self {
            dir: dir.to_owned(),
            next_number: (highest + 1).into(),
            retired: Mutex::default(),
        })
    }

    pub(crate) fn dir(&self) -> &Path {
        &self.dir
    }

    pub(crate) fn existing(&self, kind: &str, number: u64) -> Folder {
        let path = self.dir.join(format!("{kind}-{number}"));
        Folder { number, path, is_kept: true.into(), in_use: Arc::new(()) }
    }

    /// A name that no folder has had.
    pub(crate) fn unused(&self, kind: &str) -> Folder {
        let mut folder = self.existing(kind, self.next_number.fetch_add(1, Ordering::Relaxed));
        folder.is_kept = false.into();
        folder
    }

    pub(crate) fn retire(&self, folder: &Folder) {
        folder.is_kept.store(false, Ordering::Relaxed);
        let mut retired = self.retired.lock().unwrap_or_else(PoisonError::into_inner);
        retired.retain(|(path, _)| path.exists());
        retired.push((folder.path.clone(), Arc::downgrade(&folder.in_use)));
    }

    /// Retires a folder that nobody reads.
    pub(crate) fn retire_unused(&self, path: PathBuf) {
        if system::remove_dir(&path).is_err() {
            self.retired.lock().unwrap_or_else(PoisonError::into_inner).push((path, Weak::new()));
        }
    }

    /// Waits until every retired folder is gone. The caller must not be reading one.
    pub(crate) fn wait_for_retired(&self) -> io::Result<()> {
        let retired = self.retired.lock().unwrap_or_else(PoisonError::into_inner).clone();
        for (path, in_use) in retired {
            while in_use.strong_count() > 0 {
                std::thread::sleep(Duration::from_millis(1));
            }
            system::remove_dir(&path)?;
        }
        system::sync_dir(&self.dir)
    }

    /// Deletes the folders that a crash has left behind.
    pub(crate) fn remove_all_but(&self, wanted: &[u64]) -> io::Result<()> {
        let mut others =
            list(&self.dir)?.into_iter().filter(|(number, _)| !wanted.contains(number));
        others.try_for_each(|(_, path)| system::remove_dir(&path))
    }
}

/// The numbered folders in `dir`, of which there are none if it is missing.
pub(crate) fn list(dir: &Path) -> io::Result<Vec<(u64, PathBuf)>> {
    let entries = match fs::read_dir(dir) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?.collect::<io::Result<Vec<_>>>()?,
    };
    let numbered = |entry: &fs::DirEntry| {
        let number = entry.file_name().to_str()?.split_once('-')?.1.parse().ok()?;
        Some((number, entry.path()))
    };
    Ok(entries.iter().filter_map(numbered).collect())
}
