//! The condition under which a unit of each colour gains a charge. It is computed from the board
//! when needed, and never stored.

use super::Tactics;
use super::board::{SIZE, around};
use super::content::{Colour, Condition, Kind};
use super::state::State;

impl Tactics {
    pub(super) fn condition_is_met(&self, state: &State, index: usize) -> bool {
        let unit = &state.units[index];
        let kind = self.kind(state, index);
        let Some(at) = unit.at else { return false };
        let beside = around(at.bit());
        let enemies = state.held_by(1 - unit.side);
        let by_ally = beside & state.held_by(unit.side) != 0;
        let by_enemy = beside & enemies != 0;
        match (kind.colour, kind.condition) {
            (_, Some(Condition::BesideWall)) => beside & state.walls != 0,
            (_, Some(Condition::Wounded)) => unit.hp < kind.hp.into(),
            (_, Some(Condition::InEnemyHalf)) => at.depth(unit.side) >= SIZE / 2,
            (Colour::Grey, _) => by_enemy,
            (Colour::Orange, _) => !by_enemy && !by_ally,
            (Colour::Blue, _) => (beside | around(beside)) & enemies == 0,
            (Colour::Yellow | Colour::Red | Colour::Green, _) => by_ally,
        }
    }
}

pub(super) fn condition_in_words(kind: &Kind) -> &'static str {
    match (kind.colour, kind.condition) {
        (_, Some(Condition::BesideWall)) => "beside a wall",
        (_, Some(Condition::Wounded)) => "while wounded",
        (_, Some(Condition::InEnemyHalf)) => "in the enemy's half",
        (Colour::Grey, _) => "beside an enemy",
        (Colour::Orange, _) => "beside nobody",
        (Colour::Blue, _) => "with no enemy within 2",
        (Colour::Yellow | Colour::Red | Colour::Green, _) => "beside an ally",
    }
}
