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
    /// `effect`, `value` and `only` are copied from the aura's definition to save a lookup.
    effect: AuraEffect,
    value: u8,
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
}

/// Adds a unit's auras, as it is deployed.
pub(super) fn enrol(f: &mut Field, id: Id, auras: &[AuraId]) {
    for &aura in auras {
        let Aura { effect, value, only, .. } = *f.content.aura(aura);
        let carrier = id as u8;
        let side = side_of(id) as u8 ^ u8::from(effect.is_hostile());
        f.auras.zones.push(Zone {
            aura,
            effect,
            value,
            only,
            carrier,
            side,
            rounds: 0,
            reach: 0,
            cells: 0,
        });
    }
    let amplifies = f[id].has(Tag::AuraAmplifier);
    f.auras.carriers.set(id, !auras.is_empty());
    f.auras.amplifiers.set(id, amplifies);
}

/// Moves a unit's auras with it after it has moved.
#[inline(always)]
pub(super) fn follow(f: &mut Field, id: Id) {
    if (f.auras.carriers | f.auras.amplifiers).has(id) {
        refresh(f);
    }
}

pub(super) fn is_anywhere(f: &Field, effect: AuraEffect) -> bool {
    (f.auras.effects[0] | f.auras.effects[1]) & 1 << effect as u8 != 0
}

/// Works out the cells of every zone.
pub(super) fn refresh(f: &mut Field) {
    let mut any_opposed = false;
    for index in 0..f.auras.zones.len() {
        let Zone { aura, carrier, .. } = f.auras.zones[index];
        let aura = f.content.aura(aura);
        let carrier = Id::from(carrier);
        let amplifiers = f.auras.amplifiers & f.allies(carrier);
        let amplified = amplifiers.any(|it| f.distance(it, carrier) <= AMPLIFIER_RANGE);
        let reach = f.board.within(f[carrier].cell, aura.radius + u8::from(amplified));
        f.auras.zones[index].reach = reach;
        f.auras.zones[index].cells = reach;
        any_opposed |= aura.opposed.is_some();
    }
    let content = f.content;
    let Auras { zones, effects, covered, .. } = &mut f.auras;
    for one in 0..if any_opposed { zones.len() } else { 0 } {
        for other in 0..zones.len() {
            if content.aura(zones[one].aura).opposed == Some(zones[other].aura) {
                zones[one].cells &= !zones[other].reach;
                zones[other].cells &= !zones[one].reach;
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
pub(super) fn on_death(b: &mut Battle<'_, impl Out>, id: Id) {
    let content = b.content;
    let carried = |zone: &Zone| Id::from(zone.carrier) == id;
    b.auras.zones.retain(|zone| !carried(zone) || content.aura(zone.aura).relic > 0);
    follow(b, id);
    for index in 0..b.auras.zones.len() {
        if carried(&b.auras.zones[index]) {
            let Aura { name, relic: rounds, .. } = *content.aura(b.auras.zones[index].aura);
            b.auras.zones[index].rounds = rounds;
            b.emit(|_| Effect::Relic { carrier: id as u8, name, rounds });
        }
    }
}

/// Counts down each relic at the end of a round. The round in which its carrier died does not
/// count.
pub(super) fn age_relics(f: &mut Field) {
    let alive = f.alive;
    let before = f.auras.zones.len();
    f.auras.zones.retain(|zone| {
        let stays = alive.has(zone.carrier.into()) || zone.rounds > 0;
        zone.rounds = zone.rounds.saturating_sub(1);
        stays
    });
    if f.auras.zones.len() < before {
        refresh(f);
    }
}

/// Whether a zone would act on a unit inside it.
#[inline(always)]
fn suits(f: &Field, id: Id, zone: &Zone) -> bool {
    let unit = &f[id];
    let only = zone.only;
    usize::from(zone.side) == side_of(id)
        && only.is_none_or(|body| body == unit.body)
        && match zone.effect {
            AuraEffect::Recovery => only.is_some() || unit.morale != Morale::Crumbling,
            AuraEffect::Reveal if !unit.has(Tag::Ethereal) => false,
            effect => !(effect.is_hostile() && unit.has(Tag::AuraImmune)),
        }
}

/// The strongest zone that reaches any of `cells` and would apply `effect` to the unit.
#[inline(always)]
fn strongest<'a>(
    f: &'a Field,
    id: Id,
    effect: AuraEffect,
    cells: impl FnOnce() -> Cells,
) -> Option<&'a Zone> {
    if f.auras.effects[side_of(id)] & 1 << effect as u8 == 0 {
        return None;
    }
    let cells = cells();
    if f.auras.covered[side_of(id)] & cells == 0 { None } else { search(f, id, effect, cells) }
}

#[inline(never)]
fn search<'a>(f: &'a Field, id: Id, effect: AuraEffect, cells: Cells) -> Option<&'a Zone> {
    let mut best: Option<&Zone> = None;
    for zone in f.auras.zones.iter().filter(|it| it.effect == effect && it.cells & cells != 0) {
        if suits(f, id, zone) && best.is_none_or(|best| zone.value >= best.value) {
            best = Some(zone);
        }
    }
    best
}

/// Whether any zone acts on a unit's side where it stands.
#[inline(always)]
fn is_near(f: &Field, id: Id) -> bool {
    f.auras.covered[side_of(id)] & bit(f[id].cell) != 0
}

#[inline(always)]
pub(super) fn covers(f: &Field, id: Id, effect: AuraEffect) -> bool {
    strongest(f, id, effect, || bit(f[id].cell)).is_some()
}

/// The strength of an aura effect on a unit, or 0 if no aura applies it.
#[inline(always)]
pub(super) fn value(f: &Field, id: Id, effect: AuraEffect) -> i32 {
    let zone = strongest(f, id, effect, || bit(f[id].cell));
    zone.map_or(0, |zone| zone.value.into())
}

/// The chance that a shot misses because a storm aura covers the shooter or its target.
pub(super) fn storm(f: &Field, id: Id, target: Id) -> i32 {
    let zone = strongest(f, id, AuraEffect::Storm, || bit(f[id].cell) | bit(f[target].cell));
    zone.map_or(0, |zone| zone.value.into())
}

/// The cells on which an enemy's aura would act on a unit.
#[inline(always)]
pub(super) fn hostile(f: &Field, id: Id) -> Cells {
    let has_any = f.auras.effects[side_of(id)] >> AuraEffect::Terror as u8 != 0;
    if has_any { hostile_zones(f, id) } else { 0 }
}

fn hostile_zones(f: &Field, id: Id) -> Cells {
    let matters = |zone: &&Zone| match zone.effect {
        AuraEffect::Storm => f[id].ammo > 0,
        effect => effect.is_hostile(),
    };
    let zones = f.auras.zones.iter().filter(matters).filter(|zone| suits(f, id, zone));
    zones.fold(0, |cells, zone| cells | zone.cells)
}

/// The cells on which an aura applies `effect` to units of `side`.
#[inline]
pub(super) fn cells_with(f: &Field, side: usize, effect: AuraEffect) -> Cells {
    if f.auras.effects[side % 2] & 1 << effect as u8 == 0 {
        return 0;
    }
    let zones =
        f.auras.zones.iter().filter(|it| it.effect == effect && usize::from(it.side) == side);
    zones.fold(0, |cells, zone| cells | zone.cells)
}

/// An aura on the field, with the details that the viewer draws.
pub(super) struct Shown<'a> {
    pub(super) aura: &'a Aura,
    pub(super) carrier: Id,
    pub(super) cells: Cells,
    /// The units that the aura currently affects.
    pub(super) units: Ids,
    /// For a relic, the rounds that it has left after this one.
    pub(super) relic: Option<u8>,
}

pub(super) fn all<'a>(f: &'a Field) -> impl Iterator<Item = Shown<'a>> {
    f.auras.zones.iter().map(move |zone| {
        let counts = |id: Id| match zone.effect {
            AuraEffect::Infect => suits(f, id, zone),
            effect => strongest(f, id, effect, || bit(f[id].cell))
                .is_some_and(|it| std::ptr::eq(it, zone)),
        };
        let aura = f.content.aura(zone.aura);
        let carrier = Id::from(zone.carrier);
        Shown {
            aura,
            carrier,
            cells: zone.cells,
            units: f.on(zone.cells).only(counts),
            relic: (aura.relic > 0 && !f.alive.has(carrier)).then_some(zone.rounds),
        }
    })
}

/// Whether a unit carries an aura with an effect.
pub(super) fn carries(f: &Field, id: Id, effect: AuraEffect) -> bool {
    f.auras.carriers.has(id)
        && f.auras.zones.iter().any(|zone| Id::from(zone.carrier) == id && zone.effect == effect)
}

/// Reports the auras that affect a unit as its turn starts.
pub(super) fn announce<S: Out>(b: &mut Battle<'_, S>, id: Id) {
    for index in 0..if S::LISTENING { b.auras.zones.len() } else { 0 } {
        let zone = &b.auras.zones[index];
        let counts = strongest(b, id, zone.effect, || bit(b[id].cell));
        if counts.is_some_and(|it| std::ptr::eq(it, zone)) {
            let &Aura { name, value, .. } = b.content.aura(zone.aura);
            let carrier = zone.carrier;
            b.emit(|_| Effect::Aura { unit: id as u8, carrier, name, value });
        }
    }
}

/// Applies the pulsing auras to a unit at the start of its turn. Recovery auras are applied by
/// [`resolve::recover`] instead.
pub(super) fn pulse(b: &mut Battle<'_, impl Out>, id: Id) {
    const PULSES: u32 = {
        use AuraEffect::*;
        1 << Heal as u8
            | 1 << Supply as u8
            | 1 << Terror as u8
            | 1 << Harm as u8
            | 1 << Infect as u8
    };
    if b.auras.effects[side_of(id)] & PULSES == 0 || !is_near(b, id) {
        return;
    }
    health::heal(b, id, value(b, id, AuraEffect::Heal), Cause::Aura);
    ammunition::restore(b, id, value(b, id, AuraEffect::Supply));
    resolve::frighten(b, id, value(b, id, AuraEffect::Terror), Cause::Aura);
    // Auras that infect with different contagions do not replace each other, so each one applies.
    for index in 0..b.auras.zones.len() {
        let zone = &b.auras.zones[index];
        if zone.effect == AuraEffect::Infect
            && zone.cells & bit(b[id].cell) != 0
            && suits(b, id, zone)
            && let Some(kind) = b.content.aura(zone.aura).contagion
        {
            contagion::infect(b, id, kind);
        }
    }
    health::hurt(b, id, value(b, id, AuraEffect::Harm), Cause::Aura, None);
}
