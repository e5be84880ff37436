//! Why a write is refused.

use reprise_engine::Hash;
use reprise_engine::limits::Exceeded;
use reprise_engine::log::HeaderError;

/// A write that the journal does not take. Nothing of it is stored.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InvalidWrite {
    /// The same header is stored with other events, or with another claim.
    #[error(
        "run {run:.12} is already stored with other events or another claim; \
         a different `nonce` in the header makes this a run of its own"
    )]
    OtherContinuation {
        /// The id that both logs have.
        run: Hash,
        /// The head of the stored one.
        head: Hash,
    },
    /// An import names a run that was opened here and has not ended.
    #[error(
        "run {run:.12} was opened in this journal, and an import cannot continue it; \
         a different `nonce` in the header makes this a run of its own"
    )]
    OpenedHere {
        /// The run's id.
        run: Hash,
    },
    /// The header to open is that of an imported run.
    #[error(
        "run {run:.12} was imported whole, and cannot be opened; \
         a different `nonce` in the header makes this a run of its own"
    )]
    Imported {
        /// The run's id.
        run: Hash,
    },
    /// The run's head is not the expected one.
    #[error("the run's head is {head}, not the expected one; read the run again")]
    StaleHead {
        /// The head that the run has.
        head: Hash,
    },
    /// The run has ended.
    #[error("the run is sealed, and takes no more events")]
    Sealed,
    /// No run has this id.
    #[error("the journal has no such run; open it before appending")]
    NoSuchRun,
    /// A log to import has no seal.
    #[error("the log has no seal; only a run that has ended can be imported")]
    Unsealed,
    /// The seal is not that of the events before it.
    #[error("the seal's event count and head are not those of the run's events")]
    BadSeal,
    /// An append has neither events nor a seal.
    #[error("there is nothing to append; give events, a seal or both")]
    Empty,
    /// No log may have this header.
    #[error(transparent)]
    BadHeader(HeaderError),
    /// The run would be past a limit of the format.
    #[error("the run is {0}")]
    Limit(#[from] Exceeded),
}

impl InvalidWrite {
    /// A stable word for the cause.
    pub fn code(&self) -> &'static str {
        match self {
            Self::OtherContinuation { .. } => "other_continuation",
            Self::OpenedHere { .. } => "opened_here",
            Self::Imported { .. } => "imported",
            Self::StaleHead { .. } => "stale_head",
            Self::Sealed => "sealed",
            Self::NoSuchRun => "no_such_run",
            Self::Unsealed => "unsealed",
            Self::BadSeal => "bad_seal",
            Self::Empty => "empty_append",
            Self::BadHeader(error) => error.code(),
            Self::Limit(_) => "limit",
        }
    }
}

impl From<HeaderError> for InvalidWrite {
    fn from(error: HeaderError) -> Self {
        match error {
            HeaderError::Limit(limit) => Self::Limit(limit),
            other => Self::BadHeader(other),
        }
    }
}
