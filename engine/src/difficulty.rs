//! How well a bot plays.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Game, Stream};

/// How well a bot plays. The order of the variants is part of the journal's format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Difficulty {
    /// A beginner can beat it.
    Easy,
    /// The game's own [`bot`](Game::bot).
    #[default]
    Normal,
    /// The strongest that answers without a noticeable wait.
    Hard,
}

impl Difficulty {
    /// Every difficulty, from the easiest.
    pub const ALL: [Self; 3] = [Self::Easy, Self::Normal, Self::Hard];

    /// Its name in JSON and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Normal => "normal",
            Self::Hard => "hard",
        }
    }
}

impl std::fmt::Display for Difficulty {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

/// A game that has an easier and a harder bot beside its normal one. Register it with
/// [`Ruleset::with_difficulties`](crate::Ruleset::with_difficulties).
///
/// People play against these bots, so they must use only what `player` may see.
pub trait Difficulties: Game {
    /// The next command of the easy bot.
    fn easy_bot(
        &self,
        state: &Self::State,
        player: u8,
        random: &mut Stream,
    ) -> Option<Self::Command>;

    /// The next command of the hard bot.
    fn hard_bot(
        &self,
        state: &Self::State,
        player: u8,
        random: &mut Stream,
    ) -> Option<Self::Command>;

    /// The next command of the bot of any difficulty.
    fn bot_at(
        &self,
        difficulty: Difficulty,
        state: &Self::State,
        player: u8,
        random: &mut Stream,
    ) -> Option<Self::Command> {
        match difficulty {
            Difficulty::Easy => self.easy_bot(state, player, random),
            Difficulty::Normal => self.bot(state, player, random),
            Difficulty::Hard => self.hard_bot(state, player, random),
        }
    }
}
