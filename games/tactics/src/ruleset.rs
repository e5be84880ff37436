//! The game as a [`Ruleset`]: its rules, the kinds of effect that they report, and its drawing code.

use reprise_engine::content::ContentError;
use reprise_engine::{DrawingFile, Ruleset, drawing_files};
use strum::VariantNames;

use crate::Tactics;
use crate::wire::Effect;

/// Every file in `web/`.
const DRAWING: &[DrawingFile] = drawing_files![
    "board.js",
    "cells.js",
    "choices.js",
    "controls.js",
    "effects.js",
    "field.css",
    "index.js",
    "layout.css",
    "marks.js",
    "play.css",
    "pool.css",
    "prompt.js",
    "roster.js",
    "sheet.js",
    "token.js",
    "words.js",
];

/// The hash of the content, so that a registry can name it without parsing it.
const CONTENT: &str = "72d09eb42a73d2b9a47adcb0c028cc57cd3596df1a39c111c950cc0adf6228fd";

/// Every version of the game, ready to be added to a registry.
pub fn rulesets() -> Result<Vec<Ruleset>, ContentError> {
    let ruleset = Ruleset::lazy("tactics", 1, CONTENT, Tactics::v1)?;
    Ok(vec![ruleset.with_effect_kinds(Effect::VARIANTS).with_drawing(DRAWING)])
}
