//! What the service does with an open run: load it, play the referee's own commands, time it out,
//! and store it. The caller of each function holds the run's lock.

use std::sync::atomic::Ordering;

use reprise_core::log::{Action, Custody, Log, Seal, SealedLog};
use reprise_core::{Actor, Hash, Run};
use reprise_journal::{Extras, RunInfo};
use reprise_verifier::Judged;
use reprise_verifier::ending::{Ending, TicketResult};

use crate::blame::VOID;
use crate::error::{Error, Result};
use crate::live::{LiveRun, Terms, Timeout, contain};
use crate::pairing::Pairing;
use crate::service::Service;
use crate::{ending, keys, matching};

/// Takes an open run out of the cache. If it is not there, as after a restart, its log is replayed.
pub(crate) fn load(service: &Service, info: &RunInfo) -> Result<LiveRun> {
    if let Some(live) = service.cache.take(info.id, service.registry())
        && live.stored_head == info.head
    {
        return Ok(live);
    }
    let log = service.read_log(info)?;
    let not_ours = || Error::conflict("not_in_custody", "this service did not open the run");
    if log.header.custody.is_none() {
        return Err(not_ours());
    }
    let terms = match service.note(&keys::terms(info.id))? {
        Some(terms) => service.access.grace.extend(info, terms),
        // A salvage may have lost the terms. The run is about to be voided, which needs none.
        None if service.was_open_in_backup(info) => {
            Terms { ratings: Vec::new(), ends_at: None, deadline: None }
        }
        None => return Err(not_ours()),
    };
    // The deadline runs from the service's start, so no player loses the time that it was down.
    let is_from_before_start = info.commit <= service.commit_at_start;
    let since = if is_from_before_start { service.started_at } else { service.now() };
    let mut live = LiveRun::replay(service.rules_of(&log.header)?, log, terms, info.head, since)?;
    live.pairing = Pairing::of(service, info)?;
    if let Some(activity) = service.cache.take_activity(info.id, info.head) {
        live.activity = activity;
    }
    if info.events > 0 {
        service.counters.replays.fetch_add(1, Ordering::Relaxed);
    }
    Ok(live)
}

/// [`load`]s a run that could still be played at `asked_at`, which is when the request came. If it had timed out
/// by then or must be voided, this ends it, stores that, and returns `None`.
///
/// It fails with [`ErrorKind::Unavailable`](crate::ErrorKind::Unavailable) for a run that would time out while
/// a command or a log that came in time is still waiting.
pub(crate) fn load_unless_over(
    service: &Service,
    info: &RunInfo,
    asked_at: u64,
) -> Result<Option<LiveRun>> {
    let mut live = load(service, info)?;
    let is_ticket = live.header.custody == Some(Custody::Ticketed);
    let forfeit = match live.timeout() {
        _ if service.was_open_in_backup(info) => VOID,
        timeout if asked_at < timeout.at => return Ok(Some(live)),
        Timeout { at, .. } if service.arrivals.has_before(info, is_ticket, at, service.now()) => {
            service.cache.put(live);
            let detail =
                "an earlier request may decide whether this run has timed out; repeat this shortly";
            return Err(Error::unavailable("busy", detail));
        }
        timeout => timeout.forfeit,
    };
    let now = service.now();
    live.forfeit(forfeit, now)?;
    store(service, &mut live, info).map(|()| None)
}

/// Voids a run, unless it has ended. Unlike the other functions, this takes the run's lock itself.
pub(crate) fn void(service: &Service, run: Hash) -> Result<bool> {
    let _held = service.locks.hold(run);
    let info = service.info(run)?;
    if info.accepted_at.is_some() {
        return Ok(false);
    }
    let mut live = load(service, &info)?;
    live.forfeit(VOID, service.now())?;
    store(service, &mut live, &info).map(|()| true)
}

/// Plays the commands of bots and of the referee, such as assigning an opponent, until the run waits only for people
/// or has ended.
pub(crate) fn play_own_commands(service: &Service, live: &mut LiveRun, now: u64) -> Result<()> {
    while let Some(awaited) = live.ask(|run| run.actors().iter().next())? {
        if let Some(forfeit) = live.out_of_room() {
            return live.forfeit(forfeit, now);
        }
        if let Some((seat, difficulty)) = live.awaited_bot() {
            let mut random = service.random_seed()?.stream("bot", 0);
            let action = live.ask(|run| run.bot_at(difficulty, seat, &mut random))?;
            if let Some(action) = action
                && live.play(action, now)?.is_ok()
            {
                continue;
            }
            tracing::warn!(run = %live.id, "voiding a run in which the game's bot has no legal command");
            return live.forfeit(VOID, now);
        }
        if awaited != Actor::Referee {
            break;
        }
        if let Some(assignment) = assignment(service, live)?
            && live.play(assignment, now)?.is_ok()
        {
            continue;
        }
        let command = live.ask(|run| run.legal(Actor::Referee).into_iter().next())?;
        let command = command.ok_or_else(|| live.fault("list no command for the referee"))?;
        live.play(Action::command(Actor::Referee, &command), now)?
            .map_err(|_| live.fault("refuse a listed command of the referee"))?;
    }
    Ok(())
}

/// The command that assigns another player's team, if the run wants one and the pool has one.
/// Attempts at a challenge never get one, since all of them must meet the same opponents.
fn assignment(service: &Service, live: &LiveRun) -> Result<Option<Action>> {
    let wanted = live.ask(Run::wanted)?.filter(|_| live.header.challenge.is_none());
    let Some(wanted) = wanted else { return Ok(None) };
    let is_open_pool = service.settings.open_pool;
    let seed = service.random_seed()?;
    let found = matching::opponent(service.journal(), &live.header, wanted, is_open_pool, seed)?;
    let Some((from, snapshot)) = found else { return Ok(None) };
    // The pool can hold a team that an earlier release let in.
    let rules = &live.ruleset;
    let is_fit = || is_open_pool || rules.is_credible(&snapshot);
    contain(live.id, || is_fit().then(|| rules.assignment(&snapshot, from))?)
}

/// Makes the run's new events durable. If the run has ended, the same commit holds its seal, its
/// verdict and its rating changes.
pub(crate) fn store(service: &Service, live: &mut LiveRun, info: &RunInfo) -> Result<()> {
    let seal = contain(live.id, || live.chained.seal())?;
    let Some(seal) = seal else { return commit(service, live, info, None) };
    let judged = ending::judge(service, info, &live.new_events, &seal)?;
    let ratings = live.ratings().filter(|_| ending::counts(&judged));
    let ending = live.ask(|run| Ending::of(run, &live.ruleset, ratings))?;
    commit(service, live, info, Some(End { seal, judged: &judged, ending }))
}

/// Ends a ticket with its true log, which is not played again. `now` is when the log came.
pub(crate) fn store_ticket(
    service: &Service,
    mut live: LiveRun,
    info: &RunInfo,
    judged: &Judged,
    TicketResult { teams, ending }: TicketResult,
    now: u64,
) -> Result<()> {
    let log = judged.clone().into_storable_log().map(SealedLog::into_log);
    let Some(Log { events, seal: Some(seal), .. }) = log else {
        return Err(live.fault("pass a log that is not whole"));
    };
    live.new_events = events;
    live.new_teams = teams;
    live.activity.last_event_at = now;
    commit(service, &mut live, info, Some(End { seal, judged, ending }))
}

/// How a run has ended.
struct End<'a> {
    seal: Seal,
    judged: &'a Judged,
    ending: Ending,
}

fn commit(service: &Service, live: &mut LiveRun, info: &RunInfo, end: Option<End>) -> Result<()> {
    let events = std::mem::take(&mut live.new_events);
    let mut extras = Extras::default();
    extras.notes = std::mem::take(&mut live.new_notes);
    let teams = std::mem::take(&mut live.new_teams).into_iter();
    for team in teams.filter(|team| team.is_credible || service.settings.open_pool) {
        extras.owned_notes.push(matching::note_of(team, &live.header, &info.persons)?);
    }
    let mut _settling = None;
    if let Some(End { judged, ending, .. }) = &end {
        _settling = ending::settle(service, live, info, judged, ending, &mut extras)?;
    }
    live.stored_head = service.journal().append_with(
        live.id,
        live.stored_head,
        &events,
        end.as_ref().map(|end| &end.seal),
        extras,
    )??;
    service.counters.events.fetch_add(events.len() as u64, Ordering::Relaxed);
    if let Some(notify) = service.on_run_changed.get() {
        notify(live.id);
    }
    Ok(())
}
