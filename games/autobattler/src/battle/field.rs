//! The whole state of a battle: fixed arrays and bit sets, with no allocation.

use std::ops::{Index, IndexMut};

use std::sync::LazyLock;

use arrayvec::ArrayVec;
use reprise_engine::Domain;

use super::auras::Auras;
use super::board::{Board, Cell, Cells, bit};
use super::fighter::Fighter;
use super::ids::{Id, Ids, SLOTS, side_of};
use super::kinds::Kinds;
use super::order::Order;
use super::spells::Spells;
use crate::content::Content;
use crate::team::TEAM;

static DIGEST: Domain = Domain::new("reprise 1 battle digest");
/// The units of an empty field. They are quicker to copy at once than to make one by one.
static NOBODY: LazyLock<[Fighter; 2 * SLOTS]> = LazyLock::new(|| [Fighter::default(); _]);

// The order of the fields is kept, so that the three tables of cells lie apart. Cleared
// as one block of 3 KB, they would take a string instruction that callgrind counts once for each byte.
#[derive(Clone)]
#[repr(C)]
pub(super) struct Field<'a> {
    /// The unit on each cell, or none.
    standing: [Ids; 256],
    pub(super) content: &'a Content,
    units: [Fighter; 2 * SLOTS],
    /// The units in contact with each cell. Entries from 128 up absorb writes for neighbours that
    /// are off the board.
    touching: [Ids; 256],
    pub(super) board: Board,
    /// The units with long reach that are two cells from each cell in a straight line.
    reaching: [Ids; 256],
    free: Cells,
    pub(super) occupied: [Cells; 2],
    pub(super) water: Cells,
    pub(super) auras: Auras,
    pub(super) spells: Spells,

    pub(super) kinds: Kinds,
    pub(super) infected: Ids,
    /// How many ripostes each unit has made in this round.
    pub(super) ripostes: [u8; 2 * SLOTS],
    pub(super) order: Order,
    pub(super) deployed: Ids,
    /// Change it with [`set_alive`](Self::set_alive).
    pub(super) alive: Ids,
    playing: Ids,
    /// The units that are retreating or stunned. They control no cells, and neither act nor react.
    pub(super) helpless: Ids,
    pub(super) vigilant: Ids,
    /// The units that have not yet used this round's intercept. `may_watch` is the same for
    /// overwatch.
    pub(super) may_intercept: Ids,
    pub(super) may_watch: Ids,
    /// The units that have not yet had their turn in this round.
    pub(super) waiting: Ids,
    pub(super) active: Option<Id>,

    /// The side that goes first when nothing else breaks a tie.
    pub(super) lead: usize,
    pub(super) round: u8,
    /// The last round in which a unit lost HP.
    pub(super) last_wound_round: u8,
}

impl<'a> Field<'a> {
    #[inline(never)]
    pub(super) fn new(content: &'a Content, board: &Board) -> Self {
        Self {
            content,
            board: board.clone(),
            units: *NOBODY,
            standing: [Ids::NONE; _],
            touching: [Ids::NONE; _],
            reaching: [Ids::NONE; _],
            free: board.all,
            kinds: Kinds::default(),
            infected: Ids::NONE,
            ripostes: [0; _],
            order: Order::default(),
            occupied: [0; 2],
            water: 0,
            auras: Auras::default(),
            spells: Spells::default(),
            deployed: Ids::NONE,
            alive: Ids::NONE,
            playing: Ids::NONE,
            helpless: Ids::NONE,
            vigilant: Ids::NONE,
            may_intercept: Ids::NONE,
            may_watch: Ids::NONE,
            waiting: Ids::NONE,
            active: None,
            lead: 0,
            round: 0,
            last_wound_round: 0,
        }
    }

    pub(super) fn set_alive(&mut self, alive: Ids) {
        let has_both_sides = [0, 1].iter().all(|&side| !(alive & Ids::side(side)).is_empty());
        self.alive = alive;
        self.playing = if has_both_sides { alive } else { Ids::NONE };
    }

    /// The living units while the battle continues, and none once it is over.
    pub(super) fn playing(&self) -> Ids {
        self.playing
    }

    pub(super) fn continues(&self) -> bool {
        !self.playing.is_empty()
    }

    /// Whether the battle continues, and a unit lives and is neither retreating nor stunned.
    pub(super) fn can_act(&self, id: Id) -> bool {
        (self.playing & !self.helpless).has(id)
    }

    /// The living units on a unit's side, including the unit itself.
    pub(super) fn allies(&self, id: Id) -> Ids {
        self.alive & !self[id].foes
    }

    pub(super) fn enemies(&self, id: Id) -> Ids {
        self.alive & self[id].foes
    }

    pub(super) fn ally_cells(&self, id: Id) -> Cells {
        self.occupied[side_of(id)]
    }

    pub(super) fn enemy_cells(&self, id: Id) -> Cells {
        self.occupied[1 - side_of(id)]
    }

    pub(super) fn free(&self) -> Cells {
        self.free
    }

    /// The living units that are neither retreating nor stunned.
    pub(super) fn able(&self) -> Ids {
        self.alive & !self.helpless
    }

    /// The units on some cells.
    #[inline(always)]
    pub(super) fn on(&self, cells: Cells) -> Ids {
        let cells = cells & !self.free;
        let mut ids = Ids::NONE;
        for (base, mut half) in [(0, cells as u64), (64, (cells >> 64) as u64)] {
            while half != 0 {
                ids = ids | self.standing[base + half.trailing_zeros() as usize];
                half &= half - 1;
            }
        }
        ids
    }

    /// The unit on a cell, or none.
    pub(super) fn at(&self, cell: Cell) -> Ids {
        self.standing[usize::from(cell)]
    }

    pub(super) fn is_free(&self, cell: Cell) -> bool {
        self.at(cell).is_empty()
    }

    /// The units that are a step from a cell.
    #[inline(always)]
    pub(super) fn beside(&self, cell: Cell) -> Ids {
        self.board.straight(cell).iter().fold(Ids::NONE, |ids, &[next, _]| ids | self.at(next))
    }

    /// The cells within a unit's range.
    #[inline(always)]
    pub(super) fn range_of(&self, id: Id) -> Cells {
        self.board.within_shot(self[id].cell, self[id].range)
    }

    /// The units in contact with a cell.
    #[inline(always)]
    pub(super) fn touching(&self, cell: Cell) -> Ids {
        self.touching[usize::from(cell)]
    }

    /// The units with long reach that control a cell if the one in between is free.
    #[inline(always)]
    pub(super) fn reaching(&self, cell: Cell) -> Ids {
        self.reaching[usize::from(cell)]
    }

    /// The cells two steps from `cell` in a straight line, where the cell in between has no unit
    /// other than `ignored`.
    #[inline(always)]
    pub(super) fn across(&self, cell: Cell, ignored: Ids) -> Cells {
        let mut cells = 0;
        for &[next, beyond] in self.board.straight(cell) {
            if (self.at(next) & !ignored).is_empty() {
                cells |= bit(beyond);
            }
        }
        cells
    }

    /// The cells that are a step from any of these units, and their own.
    #[inline(always)]
    pub(super) fn beside_any(&self, ids: Ids) -> Cells {
        ids.into_iter().fold(0, |cells, id| cells | self.board.within(self[id].cell, 1))
    }

    pub(super) fn cells_of(&self, ids: Ids) -> Cells {
        ids.into_iter().fold(0, |cells, id| cells | bit(self[id].cell))
    }

    pub(super) fn distance(&self, from: Id, to: Id) -> i32 {
        self.board.distance(self[from].cell, self[to].cell)
    }

    pub(super) fn in_contact(&self, one: Id, other: Id) -> bool {
        self.board.pair(self[one].cell, self[other].cell).is_contact
    }

    /// Takes a unit off its cell.
    pub(super) fn lift(&mut self, id: Id) {
        self.toggle(id, [self[id].cell]);
    }

    /// Sets a unit on a free cell.
    pub(super) fn put(&mut self, id: Id, cell: Cell) {
        self[id].cell = cell;
        self.toggle(id, [cell]);
    }

    /// Moves a unit to a cell that no other unit stands on.
    #[inline(always)]
    pub(super) fn shift(&mut self, id: Id, cell: Cell) {
        let from = std::mem::replace(&mut self[id].cell, cell);
        self.toggle(id, [from, cell]);
    }

    #[inline(always)]
    fn toggle<const COUNT: usize>(&mut self, id: Id, cells: [Cell; COUNT]) {
        let bits = cells.iter().fold(0, |bits, &cell| bits ^ bit(cell));
        self.occupied[side_of(id)] ^= bits;
        self.free ^= bits;
        for cell in cells {
            self.standing[usize::from(cell)].toggle(id);
            for &neighbour in self.board.neighbours(cell) {
                self.touching[usize::from(neighbour)].toggle(id);
            }
        }
        if self.kinds.long_reach.has(id) {
            for cell in cells {
                for &[_, beyond] in self.board.straight(cell) {
                    self.reaching[usize::from(beyond)].toggle(id);
                }
            }
        }
    }

    /// A hash of every unit's end state, the number of rounds and the number of random draws.
    /// Changing the hashed bytes needs a new rules version.
    pub(super) fn digest(&self, draws: u32) -> [u8; 16] {
        const UNIT_BYTES: usize = 31;
        let mut bytes = ArrayVec::<u8, { 5 + 2 * TEAM * UNIT_BYTES }>::new();
        bytes.push(self.round);
        bytes.extend(draws.to_le_bytes());
        for id in self.deployed {
            let unit = &self[id];
            let mut record = [0; UNIT_BYTES];
            record[..4].copy_from_slice(&[
                id as u8,
                unit.cell,
                unit.facing as u8,
                unit.morale as u8,
            ]);
            let numbers = [unit.hp, unit.barrier, unit.resolve, unit.shred, unit.ammo];
            record[4..14]
                .copy_from_slice(numbers.map(|it| (it as u16).to_le_bytes()).as_flattened());
            record[14..18].copy_from_slice(&unit.cooldowns);
            record[18..23].copy_from_slice(&unit.infections);
            record[23..].copy_from_slice(&unit.statuses);
            bytes.try_extend_from_slice(&record).ok();
        }
        let hash = DIGEST.hash(&bytes);
        std::array::from_fn(|index| hash.0[index])
    }
}

impl Index<Id> for Field<'_> {
    type Output = Fighter;

    fn index(&self, id: Id) -> &Fighter {
        &self.units[id % (2 * SLOTS)]
    }
}

impl IndexMut<Id> for Field<'_> {
    fn index_mut(&mut self, id: Id) -> &mut Fighter {
        &mut self.units[id % (2 * SLOTS)]
    }
}
