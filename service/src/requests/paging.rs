//! What every list has in common.

use crate::error::{Error, Result};

/// The size of a page, given the `limit` that the caller has asked for.
pub(super) fn page_size(limit: Option<u16>) -> Result<usize> {
    match limit.unwrap_or(50) {
        limit @ 1..=200 => Ok(limit.into()),
        _ => Err(Error::invalid("bad_query", "`limit` is from 1 to 200")),
    }
}

pub(super) fn bad_cursor() -> Error {
    Error::invalid("bad_cursor", "`cursor` must be the `next` of an earlier page")
}
