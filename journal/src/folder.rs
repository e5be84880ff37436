//! The journal's folder: the marker file that says what it is, and the lock on that file.
//!
//! The marker is created empty before anything else and filled once the store is durable, so an
//! empty marker is a creation that was cut short, and the next open finishes it.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use crate::database::{self, rescue};
use crate::error::StoreError;
use crate::head::{self, Head, HeadFile};
use crate::index::Counters;
use crate::part::JournalId;
use crate::store::Store;
use crate::system::{create_private, random_bytes, sync_dir};
use crate::{Error, restored};

/// The version of everything in the folder.
const FORMAT: u32 = 1;
const MARKER: &str = "reprise-journal";
const MARKER_PREFIX: &str = "reprise journal format ";
/// The marker of a restore or a salvage that has not finished.
const UNFINISHED: &str = "reprise journal unfinished";
/// Names the process that took the lock last.
const HOLDER: &str = "holder";
pub(crate) const STORE: &str = "store";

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
pub(crate) fn open(dir: &Path, mode: Mode, timeout: Duration) -> Result<(Store, File), Error> {
    let not_empty = || Error::NotEmpty { dir: dir.to_owned() };
    let marker = match open_marker(dir, mode != Mode::Existing) {
        Err(Error::NotAJournal { .. }) if mode == Mode::Rebuild => return Err(not_empty()),
        marker => marker?,
    };
    let is_used = || marker.metadata().is_ok_and(|it| it.len() > 0) || dir.join(STORE).exists();
    if mode != Mode::Rebuild || !is_used() {
        lock(dir, &marker, timeout)?;
    }
    if mode != Mode::Rebuild {
        let fresh = !is_filled(dir, &read_marker(dir, &marker)?)?;
        if fresh && mode == Mode::Existing && !dir.join(STORE).exists() {
            return Err(Error::Missing { dir: dir.to_owned() });
        }
        let store = open_store(dir, fresh, timeout)?;
        if fresh {
            fill_marker(&marker, store.journal_id())
                .map_err(|cause| StoreError::Io(cause).at(dir))?;
        }
        return Ok((store, marker));
    }
    if is_used() {
        return Err(not_empty());
    }
    let begun = write_marker(&marker, UNFINISHED).map_err(|cause| StoreError::Io(cause).at(dir));
    let store = begun.and_then(|()| open_store(dir, true, timeout)).inspect_err(|_| clear(dir))?;
    Ok((store, marker))
}

fn open_store(dir: &Path, fresh: bool, timeout: Duration) -> Result<Store, Error> {
    let io = |cause| Error::Io { dir: dir.to_owned(), cause };
    let damaged = |cause: String| StoreError::Damaged(cause).at(dir);
    let path = dir.join(STORE);
    if fresh {
        // The store holds the seeds of open runs, so it is for its owner alone.
        let mut private = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut private, 0o700);
        sync_dir(dir).and_then(|()| private.recursive(true).create(&path)).map_err(io)?;
    }
    let data =
        open_file(&path.join(database::DATA), fresh).map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => {
                damaged(format!("the file {STORE}/{} is missing", database::DATA))
            }
            _ => io(cause),
        })?;
    let slots = head::slots(dir).map_err(io)?;
    let known = match head::newest(slots) {
        Some(known) => known,
        None if fresh => Head::new(random_bytes().map_err(io)?, Counters::EMPTY),
        None => return Err(damaged(format!("the file `{}` is missing or unreadable", head::FILE))),
    };
    record_holder(dir);
    // The lock that sled holds on its data file outlives the store for a moment.
    lock(dir, &data, timeout)?;
    data.unlock().map_err(io)?;

    let head = HeadFile::open(dir, slots).map_err(io)?;
    rescue::prepare(dir, &path);
    let store = Store::open(&path, data, head, known, fresh && slots == [None; 2]);
    rescue::settle(dir, store.is_err());
    let store = store.map_err(|error| error.at(dir))?;
    if fresh {
        sync_dir(&path).and_then(|()| sync_dir(dir)).map_err(io)?;
    }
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

/// Overwrites the marker. Each text is longer than the one that it replaces, so the file is never truncated.
fn write_marker(mut marker: &File, text: &str) -> io::Result<()> {
    marker.rewind()?;
    marker.write_all(format!("{text}\n").as_bytes())?;
    marker.sync_all()
}

/// Removes what an unfinished rebuild has made, the marker last.
pub(crate) fn clear(dir: &Path) {
    fs::remove_dir_all(dir.join(STORE)).ok();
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
        // A head that passes its checksum is of this format, whatever a damaged marker says.
        Some(head) if !text.starts_with(UNFINISHED) => head.journal_id,
        _ if !is_filled(dir, &text)? => return Err(Error::Missing { dir: dir.to_owned() }),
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
        // The root of a fresh volume counts as empty.
        Ok(mut entries) => entries.any(|e| !e.is_ok_and(|e| e.file_name() == "lost+found")),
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
        Err(_) => create_dirs(dir).and_then(|()| open_file(&path, true)).map_err(io),
    }
}

fn read_marker(dir: &Path, marker: &File) -> Result<String, Error> {
    let mut bytes = Vec::new();
    marker.take(128).read_to_end(&mut bytes).map_err(|cause| StoreError::Io(cause).at(dir))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Returns true if the marker names this build's format, and false if it is empty.
fn is_filled(dir: &Path, text: &str) -> Result<bool, Error> {
    if text.is_empty() {
        return Ok(false);
    }
    let format = text.lines().next().and_then(|l| l.strip_prefix(MARKER_PREFIX)?.parse().ok());
    let dir = dir.to_owned();
    match format {
        Some(FORMAT) => Ok(true),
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
    fs::create_dir_all(&dir)?;
    dir.ancestors().skip(1).take(missing).try_for_each(sync_dir)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_held_journal_is_reported_as_in_use() {
        let dir = tempfile::tempdir().unwrap();
        let _held = open(dir.path(), Mode::Create, LOCK_TIMEOUT).unwrap();
        let error = open(dir.path(), Mode::Existing, Duration::from_millis(20)).err().unwrap();
        assert!(matches!(error, Error::InUse { .. }), "{error}");
        assert!(error.to_string().contains(dir.path().to_str().unwrap()));
        assert!(error.to_string().contains(&format!("process {} (`", std::process::id())));
    }
}
