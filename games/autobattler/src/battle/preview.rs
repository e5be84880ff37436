//! Shows a team as it will stand when a battle starts, for the deployment screen. The team is
//! deployed by the real battle code against an empty team, so the preview reveals nothing about any
//! opponent.
//!
//! A cell is the number `y × width + x`, as the team's owner sees the board.

use reprise_engine::{Seed, Silent, json_object};
use serde_json::Value;

use super::board::{Way, each};
use super::dice::Dice;
use super::prelude::*;
use super::{Board, auras, charge, corridors, deployment, engagement, intercept, status};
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
        let field = &self.deploy(&self.team, &mut effects);
        let units: Value = field.deployed.into_iter().map(|id| unit(field, id)).collect();
        let synergies = effects.iter().filter_map(|effect| match effect {
            Effect::Synergy { name, .. } => Some(name.as_str()),
            _ => None,
        });
        json_object! {"synergies": synergies.collect::<Vec<_>>(), "units": units}
    }

    /// The stats that a unit would have in this team, before auras and the phalanx.
    pub(crate) fn stats(&self, unit: Placed) -> Value {
        self.with(unit, |field, id| stats(field, id))
    }

    /// For each cell that a unit may stand on, the bonuses that it would get there and whose fire
    /// it would block. Cells with neither are left out.
    pub(crate) fn moves(&self, unit: Placed) -> Value {
        self.with(unit, |field, id| {
            let open = field.free() | bit(field[id].cell);
            let mut moves = Vec::new();
            let cells = self.content.board.spots().map(|spot| self.board.cell(spot, 0));
            for cell in cells.filter(|&cell| open & bit(cell) != 0) {
                field.shift(id, cell);
                let blocks = field.deployed.only(|other| blocker(field, other) == Some(id));
                if field[id].is_ranged() || field[id].can_charge() || !blocks.is_empty() {
                    let blocks = list(field.cells_of(blocks));
                    let fire = fire(field, id);
                    let charge = lane(field, id);
                    moves.push(
                        json_object! {"cell": cell, "fire": fire, "charge": charge, "blocks": blocks},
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
        let mut field = self.deploy(&team, &mut sink);
        let id = field.at(self.board.cell(unit.at, 0)).into_iter().next();
        id.map(|id| look(&mut field, id)).into()
    }

    fn deploy<'b, S: BattleSink>(&'b self, team: &Team, sink: &'b mut S) -> Field<'b> {
        // Deployment draws only which side goes first. The preview does not show that, so any seed
        // will do.
        let dice = Dice::new(Seed([0; 32]).stream("preview", 0));
        let mut battle = Battle::new(self.content, self.board, dice, sink);
        deployment::deploy(&mut battle, [team, &Team::default()]);
        battle.field
    }
}

fn list(cells: Cells) -> Vec<Cell> {
    each(cells, 0).collect()
}

fn stats(field: &Field, id: Id) -> Value {
    let unit = &field[id];
    json_object! {
        "hp": unit.full_hp,
        "attack": unit.attack,
        "hits": unit.hits,
        "armour": unit.armour,
        "speed": unit.speed,
        "initiative": unit.initiative,
        "dodge": unit.dodge,
        "range": unit.range,
        "ammo": (unit.full_ammo > 0).then_some(unit.full_ammo),
    }
}

fn unit(field: &Field, id: Id) -> Value {
    let unit = &field[id];
    let support = field[id].phalanx;
    let supporters = support.flanks | support.rear;
    let phalanx = (!supporters.is_empty()).then(|| {
        json_object! {
            "supporters": list(field.cells_of(supporters)),
            "armour": support.armour,
            "resolve": support.resolve,
            "is_full": supporters.size() == 3,
        }
    });
    let auras = auras::all(field).filter(|it| it.carrier == id).map(|it| {
        let aura = it.aura;
        let cells = it.cells;
        json_object! {"name": aura.name.as_str(), "cells": list(cells), "is_hostile": aura.effect.is_hostile()}
    });
    let guards = intercept::share(unit).map(|_| list(engagement::zone(field, id) & field.free()));
    json_object! {
        "cell": unit.cell,
        "stats": stats(field, id),
        "fire": fire(field, id),
        "approach": unit.is_ranged().then(|| corridors::to(field, id)),
        "charge": lane(field, id),
        "phalanx": phalanx,
        "auras": auras.collect::<Value>(),
        "intercepts": guards,
        "spreads_to": list(field.board.beside(unit.cell) & !field.free()),
    }
}

/// The cells straight ahead of a unit, the nearest first.
fn ahead<'a>(field: &'a Field, id: Id) -> impl Iterator<Item = Cell> + 'a {
    let next = |&cell: &Cell| field.board.next(cell, Way::North);
    std::iter::successors(next(&field[id].cell), next)
}

/// The ally that stands straight ahead of a direct-fire shooter and blocks its shots.
fn blocker(field: &Field, id: Id) -> Option<Id> {
    let reach = if field[id].has(Tag::DirectFire) { field[id].range } else { 0 };
    ahead(field, id).take(reach.into()).find_map(|cell| field.at(cell).into_iter().next())
}

/// The empty cells in range on the enemy's side of a shooter, split into those that a shot reaches
/// and those that are blocked.
fn fire(field: &Field, id: Id) -> Option<Value> {
    if !field[id].is_ranged() {
        return None;
    }
    let from = field[id].cell;
    let cells = each(field.board.within(from, field[id].range) & field.free(), 0);
    let is_clear = |&cell: &Cell| {
        !field[id].has(Tag::DirectFire) || field.board.line(from, cell) & !field.free() == 0
    };
    let is_ahead = |&cell: &Cell| {
        let (_, dy) = field.board.offset(from, cell);
        dy > 0
    };
    let (clear, blocked): (Vec<_>, Vec<_>) = cells.filter(is_ahead).partition(is_clear);
    let by = blocker(field, id).map(|ally| field[ally].cell);
    Some(json_object! {"clear": clear, "blocked": blocked, "blocked_by": by})
}

/// A charger's longest run straight ahead. `percent`, the charge bonus, is absent if the run is too
/// short.
fn lane(field: &Field, id: Id) -> Option<Value> {
    let open = ahead(field, id).take_while(|&cell| field.free() & bit(cell) != 0);
    let path: Vec<_> = open.take(status::speed(field, id) as usize).collect();
    let percent =
        (path.len() >= charge::SHORTEST).then(|| charge::momentum(&field[id], path.len()));
    field[id].can_charge().then(|| json_object! {"path": path, "percent": percent})
}
