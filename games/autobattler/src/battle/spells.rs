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
}

impl Spells {
    pub(super) fn arm(&mut self, side: usize, spells: &[(SpellId, Timing)]) {
        self.held[side] = [0, 1].map(|slot| spells.get(slot).copied());
    }

    fn take_due(&mut self, side: usize) -> Option<SpellId> {
        let reached = self.reached[side];
        let mut held = self.held[side].iter_mut();
        held.find_map(|slot| slot.take_if(|(_, timing)| (*timing as u8) < reached)).map(|it| it.0)
    }
}

/// Fires the early spells, starting with the side that goes first in this battle.
pub(super) fn open(b: &mut Battle<'_, impl Out>) {
    b.spells.reached = [1; 2];
    b.spells.first = Some(b.lead);
    for side in [b.lead, 1 - b.lead] {
        let early = b.spells.held[side].each_mut().map(|it| it.take_if(|it| it.1 == Timing::Early));
        early.into_iter().flatten().for_each(|(spell, _)| cast(b, side, spell));
    }
    cast_due(b);
}

/// Checks whether a unit's loss of HP makes its side's mid or late spell due. A killing blow
/// counts.
pub(super) fn note_wound(f: &mut Field, id: Id) {
    if f.spells.reached[side_of(id)] > Timing::Late as u8 && f.spells.first.is_none() {
        return;
    }
    let side = side_of(id);
    let reached = 1 + u8::from(f[id].is_below(MID)) + u8::from(f[id].is_below(LATE));
    if reached > f.spells.reached[side] || f.spells.first.is_some() {
        f.spells.reached[side] = reached.max(f.spells.reached[side]);
        f.spells.first = Some(side);
    }
}

/// Fires every spell that is due, including those that become due as a result.
#[inline]
pub(super) fn cast_due(b: &mut Battle<'_, impl Out>) {
    while let Some(first) = b.spells.first {
        let due = |side| Some((side, b.spells.take_due(side)?));
        match [first, 1 - first].into_iter().find_map(due) {
            Some((side, spell)) => cast(b, side, spell),
            None => b.spells.first = None,
        }
    }
}

fn cast(b: &mut Battle<'_, impl Out>, side: usize, spell: SpellId) {
    if !b.goes_on() {
        return;
    }
    let spell = b.content.spell(spell);
    let target = spell.aim.target();
    let centre = centre(b, side, spell);
    let cells = match centre {
        Some(id) => b.board.within(b[id].cell, spell.radius),
        None => b.cells_of(impact::reached(b, side, target, b.board.all, &spell.impact)),
    };
    b.emit(|_| Effect::Spell {
        side: side as u8,
        name: spell.name,
        target: centre.map(|id| id as u8),
    });
    if spell.impact.flood {
        b.water |= cells;
        b.emit(|_| Effect::Flood { cells: cells.count_ones() });
        b.on(cells).starting_with(side).for_each(|id| contagion::soak(b, id));
    }
    for id in impact::reached(b, side, target, cells, &spell.impact) {
        if target == Target::Enemy && spell.impact.damage > 0 {
            health::hurt(
                b,
                id,
                status::felt(b, id, spell.impact.damage.into(), true),
                Cause::Spell,
                None,
            );
        }
        impact::apply(b, id, &spell.impact, Cause::Spell);
    }
}

/// The unit that a spell is centred on. A tie goes to the lowest number.
fn centre(f: &Field, side: usize, spell: &Spell) -> Option<Id> {
    let reached = |cells| impact::reached(f, side, spell.aim.target(), cells, &spell.impact);
    let units = reached(f.board.all).into_iter();
    match spell.aim {
        Aim::AllEnemies | Aim::AllAllies => None,
        Aim::DensestEnemy => units.min_by_key(|&id| {
            Reverse(reached(f.board.within(f[id].cell, spell.radius.max(1))).size())
        }),
        Aim::StrongestEnemy | Aim::StrongestAlly => units.min_by_key(|&id| Reverse(f[id].worth)),
        Aim::WeakestEnemy => units.min_by_key(|&id| f[id].hp),
        Aim::WeakestAlly => units.min_by_key(|&id| f[id].hp * 100 / f[id].full_hp),
    }
}
