//! A challenge's leaderboard, which lists each player's best attempt.

use reprise_core::Hash;
use reprise_core::json::ExactInteger;
use reprise_journal::End;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::challenges::{self, ChallengeInfo};
use super::paging::{bad_cursor, page_size};
use crate::caller::Caller;
use crate::challenge::Attempt;
use crate::error::Result;
use crate::service::Service;
use crate::{clock, keys};

/// Which page of a leaderboard to give.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Paging {
    /// The `next` of the page before.
    #[schemars(pattern("^[0-9]{1,9}-([0-9a-f]{2})+$"))]
    cursor: Option<String>,
    /// The size of the page. The default is 50.
    #[schemars(range(min = 1, max = 200))]
    limit: Option<u16>,
}

/// A page of a leaderboard.
#[derive(Serialize, JsonSchema)]
pub struct Leaderboard {
    /// The challenge.
    challenge: ChallengeInfo,
    /// The best score first, and among equals the earliest.
    entries: Vec<Entry>,
    /// The cursor of the next page, if there is one.
    next: Option<String>,
}

/// A player's best attempt.
#[derive(Serialize, JsonSchema)]
struct Entry {
    /// From 1.
    rank: u64,
    /// The player.
    player: String,
    /// The score, as found by playing the log again.
    #[schemars(with = "ExactInteger")]
    score: i64,
    /// The run id.
    run: Hash,
    /// When it ended.
    ended_at: String,
    /// Whether another player's attempt has exactly the same commands.
    identical: bool,
    /// The first such attempt, if it ended before this one.
    copy_of: Option<Hash>,
}

/// One page of the leaderboard of the challenge `id`.
pub fn get(service: &Service, caller: &Caller, id: String, query: Paging) -> Result<Leaderboard> {
    let limit = page_size(query.limit)?;
    let challenge = challenges::visible(service, caller, &id)?;
    let read = |cursor: String| {
        let (rank, place) = cursor.split_once('-')?;
        Some((u64::from(rank.parse::<u32>().ok()?), hex::decode(place).ok()?))
    };
    let (mut rank, place) =
        query.cursor.map_or(Some((0, Vec::new())), read).ok_or_else(bad_cursor)?;

    let board = keys::board(&id);
    let mut entries = Vec::new();
    let mut next = None;
    for found in attempts(service, &board, place) {
        let (place, attempt) = found?;
        let best = attempts(service, &keys::results(&id, &attempt.player), Vec::new()).next();
        if best.transpose()?.is_some_and(|(_, best)| best.run != attempt.run) {
            continue;
        }
        if entries.len() == limit {
            next = Some(format!("{rank}-{}", hex::encode(place)));
            break;
        }
        let alike = keys::alike(&id, attempt.commands);
        let mut others = attempts(service, &alike, Vec::new())
            .map(|found| found.map(|(_, other)| other))
            .filter(|found| !found.as_ref().is_ok_and(|other| other.player == attempt.player));
        let first_alike = others.next().transpose()?;
        let Attempt { run, player, score, ended_at, .. } = attempt;
        rank += 1;
        entries.push(Entry {
            rank,
            player,
            score,
            run,
            ended_at: clock::rfc3339(ended_at),
            identical: first_alike.is_some(),
            copy_of: first_alike
                .filter(|other| (other.ended_at, other.run) < (ended_at, run))
                .map(|other| other.run),
        });
    }
    Ok(Leaderboard { challenge: challenges::describe(service, id, challenge)?, entries, next })
}

/// The attempts whose keys begin with `prefix`, in order, each with the rest of its key. The first is
/// the one whose rest is `from`, or the next after that.
fn attempts(
    service: &Service,
    prefix: &[u8],
    from: Vec<u8>,
) -> impl Iterator<Item = Result<(Vec<u8>, Attempt)>> {
    let mut low = [prefix, &from].concat();
    let high = keys::last(prefix);
    let mut next = move || -> Result<Option<_>> {
        let Some((key, value)) = service.journal().notes(&*low..=&*high, End::Low, 1)?.pop() else {
            return Ok(None);
        };
        low = [&key[..], &[0]].concat();
        Ok(Some((key[prefix.len()..].to_vec(), keys::decode(&value)?)))
    };
    std::iter::from_fn(move || next().transpose())
}
