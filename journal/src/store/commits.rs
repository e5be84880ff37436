//! A store of consecutive commits. The newest is open, and takes every write. The others are closed.

use std::io;
use std::sync::Arc;

use reprise_engine::Hash;

use super::closed::{ClosedStore, ClosedWriter};
use super::unclosed;
use crate::block;
use crate::commit::{Commit, Entry};
use crate::database::Database;
use crate::database::folders::Folder;
use crate::error::StoreError;
use crate::location::Location;
use crate::part::JournalId;
use crate::record::Record;

pub(crate) struct CommitStore {
    /// The number of its first commit.
    pub(crate) first: u64,
    contents: Contents,
    pub(crate) folder: Folder,
}

pub(super) enum Contents {
    Unclosed(Database),
    Closed(Arc<ClosedStore>),
    /// The commits of an unclosed store that sled has no room to open, and the error that said so.
    InMemory(Vec<Commit>, Arc<io::Error>),
}

fn lost(commit: u64) -> StoreError {
    StoreError::Damaged(format!("commit {commit} is lost"))
}

impl CommitStore {
    pub(super) fn new(first: u64, folder: Folder, contents: Contents) -> Arc<Self> {
        Arc::new(Self { first, contents, folder })
    }

    /// The size of its blocks, if it is closed.
    pub(crate) fn closed_bytes(&self) -> Option<u64> {
        if let Contents::Closed(store) = &self.contents { Some(store.bytes) } else { None }
    }

    /// The database to write to.
    pub(crate) fn database(&self) -> Result<&Database, StoreError> {
        match &self.contents {
            Contents::Unclosed(database) => Ok(database),
            Contents::Closed(_) => {
                Err(StoreError::Damaged("its newest store is closed".to_owned()))
            }
            Contents::InMemory(_, cause) => Err(io::Error::new(cause.kind(), cause.clone()).into()),
        }
    }

    fn in_memory<'a>(&self, commits: &'a [Commit], number: u64) -> Result<&'a Commit, StoreError> {
        let commit = number.checked_sub(self.first).and_then(|place| commits.get(place as usize));
        commit.ok_or_else(|| lost(number))
    }

    pub(super) fn commit(&self, number: u64) -> Result<Vec<u8>, StoreError> {
        match &self.contents {
            Contents::Unclosed(it) => {
                unclosed::read_commit(it, number)?.ok_or_else(|| lost(number))
            }
            Contents::Closed(store) => store.commit(number),
            Contents::InMemory(commits, _) => Ok(self.in_memory(commits, number)?.bytes.clone()),
        }
    }

    pub(super) fn commit_hash(&self, number: u64) -> Result<Hash, StoreError> {
        match &self.contents {
            Contents::Unclosed(database) => {
                Ok(unclosed::preamble(database, number)?.ok_or_else(|| lost(number))?.hash)
            }
            Contents::Closed(store) => store.commit_hash(number),
            Contents::InMemory(commits, _) => Ok(self.in_memory(commits, number)?.hash),
        }
    }

    /// A record, and its payload unless that has been removed.
    pub(super) fn entry(&self, at: Location) -> Result<(Record, Option<Vec<u8>>), StoreError> {
        match &self.contents {
            Contents::Unclosed(database) => unclosed::entry(database, at),
            Contents::Closed(store) => store.entry(at),
            Contents::InMemory(commits, _) => {
                let commit = self.in_memory(commits, at.commit)?;
                let start = commit.starts.get(at.entry as usize);
                let entry = start.and_then(|&start| Entry::at(&commit.bytes, start));
                let (entry, _) = entry.ok_or_else(|| lost(at.commit))?;
                Ok((entry.record, entry.payload.map(<[u8]>::to_vec)))
            }
        }
    }

    /// Gives `check` each of its commits, which end at `last`, and checks that it holds nothing else.
    pub(crate) fn check(
        &self,
        journal_id: JournalId,
        last: u64,
        mut check: impl FnMut(&[u8]) -> Result<Commit, StoreError>,
    ) -> Result<(), StoreError> {
        match &self.contents {
            Contents::Unclosed(it) => unclosed::check(it, journal_id, self.first, last, check),
            Contents::Closed(store) => store.for_each_group(self.first, last, |group| {
                block::unpack(&group)?.iter().try_for_each(|commit| check(&commit.bytes).map(drop))
            }),
            Contents::InMemory(commits, _) => {
                commits.iter().try_for_each(|commit| check(&commit.bytes).map(drop))
            }
        }
    }

    /// Copies its commits, which end at `last`, to a new closed store. `replace` may give another version of any of
    /// them.
    pub(super) fn copy_to(
        &self,
        out: &mut ClosedWriter,
        last: u64,
        mut replace: impl FnMut(u64) -> Result<Option<Commit>, StoreError>,
    ) -> Result<(), StoreError> {
        let Contents::Closed(store) = &self.contents else {
            return (self.first..=last).try_for_each(|number| {
                let replacement = replace(number)?.map(|commit| Ok(commit.bytes));
                out.add_commit(number, &replacement.unwrap_or_else(|| self.commit(number))?)
            });
        };
        store.for_each_group(self.first, last, |group| {
            let numbers = group[0].start.commit..;
            let numbers = numbers.take(group[0].commits.max(1).into());
            let replacements = numbers.map(&mut replace).collect::<Result<Vec<_>, _>>()?;
            if replacements.iter().all(Option::is_none) {
                return out.add_blocks(&group);
            }
            block::unpack(&group)?.into_iter().zip(replacements).try_for_each(|(old, new)| {
                out.add_commit(old.number, &new.as_ref().unwrap_or(&old).bytes)
            })
        })
    }
}
