//! The answer to a request, or its error.

use std::fmt::Display;

use reprise_core::json::JsonError;
use reprise_core::log::ReadError;
use reprise_core::{Refusal, Unsupported};
use serde::Serialize;
use serde_json::Value;

pub(crate) type Result<T = Reply> = std::result::Result<T, Error>;

/// JSON, and bytes that are better not made into JSON.
pub(crate) struct Reply {
    pub(crate) value: Value,
    pub(crate) bytes: Vec<u8>,
}

impl Reply {
    pub(crate) fn json(value: impl Serialize) -> Result {
        let value = serde_json::to_value(value).map_err(Error::fault)?;
        Ok(Self { value, bytes: Vec::new() })
    }

    pub(crate) fn bytes(bytes: Vec<u8>) -> Self {
        Self { value: Value::Null, bytes }
    }
}

/// What JavaScript throws as a `RepriseError`.
#[derive(Serialize)]
pub(crate) struct Error {
    code: &'static str,
    message: String,
}

impl Error {
    pub(crate) fn new(code: &'static str, message: impl Display) -> Self {
        Self { code, message: message.to_string() }
    }

    /// A mistake of the caller's.
    pub(crate) fn argument(message: impl Display) -> Self {
        Self::new("bad_argument", message)
    }

    /// A mistake of the rules'.
    pub(crate) fn fault(message: impl Display) -> Self {
        Self::new("engine_fault", message)
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::new(refusal.code, refusal)
    }
}

impl From<Unsupported> for Error {
    fn from(lack: Unsupported) -> Self {
        Self::new(lack.code(), lack)
    }
}

impl From<JsonError> for Error {
    fn from(error: JsonError) -> Self {
        Self::fault(format_args!("what the rules give is no JSON: {error}"))
    }
}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        match error {
            ReadError::Malformed(fault) => Self::new(fault.code, fault),
            ReadError::Unsupported(lack) => lack.into(),
            other => Self::new("unreadable", other),
        }
    }
}
