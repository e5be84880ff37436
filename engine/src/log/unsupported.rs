//! The error for a log that this build cannot play.

use super::FORMAT;
use crate::Hash;

/// Something that a log needs and this build lacks. It is never a sign of cheating.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Unsupported {
    #[error("the log is in format {0}, and this build reads format {FORMAT}")]
    Format(u64),
    #[error("this build has no ruleset `{name}`; {hint}")]
    Ruleset { name: String, hint: String },
    #[error("this build has no version {version} of `{name}`; it has {known}")]
    Version { name: String, version: u32, known: String },
    #[error(
        "the log was played with content {content:.12} of `{name}` {version}, and this build has \
         {known:.12}"
    )]
    Content { name: String, version: u32, content: Hash, known: Hash },
    #[error("the stored games cannot be listed: {0}")]
    Store(String),
    #[error("the stored game `{name}` cannot be used: {cause}")]
    Unavailable { name: String, cause: String },
}

impl Unsupported {
    /// A stable word for what is lacking.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Format(_) => "unknown_format",
            Self::Ruleset { .. } => "unknown_ruleset",
            Self::Version { .. } => "unknown_version",
            Self::Content { .. } => "unknown_content",
            Self::Store(_) | Self::Unavailable { .. } => "game_unavailable",
        }
    }
}
