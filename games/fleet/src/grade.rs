//! The grade of a battle.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
pub enum Grade {
    D = 0,
    C = 1,
    B = 2,
    A = 3,
    S = 4,
}

/// The numbers in `grades.toml`.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GradeLimits {
    /// The percentage of its starting hit points that a sortie may lose and still earn an S.
    pub(super) most_damage_for_s: u8,
}

/// The totals of one side in a battle.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) ships: u32,
    pub(super) sunk: u32,
    pub(super) withdrawn: u32,
    /// Its hit points at the start.
    pub(super) hp: u64,
    /// The hit points that it lost.
    pub(super) damage: u64,
}

impl Tally {
    /// The number of ships that have left the battle.
    pub(super) fn losses(self) -> u32 {
        self.sunk + self.withdrawn
    }
}

/// Without `limits`, as in version 1, an S allows any amount of damage.
pub(super) fn grade(own: Tally, enemy: Tally, limits: Option<GradeLimits>) -> Grade {
    let is_damage_light =
        limits.is_none_or(|it| 100 * own.damage <= u64::from(it.most_damage_for_s) * own.hp);
    if enemy.sunk == enemy.ships && own.losses() == 0 && is_damage_light {
        Grade::S
    } else if 3 * enemy.sunk >= 2 * enemy.ships {
        Grade::A
    } else if enemy.damage * own.hp > own.damage * enemy.hp {
        Grade::B
    } else if enemy.damage > 0 {
        Grade::C
    } else {
        Grade::D
    }
}
