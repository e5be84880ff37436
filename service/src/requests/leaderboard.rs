//! A challenge's leaderboard, which lists each player's best attempt.

use reprise_core::Hash;
use reprise_core::json::ExactInteger;
use reprise_journal::Ranked;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::challenges::{self, ChallengeInfo};
use super::tables::{MOST_AROUND, Window};
use crate::attempts::Attempt;
use crate::caller::Caller;
use crate::error::{Error, Result};
use crate::service::Service;
use crate::{clock, keys};

/// Which part of a leaderboard to give.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LeaderboardQuery {
    /// Give this player's entry and those around it, and not a page. Unless the challenge is public, a player may name
    /// only themselves.
    player: Option<String>,
    /// How many entries to give on each side of `player`, or of the player of the token or pass. The default is 5.
    #[schemars(range(max = MOST_AROUND))]
    around: Option<u8>,
    /// The `next` of the page before.
    #[schemars(pattern("^([0-9a-f]{2})+$"))]
    cursor: Option<String>,
    /// The size of the page. The default is 50.
    #[schemars(range(min = 1, max = 200))]
    limit: Option<u16>,
}

/// Part of a leaderboard.
#[derive(Serialize, JsonSchema)]
pub struct Leaderboard {
    /// The challenge.
    challenge: ChallengeInfo,
    /// How many players the leaderboard has.
    total: u64,
    /// The best score first, and among equals the earliest.
    entries: Vec<Entry>,
    /// The entry of `player`, or else of the player of the token or pass, if they are on the leaderboard.
    player: Option<Entry>,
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

/// Part of the leaderboard of the challenge `id`. A public one needs no caller.
pub fn get(
    service: &Service,
    caller: Option<&Caller>,
    id: String,
    query: LeaderboardQuery,
) -> Result<Leaderboard> {
    let journal = service.journal();
    let challenge = challenges::visible(service, caller, &id)?;
    let is_key = matches!(caller, Some(Caller::Key(_)));
    let own = match caller {
        Some(&Caller::Player { run, seat }) => service.player_in(run, seat)?,
        Some(Caller::Pass(pass)) => Some(pass.player.clone()),
        Some(Caller::Key(_)) | None => None,
    };
    if query.player.is_some() && query.player != own && !is_key && !challenge.terms.is_public {
        let detail = "a player may name only themselves, since the challenge is not public";
        return Err(Error::forbidden("forbidden", detail));
    }
    let window = Window {
        cursor: query.cursor.as_deref(),
        limit: query.limit,
        is_around: query.player.is_some() || (query.around.is_some() && own.is_some()),
        around: query.around,
        person: query.player.or(own).map(|name| journal.person(&name)).transpose()?.flatten(),
    };
    let part = window.read(&journal.ranking(&keys::leaderboard(challenge.id())))?;
    Ok(Leaderboard {
        challenge: challenges::describe(service, challenge, is_key)?,
        total: part.total,
        entries: part.entries.into_iter().map(entry).collect::<Result<_>>()?,
        player: part.own.map(entry).transpose()?,
        next: part.next,
    })
}
