//! The facts that a commit holds. The order of variants and fields is part of the format.
//!
//! A record is never changed or removed, so it holds nothing personal: it names a player by a [`PersonId`].
//! Names, labels and free text are in payloads, each of which has an [`Owner`] and can be removed with it.

use reprise_engine::log::Header;
use reprise_engine::{Domain, Hash};
use serde::{Deserialize, Serialize};

use crate::{ActionId, Owner, PersonId, Place, RemovalCause, encoding};

static PAYLOAD_DIGEST: Domain = Domain::new("reprise journal 1 payload");

/// A run, and its head after the write that a record goes with.
pub(crate) type With = (Hash, Hash);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Record {
    /// Format 1's [`Run`](Self::Run) for a whole log.
    Import1(RunMetadata<String>, AppendSummary),
    /// Format 1's [`Run`](Self::Run) for a header.
    Open1(RunMetadata<String>),
    /// A run grows from a head. The payload is the events' records, then any seal's.
    Events { run: Hash, before: Hash, summary: AppendSummary },
    /// A stored run passed at a head. The payload is the [`Judgement`](crate::Judgement).
    Verdict { run: Hash, head: Hash },
    /// Format 1's [`Rejection`](Self::Rejection). The payload is the judgement, and then the name of any player
    /// who submitted the log.
    Rejection1 { run: Option<Hash>, log: Hash, size: u32 },
    /// The payload is the rejected log with this digest.
    Evidence { log: Hash },
    /// A key that signs receipts from now on. There is no payload.
    Key(PublicKey),
    /// Sets `key` to the payload, unless it has a value.
    Note { with: Option<With>, key: Vec<u8> },
    /// Adds `by` to the sums under `key`. There is no payload.
    Count { with: With, key: Vec<u8>, by: Vec<i64> },
    /// Sets an open run's deadline, in place of any earlier one. There is no payload.
    Due { run: Hash, time: u64 },
    /// A new person. The payload is their name, [`Salted`].
    Person(PersonId),
    /// A run takes the next number. The payload is its whole log if `whole` describes one, and otherwise its log
    /// up to the first event.
    Run { metadata: RunMetadata<Player>, whole: Option<AppendSummary> },
    /// A log, named by its digest, was turned down. The payload is the whole judgement, [`Salted`].
    Rejection {
        run: Option<Hash>,
        log: Hash,
        size: u32,
        submitted_by: Option<PersonId>,
        verdict: String,
        code: Option<String>,
    },
    /// A note that is removed with its owner. The payload is its key and value, [`Salted`]. `head` is that of the
    /// owning run after the write that the note goes with.
    OwnedNote { owner: Owner, head: Option<Hash>, is_personal: bool },
    /// Sets `key` to the payload, in place of any value.
    Set { key: Vec<u8> },
    /// Takes the value of `key` away. There is no payload.
    Unset { key: Vec<u8> },
    /// A [`Count`](Self::Count) that goes with no run.
    Add { key: Vec<u8>, by: Vec<i64> },
    /// Gives a person a place in a ranking, or takes it away. There is no payload.
    Rank { with: Option<With>, ranking: Vec<u8>, person: PersonId, place: Option<Place> },
    /// Hides a person from every ranking, and withdraws the notes of their runs, or undoes that.
    Hide { person: PersonId, is_hidden: bool },
    /// Withdraws the notes of one run, or undoes that.
    Withdraw { run: Hash, is_withdrawn: bool },
    /// The payload is the next entry of the audit trail.
    Action { id: ActionId, is_in_feed: bool },
    /// The payload is a list of [`Owner`]s, whose payloads are removed.
    Removal(RemovalCause),
    /// The payload lists commits of format 1 that an erasure has rewritten, each by its number and by the hash
    /// that its entries give now.
    Rewritten,
}

impl Record {
    /// The stored run that it is about.
    pub(crate) fn run(&self) -> Option<Hash> {
        match self {
            Self::Import1(metadata, _) | Self::Open1(metadata) => Some(metadata.id),
            Self::Run { metadata, .. } => Some(metadata.id),
            Self::Events { run, .. }
            | Self::Verdict { run, .. }
            | Self::Due { run, .. }
            | Self::Withdraw { run, .. }
            | Self::Count { with: (run, _), .. }
            | Self::OwnedNote { owner: Owner::Run(run), .. } => Some(*run),
            Self::Note { with, .. } | Self::Rank { with, .. } => with.map(|(run, _)| run),
            _ => None,
        }
    }

    /// What its payload is removed with, if it can be removed.
    pub(crate) fn owner(&self) -> Option<Owner> {
        match self {
            Self::Run { .. } | Self::Events { .. } => self.run().map(Owner::Run),
            Self::Rejection1 { log, .. } | Self::Rejection { log, .. } | Self::Evidence { log } => {
                Some(Owner::Rejection(*log))
            }
            Self::Person(person) => Some(Owner::Person(*person)),
            Self::OwnedNote { owner, .. } => Some(*owner),
            _ => None,
        }
    }
}

/// A player in a [`Record::Run`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Player {
    Person(PersonId),
    /// Only in a commit of format 1.
    Named(String),
}

/// What lists show of a run. `P` is how it names a player.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RunMetadata<P> {
    pub(crate) id: Hash,
    pub(crate) ruleset: String,
    pub(crate) rules_version: u32,
    pub(crate) players: Vec<P>,
}

impl RunMetadata<String> {
    pub(crate) fn of(header: &Header, id: Hash) -> Self {
        Self {
            id,
            ruleset: header.ruleset.clone(),
            rules_version: header.rules_version,
            players: header.players.clone(),
        }
    }
}

impl<P> RunMetadata<P> {
    pub(crate) fn with_players<Q>(&self, players: Vec<Q>) -> RunMetadata<Q> {
        let Self { id, rules_version, .. } = *self;
        RunMetadata { id, ruleset: self.ruleset.clone(), rules_version, players }
    }
}

/// What an append does to a run. Two appends at the same head with equal summaries have equal payloads.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct AppendSummary {
    /// How many events are added.
    pub(crate) events: u32,
    /// The head after them.
    pub(crate) head: Hash,
    /// The digest of the seal, whose claim the head does not cover.
    pub(crate) seal: Option<Hash>,
}

/// A key that has signed receipts.
// The order of the fields is part of the format.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PublicKey {
    /// The name by which a receipt refers to it.
    pub kid: String,
    /// The Ed25519 public key.
    pub bytes: [u8; 32],
}

/// A payload's digest stays when the payload is removed. With random bytes in the payload, nobody can test a
/// guess at a name against that digest. A log needs none, since it has its seed.
#[derive(Serialize, Deserialize)]
pub(crate) struct Salted<T> {
    pub(crate) salt: Option<[u8; 16]>,
    pub(crate) value: T,
}

impl<T: Serialize> Salted<T> {
    pub(crate) fn payload(salt: Option<[u8; 16]>, value: T) -> Payload {
        encoding::encode(&Self { salt, value }).into()
    }
}

/// A payload with its digest, so that callers and not the writer do the hashing.
#[derive(Debug, Clone)]
pub(crate) struct Payload {
    pub(crate) bytes: Vec<u8>,
    pub(crate) digest: Hash,
}

impl Payload {
    pub(crate) fn empty() -> Self {
        Vec::new().into()
    }
}

impl From<Vec<u8>> for Payload {
    fn from(bytes: Vec<u8>) -> Self {
        Self { digest: digest(&bytes), bytes }
    }
}

pub(crate) fn digest(payload: &[u8]) -> Hash {
    PAYLOAD_DIGEST.hash(payload)
}
