//! Flags a refereed or paced run that a program seems to have played.

use std::num::NonZeroUsize;
use std::time::Duration;

use lru::LruCache;
use reprise_core::log::Custody;
use reprise_journal::{PersonId, RunInfo};
use reprise_verifier::automation::{self, Streak};

use crate::error::Result;
use crate::flag::{Finding, FlagReason, Grounds};
use crate::service::Service;
use crate::{bans, delegation, flagging, progress, timing};

/// How long the game's bot is asked about one run.
const BOT_TIME: Duration = Duration::from_secs(2);
const MOST_STREAKS: NonZeroUsize = NonZeroUsize::new(100_000).unwrap();

/// The streaks of the latest players, by game. They are only in memory, and begin again after a restart.
pub(crate) struct Streaks(LruCache<(PersonId, String), Streak>);

impl Default for Streaks {
    fn default() -> Self {
        Self(LruCache::sparse(MOST_STREAKS))
    }
}

pub(crate) fn inspect(
    service: &Service,
    run: &RunInfo,
    streaks: &mut Streaks,
    goes_on: &dyn Fn() -> bool,
) -> Result<()> {
    let pace = progress::stored_pace(service.journal(), run.id)?;
    let is_refereed = service.header(run)?.custody == Some(Custody::Refereed);
    if run.is_withdrawn || !(is_refereed || pace.is_some()) {
        return Ok(());
    }
    let log = service.read_log(run)?;
    let ruleset = service.rules_of(&log.header)?;
    let flag = |reason, seat: u8, finding| {
        let Some(&person) = run.persons.get(usize::from(seat)) else { return Ok(()) };
        if bans::in_force(service, person)?.is_some() {
            return Ok(());
        }
        let grounds = Grounds::new(person, run.id, finding);
        flagging::raise(service, reason, &grounds, run.accepted_at.unwrap_or_default())
    };
    let flag_all = |reason, found: Vec<automation::Finding>| {
        found.into_iter().try_for_each(|it| {
            flag(reason, it.seat, Finding { summary: it.summary, figures: it.figures })
        })
    };

    // The pace of a ticket for several players is their server's, and says nothing of any one of them.
    let own_pace = pace.filter(|_| run.persons.len() == 1);
    if let Some(finding) = own_pace.and_then(|pace| timing::check_pace(pace, run.events)) {
        flag(FlagReason::Timing, 0, finding)?;
    }
    flag_all(FlagReason::Timing, automation::inhuman_inputs(&log, ruleset))?;
    if service.settings.ignored_flags.contains(&FlagReason::Bot) {
        return Ok(());
    }
    let agreement = delegation::agreement_with_bot(service, &log, ruleset, BOT_TIME, goes_on);
    let seats = (0..).zip(&run.persons).zip(agreement);
    let found = seats.filter_map(|((seat, &person), counts)| {
        let key = (person, log.header.ruleset.clone());
        streaks.0.get_or_insert_mut(key, Streak::default).add(seat, counts)
    });
    flag_all(FlagReason::Bot, found.collect())
}
