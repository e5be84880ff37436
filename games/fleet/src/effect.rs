//! The effects that a command produces. No effect reveals more than the player's view after it.

use reprise_engine::Sink;
use serde::Serialize;

use super::grade::Grade;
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
    Miss(Shot),
    Hit(Hit),
    Rescue { tick: u8, unit: String, item: String, hp: u16 },
    Sink { tick: u8, unit: String },
    Withdraw { tick: u8, unit: String },
    BattleEnd { tick: u8, grade: Grade, won: Option<bool> },
    Rebase { unit: String, item: String },
    Loot { items: [String; 3] },
    End { ending: Ending },
}

/// A shot, whether or not it hits.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Shot {
    pub(super) tick: u8,
    pub(super) unit: String,
    pub(super) target: String,
    pub(super) item: String,
    /// The sum for the weapon, the ship and its side's radar.
    pub(super) accuracy: i32,
    pub(super) evasion: i32,
    /// The chance to hit, as a percentage.
    pub(super) chance: u32,
    /// From 1 to 100. The shot hits if this is at most `chance`.
    pub(super) roll: u32,
    /// The sum for the weapon and the ship.
    pub(super) firepower: i32,
    pub(super) armour: i32,
}

/// A shot that hits.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Hit {
    #[serde(flatten)]
    pub(super) shot: Shot,
    /// The damage before armour.
    pub(super) power: i32,
    /// The hit points that the target loses.
    pub(super) damage: u16,
    pub(super) hp: u16,
    /// Whether protection from sinking reduced the damage.
    pub(super) capped: bool,
}

/// Reports an effect. It is not built if the sink ignores effects.
#[inline(always)]
pub(super) fn emit<S: Sink<Effect>>(sink: &mut S, effect: impl FnOnce() -> Effect) {
    if S::LISTENING {
        sink.effect(effect());
    }
}
