//! What goes wrong in a call, in a form that crosses the wire.

use std::fmt::Display;

use reprise_journal::{Error as JournalError, Refused};
use reprise_verifier::{Report, Verdict};
use serde::{Deserialize, Serialize};

use crate::problem::Problem;

const USAGE: u8 = 2;
const FAULT: u8 = 4;

/// A call failed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Failure {
    /// The exit code that a command gives for it.
    pub exit: u8,
    /// The cause, for people.
    pub message: String,
}

impl Failure {
    pub(crate) fn new(exit: u8, message: impl Display) -> Self {
        Self { exit, message: message.to_string() }
    }

    pub(crate) fn usage(message: impl Display) -> Self {
        Self::new(USAGE, message)
    }

    pub(crate) fn fault(message: impl Display) -> Self {
        Self::new(FAULT, message)
    }
}

impl From<JournalError> for Failure {
    fn from(error: JournalError) -> Self {
        match error {
            JournalError::NoSuchRun { .. }
            | JournalError::Ambiguous { .. }
            | JournalError::NoSuchCommit { .. }
            | JournalError::NoSuchKey { .. }
            | JournalError::NotEmpty { .. } => Self::usage(error),
            _ => Self::fault(error),
        }
    }
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        match failure.exit {
            FAULT => Self::internal("journal_error", failure),
            _ => Self::conflict("no_receipt", failure),
        }
    }
}

/// The journal does not take a log.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Denied {
    verdict: Verdict,
    at: Option<u32>,
    code: String,
    message: String,
}

impl Denied {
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

impl From<Refused> for Denied {
    fn from(refused: Refused) -> Self {
        Self {
            verdict: match refused {
                Refused::Limit(_) => Verdict::Malformed,
                _ => Verdict::Unauthorized,
            },
            at: None,
            code: refused.code().to_owned(),
            message: refused.to_string(),
        }
    }
}
