//! What a check tells a moderator.

/// A sign that a program played one seat of a run.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    /// The seat, as an index into the header's players.
    pub seat: u8,
    /// One plain sentence for a moderator.
    pub summary: String,
    /// An object of named numbers. It names no player, and reveals no command, state or seed.
    pub figures: serde_json::Value,
}
