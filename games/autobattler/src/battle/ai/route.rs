//! Where a unit can walk this turn, and which way it prefers.

use arrayvec::ArrayVec;

use super::{Plan, hold, target};
use crate::battle::board::{each, first, prefer};
use crate::battle::movement::{FASTEST, Path};
use crate::battle::prelude::*;
use crate::battle::{auras, engagement, intercept, sight, status};

/// The cells that a unit can walk to, found by a flood fill with one layer for each point of speed.
pub(super) struct Routes {
    /// The cells that cost 1, 2 and so on to reach.
    layers: ArrayVec<Cells, { FASTEST as usize }>,
    speed: usize,
    /// `stops` are the cells that end the unit's move. `tolls` cost 1 extra speed to leave.
    stops: Cells,
    tolls: Cells,
    passable: Cells,
    /// The cells where the unit can end its move, including the one that it stands on.
    pub(super) ends: Cells,
    pub(super) control: Cells,
    pub(super) spears: Cells,
    hazards: Cells,
}

/// The cells that a unit would rather not stand on: in a hostile aura, or beside a contagion.
#[inline(always)]
pub(super) fn hazards(field: &Field, id: Id) -> Cells {
    auras::hostile(field, id) | field.beside_any(shunned(field, id))
}

/// Whether a unit's own cell is among its [`hazards`].
#[inline(always)]
pub(super) fn stands_on_hazard(field: &Field, id: Id) -> bool {
    let cell = field[id].cell;
    (shunned(field, id) & field.touching(cell)).any(|other| field.distance(id, other) == 1)
        || auras::is_near(field, id) && auras::hostile(field, id) & bit(cell) != 0
}

/// The infected units that a unit keeps away from. One with the purity aura seeks them out instead.
#[inline(always)]
fn shunned(field: &Field, id: Id) -> Ids {
    if field[id].purifies { Ids::NONE } else { field.alive.without(id) & field.infected }
}

impl Routes {
    #[inline(never)]
    pub(super) fn new(field: &Field, id: Id) -> Self {
        let mut routes = Self::unexplored(field, id);
        routes.explore(field, id);
        routes
    }

    /// The first half of [`new`](Self::new). The busiest caller calls the two halves itself, which avoids copying the routes.
    #[inline(always)]
    pub(super) fn unexplored(field: &Field, id: Id) -> Self {
        let unit = &field[id];
        let here = bit(unit.cell);
        let control = engagement::control(field, id);
        let spears = intercept::spears(field, id);
        let (stops, tolls) = match unit.tags {
            tags if tags.has(Tag::Flyer) => (0, 0),
            tags if tags.has(Tag::Skirmisher) => (spears & !here, control),
            _ => ((control | spears) & !here, 0),
        };
        let passable = field.free() | engagement::passable(field, id);
        let speed = status::speed(field, id) as usize;
        let hazards = hazards(field, id);
        let layers = ArrayVec::new();
        Self { layers, speed, stops, tolls, passable, ends: here, control, spears, hazards }
    }

    #[inline(always)]
    pub(super) fn explore(&mut self, field: &Field, id: Id) {
        let cell = field[id].cell;
        let mut unseen = self.passable & !bit(cell);
        if self.tolls != 0 {
            unseen = self.flood_with_tolls(field, bit(cell), unseen);
        } else if self.speed > 0 {
            let mut last = field.board.beside(cell) & unseen;
            loop {
                self.layers.push(last);
                unseen ^= last;
                if self.layers.len() == self.speed {
                    break;
                }
                last = field.board.step(last & !self.stops, unseen);
            }
        }
        self.ends |= !unseen & field.free();
    }

    /// Returns what is left of `unseen`.
    #[inline(never)]
    fn flood_with_tolls(&mut self, field: &Field, here: Cells, mut unseen: Cells) -> Cells {
        let mut last = here;
        let mut paid = 0;
        for _ in 0..self.speed {
            let from = last & !self.stops;
            last = field.board.step(from & !self.tolls | paid, unseen);
            paid = from & self.tolls;
            self.layers.push(last);
            unseen ^= last;
        }
        unseen
    }

    /// The cells from which a unit could strike an enemy, whether or not it can walk there this
    /// turn.
    #[inline(always)]
    fn stands(&self, field: &Field, id: Id, enemy: Id) -> Cells {
        let unit = &field[id];
        let cell = field[enemy].cell;
        if unit.can_shoot() {
            field.board.within_shot(cell, unit.range) & !self.control
        } else if unit.has(Tag::LongReach) {
            field.board.contact(cell) | field.across(cell, Ids::one(id))
        } else {
            field.board.contact(cell)
        }
    }

    /// Keeps the cells from which the unit has a line of fire to `enemy`.
    #[inline(always)]
    fn in_line(field: &Field, id: Id, enemy: Id, cells: Cells) -> Cells {
        if !field[id].has(Tag::DirectFire) || !field[id].can_shoot() {
            return cells;
        }
        each(cells, 0).filter(|&cell| sight::can_fire_from(field, id, cell, enemy)).map(bit).sum()
    }

    /// The enemies that it can strike after a move to one of `ends`.
    #[inline(always)]
    pub(super) fn within_reach(&self, field: &Field, id: Id, ends: Cells) -> Ids {
        let unit = &field[id];
        if unit.can_shoot() {
            return Self::in_range(field, id, ends & !self.control);
        }
        let touched = field.on(field.board.touching(ends) & field.enemy_cells(id));
        if !unit.has(Tag::LongReach) {
            return touched;
        }
        let is_across = |enemy: Id| {
            field.distance(id, enemy) <= self.speed as i32 + 2
                && field.across(field[enemy].cell, Ids::one(id)) & ends != 0
        };
        touched | (field.enemies(id) & !touched).only(is_across)
    }

    /// The enemies that a shooter could fire on from one of `ends`.
    #[inline(never)]
    fn in_range(field: &Field, id: Id, ends: Cells) -> Ids {
        let range = field[id].range;
        let stands = |enemy: Id| field.board.within_shot(field[enemy].cell, range) & ends;
        let near = field.enemies(id).only(|enemy| stands(enemy) != 0);
        if !field[id].has(Tag::DirectFire) {
            return near;
        }
        near.only(|it| each(stands(it), 0).any(|cell| sight::can_fire_from(field, id, cell, it)))
    }

    /// The cells where the unit can end this move and then strike `enemy`.
    #[inline(always)]
    pub(super) fn spots(&self, field: &Field, id: Id, enemy: Id) -> Cells {
        Self::in_line(field, id, enemy, self.stands(field, id, enemy) & self.ends)
    }

    /// The path to the best cell from which to strike `enemy`: clear of spears and hazards and, in
    /// melee, outside the enemy's front arc.
    #[inline(always)]
    pub(super) fn attack(&self, field: &Field, id: Id, enemy: Id) -> Path {
        let mut spots = self.safest(field, id, self.spots(field, id, enemy));
        // A skirmisher pays speed for each enemy-controlled cell that it leaves, so it does not
        // walk around its target.
        if !field[id].can_shoot() && self.tolls == 0 {
            spots = prefer(
                spots,
                field.board.contact(field[enemy].cell)
                    & !field.board.front(field[enemy].cell, field[enemy].facing),
            );
        }
        self.trace(field, id, spots)
    }

    /// Narrows `cells` to the safest ones. Fodder does not avoid spear walls, because it is there
    /// to use up their intercepts.
    pub(super) fn safest(&self, field: &Field, id: Id, cells: Cells) -> Cells {
        let cells = if field[id].is_fodder() { cells } else { prefer(cells, !self.spears) };
        prefer(cells, !self.hazards)
    }

    /// Returns the cells of `ends` that are the fewest steps from `goal` when walking over
    /// `ground`, and the number of those steps.
    fn nearest(field: &Field, goal: Cells, ends: Cells, ground: Cells) -> Option<(Cells, usize)> {
        let mut near = goal;
        let mut steps = 0;
        while near & ends == 0 {
            let wider = near | field.board.step(near, ground | ends);
            if wider == near {
                return None;
            }
            near = wider;
            steps += 1;
        }
        Some((near & ends, steps))
    }

    /// The path toward an enemy that is out of reach this turn. It avoids hazards and
    /// enemy-controlled cells if it can, otherwise only units, and failing that gets as near as it
    /// can.
    #[inline(never)]
    pub(super) fn advance(&self, field: &Field, id: Id, enemy: Id) -> Path {
        let here = bit(field[id].cell);
        let wary = !field[id].is_fodder() && hold::has_patience(field);
        let shunned = if field[id].can_shoot() {
            self.control
        } else if wary {
            self.spears
        } else {
            0
        };
        let ends = self.ends & !shunned | here;
        let goal = Self::in_line(field, id, enemy, self.stands(field, id, enemy) & field.free());
        let open = self.passable & !self.stops;
        let detour = (self.hazards != 0 && hold::has_patience(field)).then(|| {
            Self::nearest(field, goal & !self.hazards, ends & !self.hazards, open & !self.hazards)
        });
        let found = (detour.flatten())
            .or_else(|| Self::nearest(field, goal, ends, open))
            .or_else(|| Self::nearest(field, bit(field[enemy].cell), ends, field.board.all));
        self.to(field, id, self.safest(field, id, found.map_or(here, |(cells, _)| cells)))
    }

    /// Lets a fast unit ignore nearer enemies and head for an unguarded shooter that it can reach
    /// next turn.
    #[inline(always)]
    pub(super) fn dive(&self, field: &Field, id: Id) -> Option<Plan> {
        let may_dive = target::is_fast(field, id)
            && !contains(self.control, field[id].cell)
            && hold::has_patience(field);
        if !may_dive {
            return None;
        }
        // It has to get beside the prize in two moves, and a long reach adds a cell to that.
        let farthest = 2 * self.speed as i32 + 2;
        let is_prize = |enemy: Id| {
            (field[enemy].threat > 0 || target::is_unguarded_shooter(field, enemy))
                && field.board.contact(field[enemy].cell) & self.ends == 0
                && field.distance(id, enemy) <= farthest
        };
        let prizes = (field.enemies(id) & field.kinds.ranged).only(is_prize);
        if prizes.is_empty() {
            return None;
        }
        self.dive_for(field, id, target::first_if_among(field, id, prizes)?)
    }

    #[inline(never)]
    fn dive_for(&self, field: &Field, id: Id, prey: Id) -> Option<Plan> {
        if self.spots(field, id, prey) != 0 {
            return None;
        }
        let ends = self.ends & !self.control & !bit(field[id].cell);
        let open = self.passable & !self.stops;
        let (cells, steps) =
            Self::nearest(field, self.stands(field, id, prey) & field.free(), ends, open)?;
        let path =
            (steps <= self.speed).then(|| self.to(field, id, self.safest(field, id, cells)))?;
        Some(Plan::Fight { path, prey: Some(prey) })
    }

    /// The path to the cheapest of `cells`, which must be among `ends`. Infantry prefers a cell
    /// beside other infantry.
    #[inline(never)]
    pub(super) fn to(&self, field: &Field, id: Id, cells: Cells) -> Path {
        self.trace(field, id, cells)
    }

    #[inline(always)]
    fn trace(&self, field: &Field, id: Id, cells: Cells) -> Path {
        let side = side_of(id);
        let layer = |cost: usize| self.layers[cost - 1];
        let cheapest = self.layers.iter().position(|layer| layer & cells != 0);
        let Some(mut cost) = cheapest.map(|place| place + 1) else { return Path::new() };
        if contains(cells, field[id].cell) {
            return Path::new();
        }
        let mut cells = cells & layer(cost);
        if field.kinds.ranks.has(id) && cells & (cells - 1) != 0 {
            let ranks = field.allies(id).without(id) & field.kinds.ranks;
            cells = prefer(cells, field.beside_any(ranks));
        }
        // Of equally good cells, take the farthest forward. The path is traced backward from there
        // through the nearest row, so that the last step is forward and the unit ends up facing the
        // enemy.
        let mut cell = first(cells, 1 - side);
        // A byte for each step so far, with the earliest step lowest.
        let mut steps = u128::from(cell);
        let mut count = 1;
        while cost > 1 {
            let before = field.board.beside(cell) & !self.stops;
            cost -= 1;
            let mut from = before & layer(cost);
            if self.tolls != 0 {
                from &= !self.tolls;
                if from == 0 {
                    cost -= 1;
                    if cost == 0 {
                        break;
                    }
                    from = before & layer(cost) & self.tolls;
                }
            }
            cell = first(prefer(from, !self.hazards), side);
            steps = steps << 8 | u128::from(cell);
            count += 1;
        }
        let steps = steps.to_le_bytes();
        let mut path = Path::from(std::array::from_fn(|step| steps[step]));
        path.truncate(count);
        path
    }
}
