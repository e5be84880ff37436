//! One of the services that share a stream of commits. One of them leads, and the others are its standbys.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use reprise_core::Registry;
use reprise_journal::Journal;
use tokio::io::DuplexStream;
use tokio::runtime::Handle;
use tokio::sync::{Mutex, watch};
use tokio::task::JoinSet;

use crate::commit_stream::CommitStream;
use crate::connection::{RETRY, patiently};
use crate::election::Election;
use crate::eligibility::Standing;
use crate::liveness::Route;
use crate::node::Node;
use crate::spans::Spans;
use crate::{Broker, Error, Progress, Result, Term, follower, part, tunnels};

/// A reader can meet a gap while an erasure is replacing spans, so one is believed only after this many tries.
const GAP_TRIES: u32 = 4;

/// A journal's part in a stream. Its clones are the same member.
#[derive(Clone)]
pub struct Member {
    node: Arc<Node>,
    registry: Registry,
    election: Arc<Mutex<Election>>,
    route: watch::Receiver<Option<Route>>,
    runtime: Handle,
}

/// Refuses to let a service make a new journal, unless NATS says that it could start the stream or follow it. Such a
/// journal would stand in the way of a restore. `is_alone` is for a [`Mirror`](crate::Mirror), which follows nobody.
pub async fn check_new_journal(broker: &Broker, secret: &str, is_alone: bool) -> Result<()> {
    let seal = part::seal(secret);
    let look = async |connection| {
        let stream = CommitStream::open(Arc::new(connection), &seal).await?;
        let end = stream.end(stream.extent().await?).await?;
        let claim = stream.claim(end.claim).await?;
        let claim = claim.as_ref().filter(|_| !is_alone);
        let stream_end = end.at.map_or(0, |at| at.commit);
        let standing = Standing {
            head: 0,
            stream_end,
            restored_at: None,
            membership: None,
            claim,
            has_led: false,
            leaders_head: None,
        };
        standing
            .admit()
            .map_err(|_| Error::OtherHistory { stream: stream.name(), commit: stream_end })?;
        if stream_end > 0 {
            // A stream that has been trimmed lacks the first commit.
            Spans::start(&stream, end.extent.first..=end.extent.last, None).await?.after(0).await?;
        }
        Ok(())
    };
    patiently(broker, look).await
}

impl Member {
    /// `secret` is the service's token secret. The work runs on `runtime`, which should have no other, since a leader
    /// that is late to renew its lease loses the lead. With `registry` it reads the logs that wait for workers, to find
    /// those of erased runs.
    pub fn new(
        broker: Broker,
        secret: &str,
        journal: Arc<Journal>,
        registry: Registry,
        runtime: Handle,
    ) -> Result<Self> {
        let node = Node::new(broker, secret, journal, false)?;
        let (found, route) = watch::channel(None);
        let election = Arc::new(Mutex::new(Election::new(Arc::clone(&node), found)));
        Ok(Self { node, registry, election, route, runtime })
    }

    /// Its progress, for metrics.
    pub fn progress(&self) -> Arc<Progress> {
        Arc::clone(&self.node.progress)
    }

    /// Follows the stream until this process can lead it, through any outage. No service may run on the journal
    /// meanwhile.
    pub async fn lead(&self) -> Result<Term> {
        let member = self.clone();
        let mut task = JoinSet::new();
        let work = async move {
            tokio::select! {
                term = member.elect() => term,
                never = follower::finish_removals(&member.node.journal) => match never {},
            }
        };
        task.spawn_on(work, &self.runtime);
        task.join_all().await.remove(0)
    }

    async fn elect(&self) -> Result<Term> {
        let progress = &self.node.progress;
        let mut election = self.election.lock().await;
        let mut last_warning = String::new();
        let mut gaps = 0;
        loop {
            let error = match election.run().await {
                Ok(writer) => match Term::begin(&self.node, &self.registry, writer).await {
                    Ok(term) => return Ok(term),
                    Err(error) => error,
                },
                Err(error) => error,
            };
            self.node.set_lead(None);
            let was_up = progress.set_up(false);
            gaps = if matches!(error, Error::Gap { .. }) && !was_up { gaps + 1 } else { 0 };
            match error {
                Error::Server { .. } => {}
                Error::Gap { .. } if gaps < GAP_TRIES => {}
                // What has worked before is an operator's to mend, and no reason to end every service.
                Error::Setting(_) | Error::Denied { .. } if progress.has_been_up() => {}
                _ => return Err(error),
            }
            let cause = error.to_string();
            if was_up || cause != last_warning {
                tracing::warn!(cause, "the stream of commits cannot be used");
            }
            last_warning = cause;
            tokio::time::sleep(RETRY).await;
        }
    }

    /// Whether this is a standby that has caught up once, and whose leader takes requests.
    pub fn is_ready(&self) -> bool {
        self.node.progress.has_been_up() && self.route.borrow().is_some()
    }

    /// Completes once it [is ready](Self::is_ready).
    pub async fn ready(&self) {
        while !self.is_ready() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }

    /// A connection to the leader for the client at `peer`, and the leader's key for commands on its own machine.
    pub async fn connect(&self, peer: IpAddr) -> Option<(DuplexStream, String)> {
        let mut route = self.route.clone();
        let Route { caller, local_key } = route.borrow().clone()?;
        // Each start of a service has a key of its own.
        let key = local_key.clone();
        let is_gone =
            move |route: &Option<Route>| route.as_ref().is_none_or(|it| it.local_key != key);
        let leader_is_gone = async move { drop(route.wait_for(is_gone).await) };
        Some((tunnels::open(caller, peer, leader_is_gone).await?, local_key))
    }
}
