//! Where a stored run stands, as the service and `list` both tell it.

use reprise_core::log::{Forfeit, ForfeitReason};
use reprise_journal::{Judgement, RunInfo};
use reprise_verifier::Verdict;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Where a run stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It has not ended.
    Open,
    /// It was played to its end.
    Ended,
    /// The referee ended it against a player.
    Forfeited,
    /// It counts for nobody: no player was at fault when its time ran out, a player was banned or erased
    /// while it was open, or it was open in a backup that was restored.
    Voided,
}

impl Status {
    /// The status of a run, given the forfeit that ends its log, if there is one.
    pub fn of(run: &RunInfo, forfeit: Option<Forfeit>) -> Self {
        match forfeit.map(|it| it.reason) {
            _ if run.accepted_at.is_none() && run.removed.is_some() => Self::Voided,
            _ if run.accepted_at.is_none() => Self::Open,
            Some(ForfeitReason::Void) => Self::Voided,
            Some(_) => Self::Forfeited,
            None => Self::Ended,
        }
    }

    /// The run's stored verdict, if its outcome and scores count: the run has passed, and is not
    /// void.
    pub fn result(self, judgement: Option<&Judgement>) -> Option<&Judgement> {
        judgement.filter(|it| self != Self::Voided && it.code.is_none())
    }

    /// The scores of the run, if they count. Version 0.1 stored scores with stated results too.
    pub fn scores(self, judgement: Option<&Judgement>) -> Option<&[i64]> {
        let is_proved = |judgement: &&Judgement| judgement.verdict == Verdict::Verified.to_string();
        self.result(judgement).filter(is_proved)?.scores.as_deref()
    }
}
