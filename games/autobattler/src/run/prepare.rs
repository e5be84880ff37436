//! Before a battle: placing, upgrading and spells.

use reprise_engine::Sink;

use super::economy;
use super::refusals::RefusalReason;
use super::state::{Card, Phase, Place, State};
use crate::content::Content;
use crate::effect::Effect;
use crate::team::{Spot, TOP_TIER, Timing};
use crate::zone;

/// A unit's cost is paid once, when it is first placed. Moving it is free.
pub(super) fn place(
    state: &mut State,
    number: u8,
    spot: Spot,
    content: &Content,
    sink: &mut impl Sink<Effect>,
) -> Result<(), RefusalReason> {
    let card = drafted(state, number)?;
    if card.spot() == Some(spot) {
        return Err(RefusalReason::NoChange);
    }
    zone::check(spot, state.cards.iter().filter_map(Card::spot), content.board)?;
    if card.place == Place::Hand {
        let cost = content.unit(card.unit).cost.into();
        afford(state, cost)?;
        pay(state, cost, sink);
    }
    state.cards[usize::from(number)].place = Place::Field(spot);
    Ok(())
}

pub(super) fn upgrade(
    state: &mut State,
    number: u8,
    content: &Content,
    sink: &mut impl Sink<Effect>,
) -> Result<(), RefusalReason> {
    let card = drafted(state, number)?;
    if card.tier == TOP_TIER {
        return Err(RefusalReason::TopTier(number));
    }
    let cost = economy::upgrade(content.unit(card.unit).cost, card.tier);
    let left = afford(state, cost)?;
    // Only before the first battle can the field be empty, and then only upgrades are for sale.
    if state.field_is_empty() {
        let held = state.cards.iter().filter(|card| card.is_drafted());
        let need = held.map(|card| content.unit(card.unit).cost.into()).min().unwrap_or(0);
        if left < need {
            return Err(RefusalReason::NoneToField { left, need });
        }
    }
    pay(state, cost, sink);
    state.cards[usize::from(number)].tier += 1;
    Ok(())
}

pub(super) fn time_spell(state: &mut State, slot: u8, timing: Timing) -> Result<(), RefusalReason> {
    let slot = spell_slot(state, slot)?;
    let (_, current) = &mut state.spells[slot];
    if *current == timing {
        return Err(RefusalReason::NoChange);
    }
    *current = timing;
    Ok(())
}

/// Buys the leader's third spell for a slot. It keeps the slot's timing, and the old spell goes to
/// the shop.
pub(super) fn swap_spell(
    state: &mut State,
    slot: u8,
    sink: &mut impl Sink<Effect>,
) -> Result<(), RefusalReason> {
    let slot = spell_slot(state, slot)?;
    if state.battles() == 0 {
        return Err(RefusalReason::ShopClosed);
    }
    afford(state, economy::SPELL_SWAP)?;
    pay(state, economy::SPELL_SWAP, sink);
    let (_, timing) = state.spells[slot];
    state.spells[slot] = (state.spare_spell(), timing);
    Ok(())
}

pub(super) fn check_ready(state: &State) -> Result<(), RefusalReason> {
    check_draft_done(state)?;
    if state.field_is_empty() { Err(RefusalReason::EmptyField) } else { Ok(()) }
}

fn check_draft_done(state: &State) -> Result<(), RefusalReason> {
    if let Phase::Draft { picks } = state.phase {
        Err(RefusalReason::DraftOpen(picks))
    } else {
        Ok(())
    }
}

fn drafted(state: &State, number: u8) -> Result<Card, RefusalReason> {
    check_draft_done(state)?;
    Some(state.card(number)?).filter(Card::is_drafted).ok_or(RefusalReason::NotDrafted(number))
}

fn spell_slot(state: &State, slot: u8) -> Result<usize, RefusalReason> {
    check_draft_done(state)?;
    if slot < 2 { Ok(slot.into()) } else { Err(RefusalReason::NoSuchSlot(slot)) }
}

/// Checks that the player has `need` gold, and returns the gold that would be left.
fn afford(state: &State, need: u16) -> Result<u16, RefusalReason> {
    state.gold.checked_sub(need).ok_or(RefusalReason::NotEnoughGold { have: state.gold, need })
}

fn pay(state: &mut State, cost: u16, sink: &mut impl Sink<Effect>) {
    state.gold -= cost;
    sink.effect(Effect::Gold { change: -i32::from(cost), total: state.gold });
}
