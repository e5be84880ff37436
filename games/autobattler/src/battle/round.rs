//! A round: every unit has one turn, in the [order](super::order) of their pace.

use super::ids::SLOTS;
use super::prelude::*;
use super::{auras, order, turn};

pub(super) fn play(battle: &mut Battle<'_, impl BattleSink>) {
    begin(battle);
    let mut turns = order::Turns::new();
    order::draw(battle, &mut turns);
    for &id in &turns {
        let id = Id::from(id) % (2 * SLOTS);
        if battle.playing().has(id) {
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
