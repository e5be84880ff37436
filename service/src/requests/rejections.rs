//! The logs that the service has turned down, and has kept as evidence.

use reprise_core::{Hash, limits};
use reprise_journal::{Journal, Rejection, RunInfo};
use reprise_verifier::input::Entry;
use reprise_verifier::{Judged, Verdict};
use schemars::JsonSchema;
use serde::Serialize;

use super::listing::Listing;
use super::paging::MOST_SEEN;
use super::replays;
use crate::caller::Caller;
use crate::error::{Error, ErrorKind, Result};
use crate::key::Key;
use crate::service::Service;
use crate::{clock, live_seeds, rejected_log};

/// A page ends once it has read this many bytes of evidence.
const MOST_READ: usize = limits::RUN_BYTES;

/// A log that was turned down. If its run is not in the journal, the ruleset and players are read
/// from the log itself, and so are not to be trusted.
#[derive(Serialize, JsonSchema)]
pub(super) struct Evidence {
    /// Its place among the rejections, from 1.
    number: u64,
    /// The run of the token that submitted it, or else the run id in its header, if it has one.
    run: Option<Hash>,
    /// The player whose token submitted it. Null for the backend's key, and for an import.
    submitted_by: Option<String>,
    /// The game. Null if no header can be read.
    ruleset: Option<String>,
    /// The players, by seat.
    players: Vec<String>,
    /// The verdict that it was given.
    verdict: String,
    /// The event at fault.
    at: Option<u32>,
    /// A stable word for the cause.
    code: Option<String>,
    /// The cause, for people.
    message: Option<String>,
    /// Whether its bytes fitted in the quotas. Without them it has no replay.
    kept: bool,
    /// Whether it went with a player's erasure, which leaves only its verdict and code.
    erased: bool,
    /// When it was turned down.
    rejected_at: String,
}

impl Evidence {
    /// Whether this player submitted it, or is one of its players.
    pub(super) fn names(&self, player: &str) -> bool {
        self.players.iter().chain(&self.submitted_by).any(|name| name == player)
    }
}

/// A page of rejections.
#[derive(Serialize, JsonSchema)]
pub struct Rejections {
    /// In the order asked for.
    rejections: Vec<Evidence>,
    /// The cursor of the next page. With a filter, even an empty page may have one.
    next: Option<String>,
}

/// One page of the rejections that pass the filters.
pub fn list(service: &Service, asked: Listing) -> Result<Rejections> {
    let count = service.journal().rejections();
    let limit = asked.limit()?;
    let mut after = asked.after()?;
    let numbers = asked.rejections(count)?;
    let mut rejections = Vec::new();
    let mut read = 0;
    for (seen, number) in numbers.enumerate() {
        if seen == MOST_SEEN || read >= MOST_READ || rejections.len() == limit {
            return Ok(Rejections { rejections, next: after.map(|it| it.to_string()) });
        }
        after = Some(number);
        let found = service.journal().rejection(number)?;
        let Some(found) = found.filter(|it| asked.takes_verdict(&it.judgement.verdict)) else {
            continue;
        };
        let evidence = describe(service, found, &mut read)?;
        let blamed =
            evidence.submitted_by.as_ref().map_or(&evidence.players[..], std::slice::from_ref);
        if asked.takes_names(evidence.ruleset.as_ref(), blamed) {
            rejections.push(evidence);
        }
    }
    Ok(Rejections { rejections, next: None })
}

/// Takes the ruleset and players from the stored run with the same id, if there is one, which saves
/// reading the evidence. A run id is the hash of a header, so the two agree. `read` counts bytes read.
pub(super) fn describe(
    service: &Service,
    rejection: Rejection,
    read: &mut usize,
) -> Result<Evidence> {
    let journal = service.journal();
    let names = match rejection.run.map(|run| journal.info(run)).transpose()?.flatten() {
        Some(info) => Some((info.ruleset, info.players)),
        None => {
            let bytes = journal.evidence(&rejection)?.unwrap_or_default();
            *read += bytes.len();
            rejected_log::names(&bytes, service.registry())
        }
    };
    let (ruleset, players) = names.unzip();
    let judgement = rejection.judgement;
    Ok(Evidence {
        number: rejection.number,
        run: rejection.run,
        submitted_by: rejection.submitted_by,
        ruleset,
        players: players.unwrap_or_default(),
        verdict: judgement.verdict,
        at: judgement.at,
        code: judgement.code,
        message: judgement.message,
        kept: rejection.is_kept,
        erased: rejection.is_erased,
        rejected_at: clock::rfc3339(rejection.time),
    })
}

/// Judges a rejected log again, so that it can be shown.
pub fn judge(service: &Service, key: &Key, number: &str) -> Result<Judged> {
    let journal = service.journal();
    let found = number.parse().ok().map(|number| journal.rejection(number)).transpose()?;
    let missing = || Error::not_found("no_such_rejection", "no rejected log has that number");
    let rejection = found.flatten().ok_or_else(missing)?;
    refuse_if_withheld(service, rejection.run)?;
    if let Some(info) = rejection.run.map(|run| journal.info(run)).transpose()?.flatten() {
        live_seeds::check_run(service, &Caller::Key(key.clone()), &info)?;
    }
    if rejection.is_erased {
        return Err(Error::new(ErrorKind::Gone, "log_removed", "the log has been erased"));
    }
    let dropped = || Error::conflict("not_kept", "the quota was full, so only its verdict is kept");
    let bytes = journal.evidence(&rejection)?.ok_or_else(dropped)?;
    let entry =
        rejected_log::entry(&bytes, service.registry()).unwrap_or_else(|| Entry::binary(bytes));
    let mut judged = replays::judge(service, &entry)?;
    let judgement = rejection.judgement;
    // The log may belong to another run than the token that submitted it, so that run is checked
    // too.
    refuse_if_withheld(service, judged.report.run)?;
    if let Some(log) = &judged.log {
        live_seeds::check_seed(service, key, log.header.seed)?;
    }
    // The rules accept this log, so it was the journal that refused it. A replay cannot show that,
    // so the stored reason is put back.
    if judged.report.verdict.is_storable() && judgement.verdict == Verdict::Unauthorized.to_string()
    {
        let message = judgement.message.unwrap_or_default();
        let code = judgement.code.unwrap_or_default();
        judged.report.unauthorize("turned_down", format_args!("{message} [{code}]"));
        judged.report.at = judgement.at;
    }
    Ok(judged)
}

pub(super) fn refuse_if_withheld(service: &Service, run: Option<Hash>) -> Result<()> {
    if let Some(info) = run.map(|run| service.journal().info(run)).transpose()?.flatten()
        && service.is_withheld(&info)?
    {
        return Err(Error::forbidden(
            "withheld",
            "the log holds the seed of a run that is withheld",
        ));
    }
    Ok(())
}

/// The number of the rejection for which a ticket was forfeited. That was stored just before the ticket ended.
pub(super) fn behind_forfeit(journal: &Journal, run: &RunInfo) -> Result<Option<u64>> {
    let ended_at = run.accepted_at.unwrap_or(u64::MAX);
    let mut earlier = 0;
    let mut later = journal.rejections() + 1;
    while earlier + 1 < later {
        let middle = earlier.midpoint(later);
        match journal.rejection(middle)?.is_some_and(|rejection| rejection.time <= ended_at) {
            true => earlier = middle,
            false => later = middle,
        }
    }
    for number in (1..=earlier).rev().take(MOST_SEEN) {
        if journal.rejection(number)?.is_some_and(|rejection| rejection.run == Some(run.id)) {
            return Ok(Some(number));
        }
    }
    Ok(None)
}
