//! A game in progress, and what each command does to it.

use std::cell::{Ref, RefCell};

use reprise_engine::{Actor, Refusal, Sink};
use serde::{Deserialize, Serialize};

use super::board::Board;
use super::chase::Chases;
use super::claims::Repetitions;
use super::effect::Effect;
use super::fen::Fen;
use super::heroes::{Heroes, Progress};
use super::history::History;
use super::move_text::PlayedMove;
use super::piece::Side;
use super::refusals::{CommandRefusal, SetupRefusal, illegal_move};
use super::square::Move;
use super::version::Version;
use super::wire::{Command, Outcome, Reason, Setup};

/// Everything that decides how a game goes on.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct State {
    pub(super) version: Version,
    pub(super) position: Fen,
    /// Moves made in this run.
    pub(super) plies: u16,
    pub(super) record: bool,
    /// The side whose offer of a draw stands.
    pub(super) offer: Option<Side>,
    pub(super) outcome: Option<Outcome>,
    /// A classic game's latest moves. Heroes keep their own.
    history: History,
    /// The state of the heroes, if there are any. `position` then holds a copy of their board.
    pub(super) heroes: Option<Box<Heroes>>,
    /// A cache of what follows from the history. Only a view, a claim or a list of legal commands fills
    /// it, so playing a move costs no more.
    #[serde(skip)]
    repetitions: RefCell<Repetitions>,
}

impl State {
    pub(super) fn new(
        setup: &Setup,
        version: Version,
        sink: &mut impl Sink<Effect>,
    ) -> Result<Self, SetupRefusal> {
        let has_heroes = setup.heroes != [None; 2];
        if has_heroes && setup.record {
            return Err(SetupRefusal::HeroesInRecord);
        }
        let mut position = Fen::or_opening(setup.fen.as_deref())?;
        let is_opening =
            has_heroes && position.board.codes() == Fen::or_opening(None)?.board.codes();
        let heroes = has_heroes
            .then(|| Heroes::new(position.board, setup.heroes, is_opening, version, sink));
        if heroes.as_ref().is_some_and(Heroes::waits_in_check) {
            return Err(SetupRefusal::WaitingSideInCheck(position.board.turn().other()));
        }
        position.board = heroes.as_ref().map_or(position.board, |it| *it.board());
        let record = setup.record;
        let heroes = heroes.map(Box::new);
        let mut state = Self {
            version,
            position,
            plies: 0,
            record,
            offer: None,
            outcome: None,
            history: History::new(),
            heroes,
            repetitions: RefCell::default(),
        };
        state.begin_turn(sink);
        Ok(state)
    }

    #[inline]
    pub(super) fn board(&self) -> &Board {
        &self.position.board
    }

    #[inline]
    pub(super) fn turn(&self) -> Side {
        self.board().turn()
    }

    pub(super) fn in_check(&self) -> bool {
        self.heroes.as_ref().map_or_else(|| self.board().in_check(), |it| it.in_check())
    }

    /// Whether the side to move has played a stage of this turn.
    pub(super) fn has_acted(&self) -> bool {
        self.heroes.as_ref().is_some_and(|it| it.has_acted())
    }

    pub(super) fn last_move(&self) -> Option<PlayedMove> {
        match &self.heroes {
            Some(heroes) => heroes.last_move(),
            None => self.history.last_move(*self.board()),
        }
    }

    /// The index of the positions since the last capture, if a claim could be made now.
    fn repetitions(&self) -> Option<Ref<'_, Repetitions>> {
        if self.has_acted() || self.outcome.is_some() {
            return None;
        }
        let mut index = self.repetitions.borrow_mut();
        match &self.heroes {
            Some(heroes) => index.update(heroes.turn_starts().len(), heroes.turn_starts()),
            None => index.update(self.history.positions(), self.history.turn_starts(*self.board())),
        }
        drop(index);
        Some(self.repetitions.borrow())
    }

    /// Whether a turn begins in a position that has occurred before.
    pub(super) fn has_stood_before(&self) -> bool {
        self.repetitions().is_some_and(|index| index.has_stood_before())
    }

    /// How a claim of repetition would end the game.
    pub(super) fn repetition(&self) -> Option<Outcome> {
        self.repetitions()?.claim(self.turn(), || match &self.heroes {
            _ if !self.version.judges_chase() => Chases::default(),
            Some(heroes) => heroes.chases(),
            None => self.history.chases(*self.board()),
        })
    }

    pub(super) fn may_claim_no_capture(&self) -> bool {
        self.position.quiet >= self.version.no_capture_plies()
    }

    /// The legal moves and uses of skills.
    pub(super) fn plays(&self) -> Vec<Command> {
        match &self.heroes {
            Some(heroes) => heroes.legal(),
            None => self.board().legal_moves().into_iter().map(Command::Move).collect(),
        }
    }

    /// The commands of the side to move.
    pub(super) fn legal(&self) -> Vec<Command> {
        let mut legal = self.plays();
        if !self.record && !self.has_acted() {
            legal.extend(self.repetition().map(|_| Command::ClaimRepetition));
            legal.extend(self.may_claim_no_capture().then_some(Command::ClaimNoCapture));
            match self.offer {
                None => legal.push(Command::OfferDraw),
                Some(side) if side != self.turn() => legal.push(Command::AcceptDraw),
                Some(_) => {}
            }
        }
        legal.extend((!self.record).then_some(Command::Resign));
        legal
    }

    /// Plays a command of anyone who may act.
    #[inline]
    pub(super) fn apply(
        &mut self,
        by: Actor,
        command: Command,
        sink: &mut impl Sink<Effect>,
    ) -> Result<(), Refusal> {
        let side = self.turn();
        let by_referee = by == Actor::Referee;
        let is_waiting = by == Actor::Player(side.other() as u8);
        match command {
            Command::Result(_) if !self.record => Err(CommandRefusal::NotARecord)?,
            Command::Result(_) if !by_referee => Err(CommandRefusal::RefereeOnly)?,
            Command::Result(result) => self.end(Outcome::stated(result), sink),
            _ if by_referee => Err(CommandRefusal::PlayersOnly)?,
            Command::Resign if is_waiting => {
                self.end(Outcome::loss(side.other(), Reason::Resignation), sink)
            }
            _ if is_waiting => Err(CommandRefusal::OutOfTurn(side))?,
            Command::Move(step) if self.heroes.is_none() => self.play(step, sink)?,
            _ if self.record => Err(CommandRefusal::NotInRecord)?,
            Command::Resign => self.end(Outcome::loss(side, Reason::Resignation), sink),
            Command::OfferDraw
            | Command::AcceptDraw
            | Command::ClaimRepetition
            | Command::ClaimNoCapture
                if self.has_acted() =>
            {
                Err(CommandRefusal::TurnUnderWay)?
            }
            Command::ClaimRepetition => {
                self.end(self.repetition().ok_or(CommandRefusal::NoRepetition)?, sink)
            }
            Command::ClaimNoCapture if self.may_claim_no_capture() => {
                self.end(Outcome::draw(Reason::NoCapture), sink)
            }
            Command::ClaimNoCapture => Err(CommandRefusal::TooFewPlies {
                needed: self.version.no_capture_plies(),
                plies: self.position.quiet,
            })?,
            Command::OfferDraw => match self.offer {
                Some(from) if from == side => Err(CommandRefusal::DrawAlreadyOffered(side))?,
                Some(from) => Err(CommandRefusal::DrawOfferStands(from))?,
                None => {
                    self.offer = Some(side);
                    sink.effect(Effect::DrawOffered { side });
                }
            },
            Command::AcceptDraw if self.offer == Some(side.other()) => {
                self.end(Outcome::draw(Reason::Agreement), sink);
            }
            Command::AcceptDraw => Err(CommandRefusal::NoDrawOffer(side.other()))?,
            _ => self.play_stage(command, sink)?,
        }
        Ok(())
    }

    /// A move of a classic game.
    #[inline]
    pub(super) fn play(&mut self, step: Move, sink: &mut impl Sink<Effect>) -> Result<(), Refusal> {
        let piece =
            self.board().legal_mover(step).ok_or_else(|| illegal_move(self.board(), step))?;
        let side = piece.side;
        self.decline_offer(sink);
        let captured = self.position.board.play(step);
        sink.effect(Effect::Move { side, piece: piece.role, from: step.from, to: step.to });
        if let Some(captured) = captured {
            sink.effect(Effect::Capture { side: captured.side, piece: captured.role, at: step.to });
        }
        self.history.push(step, captured);
        self.next_turn(captured.is_some(), sink);
        Ok(())
    }

    #[inline(never)]
    fn play_stage(
        &mut self,
        command: Command,
        sink: &mut impl Sink<Effect>,
    ) -> Result<(), Refusal> {
        self.heroes.as_ref().ok_or(CommandRefusal::NoHeroes)?.check(command)?;
        self.decline_offer(sink);
        let Some(heroes) = &mut self.heroes else { return Ok(()) };
        let progress = heroes.play(command, sink);
        self.position.board = *heroes.board();
        if let Progress::Ended { has_removed } = progress {
            self.next_turn(has_removed, sink);
        }
        Ok(())
    }

    #[inline]
    fn decline_offer(&mut self, sink: &mut impl Sink<Effect>) {
        let side = self.turn();
        if self.offer.take_if(|from| *from != side).is_some() {
            sink.effect(Effect::DrawDeclined { side });
        }
    }

    /// Updates the counters for the turn that has ended. The board has already switched the side to
    /// move.
    #[inline]
    fn next_turn(&mut self, has_removed: bool, sink: &mut impl Sink<Effect>) {
        let Fen { board, quiet, move_number } = &mut self.position;
        *quiet = if has_removed { 0 } else { quiet.saturating_add(1) };
        *move_number = move_number.saturating_add(u16::from(board.turn() == Side::Red));
        self.plies = self.plies.saturating_add(1);
        if has_removed {
            *self.repetitions.get_mut() = Repetitions::default();
        }
        self.begin_turn(sink);
    }

    /// Starts a turn. A side that cannot complete a legal turn loses, whether or not it is in
    /// check.
    #[inline]
    fn begin_turn<S: Sink<Effect>>(&mut self, sink: &mut S) {
        let side = self.turn();
        if S::LISTENING && self.in_check() {
            sink.effect(Effect::Check { side });
        }
        if self.is_dead_draw() {
            self.end(Outcome::draw(Reason::NoAttackers), sink);
        } else if !self
            .heroes
            .as_ref()
            .map_or_else(|| self.board().has_legal_move(), |it| it.has_turn())
        {
            let reason = if self.in_check() { Reason::Checkmate } else { Reason::Stalemate };
            self.end(Outcome::loss(side, reason), sink);
        }
    }

    /// Whether the game is drawn because no piece can cross the river. Skills can bring such pieces
    /// back, and a record was played under other rules, so neither ends this way.
    #[inline]
    fn is_dead_draw(&self) -> bool {
        self.version.draws_without_attackers()
            && !self.board().has_attackers()
            && self.heroes.is_none()
            && !self.record
    }

    pub(super) fn end(&mut self, outcome: Outcome, sink: &mut impl Sink<Effect>) {
        self.outcome = Some(outcome);
        self.offer = None;
        sink.effect(Effect::End { result: outcome.result, reason: outcome.reason });
    }

    /// Writes the bytes that are hashed. A classic game has 56, which fit in one blake3 block.
    #[inline]
    pub(super) fn encode(&self, out: &mut Vec<u8>) {
        let offer = self.offer.map_or(0, |side| side as u8 + 1);
        let [result, reason] =
            self.outcome.map_or([0, 0], |end| [end.result as u8 + 1, end.reason as u8 + 1]);
        out.extend_from_slice(self.board().codes());
        out.extend_from_slice(&[self.turn() as u8, self.record.into(), offer, result, reason]);
        for count in [self.plies, self.position.quiet, self.position.move_number] {
            out.extend_from_slice(&count.to_le_bytes());
        }
        if let Some(heroes) = &self.heroes {
            heroes.encode(out);
        }
    }
}
