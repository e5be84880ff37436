//! Plays games for the examples, without a log.

#![allow(dead_code, reason = "each example uses a part")]

use reprise_engine::{Actor, Game, Seed, Silent, Start, Stream};
use reprise_xiangqi::Xiangqi;
use serde_json::Value;

pub(crate) type Command = <Xiangqi as Game>::Command;
pub(crate) type State = <Xiangqi as Game>::State;

pub(crate) const HEROES: [&str; 6] =
    ["xiangyu", "liubang", "hanxin", "xiaohe", "zhangliang", "fankui"];
const SEED: Seed = Seed([0; 32]);

/// The number at a place on the command line, counting from 1.
pub(crate) fn argument(place: usize, default: u32) -> u32 {
    std::env::args().nth(place).map_or(default, |text| text.parse().expect("a whole number"))
}

pub(crate) fn stream(label: &str, index: u32) -> Stream {
    SEED.stream(label, index)
}

/// A game in progress.
#[derive(Clone)]
pub(crate) struct Table {
    pub(crate) rules: Xiangqi,
    pub(crate) state: State,
}

impl Table {
    /// `None` if the setup is illegal.
    pub(crate) fn new(rules: Xiangqi, setup: Value) -> Option<Self> {
        let setup = serde_json::from_value(setup).expect("a setup");
        let state = rules.start(&setup, &Start::new(SEED, 2, None), &mut Silent).ok()?;
        Some(Self { rules, state })
    }

    pub(crate) fn mover(&self) -> u8 {
        u8::from(!self.rules.actors(&self.state).contains(Actor::Player(0)))
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.rules.outcome(&self.state).is_some()
    }

    /// The legal moves and uses of skills.
    pub(crate) fn plays(&self) -> Vec<Command> {
        let others = [
            Command::Resign,
            Command::OfferDraw,
            Command::AcceptDraw,
            Command::ClaimRepetition,
            Command::ClaimNoCapture,
        ];
        let mut legal = self.rules.legal(&self.state, Actor::Player(self.mover()));
        legal.retain(|command| !self.has_ended() && !others.contains(command));
        legal
    }

    /// The game after a command of the side to move, unless that is illegal.
    pub(crate) fn after(&self, command: Command) -> Option<Self> {
        let mut next = self.clone();
        (!self.has_ended() && next.give(command)).then_some(next)
    }

    fn give(&mut self, command: Command) -> bool {
        let by = Actor::Player(self.mover());
        self.rules.apply(&mut self.state, by, &command, &SEED, &mut Silent).is_ok()
    }

    /// Plays on to the end with the commands that `choose` gives.
    pub(crate) fn finish(&mut self, mut choose: impl FnMut(&Self) -> Option<Command>) {
        while !self.has_ended() {
            let command = choose(self).expect("the bot has a command");
            assert!(self.give(command), "{command:?} is illegal");
        }
    }

    /// A player's score once the game has ended: 2 for a win, 1 for a draw and 0 for a loss.
    pub(crate) fn score(&self, player: u8) -> Option<usize> {
        let scores = self.rules.scores(&self.rules.outcome(&self.state)?)?;
        Some(scores[usize::from(player)] as usize)
    }

    pub(crate) fn inspect(&self) -> Value {
        self.rules.inspect(&self.state)
    }

    /// How much more material a player has than the other, read from the state's bytes.
    pub(crate) fn material_lead(&self, player: u8) -> i32 {
        // By a square's code: empty, king, advisor, elephant, horse, chariot, cannon and pawn.
        const WORTH: [i32; 8] = [0, 0, 200, 200, 400, 900, 450, 100];
        let mut bytes = Vec::with_capacity(128);
        self.rules.encode_state(&self.state, &mut bytes).expect("a state has bytes");
        let codes = bytes[..45].iter().flat_map(|pair| [pair & 15, pair >> 4]);
        let sign = |code: u8| if code >> 3 == player { 1 } else { -1 };
        codes.map(|code| sign(code) * WORTH[usize::from(code & 7)]).sum()
    }
}

/// One player's losses, draws and wins.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally([u32; 3]);

impl Tally {
    pub(crate) fn add(&mut self, ended: &Table, player: u8) {
        self.0[ended.score(player).expect("the game has ended")] += 1;
    }

    /// The share of the points, in per cent, with a draw as half a win.
    pub(crate) fn share(self) -> f64 {
        let [losses, draws, wins] = self.0.map(f64::from);
        100.0 * (wins + draws / 2.0) / (wins + draws + losses)
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [losses, draws, wins] = self.0;
        write!(f, "{wins} won, {draws} drawn, {losses} lost ({:.0}%)", self.share())
    }
}
