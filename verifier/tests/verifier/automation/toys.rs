//! Games with no aim, whose bots and inputs a test chooses.

use std::ops::RangeInclusive;

use reprise_core::log::UnverifiedLog;
use reprise_core::real_time::{self, Input, Inputs, RealTimeGame, Tick, TickRecorder};
use reprise_core::{Actor, Actors, Game, Identity, Refusal, Ruleset, Seed, Sink, Start, Stream};
use serde_json::Value;

use super::players::header;

/// One player picks a number below `options`, 300 times. The bot sees how many picks there have been.
pub(super) struct Picks {
    pub(super) options: u32,
    pub(super) bot: fn(u32, &mut Stream) -> u32,
}

impl Game for Picks {
    type Setup = Nothing;
    type Command = u32;
    type Outcome = ();
    type State = u32;
    type Effect = ();

    fn identity(&self) -> Identity {
        Identity::new("picks", 1)
    }

    fn players(&self) -> RangeInclusive<u8> {
        1..=1
    }

    fn start(&self, _: &Nothing, _: &Start, _: &mut impl Sink<()>) -> Result<u32, Refusal> {
        Ok(0)
    }

    fn actors(&self, _: &u32) -> Actors {
        Actors::only(Actor::Player(0))
    }

    fn legal(&self, _: &u32, _: Actor) -> Vec<u32> {
        (0..self.options).collect()
    }

    fn apply(
        &self,
        picks: &mut u32,
        _: Actor,
        _: &u32,
        _: &Seed,
        _: &mut impl Sink<()>,
    ) -> Result<(), Refusal> {
        *picks += 1;
        Ok(())
    }

    fn forfeit(&self, picks: &mut u32, _: u8, _: &mut impl Sink<()>) {
        *picks = 300;
    }

    fn outcome(&self, picks: &u32) -> Option<()> {
        (*picks == 300).then_some(())
    }

    fn view(&self, _: &u32, _: u8) -> Value {
        Value::Null
    }

    fn bot(&self, picks: &u32, _: u8, random: &mut Stream) -> Option<u32> {
        Some((self.bot)(*picks, random))
    }
}

/// An empty setup.
#[derive(serde::Serialize, serde::Deserialize)]
pub(super) struct Nothing {}

/// Two players have a button and a pointer each, for 40 seconds. The bot, if there is one, says
/// whether the button is held after so many ticks.
#[derive(Clone, Copy)]
pub(super) struct Range<const RATE: u32>(pub(super) Option<fn(u32) -> bool>);

impl<const RATE: u32> RealTimeGame for Range<RATE> {
    type Setup = Nothing;
    type Outcome = ();
    type State = u32;
    type Effect = Value;

    const TICK_RATE: u32 = RATE;
    const INPUTS: &'static [Input] = &[Input::button("fire"), Input::axis("x", 0, 799)];

    fn identity(&self) -> Identity {
        Identity::new("range", 1)
    }

    fn players(&self) -> RangeInclusive<u8> {
        2..=2
    }

    fn start(&self, _: &Nothing, _: &Start) -> Result<u32, Refusal> {
        Ok(0)
    }

    fn tick(&self, ticks: &mut u32, _: &[Inputs], _: &mut Tick<Value>) {
        *ticks += 1;
    }

    fn outcome(&self, ticks: &u32) -> Option<()> {
        (*ticks == 40 * RATE).then_some(())
    }

    fn forfeit(&self, ticks: &mut u32, _: u8) {
        *ticks = 40 * RATE;
    }

    fn bot(&self, ticks: &u32, _: u8) -> Option<Inputs> {
        Some(Inputs::resting(Self::INPUTS).with_button("fire", self.0?(*ticks)))
    }
}

impl<const RATE: u32> Range<RATE> {
    /// A run in which seat 0 only moves its pointer to and fro at every tick, and seat 1 only fires.
    pub(super) fn played(self, mut fires: impl FnMut(u32) -> bool) -> (UnverifiedLog, Ruleset) {
        let ruleset = real_time::ruleset(self);
        let mut recorder = TickRecorder::start(self, &ruleset, header(&ruleset, 0)).unwrap();
        for tick in 0..40 * RATE {
            let pointer = Inputs::resting(Self::INPUTS).with_axis("x", (tick % 2) as i32);
            let button = Inputs::resting(Self::INPUTS).with_button("fire", fires(tick));
            recorder.tick(&[pointer, button]).unwrap();
        }
        (recorder.finish().into(), ruleset)
    }
}
