//! A unit's turn: its upkeep, then a move, then an action.

use super::ai::{self, Action, Plan};
use super::charge::Charge;
use super::fighter::{self, Morale};
use super::prelude::*;
use super::{
    ammunition, auras, contagion, engagement, movement, perks, phalanx, resolve, shred, skills,
    spells, status, strike,
};

pub(super) fn play(battle: &mut Battle<'_, impl BattleSink>, id: Id) {
    play_by(battle, id, ai::plan);
}

/// Plays a turn with the plan that `choose` returns, unless the unit is stunned or retreating.
pub(super) fn play_by<'a, S: BattleSink>(
    battle: &mut Battle<'a, S>,
    id: Id,
    choose: impl FnOnce(&mut Battle<'a, S>, Id) -> Plan,
) {
    battle.active = Some(id);
    battle.waiting.set(id, false);
    battle.emit(|_| Effect::Turn { unit: id as u8 });
    upkeep(battle, id);

    let start = battle[id].cell;
    if !battle.playing().has(id) || battle[id].is(Status::Stunned) {
        // The unit loses its turn.
    } else if battle[id].morale == Morale::Retreating {
        resolve::flee(battle, id);
    } else {
        let plan = choose(battle, id);
        carry_out(battle, id, plan);
        // A unit that holds its ground is vigilant until its next turn.
        let vigilant = battle[id].cell == start && battle.able().has(id);
        battle.vigilant.set(id, vigilant);
    }

    contagion::wear_off(battle, id);
    status::wear_off(battle, id);
    battle.active = None;
}

/// The start of a turn: first everything that restores the unit, and then everything that harms it.
fn upkeep(battle: &mut Battle<'_, impl BattleSink>, id: Id) {
    let rested = !std::mem::take(&mut battle[id].was_attacked);
    battle.vigilant.set(id, false);
    if battle[id].cooldowns != [0; _] {
        fighter::count_down(&mut battle[id].cooldowns);
    }
    phalanx::form(battle, id);
    auras::announce(battle, id);

    shred::regenerate(battle, id);
    perks::regenerate(battle, id);
    resolve::recover(battle, id, rested);
    auras::pulse(battle, id);

    resolve::surrounded(battle, id);
    contagion::tick(battle, id);
    resolve::crumble(battle, id);
    spells::cast_due(battle);
}

pub(super) fn carry_out(battle: &mut Battle<'_, impl BattleSink>, id: Id, plan: Plan) {
    match plan {
        Plan::Disengage(cell, reason) => engagement::disengage(battle, id, cell, reason),
        Plan::Rest => ammunition::rest(battle, id),
        Plan::FallBack(path) => drop(movement::walk(battle, id, &path, None)),
        Plan::Fight { path, prey } => {
            let start = battle[id].cell;
            let charge = movement::walk(battle, id, &path, prey);
            if battle.can_act(id) && !act(battle, id, prey, charge) && battle[id].cell == start {
                ammunition::rest(battle, id);
            }
        }
    }
}

/// Performs the unit's action, and returns whether it had one.
fn act(
    battle: &mut Battle<'_, impl BattleSink>,
    id: Id,
    prey: Option<Id>,
    charge: Option<Charge>,
) -> bool {
    let action = match charge {
        Some(charge) => Some(Action::Attack(charge.target)),
        None => ai::action(battle, id, prey),
    };
    match action {
        Some(Action::Attack(target)) => strike::attack(battle, id, target, charge),
        Some(Action::Skill { slot, centre }) => skills::cast(battle, id, slot, centre),
        None => return false,
    }
    true
}
