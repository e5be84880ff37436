//! What every list has in common.

use schemars::JsonSchema;
use serde::Deserialize;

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

/// The most entries that one request examines. A request that reaches it returns what it has found
/// so far, which may be nothing, with a cursor to go on from.
pub(super) const MOST_SEEN: usize = 2000;

/// The order of a list.
#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Order {
    Oldest,
    Newest,
}

/// The cursor of a numbered list: the number of the last entry that the page before has dealt with.
pub(super) fn read_cursor(cursor: Option<&str>) -> Result<Option<u64>> {
    cursor.map(str::parse).transpose().map_err(|_| bad_cursor())
}

/// The numbers from 1 to `count` that come after a cursor.
pub(super) fn numbers(
    count: u64,
    after: Option<u64>,
    order: Option<Order>,
) -> Box<dyn Iterator<Item = u64>> {
    match order {
        Some(Order::Newest) => {
            Box::new((1..=after.map_or(count, |it| it.saturating_sub(1).min(count))).rev())
        }
        _ => Box::new(after.unwrap_or(0).saturating_add(1)..=count),
    }
}
