//! The game as a [`Ruleset`]: its rules, the kinds of effect that they report, and its drawing code.

use reprise_engine::{DrawingFile, Ruleset, drawing_files};

use crate::{Xiangqi, effect};

/// Every file in `web/`.
const DRAWING: &[DrawingFile] = drawing_files![
    "board.css",
    "board.js",
    "choices.js",
    "controls.js",
    "effects.js",
    "heroes.js",
    "index.js",
    "layout.css",
    "lines.js",
    "pieces.js",
    "play.css",
    "points.js",
    "prompt.js",
    "setup.css",
    "setup.js",
    "standing.js",
    "words.js",
];

/// Every version of the game, ready to be added to a registry.
pub fn rulesets() -> Vec<Ruleset> {
    let ruleset = |game| {
        Ruleset::with_difficulties(game).with_effect_kinds(effect::kinds()).with_drawing(DRAWING)
    };
    [Xiangqi::v1(), Xiangqi::v2()].map(ruleset).into()
}
