//! Maintenance of the journal: checks, backups, restores, and the salvage of a damaged journal.

mod backup;
mod check;
mod new_journal;
mod restore;
mod salvage;

pub use backup::{Backup, copy_backup};
pub use check::Checked;
pub use restore::{OpenRuns, restore, restore_with};
pub use salvage::{Loss, Salvaged, salvage};
