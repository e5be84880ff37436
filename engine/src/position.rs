//! A place in a journal, as the journal and its receipts both name it.

use serde::{Deserialize, Serialize};

use crate::Hash;

/// A place in a journal's chain of commits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// A commit's number. 0 is the empty journal.
    pub commit: u64,
    /// Its hash, which covers every commit up to it.
    pub head: Hash,
}
