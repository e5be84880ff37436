//! Shows a team as it will stand when a battle starts, for the deployment screen. The team is
//! deployed by the real battle code against an empty team, so the preview reveals nothing about any
//! opponent.
//!
//! A cell is the number `y × width + x`, as the team's owner sees the board.

use reprise_engine::{Seed, Silent};
use serde_json::{Value, json};

use super::board::{Way, each};
use super::dice::Dice;
use super::prelude::*;
use super::{Board, auras, charge, corridors, engagement, intercept, muster, status};
use crate::content::Content;
use crate::team::{Placed, Team};

/// One team alone on the field.
pub(crate) struct Preview<'a> {
    content: &'a Content,
    board: &'a Board,
    team: Team,
}

impl<'a> Preview<'a> {
    pub(crate) fn new(content: &'a Content, board: &'a Board, team: Team) -> Self {
        Self { content, board, team }
    }

    /// The team's synergies, and each unit with the bonuses that its position gives it.
    pub(crate) fn formation(&self) -> Value {
        let mut effects = Vec::new();
        let f = &self.muster(&self.team, &mut effects);
        let units: Value = f.deployed.into_iter().map(|id| unit(f, id)).collect();
        let synergies = effects.iter().filter_map(|effect| match effect {
            Effect::Synergy { name, .. } => Some(name),
            _ => None,
        });
        json!({"synergies": synergies.collect::<Vec<_>>(), "units": units})
    }

    /// The stats that a unit would have in this team, before auras and the phalanx.
    pub(crate) fn stats(&self, unit: Placed) -> Value {
        self.with(unit, |f, id| stats(f, id))
    }

    /// For each cell that a unit may stand on, the bonuses that it would get there and whose fire
    /// it would block. Cells with neither are left out.
    pub(crate) fn moves(&self, unit: Placed) -> Value {
        self.with(unit, |f, id| {
            let open = f.free() | bit(f[id].cell);
            let mut moves = Vec::new();
            let cells = self.content.board.spots().map(|spot| self.board.cell(spot, 0));
            for cell in cells.filter(|&cell| open & bit(cell) != 0) {
                f.lift(id);
                f.put(id, cell);
                let blocks = f.deployed.only(|other| blocker(f, other) == Some(id));
                if f[id].is_ranged() || f[id].can_charge() || !blocks.is_empty() {
                    let blocks = list(f.cells_of(blocks));
                    let fire = fire(f, id);
                    let charge = lane(f, id);
                    moves.push(
                        json!({"cell": cell, "fire": fire, "charge": charge, "blocks": blocks}),
                    );
                }
            }
            moves.into()
        })
    }

    /// Adds `unit` to a copy of the team, replacing any unit on its cell, and calls `look` on the
    /// result.
    fn with(&self, unit: Placed, look: impl FnOnce(&mut Field, Id) -> Value) -> Value {
        let mut team = self.team.clone();
        let mut sink = Silent;
        team.units.retain(|other| other.at != unit.at);
        team.units.try_push(unit).ok();
        let mut field = self.muster(&team, &mut sink);
        let id = field.at(self.board.cell(unit.at, 0)).into_iter().next();
        id.map(|id| look(&mut field, id)).into()
    }

    fn muster<'b, S: Out>(&'b self, team: &Team, sink: &'b mut S) -> Field<'b> {
        // Deployment draws only which side goes first. The preview does not show that, so any seed
        // will do.
        let dice = Dice::new(Seed([0; 32]).stream("preview", 0));
        let mut battle = Battle { field: Field::new(self.content, self.board), dice, sink };
        muster::deploy(&mut battle, [team, &Team::default()]);
        battle.field
    }
}

fn list(cells: Cells) -> Vec<Cell> {
    each(cells, 0).collect()
}

fn stats(f: &Field, id: Id) -> Value {
    let unit = &f[id];
    json!({
        "hp": unit.full_hp,
        "attack": unit.attack,
        "hits": unit.hits,
        "armour": unit.armour,
        "speed": unit.speed,
        "initiative": unit.initiative,
        "dodge": unit.dodge,
        "range": unit.range,
        "ammo": (unit.full_ammo > 0).then_some(unit.full_ammo),
    })
}

fn unit(f: &Field, id: Id) -> Value {
    let unit = &f[id];
    let support = f[id].phalanx;
    let supporters = support.flanks | support.rear;
    let phalanx = (!supporters.is_empty()).then(|| {
        json!({
            "supporters": list(f.cells_of(supporters)),
            "armour": support.armour,
            "resolve": support.resolve,
            "is_full": supporters.size() == 3,
        })
    });
    let auras = auras::all(f).filter(|it| it.carrier == id).map(|it| {
        let aura = it.aura;
        let cells = it.cells;
        json!({"name": aura.name, "cells": list(cells), "is_hostile": aura.effect.is_hostile()})
    });
    let guards = intercept::share(unit).map(|_| list(engagement::zone(f, id) & f.free()));
    json!({
        "cell": unit.cell,
        "stats": stats(f, id),
        "fire": fire(f, id),
        "approach": unit.is_ranged().then(|| corridors::to(f, id)),
        "charge": lane(f, id),
        "phalanx": phalanx,
        "auras": auras.collect::<Value>(),
        "intercepts": guards,
        "spreads_to": list(f.board.beside(unit.cell) & !f.free()),
    })
}

/// The cells straight ahead of a unit, the nearest first.
fn ahead<'a>(f: &'a Field, id: Id) -> impl Iterator<Item = Cell> + 'a {
    let next = |&cell: &Cell| f.board.next(cell, Way::North);
    std::iter::successors(next(&f[id].cell), next)
}

/// The ally that stands straight ahead of a direct-fire shooter and blocks its shots.
fn blocker(f: &Field, id: Id) -> Option<Id> {
    let reach = if f[id].has(Tag::DirectFire) { f[id].range } else { 0 };
    ahead(f, id).take(reach.into()).find_map(|cell| f.at(cell).into_iter().next())
}

/// The empty cells in range on the enemy's side of a shooter, split into those that a shot reaches
/// and those that are blocked.
fn fire(f: &Field, id: Id) -> Option<Value> {
    let from = f[id].cell;
    let cells = each(f.board.within(from, f[id].range) & f.free(), 0);
    let is_clear =
        |&cell: &Cell| !f[id].has(Tag::DirectFire) || f.board.line(from, cell) & !f.free() == 0;
    let (clear, blocked): (Vec<_>, Vec<_>) =
        cells.filter(|&cell| f.board.offset(from, cell).1 > 0).partition(is_clear);
    let by = blocker(f, id).map(|ally| f[ally].cell);
    f[id].is_ranged().then(|| json!({"clear": clear, "blocked": blocked, "blocked_by": by}))
}

/// A charger's longest run straight ahead. `percent`, the charge bonus, is absent if the run is too
/// short.
fn lane(f: &Field, id: Id) -> Option<Value> {
    let open = ahead(f, id).take_while(|&cell| f.free() & bit(cell) != 0);
    let path: Vec<_> = open.take(status::speed(f, id) as usize).collect();
    let percent = (path.len() >= charge::SHORTEST).then(|| charge::momentum(&f[id], path.len()));
    f[id].can_charge().then(|| json!({"path": path, "percent": percent}))
}
