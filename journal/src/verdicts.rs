//! Verdicts as records: on runs that passed, and on logs that did not, which are kept as evidence. The feed lists
//! both in one order, together with some of the operators' actions.

use reprise_engine::log::SealedLog;
use reprise_engine::{Hash, limits};
use serde::{Deserialize, Serialize};

use crate::encoding::decode;
use crate::error::StoreError;
use crate::index::keys::{self, RejectionRow, Subject};
use crate::judgement::{Judgement, read_rejection_1};
use crate::record::{Payload, Record, Salted};
use crate::request::Request;
use crate::store::Snapshot;
use crate::{Action, Error, Extras, InvalidWrite, Journal, Owner, PersonId, RunInfo, Stored};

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
    pub submitted_by: Option<PersonId>,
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

    fn into_request(mut self, salt: [u8; 16]) -> Result<Request, InvalidWrite> {
        self.bytes.truncate(limits::RUN_BYTES + 1);
        let log = Payload::from(self.bytes);
        let digest = self.digest.unwrap_or(log.digest);
        let size = log.bytes.len() as u32;
        let record = self.judgement.rejection(self.run, digest, size, self.submitted_by);
        let judgement = Salted::payload(Some(salt), self.judgement.checked()?);
        Ok(Request::Reject { record, judgement, digest, log: self.keeps_bytes.then_some(log) })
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
    /// Whether its bytes are there. They fitted in the quota, and have not been erased.
    pub is_kept: bool,
    /// Whether an erasure has taken all of it but its verdict and code.
    pub is_erased: bool,
    /// Why it was turned down.
    pub judgement: Judgement,
}

/// An entry of the feed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FeedEntry {
    /// The verdict on a stored run.
    Run(RunInfo),
    /// The verdict on a log that was turned down.
    Rejection(Rejection),
    /// Something that an operator has done.
    Action(Action),
}

impl Snapshot {
    pub(crate) fn rejection(&self, number: u64) -> Result<Rejection, StoreError> {
        let RejectionRow { run, log, size, time, judgement: location, evidence } =
            self.index.rejection(number)?;
        let is_erased = self.index.removed(Owner::Rejection(log))?.is_some();
        let (judgement, submitted_by) = match self.entry(location)? {
            (Record::Rejection { submitted_by, .. }, Some(payload)) if !is_erased => {
                let name = submitted_by.map(|person| self.index.name(person)).transpose()?;
                (decode::<Salted<Judgement>>(&payload)?.value, name.flatten())
            }
            (Record::Rejection { verdict, code, .. }, _) => {
                (Judgement { verdict, code, ..Judgement::default() }, None)
            }
            (_, Some(payload)) => match read_rejection_1(&payload)? {
                (Judgement { verdict, code, .. }, _) if is_erased => {
                    (Judgement { verdict, code, ..Judgement::default() }, None)
                }
                whole => whole,
            },
            (_, None) => return Err(StoreError::missing_payload(location)),
        };
        let is_kept = evidence.is_some();
        Ok(Rejection {
            number,
            run,
            submitted_by,
            digest: log,
            size,
            time,
            is_kept,
            is_erased,
            judgement,
        })
    }
}

impl Journal {
    /// [`import`](Self::import), with each log's verdict in the same commit. Their chains are not computed again.
    pub fn accept(
        &self,
        logs: &[(SealedLog, Judgement)],
    ) -> Result<Vec<Result<Stored, InvalidWrite>>, Error> {
        self.write_all(
            logs.iter().map(|(log, judgement)| Request::accept(log, judgement.payload()?)),
        )
    }

    /// Records why each log was turned down, and keeps its bytes within the quota. A rejection
    /// with the same digest is not recorded twice.
    pub fn reject(
        &self,
        logs: Vec<NewRejection>,
    ) -> Result<Vec<Result<Stored, InvalidWrite>>, Error> {
        self.write_all(logs.into_iter().map(|log| log.into_request(self.random_id())))
    }

    /// [`reject`](Self::reject) for one log, with extras that go with `run` at its present head.
    pub fn reject_with(
        &self,
        log: NewRejection,
        run: &RunInfo,
        extras: Extras,
    ) -> Result<Result<Stored, InvalidWrite>, Error> {
        let request = log.into_request(self.random_id());
        self.try_write(self.with_extras(request, (run.id, run.head), extras))
    }

    /// The verdict that a run was accepted with.
    pub fn verdict(&self, run: &RunInfo) -> Result<Option<Judgement>, Error> {
        self.read(|snapshot| {
            let location = snapshot.row_of(run)?.and_then(|row| row.verdict);
            location.map(|location| decode(&snapshot.payload(location)?)).transpose()
        })
    }

    /// How many entries the feed has.
    pub fn feed_length(&self) -> u64 {
        self.counters().feed
    }

    /// The entry of the feed with this number, from 1 in the order recorded. They have no gaps.
    pub fn feed_entry(&self, number: u64) -> Result<Option<FeedEntry>, Error> {
        Ok(match self.read(|snapshot| snapshot.index.get(&keys::feed(number)))? {
            None => None,
            Some(Subject::Run(number)) => {
                Some(FeedEntry::Run(self.read(|snapshot| snapshot.numbered(number))?))
            }
            Some(Subject::Rejection(number)) => self.rejection(number)?.map(FeedEntry::Rejection),
            Some(Subject::Action(number)) => self.action(number)?.map(FeedEntry::Action),
        })
    }

    /// How many logs have been turned down.
    pub fn rejections(&self) -> u64 {
        self.counters().rejections
    }

    /// The rejection with this number. They have no gaps, so the first `None` is the end.
    pub fn rejection(&self, number: u64) -> Result<Option<Rejection>, Error> {
        self.read(|snapshot| {
            let exists = (1..=snapshot.index.counters.rejections).contains(&number);
            exists.then(|| snapshot.rejection(number)).transpose()
        })
    }

    /// The number of the rejection with this digest.
    pub fn rejection_number(&self, digest: Hash) -> Result<Option<u64>, Error> {
        self.read(|snapshot| snapshot.index.get(&keys::digest(digest)))
    }

    /// The bytes of a rejected log, if they are kept.
    pub fn evidence(&self, rejection: &Rejection) -> Result<Option<Vec<u8>>, Error> {
        self.read(|snapshot| {
            let location = snapshot.index.rejection(rejection.number)?.evidence;
            location.map(|location| snapshot.payload(location)).transpose()
        })
    }
}
