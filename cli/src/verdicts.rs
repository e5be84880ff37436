//! Verdicts as lines, and the summary and exit code of a batch.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use reprise_verifier::{Assurance, Report, Verdict};
use serde::Serialize;

use crate::context::OWN_GAME_ADVICE;
use crate::error::{Error, exit_code};
use crate::inputs::Origin;
use crate::output::{self, counted};

/// A verdict with its place in the input.
#[derive(Serialize)]
pub(crate) struct Line<'a> {
    #[serde(flatten)]
    pub(crate) origin: &'a Origin,
    #[serde(flatten)]
    pub(crate) report: &'a Report,
}

impl Display for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { origin, report } = self;
        write!(f, "{:<15}", report.verdict)?;
        if !origin.is_journal() || report.run.is_none() {
            write!(f, " {origin}")?;
        }
        if let (Some(run), Some(ruleset)) = (report.run, &report.ruleset) {
            write!(f, " {run:.12} {ruleset}")?;
        }
        write!(f, "  {}", grounds(report))?;
        if report.assurance > Assurance::Replayed {
            write!(f, " ({})", report.assurance)?;
        }
        if !report.unproved.is_empty() {
            let unproved: Vec<_> = report.unproved.iter().map(ToString::to_string).collect();
            write!(f, " (unproved: {})", unproved.join(", "))?;
        }
        Ok(())
    }
}

/// Why a log failed, or else how it ended.
pub(crate) fn grounds(report: &Report) -> impl Display {
    fmt::from_fn(|f| match (&report.message, &report.code) {
        (Some(message), Some(code)) => {
            report.at.map_or(Ok(()), |event| write!(f, "event {event}: "))?;
            write!(f, "{message} [{code}]")
        }
        (message, _) => {
            f.write_str(&counted(report.events.unwrap_or(0).into(), "event"))?;
            if let Some(outcome) = &report.outcome {
                // A `Value` writes itself to a formatter in many small pieces.
                write!(f, ", {}", serde_json::to_string(outcome).map_err(|_| fmt::Error)?)?;
            }
            message.as_ref().map_or(Ok(()), |message| write!(f, ": {message}"))
        }
    })
}

/// The exit code of a verdict, for a command that takes stated records as they are.
pub(crate) fn exit_code_allowing_stated(verdict: Verdict) -> u8 {
    if verdict.is_storable() { 0 } else { exit_code(verdict.severity()) }
}

/// The verdicts of a batch so far.
pub(crate) struct Tally {
    allows_stated: bool,
    verdicts: BTreeMap<Verdict, u64>,
    /// How many inputs could not be read, and so have no verdict.
    unread: u64,
    has_unknown_game: bool,
    /// The highest exit code among them.
    pub(crate) exit: u8,
}

impl Tally {
    pub(crate) fn new(allows_stated: bool) -> Self {
        Self {
            allows_stated,
            verdicts: BTreeMap::new(),
            unread: 0,
            has_unknown_game: false,
            exit: 0,
        }
    }

    pub(crate) fn add(&mut self, report: &Report) {
        *self.verdicts.entry(report.verdict).or_default() += 1;
        self.has_unknown_game |= report.code.as_deref() == Some("unknown_ruleset");
        self.exit = self.exit.max(match self.allows_stated {
            true => exit_code_allowing_stated(report.verdict),
            false => exit_code(report.verdict.severity()),
        });
    }

    /// Reports an input that could not be read. The batch goes on without it.
    pub(crate) fn add_error(&mut self, error: Error) {
        self.unread += 1;
        self.exit = self.exit.max(output::report(error));
    }

    /// Such as `3 logs: 2 verified, 1 tampered; 1 other file skipped`.
    pub(crate) fn summary(&self, skipped: u64) -> String {
        let each = self.verdicts.iter().map(|(verdict, count)| format!("{count} {verdict}"));
        let mut summary = counted(self.verdicts.values().sum(), "log");
        if !self.verdicts.is_empty() {
            summary += &format!(": {}", each.collect::<Vec<_>>().join(", "));
        }
        if self.unread > 0 {
            summary += &format!("; {} could not be read", counted(self.unread, "input"));
        }
        if skipped > 0 {
            summary += &format!("; {} skipped", counted(skipped, "other file"));
        }
        if self.has_unknown_game {
            summary += &format!("; {OWN_GAME_ADVICE}");
        }
        summary
    }
}
