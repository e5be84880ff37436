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

// The hash of each version's content, so that a registry can name it without parsing it.
const CONTENT_1: &str = "9e8c2581217f5763e6b33dfe1aab1a9a15ba43fee2baf95bebce8b934a0796ef";
const CONTENT_2: &str = "c6fde256b1b669c2be2fed9030ce4d372e1a528178f3c223e7e1544eebda42a6";

/// Every version of the game, oldest first, ready to be added to a registry.
pub fn rulesets() -> Result<Vec<Ruleset>, ContentError> {
    let first_kinds = Effect::VARIANTS.iter().filter(|&&kind| kind != "withdraw");
    let first = Ruleset::lazy("fleet", 1, CONTENT_1, Fleet::v1)?.with_effect_kinds(first_kinds);
    let second =
        Ruleset::lazy("fleet", 2, CONTENT_2, Fleet::v2)?.with_effect_kinds(Effect::VARIANTS);
    Ok([first, second].map(|ruleset| ruleset.with_drawing(DRAWING)).into())
}
