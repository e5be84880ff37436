//! The game as a [`Ruleset`]: its rules, the kinds of effect that they report, and its drawing code.

use reprise_engine::content::ContentError;
use reprise_engine::{DrawingFile, Ruleset, drawing_files};
use strum::VariantNames;

use crate::Fleet;
use crate::effect::Effect;

/// Every file in `web/`.
const DRAWING: &[DrawingFile] = drawing_files![
    "battle.css",
    "battle.js",
    "chart.css",
    "chart.js",
    "fleet.css",
    "glyphs.js",
    "index.js",
    "inspector.js",
    "names.js",
    "parts.js",
    "phases.css",
    "phases.js",
    "roster.js",
    "sea.js",
    "ticks.js",
];

/// Every version of the game, ready to be added to a registry.
pub fn rulesets() -> Result<Vec<Ruleset>, ContentError> {
    Ok(vec![Ruleset::new(Fleet::v1()?).with_effect_kinds(Effect::VARIANTS).with_drawing(DRAWING)])
}
