//! The index: all that the journal looks up. [`derive`] makes the whole of it from the commits' records.

pub(crate) mod derive;
pub(crate) mod keys;
pub(crate) mod layers;
mod owners;
pub(crate) mod ranking;
pub(crate) mod table;
mod validate;

use reprise_engine::Hash;
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::keys::{Counters, PersonRow, RejectionRow, Row};
use self::layers::Layers;
pub(crate) use self::owners::joined;
use crate::database::Bytes;
use crate::encoding::{decode, encode};
use crate::error::StoreError;
use crate::format_1::Seats;
use crate::location::Location;
use crate::{End, Owner, PersonId, Removed};

/// The place in [`Index::sections`] of the keys that begin with a capital letter. Only they and their values may
/// hold something personal, so an erasure rewrites their tables and no others.
pub(crate) const PERSONAL: usize = 1;

/// The index as of one commit. A clone is cheap, and does not see later changes.
#[derive(Clone)]
pub(crate) struct Index {
    pub(crate) counters: Counters,
    pub(crate) sections: [Layers; 2],
    /// How many runs the records that were added to this clone have gone through, to hide or remove them.
    pub(crate) visited_runs: u64,
}

fn section(key: &[u8]) -> usize {
    if key.first().is_some_and(u8::is_ascii_uppercase) { PERSONAL } else { 0 }
}

impl Index {
    pub(crate) fn empty() -> Self {
        Self { counters: Counters::EMPTY, sections: Default::default(), visited_runs: 0 }
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, key: &[u8]) -> Result<Option<T>, StoreError> {
        self.sections[section(key)].get(key)?.map(|bytes| decode(&bytes)).transpose()
    }

    pub(crate) fn has(&self, key: &[u8]) -> Result<bool, StoreError> {
        Ok(self.sections[section(key)].get(key)?.is_some())
    }

    pub(crate) fn put(&mut self, key: &[u8], value: &impl Serialize) {
        self.sections[section(key)].set(key, Some(&encode(value)));
    }

    pub(crate) fn remove(&mut self, key: &[u8]) {
        self.sections[section(key)].set(key, None);
    }

    /// The entries from `first` to `last`, which are of one kind, in order from one end. Stop at the first error.
    pub(crate) fn scan<'a, T: DeserializeOwned>(
        &'a self,
        first: &[u8],
        last: &[u8],
        from: End,
    ) -> impl Iterator<Item = Result<(Bytes, T), StoreError>> + use<'a, T> {
        let entries = self.sections[section(first)].scan(first, last, from);
        entries.map(|entry| entry.and_then(|(key, value)| Ok((key, decode(&value)?))))
    }

    /// Every entry whose key begins with `prefix`, with the rest of its key.
    pub(crate) fn all_under<T: DeserializeOwned>(
        &self,
        prefix: &[u8],
    ) -> Result<Vec<(Vec<u8>, T)>, StoreError> {
        let entries = self.scan(prefix, &keys::last(prefix), End::Low);
        entries
            .map(|entry| entry.map(|(key, value)| (key[prefix.len()..].to_vec(), value)))
            .collect()
    }

    /// The value of a key that must have one. `what` names it in the error.
    pub(crate) fn expect<T: DeserializeOwned>(
        &self,
        key: &[u8],
        what: &str,
    ) -> Result<T, StoreError> {
        let lost = || format!("the index has lost {what} (the entry {})", hex::encode(key));
        self.get(key)?.ok_or_else(|| StoreError::Damaged(lost()))
    }

    pub(crate) fn row(&self, number: u64) -> Result<Row, StoreError> {
        self.expect(&keys::row(number), "a run")
    }

    pub(crate) fn find(&self, run: Hash) -> Result<Option<(u64, Row)>, StoreError> {
        self.get(&keys::id(run))?.map(|number| Ok((number, self.row(number)?))).transpose()
    }

    /// Where the appends lie whose keys begin with `prefix`, in the order in which they were made.
    pub(crate) fn appends(&self, prefix: &[u8]) -> Result<Vec<Location>, StoreError> {
        let appends = self.scan::<Location>(prefix, &keys::last(prefix), End::Low);
        let mut locations = appends.map(|it| Ok(it?.1)).collect::<Result<Vec<_>, StoreError>>()?;
        locations.sort_unstable();
        Ok(locations)
    }

    pub(crate) fn rejection(&self, number: u64) -> Result<RejectionRow, StoreError> {
        self.expect(&keys::rejection(number), "a rejection")
    }

    pub(crate) fn person(&self, person: PersonId) -> Result<Option<PersonRow>, StoreError> {
        self.get(&keys::person(person))
    }

    pub(crate) fn person_named(&self, name: &str) -> Result<Option<PersonId>, StoreError> {
        self.get(&keys::person_named(name))
    }

    /// `None` once the person has been erased.
    pub(crate) fn name(&self, person: PersonId) -> Result<Option<String>, StoreError> {
        self.get(&keys::name(person))
    }

    /// The players of a run as the index names them.
    pub(crate) fn seats(&self, run: Hash) -> Result<Seats, StoreError> {
        let persons = self.find(run)?.map(|(_, row)| row.metadata.players).unwrap_or_default();
        persons.into_iter().map(|person| Ok((person, self.name(person)?))).collect()
    }

    /// Why and when an owner's payloads were removed, if they were.
    pub(crate) fn removed(&self, owner: Owner) -> Result<Option<Removed>, StoreError> {
        match owner {
            Owner::Run(run) => Ok(self.find(run)?.and_then(|(_, row)| row.removed)),
            _ if self.counters.removals == 0 => Ok(None),
            _ => self.get(&keys::removed(owner)),
        }
    }
}
