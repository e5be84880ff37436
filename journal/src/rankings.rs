//! Rankings: lists of persons in an order that the caller gives, with each one's position.

use std::sync::Arc;

use crate::error::StoreError;
use crate::index::keys;
use crate::index::ranking::{self, Leaf};
use crate::store::Snapshot;
use crate::{End, Error, Journal, PersonId, Place, database};

/// An entry of a ranking.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ranked {
    /// Who it is.
    pub person: PersonId,
    /// Their name.
    pub name: String,
    /// Where they stand.
    pub place: Place,
}

/// A ranking as it was at one moment. Hidden persons are not in it.
pub struct Ranking<'a> {
    journal: &'a Journal,
    snapshot: Arc<Snapshot>,
    name: Vec<u8>,
}

impl Journal {
    /// The ranking with this name. One in which nobody has been given a place is empty.
    pub fn ranking(&self, name: &[u8]) -> Ranking<'_> {
        Ranking { journal: self, snapshot: self.store.snapshot(), name: name.to_vec() }
    }

    /// Up to `limit` of the persons who have a place in a ranking, hidden or not, in the order of their ids.
    pub fn persons_in(
        &self,
        ranking: &[u8],
        after: Option<PersonId>,
        limit: usize,
    ) -> Result<Vec<PersonId>, Error> {
        let [first, last] = [after.unwrap_or(PersonId([0; 16])), PersonId([0xff; 16])]
            .map(|it| keys::place(ranking, it));
        self.read(|snapshot| {
            let places = snapshot.index.scan::<()>(&first, &last, End::Low);
            let persons = places
                .map(|place| Ok(PersonId(place?.0.last_chunk().copied().unwrap_or_default())));
            persons
                .filter(|person| person.as_ref().ok() != after.as_ref() || person.is_err())
                .take(limit)
                .collect()
        })
    }
}

impl Ranking<'_> {
    fn read<T>(&self, work: impl FnOnce() -> Result<T, StoreError>) -> Result<T, Error> {
        database::catch_store_panic(work).map_err(|error| error.at(self.journal.dir()))
    }

    /// How many are in it.
    pub fn size(&self) -> Result<u64, Error> {
        self.read(|| ranking::len(&self.snapshot.index, &self.name))
    }

    /// A person's place, if they are in it.
    pub fn place(&self, person: PersonId) -> Result<Option<Place>, Error> {
        let index = &self.snapshot.index;
        self.read(|| match ranking::is_hidden(index, person)? {
            true => Ok(None),
            false => index.get(&keys::place(&self.name, person)),
        })
    }

    /// How many sort before a [member](Place::member), or before the start of one.
    pub fn count_before(&self, member: &[u8]) -> Result<u64, Error> {
        self.read(|| ranking::count_before(&self.snapshot.index, &self.name, member))
    }

    /// Up to `limit` entries, from `member` or else the next one on, the best first.
    pub fn from(&self, member: &[u8], limit: usize) -> Result<Vec<Ranked>, Error> {
        self.entries(member, &keys::last(&[]), End::Low, limit)
    }

    /// Up to `limit` entries just before `member`, the best first.
    pub fn before(&self, member: &[u8], limit: usize) -> Result<Vec<Ranked>, Error> {
        let mut entries = self.entries(&[], member, End::High, limit + 1)?;
        entries.retain(|entry| entry.place.member(entry.person) != member);
        entries.truncate(limit);
        entries.reverse();
        Ok(entries)
    }

    fn entries(
        &self,
        first: &[u8],
        last: &[u8],
        from: End,
        limit: usize,
    ) -> Result<Vec<Ranked>, Error> {
        let start = ranking::level_key(&self.name, 0);
        let [first, last] = [first, last].map(|member| [&start, member].concat());
        let ranked = |entry: Result<(database::Bytes, Leaf), StoreError>| {
            let (key, Leaf { name, value }) = entry?;
            let cut = || StoreError::Damaged("a key of a ranking is cut short".to_owned());
            let (order, &person) = key[start.len()..].split_last_chunk().ok_or_else(cut)?;
            Ok(Ranked {
                person: PersonId(person),
                name,
                place: Place { order: order.to_vec(), value },
            })
        };
        self.read(|| {
            self.snapshot.index.scan(&first, &last, from).take(limit).map(ranked).collect()
        })
    }
}
