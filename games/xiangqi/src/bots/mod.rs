//! The bots. They are not part of the rules, and none of them plays in an imported record.

pub(super) mod easy;
pub(super) mod evaluation;
pub(super) mod hard;
pub(super) mod normal;
pub(super) mod search;

use reprise_engine::Stream;
use serde_json::{Map, Value, json};
use strum::VariantArray;

use crate::wire::Hero;

/// Chooses a setup. Half of the games are classic. In the others each side has a hero, or
/// occasionally none.
pub(super) fn setup(setup: &mut Map<String, Value>, random: &mut Stream) {
    if !setup.contains_key("heroes") && !setup.contains_key("record") && random.below(2) == 0 {
        let mut hero =
            || Hero::VARIANTS.get(random.below(Hero::VARIANTS.len() as u32 + 1) as usize);
        setup.insert("heroes".to_owned(), json!([hero(), hero()]));
    }
}
