//! The verdict on a log whose rules panic.
//!
//! On wasm32 a panic ends the instance, so the verifier cannot catch it. The host plays the log in
//! a second instance to [`locate`] the event, and has a third write the [`report`].

use std::cell::Cell;
use std::panic::PanicHookInfo;

use reprise_core::log::UnverifiedLog;
use reprise_core::{Part, Registry, ReplayError, Replayer};
use reprise_verifier::{Report, Verdict, judge};
use serde::{Deserialize, Serialize};

thread_local! {
    static PLAYING: Cell<Option<u32>> = const { Cell::new(None) };
}

/// What an instance reports when it panics, just before it traps.
#[derive(Serialize, Deserialize)]
pub(crate) struct Panic {
    message: String,
    /// The event being played, if the panic came during [`locate`].
    at: Option<u32>,
}

impl Panic {
    pub(crate) fn of(info: &PanicHookInfo<'_>) -> Self {
        let cause = info.payload_as_str().unwrap_or("no message");
        let place = info.location().map(|place| format!(" (at {place})")).unwrap_or_default();
        Self { message: format!("the rules panicked: {cause}{place}"), at: PLAYING.get() }
    }
}

/// Plays the events, so that a panic in one of them has its number.
pub(crate) fn locate(log: &UnverifiedLog, registry: &Registry) {
    let ruleset = registry.for_header(&log.header).ok();
    let Some(mut replayer) = ruleset.and_then(|it| Replayer::start(it, log).ok()) else { return };
    for number in 1..=log.events.len() as u32 {
        PLAYING.set(Some(number));
        if replayer.step().or_else(ReplayError::ignore_divergence).is_err() {
            break;
        }
    }
    PLAYING.set(None);
}

/// Builds the report without playing the log. `log` is `None` if reading it panics too.
pub(crate) fn report(log: Option<UnverifiedLog>, panic: Panic, registry: &Registry) -> Report {
    let Panic { message, at } = panic;
    let fault = Report::engine_fault("panic", &message);
    let Some(log) = log else { return fault };

    let header = &log.header;
    let cited = log.cite(at, message.clone());
    let ruleset = registry.for_header(header).ok();
    let setup = ruleset.and_then(|it| it.to_json(Part::Setup, &header.setup).ok());
    // Without rules, the judge still checks the limits and the chain, which outrank a panic.
    let mut report = judge(log, &Registry::new()).report;
    report.setup = setup;
    match (report.verdict, &mut report.message) {
        (Verdict::Unsupported, _) => {
            report.verdict = fault.verdict;
            report.code = fault.code;
            report.at = at;
            report.message = Some(cited);
        }
        (Verdict::Tampered, Some(broken)) if at.is_some() => {
            *broken = format!("{broken}; this is the first event to fail: {message}");
            report.at = at;
        }
        _ => {}
    }
    report
}
