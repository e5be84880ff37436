//! The log of a run: a header, its events and a seal. `docs/format.md` gives every byte.

pub mod text;

pub use reprise_engine::log::*;
