//! The effects that a command produces.

use serde::{Deserialize, Serialize};
use strum::{VariantArray, VariantNames};

use super::heroes::Skill;
use super::piece::{Role, Side};
use super::square::Square;
use super::wire::{GameResult, Reason};

/// Something that happens inside an event. `side` owns the piece or the king, or is the one to act.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, VariantNames)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the rulebook lists each effect with its fields")]
pub enum Effect {
    Move {
        side: Side,
        piece: Role,
        from: Square,
        to: Square,
    },
    Capture {
        side: Side,
        piece: Role,
        at: Square,
    },
    Place {
        side: Side,
        piece: Role,
        from: Option<Square>,
        at: Square,
    },
    Remove {
        side: Side,
        piece: Role,
        at: Square,
    },
    Check {
        side: Side,
    },
    DrawOffered {
        side: Side,
    },
    DrawDeclined {
        side: Side,
    },
    End {
        result: GameResult,
        reason: Reason,
    },
    #[serde(untagged)]
    Skill {
        kind: Skill,
        side: Side,
    },
}

/// Every `kind` that an effect can have. The kind of an [`Effect::Skill`] is the skill's name.
pub(super) fn kinds() -> Vec<String> {
    let tagged = Effect::VARIANTS.iter().filter(|&&name| name != "skill").map(ToString::to_string);
    tagged.chain(Skill::VARIANTS.iter().map(ToString::to_string)).collect()
}
