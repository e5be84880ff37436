//! Writes a classic game as PGN, in UTF-8 and ICCS.

use std::collections::BTreeMap;

use reprise_engine::codec::{self, CodecError};
use reprise_engine::log::{Action, Chunk, Header, Log};
use reprise_engine::notation::Unwritable;

use super::super::fen::Fen;
use super::super::piece::Side;
use super::super::square::Move;
use super::super::wire::{Command, GameResult, Outcome, Setup};
use super::{lex, record};

/// These tags come first, as readers expect. The others follow by name.
const ROSTER: [&str; 8] = ["Game", "Event", "Site", "Date", "Round", "Red", "Black", "Result"];

type Tags = BTreeMap<String, String>;

pub(super) fn write(log: &Log) -> Result<Vec<u8>, Unwritable> {
    let header = &log.header;
    let setup: Setup = codec::decode(&header.setup).map_err(Unwritable::new)?;
    if setup.heroes.iter().any(Option::is_some) {
        return Err(Unwritable::new("it has heroes, and PGN holds only the classic game"));
    }
    let first = Fen::or_opening(setup.fen.as_deref()).map_err(Unwritable::new)?.board.turn();
    let seal = log.seal.as_ref().ok_or_else(|| Unwritable::new("it has not ended"))?;
    let Outcome { mut result, .. } = codec::decode(&seal.claim).map_err(Unwritable::new)?;
    // A voided run has an outcome only so that its log is closed. It is not a result for either
    // player.
    if log.events.last().is_some_and(|last| last.action.voids_run()) {
        result = GameResult::Unknown;
    }
    let moves = moves(log).map_err(Unwritable::new)?;

    let tags = if setup.record { header.labels.clone() } else { tags(header, &setup, result) };
    let unfit = |(name, value): &(&String, &String)| {
        !name.bytes().all(lex::in_tag_name) || value.contains('\n')
    };
    if let Some((name, _)) = tags.iter().find(unfit) {
        return Err(Unwritable::new(format_args!(
            "{name:?} cannot be a tag, which has one word for a name and one line for a value"
        )));
    }
    // An imported record may end in mate without stating a result. Only its seed, which hashes the
    // stated result, shows that.
    if record::seed(&tags, &moves, GameResult::Unknown) == Ok(header.seed) {
        result = GameResult::Unknown;
    }

    let chunk = Chunk::new(text(&tags, first, &moves, result).into_bytes(), 1);
    let read = super::read(&chunk)
        .map_err(|error| Unwritable::new(format_args!("it would not read back: {error}")))?;
    if setup.record && read.header != *header {
        let cause = "the record's seed, players or setup do not follow from its tags and moves, or its rules version is not 1";
        return Err(Unwritable::new(cause));
    }
    Ok(chunk.bytes)
}

/// The moves of a log. PGN has no notation for offers, claims and the like, so only their result is
/// written.
fn moves(log: &Log) -> Result<Vec<Move>, CodecError> {
    let mut moves = Vec::with_capacity(log.events.len());
    for event in &log.events {
        if let Action::Command { command, .. } = &event.action
            && let Command::Move(step) = codec::decode(command)?
        {
            moves.push(step);
        }
    }
    Ok(moves)
}

/// The tags of a game that was played here instead of imported: its labels, and the facts in its
/// log.
fn tags(header: &Header, setup: &Setup, result: GameResult) -> Tags {
    let fen = setup.fen.as_ref().map(|fen| fen.split_whitespace().collect::<Vec<_>>().join(" "));
    let own = [
        ("Game", Some("Chinese Chess".to_owned())),
        ("Red", header.players.first().cloned()),
        ("Black", header.players.get(1).cloned()),
        ("Result", Some(result.to_string())),
        ("FEN", fen),
        ("Format", Some("ICCS".to_owned())),
        ("Run", Some(header.id().to_string())),
    ];
    let mut tags = header.labels.clone();
    for (name, value) in own {
        tags.retain(|label, _| !label.eq_ignore_ascii_case(name));
        tags.extend(value.map(|value| (name.to_owned(), value)));
    }
    tags
}

fn text(tags: &Tags, first: Side, moves: &[Move], result: GameResult) -> String {
    let mut tags: Vec<_> = tags.iter().collect();
    tags.sort_by_key(|(name, _)| ROSTER.iter().position(|it| it == name).unwrap_or(ROSTER.len()));
    let mut text = String::new();
    for (name, value) in &tags {
        text += &format!("[{name} \"{}\"]\n", value.replace('\\', "\\\\").replace('"', "\\\""));
    }
    if !tags.is_empty() {
        text.push('\n');
    } else if moves.is_empty() {
        // Without a move number, a game with no moves would be read as part of the game before it.
        text += "1. ";
    }
    for (ply, step) in (first as usize..).zip(moves) {
        let step = format!("{}-{}", step.from, step.to).to_ascii_uppercase();
        text += &match ply {
            1 if first == Side::Black => format!("1... {step}\n"),
            _ if ply % 2 == 0 => format!("{}. {step} ", ply / 2 + 1),
            _ => step + "\n",
        };
    }
    text + &format!("{result}\n\n")
}
