//! The bounds on a log. Input past one is refused before any work is spent on it.

/// Events in a run.
pub const EVENTS: usize = 10_000;
/// Bytes in a run, in either form.
pub const RUN_BYTES: usize = 8 << 20;
/// Bytes in a name: a ruleset, player, challenge, nonce or label key.
pub const NAME_BYTES: usize = 256;
/// Levels of nesting in JSON.
pub const JSON_DEPTH: usize = 32;
/// JSON values in one record of a text log. This bounds memory, since a parsed value can take 400
/// bytes.
pub const JSON_VALUES: usize = 100_000;
/// Players in a run.
pub const PLAYERS: usize = 16;
/// Ticks in a second of a real-time game.
pub const TICK_RATE: u32 = 240;
/// The seconds of a real-time game that make one event. It is part of how such logs play.
pub const STRETCH_SECONDS: u32 = 2;
/// Labels in a header.
pub const LABELS: usize = 64;
/// Bytes in a label's value.
pub const LABEL_BYTES: usize = 4096;
/// Bytes in an encoded setup, command or claim. Decoding can take a hundred times the input in
/// memory, so this is far below [`RUN_BYTES`].
pub const PAYLOAD_BYTES: usize = 64 << 10;
/// Bytes in one record of a binary log: room for a header with every field at its limit.
pub const RECORD_BYTES: usize = 512 << 10;
/// Bytes in one record of a text log.
pub const LINE_BYTES: usize = 2 << 20;
/// Bytes in a game's file, such as a module.
pub const GAME_BYTES: usize = 64 << 20;
/// The largest magnitude of a number in JSON. JavaScript rounds larger ones.
pub const JSON_NUMBER: u64 = 1 << 53;

/// A limit that some input is past.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("past the limit of {limit} {what}")]
#[non_exhaustive]
pub struct Exceeded {
    /// What is counted, such as `bytes in a name`.
    pub what: &'static str,
    /// The most that is allowed.
    pub limit: usize,
}

impl Exceeded {
    /// There are more than `limit` of `what`.
    pub fn new(limit: usize, what: &'static str) -> Self {
        Self { what, limit }
    }
}

/// Refuses a `count` of `what` above `limit`.
pub fn check(count: usize, limit: usize, what: &'static str) -> Result<(), Exceeded> {
    if count > limit { Err(Exceeded::new(limit, what)) } else { Ok(()) }
}
