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
    "changes.js",
    "chart.css",
    "chart.js",
    "choices.js",
    "controls.js",
    "fleet.css",
    "glyphs.js",
    "index.js",
    "inspector.js",
    "names.js",
    "orders.js",
    "parts.js",
    "phases.css",
    "phases.js",
    "play.css",
    "roster.js",
    "sea.js",
    "ticks.js",
];

/// Every version of the game, oldest first, ready to be added to a registry.
pub fn rulesets() -> Result<Vec<Ruleset>, ContentError> {
    let ruleset = |game, kinds: Vec<&str>| {
        Ruleset::with_difficulties(game).with_effect_kinds(kinds).with_drawing(DRAWING)
    };
    let first_kinds = Effect::VARIANTS.iter().copied().filter(|&kind| kind != "withdraw");
    Ok(vec![
        ruleset(Fleet::v1()?, first_kinds.collect()),
        ruleset(Fleet::v2()?, Effect::VARIANTS.to_vec()),
    ])
}
