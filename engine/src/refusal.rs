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
}
