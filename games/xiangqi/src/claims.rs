//! The two claims that a player can make: repetition, and too many moves without a capture. Neither
//! condition ends a game unless a player claims it.

use std::collections::BTreeMap;

use reprise_engine::{Domain, Hash};

use super::board::Board;
use super::piece::Side;
use super::square::Move;
use super::wire::{GameResult, Outcome, Reason};

/// A draw may be claimed after this many plies without a capture.
pub(super) const QUIET_PLIES: u16 = 120;

static POSITION: Domain = Domain::new("reprise 1 xiangqi classic position");

/// The position at the start of a turn.
#[derive(Clone, Copy)]
pub(super) struct TurnStart {
    /// Equal positions, with the same side to move, have equal keys.
    pub(super) key: Hash,
    pub(super) in_check: bool,
}

/// An index of the turns since the last capture, numbered from 0. Nothing ends a game in which neither
/// player claims, so it can have thousands of them, and every view says whether a claim is valid. With
/// the index, a view costs the same however many there are.
#[derive(Debug, Clone, Default)]
pub(super) struct Repetitions {
    turns: u32,
    /// The last two turns on which each position occurred, the later one first.
    occurrences: BTreeMap<Hash, [Option<u32>; 2]>,
    /// The first of the last three turns with the newest position, if it has occurred three times.
    repeats_since: Option<u32>,
    /// The last even turn, and the last odd one, on which the side to move was not in check.
    last_out_of_check: [Option<u32>; 2],
}

impl Repetitions {
    /// Adds the turns that are missing. `history` has all the `turns` since the last capture, newest
    /// first.
    pub(super) fn update(&mut self, turns: usize, history: impl Iterator<Item = TurnStart>) {
        let missing: Vec<_> = history.take(turns - self.turns as usize).collect();
        for TurnStart { key, in_check } in missing.into_iter().rev() {
            let turn = self.turns;
            let occurrences = self.occurrences.entry(key).or_default();
            let [last, before_last] = *occurrences;
            *occurrences = [Some(turn), last];
            self.repeats_since = before_last;
            if !in_check {
                self.last_out_of_check[turn as usize % 2] = Some(turn);
            }
            self.turns += 1;
        }
    }

    /// The outcome of a claim of repetition by `side`, whose turn is the newest, if the claim is valid.
    /// Only the plies since the first of the position's last three occurrences count.
    pub(super) fn claim(&self, side: Side) -> Option<Outcome> {
        let since = self.repeats_since?;
        let was_always_checked = |turn: u32| {
            self.last_out_of_check[turn as usize % 2].is_none_or(|free_turn| free_turn <= since)
        };
        let own_turn = self.turns - 1;
        Some(match [own_turn, own_turn + 1].map(was_always_checked) {
            [true, false] => Outcome::loss(side.other(), Reason::PerpetualCheck),
            [false, true] => Outcome::loss(side, Reason::PerpetualCheck),
            _ => Outcome { result: GameResult::Draw, reason: Reason::Repetition },
        })
    }
}

/// Rebuilds a classic game's history, newest first, by undoing its moves since the last capture.
pub(super) fn classic_history(now: Board, moves: &[[u8; 2]]) -> impl Iterator<Item = TurnStart> {
    let back = moves.iter().rev().filter_map(|&[from, to]| Move::from_bytes([to, from]));
    let earlier = back.scan(now, |board, step| {
        board.play(step);
        Some(*board)
    });
    [now].into_iter().chain(earlier).map(|board| {
        let position = [board.codes().as_slice(), &[board.turn() as u8]].concat();
        TurnStart { key: POSITION.hash(&position), in_check: board.in_check() }
    })
}

#[cfg(test)]
mod tests {
    use reprise_engine::Seed;

    use super::*;

    /// The rule as it is written: look back to the third occurrence, and see who was always in check.
    fn by_looking_back(side: Side, starts: &[TurnStart]) -> Option<Outcome> {
        let now = starts.last()?.key;
        let first = (0..starts.len()).rev().filter(|&turn| starts[turn].key == now).nth(2)?;
        let is_always_checked =
            |back| starts[first + 1..].iter().rev().skip(back).step_by(2).all(|it| it.in_check);
        Some(match (is_always_checked(0), is_always_checked(1)) {
            (true, false) => Outcome::loss(side.other(), Reason::PerpetualCheck),
            (false, true) => Outcome::loss(side, Reason::PerpetualCheck),
            _ => Outcome { result: GameResult::Draw, reason: Reason::Repetition },
        })
    }

    #[test]
    fn the_index_agrees_with_the_whole_history_however_seldom_it_is_updated() {
        let mut random = Seed([5; 32]).stream("turns", 0);
        for _ in 0..200 {
            let mut index = Repetitions::default();
            let mut starts = Vec::new();
            for _ in 0..30 {
                let key = Hash([random.below(4) as u8; 32]);
                starts.push(TurnStart { key, in_check: random.below(4) > 0 });
                if random.below(2) == 0 {
                    index.update(starts.len(), starts.iter().rev().copied());
                    assert_eq!(index.claim(Side::Red), by_looking_back(Side::Red, &starts));
                }
            }
        }
    }
}
