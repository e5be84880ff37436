//! Why a receipt is not made or not believed.

use reprise_core::Hash;

use super::{MAX_BYTES, VERSION};
use crate::{Severity, Verdict};

/// A refusal. [`code`](Self::code) is stable, and the message is for people.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The token or its claims cannot be read.
    #[error("not a receipt: {0}")]
    Malformed(String),
    /// The token is longer than [`MAX_BYTES`].
    #[error("a receipt has at most {MAX_BYTES} bytes")]
    TooLong,
    /// The header names another algorithm.
    #[error("a receipt is signed with EdDSA, and this token says {0:?}")]
    Algorithm(String),
    /// The header demands an extension.
    #[error("the token's header has `crit`, and receipts have no extensions")]
    Extension,
    /// The claims are of a later version.
    #[error("the receipt has version {0} and this build reads {VERSION}; use a newer Reprise")]
    Version(u64),
    /// The public keys cannot be read.
    #[error("not a JWKS or JWK of Ed25519 public keys: {0}")]
    Keys(String),
    /// No trusted key has the token's `kid`.
    #[error(
        "no trusted key has the id {0:?}; get the issuer's keys again, and if they lack it too, \
         ask the issuer for a new receipt"
    )]
    UnknownKey(String),
    /// The journal at hand has revoked the key with this id.
    #[error("the receipt's key {0} is revoked; `receipt issue RUN` gives a true run a new receipt")]
    RevokedKey(String),
    /// The key did not sign these bytes.
    #[error("the receipt's signature is false: it was changed, or its key did not sign it")]
    Signature,
    /// The receipt's position is not in the history of the journal at hand.
    #[error("this journal's history does not have the receipt's commit {0} with its head")]
    NotInJournal(u64),
    /// The journal at hand lacks the receipt's run.
    #[error("this journal does not have the receipt's run {0:.12}")]
    NoSuchRun(Hash),
    /// The receipt is true, but its result no longer counts.
    #[error("the receipt's run {0:.12} has been annulled")]
    Annulled(Hash),
    /// The receipt differs from the journal's run. Each line names a claim, with both values.
    #[error("the receipt differs from the journal's run: {}", .0.join("; "))]
    DiffersFromJournal(Vec<String>),
    /// The journal has the run, and would sign no receipt for it.
    #[error("the journal cannot confirm the receipt, because {cause}")]
    Unconfirmed {
        /// Why, such as that the run is open or that this build lacks its rules.
        cause: String,
        /// The class of that cause.
        severity: Severity,
    },
    /// The log does not pass.
    #[error("the log does not pass: it is {0}")]
    LogFails(Verdict),
    /// The log passes, and differs from the receipt in this claim.
    #[error("the receipt is for another log: its `{0}` differs")]
    Mismatch(&'static str),
}

impl Error {
    /// A stable word for the cause.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Malformed(_) => "bad_receipt",
            Self::TooLong => "limit",
            Self::Algorithm(_) => "unknown_algorithm",
            Self::Extension => "unknown_extension",
            Self::Version(_) => "unknown_receipt_version",
            Self::Keys(_) => "bad_keys",
            Self::UnknownKey(_) => "unknown_key",
            Self::Signature => "bad_signature",
            Self::RevokedKey(_) => "revoked_key",
            Self::NotInJournal(_) | Self::NoSuchRun(_) => "not_in_journal",
            Self::Annulled(_) => "annulled",
            Self::Unconfirmed { .. } => "unconfirmed",
            Self::LogFails(_) => "log_fails",
            Self::Mismatch(_) | Self::DiffersFromJournal(_) => "receipt_mismatch",
        }
    }

    /// Which class of result it is: a false receipt is rejected, and a garbled one is unreadable.
    pub fn severity(&self) -> Severity {
        match self {
            Self::UnknownKey(_)
            | Self::RevokedKey(_)
            | Self::Signature
            | Self::NotInJournal(_)
            | Self::NoSuchRun(_)
            | Self::Annulled(_)
            | Self::DiffersFromJournal(_)
            | Self::Mismatch(_) => Severity::Rejected,
            Self::Unconfirmed { severity, .. } => (*severity).max(Severity::Rejected),
            Self::LogFails(verdict) => verdict.severity().max(Severity::Rejected),
            Self::Malformed(_)
            | Self::TooLong
            | Self::Algorithm(_)
            | Self::Extension
            | Self::Version(_)
            | Self::Keys(_) => Severity::Unreadable,
        }
    }
}
