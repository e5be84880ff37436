//! A leader's spells. Each fires once: `early` as the battle starts, `mid` once an ally has been
//! below 70% of its HP, and `late` below 40%.
//!
//! A spell that falls due waits for the hit in progress. Where both sides have one due, the side
//! that was hurt last goes first.

use std::cmp::Reverse;

use super::prelude::*;
use super::{contagion, health, impact, status};
use crate::content::{Aim, Spell, SpellId, Target};
use crate::team::Timing;

pub(crate) const MID: i32 = 70;
pub(crate) const LATE: i32 = 40;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Spells {
    /// Each side's spells that have not fired.
    held: [[Option<(SpellId, Timing)>; 2]; 2],
    /// For each side, how many of the timings early, mid and late have been reached.
    reached: [u8; 2],
    /// The side that casts first. It is `None` when no spell can be due.
    first: Option<usize>,
    /// Whether every spell has fired.
    is_spent: bool,
}

impl Spells {
    pub(super) fn arm(&mut self, side: usize, spells: &[(SpellId, Timing)]) {
        self.held[side] = [0, 1].map(|slot| spells.get(slot).copied());
    }

    fn take_due(&mut self, side: usize) -> Option<SpellId> {
        let reached = self.reached[side];
        let mut held = self.held[side].iter_mut();
        held.find_map(|slot| slot.take_if(|(_, timing)| (*timing as u8) < reached))
            .map(|(spell, _)| spell)
    }
}

/// Fires the early spells, starting with the side that goes first in this battle.
pub(super) fn open(battle: &mut Battle<'_, impl BattleSink>) {
    battle.spells.reached = [1; 2];
    battle.spells.first = Some(battle.lead);
    for side in [battle.lead, 1 - battle.lead] {
        let early = battle.spells.held[side]
            .each_mut()
            .map(|slot| slot.take_if(|(_, timing)| *timing == Timing::Early));
        early.into_iter().flatten().for_each(|(spell, _)| cast(battle, side, spell));
    }
    cast_due(battle);
}

/// Checks whether a unit's loss of HP makes its side's mid or late spell due. A killing blow
/// counts.
#[inline(always)]
pub(super) fn note_wound(field: &mut Field, id: Id) {
    if !field.spells.is_spent {
        advance_timing(field, id);
    }
}

fn advance_timing(field: &mut Field, id: Id) {
    let side = side_of(id);
    let reached = 1 + u8::from(field[id].is_below(MID)) + u8::from(field[id].is_below(LATE));
    if reached > field.spells.reached[side] || field.spells.first.is_some() {
        field.spells.reached[side] = reached.max(field.spells.reached[side]);
        field.spells.first = Some(side);
    }
}

/// Fires every spell that is due, including those that become due as a result.
#[inline(always)]
pub(super) fn cast_due(battle: &mut Battle<'_, impl BattleSink>) {
    if battle.spells.first.is_some() {
        cast_in_order(battle);
    }
}

#[cold]
fn cast_in_order(battle: &mut Battle<'_, impl BattleSink>) {
    while let Some(first) = battle.spells.first {
        let due = |side| Some((side, battle.spells.take_due(side)?));
        match [first, 1 - first].into_iter().find_map(due) {
            Some((side, spell)) => cast(battle, side, spell),
            None => {
                battle.spells.first = None;
                battle.spells.is_spent = battle.spells.held == [[None; 2]; 2];
            }
        }
    }
}

fn cast(battle: &mut Battle<'_, impl BattleSink>, side: usize, spell: SpellId) {
    if !battle.continues() {
        return;
    }
    let spell = battle.content.spell(spell);
    let target = spell.aim.target();
    let centre = centre(battle, side, spell);
    let cells = match centre {
        Some(id) => battle.board.within(battle[id].cell, spell.radius),
        None => {
            battle.cells_of(impact::reached(battle, side, target, battle.board.all, &spell.impact))
        }
    };
    battle.emit(|_| Effect::Spell {
        side: side as u8,
        name: spell.name,
        target: centre.map(|id| id as u8),
    });
    if spell.impact.flood {
        battle.water |= cells;
        battle.emit(|_| Effect::Flood { cells: cells.count_ones() });
        battle
            .on(cells)
            .starting_with(side)
            .for_each(|id| contagion::extinguish_in_water(battle, id));
    }
    for id in impact::reached(battle, side, target, cells, &spell.impact) {
        if target == Target::Enemy && spell.impact.damage > 0 {
            health::hurt(
                battle,
                id,
                status::damage_taken(battle, id, spell.impact.damage.into(), true),
                Cause::Spell,
                None,
            );
        }
        impact::apply(battle, id, &spell.impact, Cause::Spell);
    }
}

/// The unit that a spell is centred on. A tie goes to the lowest number.
fn centre(field: &Field, side: usize, spell: &Spell) -> Option<Id> {
    let reached = |cells| impact::reached(field, side, spell.aim.target(), cells, &spell.impact);
    let units = reached(field.board.all).into_iter();
    match spell.aim {
        Aim::AllEnemies | Aim::AllAllies => None,
        Aim::DensestEnemy => units.min_by_key(|&id| {
            Reverse(reached(field.board.within(field[id].cell, spell.radius.max(1))).size())
        }),
        Aim::StrongestEnemy | Aim::StrongestAlly => {
            units.min_by_key(|&id| Reverse(field[id].worth))
        }
        Aim::WeakestEnemy => units.min_by_key(|&id| field[id].hp),
        Aim::WeakestAlly => units.min_by_key(|&id| field[id].hp * 100 / field[id].full_hp),
    }
}
