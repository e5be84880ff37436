//! The claim of repetition: whether a position has stood three times, and who is to blame.

use std::collections::BTreeMap;

use reprise_engine::Hash;

use super::chase::Chases;
use super::piece::Side;
use super::wire::{Outcome, Reason};

/// The position at the start of a turn.
#[derive(Clone, Copy)]
pub(super) struct TurnStart {
    /// Equal positions, with the same side to move, have equal keys.
    pub(super) key: Hash,
    /// Whether the turn before it gave check.
    pub(super) was_checked: bool,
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
    /// Whether the newest position has occurred before.
    has_stood_before: bool,
    /// The last even turn, and the last odd one, on which the side to move had not been checked.
    last_out_of_check: [Option<u32>; 2],
}

impl Repetitions {
    /// Adds the turns that are missing. `history` has all the `turns` since the last capture, newest
    /// first.
    pub(super) fn update(&mut self, turns: usize, history: impl Iterator<Item = TurnStart>) {
        let missing: Vec<_> = history.take(turns - self.turns as usize).collect();
        for TurnStart { key, was_checked } in missing.into_iter().rev() {
            let turn = self.turns;
            let occurrences = self.occurrences.entry(key).or_default();
            let [last, before_last] = *occurrences;
            *occurrences = [Some(turn), last];
            self.repeats_since = before_last;
            self.has_stood_before = last.is_some();
            if !was_checked {
                self.last_out_of_check[turn as usize % 2] = Some(turn);
            }
            self.turns += 1;
        }
    }

    pub(super) fn has_stood_before(&self) -> bool {
        self.has_stood_before
    }

    /// The outcome of a claim of repetition by `side`, whose turn is the newest, if the claim is valid.
    /// Only the plies since the first of the position's last three occurrences count. `chases` is called
    /// only if checks do not settle the claim.
    pub(super) fn claim(&self, side: Side, chases: impl FnOnce() -> Chases) -> Option<Outcome> {
        let since = self.repeats_since?;
        let own_turn = self.turns - 1;
        let was_always_checked = |turn: u32| {
            self.last_out_of_check[turn as usize % 2].is_none_or(|free_turn| free_turn <= since)
        };
        let checks = [own_turn + 1, own_turn].map(was_always_checked);
        let (offences, reason) = if checks.contains(&true) {
            (checks, Reason::PerpetualCheck)
        } else {
            // The opponent's move that first brought the position about must be a chase too.
            let turns = (own_turn - since) / 2;
            let chases = chases();
            let own = chases.is_perpetual(side, turns);
            ([own, chases.is_perpetual(side.other(), turns + 1)], Reason::PerpetualChase)
        };
        Some(match offences {
            [true, false] => Outcome::loss(side, reason),
            [false, true] => Outcome::loss(side.other(), reason),
            _ => Outcome::draw(Reason::Repetition),
        })
    }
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
            |back| starts[first + 1..].iter().rev().skip(back).step_by(2).all(|it| it.was_checked);
        Some(match (is_always_checked(0), is_always_checked(1)) {
            (true, false) => Outcome::loss(side.other(), Reason::PerpetualCheck),
            (false, true) => Outcome::loss(side, Reason::PerpetualCheck),
            _ => Outcome::draw(Reason::Repetition),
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
                starts.push(TurnStart { key, was_checked: random.below(4) > 0 });
                if random.below(2) == 0 {
                    index.update(starts.len(), starts.iter().rev().copied());
                    assert_eq!(
                        index.claim(Side::Red, Chases::default),
                        by_looking_back(Side::Red, &starts)
                    );
                }
            }
        }
    }
}
