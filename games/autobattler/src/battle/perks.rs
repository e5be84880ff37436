//! The perks that act during a battle. Faction bonuses, passives and tier 3 abilities are built
//! from them.

use super::fighter::Fighter;
use super::prelude::*;
use super::strike::Strike;
use super::{health, spells};
use crate::content::{Perks, Size};
use crate::effect::{Arc, StrikeKind};

/// The perks that [`bonus`] reads.
const BONUSES: [Perk; 8] = {
    use Perk::*;
    [Magic, Riposte, Reaction, Backstab, Execute, Slayer, AntiCavalry, Fury]
};

/// The percentage that the striker's perks add to a hit.
#[inline(always)]
pub(super) fn bonus(field: &Field, strike: &Strike) -> i32 {
    use StrikeKind::*;
    let unit = &field[strike.by];
    let target = &field[strike.target];
    let mut bonus = 0;
    let mut left = unit.bonuses;
    while left != 0 {
        let perk = BONUSES[left.trailing_zeros() as usize];
        left &= left - 1;
        let applies = match perk {
            Perk::Magic => strike.magic,
            Perk::Riposte => strike.kind == Riposte,
            Perk::Reaction => matches!(strike.kind, Opportunity | Intercept | Overwatch),
            Perk::Backstab => matches!(strike.arc, Some(Arc::Flank | Arc::Rear)),
            Perk::Execute => target.is_below(40),
            Perk::Slayer => target.size == Size::Heavy,
            Perk::AntiCavalry => target.has(Tag::Cavalry),
            Perk::Fury => unit.is_below(50),
            _ => false,
        };
        if applies {
            bonus += unit.perk(perk);
        }
    }
    bonus
}

/// A bit for each of [`BONUSES`] that these perks have.
pub(super) fn bonuses(perks: &Perks) -> u8 {
    BONUSES.iter().rev().fold(0, |bits, &perk| bits << 1 | u8::from(perks.get(perk) != 0))
}

/// The part of an attack's damage that enemies beside the target take too.
pub(super) fn cleaved(unit: &Fighter, damage: i32) -> i32 {
    damage * unit.perk(Perk::Cleave) / 100
}

/// Applies lifesteal after a hit, and cleave if the hit is part of a normal attack.
#[inline(always)]
pub(super) fn after_hit(battle: &mut Battle<'_, impl BattleSink>, strike: &Strike, damage: i32) {
    if battle[strike.by].perks.has_any(&[Perk::Lifesteal, Perk::Cleave]) {
        steal_and_cleave(battle, *strike, damage);
    }
}

#[inline(never)]
fn steal_and_cleave(battle: &mut Battle<'_, impl BattleSink>, strike: Strike, damage: i32) {
    let Strike { by, target, kind, .. } = strike;
    health::heal(battle, by, damage * battle[by].perk(Perk::Lifesteal) / 100, Cause::Lifesteal);
    let cleave = cleaved(&battle[by], damage);
    if cleave > 0 && kind == StrikeKind::Attack {
        for other in battle.beside(battle[target].cell) & battle.enemies(by) {
            health::hurt(battle, other, cleave, Cause::Cleave, Some(by));
        }
    }
}

/// Deals the target's thorns damage to the attacker, once for each melee attack that lands, even
/// one that kills the target.
pub(super) fn thorns(
    battle: &mut Battle<'_, impl BattleSink>,
    &Strike { by, target, .. }: &Strike,
) {
    health::hurt(battle, by, battle[target].perk(Perk::Thorns), Cause::Thorns, Some(target));
    spells::cast_due(battle);
}

/// Heals a unit with the `regen` perk at the start of its turn.
pub(super) fn regenerate(battle: &mut Battle<'_, impl BattleSink>, id: Id) {
    if let percent @ 1.. = battle[id].perk(Perk::Regen) {
        health::heal(
            battle,
            id,
            (battle[id].full_hp - battle[id].hp) * percent / 100,
            Cause::Regen,
        );
    }
}

/// Revives a unit with no HP if it has an unused `revive` perk, and returns whether it did.
pub(super) fn revive(battle: &mut Battle<'_, impl BattleSink>, id: Id) -> bool {
    let unit = &mut battle[id];
    let rises = unit.perk(Perk::Revive) > 0 && !unit.has_risen;
    if rises {
        unit.has_risen = true;
        unit.hp = (unit.full_hp * unit.perk(Perk::Revive) / 100).clamp(1, unit.full_hp);
        battle.emit(|field| Effect::Revive { unit: id as u8, hp: field[id].hp });
    }
    rises
}

/// Heals the killer by its `feast` perk, and then deals the dead unit's `blast` damage.
pub(super) fn on_death(battle: &mut Battle<'_, impl BattleSink>, id: Id, killer: Option<Id>) {
    if let Some(killer) = killer {
        health::heal(
            battle,
            killer,
            battle[killer].full_hp * battle[killer].perk(Perk::Feast) / 100,
            Cause::Feast,
        );
    }
    for enemy in battle.touching(battle[id].cell) & battle.enemies(id) {
        health::hurt(battle, enemy, battle[id].perk(Perk::Blast), Cause::Blast, None);
    }
}
