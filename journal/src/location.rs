//! Where an entry lies among the commits.

use serde::{Deserialize, Serialize};

/// Where an entry lies: its commit, and its number in that commit, from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Location {
    pub(crate) commit: u64,
    pub(crate) entry: u32,
}

impl Location {
    /// As part of a key, which sorts by it.
    pub(crate) fn to_bytes(self) -> Vec<u8> {
        [&self.commit.to_be_bytes()[..], &self.entry.to_be_bytes()].concat()
    }

    /// The location that `bytes` begin with.
    pub(crate) fn read(bytes: &[u8]) -> Option<Self> {
        let (commit, rest) = bytes.split_first_chunk()?;
        let entry = u32::from_be_bytes(*rest.first_chunk()?);
        Some(Self { commit: u64::from_be_bytes(*commit), entry })
    }
}

/// Where and when an entry was written.
#[derive(Clone, Copy)]
pub(crate) struct Written {
    pub(crate) location: Location,
    pub(crate) time: u64,
}
