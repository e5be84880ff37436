//! Annuls a run, and undoes that.

use reprise_core::Hash;
use reprise_core::json::ExactInteger;
use reprise_core::log::Custody;
use reprise_journal::{ERASED_NAME, RunInfo};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::annulment::{self, Effects, ScoreChange};
use crate::error::{Error, Result};
use crate::key::Key;
use crate::service::Service;
use crate::standing::RatingChange;
use crate::{audit, flagging};

/// An annulment.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Annul {
    /// Why, for the audit trail.
    #[schemars(length(min = 1, max = audit::REASON_CHARACTERS))]
    reason: String,
    /// With `true`, say what would change, and change nothing.
    #[serde(default)]
    preview: bool,
}

/// What annulling runs, or putting them back, changes.
#[derive(Serialize, JsonSchema)]
pub struct Changes {
    /// Whether nothing has been changed yet.
    preview: bool,
    /// The runs. One that was as it is asked to be already is not among them.
    runs: Vec<Hash>,
    /// The ratings that change.
    ratings: Vec<ChangedRating>,
    /// The places on challenges' leaderboards that change.
    scores: Vec<ChangedScore>,
}

/// A rating before and after.
#[derive(Serialize, JsonSchema)]
struct ChangedRating {
    player: String,
    ruleset: String,
    custody: Custody,
    season: u32,
    before: i64,
    after: i64,
}

/// A player's best score before and after. It is null if they have none.
#[derive(Serialize, JsonSchema)]
struct ChangedScore {
    player: String,
    challenge: String,
    #[schemars(with = "Option<ExactInteger>")]
    before: Option<i64>,
    #[schemars(with = "Option<ExactInteger>")]
    after: Option<i64>,
}

/// Annuls runs or puts them back, or only says what that would change. The caller holds the lock on operations.
pub(super) fn change(
    service: &Service,
    by: &Key,
    reason: Option<&str>,
    mut runs: Vec<RunInfo>,
    is_annulled: bool,
    preview: bool,
) -> Result<Changes> {
    let asked_for = runs.clone();
    runs.retain(|run| run.is_withdrawn != is_annulled);
    let Effects { ratings, scores } = match preview {
        true => annulment::plan(service, &runs, is_annulled)?.0,
        false => annulment::carry_out(service, by, reason, &runs, is_annulled)?,
    };
    if !preview {
        flagging::follow_annulment(service, &asked_for, is_annulled)?;
    }
    let name =
        |person| Ok(service.journal().name_of(person)?.unwrap_or_else(|| ERASED_NAME.to_owned()));
    let rating = |RatingChange { person, ladder, season, before, after }| {
        let custody = ladder.custody();
        name(person).map(|player| ChangedRating {
            player,
            ruleset: ladder.ruleset,
            custody,
            season,
            before,
            after,
        })
    };
    let score = |ScoreChange { person, challenge, before, after }| {
        name(person).map(|player| ChangedScore { player, challenge, before, after })
    };
    let mut changes = Changes {
        preview,
        runs: runs.iter().map(|run| run.id).collect(),
        ratings: ratings.into_iter().map(rating).collect::<Result<_>>()?,
        scores: scores.into_iter().map(score).collect::<Result<_>>()?,
    };
    changes.ratings.sort_by(|one, other| one.player.cmp(&other.player));
    Ok(changes)
}

fn ended(service: &Service, prefix: &str) -> Result<Vec<RunInfo>> {
    let info = service.journal().find(prefix)?;
    if info.accepted_at.is_none() {
        return Err(Error::conflict("run_open", "the run has not ended"));
    }
    Ok(vec![info])
}

/// Takes a run's rating changes, its place on a leaderboard and its teams away. Repeating it changes nothing.
pub fn annul(service: &Service, by: &Key, run: &str, request: Annul) -> Result<Changes> {
    let reason = audit::required_reason(&request.reason)?;
    let _operating = service.locks.hold_operations();
    change(service, by, Some(reason), ended(service, run)?, true, request.preview)
}

/// Gives them back.
pub fn undo(service: &Service, by: &Key, run: &str, reason: Option<&str>) -> Result<Changes> {
    let _operating = service.locks.hold_operations();
    change(service, by, reason, ended(service, run)?, false, false)
}
