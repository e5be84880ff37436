//! The perks that act during a battle. Faction bonuses, passives and tier 3 abilities are built
//! from them.

use super::prelude::*;
use super::strike::Strike;
use super::{health, spells};
use crate::content::Size;
use crate::effect::{Arc, StrikeKind};

/// The perks that [`bonus`] reads.
pub(super) const BONUSES: [Perk; 8] = {
    use Perk::*;
    [Magic, Riposte, Reaction, Backstab, Execute, Slayer, AntiCavalry, Fury]
};

/// The percentage that the striker's perks add to a hit.
pub(super) fn bonus(f: &Field, strike: &Strike) -> i32 {
    use StrikeKind::*;
    let unit = &f[strike.by];
    let target = &f[strike.target];
    let when = |perk, holds: bool| if holds { unit.perk(perk) } else { 0 };
    when(Perk::Magic, strike.magic)
        + when(Perk::Riposte, strike.kind == Riposte)
        + when(Perk::Reaction, matches!(strike.kind, Opportunity | Intercept | Overwatch))
        + when(Perk::Backstab, matches!(strike.arc, Some(Arc::Flank | Arc::Rear)))
        + when(Perk::Execute, target.is_below(40))
        + when(Perk::Slayer, target.size == Size::Heavy)
        + when(Perk::AntiCavalry, target.has(Tag::Cavalry))
        + when(Perk::Fury, unit.is_below(50))
}

/// Applies lifesteal after a hit, and cleave if the hit is part of a normal attack.
pub(super) fn after_hit(b: &mut Battle<'_, impl Out>, strike: &Strike, damage: i32) {
    let Strike { by, target, kind, .. } = *strike;
    if !b[by].perks.has_any(&[Perk::Lifesteal, Perk::Cleave]) {
        return;
    }
    health::heal(b, by, damage * b[by].perk(Perk::Lifesteal) / 100, Cause::Lifesteal);
    let cleave = damage * b[by].perk(Perk::Cleave) / 100;
    if cleave > 0 && kind == StrikeKind::Attack {
        for other in b.on(b.board.beside(b[target].cell) & b.enemy_cells(by)) {
            health::hurt(b, other, cleave, Cause::Cleave, Some(by));
        }
    }
}

/// Deals the target's thorns damage to the attacker, once for each melee attack that lands, even
/// one that kills the target.
pub(super) fn thorns(b: &mut Battle<'_, impl Out>, &Strike { by, target, .. }: &Strike) {
    health::hurt(b, by, b[target].perk(Perk::Thorns), Cause::Thorns, Some(target));
    spells::cast_due(b);
}

/// Heals a unit with the `regen` perk at the start of its turn.
pub(super) fn regenerate(b: &mut Battle<'_, impl Out>, id: Id) {
    if let percent @ 1.. = b[id].perk(Perk::Regen) {
        health::heal(b, id, (b[id].full_hp - b[id].hp) * percent / 100, Cause::Regen);
    }
}

/// Revives a unit with no HP if it has an unused `revive` perk, and returns whether it did.
pub(super) fn revive(b: &mut Battle<'_, impl Out>, id: Id) -> bool {
    let unit = &mut b[id];
    let rises = unit.perk(Perk::Revive) > 0 && !unit.has_risen;
    if rises {
        unit.has_risen = true;
        unit.hp = (unit.full_hp * unit.perk(Perk::Revive) / 100).clamp(1, unit.full_hp);
        b.emit(|f| Effect::Revive { unit: id as u8, hp: f[id].hp });
    }
    rises
}

/// Heals the killer by its `feast` perk, and then deals the dead unit's `blast` damage.
pub(super) fn on_death(b: &mut Battle<'_, impl Out>, id: Id, killer: Option<Id>) {
    if let Some(killer) = killer {
        health::heal(
            b,
            killer,
            b[killer].full_hp * b[killer].perk(Perk::Feast) / 100,
            Cause::Feast,
        );
    }
    for enemy in b.touching(b[id].cell) & b.enemies(id) {
        health::hurt(b, enemy, b[id].perk(Perk::Blast), Cause::Blast, None);
    }
}
