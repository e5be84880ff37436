//! A unit's turn: its upkeep, then a move, then an action.

use super::ai::{self, Action, Plan};
use super::charge::Charge;
use super::fighter::Morale;
use super::prelude::*;
use super::{
    ammunition, auras, contagion, engagement, movement, perks, phalanx, resolve, shred, skills,
    spells, status, strike,
};

pub(super) fn play(b: &mut Battle<'_, impl Out>, id: Id) {
    play_by(b, id, ai::plan);
}

/// Plays a turn with the plan that `choose` returns, unless the unit is stunned or retreating.
pub(super) fn play_by<'a, S: Out>(
    b: &mut Battle<'a, S>,
    id: Id,
    choose: impl FnOnce(&mut Battle<'a, S>, Id) -> Plan,
) {
    b.active = Some(id);
    b.waiting.set(id, false);
    b.emit(|_| Effect::Turn { unit: id as u8 });
    upkeep(b, id);

    let start = b[id].cell;
    if !b.alive.has(id) || !b.goes_on() || b[id].is(Status::Stunned) {
        // The unit loses its turn.
    } else if b[id].morale == Morale::Retreating {
        resolve::flee(b, id);
    } else {
        let plan = choose(b, id);
        carry_out(b, id, plan);
        // A unit that holds its ground is vigilant until its next turn.
        let vigilant = b[id].cell == start && b.able().has(id);
        b.vigilant.set(id, vigilant);
    }

    contagion::wear_off(b, id);
    status::wear_off(b, id);
    b.active = None;
}

/// The start of a turn: first everything that restores the unit, and then everything that harms it.
fn upkeep(b: &mut Battle<'_, impl Out>, id: Id) {
    let rested = !std::mem::take(&mut b[id].was_attacked);
    b.vigilant.set(id, false);
    skills::cool_down(&mut b[id], 1);
    phalanx::form(b, id);
    auras::announce(b, id);

    shred::regenerate(b, id);
    perks::regenerate(b, id);
    resolve::recover(b, id, rested);
    auras::pulse(b, id);

    resolve::surrounded(b, id);
    contagion::tick(b, id);
    resolve::crumble(b, id);
    spells::cast_due(b);
}

pub(super) fn carry_out(b: &mut Battle<'_, impl Out>, id: Id, plan: Plan) {
    match plan {
        Plan::Disengage(cell, reason) => engagement::disengage(b, id, cell, reason),
        Plan::Rest => ammunition::rest(b, id),
        Plan::FallBack(path) => drop(movement::walk(b, id, &path, None)),
        Plan::Fight { path, prey } => {
            let start = b[id].cell;
            let charge = movement::walk(b, id, &path, prey);
            if b.able().has(id) && b.goes_on() && !act(b, id, prey, charge) && b[id].cell == start {
                ammunition::rest(b, id);
            }
        }
    }
}

/// Performs the unit's action, and returns whether it had one.
fn act(b: &mut Battle<'_, impl Out>, id: Id, prey: Option<Id>, charge: Option<Charge>) -> bool {
    let action = match charge {
        Some(charge) => Some(Action::Attack(charge.target)),
        None => ai::action(b, id, prey),
    };
    match action {
        Some(Action::Attack(target)) => strike::attack(b, id, target, charge),
        Some(Action::Skill { slot, centre }) => skills::cast(b, id, slot, centre),
        None => return false,
    }
    true
}
