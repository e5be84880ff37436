//! A round: every unit has one turn, by initiative, then speed, then a seeded draw.

use super::ids::SLOTS;
use super::prelude::*;
use super::{auras, status, turn};

pub(super) fn play(battle: &mut Battle<'_, impl BattleSink>) {
    begin(battle);
    order(battle);
    for place in 0..battle.order.len() {
        let id = (battle.order[place] as Id % 32) ^ (battle.lead * SLOTS);
        if battle.alive.has(id) && battle.continues() {
            turn::play(battle, id);
        }
    }
    auras::age_relics(battle);
}

/// Starts a round, and restores every unit's once-a-round reactions.
pub(super) fn begin(battle: &mut Battle<'_, impl BattleSink>) {
    battle.round += 1;
    battle.emit(|field| Effect::Round { round: field.round });
    battle.waiting = battle.alive;
    battle.may_intercept = battle.alive & battle.kinds.guards;
    battle.may_watch = battle.alive & battle.kinds.ranged;
    battle.ripostes = [0; _];
}

/// Sorts the units into turn order. From the highest bits down, a sort key holds initiative and
/// speed, both inverted, and the unit's number counted from the side that goes first. The order
/// seldom changes, so sorting starts from the previous round's order.
fn order(battle: &mut Battle<'_, impl BattleSink>) {
    let turn = battle.lead * SLOTS;
    let field = &mut battle.field;
    if field.order.is_empty() {
        field.order.extend(field.alive.into_iter().map(|id| (id ^ turn) as u32));
    }
    let unsteady =
        if auras::is_anywhere(field, AuraEffect::Chill) { field.alive } else { field.infected };
    let mut count = 0;
    for place in 0..field.order.len() {
        let number = field.order[place] % 32;
        let id = number as Id ^ turn;
        if !field.alive.has(id) {
            continue;
        }
        let (initiative, speed) = match field[id].is(Status::Quickened) || unsteady.has(id) {
            true => (status::initiative(field, id), status::speed(field, id)),
            false => (field[id].initiative, field[id].speed),
        };
        let pace = (initiative + 128) << 8 | speed;
        let key = (0x3f_ffff - pace as u32) << 5 | number;
        let mut to = count;
        while to > 0 && field.order[to - 1] > key {
            field.order[to] = field.order[to - 1];
            to -= 1;
        }
        field.order[to] = key;
        count += 1;
    }
    field.order.truncate(count);

    let mut first = 0;
    for end in 1..=count {
        if end == count || battle.order[end] >> 5 != battle.order[first] >> 5 {
            for last in (1..end - first).rev() {
                let other = battle.roll("order", last as u32 + 1) as usize;
                battle.order.swap(first + last, first + other);
            }
            first = end;
        }
    }
}
