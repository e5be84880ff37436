//! The draft: 3 of 5 cards at the start, and 1 of 3 after each battle. It costs nothing.

use arrayvec::ArrayVec;
use reprise_engine::{Seed, Sink};

use super::refusals::RefusalReason;
use super::state::{Phase, Place, State};
use crate::content::Content;
use crate::effect::Effect;
use crate::team::TEAM;

pub(super) const FIRST_PICKS: u8 = 3;
const FIRST_OFFER: usize = 5;
const LATER_OFFER: usize = 3;

/// Offers cards from those not yet drafted. With none left, the run goes on to preparing.
pub(super) fn open(
    state: &mut State,
    content: &Content,
    seed: &Seed,
    sink: &mut impl Sink<Effect>,
) {
    let in_deck = state.numbered().filter(|(_, card)| card.place == Place::Deck);
    let mut rest: ArrayVec<u8, TEAM> = in_deck.map(|(number, _)| number).collect();
    if rest.is_empty() {
        state.phase = Phase::Prepare;
        return;
    }
    let (offer, picks) =
        if state.battles() == 0 { (FIRST_OFFER, FIRST_PICKS) } else { (LATER_OFFER, 1) };
    state.phase = Phase::Draft { picks };
    seed.stream("draft", state.battles().into()).shuffle("offer", &mut rest, sink);
    for &number in rest.iter().take(offer) {
        let card = &mut state.cards[usize::from(number)];
        card.place = Place::Offer;
        sink.effect(Effect::Offer { card: number, name: content.unit(card.unit).name });
    }
}

/// Takes a card. After the last pick, the rest of the offer goes back into the deck.
pub(super) fn pick(state: &mut State, card: u8) -> Result<(), RefusalReason> {
    let Phase::Draft { picks } = state.phase else { return Err(RefusalReason::NoDraft) };
    if state.card(card)?.place != Place::Offer {
        return Err(RefusalReason::NotOffered(card));
    }
    state.cards[usize::from(card)].place = Place::Hand;
    state.phase = Phase::Draft { picks: picks - 1 };
    if picks == 1 {
        let unpicked = state.cards.iter_mut().filter(|card| card.place == Place::Offer);
        unpicked.for_each(|card| card.place = Place::Deck);
        state.phase = Phase::Prepare;
    }
    Ok(())
}
