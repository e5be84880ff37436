//! The replay page. A [`Replay`] holds every state of a run, as the rules compute it; [`page`] puts
//! one into a single HTML file, whose script only draws.
//!
//! ```
//! use reprise_core::{Registry, Seed, simulate::Simulation};
//! use reprise_viewer::{Replay, page};
//!
//! let registry = Registry::builtin()?;
//! let log = Simulation::new(registry.latest("duel")?, Seed([7; 32])).play(0)?;
//! let replay = Replay::of(reprise_verifier::judge(log.into(), &registry), &registry);
//! assert!(page::offline(&replay)?.starts_with("<!doctype html>"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod bundle;
mod diff;
mod drawings;
mod exact_numbers;
mod frames;
mod games;
pub mod page;
mod patch_encoder;
mod real_time;
mod replay;
mod shell;

pub use bundle::BundleError;
pub use replay::Replay;
