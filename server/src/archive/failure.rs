//! What goes wrong in a call, in a form that crosses the wire.

use std::fmt::Display;

use reprise_journal::{Error as JournalError, Refused};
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
    code: String,
    message: String,
}

impl Denied {
    pub(super) fn new(code: &str, message: impl Display) -> Self {
        Self { code: code.to_owned(), message: message.to_string() }
    }

    /// A stable word for the cause.
    pub fn code(&self) -> &'static str {
        let known = ["other_continuation", "opened_here", "limit"];
        known.into_iter().find(|code| *code == self.code).unwrap_or("refused_by_service")
    }
}

impl From<Refused> for Denied {
    fn from(refused: Refused) -> Self {
        Self::new(refused.code(), refused)
    }
}
