//! Finds the drawing code of the games in a registry.

use std::collections::BTreeMap;

use reprise_core::{DrawingFile, GameInfo, Registry};

/// The drawing code for the ruleset of this name. With no files, the page shows a JSON tree.
pub(crate) struct GameDrawing<'a> {
    pub(crate) name: &'a str,
    pub(crate) files: &'static [DrawingFile],
}

/// The page knows a game only by its name, so all versions of a ruleset are drawn by the newest
/// version that has drawing code. Of a stored game, only the newest version is loaded for this.
pub(crate) fn drawing(registry: &Registry, name: &str) -> &'static [DrawingFile] {
    registry
        .iter()
        .filter(|ruleset| ruleset.identity().name == name && !ruleset.drawing().is_empty())
        .max_by_key(|ruleset| ruleset.identity().version)
        .or_else(|| registry.latest(name).ok())
        .map_or(&[], |ruleset| ruleset.drawing())
}

/// The name of each game in order, and whether it came as a file.
pub(crate) fn names(registry: &Registry) -> BTreeMap<String, bool> {
    let games = registry.games().unwrap_or_else(|_| registry.iter().map(GameInfo::of).collect());
    games.into_iter().map(|game| (game.name, game.size > 0)).collect()
}
