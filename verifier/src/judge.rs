//! The verify loop. The order of judgement is: readable, chain, ruleset known, setup, each event in
//! turn, ended, claim.

use reprise_core::log::{Claim, Log, UnverifiedLog};
use reprise_core::{Hash, Panic, Part, Refusal, Registry, Ruleset, Run, catch_panic, limits};
use serde_json::Value;

use crate::fields::differences;
use crate::input::Entry;
use crate::report::{Failure, Report, Unproved, Verdict};

/// A log and its verdict.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Judged {
    /// The verdict with its grounds.
    pub report: Report,
    /// The log, if it could be read. Hashes that it left out are filled in as far as it played.
    pub log: Option<UnverifiedLog>,
}

impl Judged {
    /// The log with every hash in place, if it [may be stored](Verdict::is_storable).
    pub fn into_storable_log(self) -> Option<Log> {
        self.log.filter(|_| self.report.verdict.is_storable())?.into_log()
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
    mut log: UnverifiedLog,
    registry: &Registry,
    line: impl Fn(u32) -> Option<u64>,
) -> Judged {
    let run = log.header.id();
    let mut report = Report::of(&log, run);
    let chain = check_limits(&log).and_then(|()| check_chain(&log, report.head));

    let mut playing = None;
    let play = catch_panic(|| {
        let ruleset = registry.for_header(&log.header)?;
        report.setup = ruleset.to_json(Part::Setup, &log.header.setup).ok();
        let run = play(ruleset, &mut log, &mut playing)?;
        if chain.is_err() {
            return Ok(Verdict::Tampered);
        }
        check_end(ruleset, &run, &log, &mut report)
    });
    let play = play.unwrap_or_else(|fault| Err(Failure { at: playing, ..engine_fault(fault) }));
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
            report.fail(Failure { message: log.cite(failure.at, failure.message), ..failure });
        }
        (Ok(()), Ok(pass)) => report.verdict = pass,
    }
    report.head = report.head.or_else(|| log.head_from(run));
    if let Some(seal) = &mut log.seal {
        seal.events = seal.events.or(report.events);
        seal.head = seal.head.or(report.head);
    }
    Judged { report, log: Some(log) }
}

fn engine_fault(fault: Panic) -> Failure {
    Failure::new(Verdict::EngineFault, "panic", fault)
}

/// The readers of both forms refuse these sooner. A game's own notation, or a caller, may not.
fn check_limits(log: &UnverifiedLog) -> Result<(), Failure> {
    log.header.check().map_err(|error| Failure::new(Verdict::Malformed, error.code(), error))?;
    limits::check(log.events.len(), limits::EVENTS, "events in a run")
        .map_err(|limit| Failure::new(Verdict::Malformed, "limit", limit))
}

fn check_chain(log: &UnverifiedLog, head: Option<Hash>) -> Result<(), Failure> {
    let tampered = |code, message: &str| Err(Failure::new(Verdict::Tampered, code, message));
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

/// A head shows that something changed, but not where. The first event that fails to replay does.
fn locate(broken: Failure, play: Option<Failure>) -> Failure {
    match play.filter(|_| broken.verdict == Verdict::Tampered) {
        Some(Failure { verdict: Verdict::IllegalSetup, message, .. }) => {
            let message = format!("{}; the setup is refused too: {message}", broken.message);
            Failure { message, ..broken }
        }
        Some(Failure { at: Some(event), message, .. }) => {
            let message = format!("{}; this is the first event to fail: {message}", broken.message);
            Failure { message, ..broken }.at(event)
        }
        _ => broken,
    }
}

/// Plays every event. `playing` holds the event in hand, for the report on a panic.
fn play(
    ruleset: &Ruleset,
    log: &mut UnverifiedLog,
    playing: &mut Option<u32>,
) -> Result<Run, Failure> {
    let refused = |verdict, refusal: Refusal| Failure::new(verdict, refusal.code, refusal);
    let mut run = Run::start(ruleset, &log.header)
        .map_err(|refusal| refused(Verdict::IllegalSetup, refusal))?;
    for (number, step) in (1..).zip(&mut log.events) {
        *playing = Some(number);
        run.apply(&step.action)
            .map_err(|refusal| refused(Verdict::IllegalCommand, refusal).at(number))?;
        let state = run.state_hash();
        let recorded = *step.state.get_or_insert(state);
        if recorded != state {
            let message = format!("the rules reach state {state:.12}, not {recorded:.12}");
            return Err(Failure::new(Verdict::Diverged, "state_mismatch", message).at(number));
        }
    }
    *playing = None;
    Ok(run)
}

fn check_end(
    ruleset: &Ruleset,
    run: &Run,
    log: &UnverifiedLog,
    report: &mut Report,
) -> Result<Verdict, Failure> {
    let events = run.events();
    let incomplete = |code, cause| {
        let message = format!("{cause} after {events} legal events");
        Err(Failure::new(Verdict::Incomplete, code, message))
    };
    let (seal, outcome) = match (&log.seal, run.outcome()) {
        (Some(seal), Some(outcome)) => (seal, outcome),
        (Some(_), None) => return incomplete("not_ended", "the game has not ended"),
        (None, _) if log.cut => return incomplete("cut", "the log is cut inside a record"),
        (None, _) => return incomplete("unsealed", "the log has no seal"),
    };

    let shown = ruleset.to_json(Part::Outcome, &outcome).map_err(|error| {
        Failure::new(
            Verdict::EngineFault,
            "bad_outcome",
            format!("the outcome is no JSON: {error}"),
        )
    })?;
    report.scores = run.scores();
    report.outcome = (!run.is_void()).then(|| shown.clone());
    let claimed = match &seal.claim {
        Claim::Encoded(claim) if *claim == outcome => return Ok(accept(run, report)),
        Claim::Encoded(claim) => ruleset.to_json(Part::Outcome, claim).ok(),
        Claim::Impossible(claim) => Some(claim.clone()),
        _ => None,
    };
    let (fields, detail) = compare_claim(claimed.as_ref(), &shown);
    report.fields = fields;
    let message = format!("the claim is not the outcome after event {events}: {detail}");
    Err(Failure::new(Verdict::FalseClaim, "claim_mismatch", message))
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
