//! The battle, which runs without input from the players.
//!
//! `round`, `turn`, `movement` and `strike` define the order in which things happen. Every other
//! mechanic has its own file. There, pure functions of the [`Field`] compute the mechanic's
//! numbers, and functions of the [`Battle`] change the state and report effects. `ai` only reads
//! the field and makes choices. Nothing here allocates, unless the sink asks for frames.

mod ai;
mod ammunition;
mod auras;
mod board;
mod charge;
mod contagion;
mod corridors;
mod deployment;
mod dice;
mod engagement;
mod field;
mod field_view;
mod fighter;
mod flanking;
mod frame;
mod health;
mod ids;
mod impact;
mod intercept;
mod kinds;
mod movement;
mod order;
mod overwatch;
mod pairs;
mod perks;
mod phalanx;
mod preview;
#[cfg(test)]
mod property_tests;
mod resolve;
mod riposte;
mod round;
#[cfg(test)]
mod scenarios;
mod shred;
mod sight;
mod skills;
mod spells;
mod status;
mod strike;
mod synergy;
mod turn;

use std::ops::{Deref, DerefMut};

use reprise_engine::{Silent, Sink, Stream};

pub(crate) use self::board::Board;
use self::dice::Dice;
use self::field::Field;
use self::field_view::FieldView;
pub(crate) use self::preview::Preview;
pub(crate) use self::spells::{LATE, MID};
use super::content::Content;
use super::effect::Effect;
use super::team::Team;

/// After this many rounds, a battle is a draw.
pub(crate) const ROUND_LIMIT: u8 = 100;

/// How a battle went.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Report {
    /// The side that won. `None` is a draw.
    pub(crate) winner: Option<u8>,
    pub(crate) rounds: u8,
    /// A hash of every unit's end state, the number of rounds and the number of random draws.
    pub(crate) digest: [u8; 16],
}

/// Plays a battle to its end.
pub(crate) fn fight(
    content: &Content,
    board: &Board,
    teams: [&Team; 2],
    random: Stream,
    sink: &mut impl Sink<Effect>,
) -> Report {
    let mut battle = Battle::new(content, board, Dice::new(random), sink);
    deployment::deploy(&mut battle, teams);
    battle.play()
}

/// Plays a trial battle for a bot, and returns the percentage of its full HP that each side has
/// left, rounded up.
pub(crate) fn hp_left(
    content: &Content,
    board: &Board,
    teams: [&Team; 2],
    random: Stream,
) -> [i32; 2] {
    let mut sink = Silent;
    let mut battle = Battle::new(content, board, Dice::new(random), &mut sink);
    deployment::deploy(&mut battle, teams);
    battle.play();
    [0, 1].map(|side| {
        let units = || (battle.deployed & ids::Ids::side(side)).into_iter().map(|id| &battle[id]);
        let full = units().map(|unit| unit.full_hp).sum::<i32>().max(1);
        (100 * units().map(|unit| unit.hp).sum::<i32>() + full - 1) / full
    })
}

/// A sink for a battle's effects.
trait BattleSink: Sink<Effect> {}

impl<S: Sink<Effect>> BattleSink for S {}

/// The field, with what it takes to change it: dice, and a sink to report to.
struct Battle<'a, S> {
    field: Field<'a>,
    dice: Dice,
    sink: &'a mut S,
    /// What the sink was last shown, if it has asked for a frame.
    last_frame: Option<FieldView<'a>>,
}

impl<'a, S: BattleSink> Battle<'a, S> {
    /// The field is large, so it is made in its place.
    #[inline(always)]
    fn new(content: &'a Content, board: &Board, dice: Dice, sink: &'a mut S) -> Self {
        Self { field: Field::new(content, board), dice, sink, last_frame: None }
    }

    /// Plays the battle from just after deployment to its end.
    fn play(&mut self) -> Report {
        spells::open(self);
        while self.round < ROUND_LIMIT && self.continues() {
            round::play(self);
        }
        let winner = match self.occupied.map(|cells| cells != 0) {
            [true, false] => Some(0),
            [false, true] => Some(1),
            _ => None,
        };
        let rounds = self.round;
        self.emit(|_| Effect::BattleEnd { winner, rounds });
        Report { winner, rounds, digest: self.digest(self.dice.draws()) }
    }

    /// Reports a change that has just been made. `effect` is not called if the sink ignores
    /// effects.
    #[inline(always)]
    fn emit(&mut self, effect: impl FnOnce(&Field<'_>) -> Effect) {
        if S::LISTENING {
            self.sink.effect(effect(&self.field));
            if self.sink.wants_frame() {
                frame::report(self);
            }
        }
    }

    /// Draws a number below `bound`. If only 0 is possible, the random stream is not used.
    fn roll(&mut self, name: &'static str, bound: u32) -> u32 {
        if bound > 1 { self.dice.roll(name, bound, self.sink) } else { 0 }
    }

    /// Returns true with a chance of `percent` in 100. At 0 the random stream is not used.
    fn chance(&mut self, name: &'static str, percent: i32) -> bool {
        percent > 0 && (self.roll(name, 100) as i32) < percent
    }
}

impl<'a, S> Deref for Battle<'a, S> {
    type Target = Field<'a>;

    fn deref(&self) -> &Field<'a> {
        &self.field
    }
}

impl<'a, S> DerefMut for Battle<'a, S> {
    fn deref_mut(&mut self) -> &mut Field<'a> {
        &mut self.field
    }
}

/// The imports that nearly every mechanic needs.
mod prelude {
    pub(super) use super::board::{Cell, Cells, bit, contains};
    pub(super) use super::field::Field;
    pub(super) use super::ids::{Id, Ids, side_of};
    pub(super) use super::{Battle, BattleSink};
    pub(super) use crate::content::{AuraEffect, Body, Perk, Status, Tag};
    pub(super) use crate::effect::{Cause, Effect};
}
