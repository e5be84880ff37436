//! Before a battle: placing, upgrading and spells.

use reprise_engine::Sink;

use super::economy;
use super::refused::Refused;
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
) -> Result<(), Refused> {
    let card = drafted(state, number)?;
    if card.spot() == Some(spot) {
        return Err(Refused::NoChange);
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
) -> Result<(), Refused> {
    let card = drafted(state, number)?;
    if card.tier == TOP_TIER {
        return Err(Refused::TopTier(number));
    }
    let cost = economy::upgrade(content.unit(card.unit).cost, card.tier);
    let left = afford(state, cost)?;
    // Only before the first battle can the field be empty, and then only upgrades are for sale.
    if state.field_is_empty() {
        let held = state.cards.iter().filter(|card| card.is_drafted());
        let need = held.map(|card| content.unit(card.unit).cost.into()).min().unwrap_or(0);
        if left < need {
            return Err(Refused::NoneToField { left, need });
        }
    }
    pay(state, cost, sink);
    state.cards[usize::from(number)].tier += 1;
    Ok(())
}

pub(super) fn time_spell(state: &mut State, slot: u8, timing: Timing) -> Result<(), Refused> {
    let slot = spell_slot(state, slot)?;
    if state.spells[slot].1 == timing {
        return Err(Refused::NoChange);
    }
    state.spells[slot].1 = timing;
    Ok(())
}

/// Buys the leader's third spell for a slot. It keeps the slot's timing, and the old spell goes to
/// the shop.
pub(super) fn swap_spell(
    state: &mut State,
    slot: u8,
    sink: &mut impl Sink<Effect>,
) -> Result<(), Refused> {
    let slot = spell_slot(state, slot)?;
    if state.battles() == 0 {
        return Err(Refused::ShopClosed);
    }
    afford(state, economy::SPELL_SWAP)?;
    pay(state, economy::SPELL_SWAP, sink);
    state.spells[slot].0 = state.spare_spell();
    Ok(())
}

pub(super) fn check_ready(state: &State) -> Result<(), Refused> {
    check_draft_done(state)?;
    if state.field_is_empty() { Err(Refused::EmptyField) } else { Ok(()) }
}

fn check_draft_done(state: &State) -> Result<(), Refused> {
    if let Phase::Draft { picks } = state.phase { Err(Refused::DraftOpen(picks)) } else { Ok(()) }
}

fn drafted(state: &State, number: u8) -> Result<Card, Refused> {
    check_draft_done(state)?;
    Some(state.card(number)?).filter(Card::is_drafted).ok_or(Refused::NotDrafted(number))
}

fn spell_slot(state: &State, slot: u8) -> Result<usize, Refused> {
    check_draft_done(state)?;
    if slot < 2 { Ok(slot.into()) } else { Err(Refused::NoSuchSlot(slot)) }
}

/// Checks that the player has `need` gold, and returns the gold that would be left.
fn afford(state: &State, need: u16) -> Result<u16, Refused> {
    state.gold.checked_sub(need).ok_or(Refused::NotEnoughGold { have: state.gold, need })
}

fn pay(state: &mut State, cost: u16, sink: &mut impl Sink<Effect>) {
    state.gold -= cost;
    sink.effect(Effect::Gold { change: -i32::from(cost), total: state.gold });
}
