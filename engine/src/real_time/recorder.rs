//! Writes the log of a real-time game, one tick at a time.

use serde_json::{Map, Value};

use super::stretch::bad_inputs;
use super::tick::Report;
use super::{Adapter, Inputs, RealTimeGame, Stretch, Tick};
use crate::log::{Action, Header, Log};
use crate::{Part, Recorder, Refusal, Ruleset, Start, json};

/// Plays a real-time game tick by tick, and records an event after each stretch and at the end.
///
/// Each stretch is played a second time as it is recorded, by the rules that will verify it. Those
/// may be the game compiled in, or a module that was built from it.
pub struct TickRecorder<G: RealTimeGame> {
    game: G,
    state: G::State,
    tick: Tick<G::Effect>,
    /// The inputs of the ticks since the last event, by seat.
    unrecorded: Vec<Vec<Inputs>>,
    ruleset: Ruleset,
    recorder: Recorder,
}

impl<G: RealTimeGame> TickRecorder<G> {
    /// Starts a run of `game`, which `ruleset` must hold too.
    ///
    /// # Errors
    ///
    /// If the header is past a limit, or the rules refuse its setup or its number of players.
    pub fn start(game: G, ruleset: &Ruleset, header: Header) -> Result<Self, Refusal> {
        let recorder = Recorder::start(ruleset, header)?;
        let header = recorder.header();
        let setup = ruleset.to_json(Part::Setup, &header.setup).and_then(|setup| {
            // A game without a setup declares it as `()`, which a module's log has as `{}`.
            json::from_value(&setup).or_else(|error| match setup.as_object().map(Map::len) {
                Some(0) => json::from_value(&Value::Null),
                _ => Err(error),
            })
        });
        let setup = setup.map_err(|error| Refusal::new("unreadable_setup", error))?;
        let start = Start::new(header.seed, header.players.len() as u8, header.custody);
        Ok(Self {
            state: game.start(&setup, &start)?,
            game,
            tick: Tick::new(Adapter::<G>::random_after(&header.seed, 0), true),
            unrecorded: Vec::new(),
            ruleset: ruleset.clone(),
            recorder,
        })
    }

    /// Plays one tick with an entry of `inputs` for each seat, and returns its effects.
    ///
    /// # Errors
    ///
    /// If the run has ended or the inputs are not the game's, and then nothing changes. Or if the
    /// stretch cannot be recorded, as when the log is full, and then the run cannot go on.
    pub fn tick(&mut self, inputs: &[Inputs]) -> Result<Vec<G::Effect>, Refusal> {
        self.record_if_due()?;
        if self.outcome().is_some() {
            return Err(Refusal::new("run_ended", "the run has ended"));
        }
        let players = self.recorder.header().players.len();
        if inputs.len() != players || inputs.iter().any(|seat| seat.declared != G::INPUTS) {
            let problem = format!("each of the {players} seats needs the inputs of this game");
            return Err(bad_inputs(self.ticks() + 1, problem));
        }
        self.tick.number += 1;
        self.game.tick(&mut self.state, inputs, &mut self.tick);
        self.unrecorded.push(inputs.to_vec());
        let effects = Vec::from_iter(self.tick.take_reports().filter_map(|report| match report {
            Report::Effect(effect) => Some(effect),
            Report::Draw(_) => None,
        }));
        self.record_if_due()?;
        Ok(effects)
    }

    fn record_if_due(&mut self) -> Result<(), Refusal> {
        let count = self.unrecorded.len() as u32;
        if count == 0 || (count < Adapter::<G>::STRETCH_TICKS && self.outcome().is_none()) {
            return Ok(());
        }
        let command = json::to_value(&Stretch::encode(&self.unrecorded, G::INPUTS))
            .and_then(|stretch| self.ruleset.from_json(Part::Command, &stretch))
            .map_err(|error| Refusal::new("unreadable_command", error))?;
        let played = self.ticks();
        let header = self.recorder.header();
        let by = Adapter::<G>::actor_after(header.players.len() as u8, played - count);
        let random = Adapter::<G>::random_after(&header.seed, played);
        self.recorder.record(Action::command(by, &command))?;
        self.unrecorded.clear();
        self.tick = Tick::new(random, true);
        self.tick.number = played;
        Ok(())
    }

    /// The state after the last tick.
    pub fn state(&self) -> &G::State {
        &self.state
    }

    /// How many ticks have been played.
    pub fn ticks(&self) -> u32 {
        self.tick.number
    }

    /// How the run ended, once it has.
    pub fn outcome(&self) -> Option<G::Outcome> {
        self.game.outcome(&self.state)
    }

    /// The events so far, with the chain's [`head`](Recorder::head) that a paced ticket asks for.
    pub fn recorder(&self) -> &Recorder {
        &self.recorder
    }

    /// The log, sealed if the run has ended. If not, it stops after the last whole stretch.
    pub fn finish(self) -> Log {
        self.recorder.finish()
    }
}
