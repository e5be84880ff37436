//! Plays a log, and takes down each state on the way.

use json_patch::Patch;
use reprise_core::log::chain::Chain;
use reprise_core::log::{Action, UnverifiedEvent, UnverifiedLog, text};
use reprise_core::{Actor, Frame, Hash, Observer, Refusal, Ruleset, Run, catch_panic};
use reprise_verifier::is_whole_view;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use crate::reel::{Reel, exact};

/// One event, and the state after it.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub(crate) struct Shot {
    /// Its number. 0 is the start.
    at: u32,
    /// Its `by`, and its `command` or `forfeit`, as in a text log. Null at the start.
    action: Value,
    /// Why the rules do not play it. It then changes nothing, and is the film's last.
    refusal: Option<String>,
    /// What happens inside it.
    effects: Vec<Beat>,
    /// A JSON Patch from the `state` and `overlay` of the event before, or from null.
    #[schemars(with = "Vec<Value>")]
    patch: Patch,
    /// The state's hash as the rules reach it. Null in a player's view.
    hash: Option<Hash>,
    /// The hash that the log records, if that is another.
    recorded: Option<Hash>,
    /// The head of the log's records up to here.
    head: Option<Hash>,
}

/// One effect.
#[derive(Debug, Clone, Serialize, JsonSchema)]
struct Beat {
    /// The game's own object, with a `kind`.
    effect: Value,
    /// The same in words.
    text: String,
    /// A JSON Patch from the last frame of this event, or from null. Without one, the state to show
    /// is the event's.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Vec<Value>>")]
    frame: Option<Patch>,
}

/// Gathers one event's effects, each with its frame.
#[derive(Default)]
struct Lens {
    is_players: bool,
    effects: Vec<Value>,
    /// An effect's first frame, if it has one: the way to it, or nothing if it is hidden.
    frames: Vec<Option<Option<Patch>>>,
    reel: Reel,
}

impl Observer for Lens {
    fn effect(&mut self, effect: Value) {
        self.effects.push(effect);
        self.frames.push(None);
    }

    fn wants_frame(&self) -> bool {
        true
    }

    fn frame(&mut self, frame: Frame) {
        let is_shown = frame.is_public || !self.is_players;
        if let Some(last @ None) = self.frames.last_mut() {
            *last = Some(is_shown.then(|| self.reel.advance(frame.state)));
        }
    }
}

impl Lens {
    /// A player's effects are put into words only after the hidden ones have been left out.
    fn beats(self, ruleset: &Ruleset, is_public: bool) -> Vec<Beat> {
        let all = self.effects.into_iter().zip(self.frames);
        let (effects, frames): (Vec<_>, Vec<_>) =
            all.filter(|(_, frame)| frame.as_ref().map_or(is_public, Option::is_some)).unzip();
        let mut words = ruleset.tell(&effects).into_iter().map(|told| told.text);
        let beat = |(effect, frame): (_, Option<_>)| Beat {
            effect: exact(effect),
            text: words.next().unwrap_or_default(),
            frame: frame.flatten(),
        };
        effects.into_iter().zip(frames).map(beat).collect()
    }
}

pub(crate) struct Camera<'a> {
    ruleset: &'a Ruleset,
    player: Option<u8>,
    run: Option<Run>,
    reel: Reel,
}

impl<'a> Camera<'a> {
    pub(crate) fn new(ruleset: &'a Ruleset, player: Option<u8>) -> Self {
        Self { ruleset, player, run: None, reel: Reel::default() }
    }

    /// The events from number `from` on. One that the rules refuse, or panic on, is the last.
    pub(crate) fn follow(mut self, log: &UnverifiedLog, from: u32) -> Vec<Shot> {
        let mut shots = Vec::new();
        let mut chain = Some(Chain::new(log.header.id()));
        for (at, step) in (0..).zip([None].into_iter().chain(log.events.iter().map(Some))) {
            match step.map(|step| (&step.action, step.state.zip(chain.as_mut()))) {
                Some((action, Some((state, chain)))) => chain.link(action, &state),
                Some(_) => chain = None,
                None => {}
            }
            let mut shot = Shot { at, head: chain.as_ref().map(Chain::head), ..Shot::default() };
            let played = catch_panic(|| self.play(log, step, (at >= from).then_some(&mut shot)));
            shot.refusal = match played {
                Ok(played) => played.err().map(|refusal| refusal.to_string()),
                Err(fault) => Some(fault.to_string()),
            };
            // A panic's words may quote hidden state.
            if let Some(words) = shot.refusal.as_mut().filter(|_| self.player.is_some()) {
                *words = "the rules do not play this event".to_owned();
            }
            let is_last = shot.refusal.is_some();
            shots.extend((at >= from || is_last).then_some(shot));
            if is_last {
                break;
            }
        }
        shots
    }

    /// Plays the start or one event, and fills in its shot if one is wanted.
    fn play(
        &mut self,
        log: &UnverifiedLog,
        step: Option<&UnverifiedEvent>,
        shot: Option<&mut Shot>,
    ) -> Result<(), Refusal> {
        let ruleset = self.ruleset;
        let header = &log.header;
        let player = self.player;
        let Some(shot) = shot else {
            return match self.run.as_mut().zip(step) {
                Some((run, step)) => run.apply(&step.action),
                None => Run::start(ruleset, header).map(|run| self.run = Some(run)),
            };
        };
        let mut lens = Lens { is_players: player.is_some(), ..Lens::default() };
        let told = |is_public| step.map(|it| action(&it.action, ruleset, player, is_public));
        let saw_all = self.run.as_ref().zip(player).is_none_or(|(run, player)| {
            run.view(player).is_ok_and(|view| is_whole_view(&view, run))
        });
        shot.action = told(player.is_none()).unwrap_or_default();
        let run = match (&mut self.run, step) {
            (Some(run), Some(step)) => run.apply_observed(&step.action, &mut lens).map(|()| run)?,
            (run, _) => run.insert(Run::start_observed(ruleset, header, &mut lens)?),
        };
        let state = player.map_or_else(|| Ok(run.inspect()), |player| run.view(player))?;
        let is_public = saw_all && (player.is_none() || is_whole_view(&state, run));
        if is_public && player.is_some() {
            shot.action = told(true).unwrap_or_default();
        }
        let mut shown = json!({"state": null, "overlay": run.overlay(player)?});
        shown["state"] = state;
        shot.effects = lens.beats(ruleset, is_public);
        shot.patch = self.reel.advance(shown);
        shot.hash = player.is_none().then(|| run.state_hash());
        let recorded = step.and_then(|step| step.state);
        shot.recorded = recorded.filter(|&recorded| shot.hash.is_some_and(|it| it != recorded));
        Ok(())
    }
}

/// A command that is another's secret, or that this game cannot read, shows only who gave it.
fn action(action: &Action, ruleset: &Ruleset, player: Option<u8>, is_public: bool) -> Value {
    let whole = || text::action_json(action, ruleset).ok();
    match *action {
        Action::Command { by, .. } => {
            let is_shown = is_public || player.map(Actor::Player) == Some(by);
            is_shown.then(whole).flatten().unwrap_or_else(|| json!({"by": by}))
        }
        _ => whole().unwrap_or_default(),
    }
}
