//! Where a unit can walk this turn, and which way it prefers.

use super::{Plan, hold, target};
use crate::battle::board::{FARTHEST, each, first, prefer};
use crate::battle::movement::{FASTEST, Path};
use crate::battle::prelude::*;
use crate::battle::{auras, engagement, intercept, sight, status};

/// The cells that a unit can walk to, found by a flood fill with one layer for each point of speed.
pub(super) struct Routes {
    layers: [Cells; FASTEST as usize + 1],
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
    let infected = field.alive.without(id) & field.infected;
    if infected.is_empty() { auras::hostile(field, id) } else { hazards_among(field, id, infected) }
}

fn hazards_among(field: &Field, id: Id, infected: Ids) -> Cells {
    let catching = field.board.spread(field.cells_of(infected));
    // A unit with the purity aura seeks out infected units instead of avoiding them.
    auras::hostile(field, id)
        | if auras::carries(field, id, AuraEffect::Purity) { 0 } else { catching }
}

impl Routes {
    pub(super) fn new(field: &Field, id: Id) -> Self {
        let unit = &field[id];
        let here = bit(field[id].cell);
        let control = engagement::control(field, id);
        let spears = intercept::spears(field, id);
        let (stops, tolls) = match unit.tags {
            tags if tags.has(Tag::Flyer) => (0, 0),
            tags if tags.has(Tag::Skirmisher) => (spears & !here, control),
            _ => ((control | spears) & !here, 0),
        };
        let passable = field.free() | engagement::passable(field, id);
        let speed = status::speed(field, id) as usize;
        let mut layers = [0; _];
        let mut unseen = passable & !here;
        layers[0] = here;
        let mut last = here;
        let mut paid = 0;
        let continues = !stops;
        for layer in layers.iter_mut().skip(1).take(speed) {
            let mut from = last & continues;
            if tolls != 0 {
                (from, paid) = (from & !tolls | paid, from & tolls);
            }
            last = field.board.spread(from) & unseen;
            *layer = last;
            unseen ^= last;
        }
        let ends = !unseen & field.free() | here;
        let hazards = hazards(field, id);
        Self { layers, speed, stops, tolls, passable, ends, control, spears, hazards }
    }

    /// The cells from which a unit could strike an enemy, whether or not it can walk there this
    /// turn.
    #[inline(always)]
    fn stands(&self, field: &Field, id: Id, enemy: Id) -> Cells {
        let unit = &field[id];
        let cell = field[enemy].cell;
        if unit.can_shoot() {
            field.board.within(cell, unit.range) & !self.control
        } else if unit.has(Tag::LongReach) {
            field.board.contact(cell) | field.board.across(cell, field.free() | bit(unit.cell))
        } else {
            field.board.contact(cell)
        }
    }

    /// Keeps the cells from which the unit has a line of fire to `enemy`.
    fn in_line(field: &Field, id: Id, enemy: Id, cells: Cells) -> Cells {
        if !field[id].has(Tag::DirectFire) || !field[id].can_shoot() {
            return cells;
        }
        each(cells, 0).filter(|&cell| sight::can_fire_from(field, id, cell, enemy)).map(bit).sum()
    }

    /// The enemies that it can strike after a move to one of `ends`.
    pub(super) fn within_reach(&self, field: &Field, id: Id, ends: Cells) -> Ids {
        let unit = &field[id];
        let farthest = self.speed as u8 + unit.range.max(2);
        let near = field.board.within(unit.cell, farthest) & field.enemy_cells(id);
        if near == 0 && farthest <= FARTHEST {
            return Ids::NONE;
        }
        if !unit.can_shoot() && !unit.has(Tag::LongReach) {
            return field.on(field.board.around(ends) & field.enemy_cells(id));
        }
        field.enemies(id).only(|enemy| {
            let cells = || each(self.stands(field, id, enemy) & ends, 0);
            field.distance(id, enemy) <= farthest.into()
                && cells()
                    .any(|cell| !unit.can_shoot() || sight::can_fire_from(field, id, cell, enemy))
        })
    }

    /// The cells where the unit can end this move and then strike `enemy`.
    pub(super) fn spots(&self, field: &Field, id: Id, enemy: Id) -> Cells {
        match self.stands(field, id, enemy) & self.ends {
            0 => 0,
            cells => Self::in_line(field, id, enemy, cells),
        }
    }

    /// The path to the best cell from which to strike `enemy`: clear of spears and hazards and, in
    /// melee, outside the enemy's front arc.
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
        self.to(field, id, spots)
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
            let wider = near | field.board.spread(near) & (ground | ends);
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
    pub(super) fn dive(&self, field: &Field, id: Id) -> Option<Plan> {
        if !target::is_fast(field, id) || self.control & bit(field[id].cell) != 0 {
            return None;
        }
        if (field.enemies(id) & field.kinds.ranged).is_empty() || !hold::has_patience(field) {
            return None;
        }
        let prey = field
            .enemies(id)
            .into_iter()
            .min_by_key(|&it| (target::rank(field, id, it), field[it].hp))?;
        let is_prize = target::is_unguarded_shooter(field, prey)
            || field[prey].threat > 0 && field[prey].is_ranged();
        if !is_prize || self.spots(field, id, prey) != 0 {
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
    pub(super) fn to(&self, field: &Field, id: Id, cells: Cells) -> Path {
        let side = side_of(id);
        let mut path = Path::new();
        let Some(mut cost) = self.layers.iter().position(|layer| layer & cells != 0) else {
            return path;
        };
        let mut cells = cells & self.layers[cost];
        if cells & (cells - 1) != 0 && field.kinds.ranks.has(id) {
            let ranks = field.allies(id).without(id) & field.kinds.ranks;
            cells = prefer(cells, field.board.spread(field.cells_of(ranks)));
        }
        // Of equally good cells, take the farthest forward. The path is traced backward from there
        // through the nearest row, so that the last step is forward and the unit ends up facing the
        // enemy.
        let mut cell = first(cells, 1 - side);
        while cost > 0 {
            path.push(cell);
            if cost == 1 {
                break;
            }
            let before = field.board.beside(cell) & !self.stops;
            cost -= 1;
            let mut from = before & self.layers[cost];
            if self.tolls != 0 {
                from &= !self.tolls;
                if from == 0 {
                    cost -= 1;
                    from = before & self.layers[cost] & self.tolls;
                }
            }
            cell = first(prefer(from, !self.hazards), side);
        }
        path.reverse();
        path
    }
}
