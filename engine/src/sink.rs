//! Where a game reports what happens inside an event.

use serde_json::Value;

/// One named random draw.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Draw {
    /// What the draw decides, such as `dodge`.
    pub name: &'static str,
    /// The value is below this.
    pub bound: u32,
    /// What was drawn.
    pub value: u32,
}

impl Draw {
    /// A draw of `value` from the numbers below `bound`.
    pub fn new(name: &'static str, bound: u32, value: u32) -> Self {
        Self { name, bound, value }
    }
}

/// Receives effects and draws. A game reaches the same state whichever sink it is given.
pub trait Sink<E> {
    /// False for a sink that throws everything away. Test it before building an effect that
    /// allocates. Other effects need no test, since the compiler removes them.
    const LISTENING: bool = true;

    /// Takes an effect, just after the change that it describes.
    fn effect(&mut self, effect: E);

    /// Takes a random draw.
    fn draw(&mut self, _draw: Draw) {}

    /// Whether the sink wants a [`frame`](Self::frame) for the effect that it has just taken. A
    /// game with long events, such as battles, asks this after each effect. Other games need not
    /// give frames.
    fn wants_frame(&self) -> bool {
        false
    }

    /// Takes the state as of the last effect.
    fn frame(&mut self, _frame: Frame) {}
}

/// A state in the middle of an event.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// As JSON.
    pub state: Value,
    /// As text for a terminal.
    pub drawing: Option<String>,
    /// Whether every player may see it, and its effect.
    pub is_public: bool,
}

impl Frame {
    /// A frame that every player may see.
    pub fn public(state: Value, drawing: Option<String>) -> Self {
        Self { state, drawing, is_public: true }
    }

    /// A frame that may hold what is hidden from a player.
    pub fn private(state: Value, drawing: Option<String>) -> Self {
        Self { state, drawing, is_public: false }
    }
}

/// A [`Sink`] for any game: it takes effects as JSON.
pub trait Observer {
    /// See [`Sink::effect`].
    fn effect(&mut self, effect: Value);

    /// See [`Sink::draw`].
    fn draw(&mut self, _draw: Draw) {}

    /// See [`Sink::wants_frame`].
    fn wants_frame(&self) -> bool {
        false
    }

    /// See [`Sink::frame`].
    fn frame(&mut self, _frame: Frame) {}
}

impl Observer for Vec<Value> {
    fn effect(&mut self, effect: Value) {
        self.push(effect);
    }
}

/// The sink that verification uses: it costs nothing.
#[derive(Debug, Clone, Copy, Default)]
pub struct Silent;

impl<E> Sink<E> for Silent {
    const LISTENING: bool = false;

    #[inline(always)]
    fn effect(&mut self, _effect: E) {}
}

impl<E> Sink<E> for Vec<E> {
    fn effect(&mut self, effect: E) {
        self.push(effect);
    }
}
