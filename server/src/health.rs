//! The answer to a health check.

use reprise_core::Hash;
use reprise_journal::Journal;
use reprise_service::Error;
use schemars::JsonSchema;
use serde::Serialize;

use crate::problem::Result;
use crate::response::Reply;

/// A service that takes writes.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Health {
    /// Always `ok`.
    status: &'static str,
    /// The journal's newest commit.
    commit: u64,
    /// Its hash, which `journal check --expect` takes.
    head: Hash,
}

impl Health {
    pub(crate) fn of(journal: &Journal) -> Result<Reply<Self>> {
        journal.failure().map_or(Ok(()), |failure| Err(Error::from(failure)))?;
        let position = journal.head();
        Ok(Reply::new(Self { status: "ok", commit: position.commit, head: position.head }))
    }
}
