//! The phalanx. Infantry beside and behind a unit give it armour, and a buffer that absorbs resolve
//! damage, against strikes from the front. Both are recalculated at the start of its turn.

use super::fighter::{Fighter, Support};
use super::health;
use super::prelude::*;
use super::strike::Strike;
use crate::content::Tags;
use crate::effect::Arc;

const RANKS: Tags = Tags::of(&[Tag::Infantry, Tag::Shielded]);

const FLANK_ARMOUR: i32 = 2;
const FLANK_RESOLVE: i32 = 5;
const REAR_ARMOUR: i32 = 1;
const REAR_RESOLVE: i32 = 15;
const SHIELDWALL_ARMOUR: i32 = 2;
const SKELETON_RESOLVE: i32 = 10;
/// The percentage of a frontal hit's damage that an undead unit passes to its undead supporters.
const SHARED: i32 = 20;

pub(super) fn stands_in_ranks(unit: &Fighter) -> bool {
    unit.tags.has_any(RANKS)
}

/// Finds a unit's supporters, and refills its buffer.
#[inline(always)]
pub(super) fn form(battle: &mut Battle<'_, impl BattleSink>, id: Id) {
    if !battle.kinds.ranks.has(id) {
        return;
    }
    if (battle.touching(battle[id].cell) & battle.allies(id)).is_empty() {
        battle[id].phalanx = Support::default();
    } else {
        form_among_allies(battle, id);
    }
}

fn form_among_allies(battle: &mut Battle<'_, impl BattleSink>, id: Id) {
    let able = if battle.helpless.has(id) { Ids::NONE } else { battle.allies(id) & battle.able() };
    let straight = battle.board.straight(battle[id].cell);
    let beside = |quarters| {
        let [next, _] = straight[battle[id].facing.turned(quarters) as usize];
        battle.at(next)
    };
    let flanks = (beside(1) | beside(3)) & able & battle.kinds.ranks;
    let rear = (beside(2) & able)
        .only(|ally| battle.kinds.ranks.has(ally) || battle[ally].has(Tag::Officer));
    let support = support(battle, id, flanks, rear);
    battle[id].phalanx = support;
    if support != Support::default() {
        let Support { armour, resolve, .. } = support;
        let supporters = (flanks | rear).size() as u8;
        battle.emit(|_| Effect::Phalanx { unit: id as u8, supporters, armour, resolve });
    }
}

fn support(field: &Field, id: Id, flanks: Ids, rear: Ids) -> Support {
    if (flanks | rear).is_empty() {
        return Support::default();
    }
    let mut armour = FLANK_ARMOUR * flanks.size() + REAR_ARMOUR * rear.size();
    armour += (flanks | rear).only(|ally| field[ally].has(Tag::Shielded)).size();
    armour += SHIELDWALL_ARMOUR * i32::from(field[id].has(Tag::Shieldwall));
    let mut resolve = FLANK_RESOLVE * flanks.size() + REAR_RESOLVE * rear.size();
    resolve *= if rear.any(|ally| field[ally].has(Tag::Officer)) { 2 } else { 1 };
    resolve += SKELETON_RESOLVE * i32::from(field[id].has(Tag::Skeleton));
    Support { flanks, rear, armour, resolve }
}

/// A supporter's death takes its part of the bonuses away at once.
pub(super) fn on_death(battle: &mut Battle<'_, impl BattleSink>, dead: Id) {
    for id in battle.allies(dead) & battle.kinds.ranks {
        let Support { flanks, rear, resolve: buffer, .. } = battle[id].phalanx;
        if (flanks | rear).has(dead) {
            let left = support(battle, id, flanks.without(dead), rear.without(dead));
            let armour = left.armour;
            let resolve = left.resolve.min(buffer);
            battle[id].phalanx = Support { resolve, ..left };
            battle.emit(|_| Effect::PhalanxBroken { unit: id as u8, armour, resolve });
        }
    }
}

/// The arc that a strike counts as coming from. A unit with `unbreakable_square` treats every
/// physical melee strike as frontal, until its resolve breaks.
#[inline(always)]
pub(super) fn arc_against(field: &Field, strike: &Strike) -> Option<Arc> {
    if field[strike.target].has(Tag::UnbreakableSquare) {
        arc_against_square(field, *strike)
    } else {
        strike.arc
    }
}

#[cold]
fn arc_against_square(field: &Field, strike: Strike) -> Option<Arc> {
    let holds = !field.helpless.has(strike.target) && strike.melee && !strike.magic;
    strike.arc.map(|arc| if holds { Arc::Front } else { arc })
}

fn sharers(field: &Field, id: Id) -> Ids {
    let Support { flanks, rear, .. } = field[id].phalanx;
    let supporters =
        if field[id].body == Body::Undead { (flanks | rear) & field.alive } else { Ids::NONE };
    supporters.only(|ally| field[ally].body == Body::Undead && field.in_contact(id, ally))
}

/// The part of a frontal hit's damage that an undead unit passes to its undead supporters.
#[inline(always)]
pub(super) fn shared_part(field: &Field, id: Id, damage: i32) -> i32 {
    if sharers(field, id).is_empty() { 0 } else { damage * SHARED / 100 }
}

/// Divides `left` damage evenly among a unit's undead supporters. Any remainder goes to those with
/// the lowest numbers.
#[cold]
pub(super) fn share(battle: &mut Battle<'_, impl BattleSink>, id: Id, mut left: i32, by: Id) {
    let allies = sharers(battle, id);
    for (remaining, ally) in (1..=allies.size()).rev().zip(allies) {
        let part = (left + remaining - 1) / remaining;
        left -= part;
        health::hurt(battle, ally, part, Cause::Shared, Some(by));
    }
}
