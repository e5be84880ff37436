//! Verdicts as records: on runs that passed, and on logs that did not, which are kept as evidence.

use reprise_engine::log::Log;
use reprise_engine::{Hash, limits};
use serde::{Deserialize, Serialize};

use crate::encoding::{self, Lookup};
use crate::error::StoreError;
use crate::index::Subject;
use crate::judgement::{Judgement, read_rejection};
use crate::record::Payload;
use crate::request::Request;
use crate::store::Store;
use crate::{Error, InvalidWrite, Journal, RunInfo, Stored, index};

/// A log to keep as evidence.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NewRejection {
    /// The run that it was submitted for, or else the run id in its header, if it has one.
    pub run: Option<Hash>,
    /// Why it was turned down.
    pub judgement: Judgement,
    /// The log as it was handed in, in any form. Bytes past 8 MiB and one are dropped.
    pub bytes: Vec<u8>,
    /// The player whose token submitted it.
    pub submitted_by: Option<String>,
    /// Whether to keep its bytes beside the verdict, if the journal's quota has room for them.
    pub keeps_bytes: bool,
    /// What tells it from other rejections. The default is the digest of its bytes.
    pub digest: Option<Hash>,
}

impl NewRejection {
    /// A log and the verdict on it.
    pub fn new(run: Option<Hash>, judgement: Judgement, bytes: Vec<u8>) -> Self {
        Self { run, judgement, bytes, submitted_by: None, keeps_bytes: true, digest: None }
    }

    pub(crate) fn into_request(mut self) -> Result<Request, InvalidWrite> {
        self.bytes.truncate(limits::RUN_BYTES + 1);
        let log = Payload::from(self.bytes);
        Ok(Request::Reject {
            run: self.run,
            digest: self.digest.unwrap_or(log.digest),
            size: log.bytes.len() as u32,
            judgement: self.judgement.payload_with(self.submitted_by.as_deref())?,
            log: self.keeps_bytes.then_some(log),
        })
    }
}

/// The record of a log that was turned down. It is no run, and no list of runs shows it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rejection {
    /// Its place among the rejections, from 1.
    pub number: u64,
    /// The run that it was submitted for, or else the run id in its header, if it has one.
    pub run: Option<Hash>,
    /// The player whose token submitted it.
    pub submitted_by: Option<String>,
    /// What tells it from other rejections. See [`NewRejection::digest`].
    pub digest: Hash,
    /// How many bytes it had.
    pub size: u32,
    /// When it was recorded, in Unix milliseconds.
    pub time: u64,
    /// Whether its bytes fitted in the quota.
    pub is_kept: bool,
    /// Why it was turned down.
    pub judgement: Judgement,
}

/// A verdict in the journal's sequence of them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum VerdictEntry {
    /// On a stored run.
    Run(RunInfo, Judgement),
    /// On a log that was turned down.
    Rejection(Rejection),
}

pub(crate) fn judgement(store: &Store, span: crate::commit::Span) -> Result<Judgement, StoreError> {
    encoding::decode(&store.payload(span)?)
}

impl Journal {
    /// [`import`](Self::import), with each log's verdict in the same commit.
    pub fn accept(
        &self,
        logs: &[(Log, Judgement)],
    ) -> Result<Vec<Result<Stored, InvalidWrite>>, Error> {
        self.write_all(
            logs.iter().map(|(log, judgement)| Request::import(log, Some(judgement.payload()?))),
        )
    }

    /// Records why each log was turned down, and keeps its bytes within the quota. A rejection
    /// with the same digest is not recorded twice.
    pub fn reject(
        &self,
        logs: Vec<NewRejection>,
    ) -> Result<Vec<Result<Stored, InvalidWrite>>, Error> {
        self.write_all(logs.into_iter().map(NewRejection::into_request))
    }

    /// The verdict that a run was accepted with.
    pub fn verdict(&self, run: &RunInfo) -> Result<Option<Judgement>, Error> {
        self.read(|reader| {
            let row = reader.row(run.number)?.filter(|row| row.metadata.id == run.id);
            row.and_then(|row| row.verdict).map(|span| judgement(&reader.store, span)).transpose()
        })
    }

    /// How many verdicts there are, on runs and on rejected logs together.
    pub fn verdict_count(&self) -> u64 {
        self.read(|reader| Ok(reader.counters().verdicts)).unwrap_or(0)
    }

    /// The verdict with this number, from 1 in the order recorded. They have no gaps.
    pub fn verdict_entry(&self, number: u64) -> Result<Option<VerdictEntry>, Error> {
        if !(1..=self.verdict_count()).contains(&number) {
            return Ok(None);
        }
        let lost = || index::lost("verdict", number);
        let key = index::verdict_key(number);
        let verdict_entry = match self.read(|reader| reader.store.get(&key)?.ok_or_else(lost))? {
            Subject::Rejection(number) => self.rejection(number)?.map(VerdictEntry::Rejection),
            Subject::Run(number) => {
                let run = self.read(|reader| reader.numbered(number)?.ok_or_else(lost))?;
                self.verdict(&run)?.map(|judgement| VerdictEntry::Run(run, judgement))
            }
        };
        verdict_entry.map(Some).ok_or_else(|| lost().at(self.dir()))
    }

    /// How many logs have been turned down.
    pub fn rejections(&self) -> u64 {
        self.read(|reader| Ok(reader.counters().rejections)).unwrap_or(0)
    }

    /// The rejection with this number. They have no gaps, so the first `None` is the end.
    pub fn rejection(&self, number: u64) -> Result<Option<Rejection>, Error> {
        self.read(|reader| {
            if !(1..=reader.counters().rejections).contains(&number) {
                return Ok(None);
            }
            let row = index::rejection(&reader.store, number)?;
            let (judgement, submitted_by) = read_rejection(&reader.store.payload(row.judgement)?)?;
            Ok(Some(Rejection {
                number,
                run: row.run,
                submitted_by,
                digest: row.log,
                size: row.size,
                time: row.time,
                is_kept: row.evidence.is_some(),
                judgement,
            }))
        })
    }

    /// The bytes of a rejected log, if they are kept.
    pub fn evidence(&self, rejection: &Rejection) -> Result<Option<Vec<u8>>, Error> {
        self.read(|reader| {
            let span = index::rejection(&reader.store, rejection.number)?.evidence;
            span.map(|span| reader.store.payload(span)).transpose()
        })
    }
}
