//! The effects that a command produces. No effect reveals more than the player's view after it.

use reprise_engine::Sink;
use serde::Serialize;

use super::battle::Grade;
use super::map::Place;
use super::wire::Ending;

/// A ship is named `hull#number`. The player's ships have their berths as numbers, and enemies
/// count from [`FIRST_ENEMY`](super::battle::FIRST_ENEMY).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, strum::IntoStaticStr, strum::VariantNames)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Effect {
    Arrive { node: u8, place: Place },
    Dock { charges: u8 },
    Service { service: &'static str, charges: u8 },
    Event { event: String },
    Choice { event: String, choice: String },
    Repair { unit: String, amount: u16, hp: u16, cause: &'static str },
    Damage { unit: String, amount: u16, hp: u16 },
    Gain { item: String },
    Lose { item: String },
    Fit { unit: String, slot: u8, item: String },
    Unfit { unit: String, slot: u8, item: String },
    Swap { ship: u8, with: u8 },
    NewHull { unit: String, hp: u16 },
    Scrap { unit: String },
    ModAdded { unit: String, name: String },
    ModRemoved { unit: String, name: String },
    BattleStart { number: u8, squadron: String },
    Deploy { unit: String, side: u8, hp: u16, protected: bool },
    Miss { tick: u8, unit: String, target: String, item: String },
    Hit { tick: u8, unit: String, target: String, item: String, damage: u16, hp: u16, capped: bool },
    Rescue { tick: u8, unit: String, item: String, hp: u16 },
    Sink { tick: u8, unit: String },
    BattleEnd { tick: u8, grade: Grade, won: Option<bool> },
    Rebase { unit: String, item: String },
    Loot { items: [String; 3] },
    End { ending: Ending },
}

/// Reports an effect. It is not built if the sink ignores effects.
#[inline(always)]
pub(super) fn emit<S: Sink<Effect>>(sink: &mut S, effect: impl FnOnce() -> Effect) {
    if S::LISTENING {
        sink.effect(effect());
    }
}
