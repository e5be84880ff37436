//! Why a call fails.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use reprise_engine::Hash;

use crate::Removed;
use crate::location::Location;

const RECOVER: &str = "`reprise journal salvage --out NEW_FOLDER` recovers all that can still be \
                       read, or else restore a backup";

/// The journal cannot do what is asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The folder does not exist, or is empty.
    #[error("there is no journal in {dir}")]
    Missing {
        /// The journal's folder.
        dir: PathBuf,
    },
    /// The path holds something else.
    #[error("{dir} is not a journal: {cause}; name a journal, or a new or empty folder")]
    NotAJournal {
        /// The path that was given.
        dir: PathBuf,
        /// What was found there.
        cause: &'static str,
    },
    /// A later version of Reprise wrote the journal.
    #[error(
        "the journal in {dir} has format {found}, and this build reads format {supported}; \
         use a newer Reprise"
    )]
    Newer {
        /// The journal's folder.
        dir: PathBuf,
        /// Its format.
        found: u32,
        /// The format of this build.
        supported: u32,
    },
    /// The journal is open elsewhere.
    #[error(
        "the journal in {dir} is in use by {holder}, and was not free within {waited:?}; \
         try again when that has ended"
    )]
    InUse {
        /// The journal's folder.
        dir: PathBuf,
        /// The process that holds it.
        holder: String,
        /// How long this call waited.
        waited: Duration,
    },
    /// The system refused a read or a write.
    #[error("cannot use the journal in {dir}: {cause}; check its permissions, and free some space")]
    Io {
        /// The journal's folder.
        dir: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The files do not hold what the journal wrote.
    #[error("the journal in {dir} is damaged: {cause}; {RECOVER}")]
    Damaged {
        /// The journal's folder.
        dir: PathBuf,
        /// What is wrong.
        cause: String,
    },
    /// The store lacks commits that were acknowledged.
    #[error(
        "the journal in {dir} has lost its newest data: its store ends at commit {has}, and commit \
         {acknowledged} was acknowledged, so {} commits with {runs} runs are missing; {RECOVER}",
        acknowledged - has
    )]
    Behind {
        /// The journal's folder.
        dir: PathBuf,
        /// The last commit in the store.
        has: u64,
        /// The last commit that was written.
        acknowledged: u64,
        /// How many runs were opened after `has`.
        runs: u64,
    },
    /// A head that was noted earlier is not that of any commit.
    #[error(
        "the journal in {dir} has no commit with the head {head}: it has been rewritten or set \
         back since, or that head is another journal's"
    )]
    NotInHistory {
        /// The journal's folder.
        dir: PathBuf,
        /// The head that was expected.
        head: Hash,
    },
    /// A commit number is past the newest.
    #[error("the journal in {dir} ends at commit {last}")]
    NoSuchCommit {
        /// The journal's folder.
        dir: PathBuf,
        /// Its newest commit.
        last: u64,
    },
    /// A restore or a salvage would have to overwrite something.
    #[error("{dir} is not empty, and nothing is overwritten; name a new or empty folder")]
    NotEmpty {
        /// The folder that was to be filled.
        dir: PathBuf,
    },
    /// A backup cannot be restored.
    #[error("cannot use the backup {name}: {cause}")]
    BadBackup {
        /// The name that it was given by.
        name: String,
        /// What is wrong.
        cause: String,
    },
    /// The journal is [fenced](crate::Journal::fence).
    #[error(
        "the journal in {dir} has moved, and takes no writes; if it has not been used at its new \
         place, `reprise journal cancel-move` lets it go on here"
    )]
    Moved {
        /// The folder that was left behind.
        dir: PathBuf,
    },
    /// The journal is one of several with the same history, and this process is not their leader, or no longer.
    #[error("the journal in {dir} takes no writes here: {cause}")]
    NotLeader {
        /// The journal's folder.
        dir: PathBuf,
        /// Why not.
        cause: String,
    },
    /// The backups are sound, but do not fit what was asked for their [open runs](crate::OpenRuns).
    #[error("the backup {name} {cause}")]
    WrongRestore {
        /// The name that it was given by.
        name: String,
        /// What does not fit.
        cause: &'static str,
    },
    /// A backup cannot be written.
    #[error("cannot write the backup: {0}")]
    Output(io::Error),
    /// No public key of the journal has this id.
    #[error(
        "the journal has no key with the id {kid:?}; `reprise receipt keys` gives each key's `kid`"
    )]
    NoSuchKey {
        /// The id that was given.
        kid: String,
    },
    /// The private key cannot be read or made.
    #[error(
        "cannot use the private key in {file}: {cause}; `reprise receipt rotate` makes a new one"
    )]
    Key {
        /// Its file.
        file: PathBuf,
        /// What is wrong.
        cause: io::Error,
    },
    /// A write failed. It may or may not be there once the journal is opened again.
    #[error(
        "the journal in {dir} takes no more writes after an error: {cause}; check the disk and \
         its free space, then open the journal again and repeat the write"
    )]
    Stopped {
        /// The journal's folder.
        dir: PathBuf,
        /// The first failure.
        cause: String,
    },
    /// The run is known, but its log is gone.
    #[error("the log of run {run:.12} is no longer in the journal: it was {}", removed.cause)]
    Removed {
        /// The run's id.
        run: Hash,
        /// Why and when.
        removed: Removed,
    },
    /// No run's id begins with the prefix.
    #[error(
        "no run in the journal in {dir} has an id that begins with {prefix:?}; \
         list the runs to see their ids"
    )]
    NoSuchRun {
        /// The journal's folder.
        dir: PathBuf,
        /// The prefix, as given.
        prefix: String,
    },
    /// The ids of several runs begin with the prefix.
    #[error(
        "several runs in the journal in {dir} have an id that begins with {prefix:?}, \
         among them {}; give more digits",
        tell_apart(candidates, prefix)
    )]
    Ambiguous {
        /// The journal's folder.
        dir: PathBuf,
        /// The prefix, as given.
        prefix: String,
        /// The lowest few of those ids.
        candidates: Vec<Hash>,
    },
}

fn tell_apart(ids: &[Hash], prefix: &str) -> String {
    let digits = (prefix.len() + 8).clamp(12, 64);
    ids.iter().map(|id| format!("{id:.digits$}")).collect::<Vec<_>>().join(", ")
}

/// A failure of the journal's files. [`at`](Self::at) adds the folder's name, which makes it an [`Error`].
#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("{0}")]
    Damaged(String),
    #[error("the log of run {run} has been removed")]
    Removed { run: Hash, removed: Removed },
    #[error("the store is behind its head")]
    Behind { has: u64, acknowledged: u64, runs: u64 },
}

/// Whether a write has failed for lack of room.
pub(crate) fn is_out_of_space(error: &io::Error) -> bool {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge)
}

impl StoreError {
    /// Why a file that the journal needs does not open.
    pub(crate) fn opening(path: &Path, cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::NotFound => {
                Self::Damaged(format!("the file {} is missing", path.display()))
            }
            _ => cause.into(),
        }
    }

    pub(crate) fn missing_payload(Location { commit, entry }: Location) -> Self {
        Self::Damaged(format!("entry {entry} of commit {commit} has lost its payload"))
    }

    pub(crate) fn at(self, dir: &Path) -> Error {
        let dir = dir.to_owned();
        match self {
            Self::Io(cause) => Error::Io { dir, cause },
            Self::Damaged(cause) => Error::Damaged { dir, cause },
            Self::Removed { run, removed } => Error::Removed { run, removed },
            Self::Behind { has, acknowledged, runs } => {
                Error::Behind { dir, has, acknowledged, runs }
            }
        }
    }
}
