//! What can be removed, and what is recorded when it is.

use std::fmt;

use reprise_engine::Hash;
use serde::{Deserialize, Serialize};

use crate::{ActionId, PersonId};

/// Something that can be removed, with the payloads and notes that belong to it.
// The order of the variants is part of the format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Owner {
    /// A run's log. Its entry in lists and its verdict stay.
    Run(Hash),
    /// A person's name and places, and the logs of all their runs.
    Person(PersonId),
    /// The evidence and the message of the rejection with this digest. Its verdict and code stay.
    Rejection(Hash),
    /// The notes of an action, such as its reason. The action stays.
    Action(ActionId),
}

/// Why something is removed.
// The order of the variants is part of the format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum RemovalCause {
    /// A person is to be forgotten.
    Erasure,
    /// Logs are past their age. Only runs can be pruned.
    Pruning,
}

impl fmt::Display for RemovalCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Erasure => "erased",
            Self::Pruning => "pruned",
        })
    }
}

/// Why and when something was removed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Removed {
    /// Why.
    pub cause: RemovalCause,
    /// In Unix milliseconds.
    pub time: u64,
}

/// The record of an erasure or a pruning.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Removal {
    /// Its place among the removals, from 1 and without gaps.
    pub number: u64,
    /// Which of the two it is.
    pub cause: RemovalCause,
    /// In Unix milliseconds.
    pub time: u64,
    /// The commit that holds it.
    pub commit: u64,
    /// How many runs it takes.
    pub runs: u64,
}
