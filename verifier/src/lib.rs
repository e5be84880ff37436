//! Plays logs again: to judge them, and to rebuild any state.
//!
//! This crate knows no store and no game by name. It finds rules in a
//! [`Registry`](reprise_core::Registry).
//!
//! ```
//! use reprise_core::{Registry, Seed, log::binary, simulate::Simulation};
//! use reprise_verifier::{Verdict, input, verify};
//!
//! let registry = Registry::builtin()?;
//! let log = Simulation::new(registry.latest("xiangqi")?, Seed([7; 32])).play(0)?;
//! let file = binary::write(&log);
//!
//! for entry in input::split(&file[..], &registry) {
//!     assert_eq!(verify(&entry?, &registry).report.verdict, Verdict::Verified);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod automation;
#[cfg(feature = "parallel")]
pub mod batch;
pub mod check;
pub mod custody;
pub mod diff;
pub mod ending;
pub mod explain;
pub mod fields;
pub mod golden;
pub mod impact;
pub mod input;
mod judge;
mod moment;
pub mod receipt;
pub mod remote;
mod report;
pub mod similarity;
mod state;
pub mod stats;
pub mod ticks;
pub mod trace;

pub use judge::{Judged, judge, verify};
pub use moment::{BadMoment, Moment, Point};
pub use report::{Assurance, Pace, Report, Severity, Unproved, Verdict};
pub use state::{State, StateError, effects, state_at};
