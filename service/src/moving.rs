//! The steps of a planned move to another machine, each with its entry in the audit trail. No service runs meanwhile.

use reprise_journal::{Extras, Journal, system};

use crate::audit::{self, Entry};
use crate::error::Result;
use crate::key::Key;

/// Refuses a reason that the audit trail cannot take.
pub fn check_reason(reason: Option<&str>) -> Result<()> {
    audit::checked_reason(reason).map(drop)
}

/// Records the move as the journal's last commit, and [fences](Journal::fence) it. A journal that is fenced already
/// stays as it is, so a backup that has failed can be made again.
pub fn begin(journal: &Journal, reason: Option<&str>) -> Result<()> {
    if journal.is_fenced() {
        return Ok(());
    }
    journal.finish_removals()?;
    record(journal, "begin_move", reason)?;
    Ok(journal.fence()?)
}

/// Records in the restored journal that the move has arrived.
pub fn finish(journal: &Journal, reason: Option<&str>) -> Result<()> {
    record(journal, "finish_move", reason)
}

/// Lets the journal that was left behind take writes again.
pub fn cancel(journal: &Journal, reason: Option<&str>) -> Result<()> {
    check_reason(reason)?;
    journal.unfence()?;
    record(journal, "cancel_move", reason)
}

fn record(journal: &Journal, action: &str, reason: Option<&str>) -> Result<()> {
    let mut extras = Extras::default();
    Entry::at(system::now(), &Key::command_line(), action).add_to(journal, reason, &mut extras)?;
    journal.apply(extras)??;
    Ok(())
}
