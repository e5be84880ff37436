//! One run, with its log and its receipt.

use reprise_core::log::text;
use reprise_core::{Hash, catch_panic};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::summary::Summary;
use crate::access::JournalAccess;
use crate::caller::Caller;
use crate::error::{Error, Result};
use crate::service::{self, Service};
use crate::{clock, live_seeds, referee};

/// A run, with its clock.
#[derive(Serialize, JsonSchema)]
pub struct Described {
    #[serde(flatten)]
    summary: Summary,
    /// When it is forfeited or voided if nobody acts, while it is open.
    due_at: Option<String>,
    /// The whole seconds until then, for a client whose own clock may be wrong.
    seconds_left: Option<u64>,
}

/// Describes a run.
pub fn get(service: &Service, caller: &Caller, run: &str) -> Result<Described> {
    let id = service.run_id(caller, run)?;
    let held = service.locks.hold(id);
    let info = service.info(id)?;
    let live = info.accepted_at.is_none().then(|| referee::load(service, &info).ok()).flatten();
    let due_at = live.as_ref().map(|live| live.timeout().at);
    live.into_iter().for_each(|live| service.cache.put(live));
    drop(held);
    Ok(Described {
        summary: Summary::of(service, info)?,
        due_at: due_at.map(clock::rfc3339),
        seconds_left: due_at.map(|time| time.saturating_sub(service.now()) / 1000),
    })
}

/// A log in one of its two forms.
pub enum LogFile {
    /// An `.rpl` file.
    Binary(Vec<u8>),
    /// A `.jsonl` file.
    Text(String),
}

/// The form of a log.
#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Format {
    Jsonl,
    Rpl,
}

/// Which form of a log to give.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Form {
    /// The default is `jsonl`.
    format: Option<Format>,
}

/// A run's log, unless its seed is still a secret.
pub fn log(service: &Service, caller: &Caller, run: &str, query: Form) -> Result<LogFile> {
    let info = service.info(service.run_id(caller, run)?)?;
    live_seeds::check_run(service, caller, &info)?;
    if service.is_withheld(&info)? {
        let detail =
            "the log holds the seed, and is withheld until the run and any challenge have ended";
        return Err(Error::forbidden("withheld", detail));
    }
    let bytes = service.journal().bytes(&info)?;
    if query.format == Some(Format::Rpl) {
        return Ok(LogFile::Binary(bytes));
    }
    let unwritten = |why: &dyn std::fmt::Display| Error::internal("journal_error", why);
    let log = service::read(&bytes)?.into_log().ok_or_else(|| unwritten(&"a log lacks hashes"))?;
    let ruleset = service.rules_of(&log.header)?;
    catch_panic(|| text::write(&log, ruleset))?.map(LogFile::Text).map_err(|why| unwritten(&why))
}

/// A signed result.
#[derive(Serialize, JsonSchema)]
pub struct Signed {
    /// The run id.
    run: Hash,
    /// A compact JWS.
    receipt: String,
    /// Whether its result still counts. The token cannot say so, since it never changes.
    status: ReceiptStatus,
}

/// Whether a result counts.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum ReceiptStatus {
    Valid,
    Annulled,
}

/// The receipt of a run that has ended. The run is verified again for it, unless its log is gone.
pub fn receipt(service: &Service, caller: &Caller, run: &str) -> Result<Signed> {
    let info = service.info(service.run_id(caller, run)?)?;
    if info.accepted_at.is_none() {
        return Err(Error::conflict("run_open", "the run has not ended"));
    }
    let (run, receipt) = service.access.receipt(info.id.to_string())?;
    let status = if info.is_withdrawn { ReceiptStatus::Annulled } else { ReceiptStatus::Valid };
    Ok(Signed { run, receipt, status })
}
