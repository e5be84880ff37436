//! What the verifier says about one log.

use std::collections::BTreeMap;
use std::fmt::Display;

use reprise_core::json::ExactInteger;
use reprise_core::log::{Action, Custody, HashedLog, ReadError};
use reprise_core::{Actor, Hash, Unsupported};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The judgement of a log. A mismatch is not always a cheat, so each cause has its own word.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// Every command is legal, every hash matches, the game ended, and the claim is its outcome.
    Verified,
    /// An imported record whose moves are legal, but whose result, such as a resignation, does not follow
    /// from them.
    Stated,
    /// The records do not hash to the sealed head and count.
    Tampered,
    /// The rules refuse the header's setup.
    IllegalSetup,
    /// The rules refuse an event.
    IllegalCommand,
    /// The chain is whole, but a recorded state is not the one that the rules reach.
    Diverged,
    /// The play is legal, but the claim is not its outcome.
    FalseClaim,
    /// Legal so far, but cut short or not played to its end.
    Incomplete,
    /// It breaks custody, or lacks the assurance or receipt that is required.
    Unauthorized,
    /// It needs a format, ruleset, version or content that this build lacks.
    Unsupported,
    /// It cannot be read as a log, or is past a limit.
    Malformed,
    /// The rules panicked.
    EngineFault,
}

/// The classes of result, from the best to the worst. The command line has an exit code for each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Severity {
    /// The result is proved.
    Pass,
    /// The result is false, or is not proved.
    Rejected,
    /// The input cannot be judged: it is malformed, or needs rules that this build lacks.
    Unreadable,
    /// The fault is ours: the rules panicked, or the journal failed.
    Fault,
}

impl Verdict {
    /// Whether the log's result is proved, and may be believed.
    pub fn passes(self) -> bool {
        self == Self::Verified
    }

    /// Whether the log is whole and legal, and so may be stored, converted and counted. That is true
    /// of a stated record too, although its result is not proved.
    pub fn is_storable(self) -> bool {
        matches!(self, Self::Verified | Self::Stated)
    }

    /// Which class of result it is.
    pub fn severity(self) -> Severity {
        match self {
            Self::Verified => Severity::Pass,
            Self::Stated
            | Self::Tampered
            | Self::IllegalSetup
            | Self::IllegalCommand
            | Self::Diverged
            | Self::FalseClaim
            | Self::Incomplete
            | Self::Unauthorized => Severity::Rejected,
            Self::Unsupported | Self::Malformed => Severity::Unreadable,
            Self::EngineFault => Severity::Fault,
        }
    }
}

/// What is proved about how the run was played, beyond its legality.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Assurance {
    /// Only the log was seen. Nothing is known of who chose the seed, or after how many tries.
    Replayed,
    /// The service issued the seed to this player, and took one continuation.
    Ticketed,
    /// The service took each command live, withheld the seed, and assigned the opponents.
    Refereed,
}

impl From<Custody> for Assurance {
    fn from(custody: Custody) -> Self {
        match custody {
            Custody::Ticketed => Self::Ticketed,
            Custody::Refereed => Self::Refereed,
            _ => Self::Replayed,
        }
    }
}

/// Something that a log says of itself and that playing it cannot prove.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Unproved {
    /// That a service held the run.
    Custody,
    /// That a referee, and not the player, chose the opponents.
    Opponents,
    /// That the game ended as an imported record says.
    Outcome,
    /// That the player of a refereed attempt knew none of its draws beforehand. Another attempt had the same seed.
    SeedSecrecy,
}

/// How a paced ticket's game time compares with the service's clock.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Pace {
    /// The length of the log's ticks. Null for a game that has none.
    pub game_ms: Option<u64>,
    /// The time from the ticket's issue until the service had the log's last head.
    pub wall_ms: u64,
    /// The longest part of that in which it got no new head.
    pub longest_gap_ms: u64,
}

/// A verdict with its grounds. A field is `None` where the judgement did not get far enough.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Report {
    /// The run id.
    pub run: Option<Hash>,
    /// The ruleset's name.
    pub ruleset: Option<String>,
    /// The ruleset's version.
    pub rules_version: Option<u32>,
    /// The header's players.
    pub players: Vec<String>,
    /// The header's setup.
    pub setup: Option<Value>,
    /// The judgement.
    pub verdict: Verdict,
    /// What is proved about how the run was played.
    pub assurance: Assurance,
    /// For a paced ticket, once its custody is proved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pace: Option<Pace>,
    /// What the log says of itself without proof.
    pub unproved: Vec<Unproved>,
    /// How many whole events the log has.
    pub events: Option<u32>,
    /// The hash of those events, computed and not read from the seal.
    pub head: Option<Hash>,
    /// The outcome that the rules reach. Never the claim. A void run has none.
    pub outcome: Option<Value>,
    /// Each player's score, from that outcome. A stated result has none.
    #[schemars(with = "Option<Vec<ExactInteger>>")]
    pub scores: Option<Vec<i64>>,
    /// The event at fault, from 1.
    pub at: Option<u32>,
    /// A stable word for the cause of a failure.
    pub code: Option<String>,
    /// The cause of a failure, or why the log has no scores, for people.
    pub message: Option<String>,
    /// The paths in which a false claim differs from the outcome.
    pub fields: Vec<String>,
    /// The header's challenge.
    pub challenge: Option<String>,
    /// The header's labels.
    pub labels: BTreeMap<String, String>,
}

/// A verdict other than a pass, with its cause.
#[derive(Debug)]
pub(crate) struct FailedVerdict {
    pub(crate) verdict: Verdict,
    pub(crate) at: Option<u32>,
    pub(crate) code: &'static str,
    pub(crate) message: String,
}

impl FailedVerdict {
    pub(crate) fn new(verdict: Verdict, code: &'static str, message: impl Display) -> Self {
        Self { verdict, at: None, code, message: message.to_string() }
    }

    pub(crate) fn at(self, event: u32) -> Self {
        Self { at: Some(event), ..self }
    }
}

impl From<Unsupported> for FailedVerdict {
    fn from(lack: Unsupported) -> Self {
        Self::new(Verdict::Unsupported, lack.code(), lack)
    }
}

impl Report {
    /// The report on input that gave no log at all.
    pub fn unreadable(code: &'static str, message: impl Display) -> Self {
        Self::failed(FailedVerdict::new(Verdict::Malformed, code, message))
    }

    /// The report on a log that could not be judged, through no fault of its own.
    pub fn engine_fault(code: &'static str, message: impl Display) -> Self {
        Self::failed(FailedVerdict::new(Verdict::EngineFault, code, message))
    }

    pub(crate) fn failed(failure: FailedVerdict) -> Self {
        let mut report = Self::blank();
        report.fail(failure);
        report
    }

    /// An empty report. It starts as `incomplete`, so a report on which no verdict is set never passes.
    fn blank() -> Self {
        Self {
            run: None,
            ruleset: None,
            rules_version: None,
            players: Vec::new(),
            setup: None,
            verdict: Verdict::Incomplete,
            assurance: Assurance::Replayed,
            pace: None,
            unproved: Vec::new(),
            events: None,
            head: None,
            outcome: None,
            scores: None,
            at: None,
            code: None,
            message: None,
            fields: Vec::new(),
            challenge: None,
            labels: BTreeMap::new(),
        }
    }

    /// What can be said of a log without its rules.
    pub(crate) fn of(log: &HashedLog) -> Self {
        let header = &log.header;
        let assigns =
            |action: &Action| matches!(action, Action::Command { by: Actor::Referee, .. });
        let has_opponents = header.custody == Some(Custody::Refereed)
            && log.events.iter().any(|step| assigns(&step.action));
        let custody = header.custody.map(|_| Unproved::Custody);
        Self {
            run: Some(log.id()),
            ruleset: Some(header.ruleset.clone()),
            rules_version: Some(header.rules_version),
            players: header.players.clone(),
            unproved: custody
                .into_iter()
                .chain(has_opponents.then_some(Unproved::Opponents))
                .collect(),
            events: Some(log.events.len() as u32),
            head: log.head(),
            challenge: header.challenge.clone(),
            labels: header.labels.clone(),
            ..Self::blank()
        }
    }

    pub(crate) fn fail(&mut self, failure: FailedVerdict) {
        self.verdict = failure.verdict;
        self.at = failure.at;
        self.code = Some(failure.code.to_owned());
        self.message = Some(failure.message);
    }
}

impl From<ReadError> for Report {
    fn from(error: ReadError) -> Self {
        match error {
            ReadError::Malformed(fault) => Self::unreadable(fault.code, fault),
            ReadError::Unsupported(lack) => {
                let (ruleset, rules_version) = match &lack {
                    Unsupported::Ruleset { name, .. } => (Some(name.clone()), None),
                    Unsupported::Version { name, version, .. } => {
                        (Some(name.clone()), Some(*version))
                    }
                    _ => (None, None),
                };
                Self { ruleset, rules_version, ..Self::failed(lack.into()) }
            }
            other => Self::unreadable("unreadable", other),
        }
    }
}
