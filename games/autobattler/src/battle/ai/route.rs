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
pub(super) fn hazards(f: &Field, id: Id) -> Cells {
    let infected = f.alive.without(id) & f.infected;
    if infected.is_empty() { auras::hostile(f, id) } else { hazards_among(f, id, infected) }
}

fn hazards_among(f: &Field, id: Id, infected: Ids) -> Cells {
    let catching = f.board.spread(f.cells_of(infected));
    // A unit with the purity aura seeks out infected units instead of avoiding them.
    auras::hostile(f, id) | if auras::carries(f, id, AuraEffect::Purity) { 0 } else { catching }
}

impl Routes {
    pub(super) fn new(f: &Field, id: Id) -> Self {
        let unit = &f[id];
        let here = bit(f[id].cell);
        let control = engagement::control(f, id);
        let spears = intercept::spears(f, id);
        let (stops, tolls) = match unit.tags {
            tags if tags.has(Tag::Flyer) => (0, 0),
            tags if tags.has(Tag::Skirmisher) => (spears & !here, control),
            _ => ((control | spears) & !here, 0),
        };
        let passable = f.free() | engagement::passable(f, id);
        let speed = status::speed(f, id) as usize;
        let mut layers = [0; _];
        let mut unseen = passable & !here;
        layers[0] = here;
        let mut last = here;
        let mut paid = 0;
        let goes_on = !stops;
        for layer in layers.iter_mut().skip(1).take(speed) {
            let mut from = last & goes_on;
            if tolls != 0 {
                (from, paid) = (from & !tolls | paid, from & tolls);
            }
            last = f.board.spread(from) & unseen;
            *layer = last;
            unseen = unseen ^ last;
        }
        let ends = !unseen & f.free() | here;
        let hazards = hazards(f, id);
        Self { layers, speed, stops, tolls, passable, ends, control, spears, hazards }
    }

    /// The cells from which a unit could strike an enemy, whether or not it can walk there this
    /// turn.
    #[inline(always)]
    fn stands(&self, f: &Field, id: Id, enemy: Id) -> Cells {
        let unit = &f[id];
        let cell = f[enemy].cell;
        if unit.can_shoot() {
            f.board.within(cell, unit.range) & !self.control
        } else if unit.has(Tag::LongReach) {
            f.board.contact(cell) | f.board.across(cell, f.free() | bit(unit.cell))
        } else {
            f.board.contact(cell)
        }
    }

    /// Keeps the cells from which the unit has a line of fire to `enemy`.
    fn in_line(f: &Field, id: Id, enemy: Id, cells: Cells) -> Cells {
        if !f[id].has(Tag::DirectFire) || !f[id].can_shoot() {
            return cells;
        }
        each(cells, 0).filter(|&cell| sight::can_fire_from(f, id, cell, enemy)).map(bit).sum()
    }

    /// The enemies that it can strike after a move to one of `ends`.
    pub(super) fn within_reach(&self, f: &Field, id: Id, ends: Cells) -> Ids {
        let unit = &f[id];
        let farthest = self.speed as u8 + unit.range.max(2);
        let near = f.board.within(unit.cell, farthest) & f.enemy_cells(id);
        if near == 0 && farthest <= FARTHEST {
            return Ids::NONE;
        }
        if !unit.can_shoot() && !unit.has(Tag::LongReach) {
            return f.on(f.board.around(ends) & f.enemy_cells(id));
        }
        f.enemies(id).only(|enemy| {
            let cells = || each(self.stands(f, id, enemy) & ends, 0);
            f.distance(id, enemy) <= farthest.into()
                && cells().any(|cell| !unit.can_shoot() || sight::can_fire_from(f, id, cell, enemy))
        })
    }

    /// The cells where the unit can end this move and then strike `enemy`.
    pub(super) fn spots(&self, f: &Field, id: Id, enemy: Id) -> Cells {
        match self.stands(f, id, enemy) & self.ends {
            0 => 0,
            cells => Self::in_line(f, id, enemy, cells),
        }
    }

    /// The path to the best cell from which to strike `enemy`: clear of spears and hazards and, in
    /// melee, outside the enemy's front arc.
    pub(super) fn attack(&self, f: &Field, id: Id, enemy: Id) -> Path {
        let mut spots = self.safest(f, id, self.spots(f, id, enemy));
        // A skirmisher pays speed for each enemy-controlled cell that it leaves, so it does not
        // walk around its target.
        if !f[id].can_shoot() && self.tolls == 0 {
            spots = prefer(
                spots,
                f.board.contact(f[enemy].cell) & !f.board.front(f[enemy].cell, f[enemy].facing),
            );
        }
        self.to(f, id, spots)
    }

    /// Narrows `cells` to the safest ones. Fodder does not avoid spear walls, because it is there
    /// to use up their intercepts.
    pub(super) fn safest(&self, f: &Field, id: Id, cells: Cells) -> Cells {
        let cells = if f[id].is_fodder() { cells } else { prefer(cells, !self.spears) };
        prefer(cells, !self.hazards)
    }

    /// Returns the cells of `ends` that are the fewest steps from `goal` when walking over
    /// `ground`, and the number of those steps.
    fn nearest(f: &Field, goal: Cells, ends: Cells, ground: Cells) -> Option<(Cells, usize)> {
        let mut near = goal;
        let mut steps = 0;
        while near & ends == 0 {
            let wider = near | f.board.spread(near) & (ground | ends);
            if wider == near {
                return None;
            }
            near = wider;
            steps = steps + 1;
        }
        Some((near & ends, steps))
    }

    /// The path toward an enemy that is out of reach this turn. It avoids hazards and
    /// enemy-controlled cells if it can, otherwise only units, and failing that gets as near as it
    /// can.
    pub(super) fn advance(&self, f: &Field, id: Id, enemy: Id) -> Path {
        let here = bit(f[id].cell);
        let wary = !f[id].is_fodder() && hold::has_patience(f);
        let shunned = if f[id].can_shoot() {
            self.control
        } else if wary {
            self.spears
        } else {
            0
        };
        let ends = self.ends & !shunned | here;
        let goal = Self::in_line(f, id, enemy, self.stands(f, id, enemy) & f.free());
        let open = self.passable & !self.stops;
        let detour = (self.hazards != 0 && hold::has_patience(f)).then(|| {
            Self::nearest(f, goal & !self.hazards, ends & !self.hazards, open & !self.hazards)
        });
        let found = (detour.flatten())
            .or_else(|| Self::nearest(f, goal, ends, open))
            .or_else(|| Self::nearest(f, bit(f[enemy].cell), ends, f.board.all));
        self.to(f, id, self.safest(f, id, found.map_or(here, |(cells, _)| cells)))
    }

    /// Lets a fast unit ignore nearer enemies and head for an unguarded shooter that it can reach
    /// next turn.
    pub(super) fn dive(&self, f: &Field, id: Id) -> Option<Plan> {
        if !target::is_fast(f, id) || self.control & bit(f[id].cell) != 0 {
            return None;
        }
        if (f.enemies(id) & f.kinds.ranged).is_empty() || !hold::has_patience(f) {
            return None;
        }
        let prey =
            f.enemies(id).into_iter().min_by_key(|&it| (target::rank(f, id, it), f[it].hp))?;
        let is_prize =
            target::is_unguarded_shooter(f, prey) || f[prey].menace > 0 && f[prey].is_ranged();
        if !is_prize || self.spots(f, id, prey) != 0 {
            return None;
        }
        let ends = self.ends & !self.control & !bit(f[id].cell);
        let open = self.passable & !self.stops;
        let (cells, steps) = Self::nearest(f, self.stands(f, id, prey) & f.free(), ends, open)?;
        let path = (steps <= self.speed).then(|| self.to(f, id, self.safest(f, id, cells)))?;
        Some(Plan::Fight { path, prey: Some(prey) })
    }

    /// The path to the cheapest of `cells`, which must be among `ends`. Infantry prefers a cell
    /// beside other infantry.
    pub(super) fn to(&self, f: &Field, id: Id, cells: Cells) -> Path {
        let side = side_of(id);
        let mut path = Path::new();
        let Some(mut cost) = self.layers.iter().position(|layer| layer & cells != 0) else {
            return path;
        };
        let mut cells = cells & self.layers[cost];
        if cells & (cells - 1) != 0 && f.kinds.ranks.has(id) {
            let ranks = f.allies(id).without(id) & f.kinds.ranks;
            cells = prefer(cells, f.board.spread(f.cells_of(ranks)));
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
            let before = f.board.beside(cell) & !self.stops;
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
