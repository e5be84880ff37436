//! Skills and cooldowns: a mage's power and ultimate spells, heals, buffs, control and special
//! shots. A skill is a unit's action for the turn, and provokes no riposte.
//!
//! Its cooldown starts when it is used, and falls by 1 at the start of each of the unit's turns.

use super::fighter::Fighter;
use super::prelude::*;
use super::strike::{self, Strike};
use super::{ammunition, flanking, health, impact, movement, resolve, spells, status};
use crate::content::{Impact, Skill, Target};
use crate::effect::StrikeKind;

const BURNOUT_PERCENT: i32 = 10;

/// The full cooldown of a skill for this unit. Haste never shortens it so far that the unit could
/// keep an enemy stunned for good.
pub(super) fn cooldown(unit: &Fighter, skill: &Skill) -> u8 {
    let stun =
        if skill.impact.status == Some(Status::Stunned) { skill.impact.turns + 1 } else { 0 };
    let hastened = skill.cooldown.saturating_sub(unit.perk(Perk::Haste) as u8);
    hastened.max(stun.min(skill.cooldown))
}

/// Whether a unit can pay for a skill: it has enough ammunition, and more resolve than the skill
/// costs.
pub(super) fn can_pay(unit: &Fighter, skill: &Skill) -> bool {
    unit.ammo >= skill.ammo_cost.into()
        && (skill.resolve_cost == 0 || unit.resolve > skill.resolve_cost.into())
}

/// The cells on which a skill may be centred, if its user stood on `cell`.
pub(super) fn range(field: &Field, id: Id, skill: &Skill, cell: Cell) -> Cells {
    match skill.range.unwrap_or(field[id].range) {
        1 => field.board.contact(cell) | bit(cell),
        range => field.board.within(cell, range),
    }
}

/// The units that a skill reaches when it is centred on a unit. A radius of 1 around the user
/// takes in all who are in contact.
#[inline(always)]
pub(super) fn reached(field: &Field, id: Id, skill: &Skill, centre: Id) -> Ids {
    if skill.radius == 0 && skill.impact.only.is_none() {
        return Ids::one(centre)
            & if skill.target == Target::Ally { field.allies(id) } else { field.enemies(id) };
    }
    let mut cells = field.board.within(field[centre].cell, skill.radius);
    if skill.range == Some(0) && skill.radius == 1 {
        cells |= field.board.contact(field[centre].cell);
    }
    impact::reached(field, side_of(id), skill.target, cells, &skill.impact)
}

/// Uses a skill. Using it during its cooldown, called burnout, costs a tenth of the unit's full HP.
#[inline(never)]
pub(super) fn cast(battle: &mut Battle<'_, impl BattleSink>, id: Id, slot: usize, centre: Id) {
    let Some(skill) = battle[id].skills[slot].map(|skill| battle.content.skill(skill)) else {
        return;
    };
    let cell = battle[centre].cell;
    let burns_out = battle[id].cooldowns[slot] > 0;
    if skill.target == Target::Enemy && centre != id {
        flanking::face(battle, id, cell);
    }
    battle[id].cooldowns[slot] = cooldown(&battle[id], skill);
    let (x, y) = battle.board.xy(cell);
    battle.emit(|_| Effect::Skill { unit: id as u8, name: skill.name, x, y });
    resolve::shift(battle, id, -i32::from(skill.resolve_cost), Cause::Skill);

    let targets = reached(battle, id, skill, centre);
    for target in targets {
        land(battle, id, skill, target);
    }
    ammunition::spend(battle, id, skill.ammo_cost.into(), targets & battle.alive != targets);
    if burns_out {
        health::hurt(battle, id, battle[id].full_hp * BURNOUT_PERCENT / 100, Cause::Burnout, None);
    }
    spells::cast_due(battle);
}

/// A skill's heal or barrier: `percent` of its user's attack, and then `bonus` percent more.
pub(super) fn points(attack: i32, percent: u16, bonus: i32) -> u16 {
    (attack * i32::from(percent) / 100 * (100 + bonus) / 100).min(u16::MAX.into()) as u16
}

fn land(battle: &mut Battle<'_, impl BattleSink>, id: Id, skill: &Skill, target: Id) {
    let Impact { damage, physical, piercing, heal, barrier, hasten, push, .. } = skill.impact;
    if damage > 0 {
        let shot = Strike::shot(battle, id, target, StrikeKind::Skill);
        let melee = skill.range.unwrap_or(battle[id].range) <= 1;
        let share = damage.into();
        let arc = shot.arc.filter(|_| skill.radius == 0);
        if !strike::hit(battle, Strike { share, melee, magic: !physical, piercing, arc, ..shot }) {
            return;
        }
    }
    if skill.is_plain {
        return;
    }
    let mut scaled = Impact { hasten: if target == id { 0 } else { hasten }, ..skill.impact };
    if heal > 0 || barrier > 0 {
        let attack = status::attack(battle, id);
        scaled.heal = points(attack, heal, battle[id].perk(Perk::Healing));
        scaled.barrier = points(attack, barrier, 0);
    }
    impact::apply(battle, target, &scaled, Cause::Skill);
    if push > 0 && battle.alive.has(target) {
        movement::push(battle, target, battle[id].cell, push);
    }
}
