//! Carries erasures out in the stream of commits. Each span that an erasure has changed is published again, and
//! only then are its old messages deleted, so the stream can be restored at every moment. Work that is cut short
//! begins again from the stream's headers, and skips the spans that are done.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use reprise_core::Registry;
use reprise_journal::{Journal, Position, Removal};
use tokio::sync::{Mutex, MutexGuard};

use crate::commit_stream::CommitStream;
use crate::connection::Connection;
use crate::part::Span;
use crate::progress::Progress;
use crate::scan::{Content, Scan, Stored};
use crate::seal::Seal;
use crate::writer::{Fresh, Writer};
use crate::{Broker, Result, queue_erasure};

/// How often it looks for a new erasure, or for the stream to have caught up.
const PAUSE: Duration = Duration::from_millis(50);
/// The pause after a failure. Each try makes the broker read the whole stream, so it doubles up to the second.
const RETRY: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(300)];

pub(crate) struct Eraser<'a> {
    pub(crate) broker: &'a Broker,
    pub(crate) seal: &'a Seal,
    pub(crate) registry: &'a Registry,
    pub(crate) progress: &'a Arc<Progress>,
    pub(crate) writer: &'a Mutex<Writer>,
}

/// What has to be done for the commits after one position.
#[derive(Default)]
struct Job {
    /// The commits to publish again, unless a replacement is there already.
    replace: Option<(Position, Position)>,
    /// The sequence numbers of the messages to delete after that.
    delete: Vec<u64>,
}

impl Eraser<'_> {
    /// Works for ever. It has connections of its own, so that what the broker refuses it never holds up new commits.
    pub(crate) async fn run(&self) -> Infallible {
        let mut retry = RETRY[0];
        loop {
            match self.erase_finished().await {
                Ok(()) => {
                    retry = RETRY[0];
                    tokio::time::sleep(PAUSE).await;
                }
                Err(cause) => {
                    tracing::warn!(%cause, "an erasure has yet to be carried out in NATS");
                    tokio::time::sleep(retry).await;
                    retry = RETRY[1].min(2 * retry);
                }
            }
        }
    }

    fn journal(&self) -> &Arc<Journal> {
        &self.progress.journal
    }

    /// Carries out all the erasures that the stream lacks, once the journal has finished them.
    async fn erase_finished(&self) -> Result<()> {
        let erasures = self.progress.pending_erasures()?;
        let finished = self.journal().finished_removals();
        let Some(&newest) = erasures.last().filter(|it| it.number <= finished) else {
            return Ok(());
        };
        let last_sequence = self.settled_after(newest.commit).await.sequence;
        let connection = Arc::new(Connection::open(self.broker).await?);
        let erase = async {
            let stream = CommitStream::open(Arc::clone(&connection), self.seal).await?;
            let journal = Arc::clone(self.journal());
            let changed = connection.blocking(move || Changed::by(&journal, &erasures)).await?;
            let jobs = plan(&stream, last_sequence, &changed, newest.number).await?;
            // A commit of format 1 is read with the help of its run's first commit, so that changes last.
            for job in jobs.into_values().rev() {
                if let Some((since, until)) = job.replace
                    && !self.replace(&connection, since, until, newest).await?
                {
                    return Ok(false);
                }
                for message in job.delete {
                    connection.delete(&stream.stream, message).await?;
                }
            }
            Ok(true)
        };
        if connection.unless_broken(erase).await? {
            queue_erasure::erase_runs(self.broker, self.journal(), self.registry).await?;
            self.writer.lock().await.note_erased(newest.number).await?;
            self.progress.set_erased(newest.number);
            tracing::info!(removal = newest.number, "erasures are carried out in NATS");
        }
        Ok(())
    }

    /// Publishes commits again. It returns `false` if the work has to begin again, with a newer erasure.
    async fn replace(
        &self,
        connection: &Connection,
        since: Position,
        until: Position,
        newest: Removal,
    ) -> Result<bool> {
        let journal = Arc::clone(self.journal());
        let read = move || Fresh::read(&journal, since, until.commit, usize::MAX);
        let mut fresh = connection.blocking(read).await?;
        // These bytes may lack what any removal so far lists, so the stream must first have all those records.
        fresh.span.needs = self.journal().head().commit;
        // A newer erasure may have rewritten a run's first commit here, while the stream has its later ones unchanged.
        if fresh.has_format_1 && self.progress.pending_erasures()?.last() != Some(&newest) {
            return Ok(false);
        }
        self.settled_after(fresh.span.needs).await.replace(&fresh).await.map(|()| true)
    }

    async fn settled_after(&self, commit: u64) -> MutexGuard<'_, Writer> {
        loop {
            let writer = self.writer.lock().await;
            if writer.has_settled_after(commit) {
                return writer;
            }
            drop(writer);
            tokio::time::sleep(PAUSE).await;
        }
    }
}

/// The commits that some erasures have changed: the last of each range by its first. No two overlap.
struct Changed(BTreeMap<u64, u64>);

impl Changed {
    fn by(journal: &Journal, erasures: &[Removal]) -> Result<Self> {
        let mut ranges = Vec::new();
        for erasure in erasures {
            let changed = journal.commits_changed_by(erasure)?;
            ranges.extend(changed.into_iter().map(RangeInclusive::into_inner));
        }
        Ok(Self(joined(ranges).into_iter().collect()))
    }

    fn touches(&self, span: &Span) -> bool {
        let before_end = self.0.range(..=span.until.commit).next_back();
        !span.is_empty() && before_end.is_some_and(|(_, &last)| last > span.since.commit)
    }
}

/// Pairs of a start and an end, in order, with those joined that have a number in common.
fn joined(mut ranges: Vec<(u64, u64)>) -> Vec<(u64, u64)> {
    ranges.sort_unstable();
    ranges.dedup_by(|(start, end), (_, earlier_end)| {
        let overlaps = start <= earlier_end;
        if overlaps {
            *earlier_end = *end.max(earlier_end);
        }
        overlaps
    });
    ranges
}

/// Finds the messages that may hold what the erasures up to number `newest` list, by the commit before their span.
async fn plan(
    stream: &CommitStream,
    last_sequence: u64,
    changed: &Changed,
    newest: u64,
) -> Result<BTreeMap<u64, Job>> {
    let mut jobs = BTreeMap::<u64, Job>::new();
    let sequences = stream.extent().await?.first..=last_sequence;
    let mut scan = Scan::start(stream, sequences, Content::Headers).await?;
    let mut reached = None::<Position>;
    // Where the spans that are no replacements leave off and go on, by the commit at which they leave off.
    let mut gaps = BTreeMap::<u64, (Position, Position)>::new();
    let mut replacements = Vec::new();
    while let Some(Stored { span, messages, is_whole, .. }) = scan.next().await? {
        if is_whole && span.is_replacement() {
            replacements.push(span);
        } else if is_whole {
            let gap = reached.replace(span.until).filter(|it| it.commit < span.since.commit);
            gaps.extend(gap.map(|start| (start.commit, (start, span.since))));
        }
        if changed.touches(&span) {
            let job = jobs.entry(span.since.commit).or_default();
            let is_stale = span.without < newest;
            if is_whole {
                job.replace = is_stale.then_some((span.since, span.until));
            }
            job.delete.extend(messages.into_iter().filter(|_| is_stale));
        }
    }
    // A broker that loses power can lose a replacement, and yet have deleted the old messages.
    replacements.iter().for_each(|span| cover(&mut gaps, span));
    for (commit, gap) in gaps {
        jobs.entry(commit).or_default().replace = Some(gap);
    }
    Ok(jobs)
}

/// Takes the commits of a replacement out of the gap that has them.
fn cover(gaps: &mut BTreeMap<u64, (Position, Position)>, span: &Span) {
    let around = gaps.range(..=span.since.commit).next_back().map(|(_, &gap)| gap);
    let Some((start, end)) = around.filter(|(_, end)| end.commit >= span.until.commit) else {
        return;
    };
    gaps.remove(&start.commit);
    let rest = [(start, span.since), (span.until, end)].into_iter();
    gaps.extend(rest.filter(|(start, end)| start != end).map(|gap| (gap.0.commit, gap)));
}
