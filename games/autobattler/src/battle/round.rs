//! A round: every unit has one turn, by initiative, then speed, then a seeded draw.

use super::ids::SLOTS;
use super::prelude::*;
use super::{auras, status, turn};

pub(super) fn play(b: &mut Battle<'_, impl Out>) {
    begin(b);
    order(b);
    for place in 0..b.order.len() {
        let id = (b.order[place] as Id % 32) ^ (b.lead * SLOTS);
        if b.alive.has(id) && b.goes_on() {
            turn::play(b, id);
        }
    }
    auras::age_relics(b);
}

/// Starts a round, and restores every unit's once-a-round reactions.
pub(super) fn begin(b: &mut Battle<'_, impl Out>) {
    b.round += 1;
    b.emit(|f| Effect::Round { round: f.round });
    b.waiting = b.alive;
    b.may_intercept = b.alive & b.kinds.guards;
    b.may_watch = b.alive & b.kinds.ranged;
    b.ripostes = [0; _];
}

/// Sorts the units into turn order. From the highest bits down, a sort key holds initiative and
/// speed, both inverted, and the unit's number counted from the side that goes first. The order
/// seldom changes, so sorting starts from the previous round's order.
fn order(b: &mut Battle<'_, impl Out>) {
    let turn = b.lead * SLOTS;
    let f = &mut b.field;
    if f.order.is_empty() {
        f.order.extend(f.alive.into_iter().map(|id| (id ^ turn) as u32));
    }
    let unsteady = if auras::is_anywhere(f, AuraEffect::Chill) { f.alive } else { f.infected };
    let mut count = 0;
    for place in 0..f.order.len() {
        let number = f.order[place] % 32;
        let id = number as Id ^ turn;
        if !f.alive.has(id) {
            continue;
        }
        let (initiative, speed) = match f[id].is(Status::Quickened) || unsteady.has(id) {
            true => (status::initiative(f, id), status::speed(f, id)),
            false => (f[id].initiative, f[id].speed),
        };
        let pace = (initiative + 128) << 8 | speed;
        let key = (0x3f_ffff - pace as u32) << 5 | number;
        let mut to = count;
        while to > 0 && f.order[to - 1] > key {
            f.order[to] = f.order[to - 1];
            to -= 1;
        }
        f.order[to] = key;
        count = count + 1;
    }
    f.order.truncate(count);

    let mut first = 0;
    for end in 1..=count {
        if end == count || b.order[end] >> 5 != b.order[first] >> 5 {
            for last in (1..end - first).rev() {
                let other = b.roll("order", last as u32 + 1) as usize;
                b.order.swap(first + last, first + other);
            }
            first = end;
        }
    }
}
