//! A player's ratings.

use std::collections::BTreeMap;

use reprise_core::ladder::league;
use reprise_core::log::Custody;
use schemars::JsonSchema;
use serde::Serialize;

use crate::caller::Caller;
use crate::error::{Error, Result};
use crate::service::Service;
use crate::standing::Standing;

/// A player's standings.
#[derive(Serialize, JsonSchema)]
pub struct Player {
    /// The name.
    player: String,
    /// One entry for each ruleset and kind of custody, even if the player has not played it. Tickets of a game
    /// for several players are listed only once they have had one.
    ladders: Vec<Ladder>,
}

/// A player's place on one ladder.
#[derive(Serialize, JsonSchema)]
struct Ladder {
    /// The game.
    ruleset: String,
    /// The kind of run.
    custody: Custody,
    /// The starting rating of 1000 plus the change from each of their runs. It is never below 0.
    rating: u32,
    /// From `bronze` to `diamond`.
    league: &'static str,
    /// Runs that they saw to the end.
    finished: i64,
    /// Runs that they abandoned or forfeited.
    abandoned: i64,
    /// Runs that have not ended, attempts at challenges included.
    open: i64,
}

/// A player's standing on every ladder. A token or a pass gets only that of its own player.
pub fn get(service: &Service, caller: Caller, player: String) -> Result<Player> {
    match caller {
        Caller::Player { run, seat }
            if service.info(run)?.players.get(usize::from(seat)) != Some(&player) =>
        {
            return Err(Caller::other_run());
        }
        Caller::Pass(pass) if pass.player != player => {
            return Err(Error::forbidden("forbidden", "the pass is another player's"));
        }
        _ => {}
    }
    let games = service.games()?.into_iter().map(|game| (game.name, game.fewest_players == 1));
    let mut ladders = Vec::new();
    for (ruleset, is_solo) in games.collect::<BTreeMap<_, _>>() {
        for custody in [Custody::Ticketed, Custody::Refereed] {
            let standing = Standing::of(service, &player, &ruleset, custody)?;
            let Standing { finished, abandoned, open, .. } = standing;
            if custody == Custody::Ticketed && !is_solo && [finished, abandoned, open] == [0; 3] {
                continue;
            }
            let rating = standing.rating();
            let ruleset = ruleset.clone();
            let league = league(rating);
            ladders.push(Ladder { ruleset, custody, rating, league, finished, abandoned, open });
        }
    }
    Ok(Player { player, ladders })
}
