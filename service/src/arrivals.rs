//! The commands and logs that have arrived and have not been dealt with. They can wait in a queue, and a
//! module can take seconds over one. That time is the service's own, so no run may time out because of it.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use reprise_core::{Hash, codec};
use reprise_journal::{RunInfo, system};
use serde::{Deserialize, Serialize};

/// The file in the journal's folder that lists the logs which a stop has cut off.
const FILE: &str = "interrupted";
/// For how long after the next start those can be sent again, in milliseconds.
const TIME_TO_SEND_AGAIN: u64 = 5 * 60_000;

/// What has arrived.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Request {
    /// A command for the run whose id begins with these lower-case digits.
    Command(String),
    /// A log, with the run of its token. The backend's could be of any ticket, until it has been read.
    Log(Option<Hash>),
}

#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    request: Request,
    /// In Unix milliseconds.
    time: u64,
    /// The hash of a log's body, once all of it has come.
    body: Option<Hash>,
}

impl Entry {
    /// Whether it may be for `run`, and came before `deadline`.
    fn is_in_time(&self, run: &RunInfo, is_ticket: bool, deadline: u64) -> bool {
        self.time < deadline
            && match &self.request {
                Request::Command(prefix) => !is_ticket && run.id.to_string().starts_with(prefix),
                Request::Log(id) => is_ticket && id.is_none_or(|id| id == run.id),
            }
    }
}

#[derive(Default)]
struct Waiting {
    entries: HashMap<u64, Entry>,
    next_number: u64,
    /// The logs that the last stop cut off. They count as waiting until `send_again_by`.
    interrupted: Vec<Entry>,
    send_again_by: u64,
}

impl Waiting {
    fn interrupted(&self, now: u64) -> &[Entry] {
        if now < self.send_again_by { &self.interrupted } else { &[] }
    }

    fn all(&self, now: u64) -> impl Iterator<Item = &Entry> {
        self.entries.values().chain(self.interrupted(now))
    }
}

pub(crate) struct Arrivals {
    waiting: Arc<Mutex<Waiting>>,
    file: PathBuf,
}

/// A request that the service has yet to deal with. Until this is dropped, its run does not time out.
pub struct Arrival {
    waiting: Arc<Mutex<Waiting>>,
    number: u64,
}

fn lock(waiting: &Mutex<Waiting>) -> MutexGuard<'_, Waiting> {
    waiting.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Arrivals {
    pub(crate) fn load(journal: &Path, now: u64) -> io::Result<Self> {
        let file = journal.join(FILE);
        let damaged = |error| {
            let advice =
                "delete it, and the submissions that the last stop cut off will count as late";
            io::Error::other(format!("{}: {error}; {advice}", file.display()))
        };
        let interrupted = match std::fs::read(&file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            bytes => codec::decode(&bytes?).map_err(damaged)?,
        };
        let waiting =
            Waiting { interrupted, send_again_by: now + TIME_TO_SEND_AGAIN, ..Waiting::default() };
        Ok(Self { waiting: Arc::new(Mutex::new(waiting)), file })
    }

    pub(crate) fn add(&self, request: Request, time: u64) -> Arrival {
        let mut waiting = lock(&self.waiting);
        let number = waiting.next_number;
        waiting.next_number += 1;
        waiting.entries.insert(number, Entry { request, time, body: None });
        Arrival { waiting: Arc::clone(&self.waiting), number }
    }

    /// Whether a request for this run came before `deadline`, and has yet to be dealt with.
    pub(crate) fn has_before(
        &self,
        run: &RunInfo,
        is_ticket: bool,
        deadline: u64,
        now: u64,
    ) -> bool {
        lock(&self.waiting).all(now).any(|entry| entry.is_in_time(run, is_ticket, deadline))
    }

    /// Writes down the whole logs that a stop at the time `now` cuts off.
    pub(crate) fn save(&self, now: u64) -> io::Result<()> {
        let waiting = lock(&self.waiting);
        let logs: Vec<_> = waiting.all(now).filter(|entry| entry.body.is_some()).collect();
        if logs.is_empty() && waiting.interrupted.is_empty() {
            return Ok(());
        }
        system::write_secret(&self.file, &codec::encode(&logs).map_err(io::Error::other)?)
    }
}

impl Arrival {
    /// Takes note that a log's `body` has come whole, and moves the arrival later by the `time` that its client
    /// took to send it. If the last stop cut off this very body, its first arrival counts.
    pub fn complete(&self, body: &[u8], time: Duration) {
        let body = Some(Hash::of("reprise service 1 body", body));
        let mut waiting = lock(&self.waiting);
        let Some(mut entry) = waiting.entries.remove(&self.number) else { return };
        entry.body = body;
        entry.time += time.as_millis() as u64;
        let earlier = waiting.interrupted(entry.time).iter().filter(|earlier| earlier.body == body);
        entry.time = earlier.map(|earlier| earlier.time).fold(entry.time, u64::min);
        waiting.entries.insert(self.number, entry);
    }

    /// In Unix milliseconds.
    pub(crate) fn time(&self) -> u64 {
        lock(&self.waiting).entries.get(&self.number).map_or(u64::MAX, |entry| entry.time)
    }
}

impl Drop for Arrival {
    fn drop(&mut self) {
        lock(&self.waiting).entries.remove(&self.number);
    }
}
