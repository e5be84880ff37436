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

mod commit;
mod database;
mod derive;
mod encoding;
mod error;
mod extras;
mod folder;
mod group;
mod head;
mod index;
mod invalid_write;
mod journal;
mod judgement;
mod keys;
mod maintenance;
mod notes;
mod pack;
mod part;
mod reader;
mod record;
mod request;
mod restored;
mod run;
mod store;
pub mod system;
#[cfg(test)]
mod tests;
mod verdicts;
mod writer;

pub use database::is_store_panic;
pub use error::Error;
pub use extras::Extras;
pub use folder::is_journal_folder;
pub use group::EVIDENCE_QUOTA;
pub use invalid_write::InvalidWrite;
pub use journal::Journal;
pub use judgement::Judgement;
pub use maintenance::{Backup, Checked, Loss, Salvaged, copy_backup, restore, salvage};
pub use notes::{End, Note};
pub use record::PublicKey;
pub use reprise_engine::Position;
pub use restored::Restored;
pub use run::{Filter, Origin, RunInfo, Stored};
pub use verdicts::{NewRejection, Rejection, VerdictEntry};
