//! The game as a [`Ruleset`]: its rules, the kinds of effect that they report, and its drawing code.

use reprise_engine::content::ContentError;
use reprise_engine::{Difficulties, DrawingFile, Ruleset, drawing_files};
use strum::VariantNames;

use crate::effect::Effect;
use crate::{Autobattler, Duel};

/// The `kind` of every effect that the rules report.
pub const EFFECT_KINDS: &[&str] = Effect::VARIANTS;

/// The drawing code for the replay page: every file in `web/`.
pub const DRAWING: &[DrawingFile] = drawing_files![
    "battle/action.js",
    "battle/board.css",
    "battle/context.js",
    "battle/ground.js",
    "battle/history.js",
    "battle/hit-card.js",
    "battle/index.js",
    "battle/legend.js",
    "battle/marks.js",
    "battle/motion.css",
    "battle/panels.css",
    "battle/popups.js",
    "battle/token.js",
    "battle/unit-card.js",
    "glyphs.js",
    "index.js",
    "picture.js",
    "screens/cards.css",
    "screens/cards.js",
    "screens/catalogue.js",
    "screens/controls.js",
    "screens/deployment.css",
    "screens/deployment.js",
    "screens/draft.js",
    "screens/duel-shop.js",
    "screens/duel.js",
    "screens/ending.js",
    "screens/faction.js",
    "screens/formation.js",
    "screens/glossary.js",
    "screens/lanes.js",
    "screens/live.css",
    "screens/portrait.js",
    "screens/prepare.js",
    "screens/run.js",
    "screens/screens.css",
    "screens/spells.js",
    "screens/status.js",
    "setup/deck.js",
    "setup/index.js",
    "setup/setup.css",
];

/// Every version of the autobattler, oldest first, ready to be added to a registry.
pub fn rulesets() -> Result<Vec<Ruleset>, ContentError> {
    Ok([Autobattler::v1()?, Autobattler::v2()?].map(ruleset).into())
}

/// Every version of the duel mode, oldest first, ready to be added to a registry.
pub fn duel_rulesets() -> Result<Vec<Ruleset>, ContentError> {
    Ok([Duel::v1()?, Duel::v2()?].map(ruleset).into())
}

fn ruleset(game: impl Difficulties) -> Ruleset {
    Ruleset::with_difficulties(game).with_effect_kinds(EFFECT_KINDS).with_drawing(DRAWING)
}
