//! The service's own records: notes (keys with values), counts and due times. The journal stores them without
//! interpreting them.

use std::ops::RangeInclusive;

use reprise_engine::Hash;

use crate::commit::{self, Format};
use crate::encoding::decode;
use crate::error::StoreError;
use crate::extras::Extras;
use crate::index::keys::{self, NoteValue};
use crate::record::{Payload, Record, Salted};
use crate::request::Request;
use crate::store::Snapshot;
use crate::{Count, End, Error, InvalidWrite, Journal, Note, RunInfo, Stored, format_1};

fn value(snapshot: &Snapshot, value: NoteValue) -> Result<Vec<u8>, StoreError> {
    let location = match value {
        NoteValue::Copied(value) => return Ok(value),
        NoteValue::At(location) => location,
    };
    match snapshot.entry(location)? {
        (Record::OwnedNote { .. }, Some(payload)) => Ok(decode::<Salted<Note>>(&payload)?.value.1),
        (_, payload) => payload.ok_or_else(|| StoreError::missing_payload(location)),
    }
}

impl Journal {
    /// Stores records that go with no run, all or none. It gives [`Stored::Already`] if every one was a note whose
    /// key has a value, or was for an owner that has been removed.
    pub fn apply(&self, extras: Extras) -> Result<Result<Stored, InvalidWrite>, Error> {
        self.try_write(extras.records(None, &self.store.random).map(Request::Records))
    }

    /// Stores a note that goes with no run. A key keeps its first value.
    pub fn put_note(
        &self,
        key: Vec<u8>,
        value: Vec<u8>,
    ) -> Result<Result<Stored, InvalidWrite>, Error> {
        self.apply(Extras { notes: vec![(key, value)], ..Extras::default() })
    }

    /// Moves the due time of a run that has no seal.
    pub fn postpone(&self, run: Hash, time: u64) -> Result<(), Error> {
        self.write(Request::Records(vec![(Record::Due { run, time }, Payload::empty())])).map(drop)
    }

    /// The value under a key.
    pub fn note(&self, key: &[u8]) -> Result<Option<Vec<u8>>, Error> {
        self.read_note(keys::note(key, false))
    }

    /// The same for a note that [is personal](crate::OwnedNote::is_personal).
    pub fn personal_note(&self, key: &[u8]) -> Result<Option<Vec<u8>>, Error> {
        self.read_note(keys::note(key, true))
    }

    fn read_note(&self, key: Vec<u8>) -> Result<Option<Vec<u8>>, Error> {
        self.read(|snapshot| snapshot.index.get(&key)?.map(|it| value(snapshot, it)).transpose())
    }

    /// Up to `limit` of the notes with these keys, in order from one end.
    pub fn notes(
        &self,
        keys: RangeInclusive<&[u8]>,
        from: End,
        limit: usize,
    ) -> Result<Vec<Note>, Error> {
        self.read_notes(keys, false, from, limit)
    }

    /// The same for notes that [are personal](crate::OwnedNote::is_personal).
    pub fn personal_notes(
        &self,
        keys: RangeInclusive<&[u8]>,
        from: End,
        limit: usize,
    ) -> Result<Vec<Note>, Error> {
        self.read_notes(keys, true, from, limit)
    }

    /// The key of the note that [`notes`](Self::notes) would give first. Its value is not read.
    pub fn first_note_key(
        &self,
        keys: RangeInclusive<&[u8]>,
        from: End,
    ) -> Result<Option<Vec<u8>>, Error> {
        let [first, last] = [keys.start(), keys.end()].map(|key| keys::note(key, false));
        self.read(|snapshot| {
            let note = snapshot.index.scan::<()>(&first, &last, from).next().transpose()?;
            Ok(note.map(|(key, ())| key[1..].to_vec()))
        })
    }

    fn read_notes(
        &self,
        range: RangeInclusive<&[u8]>,
        is_personal: bool,
        from: End,
        limit: usize,
    ) -> Result<Vec<Note>, Error> {
        let [first, last] = [range.start(), range.end()].map(|key| keys::note(key, is_personal));
        self.read(|snapshot| {
            let notes = snapshot.index.scan(&first, &last, from).take(limit);
            notes
                .map(|note| {
                    note.and_then(|(key, it)| Ok((key[1..].to_vec(), value(snapshot, it)?)))
                })
                .collect()
        })
    }

    /// The sums under a key. There are none until something is added.
    pub fn counts(&self, key: &[u8]) -> Result<Vec<i64>, Error> {
        self.read(|snapshot| Ok(snapshot.index.get(&keys::count(key))?.unwrap_or_default()))
    }

    /// The first `limit` of these keys that have sums.
    pub fn counts_between(
        &self,
        range: RangeInclusive<&[u8]>,
        limit: usize,
    ) -> Result<Vec<Count>, Error> {
        let [first, last] = [range.start(), range.end()].map(|key| keys::count(key));
        self.read(|snapshot| {
            let counts = snapshot.index.scan(&first, &last, End::Low).take(limit);
            counts.map(|count| count.map(|(key, sums)| (key[1..].to_vec(), sums))).collect()
        })
    }

    /// What was added to sums together with a run's last append. That is known even once its log is removed.
    pub fn counted_with(&self, run: &RunInfo) -> Result<Vec<Count>, Error> {
        self.read(|snapshot| {
            let bytes = snapshot.whole_commit(run.commit)?;
            let verified = commit::verify_alone(&bytes, run.commit)?;
            let mut counts = Vec::new();
            for entry in verified.entries {
                if !matches!(entry.record, Record::Count { with, .. } if with == (run.id, run.head))
                {
                    continue;
                }
                let upgraded = match Format::of(verified.commit.hash) {
                    Format::One => format_1::upgrade(&entry, |run| snapshot.index.seats(run))?,
                    Format::Two => None,
                };
                if let Record::Count { key, by, .. } = upgraded.map_or(entry.record, |it| it.record)
                {
                    counts.push((key, by));
                }
            }
            Ok(counts)
        })
    }

    /// Up to `limit` of the runs without a seal that are due by `time`, the earliest first.
    pub fn due(&self, time: u64, limit: usize) -> Result<Vec<RunInfo>, Error> {
        self.read(|snapshot| {
            let due = snapshot.index.scan(&keys::due(0, 0), &keys::due(time, u64::MAX), End::Low);
            due.take(limit).map(|entry| snapshot.numbered(entry?.1)).collect()
        })
    }
}
