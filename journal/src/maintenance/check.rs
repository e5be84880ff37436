//! `journal check`: verifies every hash chain, and that the index matches the commits. It runs no game's
//! rules.

use reprise_engine::Hash;
use reprise_engine::log::binary;
use serde::{Deserialize, Serialize};

use crate::commit;
use crate::encoding::decode;
use crate::error::StoreError;
use crate::index::Index;
use crate::index::keys::{self, Counters, Gap, RemovalRow};
use crate::index::layers::LAST_KEY;
use crate::record::RunMetadata;
use crate::store::{self, Snapshot, Store};
use crate::{End, Error, Journal, Judgement, Position, Removal, request};

/// What a journal that has passed its check holds.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Checked {
    /// Its newest commit.
    pub position: Position,
    /// Runs, sealed or not.
    pub runs: u64,
    /// Logs that were turned down.
    pub rejections: u64,
    /// The size of the rejected logs that are kept as evidence.
    pub evidence_bytes: u64,
    /// Public keys.
    pub keys: u64,
    /// Every erasure and pruning, the oldest first.
    pub removals: Vec<Removal>,
    /// How many of the newest of those have yet to be carried out in the files.
    pub unfinished_removals: u64,
    /// How many commits of format 1 an erasure has rewritten. Only a head from after it proves what they hold.
    pub rewritten_commits: u64,
    /// The commit whose hash is the expected head, if one was given.
    pub expected_at: Option<u64>,
}

impl Journal {
    /// Checks the chain of commits, every payload, the chain of every run, and that the index is exactly what the
    /// commits give. Every missing payload must belong to a recorded removal. With `expect`, that head must be in
    /// the journal's history.
    ///
    /// It reads one snapshot and takes no lock, so writes go on meanwhile. It derives the whole index again, which
    /// takes that much free space.
    pub fn check(&self, expect: Option<Hash>) -> Result<Checked, Error> {
        let checked = self.read(|snapshot| {
            let expected_at = check_commits_and_index(&self.store, snapshot, expect)?;
            Ok(Checked { expected_at, ..check_contents(snapshot)? })
        })?;
        match expect {
            Some(head) if checked.expected_at.is_none() => {
                Err(Error::NotInHistory { dir: self.dir().to_owned(), head })
            }
            _ => Ok(checked),
        }
    }

    /// [`check`](Self::check) for a journal whose whole index this process has just derived from its commits.
    pub(super) fn check_rebuilt(&self) -> Result<Checked, Error> {
        self.read(|snapshot| {
            let mut at = Counters::EMPTY.position();
            for (commits, last) in snapshot.stores() {
                commits.check(self.store.journal_id, last, |bytes| {
                    let commit = commit::verify(bytes, at.commit + 1, at.head)?.commit;
                    at = Position { commit: commit.number, head: commit.hash };
                    Ok(commit)
                })?;
            }
            let mut tables = snapshot.index.sections.iter().flat_map(|section| &section.tables);
            tables.try_for_each(|table| table.check())?;
            check_contents(snapshot)
        })
    }
}

/// It returns the commit that has the head `expect`.
fn check_commits_and_index(
    store: &Store,
    snapshot: &Snapshot,
    expect: Option<Hash>,
) -> Result<Option<u64>, StoreError> {
    let mut index = Index::empty();
    let mut weight = 0;
    let mut expected_at = (expect == Some(index.counters.head)).then_some(0);
    for (commits, last) in snapshot.stores() {
        commits.check(store.journal_id, last, |bytes| {
            let commit = index.add_commit(bytes)?;
            expected_at = expected_at.or((expect == Some(commit.hash)).then_some(commit.number));
            weight += store::weight(&commit);
            if weight >= store.limits.store_weight {
                move_to_disk(store, &mut index)?;
                weight = 0;
            }
            Ok(commit)
        })?;
    }
    check_no_gaps(&index)?;
    compare(&snapshot.index, &index).map(|()| expected_at)
}

/// Checks all that a sound index leads to.
fn check_contents(snapshot: &Snapshot) -> Result<Checked, StoreError> {
    let index = &snapshot.index;
    check_no_gaps(index)?;
    let Counters { runs, rejections, evidence_bytes, keys, removals, .. } = index.counters;
    (1..=runs).try_for_each(|number| check_run(snapshot, number))?;
    (1..=rejections).try_for_each(|number| snapshot.rejection(number).map(drop))?;
    let removal = |number| {
        index.expect(&keys::removal(number), "a removal").map(|row: RemovalRow| row.removal)
    };
    let mut rewritten = index.all_under::<()>(keys::REWRITTEN)?;
    rewritten.dedup_by(|(one, ()), (other, ())| one.get(..8) == other.get(..8));
    Ok(Checked {
        position: index.counters.position(),
        runs,
        rejections,
        evidence_bytes,
        keys,
        removals: (1..=removals).map(removal).collect::<Result<_, _>>()?,
        unfinished_removals: removals.saturating_sub(snapshot.finished_removals),
        rewritten_commits: rewritten.len() as u64,
        expected_at: None,
    })
}

/// Bounds the memory of the index that is being derived. Its tables are deleted when it is dropped.
fn move_to_disk(store: &Store, index: &mut Index) -> Result<(), StoreError> {
    for section in &mut index.sections {
        section.freeze();
        section.replace_frozen(section.write_frozen(&store.folders)?);
        if let Some(due) = section.due_for_merging(0).map(<[_]>::to_vec) {
            section.replace_tables(&due, section.write_merged(&store.folders, &due, || true)?);
        }
    }
    Ok(())
}

fn check_no_gaps(index: &Index) -> Result<(), StoreError> {
    let first =
        index.scan::<()>(keys::GAPS, &keys::last(keys::GAPS), End::Low).next().transpose()?;
    first.map_or(Ok(()), |(key, ())| Err(decode::<Gap>(&key[keys::GAPS.len()..])?.unaccounted()))
}

/// The stored index must hold the derived one, and nothing else.
fn compare(stored: &Index, derived: &Index) -> Result<(), StoreError> {
    let differs =
        |what| StoreError::Damaged(format!("its index is not what its commits give: {what}"));
    if stored.counters != derived.counters {
        return Err(differs("its totals differ".to_owned()));
    }
    for (stored, derived) in stored.sections.iter().zip(&derived.sections) {
        stored.tables.iter().try_for_each(|table| table.check())?;
        let mut stored = stored.scan(&[], LAST_KEY, End::Low);
        let mut derived = derived.scan(&[], LAST_KEY, End::Low);
        loop {
            match [stored.next().transpose()?, derived.next().transpose()?] {
                [None, None] => break,
                [stored, derived] if stored == derived => {}
                entries => {
                    let key =
                        entries.into_iter().flatten().map(|(key, _)| key).min().unwrap_or_default();
                    return Err(differs(format!(
                        "the entry {} is stray, changed or missing",
                        hex::encode(key)
                    )));
                }
            }
        }
    }
    Ok(())
}

/// A run's bytes must be a log whose header, chain and seal are what its records say, and its
/// verdict must read.
fn check_run(snapshot: &Snapshot, number: u64) -> Result<(), StoreError> {
    let row = snapshot.index.row(number)?;
    row.verdict.map(|at| decode::<Judgement>(&snapshot.payload(at)?)).transpose()?;
    if row.removed.is_some() {
        return Ok(());
    }
    let metadata = row.metadata.with_players(snapshot.numbered(number)?.players);
    let (bytes, _) = snapshot.log(number, &row, row.size)?;
    let log = binary::read(&bytes, 0)
        .ok()
        .filter(|unverified| !unverified.cut)
        .and_then(|it| it.into_log());
    let is_sound = log.is_some_and(|log| {
        let head = log.head();
        let events = log.events.len() as u32;
        RunMetadata::of(&log.header, log.header.id()) == metadata
            && (head, events) == (row.head, row.events)
            && log.seal.as_ref().map(request::seal_digest) == row.seal.map(|(_, digest)| digest)
            && log.seal.is_none_or(|seal| (seal.head, seal.events) == (head, events))
    });
    let id = row.metadata.id;
    if is_sound {
        Ok(())
    } else {
        Err(StoreError::Damaged(format!("the chain of run {id} is broken")))
    }
}
