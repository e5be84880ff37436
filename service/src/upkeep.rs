//! Long work that no request waits for. It is apart from the [sweeper](crate::sweeper), so that it delays no deadline.

use crate::error::Result;
use crate::requests::{pruning, seasons};
use crate::service::Service;

type Job = fn(&Service) -> Result<()>;

/// Finishes what a kill has cut short, and prunes the logs that are past [`Settings::retention`](crate::Settings::retention).
pub fn keep_up(service: &Service) {
    let finish_removals = |service: &Service| Ok(service.journal().finish_removals()?);
    let check_merges = |service: &Service| Ok(service.journal().check_merges()?);
    let jobs: [(&str, Job); 4] = [
        ("finishing an erasure or a pruning", finish_removals),
        ("carrying ratings into a new season", seasons::finish_carrying),
        ("pruning", pruning::apply_retention),
        ("merging the journal's files", check_merges),
    ];
    for (job, work) in jobs {
        if let Err(error) = work(service) {
            tracing::warn!(
                job,
                code = error.code,
                "work in the background has failed, and will be tried again"
            );
        }
    }
}
