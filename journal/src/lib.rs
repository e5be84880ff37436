//! The append-only store of runs. It checks chains and limits, and never sees a game's rules.
//!
//! A call that writes returns only once its work has been through an fsync, and a call that reads
//! shows nothing earlier. `docs/journal.md` gives the promises and the layout.
//!
//! ```
//! use reprise_core::{Registry, Seed, log::binary, simulate::Simulation};
//! use reprise_journal::Journal;
//!
//! let log = Simulation::new(Registry::builtin()?.latest("duel")?, Seed([7; 32])).play(0)?;
//! let folder = tempfile::tempdir()?;
//! let journal = Journal::open_or_create(folder.path())?;
//! for answer in journal.import(std::slice::from_ref(&log))? {
//!     answer?;
//! }
//! let run = journal.find(&log.header.id().to_string())?;
//! assert_eq!(journal.bytes(&run)?, binary::write(&log));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod actions;
mod block;
mod commit;
mod database;
mod encoding;
mod error;
mod extras;
mod fence;
mod folder;
mod format_1;
mod format_1_removal;
mod group;
mod head;
mod heads;
mod ids;
mod index;
mod invalid_write;
mod journal;
mod judgement;
mod key_value;
mod keys;
mod location;
mod maintenance;
mod membership;
mod migration;
mod moving;
mod noted_head;
mod notes;
mod owner;
mod part;
mod person;
mod piece;
mod place;
mod random;
mod rankings;
mod raw_scan;
mod rebuild;
mod record;
mod removal;
mod replica;
mod replication;
mod request;
mod restored;
mod run;
mod store;
pub mod system;
#[cfg(test)]
mod tests;
mod verdicts;
mod writer;

pub use actions::Action;
pub use database::is_store_panic;
pub use error::Error;
pub use extras::{Extras, NewAction, OwnedNote};
pub use folder::is_journal_folder;
pub use heads::is_of_format_1;
pub use ids::{ActionId, PersonId};
pub use invalid_write::InvalidWrite;
pub use journal::Journal;
pub use judgement::Judgement;
pub use key_value::{Count, End, Note};
pub use maintenance::{
    Backup, Checked, Loss, OpenRuns, Salvaged, copy_backup, restore, restore_with, salvage,
};
pub use membership::Membership;
pub use moving::Files;
pub use owner::{Owner, Removal, RemovalCause, Removed};
pub use place::Place;
pub use rankings::{Ranked, Ranking};
pub use record::PublicKey;
pub use replica::{NewCommit, Replica};
pub use reprise_engine::Position;
pub use restored::Restored;
pub use run::{ERASED_NAME, Filter, Origin, RunInfo, Stored};
pub use store::EVIDENCE_QUOTA;
pub use verdicts::{FeedEntry, NewRejection, Rejection};

/// The version of a journal's folder, and of its backups.
const FORMAT: u32 = 2;
