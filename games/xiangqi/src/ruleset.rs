//! What the registry takes: the rules, with the kinds of effect that they report.

use reprise_engine::Ruleset;

use crate::{Xiangqi, effect};

/// The game, as the registry takes it.
pub fn ruleset() -> Ruleset {
    Ruleset::new(Xiangqi::v1()).with_effect_kinds(effect::kinds())
}
