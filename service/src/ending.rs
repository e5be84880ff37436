//! What happens when a run that the service holds has ended. This is where ratings change.
//!
//! The verdict, the rating changes and the leaderboard entry all go into the commit that holds the
//! run's seal, so they happen exactly once.

use std::sync::{PoisonError, RwLockReadGuard};

use reprise_core::log::{Custody, Event, ForfeitReason, Seal, UnverifiedEvent, UnverifiedLog};
use reprise_journal::{Extras, RunInfo};
use reprise_verifier::ending::Ending;
use reprise_verifier::{Assurance, Judged};

use crate::access::judgement;
use crate::attempts::{self, Attempt};
use crate::challenge::{Challenge, Seeds};
use crate::error::Result;
use crate::flag::{FlagReason, Grounds};
use crate::flagging;
use crate::ladder::Ladder;
use crate::live::LiveRun;
use crate::locks::Held;
use crate::rematches::Game;
use crate::seasons::Seasons;
use crate::service::Service;
use crate::standing::{Standing, StandingChanges};

/// Verifies the whole log: the stored events, the `last` ones and the seal. The referee has played
/// it once already, but playing it again catches rules that are not deterministic before they rate anyone.
pub(crate) fn judge(
    service: &Service,
    info: &RunInfo,
    last: &[Event],
    seal: &Seal,
) -> Result<Judged> {
    let mut log = service.read_log(info)?;
    log.events.extend(last.iter().cloned().map(UnverifiedEvent::from));
    log.seal = Some(seal.clone().into());
    Ok(reprise_verifier::judge(log, service.registry()))
}

/// Whether the run has a result: its log passes, and it is not void.
pub(crate) fn counts(judged: &Judged) -> bool {
    let forfeit = judged.log.as_deref().and_then(UnverifiedLog::forfeit);
    judged.report.verdict.passes() && forfeit.is_none_or(|it| it.reason != ForfeitReason::Void)
}

fn flag_timing(
    service: &Service,
    live: &LiveRun,
    info: &RunInfo,
    extras: &mut Extras,
) -> Result<()> {
    for (seat, &person) in live.activity.seats.iter().zip(&info.persons) {
        if let Some(finding) = seat.timing.check() {
            let grounds = Grounds::new(person, info.id, finding);
            flagging::add_to(service, FlagReason::Timing, &grounds, service.now(), extras)?;
        }
    }
    Ok(())
}

/// The locks to hold until a run's end is stored.
pub(crate) struct Settling<'a> {
    _locks: Vec<Held<'a>>,
    _season: RwLockReadGuard<'a, ()>,
}

/// Adds the run's verdict, its players' new standings and any leaderboard entry to `extras`.
pub(crate) fn settle<'a>(
    service: &'a Service,
    live: &LiveRun,
    info: &RunInfo,
    judged: &Judged,
    ending: &Ending,
    extras: &mut Extras,
) -> Result<Option<Settling<'a>>> {
    let header = &live.header;
    let mut report = judged.report.clone();
    let (Some(custody), Some(log)) = (header.custody, &judged.log) else { return Ok(None) };
    let forfeit = log.forfeit();
    let counts = counts(judged);
    if counts {
        report.assure(Assurance::from(custody));
    } else {
        // The last teams of a run that does not count stay out of the pool of opponents.
        extras.owned_notes.clear();
        extras.notes.clear();
    }
    extras.verdict = Some(judgement(&report));

    // An attempt at a challenge goes on that challenge's leaderboard, and changes no rating.
    let is_friendly = live.is_friendly();
    let is_rated = counts && live.ratings().is_some();
    let mut changes = ending.rating_changes.clone();
    let quitter = forfeit.map(|forfeit| forfeit.player).or(ending.abandoned_by);
    let score =
        report.scores.as_deref().and_then(<[i64]>::first).filter(|_| counts && forfeit.is_none());
    let journal = service.journal();
    let attempt = match (&header.challenge, score, &info.persons[..]) {
        (Some(challenge), Some(&score), &[person]) => {
            let ended_at = live.activity.last_event_at;
            let attempt = Attempt { run: info.id, person, score, ended_at, is_identical: false };
            let has_own_seed = Challenge::stored(journal, challenge)?
                .is_some_and(|it| it.terms.seeds == Seeds::PerAttempt);
            let commands = (!has_own_seed).then(|| attempts::digest_of_commands(log));
            Some((challenge, attempt, commands.transpose()?))
        }
        _ => None,
    };

    let season_lock = service.season_lock.read().unwrap_or_else(PoisonError::into_inner);
    let mut locks = Vec::from_iter(
        attempt.iter().filter_map(|&(.., commands)| Some(service.locks.hold(commands?))),
    );
    locks.extend(service.locks.hold_standings(info.persons.iter().copied()));
    let ladder = Ladder::new(&header.ruleset, custody);
    let season = Seasons::of(journal, &header.ruleset)?.current();
    if is_rated {
        let scores = report.scores.as_deref().unwrap_or_default();
        let game = Game { run: info, ladder: &ladder, scores, events: log.events.len() as u32 };
        game.weigh(service, &mut changes, extras)?;
    }
    if counts && !is_friendly && custody == Custody::Refereed && live.activity.is_timed {
        flag_timing(service, live, info, extras)?;
    }
    let mut standings = StandingChanges::default();
    for (seat, &person) in info.persons.iter().enumerate() {
        ladder.add_open_runs(person, -1, extras);
        let has_quit = quitter.map(usize::from) == Some(seat);
        let change = Standing {
            points: changes.get(seat).copied().unwrap_or(0).into(),
            finished: (!has_quit).into(),
            abandoned: has_quit.into(),
            is_carried: false,
        };
        if is_rated {
            standings.add(person, &ladder, season, change);
        }
    }
    standings.add_to(journal, extras)?;
    if let Some((challenge, attempt, commands)) = attempt {
        attempt.add_to(journal, challenge, commands, extras)?;
    }
    Ok(Some(Settling { _locks: locks, _season: season_lock }))
}
