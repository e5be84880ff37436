//! Group commit. Each request is validated against the journal and the earlier requests of its group, and the
//! accepted ones become one commit.

use std::collections::HashMap;

use reprise_engine::{Hash, limits};

use crate::commit::Commit;
use crate::encoding::Lookup;
use crate::error::StoreError;
use crate::index::{self, Append, Counters, Row};
use crate::reader::Reader;
use crate::record::{AppendSummary, Payload, Record, RunMetadata};
use crate::request::{EventBatch, Request};
use crate::store::Changes;
use crate::{InvalidWrite, Origin, Stored, derive};

/// The most bytes of rejected logs that a journal keeps. Past it, only their verdicts are recorded:
/// nothing is evicted, so a flood of junk cannot push out what is there.
pub const EVIDENCE_QUOTA: u64 = 256 << 20;

pub(crate) type Answer = Result<Stored, InvalidWrite>;

pub(crate) struct Group<'a> {
    reader: &'a Reader,
    commit: Commit,
    changes: Changes<'a>,
    counters: Counters,
    evidence_quota: u64,
    /// The rows of the runs that the group changes, each as it was before.
    replaced: HashMap<u64, Row>,
}

impl<'a> Group<'a> {
    pub(crate) fn new(reader: &'a Reader, time: u64, evidence_quota: u64) -> Self {
        let mut counters = reader.counters();
        counters.commits += 1;
        let commit = Commit::new(counters.commits, time, counters.head);
        let changes = Changes::new(&reader.store);
        Self { reader, commit, changes, counters, evidence_quota, replaced: HashMap::new() }
    }

    pub(crate) fn size(&self) -> usize {
        self.commit.size()
    }

    /// The answer holds only once [`Self::commit`] succeeds. That is true of a refusal too, which
    /// may rest on an earlier request of the group.
    pub(crate) fn take(&mut self, request: Request) -> Result<Answer, StoreError> {
        match request {
            Request::Import { metadata, summary, log, judgement } => {
                self.import(metadata, summary, &log, judgement)
            }
            Request::Open { metadata, header } => self.open(metadata, &header),
            Request::Append { run, expected, batch } => self.append(run, expected, batch),
            Request::Reject { run, digest, size, judgement, log } => {
                self.reject(run, digest, size, &judgement, log)
            }
            Request::Standalone((record, payload)) => self.admit(record, &payload).map(Ok),
            Request::With(request, records) => {
                let answer = self.take(*request)?;
                for (record, payload) in records.into_iter().filter(|_| answer == Ok(Stored::New)) {
                    self.admit(record, &payload)?;
                }
                Ok(answer)
            }
            Request::Key(key) => {
                match limits::check(key.kid.len(), limits::NAME_BYTES, "bytes in a name") {
                    Ok(()) => {
                        self.record(Record::Key(key), &Vec::new().into()).map(|()| Ok(Stored::New))
                    }
                    Err(limit) => Ok(Err(limit.into())),
                }
            }
        }
    }

    fn import(
        &mut self,
        metadata: RunMetadata,
        summary: AppendSummary,
        log: &Payload,
        judgement: Option<Payload>,
    ) -> Result<Answer, StoreError> {
        let run = metadata.id;
        let head = summary.head;
        let stored = match index::find(&self.changes, run)? {
            None => self.record(Record::Import(metadata, summary), log).map(|()| Stored::New)?,
            Some((_, Row { seal: None, .. })) => return Ok(Err(InvalidWrite::OpenedHere { run })),
            // A seal holds the head, so its digest covers the whole log.
            Some((_, row)) if row.seal.map(|(_, digest)| digest) != summary.seal => {
                return Ok(Err(InvalidWrite::OtherContinuation { run, head: row.head }));
            }
            Some((_, Row { verdict: Some(_), .. })) => return Ok(Ok(Stored::Already)),
            Some((number, row)) => {
                self.replaced.entry(number).or_insert(row);
                Stored::Already
            }
        };
        if let Some(judgement) = judgement {
            self.record(Record::Verdict { run, head }, &judgement)?;
        }
        Ok(Ok(stored))
    }

    fn open(&mut self, metadata: RunMetadata, header: &Payload) -> Result<Answer, StoreError> {
        Ok(match index::find(&self.changes, metadata.id)?.map(|(_, row)| row.origin) {
            Some(Origin::Opened) => Ok(Stored::Already),
            Some(Origin::Imported) => Err(InvalidWrite::Imported { run: metadata.id }),
            None => self.record(Record::Open(metadata), header).map(|()| Ok(Stored::New))?,
        })
    }

    fn reject(
        &mut self,
        run: Option<Hash>,
        log: Hash,
        size: u32,
        judgement: &Payload,
        bytes: Option<Payload>,
    ) -> Result<Answer, StoreError> {
        if self.changes.get::<u64>(&index::digest_key(log))?.is_some() {
            return Ok(Ok(Stored::Already));
        }
        self.record(Record::Rejection { run, log, size }, judgement)?;
        let has_room = self.counters.evidence_bytes + u64::from(size) <= self.evidence_quota;
        if let Some(bytes) = bytes.filter(|_| has_room) {
            self.record(Record::Evidence { log }, &bytes)?;
        }
        Ok(Ok(Stored::New))
    }

    fn append(
        &mut self,
        run: Hash,
        expected: Hash,
        batch: EventBatch,
    ) -> Result<Answer, StoreError> {
        let Some((number, row)) = index::find(&self.changes, run)? else {
            return Ok(Err(InvalidWrite::NoSuchRun));
        };
        if row.seal.is_some() || row.head != expected {
            let first: Option<Append> = self.changes.get(&index::append_key(number, expected))?;
            return Ok(match first {
                Some(first) if first.summary == batch.summary => Ok(Stored::Already),
                _ if row.seal.is_some() => Err(InvalidWrite::Sealed),
                _ => Err(InvalidWrite::StaleHead { head: row.head }),
            });
        }
        if let Err(refused) = batch.check_after(row.events, row.size as usize) {
            return Ok(Err(refused));
        }
        self.replaced.entry(number).or_insert(row);
        let record = Record::Events { run, before: expected, summary: batch.summary };
        self.record(record, &batch.payload)?;
        Ok(Ok(Stored::New))
    }

    fn admit(&mut self, record: Record, payload: &Payload) -> Result<Stored, StoreError> {
        if derive::validate(&self.changes, &record)?.is_some() {
            return Ok(Stored::Already);
        }
        self.record(record, payload).map(|()| Stored::New)
    }

    fn record(&mut self, record: Record, payload: &Payload) -> Result<(), StoreError> {
        let span = self.commit.push(&record, &payload.bytes, payload.digest);
        derive::apply(&mut self.changes, &mut self.counters, self.commit.time(), record, span)
    }

    /// Writes the commit and its index atomically, makes them durable, and only then lets readers see them.
    pub(crate) fn commit(mut self) -> Result<(), StoreError> {
        if self.commit.is_empty() {
            return Ok(());
        }
        let store = &self.reader.store;
        let (hash, bytes) = self.commit.finish();
        self.counters.head = hash;
        self.changes.put_commit(store.journal_id(), self.counters.commits, hash, &bytes);
        self.reader.hold(self.replaced);
        store.commit(self.changes, self.counters)?;
        self.reader.publish(self.counters);
        Ok(())
    }
}
