//! The one thread that writes. Whatever queues up during an fsync shares the next.

use std::io;
use std::iter::Peekable;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, OnceLock, PoisonError, RwLock};
use std::thread::{self, JoinHandle};

use crate::error::StoreError;
use crate::group::{Answer, Group};
use crate::replica::Writes;
use crate::request::Request;
use crate::store::Store;
use crate::{InvalidWrite, database, system};

/// A group takes no further job once it is this large, and an import is cut into jobs of this
/// size. It bounds memory.
pub(crate) const GROUP_BYTES: usize = 1 << 20;
/// A large job reaches the writer in pieces of this size, so that one is indexed while the next is encoded.
const PIECE_BYTES: usize = 32 << 10;
/// Jobs in a group, and jobs that can wait before a caller blocks.
const JOBS: usize = 1024;

/// Requests for one commit. One that failed validation earlier is kept as its error, so that the answers stay
/// in order.
pub(crate) type Requests = Vec<Result<Request, InvalidWrite>>;

/// The answers to a job's requests, or else why this process may not write.
pub(crate) type Reply = Result<Vec<Answer>, String>;

pub(crate) struct Job {
    pub(crate) requests: Requests,
    /// Its further pieces, which the writer waits for.
    pub(crate) more: Option<Receiver<Requests>>,
    pub(crate) reply: SyncSender<Reply>,
}

pub(crate) struct Writer {
    running: Option<(SyncSender<Job>, JoinHandle<()>)>,
    failure: Arc<OnceLock<String>>,
    writes: Arc<RwLock<Writes>>,
}

impl Writer {
    pub(crate) fn start(store: Arc<Store>, writes: Writes) -> io::Result<Self> {
        let (queue, jobs) = mpsc::sync_channel(JOBS);
        let failure = Arc::new(OnceLock::new());
        let writes = Arc::new(RwLock::new(writes));
        let thread = thread::Builder::new().name("journal writer".to_owned()).spawn({
            let failure = Arc::clone(&failure);
            let writes = Arc::clone(&writes);
            move || serve(&store, &jobs, &writes, &failure)
        })?;
        Ok(Self { running: Some((queue, thread)), failure, writes })
    }

    pub(crate) fn writes(&self) -> Writes {
        self.writes.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) fn set_writes(&self, writes: Writes) {
        *self.writes.write().unwrap_or_else(PoisonError::into_inner) = writes;
    }

    /// Queues as many of `all` as fill a group. If the writer has stopped, the receiver closes without answers.
    pub(crate) fn submit_job(
        &self,
        all: &mut Peekable<impl Iterator<Item = Result<Request, InvalidWrite>>>,
    ) -> Receiver<Reply> {
        let (first, mut size) = next_piece(all);
        let (pieces, more) = all.peek().map(|_| mpsc::channel()).unzip();
        let answers = self.submit(first, more);
        while let Some(pieces) = pieces.as_ref().filter(|_| size < GROUP_BYTES)
            && all.peek().is_some()
        {
            let (piece, added) = next_piece(all);
            size += added;
            pieces.send(piece).ok();
        }
        answers
    }

    /// Queues a job, of which `more` has any further pieces.
    pub(crate) fn submit(
        &self,
        requests: Requests,
        more: Option<Receiver<Requests>>,
    ) -> Receiver<Reply> {
        let (reply, answers) = mpsc::sync_channel(1);
        if let Some((queue, _)) = &self.running {
            queue.send(Job { requests, more, reply }).ok();
        }
        answers
    }

    /// Makes every later write fail with this cause.
    pub(crate) fn stop(&mut self, cause: String) {
        self.failure.get_or_init(|| cause);
        self.join();
    }

    fn join(&mut self) {
        if let Some((queue, thread)) = self.running.take() {
            drop(queue);
            thread.join().ok();
        }
    }

    pub(crate) fn failed(&self) -> Option<String> {
        self.failure.get().cloned()
    }

    /// Why a job got no answers.
    pub(crate) fn failure(&self) -> String {
        self.failed().unwrap_or_else(|| "the writer has ended".to_owned())
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.join();
    }
}

/// Takes requests until they fill a piece, and gives their size too.
fn next_piece(all: &mut impl Iterator<Item = Result<Request, InvalidWrite>>) -> (Requests, usize) {
    let mut requests = Vec::new();
    let mut size = 0;
    while size < PIECE_BYTES
        && let Some(request) = all.next()
    {
        size += request.as_ref().map_or(0, Request::size);
        requests.push(request);
    }
    (requests, size)
}

/// Serves until the queue closes or a commit fails. After a failed write or fsync nothing says
/// what is on the disk, and only the recovery of a new open can tell.
pub(crate) fn serve(
    store: &Arc<Store>,
    jobs: &Receiver<Job>,
    writes: &RwLock<Writes>,
    failure: &OnceLock<String>,
) {
    while let Ok(first) = jobs.recv() {
        // These outlive a failure, so that its cause is set before any caller wakes.
        let mut replies = Vec::new();
        let mut answers = Vec::new();
        let writes = writes.read().unwrap_or_else(PoisonError::into_inner).clone();
        let committed = database::catch_store_panic(|| -> Result<_, StoreError> {
            let _guard = store.pause_writes();
            store.close_if_full()?;
            let mut group = Group::new(store, system::now());
            for job in [first].into_iter().chain(jobs.try_iter()).take(JOBS) {
                replies.push(job.reply);
                let pieces = [job.requests].into_iter().chain(job.more.into_iter().flatten());
                let taken = pieces.flatten().map(|request| match request {
                    Ok(request) => group.take(request),
                    Err(refused) => Ok(Err(refused)),
                });
                answers.push(taken.collect::<Result<_, _>>()?);
                if group.size() >= GROUP_BYTES {
                    break;
                }
            }
            group.commit(&writes)
        });
        let agreed = match committed {
            Ok(agreed) => agreed,
            Err(error) => {
                failure.get_or_init(|| error.to_string());
                return;
            }
        };
        for (reply, answers) in replies.into_iter().zip(answers) {
            reply.send(agreed.clone().map(|()| answers)).ok();
        }
    }
}
