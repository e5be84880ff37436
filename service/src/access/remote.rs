//! The two ends of a call to a journal that a service holds.

use std::io::Write;

use reprise_journal::Position;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Error, Result};

/// Every call begins with this, and a service refuses calls from another version.
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Carries calls to a service. `reprise-server` has one that uses HTTP.
pub trait Transport: Send + Sync {
    /// Sends an encoded call, and returns what [`answer`](super::answer) gave for it.
    fn call(&self, name: &str, body: &[u8]) -> Result<Vec<u8>>;

    /// Downloads the commits after `since` to `out`, and returns the last of them.
    fn backup(&self, since: u64, out: &mut dyn Write) -> Result<Position>;
}

/// A journal that a service holds.
pub struct RemoteJournal<T> {
    pub(super) transport: T,
}

impl<T: Transport> RemoteJournal<T> {
    /// The journal of the service that `transport` reaches.
    pub fn new(transport: T) -> Self {
        Self { transport }
    }

    pub(super) fn call<A: DeserializeOwned>(
        &self,
        name: &str,
        arguments: &impl Serialize,
    ) -> Result<A> {
        let body = postcard::to_allocvec(&(VERSION, arguments)).map_err(Error::fault)?;
        postcard::from_bytes(&self.transport.call(name, &body)?).map_err(Error::fault)?
    }
}

pub(super) fn decode_arguments<T: DeserializeOwned>(body: &[u8]) -> crate::error::Result<T> {
    let unreadable = |error| crate::error::Error::invalid("bad_request", error);
    match postcard::take_from_bytes::<&str>(body).map_err(unreadable)? {
        (VERSION, rest) => postcard::from_bytes(rest).map_err(unreadable),
        (other, _) => Err(crate::error::Error::invalid(
            "other_version",
            format_args!("the service is Reprise {VERSION}, and the command is {other:.20}"),
        )),
    }
}

pub(super) fn encode_answer(answer: &impl Serialize) -> crate::error::Result<Vec<u8>> {
    postcard::to_allocvec(answer)
        .map_err(|error| crate::error::Error::internal("internal_error", error))
}
