//! How the hard bots compare teams: by fighting trial battles against opponents that they guess.
//! It is not part of the rules.
//!
//! The trials use random numbers from a fixed seed, so they say nothing about the real battle's.

use reprise_engine::{Seed, Stream};

use crate::battle::{self, Board};
use crate::content::Content;
use crate::team::{Placed, Spot, Team};

/// The most trial battles for one command. This bounds the time that a hard bot takes.
pub(crate) const TRIALS: usize = 384;
/// How many guessed opponents a change of formation is tried against.
pub(crate) const GUESSES: usize = 32;
/// What a win adds to a trial's score, beside the HP that is left.
const FOR_WIN: i32 = 100;
/// A change must add this much to the average trial's score. Less is likely to be luck.
const CLEAR_GAIN: i32 = 6;

/// Guessed opponents, and the dice for the trials against them.
pub(crate) struct Forecast<'a> {
    content: &'a Content,
    board: &'a Board,
    opponents: Vec<Team>,
    dice: Seed,
}

impl<'a> Forecast<'a> {
    /// Guesses `count` opponents. The same `round` gives the same guesses and dice, so a bot that
    /// only makes changes that raise the score runs out of changes to make.
    pub(crate) fn new(
        content: &'a Content,
        board: &'a Board,
        round: u8,
        count: usize,
        guess: impl Fn(Stream) -> Team,
    ) -> Self {
        let dice = Seed::from_phrase("forecast").derive("round", round.into());
        let opponents = (0..count as u32).map(|index| guess(dice.stream("guess", index))).collect();
        Self { content, board, opponents, dice }
    }

    /// The total score of one trial against each opponent, with the team that `team` gives for it.
    pub(crate) fn score(&self, mut team: impl FnMut(Stream) -> Team) -> i32 {
        let trial = |(index, opponent): (u32, &Team)| {
            let own = team(self.dice.stream("team", index));
            let dice = self.dice.stream("battle", index);
            match battle::hp_left(self.content, self.board, [&own, opponent], dice) {
                [own, 0] if own > 0 => FOR_WIN + own,
                [_, theirs] => -theirs,
            }
        };
        (0..).zip(&self.opponents).map(trial).sum()
    }

    /// The best of the first few `changes`, each given with the team that results, if it is clearly
    /// better than keeping `team`.
    pub(crate) fn best_change<T>(
        &self,
        team: &Team,
        changes: impl Iterator<Item = (T, Team)>,
    ) -> Option<T> {
        let to_beat = self.score(|_| team.clone()) + CLEAR_GAIN * self.opponents.len() as i32;
        let tried = changes.take(TRIALS / self.opponents.len() - 1);
        let scored = tried.map(|(change, team)| (change, self.score(|_| team.clone())));
        let (change, score) = scored.max_by_key(|&(_, score)| score)?;
        (score > to_beat).then_some(change)
    }
}

/// Random moves of one unit to a free cell. Each is the unit as it stands, its new cell, and the
/// team after the move.
pub(crate) fn moves<'a>(
    team: &'a Team,
    content: &Content,
    random: &'a mut Stream,
) -> impl Iterator<Item = (Placed, Spot, Team)> + use<'a> {
    let is_free = |spot: &Spot| team.units.iter().all(|unit| unit.at != *spot);
    let free: Vec<Spot> = content.board.spots().filter(is_free).collect();
    std::iter::from_fn(move || {
        let unit = *random.pick(&team.units)?;
        let to = *random.pick(&free)?;
        let mut moved = team.clone();
        moved.units.iter_mut().find(|it| **it == unit)?.at = to;
        Some((unit, to, moved))
    })
}
