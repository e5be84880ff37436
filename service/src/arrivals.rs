//! The commands and logs that have arrived and have not been dealt with. They can wait in a queue, and a
//! module can take seconds over a log. That time is the service's own, so no run may time out because of it.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use reprise_core::{Hash, codec};
use reprise_journal::{RunInfo, system};
use serde::{Deserialize, Serialize};

/// The file in the journal's folder that lists the arrivals which a stop has cut off.
const FILE: &str = "interrupted";
/// For how long after the next start their tickets stay open, in milliseconds.
const TIME_TO_SEND_AGAIN: u64 = 5 * 60_000;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Entry {
    /// The run of a player's token. The backend's log could be of any ticket, until it has been read.
    run: Option<Hash>,
    /// In Unix milliseconds.
    time: u64,
}

impl Entry {
    /// Whether it may be for `run`, and came before `deadline`.
    fn is_in_time(&self, run: &RunInfo, is_ticket: bool, deadline: u64) -> bool {
        let may_be_for_run = match self.run {
            Some(id) => id == run.id,
            None => is_ticket && run.opened_at <= self.time,
        };
        may_be_for_run && self.time < deadline
    }
}

#[derive(Default)]
struct Waiting {
    entries: HashMap<u64, Entry>,
    next_number: u64,
}

pub(crate) struct Arrivals {
    waiting: Arc<Mutex<Waiting>>,
    /// Those that the last stop cut off.
    interrupted: Vec<Entry>,
    /// Until when they can be sent again.
    send_again_by: u64,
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
        let interrupted = match std::fs::read(&file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            bytes => codec::decode(&bytes?)
                .map_err(|error| io::Error::other(format!("{}: {error}", file.display())))?,
        };
        let send_again_by = now + TIME_TO_SEND_AGAIN;
        Ok(Self { waiting: Arc::default(), interrupted, send_again_by, file })
    }

    pub(crate) fn add(&self, run: Option<Hash>, time: u64) -> Arrival {
        let mut waiting = lock(&self.waiting);
        let number = waiting.next_number;
        waiting.next_number += 1;
        waiting.entries.insert(number, Entry { run, time });
        Arrival { waiting: Arc::clone(&self.waiting), number }
    }

    /// Whether a request for this run came before `deadline`, and has yet to be dealt with.
    pub(crate) fn has_before(&self, run: &RunInfo, is_ticket: bool, deadline: u64) -> bool {
        lock(&self.waiting).entries.values().any(|entry| entry.is_in_time(run, is_ticket, deadline))
    }

    /// When a ticket lapses. That is when it `expires`, unless the last stop cut off a log that came in time.
    pub(crate) fn lapse(&self, ticket: &RunInfo, expires: u64) -> u64 {
        let was_cut_off =
            self.interrupted.iter().any(|entry| entry.is_in_time(ticket, true, expires));
        if was_cut_off { expires.max(self.send_again_by) } else { expires }
    }

    /// Writes down the arrivals that a stop at the time `now` cuts off.
    pub(crate) fn save(&self, now: u64) -> io::Result<()> {
        let mut entries: Vec<Entry> = lock(&self.waiting).entries.values().copied().collect();
        if now < self.send_again_by {
            entries.extend(&self.interrupted);
        }
        if entries.is_empty() && self.interrupted.is_empty() {
            return Ok(());
        }
        system::write_secret(&self.file, &codec::encode(&entries).map_err(io::Error::other)?)
    }
}

impl Arrival {
    /// Moves the arrival later by the time that the client took to send its body.
    pub fn delay(&self, time: Duration) {
        if let Some(entry) = lock(&self.waiting).entries.get_mut(&self.number) {
            entry.time += time.as_millis() as u64;
        }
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
