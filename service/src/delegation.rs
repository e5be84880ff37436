//! Has workers play the logs of modules, if the service has any. Whatever they do not answer is done here.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use reprise_core::Ruleset;
use reprise_core::log::{UnverifiedLog, binary};
use reprise_verifier::automation::{self, Counts};
use reprise_verifier::remote::{Done, Task, Workers};
use reprise_verifier::similarity::Fingerprint;

use crate::service::Service;

/// The workers for logs of these rules. Any game but a module is played here in less time than it takes to ask.
pub(crate) fn workers_for<'a>(service: &'a Service, rules: &Ruleset) -> Option<&'a dyn Workers> {
    service.settings.workers.as_deref().filter(|_| rules.is_module())
}

/// Counts a task that was meant for the workers, by whether one of them has `answered` it.
pub(crate) fn count<T>(service: &Service, answered: Option<T>) -> Option<T> {
    let counters = &service.counters;
    let counter =
        if answered.is_some() { &counters.worker_replays } else { &counters.worker_fallbacks };
    counter.fetch_add(1, Ordering::Relaxed);
    answered
}

fn ask(service: &Service, task: &Task, log: &UnverifiedLog, rules: &Ruleset) -> Option<Done> {
    let workers = workers_for(service, rules)?;
    let bytes = binary::write(&log.clone().into_log()?);
    count(service, workers.run(task, &bytes, rules, &mut || {}))
}

/// See [`Fingerprint::of`].
pub(crate) fn fingerprint(
    service: &Service,
    log: &UnverifiedLog,
    rules: &Ruleset,
) -> Option<Fingerprint> {
    match ask(service, &Task::Fingerprint, log, rules) {
        Some(Done::Fingerprint(fingerprint)) => Some(fingerprint),
        _ => Fingerprint::of(log, rules),
    }
}

/// See [`automation::agreement_with_bot`]. The bot is asked for at most `time`.
pub(crate) fn agreement_with_bot(
    service: &Service,
    log: &UnverifiedLog,
    rules: &Ruleset,
    time: Duration,
    goes_on: &dyn Fn() -> bool,
) -> Vec<Counts> {
    if let Some(Done::CompareWithBot(counts)) =
        ask(service, &Task::CompareWithBot(time), log, rules)
    {
        return counts;
    }
    let start = Instant::now();
    automation::agreement_with_bot(log, rules, &|| goes_on() && start.elapsed() < time)
}
