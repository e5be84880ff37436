//! A journal as the command line uses it: opened in this process, or through the service that holds
//! it. The calls between the two are private to one version of Reprise.

mod failure;
mod local;
mod played;
mod status;

use std::io::Write;

use reprise_core::log::{Draft, Header, Log, binary};
use reprise_core::{Hash, limits};
use reprise_journal::{
    Checked, Filter, Judgement, Origin, Position, PublicKey, Rejected, Rejection, RunInfo, Stored,
};
use reprise_verifier::custody::Witness;
use reprise_verifier::receipt::{self, KeySet};
use reprise_verifier::{Assurance, Report};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::failure::{Denied, Failure};
pub use self::local::Local;
pub use self::status::Status;
use crate::Client;
use crate::problem::Problem;

/// What a call gives.
pub type Result<T> = std::result::Result<T, Failure>;
/// What became of each log of a write.
pub type Fates = Vec<std::result::Result<Stored, Denied>>;
/// A run, and the verdict that it was stored with.
pub type Listed = (RunInfo, Option<Judgement>);

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Writes the trait, the service's side and the client's side from one list.
macro_rules! calls {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $kind:ty),*) -> $answer:ty;)*) => {
        /// A journal, here or behind a service.
        pub trait Archive: Send + Sync {
            $($(#[$doc])* fn $name(&self, $($argument: $kind),*) -> Result<$answer>;)*

            /// Stores logs that have passed. A service judges them again, by its own rules.
            fn accept(&self, logs: &[(Log, Judgement)]) -> Result<Fates> {
                let logs = logs.iter().map(|(log, _)| binary::write(log));
                in_parcels(logs, Vec::len, |parcel| self.import(parcel))
            }

            /// Writes the commits after `since` to `out`, and gives the last of them.
            fn backup(&self, since: u64, out: &mut dyn Write) -> Result<Position>;
        }

        pub(crate) fn answer(local: &Local, call: &str, body: &[u8]) -> crate::problem::Result<Vec<u8>> {
            match call {
                $(stringify!($name) => {
                    let ($($argument,)*) = arguments(body)?;
                    let answer = postcard::to_allocvec(&local.$name($($argument),*));
                    answer.map_err(|error| Problem::internal("internal_error", error))
                })*
                _ => Err(Problem::not_found("no_such_route", "the service has no such call")),
            }
        }

        impl Archive for Client {
            $(fn $name(&self, $($argument: $kind),*) -> Result<$answer> {
                ask(self, stringify!($name), &($($argument,)*))
            })*

            fn backup(&self, since: u64, out: &mut dyn Write) -> Result<Position> {
                self.download_backup(since, out)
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
    /// How many runs there are.
    fn count() -> u64;
    /// The newest commit.
    fn head() -> Position;
    /// The journal's head as of a commit, if it has come that far.
    fn position(commit: u64) -> Option<Position>;
    /// The commit that has this head.
    fn commit_of(head: Hash) -> u64;
    /// Judges binary logs, and stores those that pass.
    fn import(logs: Vec<Vec<u8>>) -> Fates;
    /// Opens a run that is in no custody, to be played a command at a time.
    fn open_played(header: Header) -> ();
    /// Adds to such a run, if its head is `expected`. `stretch` is a binary log of its header and the
    /// new events. With a seal, the whole run is judged, and the verdict is stored and given back.
    fn append_played(expected: Hash, stretch: Vec<u8>) -> Option<Judgement>;
    /// Keeps logs as evidence. See also [`in_parcels`].
    fn reject(logs: Vec<Rejected>) -> Fates;
    /// The rejection with this number.
    fn rejection(number: u64) -> Option<Rejection>;
    /// The bytes of a rejected log, if they are kept.
    fn evidence(rejection: Rejection) -> Option<Vec<u8>>;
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

fn arguments<T: DeserializeOwned>(body: &[u8]) -> crate::problem::Result<T> {
    let unreadable = |error| Problem::bad_request("bad_request", error);
    match postcard::take_from_bytes::<&str>(body).map_err(unreadable)? {
        (VERSION, rest) => postcard::from_bytes(rest).map_err(unreadable),
        (other, _) => Err(Problem::bad_request(
            "other_version",
            format_args!("the service is Reprise {VERSION}, and the command is {other:.20}"),
        )),
    }
}

fn ask<T: DeserializeOwned>(client: &Client, call: &str, arguments: &impl Serialize) -> Result<T> {
    let body = postcard::to_allocvec(&(VERSION, arguments)).map_err(Failure::fault)?;
    let answer = client.post_bytes(&format!("/v1/journal/{call}"), &body)?;
    postcard::from_bytes(&answer).map_err(Failure::fault)?
}

/// Makes a call for each few of `items`, so that none is past a service's limit.
pub fn in_parcels<T, A>(
    items: impl IntoIterator<Item = T>,
    size: impl Fn(&T) -> usize,
    mut call: impl FnMut(Vec<T>) -> Result<Vec<A>>,
) -> Result<Vec<A>> {
    let (mut items, mut answers) = (items.into_iter().peekable(), Vec::new());
    while items.peek().is_some() {
        let (mut parcel, mut bytes) = (Vec::new(), 0);
        while let Some(item) = items.next_if(|_| bytes < limits::RUN_BYTES / 2) {
            bytes += size(&item) + 4096;
            parcel.push(item);
        }
        answers.extend(call(parcel)?);
    }
    Ok(answers)
}

/// A report as the journal records it. The outcome is left out: a run that passes has it as its claim.
pub fn judgement(report: &Report) -> Judgement {
    let mut judgement = Judgement::default();
    (judgement.verdict, judgement.assurance) =
        (report.verdict.to_string(), report.assurance.to_string());
    (judgement.scores, judgement.at) = (report.scores.clone(), report.at);
    (judgement.code, judgement.message) = (report.code.clone(), report.message.clone());
    judgement
}

/// A journal's public keys, to check receipts with.
pub fn key_set(keys: &[PublicKey]) -> Result<KeySet> {
    let read = |key: &PublicKey| {
        let read = receipt::PublicKey::from_bytes(&key.bytes);
        read.map_err(|error| Failure::fault(format_args!("the key {}: {error}", key.kid)))
    };
    keys.iter().map(read).collect()
}

impl dyn Archive + '_ {
    /// One run as a binary log.
    pub fn bytes(&self, run: &RunInfo) -> Result<Vec<u8>> {
        self.logs(vec![run.clone()])?.pop().ok_or_else(|| Failure::fault("no log came back"))?
    }
}

impl Witness for &dyn Archive {
    type Error = Failure;

    fn ended(&self, run: Hash) -> Result<Option<(Hash, Assurance)>> {
        let held = self.info(run)?.filter(|(info, _)| info.origin == Origin::Opened);
        Ok(held.and_then(|(info, judgement)| Some((info.head, judgement?.assurance.parse().ok()?))))
    }

    fn log(&self, run: Hash) -> Result<Option<(Draft, bool)>> {
        let Some((info, _)) = self.info(run)? else { return Ok(None) };
        let draft = binary::read(&self.bytes(&info)?, 0).map_err(Failure::fault)?;
        let was_in_custody = info.origin == Origin::Opened && draft.header.custody.is_some();
        Ok(Some((draft, was_in_custody)))
    }
}
