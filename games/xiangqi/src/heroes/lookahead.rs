//! How the hard bot looks ahead in a game with heroes: what unused skills are worth, and which uses of
//! a skill it expects. For its own next command it weighs every legal one. It is not part of the rules.

use reprise_engine::Silent;

use super::position::Position;
use super::skill::Skill;
use super::turn::Stage;
use super::{Heroes, fankui, hanxin};
use crate::attacks::{between, diagonal_steps, half, orthogonal_steps, palace, reach};
use crate::board::Board;
use crate::bots::evaluation::{self, worth};
use crate::bots::search::{self, Breadth, Choice, Node, mix};
use crate::piece::{Piece, Role, Side};
use crate::square::{ALL, Bitboard, FILES, Move, Square, squares};
use crate::wire::{Command, Hero};

/// A marker is worth about as much as the pawn that it buys.
const MARKER: i32 = 95;
/// The last marker is worth this much more where the rules let it block a check.
const LAST_MARKER: i32 = 60;
const FROZEN_KING: i32 = 300;
/// Qin Zheng can nearly always take a pawn, and is kept for more.
const QIN_ZHENG: i32 = 250;
const HU_ZHU: i32 = 300;
/// The worth of a skill that is kept for the right moment.
const IN_RESERVE: i32 = 90;
/// What a piece is worth less while it still has to be brought back.
const DELAY: i32 = 80;

pub(crate) fn search(
    heroes: &Heroes,
    choices: &mut [Choice],
    nodes: u32,
) -> Option<(Command, i32)> {
    // Holding a turn open for nothing would only cost the opponent a wait.
    for choice in choices.iter_mut().filter(|choice| choice.command == Command::Hold) {
        choice.bonus = -IN_RESERVE / 3;
    }
    search::best(&heroes.position, choices, nodes)
}

impl Node for Position {
    fn board(&self) -> &Board {
        &self.board
    }

    fn key(&self) -> u64 {
        let stage = u64::from(u16::from_le_bytes(self.stage.bytes()));
        self.powers.iter().map(|powers| powers.key()).fold(mix(self.board.key(), stage), mix)
    }

    fn must_escape(&self) -> bool {
        !self.is_safe()
    }

    fn is_mid_turn(&self) -> bool {
        !matches!(self.stage, Stage::Start { .. } | Stage::Held)
    }

    fn candidates(&self, breadth: Breadth, out: &mut Vec<Command>) {
        let side = self.side();
        let own = self.board.side(side);
        let king = self.board.pieces(side, Role::King);
        let empty = ALL & !self.board.occupied();
        if self.stage.may_pass() {
            out.push(Command::Pass);
        }
        match self.stage {
            Stage::Start { .. } => {
                self.moves(own, breadth.landings(&self.board), out);
                self.skill_uses(breadth, out);
            }
            Stage::Held | Stage::FollowUp => self.moves(own, breadth.landings(&self.board), out),
            Stage::BaiYe { .. } => self.moves(king, ALL, out),
            Stage::ChengYe { at } if breadth == Breadth::All => self.moves(at.bit(), empty, out),
            // One way back to safety is enough to see that the capture cannot be answered.
            Stage::ChengYe { at } => self.moves(at.bit(), empty & half(side), out),
            Stage::ShiLv { .. } => out.extend(squares(palace(side) & empty).map(Command::ShiLv)),
            Stage::Purge { .. } => {
                let ground = hanxin::open_ground(self);
                let threatened = self.board.king(side.other());
                let best = squares(ground).min_by_key(|&at| threatened.map(|it| distance(at, it)));
                let blocks = self.blocks() & ground;
                out.extend(squares(blocks).chain(best).map(Command::DianBing));
            }
            Stage::End if breadth == Breadth::All && self.has(side, Skill::YongBing) => {
                self.swaps(out);
            }
            Stage::End | Stage::Done => {}
        }
    }

    fn child(&self, command: Command) -> Option<Self> {
        let child = self.after(command)?;
        match child.stage {
            Stage::Done => child.is_safe().then(|| child.skip_turn()),
            _ => Some(child),
        }
    }

    fn skip_turn(&self) -> Self {
        let mut next = *self;
        next.end_turn();
        next.begin_turn(&mut Silent);
        next
    }

    fn lead(&self) -> i32 {
        let side = self.side();
        evaluation::lead(&self.board) + self.skills_worth(side) - self.skills_worth(side.other())
    }
}

impl Position {
    fn moves(&self, movers: Bitboard, landings: Bitboard, out: &mut Vec<Command>) {
        for (from, piece) in self.board.army(self.side()).filter(|(at, _)| at.is_in(movers)) {
            let targets = self.targets(piece, from) & landings;
            out.extend(squares(targets).map(|to| Command::Move(Move { from, to })));
        }
    }

    /// The likeliest uses of the skills that begin a turn or are its main action.
    fn skill_uses(&self, breadth: Breadth, out: &mut Vec<Command>) {
        let side = self.side();
        let has = |skill| self.has(side, skill);
        let ground = hanxin::open_ground(self);
        if ground != 0 {
            let blocks = if breadth == Breadth::All { self.blocks() } else { 0 };
            out.extend(squares(ground & (self.capturing_drops() | blocks)).map(Command::DianBing));
        }
        if breadth == Breadth::Captures {
            return;
        }
        if has(Skill::QinZheng) {
            out.push(Command::QinZheng);
        }
        if has(Skill::YueXia)
            && let Some((removed, _)) = self.best_removed(side)
        {
            let at_home = squares(self.board.side(side)).find(|&at| self.home(at) == Some(at));
            let piece = at_home.or(self.board.king(side));
            out.extend(piece.map(|piece| Command::YueXia { piece, removed }));
        }
        if has(Skill::WuJian) {
            let checkers = self.checkers(side);
            fankui::any_exchange(self, &mut |command| {
                if matches!(command, Command::WuJian { enemy, .. } if enemy.is_in(checkers)) {
                    out.push(command);
                }
                false
            });
        }
        if has(Skill::CiJue)
            && fankui::is_awake(self, side)
            && let Some((_, piece)) = self.best_removed(side)
        {
            let posts = self.blocks() | palace(side);
            out.extend(
                squares(posts & !self.board.occupied()).map(|to| Command::CiJue { piece, to }),
            );
        }
    }

    /// The squares on which a new piece might end a check, or stand between the kings.
    fn blocks(&self) -> Bitboard {
        let side = self.side();
        let Some(king) = self.board.king(side).filter(|_| !self.is_safe()) else { return 0 };
        let facing =
            if self.kings_face() { self.board.pieces(side.other(), Role::King) } else { 0 };
        squares(self.checkers(side) | facing).fold(0, |set, checker| {
            set | between(king, checker) | diagonal_steps(king) & orthogonal_steps(checker)
        })
    }

    /// The squares on which a dropped pawn allows a capture at once, by itself or as a cannon's screen.
    fn capturing_drops(&self) -> Bitboard {
        if !self.version.dropped_pawns_capture_at_once() {
            return 0;
        }
        let side = self.side();
        let enemy = side.other();
        let prey = self.board.side(enemy) & !self.board.pieces(enemy, Role::King);
        let mut drops = if side == Side::Red { prey >> FILES } else { prey << FILES };
        for cannon in squares(self.board.pieces(side, Role::Cannon)) {
            let in_sight =
                reach(Piece { side, role: Role::Chariot }, cannon, self.board.occupied());
            for victim in squares(in_sight & prey) {
                drops |= Square::first(between(cannon, victim) & half(side)).map_or(0, Square::bit);
            }
        }
        drops
    }

    /// The Yong Bing swaps that bring an attacking piece across the river.
    fn swaps(&self, out: &mut Vec<Command>) {
        let side = self.side();
        let attackers = [Role::Chariot, Role::Cannon, Role::Horse];
        for pawn in squares(self.board.pieces(side, Role::Pawn) & !half(side)) {
            let pieces = attackers.iter().flat_map(|&role| squares(self.board.pieces(side, role)));
            out.extend(pieces.map(|piece| Command::YongBing { pawn, piece }));
        }
    }

    /// The home and the kind of a side's most valuable removed piece.
    fn best_removed(&self, side: Side) -> Option<(Square, Role)> {
        let removed = self.origin.army(side).filter(|(home, _)| home.is_in(self.removed(side)));
        removed.map(|(home, piece)| (home, piece.role)).max_by_key(|&(_, role)| worth(role))
    }

    /// What a side's skills are worth, beyond the pieces that it has on the board.
    fn skills_worth(&self, side: Side) -> i32 {
        let powers = self.of(side);
        let has = |skill| i32::from(self.has(side, skill));
        let revival = || self.best_removed(side).map_or(0, |(_, role)| worth(role) - DELAY);
        // A skill that brings a piece back is kept while a better piece may yet be lost.
        let best_standing = || {
            let roles = [Role::Chariot, Role::Cannon, Role::Horse].into_iter();
            roles.filter(|&role| self.board.pieces(side, role) != 0).map(worth).next().unwrap_or(0)
        };
        let skills = match powers.hero {
            Some(Hero::Liubang) => QIN_ZHENG * has(Skill::QinZheng),
            Some(Hero::Hanxin) => {
                let purge = match self.stage {
                    Stage::Purge { left } if side == self.side() => left,
                    _ => 0,
                };
                MARKER * i32::from(powers.markers + purge)
                    + LAST_MARKER * i32::from(powers.markers > 0 && self.version.drops_in_check())
                    + IN_RESERVE * has(Skill::YongBing)
            }
            Some(Hero::Xiaohe) => match powers.summoned {
                Some([_, home]) => self.origin.piece_at(home).map_or(0, |piece| worth(piece.role)),
                None if self.has(side, Skill::YueXia) => revival().max(best_standing() * 2 / 3),
                None => 0,
            },
            Some(Hero::Zhangliang) => IN_RESERVE * has(Skill::ShiLv),
            Some(Hero::Fankui) if self.has(side, Skill::CiJue) => {
                let piece = revival().max(best_standing() / 2);
                let locks = has(Skill::HuZhu) + has(Skill::WuJian);
                piece * (4 - locks) / 4
                    + HU_ZHU * has(Skill::HuZhu)
                    + IN_RESERVE * has(Skill::WuJian)
            }
            _ => 0,
        };
        skills - FROZEN_KING * i32::from(powers.is_frozen)
    }
}

fn distance(one: Square, other: Square) -> u8 {
    one.file().abs_diff(other.file()) + one.rank().abs_diff(other.rank())
}
