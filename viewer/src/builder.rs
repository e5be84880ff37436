//! Replays a log, and makes an [`EventFrame`] of each event.

use reprise_core::log::chain::Chain;
use reprise_core::log::{Action, UnverifiedEvent, UnverifiedLog, text};
use reprise_core::visibility::{
    EffectCollector, Visibility, VisibleEvent, may_see_command, visible_state,
};
use reprise_core::{Hash, Observer, ReplayError, Replayer, Ruleset, Run, catch_panic};
use reprise_verifier::ticks;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use crate::diff::Patch;
use crate::frames::{EffectFrame, EventFrame};
use crate::patch_encoder::PatchEncoder;
use crate::real_time::RealTime;

/// What a player is told in place of the reason, because a panic's message may quote hidden state.
const HIDDEN_REASON: &str = "the rules do not play this event";

pub(crate) struct ReplayBuilder<'a> {
    log: &'a UnverifiedLog,
    ruleset: &'a Ruleset,
    /// The seat whose view is shown, or `None` to show everything.
    player: Option<u8>,
    real_time: Option<&'a RealTime>,
    /// `None` until the setup has been played.
    replayer: Option<Replayer<'a>>,
    /// That of the latest state, unless that state was skipped.
    visibility: Option<Visibility>,
    states: PatchEncoder,
}

impl<'a> ReplayBuilder<'a> {
    pub(crate) fn new(
        log: &'a UnverifiedLog,
        ruleset: &'a Ruleset,
        player: Option<u8>,
        real_time: Option<&'a RealTime>,
    ) -> Self {
        Self {
            log,
            ruleset,
            player,
            real_time,
            replayer: None,
            visibility: None,
            states: PatchEncoder::default(),
        }
    }

    /// The frames of the events from number `from` on. If the rules refuse an event or panic, that
    /// event is the last frame, even if it comes before `from`.
    ///
    /// Each [`EventFrame`] is serialised at once, because its text is a tenth the size of its values.
    pub(crate) fn build(mut self, from: u32) -> Vec<Box<RawValue>> {
        let mut frames = Vec::new();
        for (at, head) in (0..).zip(heads(self.log)) {
            let mut frame = EventFrame { at, head, ..EventFrame::default() };
            let is_wanted = at >= from;
            // The replayer catches a panic in the rules, but a game's views can panic too.
            let played = catch_panic(|| match self.real_time {
                _ if !is_wanted => self.skip(),
                Some(real_time) => self.record_stretch(&mut frame, real_time),
                None => self.record(&mut frame),
            });
            if let Err(reason) = played.unwrap_or_else(|panic| Err(panic.to_string())) {
                frame.refusal = Some(self.player.map_or(reason, |_| HIDDEN_REASON.to_owned()));
                frames.push(serialised(&frame));
                break;
            }
            if is_wanted {
                frames.push(serialised(&frame));
            }
        }
        frames
    }

    /// Plays the setup or the next event, without collecting its effects.
    fn skip(&mut self) -> Result<(), String> {
        let played = match &mut self.replayer {
            Some(replayer) => replayer.step().or_else(ReplayError::ignore_divergence).map(drop),
            None => Replayer::start(self.ruleset, self.log).map(|new| self.replayer = Some(new)),
        };
        played.map_err(reason)
    }

    /// Plays the setup or the next event, and fills in its frame.
    fn record(&mut self, frame: &mut EventFrame) -> Result<(), String> {
        let ruleset = self.ruleset;
        let player = self.player;
        let event = self.replayer.as_ref().and_then(Replayer::next_event);
        let action = |is_public| {
            event
                .map_or(Value::Null, |event| action_json(&event.action, ruleset, player, is_public))
        };
        // A refused event has an action too. Whether an event is public is known only afterwards.
        frame.action = action(false);

        let visible_state =
            |run: &Run| visible_state(run, player).map_err(|refusal| refusal.to_string());
        let before = match (self.visibility, &self.replayer) {
            (Some(known), _) => known,
            (None, Some(replayer)) => visible_state(replayer.run())?.1,
            (None, None) => Visibility::before_setup(player),
        };
        let mut collector = EffectCollector::following(before, PatchEncoder::default());
        let run = self.play_observed(&mut collector)?;

        let (state, after) = visible_state(run)?;
        let overlay = run.overlay(player).map_err(|refusal| refusal.to_string())?;
        let visible = collector.finish_with(after, ruleset);
        if player.is_none() {
            record_hashes(frame, run, event);
        }
        if visible.is_public && player.is_some() {
            frame.action = action(true);
        }
        frame.effects = effect_frames(visible);
        frame.patch =
            self.states.encode(Value::from_iter([("state", state), ("overlay", overlay)]));
        self.visibility = Some(after);
        Ok(())
    }

    /// [`record`](Self::record) for a real-time game. It keeps nothing of single ticks, so that the
    /// replay grows only with the log.
    fn record_stretch(
        &mut self,
        frame: &mut EventFrame,
        real_time: &RealTime,
    ) -> Result<(), String> {
        let ruleset = self.ruleset;
        let player = self.player;
        let event = self.replayer.as_ref().and_then(Replayer::next_event);
        frame.action =
            event.map_or(Value::Null, |event| action_json(&event.action, ruleset, player, false));

        // A bot's last stretch may end before its command says, which only its effects show.
        let mut effects = Vec::new();
        if frame.at as usize == self.log.events.len() {
            self.play_observed(&mut effects)?;
        } else {
            self.skip()?;
        }
        if let Some(stretch) = ticks::of_event(self.log, frame.at, ruleset) {
            let before = stretch.start() - 1;
            let count = match effects.iter().filter(|effect| effect["kind"] == "tick").count() {
                0 => stretch.end() - before,
                observed => observed as u32,
            };
            frame.tick = Some(before + count.min(real_time.stretch_ticks));
        }

        let run = self.replayer.as_ref().expect("the setup has been played").run();
        if player.is_none() {
            record_hashes(frame, run, event);
        }
        if real_time.rules.is_none() {
            let seat = player.or(ruleset.has_view().then_some(0));
            let view = seat.map_or_else(|| Ok(run.inspect()), |seat| run.view(seat));
            let view = view.map_err(|refusal| refusal.to_string())?;
            frame.patch = self.states.encode(Value::from_iter([("state", view)]));
        }
        Ok(())
    }

    /// Plays the setup or the next event, and returns the run after it.
    fn play_observed(&mut self, effects: &mut dyn Observer) -> Result<&Run, String> {
        let replayer = match self.replayer.take() {
            Some(mut replayer) => {
                // A divergence does not stop the replay: the page goes on, and shows both hashes.
                let played = replayer.step_observed(effects);
                played.or_else(ReplayError::ignore_divergence).map_err(reason)?;
                replayer
            }
            None => Replayer::start_observed(self.ruleset, self.log, effects).map_err(reason)?,
        };
        Ok(self.replayer.insert(replayer).run())
    }
}

fn record_hashes(frame: &mut EventFrame, run: &Run, event: Option<&UnverifiedEvent>) {
    let hash = run.state_hash();
    frame.hash = Some(hash);
    frame.recorded = event.and_then(|event| event.state).filter(|&state| state != hash);
}

/// A refusal is given without the event's number, which its frame already has.
fn reason(error: ReplayError) -> String {
    match error {
        ReplayError::IllegalSetup(refusal) | ReplayError::IllegalCommand { refusal, .. } => {
            refusal.to_string()
        }
        error => error.to_string(),
    }
}

/// The head of the hash chain at the start, and after each event. The chain covers state hashes, so
/// there is no head from the first event that lacks one.
fn heads(log: &UnverifiedLog) -> impl Iterator<Item = Option<Hash>> {
    let mut chain = Some(Chain::new(log.header.id()));
    let start = chain.as_ref().map(Chain::head);
    let later = log.events.iter().map(move |event| {
        match (&mut chain, event.state) {
            (Some(chain), Some(state)) => chain.link(&event.action, &state),
            _ => chain = None,
        }
        chain.as_ref().map(Chain::head)
    });
    std::iter::once(start).chain(later)
}

fn serialised(frame: &EventFrame) -> Box<RawValue> {
    to_raw_value(frame).expect("a frame holds only JSON")
}

fn effect_frames(event: VisibleEvent<Patch>) -> Vec<EffectFrame> {
    let frames = event.effects.into_iter().map(|visible| EffectFrame {
        effect: visible.effect,
        text: visible.text,
        frame: visible.frame,
    });
    frames.collect()
}

/// If a command is hidden from `player`, or the game cannot decode it, only its actor is shown.
fn action_json(action: &Action, ruleset: &Ruleset, player: Option<u8>, is_public: bool) -> Value {
    may_see_command(action, player, is_public)
        .then(|| text::action_json(action, ruleset).ok())
        .flatten()
        .unwrap_or_else(|| json!({"by": action.by()}))
}
