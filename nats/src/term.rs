//! The time from one claim of the lead until that is lost or given up.

use std::convert::Infallible;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use reprise_core::Registry;
use reprise_journal::{Journal, NewCommit, Replica};
use tokio::runtime::Handle;
use tokio::sync::{Mutex, mpsc};
use tokio::task::JoinSet;

use crate::connection::Connection;
use crate::erasure::Eraser;
use crate::lease::Lease;
use crate::node::{Lead, Node};
use crate::streams::WATCH;
use crate::tunnels::{Tunnel, Tunnels};
use crate::writer::Writer;
use crate::{Progress, Result, part};

/// How often a leader makes sure that the stream still ends where it has left it.
const CHECK_INTERVAL: Duration = Duration::from_millis(500);

/// This process leads. Each commit of its journal goes to the stream first.
pub struct Term {
    node: Arc<Node>,
    publisher: Arc<Publisher>,
    _keeping: JoinSet<()>,
}

struct Publisher {
    writer: Mutex<Writer>,
    lease: Arc<Lease>,
    /// The journal holds its publisher, so these must not hold the journal.
    journal: Weak<Journal>,
    progress: Weak<Progress>,
    runtime: Handle,
}

impl Term {
    /// Fills the stream with the commits that it lacks, and then lets the journal take writes.
    pub(crate) async fn begin(
        node: &Arc<Node>,
        registry: &Registry,
        mut writer: Writer,
    ) -> Result<Self> {
        let lease = Arc::clone(&writer.lease);
        node.set_lead(Some(Lead { lease: Some(Arc::clone(&lease)), service: None }));
        while writer.at != node.journal.head() {
            node.progress.set_commit(writer.at.commit);
            writer.append(&node.journal).await?;
        }
        node.progress.set_commit(writer.at.commit);
        node.progress.set_up(true);
        let publisher = Arc::new(Publisher {
            writer: Mutex::new(writer),
            lease,
            journal: Arc::downgrade(&node.journal),
            progress: Arc::downgrade(&node.progress),
            runtime: Handle::current(),
        });
        node.journal.lead(Arc::clone(&publisher) as Arc<dyn Replica>);
        let mut keeping = JoinSet::new();
        keeping.spawn(keep_until_lost(Arc::clone(node), registry.clone(), Arc::clone(&publisher)));
        Ok(Self { node: Arc::clone(node), publisher, _keeping: keeping })
    }

    /// Gives the standbys the private files of the journal's folder, if they have changed. A failure ends the term.
    pub async fn share_files(&self) {
        let publisher = &self.publisher;
        publisher.publish(async |writer| share_files(writer, &self.node.journal).await).await.ok();
    }

    /// Begins to take the connections that standbys pass on. `local_key` is the service's key for commands on its
    /// own machine, which theirs may use too.
    pub fn take_requests(&self, local_key: &str) -> mpsc::Receiver<Tunnel> {
        let (tunnels, accepted) = Tunnels::new();
        let service = Some((Arc::new(tunnels), local_key.to_owned()));
        self.node.set_lead(Some(Lead { lease: Some(Arc::clone(&self.publisher.lease)), service }));
        accepted
    }

    /// Completes once the lead is lost.
    pub async fn ended(&self) {
        self.publisher.lease.ended().await;
    }

    /// Tells the standbys that one of them can take over at once.
    pub async fn resign(self) {
        let resign = async |writer: &mut Writer| {
            writer.claim.has_resigned = true;
            writer.claim.files = self.node.journal.files_for_standbys()?;
            writer.publish_claim().await
        };
        self.publisher.publish(resign).await.ok();
    }
}

impl Drop for Term {
    fn drop(&mut self) {
        self.publisher.lease.end("this process has given up the lead".to_owned());
        self.node.set_lead(None);
    }
}

impl Publisher {
    /// After a failure nobody knows where the stream ends, so that ends the term. The next election finds out.
    async fn publish(
        &self,
        work: impl AsyncFnOnce(&mut Writer) -> Result<()>,
    ) -> std::result::Result<(), String> {
        let mut writer = self.writer.lock().await;
        self.lease.check()?;
        let published = work(&mut writer).await.map_err(|error| error.to_string());
        published.inspect_err(|cause| self.lease.end(cause.clone()))
    }
}

impl Replica for Publisher {
    fn check(&self) -> std::result::Result<(), String> {
        self.lease.check()
    }

    fn store(&self, commit: NewCommit) -> std::result::Result<(), String> {
        self.lease.check()?;
        let journal = self.journal.upgrade().ok_or("the journal is closing")?;
        self.runtime.block_on(self.publish(async |writer| {
            if commit.has_new_key {
                share_files(writer, &journal).await?;
            }
            writer.add(commit, journal.finished_removals()).await
        }))?;
        self.progress.upgrade().inspect(|progress| progress.set_commit(commit.until.commit));
        Ok(())
    }
}

async fn share_files(writer: &mut Writer, journal: &Journal) -> Result<()> {
    let files = journal.files_for_standbys()?;
    if files == writer.claim.files {
        return Ok(());
    }
    writer.claim.files = files;
    writer.publish_claim().await
}

async fn keep_until_lost(node: Arc<Node>, registry: Registry, publisher: Arc<Publisher>) {
    let lease = &publisher.lease;
    tokio::select! {
        Err(error) = keep(&node, &registry, &publisher.writer) => lease.end(error.to_string()),
        _ = lease.ended() => {}
    }
    node.progress.set_up(false);
    let cause = lease.ended().await;
    tracing::warn!(cause, "this service has lost the lead");
}

/// A leader's work in the background: it renews its lease, carries erasures out and watches the stream's settings. It
/// ends when the lead is lost.
pub(crate) async fn keep(
    node: &Node,
    registry: &Registry,
    writer: &Mutex<Writer>,
) -> Result<Infallible> {
    let Node { broker, progress, stream_seal: seal, .. } = node;
    let eraser = Eraser { broker, seal, registry, progress, writer };
    let connection = Arc::clone(&writer.lock().await.stream.connection);
    tokio::select! {
        lost = connection.unless_broken(renew(writer)) => lost,
        never = eraser.run() => match never {},
        never = watch_settings(&connection) => match never {},
    }
}

/// A failure here is no reason to give up the lead.
async fn watch_settings(connection: &Connection) -> Infallible {
    loop {
        tokio::time::sleep(WATCH).await;
        connection.streams().watch(&[part::config(&connection.broker)]).await.ok();
    }
}

async fn renew(writer: &Mutex<Writer>) -> Result<Infallible> {
    let stream = writer.lock().await.stream.clone();
    loop {
        tokio::time::sleep(CHECK_INTERVAL).await;
        let before = writer.lock().await.sequence;
        let asked_at = Instant::now();
        let extent = stream.connection.promptly(stream.extent()).await?;
        let mut writer = writer.lock().await;
        if !(before.max(extent.first)..=writer.sequence).contains(&extent.last) {
            return Err(stream.failed("the stream is not as this service left it"));
        }
        writer.lease.renew(asked_at);
        if extent.first > writer.claimed_at {
            // An operator has trimmed the stream.
            writer.publish_claim().await?;
        }
    }
}
