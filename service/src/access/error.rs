//! Why a call to a journal fails. These types are sent from a service to the command line.

use std::fmt::Display;

use reprise_journal::{Error as JournalError, InvalidWrite};
use reprise_verifier::{Report, Severity, Verdict};
use serde::{Deserialize, Serialize};

/// Whose fault a failed call is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    /// The caller has asked for something that does not exist, or is not allowed.
    Usage,
    /// The journal, the network or the game's rules have failed.
    Fault,
    /// The run that the call is about is false or cannot be judged, so it gets no receipt.
    Run(Severity),
    /// This process does not lead the machines that share the journal.
    NotLeader,
}

/// A call has failed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Error {
    /// Whose fault it is.
    pub cause: Cause,
    /// What went wrong, for people.
    pub message: String,
}

impl Error {
    pub(crate) fn new(cause: Cause, message: impl Display) -> Self {
        Self { cause, message: message.to_string() }
    }

    /// An error with the cause [`Cause::Usage`].
    pub fn usage(message: impl Display) -> Self {
        Self::new(Cause::Usage, message)
    }

    /// An error with the cause [`Cause::Fault`].
    pub fn fault(message: impl Display) -> Self {
        Self::new(Cause::Fault, message)
    }
}

impl From<JournalError> for Error {
    fn from(error: JournalError) -> Self {
        match error {
            JournalError::NoSuchRun { .. }
            | JournalError::Ambiguous { .. }
            | JournalError::NoSuchCommit { .. }
            | JournalError::Removed { .. }
            | JournalError::NoSuchKey { .. }
            | JournalError::Moved { .. }
            | JournalError::WrongRestore { .. }
            | JournalError::NotEmpty { .. } => Self::usage(error),
            JournalError::NotLeader { .. } => Self::new(Cause::NotLeader, error),
            _ => Self::fault(error),
        }
    }
}

impl From<Error> for crate::error::Error {
    fn from(error: Error) -> Self {
        match error.cause {
            Cause::Fault | Cause::Run(Severity::Fault) => Self::internal("journal_error", error),
            Cause::NotLeader => Self::no_leader(),
            Cause::Usage | Cause::Run(_) => Self::conflict("no_receipt", error),
        }
    }
}

/// Why the journal does not take a log that has passed the importer's own verification.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct ImportError {
    verdict: Verdict,
    at: Option<u32>,
    code: String,
    message: String,
}

impl ImportError {
    /// A service has judged the log again, by its own rules, and it has failed there.
    pub(super) fn by_service(report: &Report) -> Self {
        let cause = report.message.as_deref().unwrap_or_default();
        Self {
            verdict: report.verdict,
            at: report.at,
            code: report.code.clone().unwrap_or_default(),
            message: format!("the service finds it {}: {cause}", report.verdict),
        }
    }

    /// Gives the log's report the verdict that refused it.
    pub fn overrule(self, report: &mut Report) {
        report.verdict = self.verdict;
        report.at = self.at;
        report.code = Some(self.code);
        report.message = Some(self.message);
    }
}

impl From<InvalidWrite> for ImportError {
    fn from(refused: InvalidWrite) -> Self {
        Self {
            verdict: match refused {
                InvalidWrite::Limit(_) => Verdict::Malformed,
                _ => Verdict::Unauthorized,
            },
            at: None,
            code: refused.code().to_owned(),
            message: refused.to_string(),
        }
    }
}
