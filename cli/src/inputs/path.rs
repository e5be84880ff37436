//! Paths that no shell has prepared, such as those in a configuration file or a container's variables.

use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};

/// Refuses a path that is almost surely not what its writer meant, unless it exists from `folder`. Taken as it stands,
/// it would name a new, empty journal in an unexpected place.
pub(crate) fn check_path(folder: &Path, path: &Path) -> Result<(), &'static str> {
    let text = path.to_string_lossy();
    let problem = if text.starts_with(['~', '$', '%']) || text.contains("${") {
        "`~` and variables are not expanded here; write the path out"
    } else if text.starts_with(['"', '\'']) {
        "the path begins with a quote, which nothing has removed; leave the quotes out"
    } else if text.contains(char::is_control) {
        "the path has a control character, from a Windows line end or a backslash in TOML's double quotes"
    } else if text.trim() != text {
        "the path begins or ends with a space"
    } else {
        return Ok(());
    };
    if folder.join(path).exists() { Ok(()) } else { Err(problem) }
}

/// The parser of an option whose folder is created if it is missing.
pub(crate) fn checked_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| check_path(Path::new(""), &path).map(|()| path))
}
