//! Real-time games, which take every player's inputs at each tick of a fixed clock.
//!
//! Implement [`RealTimeGame`], and pass the game to [`ruleset`]. One event of its log is a
//! [`Stretch`] of two seconds of ticks. [`TickRecorder`] writes such a log one tick at a time.

mod adapter;
mod bot;
mod inputs;
mod recorder;
mod stretch;
mod tick;

use std::ops::RangeInclusive;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use self::adapter::{Adapter, AdapterEffect, AdapterState};
pub use self::inputs::{Input, Inputs};
pub use self::recorder::TickRecorder;
pub use self::stretch::Stretch;
pub use self::tick::Tick;
use crate::{Identity, Refusal, Ruleset, Start};

/// The rules of a real-time game. As in a [`Game`](crate::Game), every method is a pure function
/// of its arguments, and the same limits apply to the types.
///
/// The state may hold floats. Arithmetic and `sqrt` give the same bits on every machine, but `sin`,
/// `exp` and the like do not, so write those in plain arithmetic. Keep NaN out of the state.
pub trait RealTimeGame: Send + Sync + 'static {
    /// The choices made before the seed is known.
    type Setup: Serialize + DeserializeOwned;
    /// How a run ended.
    type Outcome: Serialize + DeserializeOwned;
    /// Everything that decides how the run goes on.
    type State: Clone + Send + Serialize + DeserializeOwned;
    /// Something that happens in a tick. As JSON, an object with a `kind` other than `tick`.
    type Effect: Serialize;

    /// Ticks in a second, from 1 to 240.
    const TICK_RATE: u32 = 60;
    /// The buttons and axes that each player has.
    const INPUTS: &'static [Input];

    /// The name, version and content hash that a header pins.
    fn identity(&self) -> Identity;

    /// How many players a run may have.
    fn players(&self) -> RangeInclusive<u8>;

    /// The state before the first tick.
    ///
    /// # Errors
    ///
    /// If the rules do not allow the setup.
    fn start(&self, setup: &Self::Setup, start: &Start) -> Result<Self::State, Refusal>;

    /// Plays one tick. `inputs` has an entry for each seat. Draw random numbers from `tick`, and
    /// report what happens to it.
    fn tick(&self, state: &mut Self::State, inputs: &[Inputs], tick: &mut Tick<Self::Effect>);

    /// How the run ended, once it has. It is asked after every tick.
    fn outcome(&self, state: &Self::State) -> Option<Self::Outcome>;

    /// Ends the run against `player`. Afterwards there is an [`outcome`](Self::outcome).
    fn forfeit(&self, state: &mut Self::State, player: u8);

    /// What `player` sees, which the game's picture is drawn from. The default is the whole state:
    /// the players of a real-time game know its seed, so nothing can be kept from them.
    fn view(&self, state: &Self::State, _player: u8) -> Value {
        serde_json::to_value(state).unwrap_or_else(|error| error.to_string().into())
    }

    /// Each player's score. Higher is better.
    fn scores(&self, _outcome: &Self::Outcome) -> Option<Vec<i64>> {
        None
    }

    /// The bot's inputs for the next tick. Without a bot, `simulate` and `check` use random inputs.
    fn bot(&self, _state: &Self::State, _player: u8) -> Option<Inputs> {
        None
    }

    /// One line on what the game is.
    fn summary(&self) -> &str {
        ""
    }
}

/// A real-time game as a ruleset that is compiled into the program.
pub fn ruleset<G: RealTimeGame>(game: G) -> Ruleset {
    Ruleset::new(Adapter::new(game)).with_tick_rate(G::TICK_RATE)
}
