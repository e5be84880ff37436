//! The one rule for what a player may learn about an event. It guards hidden information.
//!
//! An event is *public* to a player if their [`view`](crate::Game::view) is the whole state both
//! before and after it, as in chess. Then:
//!
//! - A command is shown to the player who gave it, and to anyone if the event is public.
//! - An effect with a [`Frame`] is shown if the frame is public. A frame that is given as
//!   [`Change`]s is public, and can only follow a public frame.
//! - An effect without a frame is shown if the event is public.
//!
//! With no player, as for a developer who looks at a whole log, everything is shown.

use serde_json::Value;

use crate::log::Action;
use crate::{Actor, Change, Frame, Observer, Refusal, Ruleset, Run};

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

/// Whose view is taken, and whether it is the whole state at one moment of a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Visibility {
    player: Option<u8>,
    is_whole_state: bool,
}

impl Visibility {
    /// Before the setup there is no state, so nothing is hidden.
    pub fn before_setup(player: Option<u8>) -> Self {
        Self { player, is_whole_state: true }
    }

    fn of(run: &Run, player: Option<u8>) -> Self {
        let is_whole_state =
            player.is_none_or(|seat| run.view(seat).is_ok_and(|view| is_whole_state(&view, run)));
        Self { player, is_whole_state }
    }
}

/// The view of `player`, or with `None` the whole state. A caller that shows every state of a run can
/// pass the [`Visibility`] on to an [`EffectCollector`], so that no view is built twice.
pub fn visible_state(run: &Run, player: Option<u8>) -> Result<(Value, Visibility), Refusal> {
    let state = player.map_or_else(|| Ok(run.inspect()), |seat| run.view(seat))?;
    let is_whole_state = player.is_none() || is_whole_state(&state, run);
    Ok((state, Visibility { player, is_whole_state }))
}

/// A null view means that the game shows nothing, so it never counts as the whole state.
fn is_whole_state(view: &Value, run: &Run) -> bool {
    !view.is_null() && *view == run.inspect()
}

/// Turns each frame that may be shown into what the caller keeps of it. Any function of a [`Frame`] is
/// one.
pub trait FrameKeeper<T> {
    /// What to keep of a whole frame.
    fn keep(&mut self, frame: Frame) -> T;

    /// Whether it can use [`keep_changes`](Self::keep_changes).
    fn wants_changes(&self) -> bool {
        false
    }

    /// What to keep of a frame that is given as changes to the last one that it took.
    fn keep_changes(&mut self, _changes: Vec<Change>) -> Option<T> {
        None
    }
}

impl<T, F: FnMut(Frame) -> T> FrameKeeper<T> for F {
    fn keep(&mut self, frame: Frame) -> T {
        self(frame)
    }
}

/// Collects the effects of one event, and leaves out those that are hidden from a player.
///
/// A battle has thousands of frames, so they are not stored. Each one that may be shown is handed
/// to a [`FrameKeeper`].
pub struct EffectCollector<T, F> {
    before: Visibility,
    /// If set, only the effect with this number has its frame kept.
    only_frame: Option<u32>,
    keeper: F,
    /// Whether the game's latest frame was public and was taken, so that changes can build on it.
    follows_public_frame: bool,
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
        let before =
            before.map_or(Visibility::before_setup(player), |run| Visibility::of(run, player));
        Self::following(before, keep)
    }
}

impl<T, F: FrameKeeper<T>> EffectCollector<T, F> {
    /// A collector for the event that follows a state whose [`Visibility`] is known.
    pub fn following(before: Visibility, keeper: F) -> Self {
        Self { before, only_frame: None, keeper, follows_public_frame: false, effects: Vec::new() }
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
        // If something was hidden before the event, the state after it makes no difference.
        let after = match self.before.is_whole_state {
            true => Visibility::of(after, self.before.player),
            false => self.before,
        };
        self.finish_with(after, ruleset)
    }

    /// [`finish`](Self::finish), given the same player's [`Visibility`] after the event.
    pub fn finish_with(self, after: Visibility, ruleset: &Ruleset) -> VisibleEvent<T> {
        assert_eq!(self.before.player, after.player, "the views belong to different players");
        let is_public = self.before.is_whole_state && after.is_whole_state;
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

impl<T, F: FrameKeeper<T>> Observer for EffectCollector<T, F> {
    fn effect(&mut self, effect: Value) {
        self.effects.push((effect, FrameStatus::Missing));
    }

    fn wants_frame(&self) -> bool {
        self.before.player.is_some() || self.keeps_frame()
    }

    /// Only the first frame after an effect counts.
    fn frame(&mut self, frame: Frame) {
        let keeps_frame = self.keeps_frame();
        self.follows_public_frame = false;
        if let Some((_, status @ FrameStatus::Missing)) = self.effects.last_mut() {
            self.follows_public_frame = frame.is_public;
            *status = if frame.is_public || self.before.player.is_none() {
                FrameStatus::Shown(keeps_frame.then(|| self.keeper.keep(frame)))
            } else {
                FrameStatus::Hidden
            };
        }
    }

    /// A frame that is kept alone must be whole. Of the others, it matters only that they are public.
    fn wants_changes(&self) -> bool {
        let can_use_changes = match self.only_frame {
            Some(_) => !self.keeps_frame(),
            None => self.keeper.wants_changes(),
        };
        self.follows_public_frame && can_use_changes
    }

    /// Changes that were not asked for may build on a private frame, so they are never shown.
    fn changes(&mut self, changes: Vec<Change>) {
        let is_wanted = self.wants_changes();
        let keeps_frame = self.keeps_frame();
        self.follows_public_frame = false;
        let Some((_, status @ FrameStatus::Missing)) = self.effects.last_mut() else { return };
        if is_wanted {
            self.follows_public_frame = true;
            let kept = keeps_frame.then(|| self.keeper.keep_changes(changes));
            *status = FrameStatus::Shown(kept.flatten());
        } else if self.before.player.is_some() {
            *status = FrameStatus::Hidden;
        }
    }
}
