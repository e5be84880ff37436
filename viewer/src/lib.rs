//! The replay page. A [`Replay`] holds every state of a run, as the rules compute it; [`page`] puts
//! one into a single HTML file, whose script only draws.
//!
//! ```
//! use reprise_core::{Registry, Seed, simulate::Simulation};
//! use reprise_viewer::{Replay, page};
//!
//! let registry = Registry::builtin()?;
//! let log = Simulation::new(registry.latest("duel")?, Seed([7; 32])).play(0)?;
//! let film = Replay::of(reprise_verifier::judge(log.into(), &registry), &registry);
//! assert!(page::offline(&film)?.starts_with("<!doctype html>"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod camera;
mod film;
pub mod page;
mod reel;

pub use film::Replay;
