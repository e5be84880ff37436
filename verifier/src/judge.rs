//! Decides the verdict on a log. The checks come in this order, and the first to fail gives the verdict: the
//! log is readable, its hash chain is intact, its ruleset is known, its setup is legal, each event is legal
//! and reaches its recorded state, the game has ended, and the claim is the real outcome.

use reprise_core::log::ReadError;
use reprise_core::log::{Claim, HashedLog, SealedLog, UnverifiedLog};
use reprise_core::{
    Hash, Panic, Part, Refusal, Registry, ReplayError, Replayer, Ruleset, Run, catch_panic, limits,
};
use serde_json::Value;

use crate::fields::differences;
use crate::input::Entry;
use crate::report::{FailedVerdict, Report, Unproved, Verdict};

/// A log and its verdict.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Judged {
    /// The verdict with its grounds.
    pub report: Report,
    /// The log, if it could be read. Hashes that it left out are filled in as far as it played.
    pub log: Option<HashedLog>,
}

impl Judged {
    /// The log with every hash in place, if it [may be stored](Verdict::is_storable).
    pub fn into_storable_log(self) -> Option<SealedLog> {
        self.log.filter(|_| self.report.verdict.is_storable())?.into_sealed()
    }
}

impl From<Report> for Judged {
    fn from(report: Report) -> Self {
        Self { report, log: None }
    }
}

/// Reads one log of a stream, and judges it.
pub fn verify(entry: &Entry, registry: &Registry) -> Judged {
    match catch_panic(|| entry.read(registry)) {
        Ok(Ok(log)) => judge_placed(log, registry, |event| entry.line(event)),
        Ok(Err(error @ ReadError::Unsupported(_))) => {
            Report { players: entry.named_players().unwrap_or_default(), ..error.into() }.into()
        }
        Ok(Err(error)) => Report::from(error).into(),
        Err(fault) => Report::failed(engine_fault(fault)).into(),
    }
}

/// Judges a log that has been read.
pub fn judge(log: UnverifiedLog, registry: &Registry) -> Judged {
    judge_placed(log, registry, |_| None)
}

/// `line` gives the line of an event, or of the header as event 0, for a refusal's message.
fn judge_placed(
    log: UnverifiedLog,
    registry: &Registry,
    line: impl Fn(u32) -> Option<u64>,
) -> Judged {
    let mut log = HashedLog::from(log);
    let mut report = Report::of(&log);
    let mut states = Vec::new();
    let chain = check_limits(&log).and_then(|()| check_chain(&log, report.head));

    let play = catch_panic(|| {
        let ruleset = registry.for_header(&log.header)?;
        report.setup = ruleset.to_json(Part::Setup, &log.header.setup).ok();
        let run = play(ruleset, &log, &mut states)?;
        if chain.is_err() {
            return Ok(Verdict::Tampered);
        }
        check_end(ruleset, &run, &log, &mut report)
    });
    let play = play.unwrap_or_else(|fault| Err(engine_fault(fault)));
    let play = play.map_err(|mut failure| {
        if matches!(failure.verdict, Verdict::IllegalSetup | Verdict::IllegalCommand)
            && let Some(line) = line(failure.at.unwrap_or(0))
        {
            failure.message = format!("line {line}: {}", failure.message);
        }
        failure
    });

    match (chain, play) {
        (Err(broken), play) => report.fail(locate(broken, play.err())),
        (Ok(()), Err(failure)) => {
            report
                .fail(FailedVerdict { message: log.cite(failure.at, failure.message), ..failure });
        }
        (Ok(()), Ok(pass)) => report.verdict = pass,
    }
    log.fill_in(states);
    report.head = log.head();
    Judged { report, log: Some(log) }
}

fn engine_fault(fault: Panic) -> FailedVerdict {
    FailedVerdict::new(Verdict::EngineFault, fault.code(), fault)
}

/// Checks the format's limits. The binary and text readers have done so already, but a log may also come from
/// a game's own notation, or from a caller.
fn check_limits(log: &UnverifiedLog) -> Result<(), FailedVerdict> {
    log.header
        .check()
        .map_err(|error| FailedVerdict::new(Verdict::Malformed, error.code(), error))?;
    limits::check(log.events.len(), limits::EVENTS, "events in a run")
        .map_err(|limit| FailedVerdict::new(Verdict::Malformed, "limit", limit))
}

fn check_chain(log: &UnverifiedLog, head: Option<Hash>) -> Result<(), FailedVerdict> {
    let tampered = |code, message: &str| Err(FailedVerdict::new(Verdict::Tampered, code, message));
    let Some(seal) = &log.seal else { return Ok(()) };
    let events = log.events.len();
    if log.overrun {
        return tampered("record_after_seal", "another record follows the seal");
    }
    if let Some(sealed) = seal.events.filter(|&sealed| sealed as usize != events) {
        let message = format!("the seal counts {sealed} events, and the log has {events}");
        return tampered("count_mismatch", &message);
    }
    if let Some(sealed) = seal.head.filter(|&sealed| Some(sealed) != head) {
        let message = format!("the records do not hash to the sealed head {sealed:.12}");
        return tampered("head_mismatch", &message);
    }
    Ok(())
}

/// A wrong head shows that the log was changed, but not where. This adds the first event that fails to
/// replay, which is likely the place.
fn locate(broken: FailedVerdict, play: Option<FailedVerdict>) -> FailedVerdict {
    match play.filter(|_| broken.verdict == Verdict::Tampered) {
        Some(FailedVerdict { verdict: Verdict::IllegalSetup, message, .. }) => {
            let message = format!("{}; the setup is refused too: {message}", broken.message);
            FailedVerdict { message, ..broken }
        }
        Some(FailedVerdict { at: Some(event), message, .. }) => {
            let message = format!("{}; this is the first event to fail: {message}", broken.message);
            FailedVerdict { message, ..broken }.at(event)
        }
        _ => broken,
    }
}

/// Replays every event. If the log leaves out any state hash, it adds each that it reaches to `states`.
fn play(ruleset: &Ruleset, log: &HashedLog, states: &mut Vec<Hash>) -> Result<Run, FailedVerdict> {
    let mut replayer = Replayer::start(ruleset, log).map_err(replay_failure)?;
    while let Some(hash) = replayer.step().map_err(replay_failure)? {
        if log.head().is_none() {
            states.push(hash);
        }
    }
    Ok(replayer.into_run())
}

fn replay_failure(error: ReplayError) -> FailedVerdict {
    let refused = |verdict, refusal: Refusal| FailedVerdict::new(verdict, refusal.code, refusal);
    match error {
        ReplayError::IllegalSetup(refusal) => refused(Verdict::IllegalSetup, refusal),
        ReplayError::IllegalCommand { event, refusal } => {
            refused(Verdict::IllegalCommand, refusal).at(event)
        }
        ReplayError::Diverged { event, reached, recorded } => {
            let message = format!("the rules reach state {reached:.12}, not {recorded:.12}");
            FailedVerdict::new(Verdict::Diverged, "state_mismatch", message).at(event)
        }
        ReplayError::Panicked { event: 0, panic } => engine_fault(panic),
        ReplayError::Panicked { event, panic } => engine_fault(panic).at(event),
    }
}

fn check_end(
    ruleset: &Ruleset,
    run: &Run,
    log: &UnverifiedLog,
    report: &mut Report,
) -> Result<Verdict, FailedVerdict> {
    let events = run.events();
    let incomplete = |code, cause| {
        let message = format!("{cause} after {events} legal events");
        Err(FailedVerdict::new(Verdict::Incomplete, code, message))
    };
    let (seal, outcome) = match (&log.seal, run.outcome()) {
        (Some(seal), Some(outcome)) => (seal, outcome),
        (Some(_), None) => return incomplete("not_ended", "the game has not ended"),
        (None, _) if log.cut => return incomplete("cut", "the log is cut inside a record"),
        (None, _) => return incomplete("unsealed", "the log has no seal"),
    };

    let shown = ruleset.to_json(Part::Outcome, &outcome).map_err(|error| {
        FailedVerdict::new(
            Verdict::EngineFault,
            "bad_outcome",
            format!("the outcome is no JSON: {error}"),
        )
    })?;
    report.scores = run.scores();
    if matches!(&seal.claim, Claim::Encoded(claim) if *claim == outcome) {
        report.outcome = (!run.is_void()).then_some(shown);
        return Ok(accept(run, report));
    }
    report.outcome = (!run.is_void()).then(|| shown.clone());
    let claimed = match &seal.claim {
        Claim::Encoded(claim) => ruleset.to_json(Part::Outcome, claim).ok(),
        Claim::Impossible(claim) => Some(claim.clone()),
        _ => None,
    };
    let (fields, detail) = compare_claim(claimed.as_ref(), &shown);
    report.fields = fields;
    let message = format!("the claim is not the outcome after event {events}: {detail}");
    Err(FailedVerdict::new(Verdict::FalseClaim, "claim_mismatch", message))
}

/// The verdict on a legal log whose claim is its outcome.
fn accept(run: &Run, report: &mut Report) -> Verdict {
    if run.is_stated() {
        report.unproved.push(Unproved::Outcome);
        report.message =
            Some("the moves are legal, but only the record says how the game ended".to_owned());
        return Verdict::Stated;
    }
    if run.is_void() {
        report.message = Some("the referee voided the run, so it has no result".to_owned());
    }
    Verdict::Verified
}

/// The paths in which a false claim differs, and the same in words.
fn compare_claim(claimed: Option<&Value>, outcome: &Value) -> (Vec<String>, String) {
    const NAMED: usize = 16;
    let show = |value: Option<&Value>| value.map_or("absent".to_owned(), |v| format!("{v}"));
    let found = claimed.map(|claimed| differences(claimed, outcome)).unwrap_or_default();
    if found.is_empty() {
        return (Vec::new(), "it is no outcome of this game".to_owned());
    }
    let (fields, words): (Vec<_>, Vec<_>) = (found.into_iter().take(NAMED))
        .map(|each| {
            let name = if each.path.is_empty() { "it" } else { &each.path };
            let words = format!("{name:.80} is {}, not {:.80}", show(each.right), show(each.left));
            (each.path, words)
        })
        .unzip();
    (fields, words.join("; "))
}
