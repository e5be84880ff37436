//! One service's process as the others on its stream know it. It answers their calls.

use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};

use futures_util::{StreamExt, stream};
use reprise_journal::{Journal, Membership, system};
use tokio::task::JoinSet;

use crate::calls::{self, Answer, Call, EVERYONE, State};
use crate::claim::Id;
use crate::connection::Connection;
use crate::lease::Lease;
use crate::seal::Seal;
use crate::tunnels::Tunnels;
use crate::{Broker, Progress, Result, part};

pub(crate) struct Node {
    pub(crate) broker: Broker,
    pub(crate) journal: Arc<Journal>,
    pub(crate) progress: Arc<Progress>,
    pub(crate) stream_seal: Seal,
    pub(crate) call_seal: Seal,
    pub(crate) process: Id,
    /// As in [`Claim`](crate::claim::Claim).
    pub(crate) is_alone: bool,
    membership: Mutex<Option<Membership>>,
    lead: Mutex<Option<Lead>>,
    /// The task that answers on the newest connection.
    answering: Mutex<JoinSet<()>>,
}

/// What a leader offers to its standbys.
#[derive(Clone)]
pub(crate) struct Lead {
    /// A leader that goes on alone needs none.
    pub(crate) lease: Option<Arc<Lease>>,
    /// Once it takes requests: its tunnels, and the key for commands on its machine.
    pub(crate) service: Option<(Arc<Tunnels>, String)>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A replica of such a cluster can stop following its leader after a partition, and still be called current.
fn warn_of_old_cluster(connection: &Connection) {
    static WARNING: Once = Once::new();
    if connection.streams().is_cluster && !connection.client.is_server_compatible(2, 10, 0) {
        WARNING.call_once(|| {
            tracing::warn!("a cluster of NATS 2.9 may not recover from a partition; upgrade it");
        });
    }
}

impl Node {
    pub(crate) fn new(
        broker: Broker,
        secret: &str,
        journal: Arc<Journal>,
        is_alone: bool,
    ) -> Result<Arc<Self>> {
        Ok(Arc::new(Self {
            broker,
            progress: Arc::new(Progress::new(Arc::clone(&journal))),
            stream_seal: part::seal(secret),
            call_seal: calls::seal(secret),
            process: system::random_bytes()?,
            is_alone,
            membership: Mutex::new(journal.membership()?),
            lead: Mutex::default(),
            answering: Mutex::default(),
            journal,
        }))
    }

    pub(crate) fn membership(&self) -> Option<Membership> {
        *lock(&self.membership)
    }

    /// Changes the journal's membership durably, or gives it one.
    pub(crate) fn update_membership(
        &self,
        change: impl FnOnce(&mut Membership),
    ) -> Result<Membership> {
        let mut stored = lock(&self.membership);
        let mut changed = stored.map_or_else(Membership::new, Ok)?;
        change(&mut changed);
        if *stored != Some(changed) {
            self.journal.set_membership(changed)?;
            *stored = Some(changed);
        }
        Ok(changed)
    }

    pub(crate) fn set_lead(&self, lead: Option<Lead>) {
        *lock(&self.lead) = lead;
    }

    /// Opens a connection, and answers calls on it. The one before it is answered until then, so a standby does not
    /// take this process for gone.
    pub(crate) async fn connect(self: &Arc<Self>) -> Result<Arc<Connection>> {
        let connection = Arc::new(Connection::open(&self.broker).await?);
        warn_of_old_cluster(&connection);
        let subscribe = async |process| {
            let calls = connection.client.subscribe(calls::subject(&self.broker, process)).await;
            calls.map_err(|error| self.broker.failed(error))
        };
        let mut calls = stream::select(subscribe(self.process).await?, subscribe(EVERYONE).await?);
        let node = Arc::downgrade(self);
        let answering = Arc::clone(&connection);
        let mut task = JoinSet::new();
        task.spawn(async move {
            while let Some((message, node)) = calls.next().await.zip(node.upgrade()) {
                let connection = Arc::clone(&answering);
                tokio::spawn(async move {
                    let work = |call| node.answer(&connection, call);
                    calls::answer(&connection, &node.call_seal, message, work).await
                });
            }
        });
        *lock(&self.answering) = task;
        Ok(connection)
    }

    async fn answer(&self, connection: &Connection, call: Call) -> Option<Answer> {
        let lead = lock(&self.lead).clone();
        match (call, lead) {
            (Call::Ping { is_standby }, lead) => Some(self.answer_ping(is_standby, lead)),
            (Call::FindLaterTerm { term }, _) => {
                self.membership().filter(|it| it.term > term).map(|_| Answer::Found)
            }
            (Call::FindPeer { process }, _) => {
                let is_peer = |it: &Membership| it.is_shared && process != self.process;
                self.membership().filter(is_peer).map(|_| Answer::Found)
            }
            (call, Some(Lead { service: Some((tunnels, _)), .. })) => {
                Some(tunnels.answer(connection, call).await.unwrap_or(Answer::Closed))
            }
            _ => Some(Answer::Closed),
        }
    }

    fn answer_ping(&self, is_standby: bool, lead: Option<Lead>) -> Answer {
        if is_standby && !self.is_alone {
            // A failure is the disk's, and the next commit will meet it too.
            self.update_membership(|membership| membership.is_shared = true).ok();
        }
        let is_valid = |lead: &Lead| lead.lease.as_ref().is_none_or(|lease| lease.check().is_ok());
        Answer::State(match lead.filter(is_valid).map(|lead| lead.service) {
            None => State::Waiting { commit: self.journal.head().commit },
            Some(None) => State::Starting,
            Some(Some((tunnels, local_key))) => {
                tunnels.close_idle();
                State::Leading { local_key }
            }
        })
    }
}
