//! Whether a record can follow what the index holds. For example, a verdict needs its run to be stored.

use super::{Index, keys};
use crate::commit::{Entry, Format};
use crate::encoding::decode;
use crate::error::StoreError;
use crate::record::{Player, Record, Salted};
use crate::{Note, Owner};

/// Why an entry is invalid, if it is. One from a commit of format 1 must have been
/// [upgraded](crate::format_1::upgrade).
pub(super) fn validate(
    index: &Index,
    format: Format,
    entry: &Entry,
) -> Result<Option<&'static str>, StoreError> {
    let record = &entry.record;
    let row = record.run().map(|run| index.find(run)).transpose()?.flatten().map(|(_, row)| row);
    let is_at = |head| row.as_ref().is_some_and(|row| row.head == head);
    let is_missing = |person| index.person(person).map(|row| row.is_none());
    match record.owner() {
        Some(Owner::Run(_)) if row.as_ref().is_some_and(|row| row.removed.is_some()) => {
            return Ok(Some("its run has been removed"));
        }
        Some(Owner::Run(_)) => {}
        Some(owner) if index.removed(owner)?.is_some() => {
            return Ok(Some("its owner has been erased"));
        }
        None if entry.payload.is_none() => return Ok(Some("its payload is missing")),
        _ => {}
    }
    Ok(match record {
        Record::Import1(..) | Record::Open1(_) => Some("it is of an older format"),
        Record::Run { .. } if row.is_some() => Some("its run is stored already"),
        Record::Run { whole: Some(whole), .. } if whole.seal.is_none() => {
            Some("its run has no seal")
        }
        Record::Run { metadata, .. } if format == Format::Two => {
            for player in &metadata.players {
                if !matches!(*player, Player::Person(person) if !is_missing(person)?) {
                    return Ok(Some("one of its players is missing"));
                }
            }
            None
        }
        Record::Run { .. } => None,
        _ if record.run().is_some() && row.is_none() => Some("its run is missing"),
        Record::Events { before, summary, .. } => {
            let adds = summary.events > 0 || summary.seal.is_some();
            let is_open = row.as_ref().is_some_and(|row| row.is_open());
            (!is_open || !is_at(*before) || !adds).then_some("earlier events are missing")
        }
        Record::Verdict { head, .. } => {
            let is_sealed = row.as_ref().is_some_and(|row| row.seal.is_some());
            (!is_sealed || !is_at(*head)).then_some("the end of its run is missing")
        }
        Record::Due { .. } => row.is_none_or(|row| !row.is_open()).then_some("its run is not open"),
        Record::Note { with: Some((_, head)), .. }
        | Record::Count { with: (_, head), .. }
        | Record::Rank { with: Some((_, head)), .. }
        | Record::OwnedNote { head: Some(head), .. }
            if !is_at(*head) =>
        {
            Some("the events that it goes with are missing")
        }
        Record::Note { key, .. } => {
            index.has(&keys::note(key, false))?.then_some("its key has a value already")
        }
        Record::OwnedNote { owner: Owner::Person(person), .. } if is_missing(*person)? => {
            Some("its person is missing")
        }
        Record::OwnedNote { is_personal, .. } => match entry.payload.map(decode).transpose()? {
            Some(Salted::<Note> { value: (key, _), .. }) => {
                index.has(&keys::note(&key, *is_personal))?.then_some("its key has a value already")
            }
            None => None,
        },
        Record::Rejection1 { log, .. } | Record::Rejection { log, .. } => {
            index.has(&keys::digest(*log))?.then_some("it is stored already")
        }
        Record::Evidence { log } => {
            (!index.has(&keys::digest(*log))?).then_some("its verdict is missing")
        }
        Record::Person(person) if !is_missing(*person)? => Some("the person is stored already"),
        Record::Person(_) => match entry.payload.map(decode).transpose()? {
            Some(Salted::<&str> { value: name, .. }) => {
                index.person_named(name)?.map(|_| "another person has the name")
            }
            None => None,
        },
        Record::Rank { person, .. } | Record::Hide { person, .. } => {
            let is_erased = index.removed(Owner::Person(*person))?.is_some();
            (is_erased || is_missing(*person)?).then_some("its person is missing")
        }
        Record::Rewritten if index.counters.removals == 0 => Some("it follows no erasure"),
        _ => None,
    })
}
