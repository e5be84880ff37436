//! The binary form (`.rpl`): magic, version, then tagged, length-prefixed postcard records.

use serde::{Deserialize, Serialize};

use super::{
    Action, Event, FORMAT, Forfeit, Header, Log, Malformed, ReadError, Seal, UnverifiedEvent,
    UnverifiedLog,
};
use crate::codec::{self, CodecError};
use crate::limits::{self, Exceeded};
use crate::{Actor, Hash, Unsupported};

/// The first bytes of every binary log. They include a non-ASCII byte and line ends, so a transfer
/// that has treated the file as text changes them and is noticed at once.
pub const MAGIC: &[u8; 8] = b"\x89RPL\r\n\x1a\n";

const HEADER: u8 = 1;
const EVENT: u8 = 2;
const SEAL: u8 = 3;

/// An event's body, up to its state hash. The order of the variants is part of the format.
#[derive(Serialize, Deserialize)]
enum WireAction<'a> {
    Player(u8, #[serde(serialize_with = "as_bytes")] &'a [u8]),
    Referee(#[serde(serialize_with = "as_bytes")] &'a [u8]),
    Forfeit(Forfeit),
}

fn as_bytes<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

/// Encodes one of the format's own types, which use nothing that postcard lacks.
fn put<T: Serialize>(value: &T, out: &mut Vec<u8>) {
    codec::encode_into(value, out).expect("the types of the log format always encode");
}

pub(super) fn header_body(header: &Header) -> Vec<u8> {
    let mut body = Vec::with_capacity(256);
    put(&(FORMAT, header), &mut body);
    body
}

#[inline]
pub(super) fn event_body(action: &Action, state: &Hash, out: &mut Vec<u8>) {
    let wire = match action {
        Action::Command { by: Actor::Player(index), command } => {
            WireAction::Player(*index, command)
        }
        Action::Command { by: Actor::Referee, command } => WireAction::Referee(command),
        Action::Forfeit(forfeit) => WireAction::Forfeit(*forfeit),
    };
    put(&wire, out);
    out.extend_from_slice(&state.0);
}

fn write_record(tag: u8, body: &[u8], out: &mut Vec<u8>) {
    put(&(tag, body.len() as u32), out);
    out.extend_from_slice(body);
}

/// Appends the start of a log: magic, version and the header's record.
pub fn write_header(header: &Header, out: &mut Vec<u8>) {
    out.extend_from_slice(MAGIC);
    put(&FORMAT, out);
    write_record(HEADER, &header_body(header), out);
}

/// Appends a record for each event.
pub fn write_events(events: &[Event], out: &mut Vec<u8>) {
    let mut body = Vec::new();
    for event in events {
        body.clear();
        event_body(&event.action, &event.state, &mut body);
        write_record(EVENT, &body, out);
    }
}

/// Appends the seal's record.
pub fn write_seal(seal: &Seal, out: &mut Vec<u8>) {
    let mut body = Vec::new();
    put(seal, &mut body);
    write_record(SEAL, &body, out);
}

/// A whole log as bytes.
pub fn write(log: &Log) -> Vec<u8> {
    let mut out = Vec::with_capacity(256 + 44 * log.events.len());
    write_header(&log.header, &mut out);
    write_events(&log.events, &mut out);
    if let Some(seal) = &log.seal {
        write_seal(seal, &mut out);
    }
    out
}

/// Why a record could not be taken.
#[derive(Debug, thiserror::Error)]
enum RecordError {
    #[error("the input ends inside a record")]
    Cut,
    #[error(transparent)]
    Limit(#[from] Exceeded),
    #[error(transparent)]
    Codec(#[from] CodecError),
    #[error("expected {0}, found a record with tag {1}")]
    Tag(&'static str, u8),
}

/// Takes a varint in its shortest form.
#[inline]
fn take_number(bytes: &mut &[u8]) -> Result<u32, RecordError> {
    if let [small @ 0..0x80, rest @ ..] = *bytes {
        *bytes = rest;
        return Ok(u32::from(*small));
    }
    let length = match bytes.iter().take(5).position(|byte| byte & 0x80 == 0) {
        Some(last) => last + 1,
        None if bytes.len() < 5 => return Err(RecordError::Cut),
        None => 5,
    };
    let number = codec::decode(&bytes[..length])?;
    *bytes = &bytes[length..];
    Ok(number)
}

/// Takes a record whose tag is one of `tags`, and gives its tag and body.
#[inline]
fn take_record<'a>(
    bytes: &mut &'a [u8],
    tags: &[u8],
    expected: &'static str,
) -> Result<(u8, &'a [u8]), RecordError> {
    let (&tag, mut rest) = bytes.split_first().ok_or(RecordError::Cut)?;
    if !tags.contains(&tag) {
        return Err(RecordError::Tag(expected, tag));
    }
    let length = take_number(&mut rest)? as usize;
    limits::check(length, limits::RECORD_BYTES, "bytes in a record")?;
    let (body, rest) = rest.split_at_checked(length).ok_or(RecordError::Cut)?;
    *bytes = rest;
    Ok((tag, body))
}

enum Record {
    Event(UnverifiedEvent),
    Seal(Seal),
}

#[inline]
fn take_event_or_seal(bytes: &mut &[u8]) -> Result<Record, RecordError> {
    let (tag, body) = take_record(bytes, &[EVENT, SEAL], "an event or a seal")?;
    if tag == SEAL {
        let seal: Seal = codec::decode(body)?;
        limits::check(seal.claim.len(), limits::PAYLOAD_BYTES, "bytes in a claim")?;
        return Ok(Record::Seal(seal));
    }
    let too_short = || CodecError::Invalid("an event has no room for its state hash".to_owned());
    let (action, state) = body.split_last_chunk::<32>().ok_or_else(too_short)?;
    let command = |by, command: &[u8]| {
        limits::check(command.len(), limits::PAYLOAD_BYTES, "bytes in a command")
            .map(|()| Action::command(by, command))
    };
    let action = match codec::decode(action)? {
        WireAction::Player(index, bytes) => command(Actor::Player(index), bytes)?,
        WireAction::Referee(bytes) => command(Actor::Referee, bytes)?,
        WireAction::Forfeit(forfeit) => Action::Forfeit(forfeit),
    };
    Ok(Record::Event(UnverifiedEvent { action, state: Some(Hash(*state)) }))
}

/// Whether `bytes` begin with a well-formed event or seal.
pub fn begins_with_record(mut bytes: &[u8]) -> bool {
    take_event_or_seal(&mut bytes).is_ok()
}

/// Finds the seal of the log that `bytes` begin with, by skipping from record to record without
/// decoding any. If there is no seal to find, the error is the number of events that were skipped.
pub fn find_seal(bytes: &[u8]) -> Result<std::ops::Range<usize>, usize> {
    let mut rest = bytes.strip_prefix(MAGIC).ok_or(0_usize)?;
    take_number(&mut rest).ok().filter(|&format| format == FORMAT).ok_or(0_usize)?;
    take_record(&mut rest, &[HEADER], "a header").map_err(|_| 0_usize)?;
    for passed in 0..=limits::EVENTS {
        let start = bytes.len() - rest.len();
        if take_record(&mut rest, &[EVENT, SEAL], "an event").map_err(|_| passed)?.0 == SEAL {
            return Ok(start..bytes.len() - rest.len());
        }
    }
    Err(limits::EVENTS)
}

/// Reads one log, which begins at byte `start` of its file. No rules are needed.
///
/// A log that is cut after its header gives the whole events before the cut.
pub fn read(bytes: &[u8], start: u64) -> Result<UnverifiedLog, ReadError> {
    let place = |rest: &[u8]| start + (bytes.len() - rest.len()) as u64;
    let malformed = |rest: &[u8], error: RecordError| {
        let code = match error {
            RecordError::Cut => "cut_header",
            RecordError::Limit(_) => "limit",
            RecordError::Codec(_) | RecordError::Tag(..) => "bad_record",
        };
        Malformed::at_byte(place(rest), code, error)
    };

    let Some(mut rest) = bytes.strip_prefix(MAGIC) else {
        let cause = if bytes.is_empty() { "the input is empty" } else { "no log begins here" };
        return Err(Malformed::at_byte(start, "not_a_log", cause).into());
    };
    let format = take_number(&mut rest).map_err(|error| malformed(rest, error))?;
    if format != FORMAT {
        return Err(Unsupported::Format(format.into()).into());
    }
    limits::check(bytes.len(), limits::RUN_BYTES, "bytes in a run")
        .map_err(|limit| malformed(bytes, limit.into()))?;

    let record = rest;
    let header = read_header(&mut rest).map_err(|error| malformed(record, error))?;
    header.check().map_err(|error| Malformed::at_byte(place(record), error.code(), error))?;

    let mut unverified = UnverifiedLog::new(header);
    unverified.events.reserve((rest.len() / 38).min(limits::EVENTS));
    while !rest.is_empty() {
        let record = rest;
        match take_event_or_seal(&mut rest) {
            Ok(_) if unverified.seal.is_some() => {
                unverified.overrun = true;
                break;
            }
            Ok(Record::Event(event)) => {
                limits::check(unverified.events.len() + 1, limits::EVENTS, "events in a run")
                    .map_err(|limit| malformed(record, limit.into()))?;
                unverified.events.push(event);
            }
            Ok(Record::Seal(seal)) => unverified.seal = Some(seal.into()),
            Err(_) if unverified.seal.is_some() => {
                let cause = "stray bytes follow the seal";
                return Err(Malformed::at_byte(place(record), "bad_record", cause).into());
            }
            Err(RecordError::Cut) => {
                unverified.cut = true;
                break;
            }
            Err(error) => return Err(malformed(record, error).into()),
        }
    }
    Ok(unverified)
}

fn read_header(bytes: &mut &[u8]) -> Result<Header, RecordError> {
    let (_, body) = take_record(bytes, &[HEADER], "a header")?;
    match codec::decode(body)? {
        (FORMAT, header) => Ok(header),
        _ => Err(CodecError::Invalid("the header names another format".to_owned()).into()),
    }
}
