//! Reads a store that has not been closed, which holds each commit as it is, in [parts](crate::part).

use crate::commit::{Commit, Entry, PREAMBLE, Preamble};
use crate::database::{Bytes, Database};
use crate::error::StoreError;
use crate::location::Location;
use crate::part::{self, JournalId};
use crate::record::Record;

fn lost(commit: u64) -> StoreError {
    StoreError::Damaged(format!("part of commit {commit} is lost"))
}

/// The bytes of the part in which an entry begins, with its key.
fn part(database: &Database, location: Location) -> Result<Option<(Bytes, Bytes)>, StoreError> {
    let wanted = part::key(location, 0);
    let found = match database.get(&wanted)? {
        Some(value) => Some((wanted.into(), value)),
        None if location.entry == 0 => None,
        None => database.range(part::first_key(location.commit)..wanted).next_back().transpose()?,
    };
    Ok(found.and_then(|(key, value)| {
        let frame = part::Frame::read(&value).filter(|frame| frame.commit == location.commit)?;
        Some((key, value.subslice(part::FRAME, frame.length)))
    }))
}

/// Adds the parts of `commit` that follow `key` to `bytes`, until those have this length.
fn read_on(
    database: &Database,
    key: &[u8],
    commit: u64,
    bytes: &mut Vec<u8>,
    length: usize,
) -> Result<(), StoreError> {
    let mut later = None;
    while bytes.len() < length {
        let after = || database.range([key, &[0]].concat()..part::first_key(commit + 1));
        let (_, value) = later.get_or_insert_with(after).next().ok_or_else(|| lost(commit))??;
        bytes.extend_from_slice(value.get(part::FRAME..).unwrap_or_default());
    }
    Ok(())
}

/// The first bytes of a commit, if the database has it.
pub(super) fn preamble(database: &Database, commit: u64) -> Result<Option<Preamble>, StoreError> {
    let first = part(database, Location { commit, entry: 0 })?;
    first.map(|(_, bytes)| Preamble::read(&bytes).ok_or_else(|| lost(commit))).transpose()
}

/// A commit, if the database has it.
pub(super) fn read_commit(database: &Database, commit: u64) -> Result<Option<Vec<u8>>, StoreError> {
    let Some((key, first)) = part(database, Location { commit, entry: 0 })? else {
        return Ok(None);
    };
    let length = Preamble::read(&first).ok_or_else(|| lost(commit))?.length as usize;
    let mut bytes = first.to_vec();
    read_on(database, &key, commit, &mut bytes, length)?;
    Ok(Some(bytes))
}

/// A record, and its payload unless that has been removed.
pub(super) fn entry(
    database: &Database,
    location: Location,
) -> Result<(Record, Option<Vec<u8>>), StoreError> {
    let lost = || lost(location.commit);
    let (key, bytes) = part(database, location)?.ok_or_else(lost)?;
    let first = Location::read(&key[1..]).ok_or_else(lost)?.entry;
    let mut place = if first == 0 { PREAMBLE } else { 0 };
    for _ in first..location.entry {
        place = Entry::at(&bytes, place).ok_or_else(lost)?.1;
    }
    let (entry, _) = Entry::at(&bytes, place).ok_or_else(lost)?;
    let mut payload = entry.payload.map(<[u8]>::to_vec);
    if let Some(payload) = &mut payload {
        read_on(database, &key, location.commit, payload, entry.length as usize)?;
    }
    Ok((entry.record, payload))
}

/// Gives `check` the commits from `first` to `last`. Up to there, the database must hold exactly the parts of the
/// commits that it returns, since a reader finds an entry by their keys.
pub(super) fn check(
    database: &Database,
    journal_id: JournalId,
    first: u64,
    last: u64,
    mut check: impl FnMut(&[u8]) -> Result<Commit, StoreError>,
) -> Result<(), StoreError> {
    let mut stored = database.range(..part::first_key(last + 1));
    for number in first..=last {
        let commit = check(&read_commit(database, number)?.ok_or_else(|| lost(number))?)?;
        for (key, value) in part::cut(journal_id, &commit) {
            if stored.next().transpose()? != Some((key.into(), value.into())) {
                return Err(StoreError::Damaged(format!("a part of commit {number} is changed")));
            }
        }
    }
    let stray = "a store holds commits that are not in its chain";
    stored.next().transpose()?.map_or(Ok(()), |_| Err(StoreError::Damaged(stray.to_owned())))
}
