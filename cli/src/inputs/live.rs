//! Keeps the seeds of live refereed runs out of the files that commands write.

use super::Origin;
use crate::context::Context;
use crate::error::{Error, Result};

/// The option of every command that writes a run's seed or its hidden state.
#[derive(clap::Args, Default)]
#[group(skip)]
pub(crate) struct LiveRuns {
    /// Include refereed runs whose seed is still a secret, and write --out for its owner alone
    #[arg(long)]
    pub(crate) include_live: bool,
}

impl LiveRuns {
    /// Whether the log from `origin` must be left out.
    pub(crate) fn withholds(&self, origin: &Origin, context: &Context) -> Result<bool> {
        match origin.opened_run {
            Some(run) if !self.include_live => Ok(context.journal()?.is_withheld(run)?),
            _ => Ok(false),
        }
    }

    /// Refuses a log that must be left out.
    pub(crate) fn check(&self, origin: &Origin, context: &Context) -> Result<()> {
        match origin.opened_run {
            Some(run) if self.withholds(origin, context)? => Err(Error::usage(format_args!(
                "run {run:.12} or its challenge is live, so its seed is withheld; \
                 --include-live writes it all the same"
            ))),
            _ => Ok(()),
        }
    }
}
