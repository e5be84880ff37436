//! The record of an erasure, from which it can be applied again. It holds no name and no hash of one.

use reprise_core::Hash;
use reprise_journal::{Journal, Owner, RemovalCause};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::clock;

/// One erasure.
#[derive(PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Erasure {
    /// When it was done.
    erased_at: String,
    /// The random id that the journal had for the player. Null if they were named only in evidence.
    #[schemars(pattern("^[0-9a-f]{32}$"))]
    pub(crate) person: Option<String>,
    /// The digests of the rejected logs that it took.
    pub(crate) rejections: Vec<Hash>,
}

impl Erasure {
    /// Every erasure of a journal, the oldest first.
    pub(crate) fn all(journal: &Journal) -> Result<Vec<Self>, reprise_journal::Error> {
        let mut erasures = Vec::new();
        for number in 1..=journal.removals() {
            let removal = journal.removal(number)?.filter(|it| it.cause == RemovalCause::Erasure);
            let Some(removal) = removal else { continue };
            let erased_at = clock::rfc3339(removal.time);
            let mut erasure = Self { erased_at, person: None, rejections: Vec::new() };
            for owner in journal.removed_by(&removal)? {
                match owner {
                    Owner::Person(person) => erasure.person = Some(person.to_string()),
                    Owner::Rejection(digest) => erasure.rejections.push(digest),
                    Owner::Run(_) | Owner::Action(_) => {}
                }
            }
            erasures.push(erasure);
        }
        Ok(erasures)
    }
}
