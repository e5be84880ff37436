//! A game, with what its module needs to say about it.

use reprise_engine::real_time::{Adapter, RealTimeGame};
use reprise_engine::{DrawingFile, Game, Refusal, Seed};
use serde_json::Value;

/// A [`Game`] with its name, its kinds of effect and its drawing code, for [`export!`](crate::export).
pub struct Module<G: Game> {
    pub(crate) game: G,
    pub(crate) name: String,
    pub(crate) version: u32,
    pub(crate) effect_kinds: Vec<String>,
    pub(crate) drawing: &'static [DrawingFile],
    pub(crate) real_time: Option<RealTime<G>>,
}

/// What the module of a real-time game has beyond a [`Game`].
pub(crate) struct RealTime<G: Game> {
    pub(crate) tick_rate: u32,
    pub(crate) tick_views: TickViews<G>,
}

/// The type of [`Adapter::tick_views`].
type TickViews<G> =
    fn(&G, &<G as Game>::State, &<G as Game>::Command, &Seed, u8) -> Result<Vec<Value>, Refusal>;

impl<G: RealTimeGame> Module<Adapter<G>> {
    /// Wraps a real-time game, under the name and version of its
    /// [`identity`](RealTimeGame::identity).
    pub fn real_time(game: G) -> Self {
        let real_time = RealTime { tick_rate: G::TICK_RATE, tick_views: Adapter::tick_views };
        Self { real_time: Some(real_time), ..Self::new(Adapter::new(game)) }
    }
}

impl<G: Game> Module<G> {
    /// Wraps a game, under the name and version of its [`identity`](Game::identity).
    pub fn new(game: G) -> Self {
        let identity = game.identity();
        Self {
            game,
            name: identity.name,
            version: identity.version,
            effect_kinds: Vec::new(),
            drawing: &[],
            real_time: None,
        }
    }

    /// The same rules under another name. A module cannot have the name of a built-in game.
    pub fn with_name(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// The same rules with another version number. A journal takes one build for each version.
    pub fn with_version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// Declares the `kind` of every effect that the game can report. `fixtures record` then names
    /// the kinds that none of its runs has reached.
    pub fn with_effect_kinds(self, kinds: impl IntoIterator<Item: ToString>) -> Self {
        Self { effect_kinds: kinds.into_iter().map(|kind| kind.to_string()).collect(), ..self }
    }

    /// Gives the game a picture on the replay page. Pass the result of
    /// [`drawing_files!`](crate::drawing_files), which must include `index.js`.
    pub fn with_drawing(self, drawing: &'static [DrawingFile]) -> Self {
        Self { drawing, ..self }
    }
}

impl<G: Game> From<G> for Module<G> {
    fn from(game: G) -> Self {
        Self::new(game)
    }
}
