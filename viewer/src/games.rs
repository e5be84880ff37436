//! Finds the drawing code of the games in a registry.

use std::collections::BTreeSet;

use reprise_core::{DrawingFile, GameInfo, Registry};

/// Whether these files are meant to draw. A real-time game's `playback.js` is its rules, and goes in its replay.
pub(crate) fn has_picture(files: &[DrawingFile]) -> bool {
    files.iter().any(|file| file.path != "playback.js")
}

/// The page knows a game only by its name, so all versions of a ruleset are drawn by the newest
/// version that has drawing code. Of a stored game, only the newest version is loaded for this.
pub(crate) fn drawing(registry: &Registry, name: &str) -> &'static [DrawingFile] {
    registry
        .iter()
        .filter(|ruleset| ruleset.identity().name == name && has_picture(ruleset.drawing()))
        .max_by_key(|ruleset| ruleset.identity().version)
        .or_else(|| registry.latest(name).ok())
        .map_or(&[], |ruleset| ruleset.drawing())
}

/// The name of each game.
pub(crate) fn names(registry: &Registry) -> BTreeSet<String> {
    let games = registry.games().unwrap_or_else(|_| registry.iter().map(GameInfo::of).collect());
    games.into_iter().map(|game| game.name).collect()
}
