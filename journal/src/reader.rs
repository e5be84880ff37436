//! The journal as of its last durable commit.
//!
//! sled makes a write visible before its fsync, and readers must not see it that early. So they ignore runs
//! that are newer than the last durable commit, and read a copy of any row that the commit in flight
//! replaces. Every other entry is reached through a row. Readers never wait for an fsync.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use reprise_engine::Hash;

use crate::encoding::{self, Lookup};
use crate::error::StoreError;
use crate::index::{self, Append, Counters, Name, Row};
use crate::store::Store;
use crate::{Filter, Origin, RunInfo, pack};

pub(crate) struct Reader {
    pub(crate) store: Store,
    durable: RwLock<Durable>,
    /// Held by the writer for each commit, and by a check for all of its work.
    write_lock: Mutex<()>,
    /// Called after each commit has become visible.
    listeners: Mutex<Vec<Box<dyn Fn() + Send>>>,
}

struct Durable {
    counters: Counters,
    replaced: HashMap<u64, Row>,
}

impl Reader {
    pub(crate) fn new(store: Store) -> Result<Self, StoreError> {
        let durable = Durable { counters: index::counters(&store)?, replaced: HashMap::new() };
        Ok(Self {
            store,
            durable: RwLock::new(durable),
            write_lock: Mutex::new(()),
            listeners: Mutex::default(),
        })
    }

    pub(crate) fn pause_writes(&self) -> MutexGuard<'_, ()> {
        self.write_lock.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn durable(&self) -> RwLockReadGuard<'_, Durable> {
        self.durable.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn durable_mut(&self) -> RwLockWriteGuard<'_, Durable> {
        self.durable.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes readers see these rows instead of the store's, until the next [`Self::publish`].
    pub(crate) fn hold(&self, replaced: HashMap<u64, Row>) {
        self.durable_mut().replaced = replaced;
    }

    /// Lets readers see the commit that `counters` describes, which is now durable.
    pub(crate) fn publish(&self, counters: Counters) {
        *self.durable_mut() = Durable { counters, replaced: HashMap::new() };
        self.listeners
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .for_each(|wake| wake());
    }

    pub(crate) fn add_listener(&self, listener: Box<dyn Fn() + Send>) {
        self.listeners.lock().unwrap_or_else(PoisonError::into_inner).push(listener);
    }

    pub(crate) fn counters(&self) -> Counters {
        self.durable().counters
    }

    pub(crate) fn row(&self, number: u64) -> Result<Option<Row>, StoreError> {
        // The guard spans the lookup, so that no commit can begin under it.
        let durable = self.durable();
        if !(1..=durable.counters.runs).contains(&number) {
            return Ok(None);
        }
        match durable.replaced.get(&number) {
            Some(row) => Ok(Some(row.clone())),
            None => index::row(&self.store, number).map(Some),
        }
    }

    pub(crate) fn numbered(&self, number: u64) -> Result<Option<RunInfo>, StoreError> {
        Ok(self.row(number)?.map(|row| row.into_info(number)))
    }

    pub(crate) fn info(&self, id: Hash) -> Result<Option<RunInfo>, StoreError> {
        self.store.get(&index::id_key(id))?.map_or(Ok(None), |number| self.numbered(number))
    }

    /// Up to `limit` of the runs with an id from `first` to `last`.
    pub(crate) fn between(
        &self,
        first: Hash,
        last: Hash,
        limit: usize,
    ) -> Result<Vec<RunInfo>, StoreError> {
        let entries = self.store.range(index::id_key(first), index::id_key(last));
        self.gather(entries.map(|entry| encoding::decode(&entry?.1)), |_| true, limit)
    }

    pub(crate) fn list(&self, filter: &Filter) -> Result<Vec<RunInfo>, StoreError> {
        let runs = self.counters().runs;
        let is_reversed = filter.is_reversed;
        let (first, last) = match filter.after {
            None => (1, runs),
            Some(after) if is_reversed => (1, after.saturating_sub(1).min(runs)),
            Some(after) => (after.saturating_add(1), runs),
        };
        if first > last {
            return Ok(Vec::new());
        }
        let limit = filter.limit.unwrap_or(usize::MAX);
        let wanted = |run: &RunInfo| filter.ruleset.as_ref().is_none_or(|r| *r == run.ruleset);
        let name = match (&filter.player, &filter.ruleset) {
            (Some(player), _) => Name::Player(player),
            (None, Some(ruleset)) => Name::Ruleset(ruleset),
            (None, None) if is_reversed => {
                return self.gather((first..=last).rev().map(Ok), wanted, limit);
            }
            (None, None) => return self.gather((first..=last).map(Ok), wanted, limit),
        };
        let start = name.key(if is_reversed { last } else { first });
        let packs: Box<dyn Iterator<Item = _>> = if is_reversed {
            Box::new(self.store.packs_back(&start))
        } else {
            Box::new(self.store.packs(&start))
        };
        let entries = packs.flat_map(|found| match found {
            Ok((key, bytes)) if is_reversed => {
                pack::entries(&key, &bytes).into_iter().rev().collect()
            }
            Ok((key, bytes)) => pack::entries(&key, &bytes),
            Err(error) => vec![Err(error)],
        });
        let numbers = entries.map(|entry| {
            let number = entry?.0.last_chunk().copied().map(u64::from_be_bytes);
            number.ok_or_else(|| StoreError::Damaged("a key of the index is cut short".to_owned()))
        });
        let is_asked =
            |it: &Result<u64, _>| it.as_ref().map_or(true, |n| (first..=last).contains(n));
        self.gather(numbers.filter(is_asked), wanted, limit)
    }

    pub(crate) fn gather(
        &self,
        mut numbers: impl Iterator<Item = Result<u64, StoreError>>,
        wanted: impl Fn(&RunInfo) -> bool,
        limit: usize,
    ) -> Result<Vec<RunInfo>, StoreError> {
        let mut runs = Vec::new();
        while runs.len() < limit
            && let Some(number) = numbers.next()
        {
            runs.extend(self.numbered(number?)?.filter(&wanted));
        }
        Ok(runs)
    }

    /// The log as far as `run` describes it, if that is a run of this journal.
    pub(crate) fn bytes(&self, run: &RunInfo) -> Result<Option<Vec<u8>>, StoreError> {
        let row = self.row(run.number)?;
        let Some(row) = row.filter(|row| row.metadata.id == run.id && row.size >= run.size) else {
            return Ok(None);
        };
        let (bytes, head) = log_bytes(&self.store, run.number, &row, run.size)?;
        Ok((head == run.head).then_some(bytes))
    }
}

/// The first `size` bytes of a run's log, up to the end of an append, and its head there.
pub(crate) fn log_bytes(
    store: &Store,
    number: u64,
    row: &Row,
    size: u32,
) -> Result<(Vec<u8>, Hash), StoreError> {
    let mut out = store.payload(row.start)?;
    let id = row.metadata.id;
    let mut head = if row.origin == Origin::Imported { row.head } else { id };
    while out.len() < size as usize {
        let lost = || StoreError::Damaged(format!("the index has lost events of run {id}"));
        let append: Option<Append> = store.get(&index::append_key(number, head))?;
        let append = append.filter(|append| append.span.length > 0).ok_or_else(lost)?;
        store.read_span(append.span, &mut out)?;
        head = append.summary.head;
    }
    Ok((out, head))
}
