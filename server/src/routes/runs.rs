//! One run, with its log and its receipt.

use std::sync::Arc;

use reprise_core::Hash;
use reprise_core::log::{Header, text};
use reprise_journal::RunInfo;
use reprise_verifier::guarded;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::summary::Summary;
use crate::archive::Archive;
use crate::challenge;
use crate::http::{Call, Json, LogFile};
use crate::live::Live;
use crate::problem::{Problem, Result};
use crate::service::{self, Service};

/// The size of a page: by default, and at most.
pub(super) fn page_size(limit: Option<u16>) -> Result<usize> {
    match limit.unwrap_or(50) {
        limit @ 1..=200 => Ok(limit.into()),
        _ => Err(Problem::bad_request("bad_query", "`limit` is from 1 to 200")),
    }
}

pub(super) fn bad_cursor() -> Problem {
    Problem::bad_request("bad_cursor", "`cursor` must be the `next` of an earlier page")
}

/// A run, with its clock.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Described {
    #[serde(flatten)]
    summary: Summary,
    /// When it is forfeited if nobody acts, while it is open.
    due_at: Option<String>,
}

pub(super) fn get(service: &Arc<Service>, call: Call) -> Result<Json<Described>> {
    let id = service.run_id(&call.caller, &call.path)?;
    let held = service.locks.hold(id);
    let info = service.info(id)?;
    let live = info.accepted_at.is_none().then(|| Live::take(service, &info).ok()).flatten();
    let due_at = live.as_ref().map(Live::due).map(|(time, _)| service::time(time));
    live.into_iter().for_each(|live| service.cache.put(live));
    drop(held);
    Ok(Json(Described { summary: Summary::of(service, info)?, due_at }))
}

/// Whether the run's seed is still a secret.
pub(super) fn is_withheld(service: &Service, info: &RunInfo, header: &Header) -> Result<bool> {
    challenge::is_withheld(service.journal(), info, header, service.now())
}

/// The form of a log.
#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Format {
    Jsonl,
    Rpl,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Form {
    /// The default is `jsonl`.
    format: Option<Format>,
}

pub(super) fn log(service: &Arc<Service>, call: Call<Form>) -> Result<LogFile> {
    let info = service.info(service.run_id(&call.caller, &call.path)?)?;
    if is_withheld(service, &info, &service.header(&info)?)? {
        let detail =
            "the log holds the seed, and is withheld until the run and any challenge have ended";
        return Err(Problem::forbidden("withheld", detail));
    }
    let bytes = service.journal().bytes(&info)?;
    if call.query.format == Some(Format::Rpl) {
        return Ok(LogFile::Binary(bytes));
    }
    let unwritten = |why: &dyn std::fmt::Display| Problem::internal("journal_error", why);
    let log = service::read(&bytes)?.into_log().ok_or_else(|| unwritten(&"a log lacks hashes"))?;
    let ruleset = service.rules_of(&log.header)?;
    guarded(|| text::write(&log, ruleset))?.map(LogFile::Text).map_err(|why| unwritten(&why))
}

/// A signed result.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Signed {
    /// The run id.
    run: Hash,
    /// A compact JWS.
    receipt: String,
}

pub(super) fn receipt(service: &Arc<Service>, call: Call) -> Result<Json<Signed>> {
    let info = service.info(service.run_id(&call.caller, &call.path)?)?;
    if info.accepted_at.is_none() {
        return Err(Problem::conflict("run_open", "the run has not ended"));
    }
    let (run, receipt) = service.archive.receipt(info.id.to_string())?;
    Ok(Json(Signed { run, receipt }))
}
