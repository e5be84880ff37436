//! Lists a game's seasons, and ends one.

use std::collections::BTreeMap;
use std::sync::PoisonError;

use reprise_core::log::Custody;
use reprise_journal::{End, Extras};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::error::{Error, Result};
use crate::key::Key;
use crate::ladder::Ladder;
use crate::seasons::{Seasons, Start};
use crate::service::Service;
use crate::standing::Standing;
use crate::{audit, clock, keys};

/// How many players are put on a new season's table in one commit.
const BATCH: usize = 256;

/// A game's seasons.
#[derive(Serialize, JsonSchema)]
pub struct SeasonList {
    /// The oldest first. The last is the present one.
    seasons: Vec<Season>,
}

/// A season.
#[derive(Serialize, JsonSchema)]
struct Season {
    /// Its number, from 1.
    season: u32,
    /// Null for the first.
    started_at: Option<String>,
    /// Null for the present one.
    ended_at: Option<String>,
    /// How much of each rating's distance from 1000 it took over. Null for the first.
    keep_percent: Option<u8>,
}

/// The end of a season, and the start of the next.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EndSeason {
    /// The season to end, which must be the present one. Repeating the request then ends no second season.
    #[schemars(range(min = 1))]
    season: u32,
    /// How much of each rating's distance from 1000 the next season takes over. The default is 0, a reset.
    #[schemars(range(max = 100))]
    keep_percent: Option<u8>,
    /// Why, for the audit trail.
    reason: Option<String>,
}

fn seasons_of(service: &Service, ruleset: &str) -> Result<Seasons> {
    service.registry().latest(ruleset).map_err(|lack| Error::not_found(lack.code(), lack))?;
    Seasons::of(service.journal(), ruleset)
}

/// Every season of a game.
pub fn list(service: &Service, ruleset: &str) -> Result<SeasonList> {
    let seasons = seasons_of(service, ruleset)?;
    let started_at = |season| seasons.start(season).map(|start| clock::rfc3339(start.time));
    let describe = |season| Season {
        season,
        started_at: started_at(season),
        ended_at: started_at(season + 1),
        keep_percent: seasons.start(season).map(|start| start.keep_percent),
    };
    Ok(SeasonList { seasons: (1..=seasons.current()).map(describe).collect() })
}

/// Ends the present season of both of a game's ladders, and starts the next. It returns once the new tables are filled.
pub fn end(service: &Service, by: &Key, ruleset: &str, request: EndSeason) -> Result<SeasonList> {
    let EndSeason { season, keep_percent, reason } = request;
    let keep_percent = Some(keep_percent.unwrap_or(0)).filter(|&percent| percent <= 100);
    let keep_percent = keep_percent
        .ok_or_else(|| Error::invalid("bad_request", "`keep_percent` is from 0 to 100"))?;
    let _operating = service.locks.hold_operations();
    carry_all(service)?;
    let seasons = seasons_of(service, ruleset)?;
    let current = seasons.current();
    if season == current {
        // No run may end in between, or it could count in a season whose final table has been read.
        let _switching = service.season_lock.write().unwrap_or_else(PoisonError::into_inner);
        let mut extras = Extras::default();
        let start = Start { time: service.now(), keep_percent };
        extras.notes.push((keys::season(ruleset, season + 1), keys::encode(&start)?));
        extras
            .updates
            .extend((keep_percent > 0).then(|| (keys::carrying(ruleset), Some(ruleset.into()))));
        let details = json!({"ruleset": ruleset, "season": season, "keep_percent": keep_percent});
        audit::Entry::new(service, by, "end_season").with_details(details).store(
            service,
            reason.as_deref(),
            extras,
        )?;
    } else if season != current - 1 || season == 0 || seasons.keep_percent(current) != keep_percent
    {
        return Err(Error::conflict(
            "other_season",
            format_args!("the present season is {current}"),
        ));
    }
    carry_all(service)?;
    list(service, ruleset)
}

/// Fills the tables of any season whose start a kill has cut short.
pub(crate) fn finish_carrying(service: &Service) -> Result<()> {
    let _operating = service.locks.hold_operations();
    carry_all(service)
}

fn carry_all(service: &Service) -> Result<()> {
    let (low, high) = keys::all_with(b'C');
    for (key, ruleset) in service.journal().notes(&*low..=&*high, End::Low, usize::MAX)? {
        for custody in [Custody::Ticketed, Custody::Refereed] {
            carry(service, &Ladder::new(&String::from_utf8_lossy(&ruleset), custody))?;
        }
        let mut done = Extras::default();
        done.updates.push((key, None));
        service.journal().apply(done)??;
    }
    Ok(())
}

/// Puts everyone on the last season's table on the present one's. Their ratings follow from the sums without this.
fn carry(service: &Service, ladder: &Ladder) -> Result<()> {
    let journal = service.journal();
    let seasons = Seasons::of(journal, &ladder.ruleset)?;
    let season = seasons.current();
    let mut after = None;
    while let persons = journal.persons_in(&keys::ladder(ladder, season - 1), after, BATCH)?
        && let Some(&last) = persons.last()
    {
        let _held = service.locks.hold_standings(persons.iter().copied());
        let mut extras = Extras::default();
        for person in persons {
            let standing =
                Standing::in_season(journal, person, ladder, &seasons, season, &BTreeMap::new())?;
            extras.places.push((keys::ladder(ladder, season), person, standing.place()?));
        }
        journal.apply(extras)??;
        after = Some(last);
    }
    Ok(())
}
