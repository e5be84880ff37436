//! The one rule for what a player may learn about an event. It guards hidden information.
//!
//! An event is *public* to a player if their [`view`](crate::Game::view) is the whole state both
//! before and after it, as in chess. Then:
//!
//! - A command is shown to the player who gave it, and to anyone if the event is public.
//! - An effect with a [`Frame`] is shown if the frame is public.
//! - An effect without a frame is shown if the event is public.
//!
//! With no player, as for a developer who looks at a whole log, everything is shown.

use serde_json::Value;

use crate::log::Action;
use crate::{Actor, Frame, Observer, Ruleset, Run};

/// An effect that may be shown.
#[derive(Debug, Clone, PartialEq)]
pub struct VisibleEffect<T> {
    /// Its place among all the effects of its event, from 1. That counts hidden effects too.
    pub number: u32,
    /// The game's own object, with a `kind`.
    pub effect: Value,
    /// The effect in words.
    pub text: String,
    /// What the caller has kept of its frame, if it has one.
    pub frame: Option<T>,
}

/// What may be shown of one event.
#[derive(Debug, Clone, PartialEq)]
pub struct VisibleEvent<T> {
    /// Whether the player's view is the whole state, both before and after the event.
    pub is_public: bool,
    /// The effects that may be shown, in order.
    pub effects: Vec<VisibleEffect<T>>,
}

/// Whether `player` may see the command of `action`. Anyone may see who gave it, and any forfeit.
pub fn may_see_command(action: &Action, player: Option<u8>, is_public_event: bool) -> bool {
    let is_own = player.is_none_or(|seat| action.by() == Actor::Player(seat));
    is_own || is_public_event || matches!(action, Action::Forfeit(_))
}

/// Collects the effects of one event, and leaves out those that are hidden from a player.
///
/// A battle has thousands of frames, so they are not stored. Each one that may be shown is handed
/// to a function, which returns what to keep of it.
pub struct EffectCollector<T, F> {
    player: Option<u8>,
    saw_whole_state: bool,
    /// If set, only the effect with this number has its frame kept.
    only_frame: Option<u32>,
    keep: F,
    effects: Vec<(Value, FrameStatus<T>)>,
}

enum FrameStatus<T> {
    Missing,
    Hidden,
    /// With what was kept of the frame, if anything.
    Shown(Option<T>),
}

impl<T, F: FnMut(Frame) -> T> EffectCollector<T, F> {
    /// A collector for the event that follows the state `before`, or with `None` for the setup.
    pub fn new(before: Option<&Run>, player: Option<u8>, keep: F) -> Self {
        let saw_whole_state = before.is_none_or(|run| sees_whole_state(run, player));
        Self { player, saw_whole_state, only_frame: None, keep, effects: Vec::new() }
    }

    /// Keeps only the frame of the effect with this number, from 1. A player's collector still
    /// asks the game for every frame, because frames say which effects are hidden.
    pub fn with_only_frame(self, number: u32) -> Self {
        Self { only_frame: Some(number), ..self }
    }

    /// Whether the frame of the newest effect is to be kept.
    fn keeps_frame(&self) -> bool {
        self.only_frame.is_none_or(|number| number as usize == self.effects.len())
    }

    /// What may be shown, given the state `after` the event. The words for an effect can mention
    /// its neighbours, so the game describes the effects only once the hidden ones are left out.
    pub fn finish(self, after: &Run, ruleset: &Ruleset) -> VisibleEvent<T> {
        let is_public = self.saw_whole_state && sees_whole_state(after, self.player);
        let mut values = Vec::new();
        let mut places = Vec::new();
        for (number, (effect, status)) in (1..).zip(self.effects) {
            let frame = match status {
                FrameStatus::Shown(frame) => frame,
                FrameStatus::Missing if is_public => None,
                FrameStatus::Missing | FrameStatus::Hidden => continue,
            };
            values.push(effect);
            places.push((number, frame));
        }
        let mut lines = ruleset.tell(&values).into_iter().map(|description| description.text);
        let effects = values.into_iter().zip(places).map(|(effect, (number, frame))| {
            VisibleEffect { number, effect, text: lines.next().unwrap_or_default(), frame }
        });
        VisibleEvent { is_public, effects: effects.collect() }
    }
}

impl<T, F: FnMut(Frame) -> T> Observer for EffectCollector<T, F> {
    fn effect(&mut self, effect: Value) {
        self.effects.push((effect, FrameStatus::Missing));
    }

    fn wants_frame(&self) -> bool {
        self.player.is_some() || self.keeps_frame()
    }

    /// Only the first frame after an effect counts.
    fn frame(&mut self, frame: Frame) {
        let keeps_frame = self.keeps_frame();
        if let Some((_, status @ FrameStatus::Missing)) = self.effects.last_mut() {
            *status = if frame.is_public || self.player.is_none() {
                FrameStatus::Shown(keeps_frame.then(|| (self.keep)(frame)))
            } else {
                FrameStatus::Hidden
            };
        }
    }
}

/// A null view means that the game shows nothing, so it never counts as the whole state.
fn sees_whole_state(run: &Run, player: Option<u8>) -> bool {
    player.is_none_or(|seat| {
        run.view(seat).is_ok_and(|view| !view.is_null() && view == run.inspect())
    })
}
