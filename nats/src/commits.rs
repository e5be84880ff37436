//! The stream of commits, read as a backup.

use std::io::{self, Cursor, Read};
use std::sync::Arc;

use reprise_journal::{Backup, Position};
use tokio::runtime::Runtime;

use crate::commit_stream::{CommitStream, Extent};
use crate::connection::{Connection, patiently};
use crate::seal::Seal;
use crate::spans::{Spans, Survey};
use crate::{Broker, Error, Result, part};

/// The commits that a service has published, as the bytes of a backup for
/// [`restore`](reprise_journal::restore), which checks every hash. It ends at the last commit that could be
/// restored when it was opened. If the stream has lost its oldest messages, it reads as an incremental
/// backup.
pub struct Commits {
    name: String,
    ready: Cursor<Vec<u8>>,
    at: Position,
    until: Position,
    left_out: u64,
    source: Source,
    spans: Spans,
    runtime: Runtime,
}

struct Source {
    broker: Broker,
    seal: Option<Seal>,
}

impl Source {
    async fn open(&self, connection: Connection) -> Result<(CommitStream, Extent)> {
        let name = self.broker.stream("commits");
        let stream = connection.streams().find(&name).await?;
        let stream = stream.ok_or(Error::NoCommits { stream: name })?;
        let connection = Arc::new(connection);
        let stream = CommitStream { connection, stream, seal: self.seal.clone() };
        stream.extent().await.map(|extent| (stream, extent))
    }

    /// The commits that can be restored, the stream's last commit, and a reader at the start.
    async fn begin(&self, connection: Connection) -> Result<(Backup, Position, Spans)> {
        let (stream, extent) = self.open(connection).await?;
        let last = stream.end(extent).await?.at.filter(|last| last.commit > 0);
        let last = last.ok_or_else(|| Error::NoCommits { stream: stream.name() })?;
        let sequences = extent.first..=extent.last;
        let survey = Survey::make(&stream, sequences.clone());
        let mut survey = stream.connection.unless_broken(survey).await?;
        let range = Backup::new(survey.start(last), survey.restorable(last));
        if range.until.commit <= range.since.commit {
            return Err(Error::NoCommits { stream: stream.name() });
        }
        Ok((range, last, Spans::start(&stream, sequences, Some(survey)).await?))
    }

    /// Goes on after commit `at`, on a new connection.
    async fn resume(
        &self,
        connection: Connection,
        at: u64,
    ) -> Result<((Vec<u8>, Position), Spans)> {
        let (stream, extent) = self.open(connection).await?;
        let sequences = stream.find_after(at, extent).await?..=extent.last;
        let mut spans = Spans::start(&stream, sequences, None).await?;
        spans.after(at).await.map(|next| (next, spans))
    }
}

impl Commits {
    /// Connects, and finds the stream's first and last commit. `secret` is the service's token secret.
    pub fn open(broker: &Broker, secret: Option<&str>) -> Result<Self> {
        let runtime = crate::runtime()?;
        let source = Source { broker: broker.clone(), seal: secret.map(part::seal) };
        let (range, last, spans) = runtime.block_on(patiently(broker, |it| source.begin(it)))?;
        Ok(Self {
            name: format!("the NATS stream {}", broker.stream("commits")),
            ready: Cursor::new(range.start()),
            at: range.since,
            until: range.until,
            left_out: last.commit - range.until.commit,
            source,
            spans,
            runtime,
        })
    }

    /// What to call it in a message.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many of the stream's newest commits it leaves out. They lack payloads, and the service stopped before it
    /// had published the record of that erasure or pruning.
    pub fn left_out(&self) -> u64 {
        self.left_out
    }

    fn next(&mut self) -> Result<(Vec<u8>, Position)> {
        let Self { source, spans, runtime, at, .. } = self;
        runtime.block_on(async {
            match spans.after(at.commit).await {
                Err(Error::Server { .. }) => {
                    let resume = |connection| source.resume(connection, at.commit);
                    let (next, resumed) = patiently(&source.broker, resume).await?;
                    *spans = resumed;
                    Ok(next)
                }
                next => next,
            }
        })
    }
}

impl Read for Commits {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.ready.position() == self.ready.get_ref().len() as u64
            && self.at.commit < self.until.commit
        {
            let (bytes, until) = self.next().map_err(io::Error::other)?;
            self.ready = Cursor::new(bytes);
            self.at = until;
        }
        self.ready.read(buffer)
    }
}
