//! The service's own records: notes (keys with values), counts and due times. The journal stores them without
//! interpreting them.

use std::ops::RangeInclusive;

use reprise_engine::Hash;

use crate::commit::Span;
use crate::encoding::{self, Lookup};
use crate::error::StoreError;
use crate::extras::{Extras, note};
use crate::index::{self, Sums};
use crate::record::Record;
use crate::request::Request;
use crate::{Error, InvalidWrite, Journal, NewRejection, RunInfo, Stored};

/// The end of a range to read from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End {
    /// The lowest key first.
    Low,
    /// The highest key first.
    High,
}

/// A key and its value.
pub type Note = (Vec<u8>, Vec<u8>);

impl Journal {
    /// [`reject`](Self::reject) for one log, with extras that go with `run` at its present head.
    pub fn reject_with(
        &self,
        log: NewRejection,
        run: &RunInfo,
        extras: Extras,
    ) -> Result<Result<Stored, InvalidWrite>, Error> {
        let request = log.into_request();
        self.try_write(request.and_then(|it| Ok(it.with(extras.records(run.id, run.head)?))))
    }

    /// Stores a note that goes with no run. A key keeps its first value.
    pub fn put_note(
        &self,
        key: Vec<u8>,
        value: Vec<u8>,
    ) -> Result<Result<Stored, InvalidWrite>, Error> {
        self.try_write(note(None, key, value).map(Request::Standalone))
    }

    /// Moves the due time of a run that has no seal.
    pub fn postpone(&self, run: Hash, time: u64) -> Result<(), Error> {
        self.write(Request::Standalone((Record::Due { run, time }, Vec::new().into()))).map(drop)
    }

    /// The value under a key.
    pub fn note(&self, key: &[u8]) -> Result<Option<Vec<u8>>, Error> {
        self.read(|reader| {
            let span: Option<Span> = reader.store.get(&index::note_key(key))?;
            let span = span.filter(|span| span.commit <= reader.counters().commits);
            span.map(|span| reader.store.payload(span)).transpose()
        })
    }

    /// Up to `limit` of the notes with these keys, in order from one end.
    pub fn notes(
        &self,
        keys: RangeInclusive<&[u8]>,
        from: End,
        limit: usize,
    ) -> Result<Vec<Note>, Error> {
        if keys.is_empty() {
            return Ok(Vec::new());
        }
        self.read(|reader| {
            let durable = reader.counters().commits;
            let mut notes = Vec::new();
            let mut entries =
                reader.store.range(index::note_key(keys.start()), index::note_key(keys.end()));
            while notes.len() < limit
                && let Some(entry) =
                    if from == End::Low { entries.next() } else { entries.next_back() }
            {
                let (key, span) = entry?;
                let span: Span = encoding::decode(&span)?;
                if span.commit <= durable {
                    notes.push((key[1..].to_vec(), reader.store.payload(span)?));
                }
            }
            Ok(notes)
        })
    }

    /// The sums under a key. There are none until something is added.
    pub fn counts(&self, key: &[u8]) -> Result<Vec<i64>, Error> {
        self.read(|reader| {
            let counter: Sums = reader.store.get(&index::count_key(key))?.unwrap_or_default();
            Ok(if counter.commit <= reader.counters().commits {
                counter.sums
            } else {
                counter.before
            })
        })
    }

    /// Up to `limit` of the runs without a seal that are due by `time`, the earliest first.
    pub fn due(&self, time: u64, limit: usize) -> Result<Vec<RunInfo>, Error> {
        self.read(|reader| {
            let entries = reader.store.range(index::due_key(0, 0), index::due_key(time, u64::MAX));
            let numbers =
                entries.map(|entry| -> Result<u64, StoreError> { encoding::decode(&entry?.1) });
            reader.gather(numbers, |run| run.accepted_at.is_none(), limit)
        })
    }
}
