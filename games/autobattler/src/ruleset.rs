//! What the registry takes: the rules, with the kinds of effect that they report.

use reprise_engine::Ruleset;
use reprise_engine::content::ContentError;
use strum::VariantNames;

use crate::effect::Effect;
use crate::{Autobattler, Duel};

/// The autobattler, as the registry takes it.
pub fn ruleset() -> Result<Ruleset, ContentError> {
    Ok(Ruleset::new(Autobattler::v1()?).with_effect_kinds(Effect::VARIANTS))
}

/// The duel mode, as the registry takes it.
pub fn duel_ruleset() -> Result<Ruleset, ContentError> {
    Ok(Ruleset::new(Duel::v1()?).with_effect_kinds(Effect::VARIANTS))
}
