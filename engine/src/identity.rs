//! The name, version and content hash by which a log names its rules.

use crate::Hash;

/// What identifies a ruleset. Every log's header holds these three values.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Identity {
    /// Such as `xiangqi`.
    pub name: String,
    /// The rules version. It must rise with every released change to how a log plays.
    pub version: u32,
    /// The hash of the content.
    pub content: Hash,
}

impl Identity {
    /// The identity of rules that have no content files.
    pub fn new(name: &str, version: u32) -> Self {
        Self { name: name.to_owned(), version, content: crate::content::Files::default().hash() }
    }

    /// Sets the hash of the game's content files. See [`Files::hash`](crate::content::Files::hash).
    pub fn with_content(self, content: Hash) -> Self {
        Self { content, ..self }
    }
}
