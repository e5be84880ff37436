//! Group commit. Each request is validated against the journal and the earlier requests of its group, and the
//! accepted ones become one commit.

use reprise_engine::Hash;

use crate::commit::{CommitBuilder, Entry, Format};
use crate::error::StoreError;
use crate::index::Index;
use crate::index::keys::{self, Row};
use crate::record::{AppendSummary, Payload, Player, Record, RunMetadata, Salted};
use crate::replica::Writes;
use crate::request::{EventBatch, Request};
use crate::store::Store;
use crate::{InvalidWrite, NewCommit, Origin, PersonId, Stored};

pub(crate) type Answer = Result<Stored, InvalidWrite>;

pub(crate) struct Group<'a> {
    store: &'a Store,
    commit: CommitBuilder,
    /// The store's index with the group's changes, which no reader sees yet.
    index: Index,
}

impl<'a> Group<'a> {
    /// The caller must [pause other writes](Store::pause_writes) until the group is committed.
    pub(crate) fn new(store: &'a Store, time: u64) -> Self {
        let index = store.snapshot().index.clone();
        let last = index.counters.position();
        Self {
            store,
            commit: CommitBuilder::new(Format::Two, last.commit + 1, time, last.head),
            index,
        }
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
            Request::Reject { record, judgement, digest, log } => {
                self.reject(record, &judgement, digest, log).map(Ok)
            }
            Request::Register(name) => self.person(&name).map(|_| Ok(Stored::New)),
            Request::Records(records) => self.admit(records).map(Ok),
            Request::With(request, records) => {
                let answer = self.take(*request)?;
                if answer == Ok(Stored::New) {
                    self.admit(records)?;
                }
                Ok(answer)
            }
        }
    }

    fn person(&mut self, name: &str) -> Result<PersonId, StoreError> {
        if let Some(person) = self.index.person_named(name)? {
            return Ok(person);
        }
        let random = &self.store.random;
        let person = PersonId(random.bytes());
        self.record(Record::Person(person), &Salted::payload(Some(random.bytes()), name))?;
        Ok(person)
    }

    fn add_run(
        &mut self,
        metadata: &RunMetadata<String>,
        whole: Option<AppendSummary>,
        payload: &Payload,
    ) -> Result<Stored, StoreError> {
        let players = metadata.players.iter().map(|name| self.person(name).map(Player::Person));
        let metadata = metadata.with_players(players.collect::<Result<_, _>>()?);
        self.record(Record::Run { metadata, whole }, payload).map(|()| Stored::New)
    }

    fn import(
        &mut self,
        metadata: RunMetadata<String>,
        summary: AppendSummary,
        log: &Payload,
        judgement: Option<Payload>,
    ) -> Result<Answer, StoreError> {
        let run = metadata.id;
        let stored = match self.index.find(run)?.map(|(_, row)| row) {
            None => self.add_run(&metadata, Some(summary), log)?,
            Some(Row { seal: None, .. }) => return Ok(Err(InvalidWrite::OpenedHere { run })),
            // A seal holds the head, so its digest covers the whole log.
            Some(row) if row.seal.map(|(_, digest)| digest) != summary.seal => {
                return Ok(Err(InvalidWrite::OtherContinuation { run, head: row.head }));
            }
            Some(Row { verdict: Some(_), .. }) => return Ok(Ok(Stored::Already)),
            Some(_) => Stored::Already,
        };
        if let Some(judgement) = judgement {
            self.record(Record::Verdict { run, head: summary.head }, &judgement)?;
        }
        Ok(Ok(stored))
    }

    fn open(
        &mut self,
        metadata: RunMetadata<String>,
        header: &Payload,
    ) -> Result<Answer, StoreError> {
        Ok(match self.index.find(metadata.id)?.map(|(_, row)| row.origin) {
            Some(Origin::Opened) => Ok(Stored::Already),
            Some(Origin::Imported) => Err(InvalidWrite::Imported { run: metadata.id }),
            None => Ok(self.add_run(&metadata, None, header)?),
        })
    }

    fn reject(
        &mut self,
        record: Record,
        judgement: &Payload,
        digest: Hash,
        log: Option<Payload>,
    ) -> Result<Stored, StoreError> {
        if self.index.admit(&mut self.commit, &Entry::new(record, judgement))?.is_some() {
            return Ok(Stored::Already);
        }
        let room =
            self.store.limits.evidence_bytes.saturating_sub(self.index.counters.evidence_bytes);
        if let Some(log) = log.filter(|log| log.bytes.len() as u64 <= room) {
            self.record(Record::Evidence { log: digest }, &log)?;
        }
        Ok(Stored::New)
    }

    fn append(
        &mut self,
        run: Hash,
        expected: Hash,
        batch: EventBatch,
    ) -> Result<Answer, StoreError> {
        let Some((number, row)) = self.index.find(run)? else {
            return Ok(Err(InvalidWrite::NoSuchRun));
        };
        if !row.is_open() || row.head != expected {
            let retry = Record::Events { run, before: expected, summary: batch.summary };
            return Ok(match self.has_append(&keys::appends_at(number, expected), &retry)? {
                true => Ok(Stored::Already),
                _ if !row.is_open() => Err(InvalidWrite::Sealed),
                _ => Err(InvalidWrite::StaleHead { head: row.head }),
            });
        }
        if let Err(refused) = batch.check_after(row.events, row.size as usize) {
            return Ok(Err(refused));
        }
        let record = Record::Events { run, before: expected, summary: batch.summary };
        self.record(record, &batch.payload)?;
        Ok(Ok(Stored::New))
    }

    /// Whether one of the appends under a prefix of the index has this record.
    fn has_append(&self, prefix: &[u8], record: &Record) -> Result<bool, StoreError> {
        for location in self.index.appends(prefix)? {
            let stored = || self.store.snapshot().entry(location).map(|(record, _)| record);
            if self.commit.record(location).map_or_else(stored, Ok)? == *record {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn admit(&mut self, records: Vec<(Record, Payload)>) -> Result<Stored, StoreError> {
        let mut stored = Stored::Already;
        for (record, payload) in records {
            if self.index.admit(&mut self.commit, &Entry::new(record, &payload))?.is_none() {
                stored = Stored::New;
            }
        }
        Ok(stored)
    }

    fn record(&mut self, record: Record, payload: &Payload) -> Result<(), StoreError> {
        self.index.record(&mut self.commit, &Entry::new(record, payload))
    }

    /// Makes the commit durable, and only then lets readers see it. If `writes` refuses it, the journal stays as it was.
    pub(crate) fn commit(mut self, writes: &Writes) -> Result<Result<(), String>, StoreError> {
        if self.commit.is_empty() {
            return Ok(writes.check());
        }
        let before = self.store.snapshot().index.counters;
        let commit = self.commit.finish();
        self.index.end_commit(commit.hash);
        let agreed = writes.store(NewCommit {
            since: before.position(),
            until: self.index.counters.position(),
            bytes: &commit.bytes,
            has_new_key: self.index.counters.keys > before.keys,
        });
        if agreed.is_ok() {
            self.store.append(&[commit], self.index)?;
        }
        Ok(agreed)
    }
}
