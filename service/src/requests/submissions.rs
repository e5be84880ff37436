//! Verifies a log that is handed in whole, and decides whether to store it. `docs/service.md` has a
//! table of the cases.

use reprise_core::log::{Custody, ForfeitReason, Header};
use reprise_core::{Actor, Cancellation, Hash, catch_panic};
use reprise_journal::{Origin, RunInfo};
use reprise_verifier::ending::TicketResult;
use reprise_verifier::input::Entry;
use reprise_verifier::remote::{Done, Task, Ticket};
use reprise_verifier::{Judged, Report, Verdict, custody};
use schemars::JsonSchema;
use serde::Serialize;

use crate::access::{JournalAccess, judgement};
use crate::arrivals::Arrival;
use crate::caller::Caller;
use crate::error::{Error, Result};
use crate::evidence::RefusedLog;
use crate::live::{LiveRun, Terms, contain};
use crate::locks::Held;
use crate::progress::{self, Finding};
use crate::service::Service;
use crate::{clock, delegation, keys, referee};

/// The verdict on a submission.
#[derive(Serialize, JsonSchema)]
pub struct Submitted {
    /// The verdict with its grounds.
    #[serde(flatten)]
    pub report: Report,
    /// When the journal first had the run, if it is stored.
    opened_at: Option<String>,
    /// When the journal accepted it.
    accepted_at: Option<String>,
    /// The signed result, if it is stored.
    receipt: Option<String>,
}

const SEVERAL_LOGS: &str = "the body must be one log, and nothing else";

/// Judges one log, and stores nothing.
pub fn verify(service: &Service, bytes: &[u8]) -> Result<Report> {
    let entry = Entry::only(bytes, service.registry());
    let entry = entry.ok_or_else(|| Error::invalid("several_logs", SEVERAL_LOGS))?;
    Ok(reprise_verifier::verify(&entry, service.registry()).report)
}

/// A submission that the rules have judged, and that the journal has not seen yet.
pub struct Checked {
    /// `None` if the body holds several logs.
    judged: Option<Judged>,
    /// What a worker has found for an open ticket.
    result: Option<(Ticket, TicketResult)>,
    is_costly: bool,
}

impl Checked {
    /// Whether [`submit`] takes long, because it plays a module's log again, or the logs of its opponents.
    pub fn is_costly(&self) -> bool {
        self.is_costly
    }
}

/// What [`check_on_worker`] has achieved.
pub enum Delegated {
    /// A worker has judged the log.
    Checked(Box<Checked>),
    /// The log is not for workers, or none was free. [`check`] has to judge it.
    NotSent,
    /// A worker was asked in vain, so the same holds.
    Unanswered,
}

/// [`check`] by one of the service's workers. `on_sent` is called when this thread begins to wait for it.
pub fn check_on_worker(
    service: &Service,
    bytes: &[u8],
    mut on_sent: impl FnMut(),
) -> Result<Delegated> {
    let registry = service.registry();
    let read = || {
        service.settings.workers.as_ref()?;
        let log = catch_panic(|| Entry::only(bytes, registry)?.read(registry).ok()).ok()??;
        let rules = registry.for_header(&log.header).ok()?;
        Some((delegation::workers_for(service, rules)?, rules, log))
    };
    let Some((workers, rules, log)) = read() else { return Ok(Delegated::NotSent) };
    let ticket = open_ticket(service, &log.header)?;
    let is_costly = log.events.iter().any(|event| event.action.by() == Actor::Referee);
    let mut otherwise = Delegated::NotSent;
    let done = workers.run(&Task::Judge(ticket.clone()), bytes, rules, &mut || {
        otherwise = Delegated::Unanswered;
        on_sent();
    });
    let checked = done.and_then(|done| {
        let Done::Judge(judgement, result) = done else { return None };
        Some(Checked { judged: Some(judgement.of(log)?), result: ticket.zip(result), is_costly })
    });
    Ok(delegation::count(service, checked).map_or(otherwise, |it| Delegated::Checked(it.into())))
}

/// The ticket that a log with this header would spend. No lock is held yet, so it may be spent by the time that the
/// log is judged.
fn open_ticket(service: &Service, header: &Header) -> Result<Option<Ticket>> {
    let run = header.id();
    let is_open = service.journal().info(run)?.is_some_and(|info| info.accepted_at.is_none());
    if !is_open || header.custody != Some(Custody::Ticketed) {
        return Ok(None);
    }
    let terms: Option<Terms> = service.note(&keys::terms(run))?;
    Ok(terms.map(|terms| Ticket { ratings: header.challenge.is_none().then_some(terms.ratings) }))
}

/// The first half of a submission: judges the log by the rules alone. Only a module's log can be cancelled.
/// Any other is quick to judge, and should count even if its player has lost their connection.
pub fn check(service: &Service, bytes: &[u8], cancellation: &Cancellation) -> Result<Checked> {
    let registry = service.registry();
    let is_module =
        |header: &Header| registry.for_header(header).is_ok_and(|rules| rules.is_module());
    let Some(entry) = Entry::only(bytes, registry) else {
        return Ok(Checked { judged: None, result: None, is_costly: false });
    };
    let judge = || reprise_verifier::verify(&entry, registry);
    let judged = match cancellation.run(judge) {
        Some(judged) => judged,
        None if entry.header(registry).as_ref().is_some_and(is_module) => {
            return Err(Error::cancelled());
        }
        None => judge(),
    };
    let is_costly = judged.log.as_ref().is_some_and(|log| is_module(&log.header));
    Ok(Checked { judged: Some(judged), result: None, is_costly })
}

/// The second half. A log that has passed is stored and gets a receipt, and any other is kept as evidence.
pub fn submit(
    service: &Service,
    caller: &Caller,
    bytes: &[u8],
    checked: Checked,
    arrival: &Arrival,
) -> Result<Submitted> {
    let submission =
        Submission { service, caller, bytes, arrived_at: arrival.time(), result: checked.result };
    let Some(mut judged) = checked.judged else {
        let _locks = submission.lock(None)?;
        submission.keep(&Report::unreadable("several_logs", SEVERAL_LOGS), false)?;
        return Err(Error::invalid("several_logs", SEVERAL_LOGS));
    };
    submission.decide(&mut judged)?;
    let report = &judged.report;

    let stored = report.run.filter(|_| report.verdict.is_storable());
    let info = stored.map(|run| service.info(run)).transpose()?;
    Ok(Submitted {
        receipt: info.as_ref().map(|info| service.access.sign(info, &judged)).transpose()?,
        opened_at: info.as_ref().map(|info| clock::rfc3339(info.opened_at)),
        accepted_at: info.and_then(|info| info.accepted_at).map(clock::rfc3339),
        report: judged.report,
    })
}

/// Records that a submission was refused for its size. Its bytes were never read, so only the
/// verdict is kept.
pub fn record_too_large(service: &Service, caller: &Caller) -> Result<()> {
    let submission =
        Submission { service, caller, bytes: &[], arrived_at: service.now(), result: None };
    let _locks = submission.lock(None)?;
    let message = format!("the log is past the limit of {} bytes", reprise_core::limits::RUN_BYTES);
    submission.keep(&Report::unreadable("limit", message), false)
}

/// Whether the verdict says how the run was played. Only such a verdict can end a ticket. A damaged
/// upload, or rules that this build lacks, must not cost a player their ticket.
fn is_on_the_play(verdict: Verdict) -> bool {
    use Verdict::{Diverged, FalseClaim, IllegalCommand, IllegalSetup};
    verdict.is_storable() || [IllegalSetup, IllegalCommand, Diverged, FalseClaim].contains(&verdict)
}

struct Submission<'a> {
    service: &'a Service,
    caller: &'a Caller,
    bytes: &'a [u8],
    /// A ticket is judged as of this time, however long its log takes to verify.
    arrived_at: u64,
    /// See [`Checked::result`].
    result: Option<(Ticket, TicketResult)>,
}

impl Submission<'_> {
    /// Takes the locks for this submission. A player's token locks that player and the token's run.
    /// The backend's key locks the run that the log belongs to.
    fn lock(&self, run_of_log: Option<Hash>) -> Result<Vec<Held<'_>>> {
        let locks = &self.service.locks;
        let Caller::Player { run, seat } = *self.caller else {
            return Ok(run_of_log.map(|run| locks.hold(run)).into_iter().collect());
        };
        let player = self.service.player_in(run, seat)?.unwrap_or_default();
        Ok(vec![locks.hold_player(&player), locks.hold(run)])
    }

    fn keep(&self, report: &Report, spends_ticket: bool) -> Result<()> {
        RefusedLog { caller: self.caller, report, bytes: self.bytes, spends_ticket }
            .keep(self.service)
    }

    /// Stores the log as a run, or else keeps it as evidence with the verdict that refuses it.
    fn decide(&self, judged: &mut Judged) -> Result<()> {
        let service = self.service;
        let _locks = self.lock(judged.report.run)?;
        if let (Caller::Player { run, .. }, Some(other)) = (self.caller, judged.report.run)
            && *run != other
        {
            let message = format!("the log is of run {other:.12}, and the token is for {run:.12}");
            judged.report.unauthorize("other_run", message);
            self.keep(&judged.report, false)?;
            return Err(Caller::other_run());
        }
        let custody = judged.log.as_ref().and_then(|unverified| unverified.header.custody);
        match judged.report.run.filter(|_| is_on_the_play(judged.report.verdict)) {
            None => {}
            Some(run) if custody.is_some() => self.take_in_custody(run, judged)?,
            Some(_) => self.take_without_custody(judged)?,
        }
        custody::prove(judged, &(&service.access as &dyn JournalAccess), service.registry())?;
        if !judged.report.verdict.is_storable() {
            self.keep(&judged.report, false)?;
        }
        Ok(())
    }

    /// A log that claims no custody is stored, but changes no rating or leaderboard.
    fn take_without_custody(&self, judged: &mut Judged) -> Result<()> {
        let Some(log) = judged.clone().into_storable_log() else { return Ok(()) };
        let mut answers = self.service.journal().accept(&[(log, judgement(&judged.report))])?;
        if let Some(Err(refused)) = answers.pop() {
            judged.report.unauthorize(refused.code(), refused);
        }
        Ok(())
    }

    fn take_in_custody(&self, run: Hash, judged: &mut Judged) -> Result<()> {
        let service = self.service;
        let Some(unverified) = &judged.log else { return Ok(()) };
        let is_ticket = unverified.header.custody == Some(Custody::Ticketed);
        let by_referee =
            unverified.events.iter().position(|step| step.action.by() == Actor::Referee);
        if let Some(index) = by_referee.filter(|_| is_ticket) {
            let message = "a ticket's log has no event of the referee";
            judged.report.unauthorize("referee_event", message);
            judged.report.at = Some(index as u32 + 1);
            return Ok(());
        }
        let info = service.journal().info(run)?.filter(|info| info.origin == Origin::Opened);
        if let Some(info) = info.as_ref().filter(|info| is_ticket && info.accepted_at.is_none())
            && let Some(live) = referee::load_unless_over(service, info, self.arrived_at)?
        {
            return self.spend_ticket(info, live, judged);
        }
        if !judged.report.verdict.is_storable() {
            return Ok(());
        }
        let Some(info) = info.map(|_| service.info(run)).transpose()? else {
            judged.report.unauthorize("unknown_custody", "this service never opened the run");
            return Ok(());
        };
        let is_stored_log = info.accepted_at.is_some() && Some(info.head) == judged.report.head;
        let (code, message) = match service.read_log(&info)?.forfeit().map(|forfeit| forfeit.reason)
        {
            Some(ForfeitReason::Void) => ("ticket_void", "the run is void"),
            _ if is_stored_log => return Ok(()),
            Some(ForfeitReason::Lapse) => ("ticket_lapsed", "the ticket has lapsed"),
            Some(ForfeitReason::Rejected) => {
                ("other_continuation", "the ticket was forfeited when a log for it was refused")
            }
            _ if is_ticket => ("other_continuation", "the ticket is spent on another log"),
            _ => ("other_continuation", "the referee's own log of the run is another"),
        };
        judged.report.unauthorize(code, message);
        Ok(())
    }

    /// Ends an open ticket. A true log becomes its result, and a false one, or one that breaks its challenge's pace,
    /// makes the player forfeit.
    fn spend_ticket(&self, info: &RunInfo, mut live: LiveRun, judged: &mut Judged) -> Result<()> {
        let now = self.arrived_at;
        if let Some(log) = judged.log.as_ref().filter(|_| judged.report.verdict.is_storable()) {
            match progress::judge(self.service, &live, log, now)? {
                Finding::Passes(pace) => live.new_notes.extend(pace),
                Finding::Breaches(breach) => judged.report.unauthorize(breach.code, breach.message),
                // The ticket stays open, since another copy of the game may have the log that was posted.
                Finding::LeavesHead(event) => {
                    let message = format!(
                        "the log does not pass through the head that was posted after event {event}"
                    );
                    judged.report.unauthorize("other_progress", message);
                    return Ok(());
                }
            }
        }
        let Some(log) = judged.log.as_ref().filter(|_| judged.report.verdict.is_storable()) else {
            // The evidence is stored first, so that no crash leaves a forfeit without its grounds.
            self.keep(&judged.report, true)?;
            live.forfeit(live.ticket_forfeit(ForfeitReason::Rejected), now)?;
            return referee::store(self.service, &mut live, info);
        };
        let result = match &self.result {
            Some((ticket, result)) if ticket.ratings.as_deref() == live.ratings() => result.clone(),
            _ => contain(live.id, || TicketResult::of(log, &live.ruleset, live.ratings()))?
                .ok_or_else(|| live.fault("play a verified log differently the second time"))?,
        };
        referee::store_ticket(self.service, live, info, judged, result, now)
    }
}
