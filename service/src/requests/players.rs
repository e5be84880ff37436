//! A player's ratings.

use std::collections::BTreeMap;

use reprise_core::ladder::league;
use reprise_core::log::Custody;
use schemars::JsonSchema;
use serde::Serialize;

use super::bans::BanInfo;
use crate::caller::Caller;
use crate::error::{Error, Result};
use crate::seasons::Seasons;
use crate::service::Service;
use crate::standing::Standing;
use crate::{bans, keys, ladder};

/// A player's standings.
#[derive(Serialize, JsonSchema)]
pub struct Player {
    /// The name.
    player: String,
    /// Their ban, if one is in force.
    ban: Option<BanInfo>,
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
    /// The present season, from 1.
    season: u32,
    /// What they began the season with, plus the change from each of its runs. It can be negative.
    rating: i64,
    /// One more than the number of players with a higher rating. Null if they are not on the ladder.
    rank: Option<u64>,
    /// From `bronze` to `diamond`.
    league: &'static str,
    /// Runs of this season that they saw to the end.
    finished: i64,
    /// Runs of this season that they abandoned or forfeited.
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
    let journal = service.journal();
    let person = journal.person(&player)?;
    let mut ladders = Vec::new();
    for (ruleset, is_solo) in games.collect::<BTreeMap<_, _>>() {
        let season = Seasons::of(journal, &ruleset)?.current();
        for custody in [Custody::Ticketed, Custody::Refereed] {
            let ladder = ladder::Ladder::new(&ruleset, custody);
            let standing = Standing::of(journal, person, &ladder)?;
            let open = ladder.open_runs(journal, person)?;
            if custody == Custody::Ticketed
                && !is_solo
                && open == 0
                && standing == Standing::default()
            {
                continue;
            }
            let ranking = journal.ranking(&keys::ladder(&ladder, season));
            let place = person.map(|person| ranking.place(person)).transpose()?.flatten();
            let better = place.map(|place| ranking.count_before(&place.order)).transpose()?;
            ladders.push(Ladder {
                ruleset: ladder.ruleset,
                custody,
                season,
                rating: standing.rating(),
                rank: better.map(|better| better + 1),
                league: league(standing.rating_for_rules()),
                finished: standing.finished,
                abandoned: standing.abandoned,
                open,
            });
        }
    }
    let ban = person.map(|person| bans::in_force(service, person)).transpose()?.flatten();
    Ok(Player { player, ban: ban.map(BanInfo::from), ladders })
}
