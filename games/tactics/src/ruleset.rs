//! What the registry takes: the rules, with the kinds of effect that they report.

use reprise_engine::Ruleset;
use reprise_engine::content::ContentError;
use strum::VariantNames;

use crate::Tactics;
use crate::wire::Effect;

/// The game, as the registry takes it.
pub fn ruleset() -> Result<Ruleset, ContentError> {
    Ok(Ruleset::new(Tactics::v1()?).with_effect_kinds(Effect::VARIANTS))
}
