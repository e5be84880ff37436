//! Tests the rulings on repetition in games with heroes against a simple model, in seeded games that
//! shuffle a few pieces. The model knows nothing of skills: it only tries moves to see what they capture.

use std::collections::{BTreeMap, BTreeSet};

use reprise_engine::{Actor, Seed, Silent, Stream};
use strum::VariantArray;

use super::position::Position;
use super::refusals::RefusalReason;
use super::turn::Stage;
use crate::board::Board;
use crate::fen::{Fen, may_stand};
use crate::piece::{Piece, Role, Side};
use crate::square::{ALL, Move, Square, squares};
use crate::state::State;
use crate::version::Version;
use crate::wire::{Command, Hero, Outcome, Reason, Setup};

/// A possible capture, by the homes of its attacker and its victim.
type Capture = (usize, usize);

/// A game, by its heroes and the index of its random stream.
type Shuffle = ([Hero; 2], u32);

fn position(state: &State) -> Position {
    state.heroes.as_ref().unwrap().position
}

fn with_mover(mut position: Position, side: Side) -> Position {
    if position.side() != side {
        position.board.pass();
    }
    position.stage = Stage::Start { drops: 0 };
    position
}

/// What `side` could capture if it were to move. A resting horse still gives check.
fn captures(position: Position, side: Side) -> BTreeSet<Capture> {
    let position = with_mover(position, side);
    let mut found = BTreeSet::new();
    for (from, piece) in position.board.army(side) {
        for to in squares(position.targets(piece, from) & position.board.occupied()) {
            let result = { position }.step(Command::Move(Move { from, to }), &mut Silent);
            let is_refused_as_king = position.is_king(to)
                && !matches!(result, Err(RefusalReason::OutOfReach | RefusalReason::KingFrozen));
            if result.is_ok() || is_refused_as_king {
                let home = |at| position.home(at).unwrap().index();
                found.insert((home(from), home(to)));
            }
        }
    }
    found
}

/// What one turn did, each as a set of the victims' homes.
struct Judged {
    side: Side,
    /// Pieces that can be captured after it.
    attacked: BTreeSet<usize>,
    /// Pieces that can be captured by a piece which could not capture them before.
    newly_attacked: BTreeSet<usize>,
    /// Those that are chased beyond doubt: by another kind of piece, with no recapture, and with no king
    /// or pawn involved.
    plainly_chased: BTreeSet<usize>,
}

fn judge(before: Position, after: Position) -> Judged {
    let side = before.side();
    let now = captures(after, side);
    let new: Vec<_> = now.difference(&captures(before, side)).copied().collect();
    let is_plain = |&&(attacker, victim): &&Capture| {
        let at = |home| after.find(Square::new(home as u8).unwrap()).unwrap();
        let step = Move { from: at(attacker), to: at(victim) };
        let roles = [step.from, step.to].map(|at| after.board.piece_at(at).unwrap().role);
        let is_unanswered = |mut taken: Position| {
            taken.powers.iter_mut().for_each(|powers| powers.horses_rest = false);
            captures(taken, side.other()).iter().all(|&(_, lost)| lost != attacker)
        };
        roles[0] != roles[1]
            && !roles.iter().any(|role| matches!(role, Role::King | Role::Pawn))
            && with_mover(after, side).after(Command::Move(step)).is_some_and(is_unanswered)
    };
    Judged {
        side,
        attacked: now.iter().map(|&(_, victim)| victim).collect(),
        newly_attacked: new.iter().map(|&(_, victim)| victim).collect(),
        plainly_chased: new.iter().filter(is_plain).map(|&(_, victim)| victim).collect(),
    }
}

/// Whether the model accepts a ruling. `starts` are the positions at the start of each turn.
fn accepts(ruling: Outcome, starts: &[Position]) -> bool {
    let bytes = |position: &Position| {
        let mut bytes = [position.board.codes().as_slice(), &[position.side() as u8]].concat();
        position.encode(&mut bytes);
        bytes
    };
    let now = starts.last().unwrap();
    let same = (0..starts.len()).rev().filter(|&turn| bytes(&starts[turn]) == bytes(now));
    let Some(first) = { same }.nth(2) else { return false };
    let turns: Vec<_> =
        starts[first.max(1) - 1..].windows(2).map(|pair| judge(pair[0], pair[1])).collect();
    let cycle = &turns[usize::from(first > 0)..];

    let always =
        |turns: &[Judged], side: Side, victims: fn(&Judged) -> &BTreeSet<usize>, is_king| {
            now.origin.army(side.other()).any(|(home, piece)| {
                let mut own = turns.iter().filter(|turn| turn.side == side);
                (piece.role == Role::King) == is_king
                    && own.all(|turn| victims(turn).contains(&home.index()))
            })
        };
    let checks = |side| always(cycle, side, |turn| &turn.newly_attacked, true);
    let may_chase = |side| always(cycle, side, |turn| &turn.attacked, false);
    let must_chase = |side| always(&turns, side, |turn| &turn.plainly_chased, false);
    let loser = Side::BOTH.into_iter().find(|&side| ruling.is_loss_for(side));
    let has_checks = Side::BOTH.into_iter().any(checks);
    match (ruling.reason, loser) {
        (Reason::PerpetualCheck, Some(side)) => checks(side) && !checks(side.other()),
        (Reason::PerpetualChase, Some(side)) => {
            !has_checks && may_chase(side) && !must_chase(side.other())
        }
        _ if has_checks => Side::BOTH.into_iter().all(checks),
        _ if !now.version.judges_chase() => true,
        _ => Side::BOTH.into_iter().all(|side| !must_chase(side) || may_chase(side.other())),
    }
}

fn random_start(heroes: [Hero; 2], version: Version, random: &mut Stream) -> Option<State> {
    let mut board = Board::empty(Side::Red);
    for side in Side::BOTH {
        let others: Vec<_> = (0..3).map(|_| *random.pick(&Role::ALL[1..]).unwrap()).collect();
        for role in [Role::King].into_iter().chain(others) {
            let piece = Piece { side, role };
            let free = squares(ALL & !board.occupied()).filter(|&at| may_stand(piece, at));
            board.toggle(*random.pick(&free.collect::<Vec<_>>())?, piece);
        }
    }
    let fen = Some(Fen { board, quiet: 0, move_number: 1 }.to_string());
    State::new(&Setup { fen, heroes: heroes.map(Some), record: false }, version, &mut Silent).ok()
}

/// A command that captures nothing: usually one of the `known` moves, and otherwise one that attacks or
/// flees, which then becomes known together with its way back.
fn shuffle(state: &State, known: &mut Vec<Command>, random: &mut Stream) -> Option<Command> {
    let now = position(state);
    let mut quiet = state.plays();
    quiet.retain(|&command| match command {
        Command::Move(step) => !step.to.is_in(now.board.occupied()),
        _ => matches!(command, Command::Pass | Command::Hold),
    });
    let repeats: Vec<_> = quiet.iter().copied().filter(|it| known.contains(it)).collect();
    if !repeats.is_empty() && random.below(16) > 0 {
        return random.pick(&repeats).copied();
    }
    let pressure = |command: &Command| {
        let after = now.after(*command).unwrap();
        let count = |side| captures(after, side).len() as i32;
        count(now.side()) - count(now.side().other())
    };
    let command = (0..4).filter_map(|_| random.pick(&quiet).copied()).max_by_key(pressure)?;
    known.push(command);
    if let Command::Move(Move { from, to }) = command {
        known.push(Command::Move(Move { from: to, to: from }));
    }
    Some(command)
}

/// Counts the rulings by their reason, and lists the games in which the model rejects one.
fn search(version: Version, games: u32) -> (BTreeMap<String, u32>, Vec<Shuffle>) {
    let mut rulings = BTreeMap::new();
    let mut rejected = Vec::new();
    for game in 0..games {
        let mut random = Seed([9; 32]).stream("shuffle", game);
        let heroes = [game, game / 6].map(|index| Hero::VARIANTS[index as usize % 6]);
        let Some(mut state) = random_start(heroes, version, &mut random) else { continue };
        let mut starts = vec![position(&state)];
        let mut known = Vec::new();
        while starts.len() < 30
            && state.outcome.is_none()
            && let Some(command) = shuffle(&state, &mut known, &mut random)
        {
            state.apply(Actor::Player(state.turn() as u8), command, &mut Silent).unwrap();
            starts.extend((!state.has_acted()).then(|| position(&state)));
            if let Some(ruling) = state.repetition() {
                *rulings.entry(format!("{:?}", ruling.reason)).or_default() += 1;
                rejected.extend((!accepts(ruling, &starts)).then_some((heroes, game)));
                if random.below(2) == 0 {
                    break;
                }
            }
        }
    }
    (rulings, rejected)
}

fn check_version_2(games: u32) {
    let (rulings, rejected) = search(Version::Two, games);
    println!("{rulings:?}");
    assert_eq!(rejected, []);
    assert!(rulings.len() == 3 && rulings.values().all(|&count| count >= 10), "{rulings:?}");
}

#[test]
fn the_model_accepts_every_ruling() {
    check_version_2(2000);
}

#[test]
#[ignore = "a longer search"]
fn the_model_accepts_every_ruling_in_many_games() {
    check_version_2(100_000);
}

#[test]
fn the_model_rejects_version_1_s_checks_against_fankui() {
    let (_, rejected) = search(Version::One, 500);
    assert!(!rejected.is_empty());
    assert!(rejected.iter().all(|(heroes, _)| heroes.contains(&Hero::Fankui)), "{rejected:?}");
}
