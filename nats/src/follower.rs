//! Adds the stream's new commits to a standby's journal.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use reprise_journal::Journal;

use crate::commit_stream::{CommitStream, End};
use crate::scan::FEW_MESSAGES;
use crate::spans::Spans;
use crate::{Error, Result};

/// Commits share an fsync up to this size.
const BATCH_BYTES: usize = 1 << 20;
/// How often it looks for a new removal.
const REMOVAL_PAUSE: Duration = Duration::from_millis(100);
/// The pause after a removal could not be finished. One that rewrites commits of format 1 has to wait for the leader's
/// record of that.
const REMOVAL_RETRY: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(crate) struct Follower {
    /// An end of the stream that the journal has reached.
    reached: Option<End>,
}

impl Follower {
    /// Brings the journal up to `end`.
    pub(crate) async fn catch_up(
        &mut self,
        stream: &CommitStream,
        journal: &Arc<Journal>,
        end: End,
    ) -> Result<()> {
        let connection = &stream.connection;
        let mut head = journal.head();
        let Some(last) = end.at.filter(|last| last.commit > head.commit) else { return Ok(()) };
        let is_still_valid = |reached: &End| {
            let is_same_stream = reached.extent.created == end.extent.created;
            is_same_stream && reached.at == Some(head) && !reached.is_within_span
        };
        let first = match self.reached.take().filter(is_still_valid) {
            Some(reached) => (reached.extent.last + 1).max(end.extent.first),
            None => connection.promptly(stream.find_after(head.commit, end.extent)).await?,
        };
        let is_short = end.extent.last.saturating_sub(first) < FEW_MESSAGES;
        let mut spans = Spans::start(stream, first..=end.extent.last, None).await?;
        while head.commit < last.commit {
            let mut batch = Vec::new();
            while head.commit < last.commit && batch.len() < BATCH_BYTES {
                let next = spans.after(head.commit);
                let (bytes, until) = match is_short {
                    true => connection.promptly(next).await?,
                    false => connection.unless_broken(next).await?,
                };
                batch.extend(bytes);
                head = until;
            }
            let journal = Arc::clone(journal);
            let name = stream.name();
            let add = move || match journal.follow(&name, &batch) {
                Err(reprise_journal::Error::BadBackup { .. }) => {
                    Err(Error::Forked { stream: name, commit: last.commit })
                }
                added => Ok(added?),
            };
            connection.blocking(add).await?;
        }
        self.reached = Some(end);
        Ok(())
    }
}

/// Carries the leader's erasures and prunings out in a standby's files, for ever.
pub(crate) async fn finish_removals(journal: &Arc<Journal>) -> Infallible {
    loop {
        let mut pause = REMOVAL_PAUSE;
        if journal.finished_removals() < journal.removals() {
            let journal = Arc::clone(journal);
            let finished = tokio::task::spawn_blocking(move || journal.finish_removals()).await;
            if let Ok(Err(cause)) = finished {
                pause = REMOVAL_RETRY;
                if !matches!(cause, reprise_journal::Error::NotLeader { .. }) {
                    tracing::warn!(%cause, "an erasure or a pruning has yet to reach this standby's files");
                }
            }
        }
        tokio::time::sleep(pause).await;
    }
}
