//! The crate that a game or a tool depends on. It re-exports all of `reprise-engine`, and adds the
//! [`Registry`] of games, the text form of a log, and the built-in games, each behind a feature.
//!
//! ```
//! use reprise_core::log::{Action, Header, binary};
//! use reprise_core::{Actor, Part, Recorder, Registry, Seed};
//! use serde_json::json;
//!
//! let registry = Registry::builtin()?;
//! let xiangqi = registry.latest("xiangqi")?;
//! let setup = xiangqi.from_json(Part::Setup, &json!({}))?;
//! let header = Header::new(xiangqi.identity(), Seed([7; 32]), vec!["ann".into(), "bo".into()], setup);
//!
//! let mut recorder = Recorder::start(xiangqi, header)?;
//! for (player, command) in [(0, json!({"move": "h2e2"})), (1, json!("resign"))] {
//!     let command = xiangqi.from_json(Part::Command, &command)?;
//!     recorder.record(Action::command(Actor::Player(player), &command))?;
//! }
//! assert_eq!(recorder.run().scores(), Some(vec![2, 0]));
//! assert!(binary::write(&recorder.finish()).starts_with(binary::MAGIC));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod content_pack;
mod game_file;
mod game_store;
pub mod games;
pub mod log;
mod registry;

pub use content_pack::ContentPack;
pub use game_file::{GameFileError, ModuleLoader};
pub use game_store::{GameInfo, GameStore};
pub use registry::Registry;
pub use reprise_engine::*;
