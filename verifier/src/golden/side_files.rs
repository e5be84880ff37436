//! The files that systems and editors leave in a folder.

/// Whether the file at this path is macOS's or Windows's note on a folder or on another file, or an editor's lock or
/// backup. Some end as the file beside them does, such as `._run.rpl`, and none is a fixture.
pub(super) fn is_side_file(path: &str) -> bool {
    let name = path.rsplit_once('/').map_or(path, |(_, name)| name).to_ascii_lowercase();
    ["._", ".#"].iter().any(|start| name.starts_with(start))
        || ["~", "#", ".bak", ".orig"].iter().any(|end| name.ends_with(end))
        || [".ds_store", "thumbs.db", "desktop.ini"].contains(&name.as_str())
}
