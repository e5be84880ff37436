//! Backups. A backup is a stream of the journal's commits, byte for byte.
//!
//! ```text
//! backup   = magic ‖ version (u32) ‖ position before ‖ position after ‖ commit…         big-endian
//! position = commit (u64) ‖ hash
//! ```
//!
//! The commits must chain from the first position to the second, so a truncated or altered backup is always
//! detected.
//!
//! The backup of a planned move has a magic of its own, and also holds the folder's private files:
//!
//! ```text
//! move  = magic ‖ version (u32) ‖ position before ‖ position after ‖ files ‖ commit…
//! files = length (u32) ‖ postcard list of names and contents ‖ hash of the last head and that list
//! ```

use std::io::{self, ErrorKind, Read, Write};
use std::sync::PoisonError;

use reprise_engine::Hash;

use crate::commit::{self, MOST_BYTES, PREAMBLE};
use crate::error::StoreError;
use crate::moving::{self, Files};
use crate::removal::Unerased;
use crate::{Error, FORMAT, Journal, Position};

const MAGIC: &[u8; 8] = b"\x89RPB\r\n\x1a\n";
const MOVE_MAGIC: &[u8; 8] = b"\x89RPM\r\n\x1a\n";

/// The commits that a backup holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Backup {
    /// The last commit before the backup's first. That is commit 0 for a full backup.
    pub since: Position,
    /// Its last commit.
    pub until: Position,
}

impl Backup {
    /// Whether `file` begins as a backup does.
    pub fn is_backup(mut file: impl Read) -> bool {
        take(&mut file).is_ok_and(|start| [MAGIC, MOVE_MAGIC].contains(&&start))
    }

    /// The commits after one position, up to another.
    pub fn new(since: Position, until: Position) -> Self {
        Self { since, until }
    }

    /// The backup's header: the bytes before its first commit.
    pub fn start(&self) -> Vec<u8> {
        self.start_with(MAGIC)
    }

    fn start_with(&self, magic: &[u8; 8]) -> Vec<u8> {
        let position = |it: Position| [&it.commit.to_be_bytes()[..], &it.head.0].concat();
        [&magic[..], &FORMAT.to_be_bytes(), &position(self.since), &position(self.until)].concat()
    }

    /// The same for the backup of a move, which carries `files`.
    fn start_of_move(&self, files: &[u8]) -> Vec<u8> {
        let length = (files.len() as u32).to_be_bytes();
        [&self.start_with(MOVE_MAGIC)[..], &length, files, &self.digest(files).0].concat()
    }

    fn digest(&self, files: &[u8]) -> Hash {
        Hash::of("reprise journal 2 move", &[&self.until.head.0[..], files].concat())
    }

    /// Reads the files that follow the positions in the backup of a move. `None` means that they are damaged.
    fn read_files(&self, input: &mut impl Read) -> io::Result<Option<Files>> {
        let length = u32::from_be_bytes(take(input)?);
        let mut files = Vec::new();
        input.by_ref().take(length.into()).read_to_end(&mut files)?;
        let is_sound = Hash(take(input)?) == self.digest(&files);
        Ok(postcard::from_bytes(&files).ok().filter(|_| is_sound))
    }
}

/// Copies a backup, checking each commit on the way. `name` is the input's, for messages.
pub fn copy_backup(name: String, input: impl Read, mut out: impl Write) -> Result<Backup, Error> {
    let mut backup = Reader::open(name, input)?;
    let range = backup.range;
    let mut at = backup.range.since;
    out.write_all(&range.start()).map_err(Error::Output)?;
    while at.commit < range.until.commit {
        let bytes = backup.commit()?;
        let commit = at.commit + 1;
        let verified =
            commit::verify(&bytes, commit, at.head).map_err(|error| backup.bad(error))?;
        at = Position { commit, head: verified.commit.hash };
        out.write_all(&bytes).map_err(Error::Output)?;
    }
    backup.finish(at)?;
    out.flush().map(|()| range).map_err(Error::Output)
}

impl Journal {
    /// Writes every commit after `since` to `out`, checking each on the way. Writes go on meanwhile, but an
    /// erasure or a pruning waits for it before it rewrites any file.
    pub fn backup(&self, since: u64, out: impl Write) -> Result<Backup, Error> {
        self.write_backup(since, Backup::start, out)
    }

    /// Writes a whole backup together with the folder's private files, for a planned move. It
    /// [fences](Self::fence) the journal first, so the backup lacks nothing.
    pub fn backup_for_move(&self, out: impl Write) -> Result<Backup, Error> {
        self.fence()?;
        let files = moving::read_files(self.dir(), moving::FOR_A_MOVE)
            .and_then(|files| postcard::to_extend(&files, Vec::new()).map_err(io::Error::other))
            .map_err(|cause| StoreError::Io(cause).at(self.dir()))?;
        self.write_backup(0, |backup| backup.start_of_move(&files), out)
    }

    fn write_backup(
        &self,
        since: u64,
        start: impl FnOnce(&Backup) -> Vec<u8>,
        mut out: impl Write,
    ) -> Result<Backup, Error> {
        let guard = self.removal_lock.read().unwrap_or_else(PoisonError::into_inner);
        // No backup may hold what an earlier erasure lists, even if a full disk has cut that short.
        let (until, unerased) = self
            .read(|snapshot| Ok((snapshot.index.counters.position(), Unerased::of(snapshot)?)))?;
        if unerased.as_ref().is_some_and(Unerased::has_format_1) {
            // Those commits may be rewritten only together with a record that says so.
            drop((guard, unerased));
            self.finish_removals()?;
            return self.write_backup(since, start, out);
        }
        let missing = || Error::NoSuchCommit { dir: self.dir().to_owned(), last: until.commit };
        let since = self.position(since)?.filter(|_| since <= until.commit).ok_or_else(missing)?;
        let mut write = |bytes: &[u8]| out.write_all(bytes).map_err(Error::Output);

        write(&start(&Backup { since, until }))?;
        let mut at = since;
        while at.commit < until.commit {
            let (bytes, next) = self.commit_after(at)?;
            let erased = unerased.as_ref().map(|it| self.guarded(|| it.erased(next.commit)));
            write(&erased.transpose()?.flatten().unwrap_or(bytes))?;
            at = next;
        }
        out.flush().map_err(Error::Output)?;
        Ok(Backup { since, until })
    }

    /// The commit that follows a position, as a backup holds it, and the position that it leads to.
    pub fn commit_after(&self, at: Position) -> Result<(Vec<u8>, Position), Error> {
        let commit = at.commit.saturating_add(1);
        let last = self.head().commit;
        if commit > last {
            return Err(Error::NoSuchCommit { dir: self.dir().to_owned(), last });
        }
        self.read(|snapshot| {
            let bytes = snapshot.whole_commit(commit)?;
            let head = commit::verify(&bytes, commit, at.head)?.commit.hash;
            Ok((bytes, Position { commit, head }))
        })
    }
}

/// A backup that is being read.
pub(super) struct Reader<R> {
    name: String,
    input: R,
    pub(super) range: Backup,
    /// The folder's private files, if this is the backup of a move.
    pub(super) files: Option<Files>,
}

impl<R: Read> Reader<R> {
    pub(super) fn open(name: String, mut input: R) -> Result<Self, Error> {
        let bad = |cause: String| Error::BadBackup { name: name.clone(), cause };
        let mut read = || -> io::Result<_> {
            let magic = take(&mut input).unwrap_or_default();
            if ![MAGIC, MOVE_MAGIC].contains(&&magic) {
                return Ok(Err("it is not a backup of a journal".to_owned()));
            }
            let version = u32::from_be_bytes(take(&mut input)?);
            if !(1..=FORMAT).contains(&version) {
                return Ok(Err(format!(
                    "it has format {version}, and this build reads up to {FORMAT}"
                )));
            }
            let mut position = || -> io::Result<_> {
                let commit = u64::from_be_bytes(take(&mut input)?);
                Ok(Position { commit, head: Hash(take(&mut input)?) })
            };
            let range = Backup { since: position()?, until: position()? };
            if magic == *MAGIC {
                return Ok(Ok((range, None)));
            }
            let files = range.read_files(&mut input)?;
            let damaged = || "the files that it carries are damaged".to_owned();
            Ok(files.map(|files| (range, Some(files))).ok_or_else(damaged))
        };
        let (range, files) = read().unwrap_or_else(|error| Err(unreadable(&error))).map_err(bad)?;
        Ok(Self { name, input, range, files })
    }

    pub(super) fn bad(&self, cause: impl ToString) -> Error {
        Error::BadBackup { name: self.name.clone(), cause: cause.to_string() }
    }

    pub(super) fn wrong_restore(&self, cause: &'static str) -> Error {
        Error::WrongRestore { name: self.name.clone(), cause }
    }

    /// The bytes of the next commit, not yet checked.
    pub(super) fn commit(&mut self) -> Result<Vec<u8>, Error> {
        let prefix: [u8; 4] =
            take(&mut self.input).map_err(|error| self.bad(unreadable(&error)))?;
        let length = u32::from_be_bytes(prefix) as usize;
        if !(PREAMBLE..=MOST_BYTES).contains(&length) {
            return Err(self.bad(format_args!("it has a commit of {length} bytes")));
        }
        let mut bytes = vec![0; length];
        bytes[..4].copy_from_slice(&prefix);
        self.input.read_exact(&mut bytes[4..]).map_err(|error| self.bad(unreadable(&error)))?;
        Ok(bytes)
    }

    /// Checks that the commits have led to `reached`, and that nothing follows them.
    pub(super) fn finish(mut self, reached: Position) -> Result<(), Error> {
        match take::<1>(&mut self.input) {
            _ if reached != self.range.until => Err(self.bad("its commits do not reach its head")),
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ok(()),
            Err(error) => Err(self.bad(error)),
            Ok(_) => Err(self.bad("stray bytes follow its last commit")),
        }
    }
}

fn take<const N: usize>(input: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes).map(|()| bytes)
}

fn unreadable(error: &io::Error) -> String {
    if error.kind() == ErrorKind::UnexpectedEof {
        "it is cut short".into()
    } else {
        error.to_string()
    }
}
