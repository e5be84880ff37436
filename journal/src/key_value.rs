//! Keys with their values, and the end from which a range of them is read.

/// The end of a range to read from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End {
    /// The lowest key first.
    Low,
    /// The highest key first.
    High,
}

/// A key and its value.
pub type Note = (Vec<u8>, Vec<u8>);
/// A key and its sums.
pub type Count = (Vec<u8>, Vec<i64>);
