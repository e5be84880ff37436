//! What a battle's result does to the run, and how the run ends.

use reprise_engine::Sink;

use super::state::{Phase, State};
use super::wire::{Outcome, Status};
use super::{economy, rating};
use crate::battle::Report;
use crate::effect::Effect;

pub(super) const WINS: u8 = 9;
pub(super) const LOSSES: u8 = 4;

/// Records a battle's result. A draw counts as a loss.
pub(super) fn settle(
    state: &mut State,
    battle: Report,
    opponent_rating: u32,
    sink: &mut impl Sink<Effect>,
) {
    let won = battle.winner == Some(0);
    state.last_battle = Some(battle);
    let pay = if won {
        state.wins += 1;
        state.streak += 1;
        economy::for_win(state.streak)
    } else {
        state.losses += 1;
        state.streak = 0;
        economy::FOR_LOSS
    };
    state.gold += pay;
    sink.effect(Effect::Gold { change: pay.into(), total: state.gold });
    rate(state, rating::after_battle(state.rating, opponent_rating, won), sink);
    state.phase = match (state.wins, state.losses) {
        (WINS, _) => Phase::Ended(Status::Won),
        (_, LOSSES) => Phase::Ended(Status::Lost),
        _ => Phase::Prepare,
    };
}

/// Ends the run early.
pub(super) fn leave(state: &mut State, status: Status, sink: &mut impl Sink<Effect>) {
    state.phase = Phase::Ended(status);
    rate(state, rating::after_leaving(state.rating, LOSSES - state.losses), sink);
}

fn rate(state: &mut State, total: u32, sink: &mut impl Sink<Effect>) {
    let change = total as i32 - state.rating as i32;
    state.rating = total;
    sink.effect(Effect::Rating { change, total });
}

pub(super) fn outcome(state: &State) -> Option<Outcome> {
    let Phase::Ended(status) = state.phase else { return None };
    Some(Outcome {
        status,
        wins: state.wins,
        losses: state.losses,
        rating_change: state.rating as i32 - state.first_rating as i32,
        reward: if status == Status::Won { rating::reward(state.losses) } else { 0 },
    })
}
