//! Erases a player, and applies erasures again to a journal that has been restored from an older backup.

use reprise_core::Hash;
use reprise_journal::{Extras, Owner, PersonId, RemovalCause};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::erasure::Erasure;
use crate::error::{Error, Result};
use crate::key::Key;
use crate::outline::Outline;
use crate::service::Service;
use crate::{audit, bans, clock, flagging, mentions, referee, reserved_names};

/// How many outlines are stored in one commit.
const BATCH: usize = 100;

/// What an erasure has taken.
#[derive(Serialize, JsonSchema)]
pub struct Erased {
    /// When.
    erased_at: String,
    /// How many runs have lost their logs.
    runs: usize,
    /// How many rejected logs are gone.
    rejections: usize,
}

/// Erases a player's name, the logs of their runs and the evidence that names them. When this returns, no file of the
/// journal holds those.
pub fn erase(service: &Service, by: &Key, player: &str, reason: Option<&str>) -> Result<Erased> {
    let reason = audit::checked_reason(reason)?;
    reserved_names::check_not_bot(player)?;
    let operating = service.locks.hold_operations();
    let erased = erase_all(service, by, Some(player), Vec::new(), reason)?;
    drop(operating);
    service.access.note_removals();
    // Even if nothing is left to erase, a kill or a full disk may have cut an earlier try short.
    service.journal().finish_removals()?;
    erased.ok_or_else(|| {
        Error::not_found("no_such_player", "the journal holds nothing about that name")
    })
}

/// Records the erasure of a player, and of the rejections with these digests. It gives `None` if the journal has none
/// of that.
fn erase_all(
    service: &Service,
    by: &Key,
    player: Option<&str>,
    mut rejections: Vec<Hash>,
    reason: Option<&str>,
) -> Result<Option<Erased>> {
    let journal = service.journal();
    let _held = player.map(|player| service.locks.hold_player(player));
    let person = player.map(|player| journal.person(player)).transpose()?.flatten();
    let mut extras =
        person.map(|person| bans::replace(service, person, None)).transpose()?.unwrap_or_default();
    let mut owners = Vec::from_iter(person.map(Owner::Person));
    let mut runs = 0;
    let mut reason = reason.map(str::to_owned);
    if let Some(player) = player {
        runs = end_runs(service, player)?;
        rejections
            .extend(mentions::rejections_of(service, player, person)?.iter().map(|it| it.digest));
        owners.extend(erase_reasons(service, player, person, &mut extras)?);
        if let Some(person) = person {
            owners.extend(flagging::erase(service, person, &mut extras)?);
        }
        reason = reason.map(|reason| format!("{:.1000}", mentions::without(&reason, player)));
    }
    rejections.sort();
    rejections.dedup();
    owners.extend(rejections.iter().copied().map(Owner::Rejection));
    if owners.is_empty() {
        return Ok(None);
    }
    let entry = audit::Entry { person, ..audit::Entry::new(service, by, "erase") };
    let erased =
        Erased { erased_at: clock::rfc3339(entry.time), runs, rejections: rejections.len() };
    let details = json!({"runs": runs, "rejections": rejections.len()});
    entry.with_details(details).add_to(service.journal(), reason.as_deref(), &mut extras)?;
    journal.record_removals(RemovalCause::Erasure, vec![(owners, extras)])??;
    Ok(Some(erased))
}

/// Voids a player's open runs, and stores the outline of each of their runs. It returns how many those are.
fn end_runs(service: &Service, player: &str) -> Result<usize> {
    let journal = service.journal();
    for run in service.runs_of(player)?.iter().filter(|run| run.accepted_at.is_none()) {
        // A run that cannot be played, as when this build lacks its rules, is closed by the erasure itself.
        referee::void(service, run.id).ok();
        service.cache.forget(run.id);
    }
    let runs = service.runs_of(player)?;
    for batch in runs.chunks(BATCH) {
        let mut extras = Extras::default();
        let kept = batch.iter().filter(|run| run.removed.is_none());
        extras.notes = kept.map(|run| Outline::note(journal, run)).collect::<Result<_>>()?;
        journal.apply(extras)??;
    }
    Ok(runs.len())
}

/// The reasons to erase. One that is about the player or a run of theirs goes whole. Any other that names them is stored again without that.
fn erase_reasons(
    service: &Service,
    player: &str,
    person: Option<PersonId>,
    extras: &mut Extras,
) -> Result<Vec<Owner>> {
    let journal = service.journal();
    let mut owners = Vec::new();
    for entry in audit::entries(journal) {
        let (action, entry) = entry?;
        let Some((id, reason)) = audit::reason(journal, action.id)? else { continue };
        let run = entry.run.map(|run| journal.info(run)).transpose()?.flatten();
        let is_theirs = |person| {
            entry.person == Some(person) || run.is_some_and(|run| run.persons.contains(&person))
        };
        if person.is_some_and(is_theirs) {
            owners.push(Owner::Action(id));
        } else if mentions::is_in(&reason, player) {
            owners.push(Owner::Action(id));
            extras.owned_notes.push(audit::replacement(id, &mentions::without(&reason, player)));
        }
    }
    Ok(owners)
}

/// Every erasure. It holds no name and no hash of one, so it can be kept with the backups.
#[derive(Serialize, JsonSchema)]
pub struct Erasures {
    /// The oldest first.
    erasures: Vec<Erasure>,
}

/// Lists the erasures.
pub fn list(service: &Service) -> Result<Erasures> {
    Ok(Erasures { erasures: Erasure::all(service.journal())? })
}

/// Erasures to apply again.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reapply {
    /// As an earlier list gave them.
    erasures: Vec<Erasure>,
    /// Why, for the audit trail.
    reason: Option<String>,
}

/// What became of them.
#[derive(Serialize, JsonSchema)]
pub struct Reapplied {
    /// How many found something to erase.
    applied: usize,
    /// How many did not, because they are applied already or their player came after the backup.
    skipped: usize,
}

/// Applies erasures again. Repeating it changes nothing.
pub fn reapply(service: &Service, by: &Key, request: Reapply) -> Result<Reapplied> {
    apply(service, by, &request.erasures, audit::checked_reason(request.reason.as_deref())?)
}

pub(crate) fn apply(
    service: &Service,
    by: &Key,
    erasures: &[Erasure],
    reason: Option<&str>,
) -> Result<Reapplied> {
    let journal = service.journal();
    let bad_id = |_| {
        Error::invalid("bad_request", "`person` is 32 hex digits, as the list of erasures gives it")
    };
    let persons = erasures.iter().map(|it| it.person.as_deref().map(str::parse).transpose());
    let persons =
        persons.collect::<std::result::Result<Vec<Option<PersonId>>, _>>().map_err(bad_id)?;
    let operating = service.locks.hold_operations();
    let mut applied = 0;
    for (erasure, person) in erasures.iter().zip(persons) {
        let player = person.map(|person| journal.name_of(person)).transpose()?.flatten();
        let mut rejections = Vec::new();
        for &digest in &erasure.rejections {
            let is_there = journal.rejection_number(digest)?.is_some();
            rejections.extend(
                (is_there && journal.removed(Owner::Rejection(digest))?.is_none())
                    .then_some(digest),
            );
        }
        applied +=
            usize::from(erase_all(service, by, player.as_deref(), rejections, reason)?.is_some());
    }
    drop(operating);
    service.access.note_removals();
    journal.finish_removals()?;
    Ok(Reapplied { applied, skipped: erasures.len() - applied })
}
