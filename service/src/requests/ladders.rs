//! A game's table of ratings.

use reprise_core::ladder::league;
use reprise_core::log::Custody;
use reprise_journal::Ranked;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tables::{MOST_AROUND, Window};
use crate::error::{Error, Result};
use crate::keys;
use crate::ladder::Ladder;
use crate::seasons::Seasons;
use crate::service::Service;
use crate::standing::Standing;

/// Which ladder to give, and which part of it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LadderQuery {
    /// The kind of run. The default is `refereed`, or `ticketed` for a game that cannot be refereed.
    custody: Option<Custody>,
    /// The default is the present one. An earlier one gives its final table.
    #[schemars(range(min = 1))]
    season: Option<u32>,
    /// Give this player's entry and those around it, and not a page.
    player: Option<String>,
    /// With `player`, how many entries to give on each side. The default is 5.
    #[schemars(range(max = MOST_AROUND))]
    around: Option<u8>,
    /// The `next` of the page before.
    #[schemars(pattern("^([0-9a-f]{2})+$"))]
    cursor: Option<String>,
    /// The size of the page. The default is 50.
    #[schemars(range(min = 1, max = 200))]
    limit: Option<u16>,
}

/// Part of a ladder.
#[derive(Serialize, JsonSchema)]
pub struct LadderPage {
    /// The game.
    ruleset: String,
    /// The kind of run.
    custody: Custody,
    /// The season's number, from 1.
    season: u32,
    /// How many players the ladder has.
    total: u64,
    /// The highest rating first.
    entries: Vec<LadderEntry>,
    /// The entry of the `player` that was asked for, if they are on the ladder.
    player: Option<LadderEntry>,
    /// The cursor of the next page, if there is one.
    next: Option<String>,
}

/// A player on a ladder.
#[derive(Serialize, JsonSchema)]
struct LadderEntry {
    /// One more than the number of players with a higher rating.
    rank: u64,
    /// The player.
    player: String,
    /// Their rating, which can be negative.
    rating: i64,
    /// From `bronze` to `diamond`.
    league: &'static str,
    /// Runs of this season that they saw to the end.
    finished: i64,
    /// Runs of this season that they abandoned or forfeited.
    abandoned: i64,
}

fn entry((rank, ranked): (u64, Ranked)) -> Result<LadderEntry> {
    let standing = Standing::at(&ranked.place)?;
    Ok(LadderEntry {
        rank,
        player: ranked.name,
        rating: standing.rating(),
        league: league(standing.rating_for_rules()),
        finished: standing.finished,
        abandoned: standing.abandoned,
    })
}

/// Part of a game's ladder.
pub fn get(service: &Service, ruleset: String, query: LadderQuery) -> Result<LadderPage> {
    let journal = service.journal();
    let rules =
        service.registry().latest(&ruleset).map_err(|lack| Error::not_found(lack.code(), lack))?;
    let can_be_refereed = crate::service::check_custody(rules, Custody::Refereed).is_ok();
    let custody = query.custody.unwrap_or(if can_be_refereed {
        Custody::Refereed
    } else {
        Custody::Ticketed
    });
    let current = Seasons::of(journal, &ruleset)?.current();
    let season = query.season.unwrap_or(current);
    if !(1..=current).contains(&season) {
        let detail = format!("there is no season {season}; the present one is {current}");
        return Err(Error::not_found("no_such_season", detail));
    }
    let window = Window {
        cursor: query.cursor.as_deref(),
        limit: query.limit,
        is_around: query.player.is_some(),
        around: query.around,
        person: query.player.as_ref().map(|name| journal.person(name)).transpose()?.flatten(),
    };
    let part =
        window.read(&journal.ranking(&keys::ladder(&Ladder::new(&ruleset, custody), season)))?;
    Ok(LadderPage {
        ruleset,
        custody,
        season,
        total: part.total,
        entries: part.entries.into_iter().map(entry).collect::<Result<_>>()?,
        player: part.own.map(entry).transpose()?,
        next: part.next,
    })
}
