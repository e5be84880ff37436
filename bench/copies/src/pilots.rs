//! Honest players and disguised copies of the real-time example game.

use reprise_core::log::{Header, UnverifiedLog};
use reprise_core::real_time::{Inputs, RealTimeGame, TickRecorder};
use reprise_core::{Ruleset, Stream};

use crate::comets::Comets;
use crate::trial::{Attempt, Disguise, Source};

/// The keys held in one tick, a bit for each of [`KEYS`].
type Keys = u8;

const KEYS: [&str; 4] = ["left", "right", "up", "down"];
const LEFT: Keys = 1;
const RIGHT: Keys = 2;
/// In 1,000 ticks, how many lapses a player of each skill begins. A lapse holds random keys for 3 to 20 ticks.
const LAPSES: [u32; 8] = [0, 2, 5, 10, 15, 25, 40, 70];
const TRIES: u32 = 20;

pub(crate) struct Pilots {
    pub(crate) ruleset: Ruleset,
    pub(crate) header: Header,
}

impl Pilots {
    /// Holds the keys of `opening`, and then follows the game's bot, with lapses.
    fn fly(&self, opening: &[Keys], lapses: u32, random: &mut Stream) -> Attempt<Vec<Keys>> {
        let mut recorder =
            TickRecorder::start(Comets, &self.ruleset, self.header.clone()).expect("a legal setup");
        let mut held = Vec::new();
        let mut lapse_keys = 0;
        let mut lapse_end = 0;
        while recorder.outcome().is_none() {
            let tick = held.len();
            if tick >= lapse_end && random.below(1000) < lapses {
                lapse_keys = random.below(16) as Keys;
                lapse_end = tick + 3 + random.below(18) as usize;
            }
            let keys = match opening.get(tick) {
                Some(&keys) => keys,
                None if tick < lapse_end => lapse_keys,
                None => keys(&Comets.bot(recorder.state(), 0).expect("the game has a bot")),
            };
            recorder.tick(&[inputs(keys)]).expect("any keys are legal");
            held.push(keys);
        }
        let score = recorder.outcome().and_then(|outcome| Comets.scores(&outcome));
        let log: UnverifiedLog = recorder.finish().into();
        Attempt { log, score: score.map_or(0, |scores| scores[0]), play: held }
    }

    /// Makes `edit` in 1 to 8 places where it applies, and keeps the result only if the score is the same.
    fn edited(
        &self,
        original: &Attempt<Vec<Keys>>,
        random: &mut Stream,
        edit: impl Fn(&mut [Keys], &mut Stream) -> bool,
    ) -> Option<UnverifiedLog> {
        (0..TRIES).find_map(|_| {
            let mut held = original.play.clone();
            let places = 1 + random.below(8) as usize;
            let edits = (0..1000).filter(|_| {
                let at = random.below(held.len() as u32 - 1) as usize;
                edit(&mut held[at..at + 2], random)
            });
            edits.take(places).last()?;
            let copy = self.fly(&held, 0, random);
            (copy.score == original.score).then_some(copy.log)
        })
    }
}

impl Source for Pilots {
    type Play = Vec<Keys>;

    fn honest(&self, _: u32, random: &mut Stream) -> Attempt<Vec<Keys>> {
        self.fly(&[], LAPSES[random.below(LAPSES.len() as u32) as usize], random)
    }

    fn copy(
        &self,
        original: &Attempt<Vec<Keys>>,
        disguise: Disguise,
        random: &mut Stream,
    ) -> Option<UnverifiedLog> {
        match disguise {
            Disguise::Padding => self.edited(original, random, pad),
            Disguise::Reordering => self.edited(original, random, |pair, _| {
                pair.swap(0, 1);
                pair[0] != pair[1]
            }),
            Disguise::Ending => {
                let kept = original.play.len() * (70 + random.below(21) as usize) / 100;
                Some(self.fly(&original.play[..kept], 25, random).log)
            }
            Disguise::LastingChange => (0..TRIES).find_map(|_| {
                let mut held = original.play.clone();
                let at = random.below(held.len() as u32) as usize / 3;
                held[at] ^= LEFT;
                let copy = self.fly(&held, 0, random);
                (copy.score == original.score).then_some(copy.log)
            }),
        }
    }
}

/// In two ticks without left or right, holds both at once, or one and then the other.
fn pad(pair: &mut [Keys], random: &mut Stream) -> bool {
    if (pair[0] | pair[1]) & (LEFT | RIGHT) != 0 {
        return false;
    }
    pair[0] |= LEFT;
    pair[random.below(2) as usize] |= RIGHT;
    true
}

fn keys(inputs: &Inputs) -> Keys {
    (0..).zip(KEYS).map(|(bit, key)| Keys::from(inputs.is_held(key)) << bit).sum()
}

fn inputs(keys: Keys) -> Inputs {
    let press = |inputs: Inputs, (bit, key)| inputs.with_button(key, keys >> bit & 1 == 1);
    (0_u8..).zip(KEYS).fold(Inputs::resting(Comets::INPUTS), press)
}
