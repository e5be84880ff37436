//! A match between commands.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::board::{Cell, Cells};
use super::wire::Outcome;

pub(super) const TEAM: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(super) enum Phase {
    Draft,
    Placement,
    Battle,
}

/// The state of a match.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    pub(super) walls: Cells,
    pub(super) phase: Phase,
    pub(super) turn: u8,
    pub(super) round: u8,
    /// In the order drafted.
    pub(super) units: ArrayVec<Unit, { 2 * TEAM }>,
    pub(super) outcome: Option<Outcome>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Unit {
    /// The index of the unit's definition in the content.
    pub(super) kind: u8,
    pub(super) side: u8,
    /// `None` before it is placed, and once it is dead.
    pub(super) at: Option<Cell>,
    pub(super) hp: u16,
    pub(super) mana: u8,
    pub(super) charges: u8,
    pub(super) shield: u16,
    /// `empowered` and `weakened` change the unit's next attack, or its next ability that deals
    /// damage.
    pub(super) empowered: u16,
    pub(super) weakened: u16,
    /// `hasted` and `slowed` change the unit's movement until its turn ends.
    pub(super) hasted: u16,
    pub(super) slowed: u16,
    pub(super) has_moved: bool,
    pub(super) has_acted: bool,
    pub(super) has_used_ability: bool,
    pub(super) is_done: bool,
}

impl State {
    pub(super) fn new(walls: Cells) -> Self {
        Self {
            walls,
            phase: Phase::Draft,
            turn: 0,
            round: 0,
            units: ArrayVec::new(),
            outcome: None,
        }
    }

    /// The units of a side that are on the board, each with its index and cell.
    pub(super) fn standing(&self, side: u8) -> impl Iterator<Item = (usize, Cell)> {
        let own = self.units.iter().enumerate().filter(move |(_, it)| it.side == side);
        own.filter_map(|(index, it)| Some((index, it.at?)))
    }

    pub(super) fn held_by(&self, side: u8) -> Cells {
        self.standing(side).fold(0, |set, (_, at)| set | at.bit())
    }

    /// The cells that hold a wall or a unit.
    pub(super) fn taken(&self) -> Cells {
        self.walls | self.held_by(0) | self.held_by(1)
    }

    pub(super) fn unit_at(&self, cell: Cell) -> Option<usize> {
        self.units.iter().position(|it| it.at == Some(cell))
    }

    /// The hashed bytes. The rulebook gives the layout.
    pub(super) fn encode(&self, out: &mut Vec<u8>) {
        let end = self
            .outcome
            .map_or([0, 0], |it| [it.winner.map_or(3, |side| side + 1), it.reason as u8]);
        out.extend_from_slice(&self.walls.to_le_bytes());
        out.extend_from_slice(&[self.phase as u8, self.turn, self.round, end[0], end[1]]);
        for unit in &self.units {
            let flags = [
                unit.has_moved,
                unit.has_acted,
                unit.has_used_ability,
                unit.is_done,
                unit.side == 1,
            ];
            let flags = flags.into_iter().rev().fold(0, |bits, flag| bits << 1 | u8::from(flag));
            out.extend_from_slice(&[
                unit.kind,
                unit.at.map_or(0xff, |at| at.index() as u8),
                flags,
                unit.mana,
                unit.charges,
            ]);
            let counts =
                [unit.hp, unit.shield, unit.empowered, unit.weakened, unit.hasted, unit.slowed];
            out.extend_from_slice(counts.map(u16::to_le_bytes).as_flattened());
        }
    }
}
