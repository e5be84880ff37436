//! A journal as the command line's commands use it. Only one process can have a journal open, so a
//! command either opens it ([`LocalJournal`]) or calls the service that holds it ([`RemoteJournal`]).
//!
//! The calls are encoded with postcard, and are private to one version of Reprise.

mod error;
mod local;
mod played;
mod remote;

use std::io::Write;

use reprise_core::log::{Header, SealedLog, UnverifiedLog, binary};
use reprise_core::{GameInfo, Hash, limits};
use reprise_journal::{
    Checked, Filter, Judgement, NewRejection, Origin, Position, PublicKey, Rejection, RunInfo,
    Stored,
};
use reprise_verifier::custody::Witness;
use reprise_verifier::receipt::{self, KeySet};
use reprise_verifier::{Assurance, Pace, Report};

pub use self::error::{Cause, Error, ImportError};
pub use self::local::LocalJournal;
pub use self::remote::{RemoteJournal, Transport};
use crate::status::Status;

/// What a call gives.
pub type Result<T> = std::result::Result<T, Error>;
/// What became of each log of a write.
pub type WriteResults = Vec<std::result::Result<Stored, ImportError>>;
/// A run, and the verdict that it was stored with.
pub type Listed = (RunInfo, Option<Judgement>);

/// From one list of methods, writes the trait, its implementation for a remote journal, and the
/// function with which a service answers those calls.
macro_rules! calls {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $kind:ty),*) -> $answer:ty;)*) => {
        /// A journal, in this process or behind a service.
        pub trait JournalAccess: Send + Sync {
            $($(#[$doc])* fn $name(&self, $($argument: $kind),*) -> Result<$answer>;)*

            /// Stores logs that have passed. A service judges them again, by its own rules.
            fn accept(&self, logs: &[(SealedLog, Judgement)]) -> Result<WriteResults> {
                let logs = logs.iter().map(|(log, _)| binary::write(log));
                in_batches(logs, Vec::len, |batch| self.import(batch))
            }

            /// Writes the commits after `since` to `out`, and gives the last of them.
            fn backup(&self, since: u64, out: &mut dyn Write) -> Result<Position>;
        }

        impl<T: Transport> JournalAccess for RemoteJournal<T> {
            $(fn $name(&self, $($argument: $kind),*) -> Result<$answer> {
                self.call(stringify!($name), &($($argument,)*))
            })*

            fn backup(&self, since: u64, out: &mut dyn Write) -> Result<Position> {
                self.transport.backup(since, out)
            }
        }

        /// Answers a call that a [`RemoteJournal`] has sent.
        pub fn answer(local: &LocalJournal, call: &str, body: &[u8]) -> crate::error::Result<Vec<u8>> {
            match call {
                $(stringify!($name) => {
                    let ($($argument,)*) = remote::decode_arguments(body)?;
                    remote::encode_answer(&local.$name($($argument),*))
                })*
                _ => Err(crate::error::Error::not_found("no_such_route", "the service has no such call")),
            }
        }
    };
}

calls! {
    /// The one run whose id begins with `prefix`.
    fn find(prefix: String) -> RunInfo;
    /// The run with this id, if there is one.
    fn info(run: Hash) -> Option<Listed>;
    /// The runs that pass `filter`, in the order opened.
    fn list(filter: Filter) -> Vec<Listed>;
    /// Each run as a binary log.
    fn logs(runs: Vec<RunInfo>) -> Vec<Result<Vec<u8>>>;
    /// Whether a run's seed is still a secret from its players.
    fn is_withheld(run: Hash) -> bool;
    /// Whether another attempt with the same seed was opened before this refereed one ended.
    fn is_seed_exposed(run: Hash) -> bool;
    /// The pace with which a paced ticket was accepted.
    fn pace(run: Hash) -> Option<Pace>;
    /// Where a run stands, even if its log is gone.
    fn status(run: RunInfo) -> Status;
    /// How many runs there are.
    fn count() -> u64;
    /// The newest commit.
    fn head() -> Position;
    /// The journal's head as of a commit, if it has come that far.
    fn position(commit: u64) -> Option<Position>;
    /// The commit that has this head.
    fn commit_of(head: Hash) -> u64;
    /// Judges binary logs, and stores those that pass.
    fn import(logs: Vec<Vec<u8>>) -> WriteResults;
    /// Opens a run that no service holds, such as one of `reprise play`.
    fn open_played(header: Header) -> ();
    /// Appends events to a run from `open_played`, if its head is `expected`. `batch` is a binary
    /// log of the run's header and the new events. If it has a seal, the whole run is verified, and
    /// the verdict is stored and returned.
    fn append_played(expected: Hash, batch: Vec<u8>) -> Option<Judgement>;
    /// Keeps logs as evidence. See also [`in_batches`].
    fn reject(logs: Vec<NewRejection>) -> WriteResults;
    /// The rejection with this number.
    fn rejection(number: u64) -> Option<Rejection>;
    /// The bytes of a rejected log, if they are kept.
    fn evidence(rejection: Rejection) -> Option<Vec<u8>>;
    /// Checks a module or a content pack, and stores it.
    fn add_game(file: Vec<u8>) -> (GameInfo, Stored);
    /// Every stored game, by name and then by version.
    fn games() -> Vec<GameInfo>;
    /// The file of a stored game.
    fn game_file(game: GameInfo) -> Vec<u8>;
    /// Checks the whole journal.
    fn check(expect: Option<Hash>) -> Checked;
    /// Every public key that is not revoked, oldest first.
    fn public_keys() -> Vec<PublicKey>;
    /// Every public key that is revoked.
    fn revoked_keys() -> Vec<PublicKey>;
    /// Stops trusting a key. If it is the one that signs, a new one is made.
    fn revoke_key(kid: String) -> ();
    /// The public half of the key that signs, which is made if there is none, or if `rotate`.
    fn signing_key(rotate: bool) -> PublicKey;
    /// The id and the receipt of the run that `prefix` names, from playing it again.
    fn receipt(prefix: String) -> (Hash, String);
    /// The claims of a run's receipt as JSON, from playing it again, or why it gets no receipt.
    /// Nothing is signed, so no key is needed or made.
    fn receipt_claims(run: RunInfo) -> Result<String>;
}

/// Splits `items` into batches that fit a service's limit on a request, and makes a call for each.
pub fn in_batches<T, A>(
    items: impl IntoIterator<Item = T>,
    size: impl Fn(&T) -> usize,
    mut call: impl FnMut(Vec<T>) -> Result<Vec<A>>,
) -> Result<Vec<A>> {
    let mut items = items.into_iter().peekable();
    let mut answers = Vec::new();
    while items.peek().is_some() {
        let mut batch = Vec::new();
        let mut bytes = 0;
        while let Some(item) = items.next_if(|_| bytes < limits::RUN_BYTES / 2) {
            bytes += size(&item) + 4096;
            batch.push(item);
        }
        answers.extend(call(batch)?);
    }
    Ok(answers)
}

/// A report in the form that the journal stores. The outcome is left out, because a log that passes
/// already holds it in its seal.
pub fn judgement(report: &Report) -> Judgement {
    let mut judgement = Judgement::default();
    judgement.verdict = report.verdict.to_string();
    judgement.assurance = report.assurance.to_string();
    judgement.scores = report.scores.clone();
    judgement.at = report.at;
    judgement.code = report.code.clone();
    judgement.message = report.message.clone();
    judgement
}

/// A journal's public keys, to check receipts with.
pub fn key_set(keys: &[PublicKey]) -> Result<KeySet> {
    let read = |key: &PublicKey| {
        let read = receipt::PublicKey::from_bytes(&key.bytes);
        read.map_err(|error| Error::fault(format_args!("the key {}: {error}", key.kid)))
    };
    keys.iter().map(read).collect()
}

impl dyn JournalAccess + '_ {
    /// One run as a binary log.
    pub fn bytes(&self, run: &RunInfo) -> Result<Vec<u8>> {
        self.logs(vec![run.clone()])?.pop().ok_or_else(|| Error::fault("no log came back"))?
    }
}

impl Witness for &dyn JournalAccess {
    type Error = Error;

    fn ended(&self, run: Hash) -> Result<Option<(Hash, Assurance)>> {
        let held = self.info(run)?.filter(|(info, _)| info.origin == Origin::Opened);
        Ok(held.and_then(|(info, judgement)| Some((info.head, judgement?.assurance.parse().ok()?))))
    }

    fn pace(&self, run: Hash) -> Result<Option<Pace>> {
        JournalAccess::pace(*self, run)
    }

    fn is_seed_exposed(&self, run: Hash) -> Result<bool> {
        JournalAccess::is_seed_exposed(*self, run)
    }

    fn is_removed(&self, run: Hash) -> Result<bool> {
        Ok(self.info(run)?.is_some_and(|(info, _)| info.removed.is_some()))
    }

    fn log(&self, run: Hash) -> Result<Option<(UnverifiedLog, bool)>> {
        let Some((info, _)) = self.info(run)? else { return Ok(None) };
        let unverified = binary::read(&self.bytes(&info)?, 0).map_err(Error::fault)?;
        let was_in_custody = info.origin == Origin::Opened && unverified.header.custody.is_some();
        Ok(Some((unverified, was_in_custody)))
    }
}
