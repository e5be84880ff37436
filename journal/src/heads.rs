//! What a head tells by itself.

use reprise_engine::Hash;

use crate::commit::Format;

/// Whether this is the hash of a commit of format 1. An erasure can rewrite such a commit, so its hash proves what
/// it holds only together with a later record.
pub fn is_of_format_1(head: Hash) -> bool {
    Format::of(head) == Format::One
}
