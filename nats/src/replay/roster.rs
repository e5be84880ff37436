//! Which workers a service has, and which of its requests they have yet to answer.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use reprise_core::Hash;
use tokio::sync::{OnceCell, oneshot};

use super::messages::{Presence, Reply, SILENT_ROUNDS};

/// How many tasks a worker may hold for each one that it can play at once. More would wait longer there than the
/// service takes to play them.
const TASKS_PER_JOB: usize = 4;

/// Time is counted in roll calls, and an answer counts as of the call that it names. So an old answer that somebody
/// publishes again keeps no worker and no request alive.
#[derive(Default)]
pub(super) struct Roster {
    round: u64,
    last_number: u64,
    is_closed: bool,
    workers: HashMap<String, Entry>,
    requests: HashMap<u64, Unanswered>,
}

struct Entry {
    heard_in: u64,
    jobs: usize,
    /// Each task holds a clone, so their number is the worker's load.
    worker: Arc<Worker>,
}

struct Unanswered {
    heard_in: u64,
    reply: oneshot::Sender<Reply>,
}

pub(super) struct Worker {
    pub(super) id: String,
    games: Mutex<HashMap<Hash, Arc<OnceCell<bool>>>>,
}

impl Worker {
    /// Whether it has loaded this game, once that is known.
    pub(super) fn has_game(&self, content: Hash) -> Arc<OnceCell<bool>> {
        let mut games = self.games.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(games.entry(content).or_default())
    }
}

impl Roster {
    /// Begins the next round, and gives up on the workers and requests of which nothing has been heard.
    pub(super) fn next_round(&mut self) -> u64 {
        self.round += 1;
        let oldest = self.oldest_round();
        self.workers.retain(|_, entry| entry.heard_in >= oldest);
        self.requests.retain(|_, request| request.heard_in >= oldest);
        self.round
    }

    fn oldest_round(&self) -> u64 {
        self.round.saturating_sub(SILENT_ROUNDS.into())
    }

    pub(super) fn hear(&mut self, Presence { worker: id, round, jobs, unanswered, .. }: Presence) {
        if round < self.oldest_round() {
            return;
        }
        let entry = self.workers.entry(id.clone()).or_insert_with(|| Entry {
            heard_in: round,
            jobs,
            worker: Arc::new(Worker { id, games: Mutex::default() }),
        });
        if round > entry.heard_in {
            entry.heard_in = round;
            entry.jobs = jobs;
        }
        for number in unanswered {
            self.requests.entry(number).and_modify(|it| it.heard_in = it.heard_in.max(round));
        }
    }

    /// Gives up on everything, because the connection has ended.
    pub(super) fn close(&mut self) {
        *self = Self { is_closed: true, ..Self::default() };
    }

    pub(super) fn is_empty(&self) -> bool {
        self.workers.is_empty()
    }

    /// How many workers take tasks.
    pub(super) fn count(&self) -> usize {
        self.workers.values().filter(|entry| entry.jobs > 0).count()
    }

    /// The least busy worker, unless all are full. It counts as busier until the result is dropped.
    pub(super) fn choose(&self) -> Option<Arc<Worker>> {
        let tasks = |entry: &Entry| Arc::strong_count(&entry.worker) - 1;
        let free = self.workers.values().filter(|it| tasks(it) / TASKS_PER_JOB < it.jobs);
        let best = free.min_by_key(|entry| tasks(entry) * 1000 / entry.jobs)?;
        Some(Arc::clone(&best.worker))
    }

    pub(super) fn new_number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }

    /// The number for a new request, and its reply. That fails once no worker claims to be working on it.
    pub(super) fn add_request(&mut self) -> Option<(u64, oneshot::Receiver<Reply>)> {
        if self.is_closed {
            return None;
        }
        let number = self.new_number();
        let (reply, receiver) = oneshot::channel();
        self.requests.insert(number, Unanswered { heard_in: self.round, reply });
        Some((number, receiver))
    }

    pub(super) fn answer(&mut self, number: u64, reply: Reply) {
        if let Some(request) = self.requests.remove(&number) {
            request.reply.send(reply).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::oneshot::error::TryRecvError;

    use super::*;

    fn presence(worker: &str, round: u64, jobs: usize, unanswered: &[u64]) -> Presence {
        let unanswered = unanswered.to_vec();
        Presence { worker: worker.to_owned(), round, settings: String::new(), jobs, unanswered }
    }

    #[test]
    fn a_repeated_answer_keeps_no_worker_or_request_alive() {
        let mut roster = Roster::default();
        let first = roster.next_round();
        let (lost, mut lost_reply) = roster.add_request().unwrap();
        let (slow, mut slow_reply) = roster.add_request().unwrap();
        for _ in 0..=SILENT_ROUNDS {
            let round = roster.next_round();
            roster.hear(presence("dead", first, 1, &[lost]));
            roster.hear(presence("alive", round, 1, &[slow]));
        }
        assert_eq!(roster.count(), 1);
        assert_eq!(roster.choose().unwrap().id, "alive");
        assert!(matches!(lost_reply.try_recv(), Err(TryRecvError::Closed)));
        assert!(matches!(slow_reply.try_recv(), Err(TryRecvError::Empty)));
    }

    #[test]
    fn workers_are_filled_in_proportion_to_their_jobs() {
        let mut roster = Roster::default();
        for (worker, jobs) in [("small", 1), ("large", 3), ("stopping", 0)] {
            roster.hear(presence(worker, 0, jobs, &[]));
        }
        let mut tasks: Vec<_> = std::iter::from_fn(|| roster.choose()).collect();
        assert_eq!(tasks.len(), 4 * TASKS_PER_JOB);
        assert_eq!(tasks[..8].iter().filter(|worker| worker.id == "small").count(), 2);
        let done = tasks.pop().unwrap().id.clone();
        assert_eq!(roster.choose().unwrap().id, done);
    }
}
