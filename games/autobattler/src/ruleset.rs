//! The game as a [`Ruleset`]: its rules, the kinds of effect that they report, and its drawing code.

use reprise_engine::content::ContentError;
use reprise_engine::{DrawingFile, Ruleset, drawing_files};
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

// The hash of each version's content, so that a registry can name it without parsing it.
const AUTOBATTLER_1: &str = "f6cb191c01ced49fae40f2cf2b39daf35181129667993407f1495125d95bc48f";
const AUTOBATTLER_2: &str = "33b8a47ea2e30ab8acf18cd4b64b2958cc0c361ba0e68ffee83499830e7222d7";
const DUEL_1: &str = "03297b34d8faa828ddaec48187f7d50bac70feae85acc9d4026daecb3944fa66";
const DUEL_2: &str = "fbd97cefc9bdaf47030cf3eb6028154be1be543063faacb29183b48ced7101e4";

/// Every version of the autobattler, oldest first, ready to be added to a registry.
pub fn rulesets() -> Result<Vec<Ruleset>, ContentError> {
    let first = Ruleset::lazy("autobattler", 1, AUTOBATTLER_1, Autobattler::v1)?;
    let second = Ruleset::lazy("autobattler", 2, AUTOBATTLER_2, Autobattler::v2)?;
    Ok([first, second].map(with_page).into())
}

/// Every version of the duel mode, oldest first, ready to be added to a registry.
pub fn duel_rulesets() -> Result<Vec<Ruleset>, ContentError> {
    let first = Ruleset::lazy("duel", 1, DUEL_1, Duel::v1)?;
    let second = Ruleset::lazy("duel", 2, DUEL_2, Duel::v2)?;
    Ok([first, second].map(with_page).into())
}

fn with_page(ruleset: Ruleset) -> Ruleset {
    ruleset.with_effect_kinds(EFFECT_KINDS).with_drawing(DRAWING)
}
