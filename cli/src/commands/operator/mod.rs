//! The commands with which an operator acts on players, keys, ladders and challenges. Each calls a public route, so
//! a key's role and the audit trail apply as they do to any client.

pub(super) mod annul;
pub(super) mod audit;
pub(super) mod challenge;
mod changes;
mod erase;
pub(super) mod flag;
pub(super) mod key;
pub(super) mod ladder;
pub(super) mod pass;
pub(super) mod player;
mod player_name;
mod ranking;
pub(super) mod season;
pub(super) mod token;
pub(super) mod webhook;

use clap::builder::{NonEmptyStringValueParser, RangedU64ValueParser};

/// For an argument that becomes a segment of a path. An empty one would name another route.
fn not_empty() -> NonEmptyStringValueParser {
    NonEmptyStringValueParser::new()
}

/// The option of every command that lists a page at a time.
#[derive(clap::Args)]
struct Limit {
    /// At most this many
    #[arg(long, value_name = "N", default_value_t = 50)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    limit: usize,
}

/// Seconds, from a number and a unit, as in `90m` or `7d`.
fn parse_duration(text: &str) -> Result<u32, &'static str> {
    let text = text.trim();
    let units = [('s', 1), ('m', 60), ('h', 3600), ('d', 86_400), ('w', 7 * 86_400)];
    let seconds = units.into_iter().find_map(|(unit, seconds)| {
        text.strip_suffix(unit)?.parse::<u32>().ok()?.checked_mul(seconds)
    });
    seconds
        .filter(|&seconds| seconds > 0)
        .ok_or("expected a whole number and one of s, m, h, d or w, such as 7d")
}

#[test]
fn a_duration_needs_its_unit() {
    assert_eq!(
        ["45s", "90m", "2h", "7d", "1w"].map(parse_duration),
        [45, 5400, 7200, 604_800, 604_800].map(Ok)
    );
    assert!(
        ["7", "0d", "-1h", "1.5h", "d", "9999999w"].iter().all(|it| parse_duration(it).is_err())
    );
}
