//! Reads spans from the journal, and adds them to the stream of commits.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Instant;

use async_nats::jetstream::message::PublishMessage;
use bytes::Bytes;
use reprise_journal::{Journal, NewCommit, Position, Removal, RemovalCause, is_of_format_1};

use crate::Result;
use crate::claim::Claim;
use crate::commit_stream::{CommitStream, End};
use crate::lease::Lease;
use crate::part::{Part, Span};
use crate::seal::Seal;

/// A new span takes no further commit once it is this large. Any span is sent in parts of at most this size.
pub(crate) const PART_BYTES: usize = 512 << 10;

/// A span as the journal has it now.
pub(crate) struct Fresh {
    pub(crate) span: Span,
    pub(crate) bytes: Bytes,
    pub(crate) has_format_1: bool,
}

impl Fresh {
    /// The commits after `since`, up to commit `last` or until they have `enough` bytes.
    pub(crate) fn read(
        journal: &Journal,
        since: Position,
        last: u64,
        enough: usize,
    ) -> Result<Self> {
        let without = journal.finished_removals();
        let mut bytes = Vec::new();
        let mut until = since;
        let mut has_format_1 = false;
        while until.commit < last && bytes.len() < enough {
            let (commit, next) = journal.commit_after(until)?;
            bytes.extend(commit);
            has_format_1 |= is_of_format_1(next.head);
            until = next;
        }
        let span = Span { since, until, without, needs: 0, end: None };
        Ok(Self { span, bytes: bytes.into(), has_format_1 })
    }
}

/// The commits that removals have changed, and that have yet to be published.
#[derive(Default)]
struct Changed {
    /// How many removals have been looked at.
    seen: u64,
    ranges: Vec<(RangeInclusive<u64>, Removal)>,
}

impl Changed {
    /// The [`Span::needs`] of a span that has just been read. Spans must come in order.
    fn needs(&mut self, journal: &Journal, fresh: &Fresh) -> Result<u64> {
        let Span { since, until, .. } = fresh.span;
        while let Some(removal) = journal.removal(self.seen + 1)? {
            if removal.commit > since.commit {
                let ranges = journal.commits_changed_by(&removal)?;
                self.ranges.extend(ranges.into_iter().map(|range| (range, removal)));
            }
            self.seen += 1;
        }
        self.ranges.retain(|(range, _)| *range.end() > since.commit);
        let within = self.ranges.iter().filter(|(range, _)| *range.start() <= until.commit);
        // A rewritten commit of format 1 also needs the record of its new hash, which comes after the erasure's.
        let needs = within.map(|(_, removal)| match removal.cause {
            RemovalCause::Erasure if fresh.has_format_1 => journal.head().commit,
            _ => removal.commit,
        });
        Ok(needs.max().unwrap_or(0))
    }
}

/// The end of the stream, as this service has left it.
pub(crate) struct Writer {
    pub(crate) stream: CommitStream,
    seal: Seal,
    pub(crate) lease: Arc<Lease>,
    pub(crate) sequence: u64,
    /// Whether the message with that sequence number is known to be in the stream.
    has_last_message: bool,
    pub(crate) at: Position,
    /// As in [`Part`].
    pub(crate) erased: u64,
    /// The leader's claim, and the sequence number of its message.
    pub(crate) claim: Claim,
    pub(crate) claimed_at: u64,
    /// No span in the stream needs a later commit than this.
    needs: u64,
    changed: Changed,
}

impl Writer {
    /// Claims the lead. It fails unless the stream still ends at `end`.
    pub(crate) async fn claim(
        stream: &CommitStream,
        seal: &Seal,
        journal: &Journal,
        end: End,
        claim: Claim,
    ) -> Result<Self> {
        let no_start = || stream.failed("the journal has no start");
        let mut writer = Self {
            stream: stream.clone(),
            seal: seal.clone(),
            lease: Arc::new(Lease::new()),
            sequence: end.extent.last,
            has_last_message: end.has_last_message,
            at: end.at.or(journal.position(0)?).ok_or_else(no_start)?,
            erased: end.erased,
            claim,
            claimed_at: 0,
            needs: journal.head().commit,
            changed: Changed::default(),
        };
        writer.publish_claim().await.map(|()| writer)
    }

    /// Publishes the claim as it is now, always in one message.
    pub(crate) async fn publish_claim(&mut self) -> Result<()> {
        let bytes =
            postcard::to_allocvec(&self.claim).map_err(|error| self.stream.failed(error))?;
        self.claimed_at = self.sequence + 1;
        self.publish_part(Span::empty(self.at), (1, 1), &bytes).await
    }

    /// Publishes a commit that the journal does not have yet. `without` is as in [`Span`].
    pub(crate) async fn add(&mut self, commit: NewCommit<'_>, without: u64) -> Result<()> {
        if commit.since != self.at {
            return Err(self.stream.failed("the stream does not end where the journal does"));
        }
        self.publish(Span { until: commit.until, without, ..Span::empty(self.at) }, commit.bytes)
            .await?;
        self.at = commit.until;
        Ok(())
    }

    /// Publishes the journal's next commits, and returns their size.
    pub(crate) async fn append(&mut self, journal: &Arc<Journal>) -> Result<usize> {
        let journal = Arc::clone(journal);
        let since = self.at;
        let mut changed = std::mem::take(&mut self.changed);
        let read = self.stream.connection.blocking(move || {
            let mut fresh = Fresh::read(&journal, since, journal.head().commit, PART_BYTES)?;
            fresh.span.needs = changed.needs(&journal, &fresh)?;
            Ok((fresh, changed))
        });
        let (Fresh { span, bytes, .. }, changed) = read.await?;
        self.changed = changed;
        self.needs = self.needs.max(span.needs);
        self.publish(span, &bytes).await?;
        self.at = span.until;
        Ok(bytes.len())
    }

    /// Whether the stream has this commit, and can be restored to its very end.
    pub(crate) fn has_settled_after(&self, commit: u64) -> bool {
        self.at.commit >= commit.max(self.needs)
    }

    pub(crate) async fn replace(&mut self, fresh: &Fresh) -> Result<()> {
        self.publish(Span { end: Some(self.at), ..fresh.span }, &fresh.bytes).await
    }

    /// Notes in the stream, with a span of no commits, that the erasures up to this one are carried out.
    pub(crate) async fn note_erased(&mut self, erased: u64) -> Result<()> {
        self.erased = erased;
        self.publish(Span::empty(self.at), &[]).await
    }

    async fn publish(&mut self, span: Span, bytes: &[u8]) -> Result<()> {
        let part_bytes = PART_BYTES.min(self.stream.connection.client.max_payload() / 2).max(1);
        let of = bytes.len().div_ceil(part_bytes).max(1);
        for number in 1..=of {
            let part = &bytes[(number - 1) * part_bytes..bytes.len().min(number * part_bytes)];
            self.publish_part(span, (number, of), part).await?;
        }
        Ok(())
    }

    async fn publish_part(
        &mut self,
        span: Span,
        (number, of): (usize, usize),
        bytes: &[u8],
    ) -> Result<()> {
        let part = Part { span, number, of, erased: self.erased, claim: self.claimed_at };
        let (headers, body) = part.seal(&self.seal, bytes)?;
        let message = PublishMessage::build().headers(headers).payload(body.into());
        // NATS refuses the message if another writer has added to the stream, so two writers can never
        // interleave. NATS 2.9 ignores an expected sequence of 0 unless it is given for a subject.
        // The condition for a subject is checked before replication, and is there to spare old servers a refusal
        // after it, which can put their replicas out of step. It cannot hold if the last message has been deleted.
        let message = match self.sequence {
            0 => message.expected_last_subject_sequence(0),
            last if self.has_last_message => {
                message.expected_last_sequence(last).expected_last_subject_sequence(last)
            }
            last => message.expected_last_sequence(last),
        };
        let connection = &self.stream.connection;
        let asked_at = Instant::now();
        let stored = connection.store(connection.broker.subject("commits"), message);
        let sequence = connection.promptly(stored).await?;
        if sequence != self.sequence + 1 {
            return Err(self.stream.failed("the stream is not as this service left it"));
        }
        self.sequence = sequence;
        self.has_last_message = true;
        self.lease.renew(asked_at);
        Ok(())
    }
}
