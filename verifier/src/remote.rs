//! Work on a log that one process can do for another. The asker sends a [`Task`] with a log's bytes and its rules,
//! and gets a [`Done`] from which it learns all that it would have learnt by playing the log itself.

use std::time::{Duration, Instant};

use reprise_core::log::{HashedLog, UnverifiedLog};
use reprise_core::{Hash, Registry, Ruleset, catch_panic};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::automation::{self, Counts};
use crate::ending::TicketResult;
use crate::input::Entry;
use crate::similarity::Fingerprint;
use crate::{Judged, Report, Verdict, verify};

/// Other processes that do tasks, and whose answers can be trusted.
pub trait Workers: Send + Sync {
    /// How many are ready.
    fn count(&self) -> usize;

    /// Has a worker do `task` on this very log, by these very rules, and blocks meanwhile. It calls `on_sent` before
    /// it waits. `None` means that the caller must do the task: no worker was free, or none gave an answer.
    fn run(
        &self,
        task: &Task,
        log: &[u8],
        rules: &Ruleset,
        on_sent: &mut dyn FnMut(),
    ) -> Option<Done>;
}

/// What to find out about a log.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    /// Its verdict, and its [`TicketResult`] if it is a true log of this ticket.
    Judge(Option<Ticket>),
    /// Its [`Fingerprint`].
    Fingerprint,
    /// Its [agreement with the game's bot](automation::agreement_with_bot), as far as that is found in this time.
    CompareWithBot(Duration),
}

/// What the result of an open ticket depends on, besides its log.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ticket {
    /// Its players' ratings, unless it is unrated.
    pub ratings: Option<Vec<u32>>,
}

/// The answer to the [`Task`] of the same name.
#[derive(Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Done {
    Judge(Judgement, Option<TicketResult>),
    Fingerprint(Fingerprint),
    CompareWithBot(Vec<Counts>),
}

impl Task {
    /// Does the task. It gives `None` if the rules fail or do not fit the log, since that may be this machine's fault.
    pub fn run(&self, log: &[u8], rules: &Ruleset) -> Option<Done> {
        // With no other rules to choose from, a log that has no content hash gets the asker's build.
        let registry = Registry::new().with(rules.clone());
        let entry = Entry::only(log, &registry)?;
        let read = || entry.read(&registry).ok();
        let work = || match self {
            Self::Judge(ticket) => judge(verify(&entry, &registry), rules, ticket.as_ref()),
            Self::Fingerprint => Fingerprint::of(&read()?, rules).map(Done::Fingerprint),
            Self::CompareWithBot(time) => {
                let start = Instant::now();
                let has_time = || start.elapsed() < *time;
                Some(Done::CompareWithBot(automation::agreement_with_bot(
                    &read()?,
                    rules,
                    &has_time,
                )))
            }
        };
        catch_panic(work).ok()?
    }
}

fn judge(Judged { report, log }: Judged, rules: &Ruleset, ticket: Option<&Ticket>) -> Option<Done> {
    if matches!(report.verdict, Verdict::Unsupported | Verdict::EngineFault) {
        return None;
    }
    let log = log?;
    let result = match ticket.filter(|_| report.verdict.is_storable()) {
        Some(ticket) => Some(TicketResult::of(&log, rules, ticket.ratings.as_deref())?),
        None => None,
    };
    let judgement = Judgement {
        report: serde_json::to_string(&report).ok()?,
        has_setup: report.setup.is_some(),
        has_outcome: report.outcome.is_some(),
        states: log.events.iter().map(|event| event.state).collect(),
    };
    Some(Done::Judge(judgement, result))
}

/// A [`Judged`] without the log, which the asker has.
#[derive(Debug, Serialize, Deserialize)]
pub struct Judgement {
    /// In JSON, since parts of it have no fixed shape.
    report: String,
    /// JSON does not tell a missing setup or outcome from one that is null.
    has_setup: bool,
    has_outcome: bool,
    /// The hash after each event, which a text log may leave out.
    states: Vec<Option<Hash>>,
}

impl Judgement {
    /// What [`verify`] gives for `log`, unless this is the judgement of another run.
    pub fn of(self, mut log: UnverifiedLog) -> Option<Judged> {
        let mut report: Report = serde_json::from_str(&self.report).ok()?;
        report.setup = report.setup.or(self.has_setup.then_some(Value::Null));
        report.outcome = report.outcome.or(self.has_outcome.then_some(Value::Null));
        for (event, state) in log.events.iter_mut().zip(self.states) {
            event.state = state;
        }
        let mut log = HashedLog::from(log);
        log.fill_in([]);
        let is_of_log = (report.run, report.head) == (Some(log.id()), log.head());
        is_of_log.then_some(Judged { report, log: Some(log) })
    }
}
