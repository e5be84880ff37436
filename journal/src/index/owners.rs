//! What the index does with the things that belong to an [`Owner`]: it lists their notes, hides them, and removes them.

use reprise_engine::Hash;

use super::keys::{self, Gap, NoteValue, PersonRow, RejectionRow, RemovalRow, Row};
use super::{Index, ranking};
use crate::encoding::decode;
use crate::error::StoreError;
use crate::location::{Location, Written};
use crate::record::Salted;
use crate::{Note, Owner, PersonId, Removal, RemovalCause, Removed};

pub(super) fn add_note(
    index: &mut Index,
    owner: Owner,
    is_personal: bool,
    location: Location,
    payload: Option<&[u8]>,
) -> Result<(), StoreError> {
    let key = payload.map(decode::<Salted<Note>>).transpose()?.map(|note| note.value.0);
    index.put(&[keys::notes_of(owner, is_personal), location.to_bytes()].concat(), &key);
    let is_shown = match owner {
        Owner::Run(run) if !is_personal => shows_notes(index, &index.existing(run)?.1)?,
        _ => true,
    };
    if let Some(key) = key.filter(|_| is_shown) {
        index.put(&keys::note(&key, is_personal), &NoteValue::At(location));
    }
    Ok(())
}

/// The location of each of an owner's notes, with its key unless the commit lacks that.
type Listed = Vec<(Location, Option<Vec<u8>>)>;

fn notes_of(index: &Index, owner: Owner, is_personal: bool) -> Result<Listed, StoreError> {
    let notes = index.all_under(&keys::notes_of(owner, is_personal))?;
    Ok(notes.into_iter().filter_map(|(rest, key)| Some((Location::read(&rest)?, key))).collect())
}

fn shows_notes(index: &Index, row: &Row) -> Result<bool, StoreError> {
    for &person in &row.metadata.players {
        if index.person(person)?.is_some_and(|person| person.is_hidden) {
            return Ok(false);
        }
    }
    Ok(!row.is_withdrawn)
}

/// Makes a run's notes, other than the personal ones, found or not found, as its row and its players now say.
fn update_notes(index: &mut Index, row: &Row) -> Result<(), StoreError> {
    let is_shown = shows_notes(index, row)?;
    for (location, key) in notes_of(index, Owner::Run(row.metadata.id), false)? {
        match key.map(|key| keys::note(&key, false)) {
            Some(key) if is_shown => index.put(&key, &NoteValue::At(location)),
            Some(key) => index.remove(&key),
            None => {}
        }
    }
    Ok(())
}

pub(super) fn withdraw(index: &mut Index, run: Hash, is_withdrawn: bool) -> Result<(), StoreError> {
    let (number, row) = index.existing(run)?;
    let row = Row { is_withdrawn, ..row };
    index.put(&keys::row(number), &row);
    update_notes(index, &row)
}

pub(super) fn hide(index: &mut Index, person: PersonId, is_hidden: bool) -> Result<(), StoreError> {
    let Some(row) = index.person(person)?.filter(|row| row.is_hidden != is_hidden) else {
        return Ok(());
    };
    index.put(&keys::person(person), &PersonRow { is_hidden, ..row });
    ranking::show_places(index, person, !is_hidden)?;
    for (number, ()) in index.all_under(&keys::runs_of_person(person))? {
        index.visited_runs += 1;
        let row = index.row(keys::number_in(&number))?;
        update_notes(index, &row)?;
    }
    Ok(())
}

/// Takes all that belongs to `owners` out of the index, and notes which commits hold their payloads.
pub(super) fn remove(
    index: &mut Index,
    Written { location, time }: Written,
    cause: RemovalCause,
    owners: &[Owner],
) -> Result<(), StoreError> {
    let removed = Removed { cause, time };
    let mut owners = owners.to_vec();
    for place in 0..owners.len() {
        let Owner::Person(person) = owners[place] else { continue };
        for (number, ()) in index.all_under(&keys::runs_of_person(person))? {
            owners.push(Owner::Run(index.row(keys::number_in(&number))?.metadata.id));
        }
    }
    owners.sort_unstable();
    owners.dedup();
    index.visited_runs += owners.len() as u64;
    let mut ranges = Vec::new();
    for &owner in &owners {
        if cause == RemovalCause::Pruning && !matches!(owner, Owner::Run(_)) {
            let commit = location.commit;
            return Err(StoreError::Damaged(format!("commit {commit} prunes more than logs")));
        }
        ranges.extend(remove_one(index, owner, removed)?);
        for is_personal in [false, true] {
            for (at, key) in notes_of(index, owner, is_personal)? {
                index.remove(&[keys::notes_of(owner, is_personal), at.to_bytes()].concat());
                key.inspect(|key| index.remove(&keys::note(key, is_personal)));
                ranges.push((at.commit, at.commit));
            }
        }
        let gap = keys::gap(&Gap::Payload(owner));
        if index.has(&gap)? {
            index.remove(&gap);
        }
    }

    index.counters.removals += 1;
    let number = index.counters.removals;
    let runs = owners.iter().filter(|owner| matches!(owner, Owner::Run(_))).count() as u64;
    let removal = Removal { number, cause, time, commit: location.commit, runs };
    index.put(&keys::removal(number), &RemovalRow { removal, location });
    for (first, last) in joined(ranges) {
        index.put(&keys::listed(&keys::commits_of_removal(number), first), &last);
    }
    Ok(())
}

/// Marks an owner as removed. It returns the first and last commit that hold its payloads, other than notes.
fn remove_one(
    index: &mut Index,
    owner: Owner,
    removed: Removed,
) -> Result<Option<(u64, u64)>, StoreError> {
    if !matches!(owner, Owner::Run(_)) {
        index.put(&keys::removed(owner), &removed);
    }
    match owner {
        Owner::Run(run) => {
            let Some((number, mut row)) = index.find(run)? else { return Ok(None) };
            row.due.take().inspect(|&due| index.remove(&keys::due(due, number)));
            row.removed =
                row.removed.filter(|it| it.cause == RemovalCause::Erasure).or(Some(removed));
            index.put(&keys::row(number), &row);
            Ok(Some((row.start.commit, row.commit)))
        }
        Owner::Person(person) => {
            let Some(row) = index.person(person)? else { return Ok(None) };
            ranking::remove_places(index, person)?;
            if let Some(name) = index.name(person)? {
                index.remove(&keys::person_named(&name));
                index.remove(&keys::name(person));
            }
            Ok(Some((row.commit, row.commit)))
        }
        Owner::Rejection(log) => {
            let Some(number) = index.get(&keys::digest(log))? else { return Ok(None) };
            let row = index.rejection(number)?;
            let commits = (row.judgement.commit, row.evidence.unwrap_or(row.judgement).commit);
            if row.evidence.is_some() {
                index.counters.evidence_bytes -= u64::from(row.size);
                index.put(&keys::rejection(number), &RejectionRow { evidence: None, ..row });
            }
            Ok(Some(commits))
        }
        Owner::Action(_) => Ok(None),
    }
}

/// The same numbers as ranges that neither overlap nor touch, in order.
pub(crate) fn joined(mut ranges: Vec<(u64, u64)>) -> Vec<(u64, u64)> {
    ranges.sort_unstable();
    ranges.dedup_by(|(first, last), (_, end)| {
        let touches = *first <= *end + 1;
        if touches {
            *end = (*end).max(*last);
        }
        touches
    });
    ranges
}
