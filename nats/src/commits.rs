//! The stream of commits, read as a backup.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use async_nats::jetstream::stream::Stream;
use reprise_journal::{Backup, Position};
use tokio::runtime::Runtime;

use crate::connection::Connection;
use crate::part::{self, Span};
use crate::scan::{Content, Scan, Stored};
use crate::{Broker, Result};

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
    spans: Spans,
    runtime: Runtime,
}

struct Spans {
    connection: Connection,
    stream: Stream,
    scan: Scan,
    /// The newest whole replacement of each span that has one, by the commit before it.
    replacements: BTreeMap<u64, Stored>,
}

/// What the headers of the whole stream say.
#[derive(Default)]
struct Survey {
    /// Where the first span that is no replacement begins.
    first: Option<Position>,
    replacements: BTreeMap<u64, Stored>,
    /// The spans that lack payloads.
    lacking: Vec<Span>,
}

impl Survey {
    async fn make(connection: &Connection, stream: &Stream, last_sequence: u64) -> Result<Self> {
        let mut survey = Self::default();
        let mut scan = Scan::start(connection, stream, last_sequence, Content::Headers).await?;
        while let Some(stored) = scan.next(connection).await? {
            let span = stored.span;
            if !stored.is_whole {
                continue;
            }
            survey.lacking.extend((span.needs > 0).then_some(span));
            if span.is_replacement() {
                survey.replacements.insert(span.since.commit, stored);
            } else {
                survey.first.get_or_insert(span.since);
            }
        }
        Ok(survey)
    }

    /// Where the commits begin. A trimmed stream can still have replacements of spans from long before that.
    fn start(&self, end: Position) -> Position {
        let replacements = self.replacements.values().rev().map(|stored| stored.span);
        let extend = |start, span: Span| if span.until == start { span.since } else { start };
        replacements.fold(self.first.unwrap_or(end), extend)
    }

    /// The last position up to which a record accounts for every missing payload.
    fn restorable(&mut self, end: Position) -> Position {
        self.lacking.sort_by_key(|span| Reverse(span.since.commit));
        self.lacking.iter().fold(end, |until, span| {
            let is_unaccounted = span.since.commit < until.commit && span.needs > until.commit;
            if is_unaccounted { span.since } else { until }
        })
    }
}

impl Commits {
    /// Connects, and finds the stream's first and last commit.
    pub fn open(broker: &Broker) -> Result<Self> {
        let runtime = crate::runtime()?;
        let name = broker.stream("commits");
        let open = async {
            let connection = Connection::open(broker).await?;
            let missing = |error| broker.failed(format_args!("no stream {name}: {error}"));
            let stream = connection.jetstream.get_stream(&name).await.map_err(missing)?;
            let empty = || broker.failed(format_args!("{name} has no commits"));
            let end = part::end(&connection, &stream).await?;
            let last = end.at.filter(|last| last.commit > 0).ok_or_else(empty)?;
            let survey = Survey::make(&connection, &stream, end.sequence);
            let mut survey = connection.unless_broken(survey).await?;
            let since = survey.start(last);
            let until = Some(survey.restorable(last)).filter(|until| until.commit > since.commit);
            let until = until.ok_or_else(|| {
                broker.failed(format_args!(
                    "{name} has no commit that can be restored: its first ones lack logs, \
                     and it has yet to get the record of their erasure or pruning"
                ))
            })?;
            let scan = Scan::start(&connection, &stream, end.sequence, Content::Everything).await?;
            let spans = Spans { connection, stream, scan, replacements: survey.replacements };
            Result::Ok((Backup::new(since, until), last, spans))
        };
        let (range, last, spans) = runtime.block_on(open)?;
        Ok(Self {
            name: format!("the NATS stream {name}"),
            ready: Cursor::new(range.start()),
            at: range.since,
            until: range.until,
            left_out: last.commit - range.until.commit,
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
}

impl Read for Commits {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.ready.position() == self.ready.get_ref().len() as u64
            && self.at.commit < self.until.commit
        {
            let next =
                self.runtime.block_on(self.spans.after(self.at)).map_err(io::Error::other)?;
            let Some(next) = next.filter(|next| next.span.since == self.at) else {
                let gap = format!("it lacks the commit after {}", self.at.commit);
                return Err(io::Error::other(gap));
            };
            self.ready = Cursor::new(next.bytes);
            self.at = next.span.until;
        }
        self.ready.read(buffer)
    }
}

impl Spans {
    /// The first whole span that begins at `at` or later.
    async fn after(&mut self, at: Position) -> Result<Option<Stored>> {
        let Self { connection, stream, scan, replacements } = self;
        let next = async {
            if let Some(mut stored) = replacements.remove(&at.commit) {
                for &number in &stored.messages {
                    let message = stream.get_raw_message(number).await.map_err(|error| {
                        connection.broker.failed(format_args!("message {number}: {error}"))
                    })?;
                    stored.bytes.extend(message.payload);
                }
                return Ok(Some(stored));
            }
            while let Some(stored) = scan.next(connection).await? {
                let span = stored.span;
                let has_commits = stored.is_whole && !span.is_empty();
                if has_commits && !span.is_replacement() && span.since.commit >= at.commit {
                    return Ok(Some(stored));
                }
            }
            Ok(None)
        };
        connection.unless_broken(next).await
    }
}
