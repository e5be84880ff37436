//! The normal bot for games with heroes. It chooses each stage of a turn by the material balance one
//! capture ahead, and occasionally uses a skill at random. It is not part of the rules.

use reprise_engine::{Silent, Stream};

use super::Heroes;
use super::position::Position;
use super::skill::Skill;
use super::turn::Stage;
use crate::bots::normal::{approach, material, value};
use crate::piece::Role;
use crate::square::squares;
use crate::wire::Command;

/// In one turn out of this many, the bot uses a random skill if it can.
const RANDOM_SKILL_ODDS: u32 = 12;
const NOISE: u32 = 40;
const MATE: i32 = 100_000;
/// The value of an unspent Hu Zhu, the skill that undoes one capture of the king.
const SHIELD: i32 = 700;
/// The value of having another move in the same turn.
const RESERVE: i32 = 80;

pub(crate) fn choose(heroes: &Heroes, random: &mut Stream) -> Option<Command> {
    let position = &heroes.position;
    let mut legal = heroes.legal();
    let is_skill = |it: &Command| !matches!(it, Command::Move(_) | Command::Pass);
    let has_whim = position.stage == Stage::End || random.below(RANDOM_SKILL_ODDS) == 0;
    if has_whim && legal.iter().any(is_skill) {
        // Choose the skill first and then its squares, so that a skill with many squares is not
        // chosen more often than the others.
        let mut kinds: Vec<_> =
            legal.iter().filter(|it| is_skill(it)).map(std::mem::discriminant).collect();
        kinds.dedup();
        let kind = *random.pick(&kinds)?;
        legal.retain(|it| std::mem::discriminant(it) == kind);
    } else if matches!(position.stage, Stage::Start { .. }) && !legal.iter().all(is_skill) {
        legal.retain(|it| !is_skill(it));
    }
    let scored = legal.into_iter().filter_map(|command| {
        let noise = random.below(NOISE) as i32;
        Some((score(position, position.after(command)?, command) + noise, command))
    });
    scored.max_by_key(|&(score, _)| score).map(|(_, command)| command)
}

fn score(before: &Position, mut after: Position, command: Command) -> i32 {
    let side = before.side();
    let enemy = before.side().other();
    let pressure = match command {
        Command::Move(step) => 5 * approach(&after.board, step, enemy),
        _ => 0,
    };
    let follows = if after.stage == Stage::Done { 0 } else { RESERVE / 2 };
    let is_last_chance = before.stage == Stage::FollowUp
        && before.has(side, Skill::JueSheng)
        && !after.has(side, Skill::JueSheng);
    let follows = follows + RESERVE * i32::from(is_last_chance);
    let shields = SHIELD
        * (i32::from(after.has(side, Skill::HuZhu)) - i32::from(after.has(enemy, Skill::HuZhu)));
    let lead = material(&after.board, side) - material(&after.board, enemy) + shields;
    let threat = best_capture(&after);
    let checks = after.checkers(enemy) != 0;
    if checks && after.stage == Stage::Done {
        after.end_turn();
        after.begin_turn(&mut Silent);
        if !after.can_finish() {
            return MATE;
        }
    }
    lead - threat + pressure + follows + 10 * i32::from(checks)
}

/// The most that the waiting side would gain by one capture and its recapture.
fn best_capture(position: &Position) -> i32 {
    let side = position.side();
    let board = &position.board;
    let guarded = board.army(side).fold(0, |set, (at, it)| set | position.reach(it, at, false));
    let gains = board.army(side.other()).flat_map(|(from, piece)| {
        squares(position.targets(piece, from) & board.side(side)).filter_map(move |to| {
            let cost = if to.is_in(guarded) { value(piece, from) } else { 0 };
            let victim = board.piece_at(to)?;
            Some(if victim.role == Role::King { SHIELD } else { value(victim, to) - cost })
        })
    });
    gains.fold(0, i32::max)
}
