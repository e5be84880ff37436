//! Whole runs played by a game's bot.

use serde_json::{Map, Value};

use crate::json::JsonError;
use crate::log::{Header, Log};
use crate::{Difficulty, Part, Recorder, Refusal, Ruleset, Seed};

/// Why a bot's run could not be played.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SimulateError {
    /// The setup is not in the game's shape.
    #[error("the setup cannot be read: {0}")]
    UnreadableSetup(JsonError),
    /// The rules refuse the setup.
    #[error("the rules refuse the setup: {0}")]
    IllegalSetup(Refusal),
    /// The bot chose a command that the rules refuse.
    #[error("the rules refuse the bot's command for event {0}: {1}")]
    IllegalCommand(u32, Refusal),
    /// The run has not ended, and no player has a command.
    #[error("the bot has no command for event {0}, and the run has not ended")]
    Stuck(u32),
}

/// A numbered series of bot runs. Each depends on its number alone, so they can be played in any
/// order and on any number of threads.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Simulation<'a> {
    /// The game.
    pub ruleset: &'a Ruleset,
    /// The seed that every run's seed comes from.
    pub seed: Seed,
    /// The keys of the setup that are fixed. The bot chooses the rest.
    pub setup: Map<String, Value>,
    /// The players' names.
    pub players: Vec<String>,
    /// The difficulty of each seat's bot. A seat that has none gets the normal bot.
    pub difficulties: Vec<Difficulty>,
}

impl<'a> Simulation<'a> {
    /// A series with the fewest players that the game takes, named `bot1`, `bot2` and so on.
    pub fn new(ruleset: &'a Ruleset, seed: Seed) -> Self {
        let players = (1..=*ruleset.players().start()).map(|seat| format!("bot{seat}")).collect();
        Self { ruleset, seed, setup: Map::new(), players, difficulties: Vec::new() }
    }

    /// The header of run `index`.
    pub fn header(&self, index: u32) -> Result<Header, SimulateError> {
        let mut setup = self.setup.clone();
        self.ruleset.bot_setup(&mut setup, &mut self.seed.stream("bot setup", index));
        let setup = self.ruleset.from_json(Part::Setup, &Value::Object(setup));
        let setup = setup.map_err(SimulateError::UnreadableSetup)?;
        let seed = self.seed.derive("run", index);
        Ok(Header::new(self.ruleset.identity(), seed, self.players.clone(), setup))
    }

    /// Plays run `index` to its end.
    pub fn play(&self, index: u32) -> Result<Log, SimulateError> {
        let mut recorder = Recorder::start(self.ruleset, self.header(index)?)
            .map_err(SimulateError::IllegalSetup)?;
        let mut random = self.seed.stream("bot", index);
        while recorder.run().outcome().is_none() {
            let run = recorder.run();
            let number = run.events() + 1;
            let action = run.next_bot_at(&self.difficulties, &mut random);
            recorder
                .record(action.ok_or(SimulateError::Stuck(number))?)
                .map_err(|refusal| SimulateError::IllegalCommand(number, refusal))?;
        }
        Ok(recorder.finish())
    }
}
