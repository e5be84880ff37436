//! Signs, in a log alone, that a program played a run: [`following_bot`] and [`inhuman_inputs`].
//!
//! A finding is evidence for a moderator, and never a verdict. Every threshold prefers to miss a
//! cheat than to accuse an honest player. `docs/automation.md` has the rules and their error rates.

mod agreement;
mod buttons;
mod commands;
mod finding;
mod following;
mod plans;
mod sampler;
mod streak;
mod stretch;

pub use agreement::Counts;
pub use buttons::inhuman_inputs;
pub use finding::Finding;
pub use following::{agreement_with_bot, following_bot};
pub use streak::Streak;
