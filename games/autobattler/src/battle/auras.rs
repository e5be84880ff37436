//! Auras. A static aura applies for as long as a unit is inside it. A pulsing aura acts at the
//! start of the turn of each unit inside it. A relic is an aura that stays where its carrier died.
//!
//! Of two auras with the same effect only the stronger counts, and opposed auras cancel each other
//! where they overlap.

use arrayvec::ArrayVec;

use super::fighter::Morale;
use super::prelude::*;
use super::{ammunition, contagion, health, resolve};
use crate::content::{Aura, AuraId, POWERS};
use crate::team::TEAM;

/// An aura amplifier extends the auras of allies within this many cells.
const AMPLIFIER_RANGE: i32 = 2;

#[derive(Debug, Clone, Copy)]
struct Zone {
    aura: AuraId,
    /// The next four are copied from the aura's definition to save a lookup.
    effect: AuraEffect,
    value: u8,
    radius: u8,
    only: Option<Body>,
    carrier: u8,
    /// The side that it acts on.
    side: u8,
    /// For a relic, the rounds that it has left after this one.
    rounds: u8,
    reach: Cells,
    /// The cells of `reach` on which no opposed aura cancels this one.
    cells: Cells,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Auras {
    /// The capacity allows every unit of both teams to carry the maximum number of auras.
    zones: ArrayVec<Zone, { 2 * TEAM * POWERS }>,
    /// For each side, a bit set of the effects that at least one zone applies to that side.
    effects: [u32; 2],
    /// For each side, the cells of all zones that act on it.
    covered: [Cells; 2],
    carriers: Ids,
    amplifiers: Ids,
    /// Whether no living unit amplifies auras, and no aura cancels another.
    are_independent: bool,
}

/// Adds a unit's auras, as it is deployed.
pub(super) fn register(field: &mut Field, id: Id, auras: &[AuraId]) {
    for &aura in auras {
        let Aura { effect, value, radius, only, .. } = *field.content.aura(aura);
        let carrier = id as u8;
        let side = side_of(id) as u8 ^ u8::from(effect.is_hostile());
        field.auras.zones.push(Zone {
            aura,
            effect,
            value,
            radius,
            only,
            carrier,
            side,
            rounds: 0,
            reach: 0,
            cells: 0,
        });
    }
    let amplifies = field[id].has(Tag::AuraAmplifier);
    field.auras.carriers.set(id, !auras.is_empty());
    field.auras.amplifiers.set(id, amplifies);
}

/// Moves a unit's auras with it after it has moved.
#[inline(always)]
pub(super) fn follow(field: &mut Field, id: Id) {
    if (field.auras.carriers | field.auras.amplifiers).has(id) {
        match field.auras.are_independent {
            true => move_zones(field, id),
            false => refresh(field),
        }
    }
}

/// Moves the zones of one carrier, where no zone depends on another unit.
fn move_zones(field: &mut Field, id: Id) {
    let cell = field[id].cell;
    let Auras { zones, covered, .. } = &mut field.auras;
    *covered = [0; 2];
    for zone in zones {
        if Id::from(zone.carrier) == id {
            zone.cells = field.board.within(cell, zone.radius);
        }
        covered[usize::from(zone.side % 2)] |= zone.cells;
    }
}

pub(super) fn is_anywhere(field: &Field, effect: AuraEffect) -> bool {
    (field.auras.effects[0] | field.auras.effects[1]) & 1 << effect as u8 != 0
}

/// Works out the cells of every zone.
pub(super) fn refresh(field: &mut Field) {
    let mut any_opposed = false;
    for index in 0..field.auras.zones.len() {
        let Zone { aura, carrier, .. } = field.auras.zones[index];
        let aura = field.content.aura(aura);
        let carrier = Id::from(carrier);
        let amplifiers = field.auras.amplifiers & field.allies(carrier);
        let amplified = amplifiers.any(|it| field.distance(it, carrier) <= AMPLIFIER_RANGE);
        let reach = field.board.within(field[carrier].cell, aura.radius + u8::from(amplified));
        field.auras.zones[index].reach = reach;
        field.auras.zones[index].cells = reach;
        any_opposed |= aura.opposed.is_some();
    }
    let content = field.content;
    let Auras { zones, effects, covered, amplifiers, are_independent, .. } = &mut field.auras;
    *are_independent = (*amplifiers & field.alive).is_empty();
    for one in 0..if any_opposed { zones.len() } else { 0 } {
        for other in 0..zones.len() {
            if content.aura(zones[one].aura).opposed == Some(zones[other].aura) {
                zones[one].cells &= !zones[other].reach;
                zones[other].cells &= !zones[one].reach;
                *are_independent = false;
            }
        }
    }
    *effects = [0; 2];
    *covered = [0; 2];
    for zone in zones {
        effects[usize::from(zone.side)] |= 1 << zone.effect as u8;
        covered[usize::from(zone.side)] |= zone.cells;
    }
}

/// Ends the auras of a unit that has died, except for relics, which stay on its cell.
pub(super) fn on_death(battle: &mut Battle<'_, impl BattleSink>, id: Id) {
    if !(battle.auras.carriers | battle.auras.amplifiers).has(id) {
        return;
    }
    let content = battle.content;
    let carried = |zone: &Zone| Id::from(zone.carrier) == id;
    battle.auras.zones.retain(|zone| !carried(zone) || content.aura(zone.aura).relic > 0);
    refresh(battle);
    for index in 0..battle.auras.zones.len() {
        if carried(&battle.auras.zones[index]) {
            let Aura { name, relic: rounds, .. } = *content.aura(battle.auras.zones[index].aura);
            battle.auras.zones[index].rounds = rounds;
            battle.emit(|_| Effect::Relic { carrier: id as u8, name, rounds });
        }
    }
}

/// Counts down each relic at the end of a round. The round in which its carrier died does not
/// count.
pub(super) fn age_relics(field: &mut Field) {
    let alive = field.alive;
    if (field.auras.carriers & !alive).is_empty() {
        return;
    }
    let before = field.auras.zones.len();
    field.auras.zones.retain(|zone| {
        let stays = alive.has(zone.carrier.into()) || zone.rounds > 0;
        zone.rounds = zone.rounds.saturating_sub(1);
        stays
    });
    if field.auras.zones.len() < before {
        refresh(field);
    }
}

/// Whether a zone would act on a unit inside it.
#[inline(always)]
fn suits(field: &Field, id: Id, zone: &Zone) -> bool {
    let unit = &field[id];
    let only = zone.only;
    usize::from(zone.side) == side_of(id)
        && only.is_none_or(|body| body == unit.body)
        && match zone.effect {
            AuraEffect::Recovery => only.is_some() || unit.morale != Morale::Crumbling,
            AuraEffect::Reveal if !unit.has(Tag::Ethereal) => false,
            effect => !(effect.is_hostile() && unit.has(Tag::AuraImmune)),
        }
}

/// The strongest zone that applies `effect` to a unit.
#[inline(always)]
fn strongest<'a>(field: &'a Field, id: Id, effect: AuraEffect) -> Option<&'a Zone> {
    let may_apply = acts_on(field, side_of(id), effect) && is_near(field, id);
    if may_apply { search(field, id, effect, bit(field[id].cell)) } else { None }
}

/// Whether any zone applies `effect` to a side.
#[inline(always)]
fn acts_on(field: &Field, side: usize, effect: AuraEffect) -> bool {
    field.auras.effects[side % 2] & 1 << effect as u8 != 0
}

/// The strongest zone that reaches any of `cells` and would apply `effect` to the unit.
#[inline(never)]
fn search<'a>(field: &'a Field, id: Id, effect: AuraEffect, cells: Cells) -> Option<&'a Zone> {
    let mut best: Option<&Zone> = None;
    for zone in field.auras.zones.iter().filter(|it| it.effect == effect && it.cells & cells != 0) {
        if suits(field, id, zone) && best.is_none_or(|best| zone.value >= best.value) {
            best = Some(zone);
        }
    }
    best
}

/// Whether any zone acts on a unit's side where it stands.
#[inline(always)]
pub(super) fn is_near(field: &Field, id: Id) -> bool {
    contains(field.auras.covered[side_of(id)], field[id].cell)
}

#[inline(always)]
pub(super) fn covers(field: &Field, id: Id, effect: AuraEffect) -> bool {
    strongest(field, id, effect).is_some()
}

/// The strength of an aura effect on a unit, or 0 if no aura applies it.
#[inline(always)]
pub(super) fn value(field: &Field, id: Id, effect: AuraEffect) -> i32 {
    let zone = strongest(field, id, effect);
    zone.map_or(0, |zone| zone.value.into())
}

/// The chance that a physical shot misses because a storm aura covers the shooter or its target.
#[inline(always)]
pub(super) fn storm(field: &Field, id: Id, target: Id) -> i32 {
    if !acts_on(field, side_of(id), AuraEffect::Storm) {
        return 0;
    }
    let zone = search(field, id, AuraEffect::Storm, bit(field[id].cell) | bit(field[target].cell));
    zone.map_or(0, |zone| zone.value.into())
}

/// Like [`storm`], for magic, which only some storms spoil.
#[inline(always)]
pub(super) fn storm_against_magic(field: &Field, id: Id, target: Id) -> i32 {
    if !acts_on(field, side_of(id), AuraEffect::Storm) {
        return 0;
    }
    let cells = bit(field[id].cell) | bit(field[target].cell);
    let spoils = |zone: &&Zone| {
        zone.cells & cells != 0 && field.content.aura(zone.aura).magic && suits(field, id, zone)
    };
    field.auras.zones.iter().filter(spoils).map(|zone| zone.value.into()).max().unwrap_or(0)
}

/// The cells on which an enemy's aura would act on a unit.
#[inline(always)]
pub(super) fn hostile(field: &Field, id: Id) -> Cells {
    let has_any = field.auras.effects[side_of(id)] >> AuraEffect::Terror as u8 != 0;
    if has_any { hostile_zones(field, id) } else { 0 }
}

fn hostile_zones(field: &Field, id: Id) -> Cells {
    let matters = |zone: &&Zone| match zone.effect {
        AuraEffect::Storm => {
            field[id].ammo > 0 || (field.content.aura(zone.aura).magic && field[id].can_shoot())
        }
        effect => effect.is_hostile(),
    };
    let zones = field.auras.zones.iter().filter(matters).filter(|zone| suits(field, id, zone));
    zones.fold(0, |cells, zone| cells | zone.cells)
}

/// The cells on which an aura applies `effect` to units of `side`.
#[inline]
pub(super) fn cells_with(field: &Field, side: usize, effect: AuraEffect) -> Cells {
    if !acts_on(field, side, effect) {
        return 0;
    }
    let zones =
        field.auras.zones.iter().filter(|it| it.effect == effect && usize::from(it.side) == side);
    zones.fold(0, |cells, zone| cells | zone.cells)
}

/// An aura on the field, with the details that the viewer draws.
pub(super) struct AuraView<'a> {
    pub(super) aura: &'a Aura,
    pub(super) carrier: Id,
    pub(super) cells: Cells,
    /// The units that the aura currently affects.
    pub(super) units: Ids,
    /// For a relic, the rounds that it has left after this one.
    pub(super) relic: Option<u8>,
}

pub(super) fn all<'a>(field: &Field<'a>) -> impl Iterator<Item = AuraView<'a>> {
    field.auras.zones.iter().map(move |zone| {
        let counts = |id: Id| match zone.effect {
            AuraEffect::Infect => suits(field, id, zone),
            effect => strongest(field, id, effect).is_some_and(|it| std::ptr::eq(it, zone)),
        };
        let aura = field.content.aura(zone.aura);
        let carrier = Id::from(zone.carrier);
        AuraView {
            aura,
            carrier,
            cells: zone.cells,
            units: field.on(zone.cells).only(counts),
            relic: (aura.relic > 0 && !field.alive.has(carrier)).then_some(zone.rounds),
        }
    })
}

/// Reports the auras that affect a unit as its turn starts.
pub(super) fn announce<S: BattleSink>(battle: &mut Battle<'_, S>, id: Id) {
    for index in 0..if S::LISTENING { battle.auras.zones.len() } else { 0 } {
        let zone = &battle.auras.zones[index];
        let counts = strongest(battle, id, zone.effect);
        if counts.is_some_and(|it| std::ptr::eq(it, zone)) {
            let &Aura { name, value, .. } = battle.content.aura(zone.aura);
            let carrier = zone.carrier;
            battle.emit(|_| Effect::Aura { unit: id as u8, carrier, name, value });
        }
    }
}

/// Applies the pulsing auras to a unit at the start of its turn. Recovery auras are applied by
/// [`resolve::recover`] instead.
pub(super) fn pulse(battle: &mut Battle<'_, impl BattleSink>, id: Id) {
    const PULSES: u32 = {
        use AuraEffect::*;
        1 << Heal as u8
            | 1 << Supply as u8
            | 1 << Terror as u8
            | 1 << Harm as u8
            | 1 << Infect as u8
    };
    if battle.auras.effects[side_of(id)] & PULSES != 0 && is_near(battle, id) {
        apply_pulses(battle, id);
    }
}

#[inline(never)]
fn apply_pulses(battle: &mut Battle<'_, impl BattleSink>, id: Id) {
    health::heal(battle, id, value(battle, id, AuraEffect::Heal), Cause::Aura);
    ammunition::restore(battle, id, value(battle, id, AuraEffect::Supply));
    resolve::frighten(battle, id, value(battle, id, AuraEffect::Terror), Cause::Aura);
    // Auras that infect with different contagions do not replace each other, so each one applies.
    for index in 0..battle.auras.zones.len() {
        let zone = &battle.auras.zones[index];
        if zone.effect == AuraEffect::Infect
            && zone.cells & bit(battle[id].cell) != 0
            && suits(battle, id, zone)
            && let Some(kind) = battle.content.aura(zone.aura).contagion
        {
            contagion::infect(battle, id, kind);
        }
    }
    health::hurt(battle, id, value(battle, id, AuraEffect::Harm), Cause::Aura, None);
}
