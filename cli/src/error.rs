//! The one place where errors become messages and exit codes.

use std::fmt::Display;
use std::io;

use reprise_core::simulate::SimulateError;
use reprise_core::{Panic, Unsupported};
use reprise_journal::Error as JournalError;
use reprise_nats as nats;
use reprise_service::access::{Cause, Error as AccessError};
use reprise_verifier::{Severity, StateError};

pub(crate) const EXIT_CODES: &str = "\
Exit codes:
  0  every log passed
  1  a log is false or incomplete, or its result is only stated
  2  the command is used wrongly
  3  a log is malformed, or needs rules that this build lacks
  4  the rules panicked, I/O failed, or the journal is damaged";

pub(crate) const REJECTED: u8 = 1;
pub(crate) const USAGE: u8 = 2;
pub(crate) const UNREADABLE: u8 = 3;
pub(crate) const FAULT: u8 = 4;

/// The exit code for a class of result.
pub(crate) fn exit_code(severity: Severity) -> u8 {
    match severity {
        Severity::Pass => 0,
        Severity::Rejected => REJECTED,
        Severity::Unreadable => UNREADABLE,
        Severity::Fault => FAULT,
    }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// What ends a command early.
#[derive(Debug)]
pub(crate) struct Error {
    pub(crate) exit: u8,
    /// `None` when the reader of the output has gone, and there is nothing to say.
    pub(crate) message: Option<String>,
}

impl Error {
    pub(crate) fn new(exit: u8, message: impl Display) -> Self {
        Self { exit, message: Some(message.to_string()) }
    }

    pub(crate) fn usage(message: impl Display) -> Self {
        Self::new(USAGE, message)
    }

    pub(crate) fn io(place: impl Display, error: io::Error) -> Self {
        Self::new(FAULT, format_args!("{place}: {error}"))
    }

    /// A closed pipe is quiet, but no success: the command did not finish.
    pub(crate) fn output(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self { exit: FAULT, message: None },
            _ => Self::io("standard output", error),
        }
    }
}

impl From<JournalError> for Error {
    fn from(error: JournalError) -> Self {
        match error {
            JournalError::Missing { .. } => Self::new(
                FAULT,
                format_args!(
                    "{error}; `import` or `simulate` makes one, and --journal names another"
                ),
            ),
            _ => AccessError::from(error).into(),
        }
    }
}

impl From<AccessError> for Error {
    fn from(error: AccessError) -> Self {
        let exit = match error.cause {
            Cause::Usage => USAGE,
            Cause::Fault | Cause::NotLeader => FAULT,
            Cause::Run(severity) => exit_code(severity),
        };
        Self::new(exit, error)
    }
}

impl From<nats::Error> for Error {
    fn from(error: nats::Error) -> Self {
        Self::new(
            if matches!(error, nats::Error::Setting(_) | nats::Error::NoSecret) {
                USAGE
            } else {
                FAULT
            },
            error,
        )
    }
}

impl From<Unsupported> for Error {
    fn from(lack: Unsupported) -> Self {
        Self::new(UNREADABLE, lack)
    }
}

impl From<Panic> for Error {
    fn from(fault: Panic) -> Self {
        Self::new(FAULT, fault)
    }
}

impl From<SimulateError> for Error {
    fn from(error: SimulateError) -> Self {
        match error {
            SimulateError::UnreadableSetup(_) | SimulateError::IllegalSetup(_) => {
                Self::usage(error)
            }
            _ => Self::new(FAULT, error),
        }
    }
}

impl From<StateError> for Error {
    fn from(error: StateError) -> Self {
        let exit = match error {
            StateError::NoSuchEvent(..)
            | StateError::NoSuchEffect(..)
            | StateError::NoSuchTick(..)
            | StateError::NoSuchPlayer(_) => USAGE,
            StateError::IllegalSetup(_) | StateError::IllegalCommand(..) => REJECTED,
            StateError::Unsupported(_) => UNREADABLE,
            _ => FAULT,
        };
        Self::new(exit, error)
    }
}
