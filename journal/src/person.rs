//! Persons. The journal gives each name a random id, and holds the name once, so that it can be erased.

use crate::request::Request;
use crate::{Error, InvalidWrite, Journal, PersonId};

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
