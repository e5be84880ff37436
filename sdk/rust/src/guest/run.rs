//! One run of a game: starting it, playing its events, and telling the host where it stands.

use reprise_engine::{Actor, Game, Refusal, Seed, Silent, Start, json};

use super::bindings::rules::{Ending, Header, State, Status};
use super::sink::ToHost;
use crate::reading;

/// Room for a typical encoded state, so that writing one seldom allocates twice.
const STATE_BYTES: usize = 256;

pub(super) struct Run<G: Game> {
    pub(super) seed: Seed,
    pub(super) state: G::State,
}

impl<G: Game> Run<G> {
    pub(super) fn start(game: &G, header: Header, is_observed: bool) -> Result<Self, Refusal> {
        let setup = reading::setup(&header.setup)?;
        let seed = Seed(header.seed.try_into().expect("a seed has 32 bytes"));
        let start = Start::new(seed, header.players, header.custody.map(Into::into));
        let state = if is_observed {
            game.start(&setup, &start, &mut ToHost)
        } else {
            game.start(&setup, &start, &mut Silent)
        }?;
        Ok(Self { seed, state })
    }

    pub(super) fn apply(
        &mut self,
        game: &G,
        by: Actor,
        command: &str,
        is_observed: bool,
    ) -> Result<(), Refusal> {
        let command = reading::command(command)?;
        if is_observed {
            game.apply(&mut self.state, by, &command, &self.seed, &mut ToHost)
        } else {
            game.apply(&mut self.state, by, &command, &self.seed, &mut Silent)
        }
    }

    pub(super) fn forfeit(&mut self, game: &G, player: u8, is_observed: bool) {
        if is_observed {
            game.forfeit(&mut self.state, player, &mut ToHost);
        } else {
            game.forfeit(&mut self.state, player, &mut Silent);
        }
    }

    /// The bytes that a built-in game would hash, so that a module reaches the same state hashes.
    pub(super) fn encoded_state(&self, game: &G) -> State {
        let mut bytes = Vec::with_capacity(STATE_BYTES);
        if let Err(error) = game.encode_state(&self.state, &mut bytes) {
            panic!("the state cannot be encoded: {error}");
        }
        State::Binary(bytes)
    }

    pub(super) fn status(&self, game: &G) -> Status {
        let ending = game.outcome(&self.state).map(|outcome| Ending {
            outcome: match json::to_value(&outcome) {
                Ok(outcome) => outcome.to_string(),
                Err(error) => panic!("the outcome cannot be written as JSON: {error}"),
            },
            scores: game.scores(&outcome),
            is_stated: game.is_stated(&outcome),
        });
        // `Game::actors` is defined only for a run that has not ended.
        let actors = match ending {
            None => game.actors(&self.state).iter().map(Into::into).collect(),
            Some(_) => Vec::new(),
        };
        Status { state: self.encoded_state(game), actors, ending }
    }
}
