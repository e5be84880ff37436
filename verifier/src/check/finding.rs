//! What a check finds, and how it is put into words.

use std::fmt::{self, Display};

use reprise_core::{Ruleset, Seed};
use serde::Serialize;

use super::CheckError;
use crate::fields::Change;

/// How many fields a finding prints. Its JSON has them all.
const FIELDS_SHOWN: usize = 12;

/// A way of playing a run. They are tried in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Pass {
    /// Twice in one process.
    Twice,
    /// In a fresh process.
    Process,
    /// With effects and frames on and off.
    Effects,
    /// Saved, and restored into a newly started run, at every event.
    Restore,
    /// For a module, in place of `Restore`: beside a second run in the same instance, event by event.
    Interleaved,
    /// With refused commands between the events.
    Refusals,
    /// With views, legal lists, drawings and the bot between the events.
    Views,
    /// With every listed command tried at every event.
    Legal,
    /// With a forfeit of each player tried at every event.
    Forfeit,
    /// Against the run as the bot played it, or as its log records it.
    Record,
}

/// The likely cause of a finding. It displays as a sentence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what it is")]
pub enum Cause {
    #[error("the order of a HashMap or HashSet; use a BTreeMap, a BTreeSet or a Vec")]
    HashOrder,
    #[error(
        "the rules read something outside the state and the seed: a global counter, a clock, \
         unseeded randomness or the order of a hash map"
    )]
    OutsideState,
    #[error(
        "the rules read something that is fixed within a process: its id, an address, or a static \
         that is filled once"
    )]
    ProcessState,
    #[error(
        "the rules act differently when a sink listens; a draw or a change may sit under \
         `LISTENING` or `wants_frame`"
    )]
    Listening,
    #[error(
        "a field is left out of the saved state, as by `#[serde(skip)]`, or does not load as saved; \
         the fields shown may only depend on it"
    )]
    UnsavedField,
    #[error(
        "the rules keep part of a run outside its state, as in a global or module-level variable; \
         move that into the state"
    )]
    HiddenState,
    #[error("`apply` changes the state before it refuses; check first, and change afterwards")]
    RefusalChangesState,
    #[error("`forfeit` must end the run, and depend on the state and the player alone")]
    Forfeit,
    #[error(
        "a view, the legal list, a drawing or the bot draws a random number or changes the state, \
         as through a Cell, or by sorting or deleting in place"
    )]
    ImpureView,
    #[error("`legal` lists a command that `apply` refuses")]
    ListedButRefused,
    #[error("the bot does not play the run to its end with legal commands")]
    Bot,
    #[error("the log was edited, or the rules have changed since without a new version")]
    OtherRules,
    #[error("a bug in the rules; whatever the input, they must refuse it and not panic")]
    Panic,
}

/// Where a checked run comes from.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Origin {
    /// The bot.
    Seeded {
        /// The seed of the series.
        seed: Seed,
        /// The run's place in it, from 0.
        index: u32,
    },
    /// A log.
    Log {
        /// The file.
        source: String,
        /// The log's place in it, from 0.
        index: u64,
    },
}

impl Origin {
    pub(super) fn finding(
        &self,
        ruleset: &Ruleset,
        pass: Pass,
        cause: Cause,
        event: u32,
        message: impl Display,
    ) -> Finding {
        Finding {
            ruleset: ruleset.identity().name.clone(),
            rules_version: ruleset.identity().version,
            pass,
            origin: self.clone(),
            event,
            message: message.to_string(),
            fields: Vec::new(),
            cause,
        }
    }
}

/// A fault of a game.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The ruleset's name.
    pub ruleset: String,
    /// The ruleset's version.
    pub rules_version: u32,
    /// The pass that shows it.
    pub pass: Pass,
    /// The run.
    #[serde(flatten)]
    pub origin: Origin,
    /// The event in or after which it shows. 0 is the start.
    pub event: u32,
    /// What is seen.
    pub message: String,
    /// The fields that differ: `left` in the plain play, and `right` in the disturbed one.
    pub fields: Vec<Change>,
    /// The likely cause.
    pub cause: Cause,
}

impl From<Finding> for CheckError {
    fn from(finding: Finding) -> Self {
        Self::Found(Box::new(finding))
    }
}

impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ruleset, rules_version, pass, event, message, .. } = self;
        writeln!(f, "{ruleset} {rules_version} fails the `{pass}` pass at event {event}")?;
        match &self.origin {
            Origin::Seeded { seed, index } => writeln!(f, "  run {index} of seed {seed}")?,
            Origin::Log { source, index } => writeln!(f, "  log {source}#{index}")?,
        }
        writeln!(f, "  {message}")?;
        self.fields.iter().take(FIELDS_SHOWN).try_for_each(|field| writeln!(f, "    {field}"))?;
        if self.fields.len() > FIELDS_SHOWN {
            writeln!(f, "    and {} more", self.fields.len() - FIELDS_SHOWN)?;
        }
        write!(f, "  likely cause: {}", self.cause)
    }
}
