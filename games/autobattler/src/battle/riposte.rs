//! Riposte: one hit back at a melee attack that has landed from the front.
//!
//! It is at full attack if the defender's initiative is at least the attacker's, and otherwise at
//! half. A unit has as many ripostes a round as it has hits.

use super::prelude::*;
use super::strike::{self, Strike};
use super::{charge, engagement, phalanx, status};
use crate::effect::{Arc, NoRiposte, StrikeKind};

const CLUMSY: i32 = 50;

/// How many more ripostes a melee unit may make in this round.
pub(super) fn left(field: &Field, id: Id) -> Option<u8> {
    (!field[id].is_ranged()).then(|| field[id].hits.saturating_sub(field.ripostes[id % 32]))
}

/// Why a hit that has just landed gets no riposte, if the reason is the side that it came from or
/// that the target has used all of this round's ripostes.
pub(super) fn denied(field: &Field, hit: &Strike) -> Option<NoRiposte> {
    let is_due = hit.melee && hit.kind == StrikeKind::Attack;
    let is_fit = field[hit.target].hp > 0 && field.able().has(hit.target);
    match left(field, hit.target).filter(|_| is_due && is_fit)? {
        _ if hit.arc != Some(Arc::Front) => Some(NoRiposte::Flanked),
        0 => Some(NoRiposte::Spent),
        _ => None,
    }
}

pub(super) fn answer(battle: &mut Battle<'_, impl BattleSink>, attack: &Strike, charged: bool) {
    let id = attack.target;
    let attacker = attack.by;
    let unit = &battle[id];
    let may = phalanx::arc_against(battle, attack) == Some(Arc::Front)
        && battle.able().has(id)
        && battle.alive.has(attacker)
        && !unit.is_ranged()
        && unit.resolve > 0
        && battle.ripostes[id % 32] < unit.hits
        && engagement::controls(battle, id, battle[attacker].cell);
    if !may {
        return;
    }
    let against =
        status::initiative(battle, attacker) + if charged { charge::INITIATIVE } else { 0 };
    let percent = if status::initiative(battle, id) >= against { 100 } else { CLUMSY };
    battle.ripostes[id % 32] += 1;
    battle.emit(|_| Effect::Riposte { unit: id as u8, target: attacker as u8, percent });
    strike::hit(battle, Strike::melee(battle, id, attacker, StrikeKind::Riposte, percent));
}
