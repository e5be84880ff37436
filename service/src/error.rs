//! Why the service does not carry out a request.

use std::fmt::Display;

use reprise_core::{Cancellation, Hash, Panic, Refusal};
use reprise_journal::{Error as JournalError, InvalidWrite};

/// What a request gives.
pub type Result<T> = std::result::Result<T, Error>;

/// The broad cause of an [`Error`]. The server has an HTTP status for each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    /// The request is not well formed.
    Invalid,
    /// The token is missing, unknown or expired.
    Unauthenticated,
    /// The token is good, but not for this.
    Forbidden,
    /// The request names something that does not exist.
    NotFound,
    /// The request names a log that has been pruned or erased.
    Gone,
    /// The request does not fit the present state, as with a command for a run that has ended.
    Conflict,
    /// The request is well formed, but the game's rules or the operator's settings do not allow it.
    Refused,
    /// The player has too many runs open.
    TooMany,
    /// The service cannot do this now, and the same request may succeed later.
    Unavailable,
    /// The service or the game has a fault.
    Internal,
}

/// Why a request is not carried out.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{detail}")]
#[non_exhaustive]
pub struct Error {
    /// The broad cause.
    pub kind: ErrorKind,
    /// A stable word for the exact cause, such as `stale_head`.
    pub code: &'static str,
    /// The cause, for people. It never holds hidden state.
    pub detail: String,
    /// With the code `stale_head`, the head that the run has.
    pub head: Option<Hash>,
}

impl Error {
    /// An error with this code and detail.
    pub fn new(kind: ErrorKind, code: &'static str, detail: impl Display) -> Self {
        Self { kind, code, detail: detail.to_string(), head: None }
    }

    /// An error of the kind [`ErrorKind::Invalid`].
    pub fn invalid(code: &'static str, detail: impl Display) -> Self {
        Self::new(ErrorKind::Invalid, code, detail)
    }

    /// An error of the kind [`ErrorKind::Forbidden`].
    pub fn forbidden(code: &'static str, detail: impl Display) -> Self {
        Self::new(ErrorKind::Forbidden, code, detail)
    }

    /// An error of the kind [`ErrorKind::NotFound`].
    pub fn not_found(code: &'static str, detail: impl Display) -> Self {
        Self::new(ErrorKind::NotFound, code, detail)
    }

    /// An error of the kind [`ErrorKind::Conflict`].
    pub fn conflict(code: &'static str, detail: impl Display) -> Self {
        Self::new(ErrorKind::Conflict, code, detail)
    }

    /// An error of the kind [`ErrorKind::Refused`].
    pub fn refused(code: &'static str, detail: impl Display) -> Self {
        Self::new(ErrorKind::Refused, code, detail)
    }

    /// An error of the kind [`ErrorKind::Unavailable`].
    pub fn unavailable(code: &'static str, detail: impl Display) -> Self {
        Self::new(ErrorKind::Unavailable, code, detail)
    }

    /// An error of the kind [`ErrorKind::Internal`]. The cause goes to the operator's log, and never
    /// to the caller.
    pub fn internal(code: &'static str, cause: impl Display) -> Self {
        // A cancelled replay fails as faulty rules would, and is no cause for alarm.
        if !Cancellation::is_requested() {
            tracing::error!(code, cause = %cause, "a request failed");
        }
        Self::new(ErrorKind::Internal, code, "the service's log has the cause")
    }

    /// The work has been given up, since nobody is waiting for it.
    pub fn cancelled() -> Self {
        Self::unavailable("busy", "the request was cancelled; repeat it")
    }

    /// The machines of a service are between two leaders.
    pub fn no_leader() -> Self {
        Self::unavailable("no_leader", "the service has no leader just now; repeat this shortly")
    }

    /// The rules of a live run have misbehaved, and `what` says how. Their own message may quote
    /// hidden state, so it is not logged.
    pub(crate) fn engine_fault(run: Hash, what: &str) -> Self {
        Self::internal("engine_fault", format_args!("in run {run}, the rules {what}"))
    }
}

impl From<JournalError> for Error {
    fn from(error: JournalError) -> Self {
        match error {
            JournalError::NoSuchRun { prefix, .. } => {
                Self::not_found("no_such_run", format_args!("no run's id begins with {prefix:?}"))
            }
            JournalError::Ambiguous { prefix, .. } => Self::conflict(
                "ambiguous_run",
                format_args!("several runs' ids begin with {prefix:?}; give more digits"),
            ),
            JournalError::Removed { .. } => Self::new(ErrorKind::Gone, "log_removed", error),
            JournalError::Stopped { .. } => {
                tracing::error!(cause = %error, "a write failed");
                Self::unavailable(
                    "journal_stopped",
                    "the journal takes no writes; repeat this later",
                )
            }
            JournalError::NotLeader { .. } => Self::no_leader(),
            _ => Self::internal("journal_error", error),
        }
    }
}

impl From<InvalidWrite> for Error {
    fn from(invalid: InvalidWrite) -> Self {
        Self::refused(invalid.code(), invalid)
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::refused(refusal.code, refusal)
    }
}

/// This logs the panic's message, so use it only for work on public data: a request's own, or a run
/// whose log is not withheld. For a live run, use `live::contain`.
impl From<Panic> for Error {
    fn from(panic: Panic) -> Self {
        Self::internal("engine_fault", panic)
    }
}
