//! The rules: steer a ship to catch stars, and dodge the comets that weave across the sky.

mod sine;

use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use reprise_game::real_time::{Input, Inputs, RealTimeGame, Tick};
use reprise_game::{Identity, Refusal, Start};
use serde::{Deserialize, Serialize};

use self::sine::sine;

const WIDTH: f64 = 800.0;
const HEIGHT: f64 = 500.0;
const MARGIN: f64 = 40.0;
const SHIP_RADIUS: f64 = 10.0;
const STAR_REACH: f64 = 26.0;
const THRUST: f64 = 0.5;
const DRAG: f64 = 0.92;
const WEAVE: f64 = 36.0;
const FIRST_COMETS: u32 = 3;
const MOST_COMETS: u32 = 8;
const TICKS_PER_COMET: u32 = 8 * Comets::TICK_RATE;
const SAFE_TICKS: u32 = 2 * Comets::TICK_RATE;

pub(crate) struct Comets;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Setup {
    seconds: u16,
    shields: u16,
}

impl Default for Setup {
    fn default() -> Self {
        Self { seconds: 60, shields: 3 }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct State {
    tick: u32,
    last_tick: u32,
    ship: Ship,
    comets: Vec<Comet>,
    star: Star,
    score: u32,
    /// Stars caught since the last hit. Each one is worth more than the one before.
    streak: u32,
    shields: u16,
    /// Comets pass through the ship until this tick.
    safe_until: u32,
}

#[derive(Clone, Serialize, Deserialize)]
struct Ship {
    x: f64,
    y: f64,
    vx: f64,
    vy: f64,
}

#[derive(Clone, Serialize, Deserialize)]
struct Star {
    x: f64,
    y: f64,
}

/// It flies along a line at `speed`, and weaves up and down around the height `lane`.
#[derive(Clone, Serialize, Deserialize)]
struct Comet {
    x: f64,
    y: f64,
    lane: f64,
    speed: f64,
    phase: f64,
    radius: f64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Outcome {
    score: u32,
    ticks: u32,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Effect {
    Caught { score: u32 },
    Hit { shields: u16 },
}

fn between(tick: &mut Tick<Effect>, name: &'static str, least: f64, most: f64) -> f64 {
    least + tick.fraction(name) * (most - least)
}

impl Ship {
    fn steer(&mut self, inputs: &Inputs) {
        let thrust = |button| if inputs.is_held(button) { THRUST } else { 0.0 };
        self.vx = (self.vx + thrust("right") - thrust("left")) * DRAG;
        self.vy = (self.vy + thrust("down") - thrust("up")) * DRAG;
        // The ship bounces off the edges.
        if !(0.0..=WIDTH).contains(&(self.x + self.vx)) {
            self.vx = -self.vx;
        }
        if !(0.0..=HEIGHT).contains(&(self.y + self.vy)) {
            self.vy = -self.vy;
        }
        self.x += self.vx;
        self.y += self.vy;
    }

    fn is_within(&self, reach: f64, x: f64, y: f64) -> bool {
        let dx = x - self.x;
        let dy = y - self.y;
        dx * dx + dy * dy < reach * reach
    }
}

impl Comet {
    fn new(tick: &mut Tick<Effect>) -> Self {
        let (x, direction) =
            if tick.roll("side", 2) == 0 { (-MARGIN, 1.0) } else { (WIDTH + MARGIN, -1.0) };
        let lane = between(tick, "lane", 0.0, HEIGHT);
        Self {
            x,
            y: lane,
            lane,
            speed: direction * between(tick, "speed", 1.5, 3.5),
            phase: between(tick, "phase", 0.0, TAU),
            radius: between(tick, "radius", 10.0, 22.0),
        }
    }
}

impl State {
    /// Moves every comet, and tells whether one touches the ship.
    fn move_comets(&mut self, tick: &mut Tick<Effect>) -> bool {
        let wanted = (FIRST_COMETS + self.tick / TICKS_PER_COMET).min(MOST_COMETS);
        self.comets.resize_with(wanted as usize, || Comet::new(tick));
        let mut is_hit = false;
        for comet in &mut self.comets {
            comet.x += comet.speed;
            comet.y = comet.lane + WEAVE * sine(comet.phase + comet.x / 70.0);
            is_hit |= self.ship.is_within(comet.radius + SHIP_RADIUS, comet.x, comet.y);
            if !(-MARGIN..=WIDTH + MARGIN).contains(&comet.x) {
                *comet = Comet::new(tick);
            }
        }
        is_hit
    }
}

impl RealTimeGame for Comets {
    type Setup = Setup;
    type Outcome = Outcome;
    type State = State;
    type Effect = Effect;

    const INPUTS: &'static [Input] = &[
        Input::button("left"),
        Input::button("right"),
        Input::button("up"),
        Input::button("down"),
    ];

    fn identity(&self) -> Identity {
        Identity::new("comets-rust", 1)
    }

    fn players(&self) -> RangeInclusive<u8> {
        1..=1
    }

    fn summary(&self) -> &str {
        "Catch stars and dodge comets"
    }

    fn start(&self, setup: &Setup, _: &Start) -> Result<State, Refusal> {
        if setup.seconds == 0 || setup.shields == 0 {
            return Err(Refusal::new("bad_setup", "seconds and shields must be at least 1"));
        }
        Ok(State {
            tick: 0,
            last_tick: u32::from(setup.seconds) * Self::TICK_RATE,
            ship: Ship { x: WIDTH / 2.0, y: HEIGHT / 2.0, vx: 0.0, vy: 0.0 },
            comets: Vec::new(),
            star: Star { x: WIDTH * 0.75, y: HEIGHT / 2.0 },
            score: 0,
            streak: 0,
            shields: setup.shields,
            safe_until: 0,
        })
    }

    fn tick(&self, state: &mut State, inputs: &[Inputs], tick: &mut Tick<Effect>) {
        state.tick = tick.number();
        state.ship.steer(&inputs[0]);
        if state.move_comets(tick) && state.tick >= state.safe_until {
            state.shields -= 1;
            state.streak = 0;
            state.safe_until = state.tick + SAFE_TICKS;
            tick.emit(Effect::Hit { shields: state.shields });
        }
        if state.ship.is_within(STAR_REACH, state.star.x, state.star.y) {
            state.streak += 1;
            state.score = state.score.saturating_add(10 * state.streak);
            state.star = Star {
                x: between(tick, "star x", MARGIN, WIDTH - MARGIN),
                y: between(tick, "star y", 2.0 * MARGIN, HEIGHT - MARGIN),
            };
            tick.emit(Effect::Caught { score: state.score });
        }
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        let has_ended = state.shields == 0 || state.tick >= state.last_tick;
        has_ended.then_some(Outcome { score: state.score, ticks: state.tick })
    }

    fn forfeit(&self, state: &mut State, _player: u8) {
        state.shields = 0;
        state.score = 0;
    }

    fn scores(&self, outcome: &Outcome) -> Option<Vec<i64>> {
        Some(vec![outcome.score.into()])
    }

    /// It heads for the star, allows for its own drift, and pays no heed to comets.
    fn bot(&self, State { ship, star, .. }: &State, _player: u8) -> Option<Inputs> {
        let dx = star.x - ship.x - 8.0 * ship.vx;
        let dy = star.y - ship.y - 8.0 * ship.vy;
        let inputs = Inputs::resting(Self::INPUTS)
            .with_button("left", dx < -12.0)
            .with_button("right", dx > 12.0)
            .with_button("up", dy < -12.0)
            .with_button("down", dy > 12.0);
        Some(inputs)
    }
}
