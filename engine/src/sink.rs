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

    /// Whether the frame that the sink wants may be given as [`changes`](Self::changes) to the game's
    /// previous frame. It is true only if that frame was public and belongs to this event. A game
    /// can always give a whole frame instead.
    fn wants_changes(&self) -> bool {
        false
    }

    /// Takes a public frame, as the parts in which its state differs from the previous frame's. That
    /// is much cheaper than a whole frame if the state is large and an effect changes little of it.
    fn changes(&mut self, _changes: Vec<Change>) {}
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

/// A new value for one part of a frame's state.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// A JSON Pointer (RFC 6901) to a part that the previous frame has, such as `/units/3/hp`. To add
    /// or remove a part, give a new value for the array or object that holds it.
    pub path: String,
    /// What that part is now.
    pub value: Value,
}

impl Change {
    /// The part at `path` is now `value`.
    pub fn new(path: impl Into<String>, value: Value) -> Self {
        Self { path: path.into(), value }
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

    /// See [`Sink::wants_changes`].
    fn wants_changes(&self) -> bool {
        false
    }

    /// See [`Sink::changes`].
    fn changes(&mut self, _changes: Vec<Change>) {}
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
