//! A challenge's leaderboard, which lists each player's best attempt.

use reprise_core::Hash;
use reprise_core::json::ExactInteger;
use reprise_journal::Ranked;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::challenges::{self, ChallengeInfo};
use super::tables::Window;
use crate::attempts::Attempt;
use crate::caller::Caller;
use crate::error::Result;
use crate::service::Service;
use crate::{clock, keys};

/// Which page of a leaderboard to give.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Paging {
    /// The `next` of the page before.
    #[schemars(pattern("^([0-9a-f]{2})+$"))]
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
    /// Whether an earlier attempt of another player has exactly the same commands.
    identical: bool,
    /// The first such attempt.
    copy_of: Option<Hash>,
}

fn entry((rank, ranked): (u64, Ranked)) -> Result<Entry> {
    let Attempt { run, score, ended_at, copy_of, .. } = Attempt::at(&ranked.place)?;
    let ended_at = clock::rfc3339(ended_at);
    Ok(Entry {
        rank,
        player: ranked.name,
        score,
        run,
        ended_at,
        identical: copy_of.is_some(),
        copy_of,
    })
}

/// One page of the leaderboard of the challenge `id`.
pub fn get(service: &Service, caller: &Caller, id: String, query: Paging) -> Result<Leaderboard> {
    let challenge = challenges::visible(service, caller, &id)?;
    let cursor = query.cursor.as_deref();
    let window =
        Window { cursor, limit: query.limit, is_around: false, around: None, person: None };
    let part = window.read(&service.journal().ranking(&keys::leaderboard(&id)))?;
    Ok(Leaderboard {
        challenge: challenges::describe(service, id, challenge)?,
        entries: part.entries.into_iter().map(entry).collect::<Result<_>>()?,
        next: part.next,
    })
}
