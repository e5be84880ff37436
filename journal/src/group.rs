//! One group of requests: each is judged against the journal and those before it in the group,
//! and all that are taken become one commit.

use std::collections::HashMap;

use reprise_engine::{Hash, limits};

use crate::commit::Commit;
use crate::error::Fault;
use crate::index::{self, Append, Row, Tip};
use crate::reader::Reader;
use crate::record::{Growth, Opening, Payload, Record};
use crate::request::{Request, Stretch};
use crate::store::{Changes, Lookup};
use crate::{EVIDENCE_QUOTA, InvalidWrite, Origin, Stored, derive, part};

pub(crate) type Answer = Result<Stored, InvalidWrite>;

pub(crate) struct Group<'a> {
    reader: &'a Reader,
    commit: Commit,
    changes: Changes<'a>,
    tip: Tip,
    /// The rows of the runs that the group changes, each as it was before.
    replaced: HashMap<u64, Row>,
}

impl<'a> Group<'a> {
    pub(crate) fn new(reader: &'a Reader, time: u64) -> Self {
        let mut tip = reader.tip();
        tip.commits += 1;
        let commit = Commit::new(tip.commits, time, tip.head);
        let changes = Changes::new(&reader.store);
        Self { reader, commit, changes, tip, replaced: HashMap::new() }
    }

    pub(crate) fn size(&self) -> usize {
        self.commit.size()
    }

    /// The answer holds only once [`Self::commit`] succeeds. That is true of a refusal too, which
    /// may rest on an earlier request of the group.
    pub(crate) fn take(&mut self, request: Request) -> Result<Answer, Fault> {
        match request {
            Request::Import { opening, growth, log, judgement } => {
                self.import(opening, growth, &log, judgement)
            }
            Request::Open { opening, header } => self.open(opening, &header),
            Request::Append { run, expected, stretch } => self.append(run, expected, stretch),
            Request::Reject { run, digest, size, judgement, log } => {
                self.reject(run, digest, size, &judgement, log)
            }
            Request::Alone((record, payload)) => self.admit(record, &payload).map(Ok),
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
        opening: Opening,
        growth: Growth,
        log: &Payload,
        judgement: Option<Payload>,
    ) -> Result<Answer, Fault> {
        let run = opening.id;
        let head = growth.head;
        let stored = match index::find(&self.changes, run)? {
            None => self.record(Record::Import(opening, growth), log).map(|()| Stored::New)?,
            Some((_, Row { seal: None, .. })) => return Ok(Err(InvalidWrite::OpenedHere { run })),
            // A seal holds the head, so its digest covers the whole log.
            Some((_, row)) if row.seal.map(|(_, digest)| digest) != growth.seal => {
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

    fn open(&mut self, opening: Opening, header: &Payload) -> Result<Answer, Fault> {
        Ok(match index::find(&self.changes, opening.id)?.map(|(_, row)| row.origin) {
            Some(Origin::Opened) => Ok(Stored::Already),
            Some(Origin::Imported) => Err(InvalidWrite::Imported { run: opening.id }),
            None => self.record(Record::Open(opening), header).map(|()| Ok(Stored::New))?,
        })
    }

    fn reject(
        &mut self,
        run: Option<Hash>,
        log: Hash,
        size: u32,
        judgement: &Payload,
        bytes: Option<Payload>,
    ) -> Result<Answer, Fault> {
        if self.changes.get::<u64>(&index::digest_key(log))?.is_some() {
            return Ok(Ok(Stored::Already));
        }
        self.record(Record::Rejection { run, log, size }, judgement)?;
        let has_room = self.tip.evidence_bytes + u64::from(size) <= EVIDENCE_QUOTA;
        if let Some(bytes) = bytes.filter(|_| has_room) {
            self.record(Record::Evidence { log }, &bytes)?;
        }
        Ok(Ok(Stored::New))
    }

    fn append(&mut self, run: Hash, expected: Hash, stretch: Stretch) -> Result<Answer, Fault> {
        let Some((number, row)) = index::find(&self.changes, run)? else {
            return Ok(Err(InvalidWrite::NoSuchRun));
        };
        if row.seal.is_some() || row.head != expected {
            let first: Option<Append> = self.changes.get(&index::append_key(number, expected))?;
            return Ok(match first {
                Some(first) if first.growth == stretch.growth => Ok(Stored::Already),
                _ if row.seal.is_some() => Err(InvalidWrite::Sealed),
                _ => Err(InvalidWrite::StaleHead { head: row.head }),
            });
        }
        if let Err(refused) = stretch.check_after(row.events, row.size as usize) {
            return Ok(Err(refused));
        }
        self.replaced.entry(number).or_insert(row);
        let record = Record::Events { run, before: expected, growth: stretch.growth };
        self.record(record, &stretch.payload)?;
        Ok(Ok(Stored::New))
    }

    fn admit(&mut self, record: Record, payload: &Payload) -> Result<Stored, Fault> {
        if derive::objection(&self.changes, &record)?.is_some() {
            return Ok(Stored::Already);
        }
        self.record(record, payload).map(|()| Stored::New)
    }

    fn record(&mut self, record: Record, payload: &Payload) -> Result<(), Fault> {
        let span = self.commit.push(&record, &payload.bytes, payload.digest);
        derive::apply(&mut self.changes, &mut self.tip, self.commit.time(), record, span)
    }

    /// Writes the commit and its index atomically, makes them durable, then shows them.
    pub(crate) fn commit(mut self) -> Result<(), Fault> {
        if self.commit.is_empty() {
            return Ok(());
        }
        let store = &self.reader.store;
        let (hash, bytes) = self.commit.finish();
        self.tip.head = hash;
        part::put(&mut self.changes, store.tag(), self.tip.commits, hash, &bytes);
        self.reader.hold(self.replaced);
        store.commit(self.changes, self.tip)?;
        self.reader.publish(self.tip);
        Ok(())
    }
}
