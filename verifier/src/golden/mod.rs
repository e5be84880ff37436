//! Fixtures: logs kept beside a readable record of how they play. See `docs/fixtures.md`.
//!
//! Nothing here touches a disk. A folder comes in as [`Files`], and what to write goes out the same way.

mod change;
mod check;
mod compare;
mod content;
mod file;
mod observe;
#[cfg(feature = "parallel")]
mod record;
mod side_files;

use std::collections::BTreeMap;

pub use self::change::{Blessing, add, bless};
pub use self::check::{Case, check, games, versions};
pub use self::content::changed_content;
#[cfg(feature = "parallel")]
pub use self::record::{Coverage, RecordError, Recording, record};
use self::side_files::is_side_file;

/// The files that lie directly in a folder, by name.
pub type Files = BTreeMap<String, Vec<u8>>;

/// The most that a file of a fixture has. Whoever fills [`Files`] need read only a byte more.
pub const FILE_BYTES: usize = 32 << 20;

const GOLDEN: &str = "golden";
const CONTENT: &str = "content";

fn fits(file: &[u8]) -> Result<(), String> {
    reprise_core::limits::check(file.len(), FILE_BYTES, "bytes in a fixture's file")
        .map_err(|limit| limit.to_string())
}

/// A file's name without its extension.
fn stem(file: &str) -> &str {
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}

/// A side file has none, so that `._duel.rpl` is never taken for a part of a fixture.
fn extension(file: &str) -> &str {
    file.rsplit_once('.').filter(|_| !is_side_file(file)).map_or("", |(_, extension)| extension)
}

fn golden_name(log: &str) -> String {
    format!("{}.{GOLDEN}", stem(log))
}

fn is_log(file: &str, registry: &reprise_core::Registry) -> bool {
    let notations = registry.iter().filter_map(|ruleset| Some(ruleset.notation()?.extension()));
    notations.chain(["rpl", "jsonl"]).any(|known| known.eq_ignore_ascii_case(extension(file)))
}
