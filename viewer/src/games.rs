//! Finds the drawing code of the games in a registry.

use std::collections::BTreeSet;

use reprise_core::{DrawingFile, Registry};

/// The drawing code for the ruleset of this name. With no files, the page shows a JSON tree.
pub(crate) struct GameDrawing<'a> {
    pub(crate) name: &'a str,
    pub(crate) files: &'static [DrawingFile],
}

/// The page knows a game only by its name, so all versions of a ruleset are drawn by the newest
/// version that has drawing code.
pub(crate) fn drawing(registry: &Registry, name: &str) -> &'static [DrawingFile] {
    registry
        .iter()
        .filter(|ruleset| ruleset.identity().name == name && !ruleset.drawing().is_empty())
        .max_by_key(|ruleset| ruleset.identity().version)
        .map_or(&[], |ruleset| ruleset.drawing())
}

/// The [`drawing`] of each game, in order of name.
pub(crate) fn drawings(registry: &Registry) -> Vec<GameDrawing<'_>> {
    let names: BTreeSet<&str> = registry.iter().map(|ruleset| &*ruleset.identity().name).collect();
    names.into_iter().map(|name| GameDrawing { name, files: drawing(registry, name) }).collect()
}
