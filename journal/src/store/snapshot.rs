//! The journal as of one durable commit. A reader keeps a snapshot for as long as it likes, and holds up no write.

use std::sync::Arc;

use reprise_engine::Hash;

use super::CommitStore;
use crate::commit;
use crate::error::StoreError;
use crate::head::Head;
use crate::index::Index;
use crate::index::keys::{self, Counters, Row};
use crate::location::Location;
use crate::record::Record;
use crate::{ERASED_NAME, End, Filter, Origin, RunInfo};

#[derive(Clone)]
pub(crate) struct Snapshot {
    pub(crate) index: Index,
    /// The oldest first. The last is open, and the one before it may still be being closed.
    pub(crate) stores: Arc<Vec<Arc<CommitStore>>>,
    /// The counters at the end of the last closed store, up to which the index's tables reach.
    pub(crate) closed: Counters,
    /// How many removals have been carried out in the files.
    pub(crate) finished_removals: u64,
}

impl Snapshot {
    /// Each store, with the number of its last commit.
    pub(crate) fn stores(&self) -> impl DoubleEndedIterator<Item = (&Arc<CommitStore>, u64)> {
        self.stores.iter().enumerate().map(|(place, store)| {
            let next = self.stores.get(place + 1);
            (store, next.map_or(self.index.counters.commits, |next| next.first - 1))
        })
    }

    fn store_of(&self, commit: u64) -> &Arc<CommitStore> {
        &self.stores[self.stores.partition_point(|store| store.first <= commit).saturating_sub(1)]
    }

    /// A record, and its payload unless that has been removed.
    pub(crate) fn entry(
        &self,
        location: Location,
    ) -> Result<(Record, Option<Vec<u8>>), StoreError> {
        self.store_of(location.commit).entry(location)
    }

    pub(crate) fn payload(&self, location: Location) -> Result<Vec<u8>, StoreError> {
        self.entry(location)?.1.ok_or_else(|| StoreError::missing_payload(location))
    }

    pub(crate) fn whole_commit(&self, commit: u64) -> Result<Vec<u8>, StoreError> {
        self.store_of(commit).commit(commit)
    }

    /// The journal's head as of a commit that it has.
    pub(crate) fn commit_hash(&self, commit: u64) -> Result<Hash, StoreError> {
        if commit == 0 {
            return Ok(commit::ORIGIN);
        }
        if commit == self.index.counters.commits {
            return Ok(self.index.counters.head);
        }
        self.store_of(commit).commit_hash(commit)
    }

    /// Checks that it has the newest commit that the `head` file knows.
    pub(crate) fn check_has(&self, known: Head) -> Result<(), StoreError> {
        let Counters { commits, runs, .. } = self.index.counters;
        if commits < known.commits {
            let runs = known.runs.saturating_sub(runs);
            return Err(StoreError::Behind { has: commits, acknowledged: known.commits, runs });
        }
        if self.commit_hash(known.commits)? != known.hash {
            let cause = "its store has another history than its file `head`";
            return Err(StoreError::Damaged(cause.to_owned()));
        }
        Ok(())
    }

    /// The run with a number that is known to exist.
    pub(crate) fn numbered(&self, number: u64) -> Result<RunInfo, StoreError> {
        let row = self.index.row(number)?;
        let name = |&person| Ok(self.index.name(person)?.unwrap_or_else(|| ERASED_NAME.to_owned()));
        Ok(RunInfo {
            number,
            id: row.metadata.id,
            ruleset: row.metadata.ruleset,
            rules_version: row.metadata.rules_version,
            players: row.metadata.players.iter().map(name).collect::<Result<_, StoreError>>()?,
            persons: row.metadata.players,
            events: row.events,
            head: row.head,
            size: row.size,
            opened_at: row.opened_at,
            accepted_at: row.seal.map(|(time, _)| time),
            commit: row.commit,
            origin: row.origin,
            is_withdrawn: row.is_withdrawn,
            removed: row.removed,
        })
    }

    /// The row of `run`, if that is a run of this journal.
    pub(crate) fn row_of(&self, run: &RunInfo) -> Result<Option<Row>, StoreError> {
        Ok(self.index.get::<Row>(&keys::row(run.number))?.filter(|row| row.metadata.id == run.id))
    }

    /// The same, but it is an error if the run's log has been removed.
    pub(crate) fn kept_row_of(&self, run: &RunInfo) -> Result<Option<Row>, StoreError> {
        match self.row_of(run)? {
            Some(Row { removed: Some(removed), .. }) => {
                Err(StoreError::Removed { run: run.id, removed })
            }
            row => Ok(row),
        }
    }

    /// The first `size` bytes of a run's log, up to the end of an append, and its head there.
    pub(crate) fn log(
        &self,
        number: u64,
        row: &Row,
        size: u32,
    ) -> Result<(Vec<u8>, Hash), StoreError> {
        let mut log = self.payload(row.start)?;
        let mut head = if row.origin == Origin::Imported { row.head } else { row.metadata.id };
        if log.len() >= size as usize {
            return Ok((log, head));
        }
        let lost = || StoreError::Damaged(format!("the index has lost events of run {number}"));
        let mut appends = self.index.appends(&keys::appends_of(number))?.into_iter();
        while log.len() < size as usize {
            let location = appends.next().ok_or_else(lost)?;
            let (record, events) = self.entry(location)?;
            head = match record {
                Record::Events { before, summary, .. } if before == head => summary.head,
                _ => return Err(lost()),
            };
            log.extend(events.ok_or_else(|| StoreError::missing_payload(location))?);
        }
        Ok((log, head))
    }

    /// The records of the append that extended a run from the head `wanted`, if one did.
    pub(crate) fn appended(
        &self,
        run: &RunInfo,
        wanted: Hash,
    ) -> Result<Option<Vec<u8>>, StoreError> {
        let appends = self.index.appends(&keys::appends_at(run.number, wanted))?;
        for location in appends.into_iter().filter(|location| location.commit <= run.commit) {
            let (record, events) = self.entry(location)?;
            if matches!(record, Record::Events { before, .. } if before == wanted) {
                return events.ok_or_else(|| StoreError::missing_payload(location)).map(Some);
            }
        }
        Ok(None)
    }

    pub(crate) fn list(&self, filter: &Filter) -> Result<Vec<RunInfo>, StoreError> {
        let runs = self.index.counters.runs;
        let (first, last, from) = match (filter.after, filter.is_reversed) {
            (None, true) => (1, runs, End::High),
            (Some(after), true) => (1, after.saturating_sub(1).min(runs), End::High),
            (after, false) => (after.unwrap_or(0).saturating_add(1), runs, End::Low),
        };
        let list = match (&filter.player, &filter.ruleset) {
            (Some(player), _) => match self.index.person_named(player)? {
                Some(person) => Some(keys::runs_of_person(person)),
                None => return Ok(Vec::new()),
            },
            (None, ruleset) => ruleset.as_deref().map(keys::runs_of_ruleset),
        };
        let numbers: Box<dyn Iterator<Item = _>> = match list {
            Some(list) => {
                let [first, last] = [first, last].map(|number| keys::listed(&list, number));
                let entries = self.index.scan::<()>(&first, &last, from);
                Box::new(entries.map(|entry| Ok(keys::number_in(&entry?.0))))
            }
            None if from == End::High => Box::new((first..=last).rev().map(Ok)),
            None => Box::new((first..=last).map(Ok)),
        };
        let is_other =
            |run: &RunInfo| filter.ruleset.as_ref().is_some_and(|ruleset| *ruleset != run.ruleset);
        numbers
            .map(|number: Result<u64, StoreError>| self.numbered(number?))
            .filter(|run| !run.as_ref().is_ok_and(is_other))
            .take(filter.limit.unwrap_or(usize::MAX))
            .collect()
    }
}
