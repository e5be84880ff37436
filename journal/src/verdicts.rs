//! Verdicts as records: on runs that passed, and on logs that did not, which are kept as evidence.

use reprise_engine::log::Log;
use reprise_engine::{Hash, limits};
use serde::{Deserialize, Serialize};

use crate::error::Fault;
use crate::index::Subject;
use crate::record::Payload;
use crate::request::Request;
use crate::store::{self, Lookup, Store};
use crate::{Error, InvalidWrite, Journal, RunInfo, Stored, index, part};

/// The most bytes of rejected logs that a journal keeps. Past it, only their verdicts are recorded:
/// nothing is evicted, so a flood of junk cannot push out what is there.
pub const EVIDENCE_QUOTA: u64 = if cfg!(test) { 1000 } else { 256 << 20 };

/// The most characters that are kept of a message.
const MESSAGE: usize = 500;

/// A verdict, as the journal stores it without reading it.
// The order of the fields is part of the format.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Judgement {
    /// Such as `verified`.
    pub verdict: String,
    /// Such as `replayed`.
    pub assurance: String,
    /// Each player's score.
    pub scores: Option<Vec<i64>>,
    /// The event at fault.
    pub at: Option<u32>,
    /// A stable word for the cause of a failure.
    pub code: Option<String>,
    /// The cause, for people. Its first 500 characters are kept.
    pub message: Option<String>,
}

impl Judgement {
    pub(crate) fn payload(&self) -> Result<Payload, InvalidWrite> {
        self.payload_with(None)
    }

    /// The payload of a rejection ends in the name of the player who submitted the log, if one did.
    fn payload_with(&self, submitted_by: Option<&str>) -> Result<Payload, InvalidWrite> {
        let message = self.message.as_ref().map(|text| text.chars().take(MESSAGE).collect());
        let mut bytes = store::encode(&Self { message, ..self.clone() });
        bytes.extend(submitted_by.unwrap_or_default().bytes());
        limits::check(bytes.len(), limits::PAYLOAD_BYTES, "bytes in a verdict")?;
        Ok(bytes.into())
    }
}

/// The judgement in the payload of a rejection, and the player who submitted the log.
fn read_rejection(payload: &[u8]) -> Result<(Judgement, Option<String>), Fault> {
    let mut judgement: Judgement = store::decode(payload)?;
    let name = payload.get(store::encode(&judgement).len()..).filter(|name| !name.is_empty());
    // Version 0.1 recorded an import that the journal refused with the verdict of the rules alone.
    if ["verified", "stated"].contains(&judgement.verdict.as_str()) {
        judgement.verdict = "unauthorized".to_owned();
    }
    Ok((judgement, name.map(|name| String::from_utf8_lossy(name).into_owned())))
}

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

pub(crate) fn judgement(store: &Store, span: crate::commit::Span) -> Result<Judgement, Fault> {
    store::decode(&part::payload(store, span)?)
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
            let row = reader.row(run.number)?.filter(|row| row.opening.id == run.id);
            row.and_then(|row| row.verdict).map(|span| judgement(&reader.store, span)).transpose()
        })
    }

    /// How many verdicts there are, on runs and on rejected logs together.
    pub fn verdict_count(&self) -> u64 {
        self.read(|reader| Ok(reader.tip().verdicts)).unwrap_or(0)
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
        self.read(|reader| Ok(reader.tip().rejections)).unwrap_or(0)
    }

    /// The rejection with this number. They have no gaps, so the first `None` is the end.
    pub fn rejection(&self, number: u64) -> Result<Option<Rejection>, Error> {
        self.read(|reader| {
            if !(1..=reader.tip().rejections).contains(&number) {
                return Ok(None);
            }
            let row = index::rejection(&reader.store, number)?;
            let (judgement, submitted_by) =
                read_rejection(&part::payload(&reader.store, row.judgement)?)?;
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
            span.map(|span| part::payload(&reader.store, span)).transpose()
        })
    }
}
