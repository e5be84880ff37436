//! [`Journal`]: opening it, and writing and reading runs.

use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use reprise_engine::Hash;
use reprise_engine::log::{Event, Header, Log, Seal};

use crate::error::{StoreError, is_out_of_space};
use crate::folder::Mode;
use crate::group::Answer;
use crate::index::keys::{self, Counters};
use crate::record::With;
use crate::replica::Writes;
use crate::request::{EventBatch, Request};
use crate::store::{Limits, OpenStore, Snapshot};
use crate::writer::{Reply, Writer};
use crate::{
    End, Error, Extras, Filter, InvalidWrite, Membership, Position, Restored, RunInfo, Stored,
    database, fence, folder, restored,
};

/// How many ids an ambiguous prefix is answered with.
const CANDIDATES: usize = 5;

/// An open journal. Share it between threads: writes that arrive together share an fsync.
///
/// No call changes an event, and only [`record_removals`](Self::record_removals) removes any. Dropping the journal stops its writer and frees the folder.
pub struct Journal {
    dir: PathBuf,
    // Fields drop in order: the writer ends, the store closes, and only then is the lock freed.
    pub(crate) writer: Writer,
    pub(crate) store: OpenStore,
    _lock: File,
    pub(crate) key_lock: Mutex<()>,
    /// A removal holds it for writing while it rewrites stores. A backup holds it for reading, so that it never
    /// meets a payload that was removed after its last commit.
    pub(crate) removal_lock: RwLock<()>,
    pub(crate) restored: Mutex<Option<Restored>>,
    fenced: AtomicBool,
}

impl Journal {
    /// Opens the journal in `dir`, or gives [`Error::Missing`] and creates nothing.
    ///
    /// A journal has one holder at a time. This waits five seconds for another to let go.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with(dir.as_ref(), Mode::Existing, Limits::default())
    }

    /// Opens the journal in `dir`, or creates one if that folder is missing or empty.
    pub fn open_or_create(dir: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with(dir.as_ref(), Mode::Create, Limits::default())
    }

    /// [`open`](Self::open) for a caller that will [finish removals](Self::finish_removals) in the background. A
    /// removal that a kill has cut short can take as long as copying the journal, and this does not wait for it.
    pub fn open_for_service(dir: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load(dir.as_ref(), Mode::Existing, Limits::default())
    }

    pub(crate) fn open_with(dir: &Path, mode: Mode, limits: Limits) -> Result<Self, Error> {
        let journal = Self::load(dir, mode, limits)?;
        // Readers see nothing of what a removal has left, so a journal that has no room to finish it still opens.
        journal.finish_removals().ok();
        Ok(journal)
    }

    fn load(dir: &Path, mode: Mode, limits: Limits) -> Result<Self, Error> {
        let (store, lock) = folder::open(dir, mode, folder::LOCK_TIMEOUT, limits)?;
        Membership::remove_from_copy(dir).map_err(|cause| StoreError::Io(cause).at(dir))?;
        let mut journal = Self::start(dir, store, lock)?;
        let counters = journal.counters();
        journal.restored = match restored::settle(dir, counters) {
            // It can still be read. It takes no write, so the next open finds the same counters.
            Err(cause) if is_out_of_space(&cause) => {
                journal.writer.stop(cause.to_string());
                Some(Restored::at(counters)).into()
            }
            restored => restored.map_err(|cause| StoreError::Io(cause).at(dir))?.into(),
        };
        Ok(journal)
    }

    pub(crate) fn start(dir: &Path, store: OpenStore, lock: File) -> Result<Self, Error> {
        let membership = Membership::read(dir).map_err(|e| StoreError::Io(e).at(dir))?;
        let is_shared = membership.is_some_and(|membership| membership.is_shared);
        let writes = if is_shared { Writes::Refused } else { Writes::Local };
        Ok(Self {
            dir: dir.to_owned(),
            writer: Writer::start(Arc::clone(&store), writes)
                .map_err(|e| StoreError::Io(e).at(dir))?,
            store,
            _lock: lock,
            key_lock: Mutex::default(),
            removal_lock: RwLock::default(),
            restored: Mutex::default(),
            fenced: fence::exists(dir).map_err(|e| StoreError::Io(e).at(dir))?.into(),
        })
    }

    /// Closes the open store now, and not when it is full, and waits until the index's tables are merged. The
    /// journal then takes the least space.
    pub fn compact(&self) -> Result<(), Error> {
        self.guarded(|| self.store.close_now().and_then(|()| self.store.merge()))
    }

    /// Makes dropping the journal give up a merge that is under way. That is for a process which must stop quickly,
    /// and otherwise runs long enough for its merges.
    pub fn cancel_merges_on_drop(&self) {
        self.store.cancels_merges.store(true, Ordering::Relaxed);
    }

    /// Fails, once, if the last merge in the background has. That loses nothing, but can be a sign of damage.
    pub fn check_merges(&self) -> Result<(), Error> {
        self.guarded(|| self.store.check_merges())
    }

    /// Whether the journal has been [fenced](Self::fence).
    pub fn is_fenced(&self) -> bool {
        self.fenced.load(Ordering::Acquire)
    }

    /// Makes every later write fail with [`Error::Moved`], also after a restart, so that the journal cannot go on in
    /// two places. It can still be read. No write may be under way.
    pub fn fence(&self) -> Result<(), Error> {
        fence::create(self.dir()).map_err(|cause| StoreError::Io(cause).at(self.dir()))?;
        self.fenced.store(true, Ordering::Release);
        Ok(())
    }

    /// Lets a fenced journal take writes again.
    pub fn unfence(&self) -> Result<(), Error> {
        fence::remove(self.dir()).map_err(|cause| StoreError::Io(cause).at(self.dir()))?;
        self.fenced.store(false, Ordering::Release);
        Ok(())
    }

    fn check_not_fenced(&self) -> Result<(), Error> {
        if self.is_fenced() { Err(Error::Moved { dir: self.dir().to_owned() }) } else { Ok(()) }
    }

    /// Calls `listener` after every commit, once that is durable and visible, until it returns `false`. It runs on
    /// the thread that writes, so it must return at once and must not write to the journal.
    pub fn on_commit(&self, listener: impl Fn() -> bool + Send + 'static) {
        self.store.add_listener(Box::new(listener));
    }

    /// Stores whole sealed logs, each atomically and in order, and gives one answer for each.
    ///
    /// Limits and the seal are checked; the play is not. After an error some of the logs may be
    /// stored, and repeating the call is safe.
    pub fn import(&self, logs: &[Log]) -> Result<Vec<Result<Stored, InvalidWrite>>, Error> {
        self.write_all(logs.iter().map(Request::import))
    }

    pub(crate) fn write_all(
        &self,
        all: impl Iterator<Item = Result<Request, InvalidWrite>>,
    ) -> Result<Vec<Answer>, Error> {
        self.check_not_fenced()?;
        let mut all = all.peekable();
        let mut answers = Vec::new();
        let mut in_flight = None;
        loop {
            // One job is hashed and encoded here while the one before it is written.
            let next = all.peek().is_some().then(|| self.writer.submit_job(&mut all));
            if let Some(previous) = in_flight {
                answers.extend(self.wait(previous)?);
            }
            in_flight = next;
            if in_flight.is_none() {
                return Ok(answers);
            }
        }
    }

    /// Stores a header, as a run to append to. Its first head is its id.
    pub fn open_run(&self, header: &Header) -> Result<Result<Stored, InvalidWrite>, Error> {
        self.open_run_with(header, Extras::default())
    }

    /// Appends events, a seal or both, only if the run's head is `expected`. Gives the new head.
    ///
    /// The same call again gets the same answer and writes nothing, also after a restart or later
    /// appends. Any other call at that head is refused.
    pub fn append(
        &self,
        run: Hash,
        expected: Hash,
        events: &[Event],
        seal: Option<&Seal>,
    ) -> Result<Result<Hash, InvalidWrite>, Error> {
        self.append_with(run, expected, events, seal, Extras::default())
    }

    /// [`open_run`](Self::open_run), with extras.
    pub fn open_run_with(
        &self,
        header: &Header,
        extras: Extras,
    ) -> Result<Result<Stored, InvalidWrite>, Error> {
        let id = header.id();
        self.try_write(self.with_extras(Request::open(header), (id, id), extras))
    }

    /// [`append`](Self::append), with extras.
    pub fn append_with(
        &self,
        run: Hash,
        expected: Hash,
        events: &[Event],
        seal: Option<&Seal>,
        extras: Extras,
    ) -> Result<Result<Hash, InvalidWrite>, Error> {
        let batch = EventBatch::new(expected, events, seal);
        let head = batch.as_ref().map_or(expected, |batch| batch.summary.head);
        let request = batch.map(|batch| Request::Append { run, expected, batch });
        Ok(self.try_write(self.with_extras(request, (run, head), extras))?.map(|_| head))
    }

    pub(crate) fn with_extras(
        &self,
        request: Result<Request, InvalidWrite>,
        with: With,
        extras: Extras,
    ) -> Result<Request, InvalidWrite> {
        Ok(request?.with(extras.records(Some(with), &self.store.random)?))
    }

    /// The one run whose id begins with `prefix`: hex digits, in either case.
    pub fn find(&self, prefix: &str) -> Result<RunInfo, Error> {
        let mut runs = match (format!("{prefix:0<64}").parse(), format!("{prefix:f<64}").parse()) {
            (Ok(first), Ok(last)) if !prefix.is_empty() => self.read(|snapshot| {
                let ids = snapshot.index.scan(&keys::id(first), &keys::id(last), End::Low);
                ids.take(CANDIDATES).map(|entry| snapshot.numbered(entry?.1)).collect()
            })?,
            _ => Vec::new(),
        };
        if runs.len() > 1 {
            let candidates = runs.iter().map(|run| run.id).collect();
            return Err(Error::Ambiguous {
                dir: self.dir.clone(),
                prefix: prefix.into(),
                candidates,
            });
        }
        runs.pop().ok_or_else(|| self.no_such_run(prefix))
    }

    /// The run with this id, if there is one.
    pub fn info(&self, run: Hash) -> Result<Option<RunInfo>, Error> {
        self.read(|it| it.index.get(&keys::id(run))?.map(|number| it.numbered(number)).transpose())
    }

    /// The run as a binary log. It ends where `run` says, whatever has been appended since. This and the next two
    /// fail with [`Error::Removed`] for a run that has been pruned or erased.
    pub fn bytes(&self, run: &RunInfo) -> Result<Vec<u8>, Error> {
        let read = self.read(|snapshot| {
            let row = snapshot.kept_row_of(run)?.filter(|row| row.size >= run.size);
            row.map(|row| snapshot.log(run.number, &row, run.size)).transpose()
        });
        let read = read?.filter(|&(_, head)| head == run.head);
        read.map(|(bytes, _)| bytes).ok_or_else(|| self.no_such_run(run.id))
    }

    /// The first bytes of the run's log, which hold at least its header.
    pub fn start_of(&self, run: &RunInfo) -> Result<Vec<u8>, Error> {
        let read =
            self.read(|it| it.kept_row_of(run)?.map(|row| it.payload(row.start)).transpose());
        read?.ok_or_else(|| self.no_such_run(run.id))
    }

    /// The records of the append that extended the run from the head `before`, if one did.
    pub fn appended(&self, run: &RunInfo, before: Hash) -> Result<Option<Vec<u8>>, Error> {
        self.read(|snapshot| {
            snapshot.kept_row_of(run)?;
            snapshot.appended(run, before)
        })
    }

    /// The journal's size just after it was last restored, if it ever was.
    pub fn restored(&self) -> Option<Restored> {
        *self.restored.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Why the journal takes no more writes, once one has failed or it has moved.
    pub fn failure(&self) -> Option<Error> {
        let stopped = |cause| Error::Stopped { dir: self.dir.clone(), cause };
        self.check_not_fenced().err().or_else(|| self.writer.failed().map(stopped))
    }

    /// The runs that pass `filter`, in the order opened or its reverse.
    pub fn list(&self, filter: &Filter) -> Result<Vec<RunInfo>, Error> {
        self.read(|snapshot| snapshot.list(filter))
    }

    /// How many runs there are, sealed or not.
    pub fn count(&self) -> u64 {
        self.counters().runs
    }

    /// The newest commit. Note it elsewhere, and [`check`](Self::check) can later prove that
    /// nothing up to it has changed.
    pub fn head(&self) -> Position {
        self.counters().position()
    }

    /// The journal's head as of a commit, if it has come that far.
    pub fn position(&self, commit: u64) -> Result<Option<Position>, Error> {
        let head = (commit <= self.head().commit).then(|| self.read(|it| it.commit_hash(commit)));
        Ok(head.transpose()?.map(|head| Position { commit, head }))
    }

    /// The journal's folder, as it was given.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// How many of its commits release 0.1 wrote. They come first.
    pub fn format_1_commits(&self) -> u64 {
        self.counters().format_1_commits
    }

    pub(crate) fn counters(&self) -> Counters {
        self.store.snapshot().index.counters
    }

    /// Reads the journal as of its last durable commit.
    pub(crate) fn read<T>(
        &self,
        work: impl FnOnce(&Snapshot) -> Result<T, StoreError>,
    ) -> Result<T, Error> {
        self.guarded(|| work(&self.store.snapshot()))
    }

    pub(crate) fn guarded<T>(
        &self,
        work: impl FnOnce() -> Result<T, StoreError>,
    ) -> Result<T, Error> {
        database::catch_store_panic(work).map_err(|error| error.at(&self.dir))
    }

    pub(crate) fn write(&self, request: Request) -> Result<Answer, Error> {
        self.check_not_fenced()?;
        let mut answers = self.wait(self.writer.submit(vec![Ok(request)], None))?;
        Ok(answers.pop().expect("the writer answers every request"))
    }

    pub(crate) fn try_write(
        &self,
        request: Result<Request, InvalidWrite>,
    ) -> Result<Result<Stored, InvalidWrite>, Error> {
        request.map_or_else(|refused| Ok(Err(refused)), |request| self.write(request))
    }

    fn wait(&self, answers: Receiver<Reply>) -> Result<Vec<Answer>, Error> {
        let stopped = |_| Error::Stopped { dir: self.dir.clone(), cause: self.writer.failure() };
        answers.recv().map_err(stopped)?.map_err(|cause| self.not_leader(cause))
    }

    fn no_such_run(&self, prefix: impl ToString) -> Error {
        Error::NoSuchRun { dir: self.dir.clone(), prefix: prefix.to_string() }
    }
}

impl fmt::Debug for Journal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Journal").field("dir", &self.dir).finish_non_exhaustive()
    }
}
