//! The kernel of Reprise: the [`Game`] trait, random streams, the canonical encoding, the log with
//! its hash chain, and the code that records ([`Recorder`]) and replays ([`Replayer`]) a run.
//!
//! Nothing here sees a clock, a file, a socket or the order of a hash map, so the same log
//! gives the same hashes on every machine. It knows no game by name. Programs depend on
//! `reprise-core`, which re-exports all of this.

mod actor;
mod cancellation;
mod chained_run;
pub mod codec;
pub mod content;
pub mod description;
mod difficulty;
mod drawing;
pub mod erased;
mod game;
mod hash;
mod identity;
pub mod json;
pub mod ladder;
pub mod limits;
pub mod log;
pub mod notation;
mod panic;
mod payload;
mod position;
mod random;
pub mod real_time;
mod recorder;
mod refusal;
mod replayer;
mod ruleset;
mod run;
pub mod simulate;
mod sink;
pub mod spelling;
pub mod stats;
pub mod visibility;

pub use actor::{Actor, Actors};
pub use cancellation::Cancellation;
pub use chained_run::ChainedRun;
pub use description::Description;
pub use difficulty::{Difficulties, Difficulty};
pub use drawing::DrawingFile;
pub use game::{Battle, Game, Schemas, Start, VerifiedRun};
pub use hash::{Domain, Hash, HexError, Seed};
pub use identity::Identity;
pub use log::Unsupported;
pub use panic::{Panic, catch_panic, quiet_caught_panics};
pub use payload::Part;
pub use position::Position;
pub use random::Stream;
pub use recorder::Recorder;
pub use refusal::Refusal;
pub use replayer::{ReplayError, Replayer};
pub use ruleset::Ruleset;
pub use run::Run;
pub use schemars;
pub use sink::{Change, Draw, Frame, Observer, Silent, Sink};
