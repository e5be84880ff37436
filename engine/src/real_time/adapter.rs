//! Makes a [`RealTimeGame`] a [`Game`] whose commands are stretches of ticks.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::stretch::bad_inputs;
use super::tick::Report;
use super::{Inputs, RealTimeGame, Stretch, Tick, bot};
use crate::{Actor, Actors, Frame, Game, Identity, Refusal, Seed, Sink, Start, Stream, limits};

/// A [`RealTimeGame`] as a [`Game`]. A `Game` cannot say that it has a tick rate, so register one
/// with [`ruleset`](super::ruleset), or export it with the Rust SDK's `Module::real_time`.
#[derive(Debug, Clone)]
pub struct Adapter<G>(G);

/// The state of an [`Adapter`]: the game's own, and how far the run has come.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct AdapterState<S> {
    ticks: u32,
    players: u8,
    game: S,
}

/// An effect of an [`Adapter`]: one of the game's own, or the end of a tick.
#[derive(Debug, Clone, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum AdapterEffect<E> {
    /// A tick has been played.
    Tick {
        /// Its number in the run, from 1.
        tick: u32,
        /// Its inputs, by seat.
        inputs: Vec<Inputs>,
    },
    /// What the game has reported.
    #[serde(untagged)]
    Game(E),
}

impl<G: RealTimeGame> Adapter<G> {
    /// How many ticks every event but the last holds.
    pub const STRETCH_TICKS: u32 = {
        assert!(
            G::TICK_RATE >= 1 && G::TICK_RATE <= limits::TICK_RATE,
            "`TICK_RATE` must be from 1 to 240"
        );
        limits::STRETCH_SECONDS * G::TICK_RATE
    };

    /// Wraps a game.
    ///
    /// # Panics
    ///
    /// If two of its inputs have the same name.
    pub fn new(game: G) -> Self {
        for (index, input) in G::INPUTS.iter().enumerate() {
            let is_repeated = G::INPUTS[..index].iter().any(|earlier| earlier.name == input.name);
            assert!(!is_repeated, "the game declares the input `{}` twice", input.name);
        }
        Self(game)
    }

    /// What `player` sees after each tick of the next stretch. The run does not change.
    ///
    /// # Errors
    ///
    /// If the rules refuse the stretch.
    pub fn tick_views(
        &self,
        state: &AdapterState<G::State>,
        stretch: &Stretch,
        seed: &Seed,
        player: u8,
    ) -> Result<Vec<Value>, Refusal> {
        let mut views = Vec::new();
        self.play(state, stretch, seed, false, |state, _, _| {
            views.push(self.0.view(state, player));
        })?;
        Ok(views)
    }

    /// The random numbers of the stretch that follows `played` ticks.
    pub(super) fn random_after(seed: &Seed, played: u32) -> Stream {
        seed.stream("ticks", played / Self::STRETCH_TICKS + 1)
    }

    /// The seat that gives the stretch after `played` ticks. The seats take turns, because a log
    /// in custody gives each an equal share of its events.
    pub(super) fn actor_after(players: u8, played: u32) -> Actor {
        Actor::Player((played / Self::STRETCH_TICKS % u32::from(players)) as u8)
    }

    /// Plays a stretch on a copy of the state, since only playing shows whether it ends where it
    /// must.
    fn play(
        &self,
        before: &AdapterState<G::State>,
        stretch: &Stretch,
        seed: &Seed,
        is_listening: bool,
        mut after_tick: impl FnMut(&G::State, &[Inputs], &mut Tick<G::Effect>),
    ) -> Result<AdapterState<G::State>, Refusal> {
        let first = before.ticks + 1;
        Self::check_length(stretch, first)?;
        let last = before.ticks + stretch.ticks;
        let mut changes = stretch.decode(G::INPUTS, before.players, first)?.into_iter().peekable();
        let mut inputs = vec![Inputs::resting(G::INPUTS); usize::from(before.players)];
        let mut tick = Tick::new(Self::random_after(seed, before.ticks), is_listening);
        let mut state = before.clone();
        for number in first..=last {
            while let Some(change) = changes.next_if(|change| first + change.offset == number) {
                inputs[change.seat].values[change.input] = change.value;
            }
            tick.number = number;
            state.ticks = number;
            self.0.tick(&mut state.game, &inputs, &mut tick);
            after_tick(&state.game, &inputs, &mut tick);
            if self.0.outcome(&state.game).is_some() {
                if number == last || stretch.to_end.is_some() {
                    return Ok(state);
                }
                let message =
                    format!("the game ends at tick {number}, and the inputs go on to tick {last}");
                return Err(Refusal::new("ticks_after_end", message));
            }
        }
        if stretch.ticks < Self::STRETCH_TICKS {
            let message = format!(
                "the inputs stop at tick {last}, before the game ends: only the last stretch may \
                 have fewer than {} ticks",
                Self::STRETCH_TICKS
            );
            return Err(Refusal::new("short_stretch", message));
        }
        Ok(state)
    }

    fn check_length(stretch: &Stretch, first_tick: u32) -> Result<(), Refusal> {
        let full = Self::STRETCH_TICKS;
        let ticks = stretch.ticks;
        let problem = match stretch.to_end {
            Some(false) => "`to_end` must be true or left out".to_owned(),
            Some(true) if ticks != full => format!("`to_end` needs {full} ticks, not {ticks}"),
            _ if ticks == 0 || ticks > full => {
                format!("a stretch has 1 to {full} ticks, not {ticks}")
            }
            _ => return Ok(()),
        };
        Err(bad_inputs(first_tick, problem))
    }
}

fn to_json(state: &impl Serialize) -> Value {
    serde_json::to_value(state).unwrap_or_else(|error| error.to_string().into())
}

fn is_listening<E, S: Sink<E>>(_sink: &S) -> bool {
    S::LISTENING
}

impl<G: RealTimeGame> Game for Adapter<G> {
    type Setup = G::Setup;
    type Command = Stretch;
    type Outcome = G::Outcome;
    type State = AdapterState<G::State>;
    type Effect = AdapterEffect<G::Effect>;

    fn identity(&self) -> Identity {
        self.0.identity()
    }

    fn players(&self) -> RangeInclusive<u8> {
        self.0.players()
    }

    fn start(
        &self,
        setup: &Self::Setup,
        start: &Start,
        _: &mut impl Sink<Self::Effect>,
    ) -> Result<Self::State, Refusal> {
        Ok(AdapterState { ticks: 0, players: start.players, game: self.0.start(setup, start)? })
    }

    fn actors(&self, state: &Self::State) -> Actors {
        Actors::only(Self::actor_after(state.players, state.ticks))
    }

    /// There are too many stretches to list.
    fn legal(&self, _: &Self::State, _: Actor) -> Vec<Stretch> {
        Vec::new()
    }

    fn apply(
        &self,
        state: &mut Self::State,
        _: Actor,
        stretch: &Stretch,
        seed: &Seed,
        sink: &mut impl Sink<Self::Effect>,
    ) -> Result<(), Refusal> {
        let is_listening = is_listening(sink);
        *state = self.play(state, stretch, seed, is_listening, |state, inputs, tick| {
            if !is_listening {
                return;
            }
            for report in tick.take_reports() {
                match report {
                    Report::Effect(effect) => sink.effect(AdapterEffect::Game(effect)),
                    Report::Draw(draw) => sink.draw(draw),
                }
            }
            sink.effect(AdapterEffect::Tick { tick: tick.number, inputs: inputs.to_vec() });
            if sink.wants_frame() {
                sink.frame(Frame::private(to_json(state), None));
            }
        })?;
        Ok(())
    }

    fn forfeit(&self, state: &mut Self::State, player: u8, _: &mut impl Sink<Self::Effect>) {
        self.0.forfeit(&mut state.game, player);
    }

    fn outcome(&self, state: &Self::State) -> Option<Self::Outcome> {
        self.0.outcome(&state.game)
    }

    fn view(&self, state: &Self::State, player: u8) -> Value {
        self.0.view(&state.game, player)
    }

    fn inspect(&self, state: &Self::State) -> Value {
        to_json(&state.game)
    }

    fn scores(&self, outcome: &Self::Outcome) -> Option<Vec<i64>> {
        self.0.scores(outcome)
    }

    fn bot(&self, state: &Self::State, _: u8, random: &mut Stream) -> Option<Stretch> {
        let numbers = state.ticks + 1..=state.ticks + Self::STRETCH_TICKS;
        Some(bot::stretch(&self.0, &state.game, state.players, numbers, random))
    }

    fn summary(&self) -> &str {
        self.0.summary()
    }
}
