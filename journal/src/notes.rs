//! What a service keeps beside its runs: notes, counts and due times. The journal stores their keys
//! and values without reading them, in the same commit as the write that they go with.

use std::ops::RangeInclusive;

use reprise_engine::log::{Event, Header, Seal};
use reprise_engine::{Hash, limits};

use crate::commit::Span;
use crate::error::Fault;
use crate::index::{self, Counter};
use crate::record::{Payload, Record};
use crate::request::{Request, Stretch};
use crate::store::{self, Lookup};
use crate::{Error, InvalidWrite, Journal, Judgement, NewRejection, RunInfo, Stored, part};

const KEY_BYTES: usize = 1024;
const COUNTS: usize = 16;

/// What goes with an opening or an append. It is stored only if that write is new, so exactly once.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Extras {
    /// The verdict on the run, with its seal.
    pub verdict: Option<Judgement>,
    /// When [`Journal::due`] is to list the run, if it has no seal by then, in Unix milliseconds.
    pub due: Option<u64>,
    /// Keys with their values. A key keeps its first value.
    pub notes: Vec<(Vec<u8>, Vec<u8>)>,
    /// Keys, each with what to add to its sums.
    pub counts: Vec<(Vec<u8>, Vec<i64>)>,
}

impl Extras {
    /// The records, for a write that leaves `run` at `head`.
    fn records(self, run: Hash, head: Hash) -> Result<Vec<(Record, Payload)>, InvalidWrite> {
        let mut records = Vec::new();
        if let Some(judgement) = self.verdict {
            records.push((Record::Verdict { run, head }, judgement.payload()?));
        }
        records.extend(self.due.map(|time| (Record::Due { run, time }, Vec::new().into())));
        for (key, value) in self.notes {
            records.push(note(Some((run, head)), key, value)?);
        }
        for (key, by) in self.counts {
            limits::check(key.len(), KEY_BYTES, "bytes in a key")?;
            limits::check(by.len(), COUNTS, "sums under a key")?;
            records.push((Record::Count { with: (run, head), key, by }, Vec::new().into()));
        }
        let size = records.iter().map(|(_, payload)| payload.bytes.len() + KEY_BYTES).sum();
        limits::check(size, limits::RUN_BYTES, "bytes in the notes of a write")?;
        Ok(records)
    }
}

fn note(
    with: Option<(Hash, Hash)>,
    key: Vec<u8>,
    value: Vec<u8>,
) -> Result<(Record, Payload), InvalidWrite> {
    limits::check(key.len(), KEY_BYTES, "bytes in a key")?;
    limits::check(value.len(), limits::RECORD_BYTES, "bytes in a note")?;
    Ok((Record::Note { with, key }, value.into()))
}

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
    /// [`open_run`](Self::open_run), with extras.
    pub fn open_run_with(
        &self,
        header: &Header,
        extras: Extras,
    ) -> Result<Result<Stored, InvalidWrite>, Error> {
        let id = header.id();
        let request = Request::open(header);
        self.try_write(request.and_then(|it| Ok(it.with(extras.records(id, id)?))))
    }

    /// [`append`](Self::append), with extras.
    pub fn append_with(
        &self,
        run: Hash,
        expected: Hash,
        events: &[Event],
        seal: Option<&Seal>,
        extras: Extras,
    ) -> Result<Result<Hash, InvalidWrite>, Error> {
        let mut head = expected;
        let request = Stretch::new(expected, events, seal).and_then(|stretch| {
            head = stretch.growth.head;
            Ok(Request::Append { run, expected, stretch }.with(extras.records(run, head)?))
        });
        Ok(self.try_write(request)?.map(|_| head))
    }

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
        self.try_write(note(None, key, value).map(Request::Alone))
    }

    /// Moves the due time of a run that has no seal.
    pub fn postpone(&self, run: Hash, time: u64) -> Result<(), Error> {
        self.write(Request::Alone((Record::Due { run, time }, Vec::new().into()))).map(drop)
    }

    fn try_write(
        &self,
        it: Result<Request, InvalidWrite>,
    ) -> Result<Result<Stored, InvalidWrite>, Error> {
        it.map_or_else(|refused| Ok(Err(refused)), |request| self.write(request))
    }

    /// The value under a key.
    pub fn note(&self, key: &[u8]) -> Result<Option<Vec<u8>>, Error> {
        self.read(|reader| {
            let span: Option<Span> = reader.store.get(&index::note_key(key))?;
            let span = span.filter(|span| span.commit <= reader.tip().commits);
            span.map(|span| part::payload(&reader.store, span)).transpose()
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
            let durable = reader.tip().commits;
            let mut notes = Vec::new();
            let mut entries =
                reader.store.range(index::note_key(keys.start()), index::note_key(keys.end()));
            while notes.len() < limit
                && let Some(entry) =
                    if from == End::Low { entries.next() } else { entries.next_back() }
            {
                let (key, span) = entry?;
                let span: Span = store::decode(&span)?;
                if span.commit <= durable {
                    notes.push((key[1..].to_vec(), part::payload(&reader.store, span)?));
                }
            }
            Ok(notes)
        })
    }

    /// The sums under a key. There are none until something is added.
    pub fn counts(&self, key: &[u8]) -> Result<Vec<i64>, Error> {
        self.read(|reader| {
            let counter: Counter = reader.store.get(&index::count_key(key))?.unwrap_or_default();
            Ok(if counter.commit <= reader.tip().commits { counter.sums } else { counter.before })
        })
    }

    /// Up to `limit` of the runs without a seal that are due by `time`, the earliest first.
    pub fn due(&self, time: u64, limit: usize) -> Result<Vec<RunInfo>, Error> {
        self.read(|reader| {
            let entries = reader.store.range(index::due_key(0, 0), index::due_key(time, u64::MAX));
            let numbers = entries.map(|entry| -> Result<u64, Fault> { store::decode(&entry?.1) });
            reader.gather(numbers, |run| run.accepted_at.is_none(), limit)
        })
    }
}
