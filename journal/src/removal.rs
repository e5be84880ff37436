//! Erasure and pruning. A removal is a record that lists owners. Once it is durable, no reader sees their payloads.
//! The stores that hold those are then rewritten without them, and an open finishes that if a kill cut it short.

use std::ops::RangeInclusive;
use std::sync::PoisonError;

use reprise_engine::Hash;

use crate::commit::{self, Commit, CommitBuilder, Entry, Format};
use crate::encoding::{decode, encode};
use crate::error::StoreError;
use crate::index::keys::{self, Gap, RemovalRow};
use crate::record::Record;
use crate::request::Request;
use crate::store::{CommitStore, Snapshot};
use crate::{
    Error, Extras, InvalidWrite, Journal, Owner, Removal, RemovalCause, Removed, format_1_removal,
    index,
};

/// The most owners in one record, which keeps it within the size of a commit.
const OWNERS: usize = 500_000;

impl Journal {
    /// Removes lists of owners, each atomically with its extras. Readers see nothing of them from then on, but the
    /// files hold the payloads until [`finish_removals`](Self::finish_removals).
    pub fn record_removals(
        &self,
        cause: RemovalCause,
        batches: Vec<(Vec<Owner>, Extras)>,
    ) -> Result<Result<(), InvalidWrite>, Error> {
        let request = |(mut owners, extras): (Vec<Owner>, Extras)| {
            owners.retain(|owner| cause == RemovalCause::Erasure || matches!(owner, Owner::Run(_)));
            reprise_engine::limits::check(owners.len(), OWNERS, "things to remove at once")?;
            let mut records = extras.records(None, &self.store.random)?;
            records.push((Record::Removal(cause), encode(&owners).into()));
            Ok(Request::Records(records))
        };
        let requests = match batches.into_iter().map(request).collect::<Result<Vec<_>, _>>() {
            Ok(requests) => requests,
            Err(refused) => return Ok(Err(refused)),
        };
        requests.into_iter().try_for_each(|request| self.write(request).map(drop)).map(Ok)
    }

    /// Why and when an owner was removed, if it was.
    pub fn removed(&self, owner: Owner) -> Result<Option<Removed>, Error> {
        self.read(|snapshot| snapshot.index.removed(owner))
    }

    /// How many removals are recorded.
    pub fn removals(&self) -> u64 {
        self.counters().removals
    }

    /// How many of those have been carried out in the files. [`commit_after`](Self::commit_after) gives nothing that
    /// they list.
    pub fn finished_removals(&self) -> u64 {
        self.store.snapshot().finished_removals
    }

    /// The removal with this number.
    pub fn removal(&self, number: u64) -> Result<Option<Removal>, Error> {
        let row = self.read(|snapshot| snapshot.index.get::<RemovalRow>(&keys::removal(number)));
        Ok(row?.map(|row| row.removal))
    }

    /// What a removal lists.
    pub fn removed_by(&self, removal: &Removal) -> Result<Vec<Owner>, Error> {
        self.read(|snapshot| {
            let row: RemovalRow =
                snapshot.index.expect(&keys::removal(removal.number), "a removal")?;
            decode(&snapshot.payload(row.location)?)
        })
    }

    /// The commits that a removal may have changed, in order.
    pub fn commits_changed_by(&self, removal: &Removal) -> Result<Vec<RangeInclusive<u64>>, Error> {
        let ranges = self.read(|snapshot| changed_commits(snapshot, [removal]))?;
        Ok(ranges.into_iter().map(|(first, last)| first..=last).collect())
    }

    /// Carries out the recorded removals, so that no file of the journal holds their payloads. The files cannot go
    /// while a backup or a check reads them, so it waits for those. Writes go on meanwhile.
    pub fn finish_removals(&self) -> Result<(), Error> {
        if self.finished_removals() == self.removals() {
            return Ok(());
        }
        let _guard = self.removal_lock.write().unwrap_or_else(PoisonError::into_inner);
        self.rewrite_files()
    }

    /// The caller holds the lock on removals.
    fn rewrite_files(&self) -> Result<(), Error> {
        let removals = self.read(unfinished_removals)?;
        let Some(newest) = removals.last() else { return Ok(()) };
        let is_erasure = removals.iter().any(|removal| removal.cause == RemovalCause::Erasure);
        let ranges = self.read(|snapshot| changed_commits(snapshot, &removals))?;
        let changes_any = |first, last| overlaps(&ranges, first, last);

        let store = &self.store;
        if is_erasure || changes_any(store.snapshot().closed.commits + 1, u64::MAX) {
            self.guarded(|| store.close_now())?;
        }
        let paused = store.pause_merging_stores();
        let stores =
            store.snapshot().stores().map(|(it, last)| (it.first, last)).collect::<Vec<_>>();
        for (first, last) in
            stores.into_iter().rev().filter(|&(first, last)| changes_any(first, last))
        {
            // Each store has a new snapshot, so that the one before it is deleted and gives its room back.
            let snapshot = store.snapshot();
            let Some(old) =
                snapshot.stores.iter().find(|it| it.first == first && it.closed_bytes().is_some())
            else {
                continue;
            };
            self.rewrite_store(&snapshot, old, last, |commit| changes_any(commit, commit))?;
        }
        drop(paused);
        self.guarded(|| {
            if is_erasure {
                store.purge_tables(index::PERSONAL)?;
            }
            store.folders.wait_for_retired()?;
            store.change_layout([], [], |snapshot| snapshot.finished_removals = newest.number)
        })
    }

    fn rewrite_store(
        &self,
        snapshot: &Snapshot,
        old: &CommitStore,
        last: u64,
        may_change: impl Fn(u64) -> bool,
    ) -> Result<(), Error> {
        let mut rewritten = Vec::new();
        let copy = self.guarded(|| {
            self.store.copy_store(old, last, |number| {
                if !may_change(number) {
                    return Ok(None);
                }
                let (commit, hash) = without_removed(snapshot, number)?;
                if hash != commit.hash && !snapshot.index.has(&keys::rewritten(number, hash))? {
                    rewritten.push((number, hash));
                }
                Ok(Some(commit))
            })
        })?;
        // The record comes first, so that no crash leaves a rewritten commit that nothing accounts for.
        if !rewritten.is_empty() {
            self.write(Request::Records(vec![(Record::Rewritten, encode(&rewritten).into())]))
                .map(drop)?;
        }
        self.guarded(|| self.store.replace_closed(old, &copy))
    }
}

/// The commits that still hold what an erasure lists, as of one snapshot.
pub(crate) struct Unerased {
    snapshot: Snapshot,
    ranges: Vec<(u64, u64)>,
}

impl Unerased {
    pub(crate) fn of(snapshot: &Snapshot) -> Result<Option<Self>, StoreError> {
        let removals = unfinished_removals(snapshot)?;
        let erasures = removals.iter().filter(|removal| removal.cause == RemovalCause::Erasure);
        let ranges = changed_commits(snapshot, erasures)?;
        Ok((!ranges.is_empty()).then(|| Self { snapshot: snapshot.clone(), ranges }))
    }

    pub(crate) fn has_format_1(&self) -> bool {
        overlaps(&self.ranges, 0, self.snapshot.index.counters.format_1_commits)
    }

    /// A commit as the erasure will leave it, if it is one of these.
    pub(crate) fn erased(&self, commit: u64) -> Result<Option<Vec<u8>>, StoreError> {
        let erased = || without_removed(&self.snapshot, commit).map(|(commit, _)| commit.bytes);
        overlaps(&self.ranges, commit, commit).then(erased).transpose()
    }
}

/// The removals that have yet to be carried out in the files.
fn unfinished_removals(snapshot: &Snapshot) -> Result<Vec<Removal>, StoreError> {
    let index = &snapshot.index;
    let row = |number| index.expect::<RemovalRow>(&keys::removal(number), "a removal");
    let numbers = snapshot.finished_removals + 1..=index.counters.removals;
    numbers.map(|number| Ok(row(number)?.removal)).collect()
}

/// The commits that these removals may change, as [joined](index::joined) ranges.
fn changed_commits<'a>(
    snapshot: &Snapshot,
    removals: impl IntoIterator<Item = &'a Removal>,
) -> Result<Vec<(u64, u64)>, StoreError> {
    let mut ranges = Vec::new();
    for removal in removals {
        let changed = snapshot.index.all_under(&keys::commits_of_removal(removal.number))?;
        ranges.extend(changed.into_iter().map(|(first, last)| (keys::number_in(&first), last)));
    }
    Ok(index::joined(ranges))
}

/// Whether any of these [joined](index::joined) ranges has a number from `first` to `last`.
fn overlaps(ranges: &[(u64, u64)], first: u64, last: u64) -> bool {
    let next = ranges.get(ranges.partition_point(|&(_, end)| end < first));
    next.is_some_and(|&(start, _)| start <= last)
}

/// A commit without what has been removed, and the hash that its entries then give.
fn without_removed(snapshot: &Snapshot, number: u64) -> Result<(Commit, Hash), StoreError> {
    let bytes = snapshot.whole_commit(number)?;
    let verified = commit::verify_alone(&bytes, number)?;
    // Otherwise this would record somebody's edit as its own work.
    if let Some(hash) = verified.rewritten_hash
        && !snapshot.index.has(&keys::rewritten(number, hash))?
    {
        return Err(Gap::Rewritten(number, hash).unaccounted());
    }
    let mut builder = CommitBuilder::again(verified.preamble);
    for entry in verified.entries {
        let entry = match builder.format {
            Format::One => format_1_removal::without_removed(snapshot, entry)?,
            Format::Two => {
                let removed = entry.record.owner().map(|owner| snapshot.index.removed(owner));
                let is_kept = removed.transpose()?.flatten().is_none();
                Entry { payload: entry.payload.filter(|_| is_kept), ..entry }
            }
        };
        builder.push(&entry);
    }
    let hash = builder.hash();
    Ok((builder.finish_as(verified.preamble.hash), hash))
}
