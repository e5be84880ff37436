//! A person's place in a ranking.

use serde::{Deserialize, Serialize};

use crate::PersonId;

/// Where a person stands in a ranking.
// The order of the fields is part of the format.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The lowest comes first. All of one ranking have the same length, which is at most 64 bytes.
    pub order: Vec<u8>,
    /// What a list shows beside the person, in at most 256 bytes.
    pub value: Vec<u8>,
}

impl Place {
    /// What the ranking is sorted by: the order, and then the person.
    pub fn member(&self, person: PersonId) -> Vec<u8> {
        [&self.order[..], &person.0].concat()
    }
}
