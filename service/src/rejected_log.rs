//! Reads what can be read of a log that was turned down.

use reprise_core::log::Header;
use reprise_core::{Registry, catch_panic};
use reprise_verifier::input::{self, Entry};

pub(crate) fn entry(bytes: &[u8], registry: &Registry) -> Option<Entry> {
    input::split(bytes, registry).next()?.ok()
}

/// The game and the players that a rejected log names.
pub(crate) fn names(bytes: &[u8], registry: &Registry) -> Option<(String, Vec<String>)> {
    // A text log has no header to read without its rules, but its verdict has these.
    let of_unknown_rules = || {
        let report = reprise_verifier::verify(&entry(bytes, registry)?, registry).report;
        Some((report.ruleset?, report.players))
    };
    header(bytes, registry).map(|header| (header.ruleset, header.players)).or_else(of_unknown_rules)
}

/// The header of a rejected log, if it can be read. The first line of a text log is tried by
/// itself, so that an error further down does not hide the header.
fn header(bytes: &[u8], registry: &Registry) -> Option<Header> {
    let read = |bytes| catch_panic(|| entry(bytes, registry)?.read(registry).ok()).ok()?;
    let line = bytes.trim_ascii_start().split_inclusive(|&byte| byte == b'\n').next();
    let first = line.filter(|line| line.starts_with(b"{")).and_then(read);
    first.or_else(|| read(bytes)).map(|log| log.header)
}
