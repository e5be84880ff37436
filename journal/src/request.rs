//! Writes, checked, hashed and encoded on the caller's thread so that the writer need not.

use reprise_engine::log::{Action, Event, Header, Log, Seal, binary, chain};
use reprise_engine::{Hash, limits};

use crate::record::{Growth, Opening, Payload, Record};
use crate::{InvalidWrite, PublicKey};

const SEAL_DIGEST: &str = "reprise journal 1 seal";

pub(crate) enum Request {
    Import {
        opening: Opening,
        growth: Growth,
        log: Payload,
        judgement: Option<Payload>,
    },
    Open {
        opening: Opening,
        header: Payload,
    },
    Append {
        run: Hash,
        expected: Hash,
        stretch: Stretch,
    },
    Reject {
        run: Option<Hash>,
        digest: Hash,
        size: u32,
        judgement: Payload,
        /// The bytes to keep as evidence.
        log: Option<Payload>,
    },
    Key(PublicKey),
    /// A record that is dropped if anything stands against it.
    Alone((Record, Payload)),
    /// A request, and records that follow it if it stores something new.
    With(Box<Request>, Vec<(Record, Payload)>),
}

/// Events, and perhaps a seal whose head is theirs.
pub(crate) struct Stretch {
    pub(crate) growth: Growth,
    /// The seal's count of the events in the whole run.
    pub(crate) sealed_count: Option<u32>,
    pub(crate) payload: Payload,
}

impl Request {
    pub(crate) fn import(log: &Log, judgement: Option<Payload>) -> Result<Self, InvalidWrite> {
        let (opening, header) = start(&log.header)?;
        let seal = log.seal.as_ref().ok_or(InvalidWrite::Unsealed)?;
        let whole = Stretch::following(header, opening.id, &log.events, Some(seal))?;
        whole.check_after(0, 0)?;
        Ok(Self::Import { opening, growth: whole.growth, log: whole.payload, judgement })
    }

    pub(crate) fn open(header: &Header) -> Result<Self, InvalidWrite> {
        start(header).map(|(opening, header)| Self::Open { opening, header: header.into() })
    }

    pub(crate) fn with(self, records: Vec<(Record, Payload)>) -> Self {
        if records.is_empty() { self } else { Self::With(Box::new(self), records) }
    }

    /// About how many bytes it adds to a commit.
    pub(crate) fn size(&self) -> usize {
        let names = |opening: &Opening| opening.players.iter().map(String::len).sum::<usize>();
        200 + match self {
            Self::Import { opening, log, judgement, .. } => {
                names(opening) + log.bytes.len() + judgement.as_ref().map_or(0, |it| it.bytes.len())
            }
            Self::Open { opening, header } => names(opening) + header.bytes.len(),
            Self::Append { stretch, .. } => stretch.payload.bytes.len(),
            Self::Reject { judgement, log, .. } => {
                judgement.bytes.len() + log.as_ref().map_or(0, |log| log.bytes.len())
            }
            Self::Key(key) => key.kid.len(),
            Self::Alone((_, payload)) => payload.bytes.len(),
            Self::With(request, records) => {
                request.size() + records.iter().map(|it| 200 + it.1.bytes.len()).sum::<usize>()
            }
        }
    }
}

/// A header's record, and the log up to its first event.
fn start(header: &Header) -> Result<(Opening, Vec<u8>), InvalidWrite> {
    header.check()?;
    let mut bytes = Vec::with_capacity(256);
    binary::write_header(header, &mut bytes);
    Ok((Opening::of(header), bytes))
}

pub(crate) fn seal_digest(seal: &Seal) -> Hash {
    let mut bytes = Vec::new();
    binary::write_seal(seal, &mut bytes);
    Hash::of(SEAL_DIGEST, &bytes)
}

impl Stretch {
    /// What follows the head `before`.
    pub(crate) fn new(
        before: Hash,
        events: &[Event],
        seal: Option<&Seal>,
    ) -> Result<Self, InvalidWrite> {
        Self::following(Vec::new(), before, events, seal)
    }

    /// The same, with its payload after some bytes.
    fn following(
        mut payload: Vec<u8>,
        before: Hash,
        events: &[Event],
        seal: Option<&Seal>,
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

        let head = chain::extend(before, events);
        let mut growth = Growth { events: events.len() as u32, head, seal: None };
        payload.reserve(commands + 40 * events.len() + 128);
        binary::write_events(events, &mut payload);
        if let Some(seal) = seal {
            limits::check(seal.claim.len(), limits::PAYLOAD_BYTES, "bytes in a claim")?;
            if seal.head != head {
                return Err(InvalidWrite::BadSeal);
            }
            binary::write_seal(seal, &mut payload);
            growth.seal = Some(seal_digest(seal));
        }
        Ok(Self { growth, sealed_count: seal.map(|seal| seal.events), payload: payload.into() })
    }

    /// Checks that this can follow so many `events`, in a log of `size` bytes.
    pub(crate) fn check_after(&self, events: u32, size: usize) -> Result<(), InvalidWrite> {
        let events = events + self.growth.events;
        limits::check(events as usize, limits::EVENTS, "events in a run")?;
        limits::check(size + self.payload.bytes.len(), limits::RUN_BYTES, "bytes in a run")?;
        match self.sealed_count {
            Some(count) if count != events => Err(InvalidWrite::BadSeal),
            _ => Ok(()),
        }
    }
}
