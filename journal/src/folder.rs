//! The journal's folder: the marker file that says what it is, and the lock on that file.
//!
//! The marker is created empty before anything else and filled once the store is durable, so an
//! empty marker is a creation that was cut short, and the next open finishes it.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use crate::database::rescue;
use crate::error::StoreError;
use crate::head::{self, Head};
use crate::part::JournalId;
use crate::store::{self, Limits, OpenStore};
use crate::system::{create_guarded_dir, create_private, random_bytes, sync_dir};
use crate::{Error, FORMAT, migration, restored};

const MARKER: &str = "reprise-journal";
const MARKER_PREFIX: &str = "reprise journal format ";
/// The marker of a restore or a salvage that has not finished.
const UNFINISHED: &str = "reprise journal unfinished";
/// Names the process that took the lock last.
const HOLDER: &str = "holder";

/// How long an open waits for another holder of the journal.
pub(crate) const LOCK_TIMEOUT: Duration = Duration::from_secs(5);
const RETRY: Duration = Duration::from_millis(2);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Existing,
    /// An existing one, or else a new one.
    Create,
    /// Only a new one, which is no journal until [`fill_marker`].
    Rebuild,
}

/// Opens the store in `dir`. The journal is held until the marker given with it is dropped.
pub(crate) fn open(
    dir: &Path,
    mode: Mode,
    timeout: Duration,
    limits: Limits,
) -> Result<(OpenStore, File), Error> {
    let not_empty = || Error::NotEmpty { dir: dir.to_owned() };
    let marker = match open_marker(dir, mode != Mode::Existing) {
        Err(Error::NotAJournal { .. }) if mode == Mode::Rebuild => return Err(not_empty()),
        marker => marker?,
    };
    let has_store = || dir.join(store::FOLDER).exists() || dir.join(migration::OLD_STORE).exists();
    let is_used = || marker.metadata().is_ok_and(|it| it.len() > 0) || has_store();
    if mode != Mode::Rebuild || !is_used() {
        lock(dir, &marker, timeout)?;
    }
    if mode == Mode::Rebuild {
        if is_used() {
            return Err(not_empty());
        }
        let begun = write_marker(&marker, UNFINISHED).map_err(StoreError::Io);
        let store = begun.and_then(|()| open_store(dir, &marker, None, limits));
        return Ok((store.inspect_err(|_| clear(dir)).map_err(|error| error.at(dir))?, marker));
    }
    let format = format_of(dir, &read_marker(dir, &marker)?)?;
    if format.is_none() && mode == Mode::Existing && !has_store() {
        return Err(Error::Missing { dir: dir.to_owned() });
    }
    let store = open_store(dir, &marker, format, limits).map_err(|error| error.at(dir))?;
    if format.is_none() {
        fill_marker(&marker, store.journal_id).map_err(|cause| StoreError::Io(cause).at(dir))?;
    }
    Ok((store, marker))
}

/// `format` is the one that the marker names. Without one, the journal may be new.
fn open_store(
    dir: &Path,
    marker: &File,
    format: Option<u32>,
    limits: Limits,
) -> Result<OpenStore, StoreError> {
    let known = head::newest(head::slots(dir)?);
    let is_old = dir.join(migration::OLD_STORE).exists() && !dir.join(store::FOLDER).exists();
    if known.is_none() && format.is_none() && !is_old {
        record_holder(dir);
        return OpenStore::create(dir, random_bytes()?, limits);
    }
    let no_head = || format!("the file `{}` is missing or unreadable", head::FILE);
    let known = known.ok_or_else(|| StoreError::Damaged(no_head()))?;
    if format == Some(1) || (format.is_none() && is_old) {
        migration::migrate(dir, known, limits)?;
        fill_marker(marker, known.journal_id)?;
    }
    let store = OpenStore::open(dir, known, limits)?;
    record_holder(dir);
    migration::clean_up(dir, marker)?;
    Ok(store)
}

fn lock(dir: &Path, file: &File, timeout: Duration) -> Result<(), Error> {
    let deadline = Instant::now() + timeout;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(()),
            Err(TryLockError::Error(cause)) => return Err(StoreError::Io(cause).at(dir)),
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => thread::sleep(RETRY),
            Err(TryLockError::WouldBlock) => {
                let holder = fs::read_to_string(dir.join(HOLDER)).ok().filter(|it| !it.is_empty());
                let holder = holder.unwrap_or_else(|| "another process".to_owned());
                return Err(Error::InUse { dir: dir.to_owned(), holder, waited: timeout });
            }
        }
    }
}

/// Records who holds the journal. It only improves an error message, so a failure does not matter.
/// The arguments are left out, because they can hold a password.
fn record_holder(dir: &Path) {
    let program = std::env::current_exe().unwrap_or_default();
    let program = program.file_name().unwrap_or_default().display();
    let holder = format!("process {} (`{program}`)", std::process::id());
    create_private(&dir.join(HOLDER)).and_then(|mut file| file.write_all(holder.as_bytes())).ok();
}

/// Whether `dir` is the folder of a journal.
pub fn is_journal_folder(dir: &Path) -> bool {
    dir.join(MARKER).is_file()
}

/// Writes the marker file, which makes the folder a journal. Its second line is a spare copy of the journal
/// id.
pub(crate) fn fill_marker(marker: &File, journal_id: JournalId) -> io::Result<()> {
    write_marker(marker, &format!("{MARKER_PREFIX}{FORMAT}\n{}", hex::encode(journal_id)))
}

/// Overwrites the marker. No text is shorter than the one that it replaces, so the file is never truncated.
fn write_marker(mut marker: &File, text: &str) -> io::Result<()> {
    marker.rewind()?;
    marker.write_all(format!("{text}\n").as_bytes())?;
    marker.sync_all()
}

/// Removes what an unfinished rebuild has made, the marker last.
pub(crate) fn clear(dir: &Path) {
    fs::remove_dir_all(dir.join(store::FOLDER)).ok();
    for file in [head::FILE, rescue::FILE, restored::FILE, HOLDER, MARKER] {
        fs::remove_file(dir.join(file)).ok();
    }
}

/// What a salvage needs of a journal that it does not open.
pub(crate) struct DamagedFolder {
    pub(crate) journal_id: JournalId,
    pub(crate) head: Option<Head>,
    pub(crate) _lock: Option<File>,
}

/// Reads the small files of a journal, either of which may be damaged, and writes nothing.
pub(crate) fn read_damaged(dir: &Path) -> Result<DamagedFolder, Error> {
    let marker = File::open(dir.join(MARKER)).ok();
    let read = |marker| lock(dir, marker, LOCK_TIMEOUT).and_then(|()| read_marker(dir, marker));
    let text = marker.as_ref().map(read).transpose()?.unwrap_or_default();
    let head = head::newest(head::slots(dir).map_err(|cause| StoreError::Io(cause).at(dir))?);
    let spare = || hex::decode(text.lines().nth(1)?).ok()?.try_into().ok();
    let journal_id = match head {
        // A head that passes its checksum is of a format that this build reads, whatever a damaged marker says.
        Some(head) if !text.starts_with(UNFINISHED) => head.journal_id,
        _ if format_of(dir, &text)?.is_none() => {
            return Err(Error::Missing { dir: dir.to_owned() });
        }
        _ => spare().ok_or_else(|| Error::NotAJournal {
            dir: dir.to_owned(),
            cause: "its files `head` and `reprise-journal` are both damaged",
        })?,
    };
    Ok(DamagedFolder { journal_id, head, _lock: marker })
}

fn open_file(path: &Path, create: bool) -> io::Result<File> {
    File::options().read(true).write(true).create(create).truncate(false).open(path)
}

/// What a system puts in a fresh volume, or in a folder that has been looked at. The folder still counts as empty.
const OF_THE_SYSTEM: [&str; 4] = ["lost+found", ".DS_Store", "desktop.ini", "Thumbs.db"];

/// Opens the marker, or creates it in a folder that holds nothing else.
fn open_marker(dir: &Path, create: bool) -> Result<File, Error> {
    let io = |cause| Error::Io { dir: dir.to_owned(), cause };
    let other = |cause| Error::NotAJournal { dir: dir.to_owned(), cause };
    if dir.as_os_str().is_empty() {
        return Err(io(io::Error::new(ErrorKind::InvalidInput, "the folder's name is empty")));
    }
    // The folder is listed before the marker is opened. Another process that creates the journal writes the
    // marker first, so if the listing shows its files, the marker is there too.
    let occupied = match fs::read_dir(dir) {
        Ok(mut entries) => entries
            .any(|e| !e.is_ok_and(|e| OF_THE_SYSTEM.iter().any(|&name| e.file_name() == name))),
        Err(cause) if cause.kind() == ErrorKind::NotFound => false,
        Err(cause) if cause.kind() == ErrorKind::NotADirectory => {
            return Err(other("it is not a folder"));
        }
        Err(cause) => return Err(io(cause)),
    };
    let path = dir.join(MARKER);
    match open_file(&path, false) {
        Ok(marker) => Ok(marker),
        Err(cause) if cause.kind() == ErrorKind::IsADirectory => Err(other("it holds other files")),
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(io(cause)),
        Err(_) if occupied => Err(other("it holds other files")),
        Err(_) if !create => Err(Error::Missing { dir: dir.to_owned() }),
        Err(_) => create_marker(dir).map_err(io),
    }
}

/// Its name is durable before any other is made. Otherwise a power cut could leave a folder of unknown files.
fn create_marker(dir: &Path) -> io::Result<File> {
    create_dirs(dir)?;
    let marker = open_file(&dir.join(MARKER), true)?;
    sync_dir(dir).map(|()| marker)
}

fn read_marker(dir: &Path, marker: &File) -> Result<String, Error> {
    let mut bytes = Vec::new();
    marker.take(128).read_to_end(&mut bytes).map_err(|cause| StoreError::Io(cause).at(dir))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The format that a marker names, or `None` if it is empty. A power cut can leave it with its length and only zeros.
fn format_of(dir: &Path, text: &str) -> Result<Option<u32>, Error> {
    if text.bytes().all(|byte| byte == 0) {
        return Ok(None);
    }
    let format = text.lines().next().and_then(|l| l.strip_prefix(MARKER_PREFIX)?.parse().ok());
    let dir = dir.to_owned();
    match format {
        Some(1..=FORMAT) => Ok(format),
        Some(found) if found > FORMAT => Err(Error::Newer { dir, found, supported: FORMAT }),
        _ if text.starts_with(UNFINISHED) => {
            Err(Error::NotAJournal { dir, cause: "a restore or a salvage into it did not finish" })
        }
        _ => Err(Error::NotAJournal { dir, cause: "its `reprise-journal` file names no format" }),
    }
}

/// Creates `dir` and its missing parents, each durably.
fn create_dirs(dir: &Path) -> io::Result<()> {
    let dir = std::path::absolute(dir)?;
    let missing = dir.ancestors().take_while(|folder| !folder.exists()).count();
    create_guarded_dir(&dir)?;
    dir.ancestors().skip(1).take(missing).try_for_each(sync_dir)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_held_journal_is_reported_as_in_use() {
        let dir = tempfile::tempdir().unwrap();
        let _held = open(dir.path(), Mode::Create, LOCK_TIMEOUT, Limits::default()).unwrap();
        let error = open(dir.path(), Mode::Existing, Duration::from_millis(20), Limits::default())
            .err()
            .unwrap();
        assert!(matches!(error, Error::InUse { .. }), "{error}");
        assert!(error.to_string().contains(dir.path().to_str().unwrap()));
        assert!(error.to_string().contains(&format!("process {} (`", std::process::id())));
    }
}
