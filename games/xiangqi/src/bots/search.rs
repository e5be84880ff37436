//! The hard bot's alpha-beta search, for classic games and for games with heroes.
//!
//! It deepens step by step until it has tried a fixed number of commands, so its choice never depends on
//! a clock. Depth counts whole turns: the stages of one turn share a depth and a sign.

use std::cmp::Reverse;

use super::evaluation::{self, worth};
use crate::board::Board;
use crate::square::{ALL, Bitboard, Move, SQUARES, squares};
use crate::wire::Command;

/// The score of a win on the board. A later win scores a little less.
pub(crate) const MATE: i32 = 100_000;
/// No line is followed for more commands than this.
const MAX_HEIGHT: usize = 48;
/// Scores beyond this are wins that the search has found.
const MATE_FOUND: i32 = MATE - 2 * MAX_HEIGHT as i32;
const MAX_DEPTH: i32 = 20;
/// A capture is skipped if it would fall short even with this much more than the victim's worth.
const CAPTURE_MARGIN: i32 = 300;

/// Which commands to try in a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Breadth {
    All,
    /// Beyond its depth, the search follows only captures.
    Captures,
}

/// A position that can be searched.
pub(crate) trait Node: Copy {
    fn board(&self) -> &Board;
    /// Equal positions have equal keys, and others rarely do.
    fn key(&self) -> u64;
    /// Whether the side to move has a check that it must answer.
    fn must_escape(&self) -> bool;
    /// Whether the turn waits for something other than its main action.
    fn is_mid_turn(&self) -> bool;
    /// Appends the commands that are worth trying. They need not be legal.
    fn candidates(&self, breadth: Breadth, out: &mut Vec<Command>);
    /// The position after a candidate, unless that is illegal.
    fn child(&self, command: Command) -> Option<Self>;
    /// The position if the side to move could skip its turn.
    fn skip_turn(&self) -> Self;
    /// How far ahead the side to move is.
    fn lead(&self) -> i32;
}

/// A legal command in the position that is searched.
pub(crate) struct Choice {
    pub(crate) command: Command,
    /// Added to its score.
    pub(crate) bonus: i32,
    /// The most that it can score, because of the game's history.
    pub(crate) ceiling: i32,
}

/// The best of `choices` and its score, after trying about `nodes` commands.
pub(crate) fn best<N: Node>(
    root: &N,
    choices: &mut [Choice],
    nodes: u32,
) -> Option<(Command, i32)> {
    let mut search = Search::new(nodes);
    let mut best_score = root.lead();
    choices.sort_by_key(|choice| Reverse(choice.ceiling));
    'deepening: for depth in 1..=MAX_DEPTH {
        let mut alpha = -2 * MATE;
        for index in 0..choices.len() {
            let Choice { command, bonus, ceiling } = choices[index];
            let Some(child) = root.child(command).filter(|_| ceiling > alpha) else { continue };
            let window = Window { alpha: alpha - bonus, beta: 2 * MATE };
            let mut score = window.beta;
            if index > 0 {
                score = search.descend(root, &child, depth, 0, window.narrowed());
            }
            if score > window.alpha {
                score = search.descend(root, &child, depth, 0, window);
            }
            if search.nodes_left == 0 {
                break 'deepening;
            }
            // A bonus must not make a slower mate look better than a faster one.
            let score = if score.abs() < MATE_FOUND { score + bonus } else { score }.min(ceiling);
            if score > alpha {
                alpha = score;
                best_score = score;
                choices[..=index].rotate_right(1);
            }
        }
        if alpha.abs() >= MATE_FOUND {
            break;
        }
    }
    choices.first().map(|choice| (choice.command, best_score))
}

/// Only scores between `alpha` and `beta` need to be exact.
#[derive(Clone, Copy)]
struct Window {
    alpha: i32,
    beta: i32,
}

impl Window {
    /// The window that only tells whether a score is above `alpha`.
    fn narrowed(self) -> Self {
        Self { beta: self.alpha + 1, ..self }
    }
}

/// What an earlier search of a position found.
#[derive(Clone, Copy)]
struct Entry {
    key: u64,
    depth: i32,
    at_least: i32,
    at_most: i32,
    best: Option<Command>,
}

struct Search {
    nodes_left: u32,
    /// The transposition table, indexed by key.
    table: Vec<Option<Entry>>,
    /// For each height, the last quiet command that refuted a line.
    killers: [Option<Command>; MAX_HEIGHT],
    /// For each pair of squares, how often that quiet move has refuted a line.
    refutations: Vec<i32>,
}

impl Search {
    fn new(nodes: u32) -> Self {
        Self {
            nodes_left: nodes,
            table: vec![None; (nodes as usize / 4).clamp(1, 1 << 16)],
            killers: [None; MAX_HEIGHT],
            refutations: vec![0; SQUARES * SQUARES],
        }
    }

    /// The score of `child`, for the side to move in `parent`.
    fn descend<N: Node>(
        &mut self,
        parent: &N,
        child: &N,
        depth: i32,
        height: usize,
        window: Window,
    ) -> i32 {
        if child.board().turn() == parent.board().turn() {
            return self.score(child, depth, height + 1, window);
        }
        -self.score(
            child,
            depth - 1,
            height + 1,
            Window { alpha: -window.beta, beta: -window.alpha },
        )
    }

    /// The score for the side to move. It means nothing once the nodes have run out.
    fn score<N: Node>(&mut self, node: &N, depth: i32, height: usize, window: Window) -> i32 {
        if self.nodes_left == 0 || height >= MAX_HEIGHT {
            return node.lead();
        }
        let is_free = !node.is_mid_turn() && !node.must_escape();
        if depth <= 0 && (is_free || node.is_mid_turn()) {
            return self.after_captures(node, height, window);
        }
        // The answer to a check does not count toward the depth.
        let depth = if is_free || node.is_mid_turn() { depth } else { depth.max(0) + 1 };

        let key = node.key();
        let slot = (key % self.table.len() as u64) as usize;
        let known = self.table[slot].filter(|entry| entry.key == key);
        match known.filter(|entry| entry.depth >= depth) {
            Some(entry) if entry.at_least >= window.beta => return entry.at_least,
            Some(entry) if entry.at_most <= window.alpha => return entry.at_most,
            _ => {}
        }
        // If skipping the turn would be good enough, so is some move. In an ending, having to move can
        // be what loses.
        let has_spare_moves = node.board().side(node.board().turn()).count_ones() > 6;
        if is_free && depth >= 2 && has_spare_moves && node.lead() >= window.beta {
            let above_beta = Window { alpha: window.beta - 1, ..window };
            if self.descend(node, &node.skip_turn(), depth - 2, height, above_beta) >= window.beta {
                return window.beta;
            }
        }

        let hint = known.and_then(|entry| entry.best);
        let (score, best) = self.try_all(node, depth, height, window, hint, is_free);
        // A mate's score depends on the height at which it is found, so it is not kept.
        let is_kept = score.abs() < MATE_FOUND;
        let at_least = if is_kept && score > window.alpha { score } else { i32::MIN };
        let at_most = if is_kept && score < window.beta { score } else { i32::MAX };
        self.table[slot] = Some(Entry { key, depth, at_least, at_most, best });
        score
    }

    fn try_all<N: Node>(
        &mut self,
        node: &N,
        depth: i32,
        height: usize,
        mut window: Window,
        hint: Option<Command>,
        may_reduce: bool,
    ) -> (i32, Option<Command>) {
        let mut best = (height as i32 - MATE, None);
        let mut tried = 0;
        for command in self.ordered(node, Breadth::All, height, hint) {
            let Some(child) = self.visit(node, command) else { continue };
            let is_quiet = victim_worth(node.board(), command).is_none();
            // After the first command, a cheaper search asks only whether one is better. A late quiet
            // move seldom is, so that search is shallower too.
            let is_late = may_reduce && is_quiet && tried >= 3 && depth >= 3;
            let trial = if tried == 0 { window } else { window.narrowed() };
            let mut score = self.descend(node, &child, depth - i32::from(is_late), height, trial);
            if tried > 0 && score > window.alpha && (is_late || score < window.beta) {
                score = self.descend(node, &child, depth, height, window);
            }
            tried += 1;
            if score > best.0 {
                best = (score, Some(command));
                window.alpha = window.alpha.max(score);
            }
            if score >= window.beta && is_quiet {
                self.killers[height] = Some(command);
                if let Command::Move(step) = command {
                    self.refutations[move_index(step)] += depth * depth;
                }
            }
            if score >= window.beta || self.nodes_left == 0 {
                break;
            }
        }
        best
    }

    /// The score once the captures have run their course. The side to move may decline to capture, but
    /// must finish a turn that it has begun.
    fn after_captures<N: Node>(&mut self, node: &N, height: usize, mut window: Window) -> i32 {
        let standing = (!node.is_mid_turn()).then(|| node.lead());
        let mut best = standing.unwrap_or(height as i32 - MATE);
        if best >= window.beta {
            return best;
        }
        for command in self.ordered(node, Breadth::Captures, height, None) {
            window.alpha = window.alpha.max(best);
            let hope = standing.zip(victim_worth(node.board(), command));
            if hope.is_some_and(|(lead, gain)| lead + gain + CAPTURE_MARGIN <= window.alpha) {
                continue;
            }
            let Some(child) = self.visit(node, command) else { continue };
            best = best.max(self.descend(node, &child, 0, height, window));
            if best >= window.beta || self.nodes_left == 0 {
                break;
            }
        }
        best
    }

    fn visit<N: Node>(&mut self, node: &N, command: Command) -> Option<N> {
        self.nodes_left = self.nodes_left.saturating_sub(1);
        node.child(command)
    }

    /// The candidates, with the likeliest first: the best of an earlier search, captures of much by
    /// little, and quiet commands that have refuted other lines.
    fn ordered(
        &self,
        node: &impl Node,
        breadth: Breadth,
        height: usize,
        hint: Option<Command>,
    ) -> Vec<Command> {
        const KILLER: i32 = 1 << 24;
        let board = node.board();
        let mut commands = Vec::with_capacity(64);
        node.candidates(breadth, &mut commands);
        commands.sort_by_cached_key(|&command| {
            Reverse(match (command, victim_worth(board, command)) {
                _ if Some(command) == hint => i32::MAX,
                (Command::Move(step), Some(gain)) => {
                    let risk = board.piece_at(step.from).map_or(0, |piece| worth(piece.role));
                    2 * KILLER + 16 * gain - risk
                }
                _ if Some(command) == self.killers[height] => KILLER,
                (Command::Move(step), None) => self.refutations[move_index(step)],
                _ => KILLER - 1,
            })
        });
        commands
    }
}

fn move_index(Move { from, to }: Move) -> usize {
    from.index() * SQUARES + to.index()
}

/// The worth of the piece that a command captures, if it is a capture.
fn victim_worth(board: &Board, command: Command) -> Option<i32> {
    let Command::Move(step) = command else { return None };
    board.piece_at(step.to).map(|piece| worth(piece.role))
}

/// Folds one more word into a key.
pub(crate) fn mix(key: u64, word: u64) -> u64 {
    let product = (key ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 29
}

impl Breadth {
    /// The squares on which a move may land.
    pub(crate) fn landings(self, board: &Board) -> Bitboard {
        if self == Self::All { ALL } else { board.occupied() }
    }
}

impl Node for Board {
    fn board(&self) -> &Board {
        self
    }

    fn key(&self) -> u64 {
        let word = |bytes: &[u8]| bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        self.codes().chunks(8).map(word).fold(mix(1, self.turn() as u64), mix)
    }

    fn must_escape(&self) -> bool {
        self.in_check()
    }

    fn is_mid_turn(&self) -> bool {
        false
    }

    fn candidates(&self, breadth: Breadth, out: &mut Vec<Command>) {
        for (from, piece) in self.army(self.turn()) {
            let targets = self.targets(piece, from) & breadth.landings(self);
            out.extend(squares(targets).map(|to| Command::Move(Move { from, to })));
        }
    }

    fn child(&self, command: Command) -> Option<Self> {
        let Command::Move(step) = command else { return None };
        Some(self.after(step)).filter(|child| child.checkers(self.turn()) == 0)
    }

    fn skip_turn(&self) -> Self {
        let mut skipped = *self;
        skipped.pass();
        skipped
    }

    fn lead(&self) -> i32 {
        if self.has_attackers() { evaluation::lead(self) } else { 0 }
    }
}
