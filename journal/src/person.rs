//! Persons. The journal gives each name a random id, and holds the name once, so that it can be erased.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::request::Request;
use crate::{Error, InvalidWrite, Journal};

/// What lists show in the place of a name that has been erased.
pub const ERASED_NAME: &str = "(erased)";

/// Stands for a player in everything that outlasts their erasure. It tells nothing about their name, and one who
/// comes back under the same name gets a new id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PersonId(pub [u8; 16]);

impl fmt::Display for PersonId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&hex::encode(self.0))
    }
}

impl FromStr for PersonId {
    type Err = hex::FromHexError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        hex::FromHex::from_hex(text).map(Self)
    }
}

impl Journal {
    /// The person who has this name, if anyone does.
    pub fn person(&self, name: &str) -> Result<Option<PersonId>, Error> {
        self.read(|snapshot| snapshot.index.person_named(name))
    }

    /// A person's name, unless they have been erased.
    pub fn name_of(&self, person: PersonId) -> Result<Option<String>, Error> {
        self.read(|snapshot| snapshot.index.name(person))
    }

    /// The person who has this name. If nobody does, one is stored, as happens for each new name in a run.
    pub fn register(&self, name: &str) -> Result<Result<PersonId, InvalidWrite>, Error> {
        loop {
            if let Some(person) = self.person(name)? {
                return Ok(Ok(person));
            }
            if let Err(refused) = self.try_write(Request::register(name))? {
                return Ok(Err(refused));
            }
        }
    }
}
