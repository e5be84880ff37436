//! Turns a game that was played elsewhere into a log.

use std::collections::BTreeMap;

use reprise_engine::codec::{self, CodecError};
use reprise_engine::log::{
    Action, Claim, Header, Malformed, UnverifiedEvent, UnverifiedLog, UnverifiedSeal,
};
use reprise_engine::{Actor, Game, Hash, Seed, Silent, limits};

use super::super::Xiangqi;
use super::super::square::Move;
use super::super::state::State;
use super::super::version::Version;
use super::super::wire::{Command, GameResult, Outcome, Setup};
use super::numbering::{MoveNumber, Numbering};
use super::ranks;
use super::resolve::{Played, Ply};

/// Every record is read under version 1. The versions play a record's moves alike, and the version is
/// part of a run's id, so any other would turn a record that was imported before into a second run.
const RULES: Xiangqi = Xiangqi { version: Version::One };

const SEED_DOMAIN: &str = "reprise 1 xiangqi record seed";

/// What a record says, whatever its notation and layout.
pub(super) struct Record<'a> {
    pub(super) tags: BTreeMap<String, String>,
    pub(super) plies: Vec<Ply<'a>>,
    pub(super) numbers: Vec<MoveNumber>,
    pub(super) result: GameResult,
}

impl Record<'_> {
    /// A tag's value. The case of its name does not matter.
    pub(super) fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| &**value)
    }

    fn filled_tag(&self, name: &str) -> Option<&str> {
        self.tag(name).map(str::trim).filter(|value| !value.is_empty())
    }

    /// The log of a game that begins on `line` of its file.
    pub(super) fn into_log(self, line: u64) -> Result<UnverifiedLog, Malformed> {
        let fen = self.filled_tag("FEN").map(str::to_owned);
        let setup = Setup { fen, record: true, ..Setup::default() };
        // An invalid setup goes into the log unchanged, so that the verifier reports it.
        let start = State::new(&setup, RULES.version, &mut Silent).ok().map(|state| *state.board());
        let is_iccs =
            self.filled_tag("Format").is_some_and(|name| name.eq_ignore_ascii_case("ICCS"));
        if let Some(board) = start {
            let is_legal = |count| {
                let played = ranks::play(start, &self.plies[..count], is_iccs);
                played.map_or_else(
                    |error| error.code == "ambiguous_ranks",
                    |played| played.illegal.is_none(),
                )
            };
            let plies = &self.plies;
            let numbers = &self.numbers;
            Numbering { first: board.turn(), plies, numbers, is_legal: &is_legal }.check()?;
        }
        let played = ranks::play(start, &self.plies, is_iccs)?;
        let log = (self.read_log(&setup, start.map_or(0, |board| board.turn() as u8), played))
            .map_err(|error| Malformed::at_line(line, "bad_record", error))?;
        limits::check(log.events.len(), limits::EVENTS, "events in a run")
            .map_err(|limit| Malformed::at_line(line, "limit", limit))?;
        Ok(log)
    }

    fn read_log(
        self,
        setup: &Setup,
        first: u8,
        played: Played,
    ) -> Result<UnverifiedLog, CodecError> {
        let Played { moves, outcome: on_board, illegal } = played;
        let step = |by, command: &[u8]| UnverifiedEvent {
            action: Action::command(by, command),
            state: None,
        };
        let movers = [first, 1 - first].map(Actor::Player).into_iter().cycle();
        let mut steps = Vec::with_capacity(moves.len() + 1);
        steps.extend(movers.zip(&moves).map(|(by, played)| step(by, &played.to_bytes())));
        if on_board.is_none() {
            steps.push(step(Actor::Referee, &codec::encode(&Command::Result(self.result))?));
        }
        let agrees = |end: &Outcome| [end.result, GameResult::Unknown].contains(&self.result);
        let claim = on_board.filter(agrees).unwrap_or(Outcome::stated(self.result));
        let claim = Claim::Encoded(codec::encode(&claim)?);

        let red = self.filled_tag("Red").or_else(|| self.filled_tag("White")).unwrap_or("red");
        let players = vec![red.to_owned(), self.filled_tag("Black").unwrap_or("black").to_owned()];
        let identity = RULES.identity();
        let seed = seed(&self.tags, &moves, self.result)?;
        let mut header = Header::new(&identity, seed, players, codec::encode(setup)?);
        header.labels = self.tags;
        let mut log = UnverifiedLog::new(header);
        log.events = steps;
        log.seal = Some(UnverifiedSeal { events: None, head: None, claim });
        log.source = illegal;
        Ok(log)
    }
}

/// Derives a record's seed from its tags, moves and result. The result is included because two
/// records that differ only in it have different events, and so must be different runs.
pub(super) fn seed(
    tags: &BTreeMap<String, String>,
    moves: &[Move],
    result: GameResult,
) -> Result<Seed, CodecError> {
    let moves: Vec<[u8; 2]> = moves.iter().map(|step| step.to_bytes()).collect();
    Ok(Seed(Hash::of(SEED_DOMAIN, &codec::encode(&(tags, moves, result))?).0))
}
