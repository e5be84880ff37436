//! Finds attempts on one seed that copy an earlier one, by the states that they pass through.
//!
//! A [`Fingerprint`] holds a run's states, and how surprising each of its choices is. An [`Index`] holds the
//! attempts on one seed and setup, and says how much of an earlier attempt's rare play a later one repeats.
//! `docs/similarity.md` has the method, its measured error rates and its limits.
//!
//! ```
//! use reprise_core::{Hash, Registry, Seed, simulate::Simulation};
//! use reprise_verifier::similarity::{Fingerprint, Index};
//!
//! let registry = Registry::builtin()?;
//! let ruleset = registry.latest("tactics")?;
//! let log = Simulation::new(ruleset, Seed([7; 32])).play(0)?;
//!
//! let mut index = Index::new(ruleset, &log.header);
//! let fingerprint = Fingerprint::of(&log.into(), ruleset).ok_or("the log does not play")?;
//! let original = index.add(Hash::of("author", b"ann"), fingerprint.clone());
//! let copy = index.add(Hash::of("author", b"bob"), fingerprint);
//!
//! assert!(!index.compare(original).is_copy);
//! assert!(index.compare(copy).is_copy);
//! assert_eq!(index.compare(copy).nearest, Some(original));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agreement;
mod comparison;
mod counters;
mod digest;
mod fingerprint;
mod index;
mod overlap;
mod path;
mod reading;
mod scores;
mod surprise;
mod visitors;

pub use comparison::Comparison;
pub use fingerprint::Fingerprint;
pub use index::Index;
