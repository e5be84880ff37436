//! Attacks and hits. This is where the modifiers of all the mechanics are combined.

use super::charge::Charge;
use super::prelude::*;
use super::{
    ammunition, auras, contagion, engagement, flanking, health, perks, phalanx, resolve, riposte,
    shred, spells, status,
};
use crate::effect::{Arc, Hit, StrikeKind};

/// A ranged unit strikes with this percentage of its attack in melee.
const WEAK_MELEE: i32 = 50;

/// One hit, before it is rolled.
#[derive(Debug, Clone, Copy)]
pub(super) struct Strike {
    pub(super) by: Id,
    pub(super) target: Id,
    pub(super) kind: StrikeKind,
    /// The percentage of the striker's attack.
    pub(super) share: i32,
    /// The percentage that a charge adds.
    pub(super) momentum: i32,
    pub(super) melee: bool,
    pub(super) magic: bool,
    pub(super) piercing: bool,
    /// Whether the strike comes from the target's front, flank or rear. An area strike has no
    /// direction.
    pub(super) arc: Option<Arc>,
    /// Whether an earlier hit of the same attack has landed.
    pub(super) follows: bool,
}

impl Strike {
    /// A hit with the unit's own weapon, in melee. A ranged unit's is weak, and never magic.
    pub(super) fn melee(field: &Field, by: Id, target: Id, kind: StrikeKind, share: i32) -> Self {
        let weak = field[by].is_ranged();
        let magic = field[by].is_magic() && !weak;
        let share = if weak { share * WEAK_MELEE / 100 } else { share };
        Self { share, melee: true, magic, ..Self::shot(field, by, target, kind) }
    }

    /// A hit with the unit's own weapon, from afar.
    pub(super) fn shot(field: &Field, by: Id, target: Id, kind: StrikeKind) -> Self {
        Self {
            by,
            target,
            kind,
            share: 100,
            momentum: 0,
            melee: false,
            magic: field[by].is_magic(),
            piercing: false,
            arc: Some(flanking::arc(field, target, field[by].cell)),
            follows: false,
        }
    }
}

/// Plays a unit's attack: each of its hits, and then the target's thorns and riposte.
#[inline(never)]
pub(super) fn attack(
    battle: &mut Battle<'_, impl BattleSink>,
    id: Id,
    target: Id,
    charge: Option<Charge>,
) {
    let cell = battle[target].cell;
    flanking::face(battle, id, cell);
    battle[id].foe = Some(target as u8);
    let shoots = battle[id].can_shoot() && engagement::holders(battle, id).is_empty();
    let mut strike = match shoots {
        true => Strike::shot(battle, id, target, StrikeKind::Attack),
        false => Strike::melee(battle, id, target, StrikeKind::Attack, 100),
    };
    strike.momentum = charge.map_or(0, |charge| charge.percent);
    strike.follows = deal(battle, strike);
    for _ in 1..battle[id].hits {
        strike.follows |= hit(battle, strike);
    }
    if shoots {
        ammunition::spend(battle, id, 1, !battle.alive.has(target));
    } else if strike.follows {
        perks::thorns(battle, &strike);
        riposte::answer(battle, &strike, charge.is_some());
    }
}

/// Rolls and deals one hit, and tells whether it landed.
#[inline(never)]
pub(super) fn hit(battle: &mut Battle<'_, impl BattleSink>, strike: Strike) -> bool {
    deal(battle, strike)
}

/// The body of [`hit`]. The first hit of an attack has its own copy, without what it never needs.
#[inline(always)]
fn deal(battle: &mut Battle<'_, impl BattleSink>, mut strike: Strike) -> bool {
    let Strike { by, target, .. } = strike;
    if !battle.able().has(by) || !battle.alive.has(target) || is_avoided(battle, &strike) {
        return false;
    }
    strike.arc = phalanx::arc_against(battle, &strike);
    let mut hit = calculate_hit(battle, &strike);
    if let Some(arc @ (Arc::Flank | Arc::Rear)) = strike.arc.filter(|_| !strike.follows) {
        battle.emit(|_| Effect::Flank { unit: by as u8, target: target as u8, arc });
    }

    battle[target].phalanx.resolve -= hit.absorbed;
    health::lose(battle, target, hit.damage);
    hit.hp = battle[target].hp;
    battle.emit(|field| Effect::Hit(Hit { no_riposte: riposte::denied(field, &strike), ..hit }));
    if hit.hp > 0 {
        shred::by_hit(battle, &strike);
        resolve::lose(battle, target, hit.shock, Cause::Hit);
        contagion::by_hit(battle, &strike);
    }
    if hit.shared > 0 {
        phalanx::share(battle, target, hit.shared, by);
    }
    health::settle(battle, target, Some(by));
    perks::after_hit(battle, &strike, hit.damage);
    spells::cast_due(battle);
    true
}

/// A storm may spoil a shot, and any physical hit may be dodged.
#[inline(always)]
fn is_avoided(
    battle: &mut Battle<'_, impl BattleSink>,
    &Strike { by, target, melee, magic, .. }: &Strike,
) -> bool {
    let unit = by as u8;
    let other = target as u8;
    let chance = if melee {
        0
    } else if magic {
        auras::storm_against_magic(battle, by, target)
    } else {
        auras::storm(battle, by, target)
    };
    if battle.chance("storm", chance) {
        battle.emit(|_| Effect::Miss { unit, target: other, chance });
        return true;
    }
    if magic {
        return false;
    }
    let chance = status::dodge(battle, target);
    let dodged = battle.chance("dodge", chance);
    if dodged {
        battle.emit(|_| Effect::Dodge { unit: other, attacker: unit, chance });
    }
    dodged
}

/// Calculates a hit's damage, following the formula in the documentation of [`Hit`].
#[inline(always)]
pub(super) fn calculate_hit(field: &Field, strike: &Strike) -> Hit {
    let Strike { by, target, arc, magic, .. } = *strike;
    let frontal = arc == Some(Arc::Front);
    let attack = status::attack(field, by);
    let base = if strike.share == 100 { attack } else { attack * strike.share / 100 };
    let charge = if strike.momentum == 0 { 0 } else { base * strike.momentum / 100 };
    let bonus = match perks::bonus(field, strike) {
        0 => 0,
        percent => (base + charge) * percent / 100,
    };
    let power = base + charge + bonus;

    let mut armour = 0;
    let mut shred = 0;
    let mut phalanx = 0;
    let mut bypassed = 0;
    let mut protection = 0;
    if !magic {
        armour = field[target].armour;
        shred = field[target].shred;
        phalanx = if frontal { field[target].phalanx.armour } else { 0 };
        bypassed = flanking::shield_bypassed(field, strike);
        let held = status::armour(field, target) + phalanx - bypassed;
        protection = if strike.piercing { 0 } else { (held - field[by].perk(Perk::Pierce)).max(0) };
    }
    let through = (power - protection).max(1);
    let damage_taken = status::damage_taken(field, target, through, magic);
    let shared = if frontal { phalanx::shared_part(field, target, damage_taken) } else { 0 };

    let dread = field[by].perk(Perk::Dread);
    let dread = if dread == 0 || resolve::is_fearless(field, target) { 0 } else { dread };
    let flanking = if frontal { 0 } else { flanking::shock(strike) };
    let shock = power + flanking + dread;
    let buffer = field[target].phalanx.resolve;
    let absorbed = if buffer > 0 && frontal { shock.min(buffer) } else { 0 };
    Hit {
        unit: by as u8,
        target: target as u8,
        strike: strike.kind,
        arc,
        magic,
        attack,
        share: strike.share,
        base,
        momentum: strike.momentum,
        charge,
        bonus,
        power,
        armour,
        shred,
        phalanx,
        cover: protection - (armour - shred + phalanx),
        bypassed,
        protection,
        through,
        scaled: damage_taken - through,
        shared,
        damage: damage_taken - shared,
        shock: shock - absorbed,
        flanking,
        dread,
        absorbed,
        hp: field[target].hp,
        no_riposte: None,
    }
}
