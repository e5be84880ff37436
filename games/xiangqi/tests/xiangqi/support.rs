//! Plays Xiangqi through the same calls as the recorder and the verifier.

use reprise_engine::log::{Action, Claim, Header, Malformed, UnverifiedLog};
use reprise_engine::{Actor, Part, Refusal, Ruleset, Run, Seed};
use serde_json::{Value, json};

/// Every choice of hero for one side.
pub(crate) const HEROES: [Option<&str>; 7] = [
    None,
    Some("xiangyu"),
    Some("liubang"),
    Some("hanxin"),
    Some("xiaohe"),
    Some("zhangliang"),
    Some("fankui"),
];

/// The newest version.
pub(crate) fn ruleset() -> Ruleset {
    version(2)
}

pub(crate) fn version(number: usize) -> Ruleset {
    reprise_xiangqi::rulesets().swap_remove(number - 1)
}

pub(crate) fn header(setup: Value) -> Header {
    let setup = ruleset().from_json(Part::Setup, &setup).unwrap();
    Header::new(ruleset().identity(), Seed([7; 32]), vec!["red".into(), "black".into()], setup)
}

pub(crate) struct Table {
    pub(crate) run: Run,
    ruleset: Ruleset,
}

impl Table {
    pub(crate) fn new(setup: Value) -> Self {
        Self::under(ruleset(), setup)
    }

    pub(crate) fn under(ruleset: Ruleset, setup: Value) -> Self {
        Self { run: Run::start(&ruleset, &header(setup)).unwrap(), ruleset }
    }

    pub(crate) fn at(fen: &str) -> Self {
        Self::new(json!({"fen": fen}))
    }

    pub(crate) fn mover(&self) -> Actor {
        self.run.actors().iter().next().unwrap_or(Actor::Player(0))
    }

    /// Gives a command and returns its effects. A refusal must leave the state as it was.
    pub(crate) fn give_as(&mut self, by: Actor, command: Value) -> Result<Value, Refusal> {
        let command = self.ruleset.from_json(Part::Command, &command).unwrap();
        let before = self.run.save().unwrap();
        let mut effects = Vec::new();
        let result = self.run.apply_observed(&Action::command(by, &command), &mut effects);
        if result.is_err() {
            assert_eq!((self.run.save().unwrap(), &effects), (before, &Vec::new()));
        }
        result.map(|()| effects.into())
    }

    pub(crate) fn give(&mut self, command: Value) -> Result<Value, Refusal> {
        self.give_as(self.mover(), command)
    }

    pub(crate) fn play(&mut self, moves: &str) {
        for step in moves.split_whitespace() {
            self.give(json!({"move": step})).unwrap();
        }
    }

    pub(crate) fn fen(&self) -> String {
        self.run.inspect()["fen"].as_str().unwrap().to_owned()
    }

    pub(crate) fn outcome(&self) -> Value {
        let json = |bytes: Vec<u8>| self.ruleset.to_json(Part::Outcome, &bytes).unwrap();
        self.run.outcome().map_or(Value::Null, json)
    }
}

/// Each game of a PGN file.
pub(crate) fn games(file: impl AsRef<[u8]>) -> Vec<Result<UnverifiedLog, Malformed>> {
    let ruleset = ruleset();
    let pgn = ruleset.notation().unwrap();
    pgn.split(Box::new(file.as_ref())).map(|piece| pgn.read(&piece.unwrap())).collect()
}

/// The players' moves, with spaces between.
pub(crate) fn moves_of(log: &UnverifiedLog) -> String {
    let ruleset = ruleset();
    let moves = log.events.iter().filter_map(|step| match &step.action {
        Action::Command { by: Actor::Player(_), command } => {
            let command = ruleset.to_json(Part::Command, command).unwrap();
            Some(command["move"].as_str().unwrap().to_owned())
        }
        _ => None,
    });
    moves.collect::<Vec<_>>().join(" ")
}

/// Replays an unverified log, and summarises the result in a few words. A record must fare alike
/// under both versions.
pub(crate) fn judge(log: &UnverifiedLog) -> String {
    let [first, second] = [1, 2].map(|number| judge_under(&version(number), log));
    assert_eq!(first, second);
    first
}

fn judge_under(ruleset: &Ruleset, log: &UnverifiedLog) -> String {
    let mut run = match Run::start(ruleset, &log.header) {
        Ok(run) => run,
        Err(refusal) => return format!("illegal setup {}", refusal.code),
    };
    for (at, step) in (1..).zip(&log.events) {
        if let Err(refusal) = run.apply(&step.action) {
            return format!("illegal event {at} {}", refusal.code);
        }
    }
    let outcome = run.outcome().expect("a record always ends");
    let result = ruleset.to_json(Part::Outcome, &outcome).unwrap()["result"].take();
    if log.seal.as_ref().unwrap().claim != Claim::Encoded(outcome) {
        return "false claim".to_owned();
    }
    format!("{} {}", if run.is_stated() { "stated" } else { "verified" }, result.as_str().unwrap())
}

/// The one game of a file: its moves and verdict, or else its error's code and message.
pub(crate) fn reading(file: &str) -> String {
    let [game] = games(file).try_into().unwrap();
    match game {
        Ok(log) => format!("{}: {}", moves_of(&log), judge(&log)),
        Err(error) => format!("[{}] {}", error.code, error.message),
    }
}
