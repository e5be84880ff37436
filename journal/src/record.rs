//! The facts that a commit holds. The order of variants and fields is part of the format.

use reprise_engine::Hash;
use reprise_engine::log::Header;
use serde::{Deserialize, Serialize};

const PAYLOAD_DIGEST: &str = "reprise journal 1 payload";

/// A record holds all that the index needs, so its payload could be pruned.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Record {
    /// A whole run takes the next number. The payload is its binary log.
    Import(RunMetadata, AppendSummary),
    /// A run begins, and takes the next number. The payload is its log up to the first event.
    Open(RunMetadata),
    /// A run grows from a head. The payload is the events' records, then any seal's.
    Events { run: Hash, before: Hash, summary: AppendSummary },
    /// A stored run passed at a head. The payload is the [`Judgement`](crate::Judgement).
    Verdict { run: Hash, head: Hash },
    /// A log, named by its digest, was turned down. The payload is the judgement, and then the
    /// name of any player who submitted it.
    Rejection { run: Option<Hash>, log: Hash, size: u32 },
    /// The payload is the rejected log with this digest.
    Evidence { log: Hash },
    /// A key that signs receipts from now on. There is no payload.
    Key(PublicKey),
    /// Sets `key` to the payload. If the note was stored together with a write to a run, `with` is that run's
    /// id and its head after the write.
    Note { with: Option<(Hash, Hash)>, key: Vec<u8> },
    /// Adds `by` to the counters that are stored under `key`. There is no payload.
    Count { with: (Hash, Hash), key: Vec<u8>, by: Vec<i64> },
    /// Sets an open run's deadline, in place of any earlier one. There is no payload.
    Due { run: Hash, time: u64 },
}

impl Record {
    /// The stored run that it is about.
    pub(crate) fn run(&self) -> Option<Hash> {
        match self {
            Self::Import(metadata, _) | Self::Open(metadata) => Some(metadata.id),
            Self::Events { run, .. } | Self::Verdict { run, .. } => Some(*run),
            Self::Due { run, .. } | Self::Count { with: (run, _), .. } => Some(*run),
            Self::Note { with, .. } => with.map(|(run, _)| run),
            Self::Rejection { .. } | Self::Evidence { .. } | Self::Key(_) => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RunMetadata {
    pub(crate) id: Hash,
    pub(crate) ruleset: String,
    pub(crate) rules_version: u32,
    pub(crate) players: Vec<String>,
}

impl RunMetadata {
    pub(crate) fn of(header: &Header) -> Self {
        Self {
            id: header.id(),
            ruleset: header.ruleset.clone(),
            rules_version: header.rules_version,
            players: header.players.clone(),
        }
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

/// A payload with its digest, so that callers and not the writer do the hashing.
#[derive(Debug, Clone)]
pub(crate) struct Payload {
    pub(crate) bytes: Vec<u8>,
    pub(crate) digest: Hash,
}

impl From<Vec<u8>> for Payload {
    fn from(bytes: Vec<u8>) -> Self {
        Self { digest: digest(&bytes), bytes }
    }
}

pub(crate) fn digest(payload: &[u8]) -> Hash {
    Hash::of(PAYLOAD_DIGEST, payload)
}
