//! Writes, checked, hashed and encoded on the caller's thread so that the writer need not.

use reprise_engine::log::{
    Action, Event, Header, HeaderError, Log, Seal, SealedLog, binary, chain,
};
use reprise_engine::{Domain, Hash, limits};

use crate::InvalidWrite;
use crate::extras::RECORD_BYTES;
use crate::record::{AppendSummary, Payload, Record, RunMetadata};

static SEAL_DIGEST: Domain = Domain::new("reprise journal 1 seal");

pub(crate) enum Request {
    Import {
        metadata: RunMetadata<String>,
        summary: AppendSummary,
        log: Payload,
        judgement: Option<Payload>,
    },
    Open {
        metadata: RunMetadata<String>,
        header: Payload,
    },
    Append {
        run: Hash,
        expected: Hash,
        batch: EventBatch,
    },
    Reject {
        record: Record,
        judgement: Payload,
        digest: Hash,
        /// The bytes to keep as evidence.
        log: Option<Payload>,
    },
    /// Makes a person for this name, unless it has one.
    Register(String),
    /// Records by themselves. Any that is invalid is dropped, such as a note whose key has a value already.
    Records(Vec<(Record, Payload)>),
    /// A request, and records that follow it if it stores something new.
    With(Box<Request>, Vec<(Record, Payload)>),
}

/// The events of one append, with the seal if they end the run.
pub(crate) struct EventBatch {
    pub(crate) summary: AppendSummary,
    /// The seal's count of the events in the whole run.
    pub(crate) sealed_count: Option<u32>,
    pub(crate) payload: Payload,
}

impl Request {
    pub(crate) fn import(log: &Log) -> Result<Self, InvalidWrite> {
        Self::whole(log, log.header.id(), |id| chain::extend(id, &log.events), None)
    }

    /// [`import`](Self::import) with a verdict, for a log whose chain has been checked.
    pub(crate) fn accept(log: &SealedLog, judgement: Payload) -> Result<Self, InvalidWrite> {
        let head = log.seal.as_ref().ok_or(InvalidWrite::Unsealed)?.head;
        Self::whole(log, log.id(), |_| head, Some(judgement))
    }

    fn whole(
        log: &Log,
        id: Hash,
        head: impl FnOnce(Hash) -> Hash,
        judgement: Option<Payload>,
    ) -> Result<Self, InvalidWrite> {
        let (metadata, header) = start(&log.header, id, log.events.len())?;
        let seal = log.seal.as_ref().ok_or(InvalidWrite::Unsealed)?;
        let whole = EventBatch::following(header, &log.events, Some(seal), || head(id))?;
        whole.check_after(0, 0)?;
        Ok(Self::Import { metadata, summary: whole.summary, log: whole.payload, judgement })
    }

    pub(crate) fn open(header: &Header) -> Result<Self, InvalidWrite> {
        start(header, header.id(), 0)
            .map(|(metadata, header)| Self::Open { metadata, header: header.into() })
    }

    pub(crate) fn register(name: &str) -> Result<Self, InvalidWrite> {
        if name.is_empty() {
            return Err(HeaderError::Empty("player name").into());
        }
        limits::check(name.len(), limits::NAME_BYTES, "bytes in a name")?;
        Ok(Self::Register(name.to_owned()))
    }

    pub(crate) fn with(self, records: Vec<(Record, Payload)>) -> Self {
        if records.is_empty() { self } else { Self::With(Box::new(self), records) }
    }

    /// About how many bytes it adds to a commit.
    pub(crate) fn size(&self) -> usize {
        let persons = |metadata: &RunMetadata<String>| -> usize {
            metadata.players.iter().map(|name| name.len() + 100).sum()
        };
        let all = |records: &[(Record, Payload)]| -> usize {
            records.iter().map(|(_, payload)| RECORD_BYTES + payload.bytes.len()).sum()
        };
        let bytes = |payload: &Option<Payload>| payload.as_ref().map_or(0, |it| it.bytes.len());
        RECORD_BYTES
            + match self {
                Self::Import { metadata, log, judgement, .. } => {
                    persons(metadata) + log.bytes.len() + bytes(judgement)
                }
                Self::Open { metadata, header } => persons(metadata) + header.bytes.len(),
                Self::Append { batch, .. } => batch.payload.bytes.len(),
                Self::Reject { judgement, log, .. } => judgement.bytes.len() + bytes(log),
                Self::Register(name) => name.len(),
                Self::Records(records) => all(records),
                Self::With(request, records) => request.size() + all(records),
            }
    }
}

/// A header's record, and the log up to its first event, with room for so many events.
fn start(
    header: &Header,
    id: Hash,
    events: usize,
) -> Result<(RunMetadata<String>, Vec<u8>), InvalidWrite> {
    header.check()?;
    let mut bytes = Vec::with_capacity(512 + 48 * events.min(limits::EVENTS));
    binary::write_header(header, &mut bytes);
    Ok((RunMetadata::of(header, id), bytes))
}

pub(crate) fn seal_digest(seal: &Seal) -> Hash {
    let mut bytes = Vec::with_capacity(64 + seal.claim.len());
    binary::write_seal(seal, &mut bytes);
    SEAL_DIGEST.hash(&bytes)
}

impl EventBatch {
    /// The batch that extends a run whose head is `before`.
    pub(crate) fn new(
        before: Hash,
        events: &[Event],
        seal: Option<&Seal>,
    ) -> Result<Self, InvalidWrite> {
        Self::following(Vec::new(), events, seal, || chain::extend(before, events))
    }

    /// Like `new`, but the payload begins with the bytes that `payload` already holds, and `head` gives the head after it.
    fn following(
        mut payload: Vec<u8>,
        events: &[Event],
        seal: Option<&Seal>,
        head: impl FnOnce() -> Hash,
    ) -> Result<Self, InvalidWrite> {
        if events.is_empty() && seal.is_none() {
            return Err(InvalidWrite::Empty);
        }
        limits::check(events.len(), limits::EVENTS, "events in a run")?;
        let mut commands = 0;
        for event in events {
            if let Action::Command { command, .. } = &event.action {
                limits::check(command.len(), limits::PAYLOAD_BYTES, "bytes in a command")?;
                commands += command.len();
            }
        }
        limits::check(commands, limits::RUN_BYTES, "bytes in a run")?;

        let head = head();
        let mut summary = AppendSummary { events: events.len() as u32, head, seal: None };
        payload.reserve(commands + 40 * events.len() + 128);
        binary::write_events(events, &mut payload);
        if let Some(seal) = seal {
            limits::check(seal.claim.len(), limits::PAYLOAD_BYTES, "bytes in a claim")?;
            if seal.head != head {
                return Err(InvalidWrite::BadSeal);
            }
            binary::write_seal(seal, &mut payload);
            summary.seal = Some(seal_digest(seal));
        }
        Ok(Self { summary, sealed_count: seal.map(|seal| seal.events), payload: payload.into() })
    }

    /// Checks that this can follow so many `events`, in a log of `size` bytes.
    pub(crate) fn check_after(&self, events: u32, size: usize) -> Result<(), InvalidWrite> {
        let events = events + self.summary.events;
        limits::check(events as usize, limits::EVENTS, "events in a run")?;
        limits::check(size + self.payload.bytes.len(), limits::RUN_BYTES, "bytes in a run")?;
        match self.sealed_count {
            Some(count) if count != events => Err(InvalidWrite::BadSeal),
            _ => Ok(()),
        }
    }
}
