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
use crate::flag::FlagStatus;
use crate::inspection::{self, Check};
use crate::resemblance::Resemblance;
use crate::service::Service;
use crate::{clock, flagging, keys};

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
    /// Whether an earlier attempt of another player has the same seed and exactly the same commands. That alone
    /// accuses nobody, since the line may be obvious.
    identical: bool,
    /// How much of its rare states it shares with the nearest earlier attempt of another player, from 0 to 1. Null
    /// until it has been compared, and if attempts have seeds of their own.
    similarity: Option<f64>,
    /// That attempt, if this one seems to be a copy of it and no moderator has dismissed the flag.
    copy_of: Option<Hash>,
}

fn entry(service: &Service, (rank, ranked): (u64, Ranked)) -> Result<Entry> {
    let Attempt { run, score, ended_at, is_identical, .. } = Attempt::at(&ranked.place)?;
    let resemblance = Resemblance::of(service, run)?;
    let mut copy_of = resemblance.and_then(|it| it.copy_of);
    if copy_of.is_some() {
        let flag = flagging::of_copy(service, run)?;
        copy_of.take_if(|_| flag.is_some_and(|flag| flag.status == FlagStatus::Dismissed));
    }
    Ok(Entry {
        rank,
        player: ranked.name,
        score,
        run,
        ended_at: clock::rfc3339(ended_at),
        identical: is_identical,
        similarity: resemblance.map(|it| f64::from(it.similarity_percent) / 100.0),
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
    if is_key {
        inspection::wait_for(service, &[Check::Copies]);
    }
    let entry = |ranked| entry(service, ranked);
    let part = window.read(&journal.ranking(&keys::leaderboard(challenge.id())))?;
    Ok(Leaderboard {
        challenge: challenges::describe(service, challenge, is_key)?,
        total: part.total,
        entries: part.entries.into_iter().map(entry).collect::<Result<_>>()?,
        player: part.own.map(entry).transpose()?,
        next: part.next,
    })
}
