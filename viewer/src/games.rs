//! Finds the drawing code of the games in a registry.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use reprise_core::{DrawingFile, GameInfo, Registry};

use crate::bundle::{GameDrawing, PLAY_SCREEN};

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

/// The name of each game.
pub(crate) fn names(registry: &Registry) -> BTreeSet<String> {
    let games = registry.games().unwrap_or_else(|_| registry.iter().map(GameInfo::of).collect());
    games.into_iter().map(|game| game.name).collect()
}

/// The games that have play screens of their own. Those run in the page, beside its token, so they are
/// taken only from the newest version of a game that is compiled in, and never from a file.
pub(crate) fn with_play_screens(registry: &Registry) -> Vec<GameDrawing<'_>> {
    let mut compiled_in = Vec::from_iter(registry.iter().filter(|ruleset| {
        ruleset.file().is_none()
            && !ruleset.is_module()
            && ruleset.drawing().iter().any(|file| file.path == PLAY_SCREEN)
    }));
    compiled_in.sort_by_key(|ruleset| Reverse(ruleset.identity().version));
    let mut names = BTreeSet::new();
    compiled_in
        .into_iter()
        .map(|ruleset| GameDrawing { name: &ruleset.identity().name, files: ruleset.drawing() })
        .filter(|game| names.insert(game.name))
        .collect()
}
