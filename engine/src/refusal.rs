//! Why the rules turn down a setup or a command.

use std::fmt::Display;

/// A refusal: a stable code for programs, and a message with the numbers for people.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Refusal {
    /// A snake-case word that never changes, such as `not_enough_gold`.
    pub code: &'static str,
    /// What was wrong.
    pub message: String,
}

impl Refusal {
    /// A refusal with this code and message.
    #[cold]
    pub fn new(code: &'static str, message: impl Display) -> Self {
        Self { code, message: message.to_string() }
    }

    /// The refusal to show a player a game that [has no view](crate::Ruleset::has_view).
    pub fn no_view() -> Self {
        let message = "the game has no `view`, so it cannot be refereed or shown to a player: its \
                       state may hold secrets";
        Self::new("no_view", message)
    }
}
