//! The keys of the service's notes and counts in the journal. They are part of the stored format, as
//! are the postcard values named here. Numbers are big-endian, so keys sort by them. The journal
//! keeps the prefix `K` for itself, to mark revoked receipt keys.
//!
//! | Key | Value |
//! |---|---|
//! | `t` run | [`Terms`](crate::live::Terms) |
//! | `i` idempotency key | The request's digest, and the run |
//! | `c` challenge | [`Challenge`](crate::challenge::Challenge) |
//! | `m` rules, bracket, rating, player, head | [`Provenance`](reprise_core::ladder::Provenance) and snapshot |
//! | `b` challenge, place | A leaderboard's [`Attempt`](crate::challenge::Attempt) |
//! | `p` challenge, player, place | The same, to find a player's best |
//! | `d` challenge, commands, time, run | The same, to find identical play |
//! | `v` commit | Nothing: what was open at this restored commit is voided |
//! | `x` challenge | The time at which a restore closed it |
//! | `g` game, version | [`GameInfo`](reprise_core::GameInfo) |
//! | `f` content hash, number | One part of that game's file |
//! | `w` run | [`Pacing`](crate::progress::Pacing), for a paced ticket |
//! | `h` run, events | A [`Posted`](crate::progress::Posted) head |
//! | `e` run | The [`Pace`](reprise_verifier::Pace) with which it ended |
//! | `y` challenge, request | The [`Demand`](crate::pace::Demand) that the request with this digest makes |
//! | `s` player, ruleset, custody | The counts of a [`Standing`](crate::standing::Standing) |
//! | `a` challenge, player | The count of attempts |
//! | `q` player | The bytes of their refused submissions that are kept |
//! | `q` player, day | The count of their refused submissions on that day |

use reprise_core::log::{Custody, Header};
use reprise_core::{Hash, codec};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};

/// A name hashed to a fixed length, so that no name's key is a prefix of another's.
pub(crate) fn name(name: &str) -> [u8; 16] {
    let hash = Hash::of("reprise service 1 name", name.as_bytes());
    std::array::from_fn(|place| hash.0[place])
}

/// The last key that begins with `prefix`.
pub(crate) fn last(prefix: &[u8]) -> Vec<u8> {
    [prefix, &[0xff; 96]].concat()
}

pub(crate) fn terms(run: Hash) -> Vec<u8> {
    [b"t".as_slice(), &run.0].concat()
}

pub(crate) fn pacing(run: Hash) -> Vec<u8> {
    [b"w".as_slice(), &run.0].concat()
}

pub(crate) fn posted(run: Hash, events: u32) -> Vec<u8> {
    [b"h".as_slice(), &run.0, &events.to_be_bytes()].concat()
}

pub(crate) fn pace(run: Hash) -> Vec<u8> {
    [b"e".as_slice(), &run.0].concat()
}

pub(crate) fn demand(challenge: &str, request: Hash) -> Vec<u8> {
    [b"y".as_slice(), &name(challenge), &request.0].concat()
}

pub(crate) fn idempotency(key: &str) -> Vec<u8> {
    [b"i".as_slice(), &name(key)].concat()
}

pub(crate) fn challenge(id: &str) -> Vec<u8> {
    [b"c".as_slice(), &name(id)].concat()
}

/// The first and last keys that a challenge can have.
pub(crate) fn challenges() -> (Vec<u8>, Vec<u8>) {
    (b"c".to_vec(), last(b"c"))
}

pub(crate) fn closed(challenge: &str) -> Vec<u8> {
    [b"x".as_slice(), &name(challenge)].concat()
}

pub(crate) fn snapshots(header: &Header, bracket: u32, rating: u32) -> Vec<u8> {
    let rules = name(&format!("{} {} {}", header.content, header.rules_version, header.ruleset));
    [b"m".as_slice(), &rules, &bracket.to_be_bytes(), &rating.to_be_bytes()].concat()
}

pub(crate) fn board(challenge: &str) -> Vec<u8> {
    [b"b".as_slice(), &name(challenge)].concat()
}

pub(crate) fn results(challenge: &str, player: &str) -> Vec<u8> {
    [b"p".as_slice(), &name(challenge), &name(player)].concat()
}

pub(crate) fn alike(challenge: &str, commands: Hash) -> Vec<u8> {
    [b"d".as_slice(), &name(challenge), &commands.0].concat()
}

pub(crate) fn voided(commit: u64) -> Vec<u8> {
    [b"v".as_slice(), &commit.to_be_bytes()].concat()
}

pub(crate) fn game(game: &str, version: u32) -> Vec<u8> {
    [b"g".as_slice(), &name(game), &version.to_be_bytes()].concat()
}

/// The first and last keys that a game can have.
pub(crate) fn games() -> (Vec<u8>, Vec<u8>) {
    (b"g".to_vec(), last(b"g"))
}

pub(crate) fn game_file(content: Hash, part: u32) -> Vec<u8> {
    [b"f".as_slice(), &content.0, &part.to_be_bytes()].concat()
}

pub(crate) fn standing(player: &str, ruleset: &str, custody: Custody) -> Vec<u8> {
    [b"s".as_slice(), &name(player), &name(ruleset), &[custody as u8]].concat()
}

pub(crate) fn attempts(challenge: &str, player: &str) -> Vec<u8> {
    [b"a".as_slice(), &name(challenge), &name(player)].concat()
}

pub(crate) fn evidence_bytes(player: &str) -> Vec<u8> {
    [b"q".as_slice(), &name(player)].concat()
}

pub(crate) fn rejections(player: &str, day: u64) -> Vec<u8> {
    [b"q".as_slice(), &name(player), &day.to_be_bytes()].concat()
}

pub(crate) fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    codec::encode(value).map_err(|error| Error::internal("journal_error", error))
}

pub(crate) fn decode<T: Serialize + DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let unreadable = |error| format!("a note of the service is unreadable: {error}");
    codec::decode(bytes).map_err(|error| Error::internal("journal_error", unreadable(error)))
}
