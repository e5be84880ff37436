//! A module's run, as the engine sees any game's state.

use reprise_engine::codec::{self, CodecError};
use reprise_engine::erased::AnyState;
use reprise_engine::ladder::{self, Snapshot, Wanted};
use reprise_engine::{Actor, Actors, Battle, Observer, Refusal, Stream, json};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::bindings::rules::State;
use crate::fault::{self, OrRaise};
use crate::replica::{Event, Replica};
use crate::run::{GuardedRun, History};
use crate::status::{Ending, encode};

pub(crate) struct ModuleState {
    run: GuardedRun,
    /// The end that the host has put to a game which has no `forfeit` of its own.
    host_forfeit: Option<(u8, Ending)>,
}

impl ModuleState {
    pub(crate) fn new(run: GuardedRun) -> Self {
        Self { run, host_forfeit: None }
    }

    fn end(&self) -> Option<&Ending> {
        let by_host = self.host_forfeit.as_ref().map(|(_, ending)| ending);
        by_host.or(self.run.history().status.ending.as_ref())
    }

    fn ask<T: DeserializeOwned>(&self, feature: &str, argument: impl Serialize) -> Option<T> {
        self.ask_drawing_from(feature, argument, None)
    }

    fn ask_drawing_from<T: DeserializeOwned>(
        &self,
        feature: &str,
        argument: impl Serialize,
        bot: Option<&mut Stream>,
    ) -> Option<T> {
        self.run.module().ask_with(feature, argument, |argument| {
            self.run.ask(|replica| replica.query(feature, argument, bot))
        })
    }

    /// Asks about the ending, if it is one that the module knows of.
    fn ask_about_ending<T: DeserializeOwned>(
        &self,
        feature: &str,
        argument: impl Serialize,
    ) -> Option<T> {
        self.run.history().status.ending.as_ref().and_then(|_| self.ask(feature, argument))
    }

    fn legal_values(&self, by: Actor) -> Vec<Value> {
        self.ask("legal", by).unwrap_or_default()
    }
}

impl AnyState for ModuleState {
    fn actors(&self) -> Actors {
        self.run.history().status.actors
    }

    fn legal(&self, by: Actor) -> Vec<Vec<u8>> {
        self.legal_values(by)
            .iter()
            .map(|command| encode(command, "a legal command").or_raise())
            .collect()
    }

    fn legal_json(&self, actors: Actors) -> serde_json::Result<Box<RawValue>> {
        let listed = |by| {
            self.legal_values(by)
                .into_iter()
                .map(move |command| json!({"by": by, "command": command}))
        };
        serde_json::value::to_raw_value(&actors.iter().flat_map(listed).collect::<Vec<_>>())
    }

    fn apply(
        &mut self,
        by: Actor,
        command: &[u8],
        effects: Option<&mut dyn Observer>,
    ) -> Result<(), Refusal> {
        json::check_canonical(command).map_err(|error| {
            Refusal::new("unreadable_command", format_args!("not a command of this game: {error}"))
        })?;
        let seat = if let Actor::Player(seat) = by { Some(seat) } else { None };
        let command = String::from_utf8_lossy(command).into_owned();
        self.run.play(Event::Command { seat, command }, effects).or_raise()
    }

    fn forfeit(&mut self, player: u8, effects: Option<&mut dyn Observer>) {
        let description = &self.run.module().description;
        if description.has("forfeit") {
            self.run.play(Event::Forfeit { player }, effects).or_raise().ok();
            if !self.has_ended() {
                fault::trap("`forfeit` left the run without an outcome").raise();
            }
            return;
        }
        let players = self.run.history().opening.players;
        let has_scores = players > 1 && description.has("scores");
        let ending = Ending {
            outcome: json!({"forfeit": player}).to_string().into_bytes(),
            scores: has_scores.then(|| (0..players).map(|seat| (seat != player).into()).collect()),
            is_stated: false,
        };
        self.host_forfeit = Some((player, ending));
    }

    fn has_ended(&self) -> bool {
        self.end().is_some()
    }

    fn outcome(&self) -> Option<Vec<u8>> {
        Some(self.end()?.outcome.clone())
    }

    fn scores(&self) -> Option<Vec<i64>> {
        self.end()?.scores.clone()
    }

    fn last_battle(&self) -> Option<Battle> {
        self.ask("last_battle", ())?
    }

    fn is_stated(&self) -> bool {
        self.end().is_some_and(|ending| ending.is_stated)
    }

    fn rating_changes(&self, ratings: &[u32]) -> Option<Vec<i32>> {
        self.ask_about_ending("rating_changes", ratings)
            .unwrap_or_else(|| ladder::elo(&self.scores()?, ratings))
    }

    fn ending(&self) -> Option<String> {
        match self.host_forfeit {
            Some(_) => Some("forfeit".to_owned()),
            None => self.ask_about_ending("ending", ())?,
        }
    }

    fn abandoned_by(&self) -> Option<u8> {
        self.ask_about_ending("abandoned_by", ())?
    }

    fn snapshot(&self, command: &[u8]) -> Option<Snapshot> {
        self.ask("snapshot", json::from_canonical(command).ok()?)?
    }

    fn wanted(&self) -> Option<Wanted> {
        self.ask("wanted", ())?
    }

    fn encode_state(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.run.history().status.state);
        out.extend(self.host_forfeit.iter().flat_map(|&(player, _)| [0xff, player]));
    }

    fn save(&self) -> Vec<u8> {
        codec::encode(&(self.run.history(), &self.host_forfeit)).map_err(fault::trap).or_raise()
    }

    fn restore(&mut self, saved: &[u8]) -> Result<(), CodecError> {
        let (history, host_forfeit): (History, _) = codec::decode(saved)?;
        self.run.restore(history);
        self.host_forfeit = host_forfeit;
        Ok(())
    }

    fn view(&self, player: u8) -> Value {
        self.ask("view", player).unwrap_or_default()
    }

    fn inspect(&self) -> Value {
        self.ask("inspect", ()).unwrap_or_else(|| match self.run.ask(Replica::state).or_raise() {
            State::Binary(bytes) => bytes.into(),
            State::Json(text) => serde_json::from_str(&text)
                .map_err(|error| fault::trap(format_args!("the state is not valid JSON: {error}")))
                .or_raise(),
        })
    }

    fn draw(&self) -> Option<String> {
        self.ask("draw", ())?
    }

    fn draw_view(&self, player: u8) -> Option<String> {
        self.ask("draw", player)?
    }

    fn overlay(&self, player: Option<u8>) -> Value {
        self.ask("overlay", player).unwrap_or_default()
    }

    fn bot(&self, player: u8, random: &mut Stream) -> Option<Vec<u8>> {
        let command = match self.ask_drawing_from::<Vec<Value>>("bot", player, Some(random)) {
            Some(chosen) => chosen.into_iter().next()?,
            None => random.pick(&self.legal_values(Actor::Player(player)))?.clone(),
        };
        Some(encode(&command, "the bot's command").or_raise())
    }
}
