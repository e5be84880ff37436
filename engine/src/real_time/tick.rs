//! What the rules can use while they play one tick.

use crate::{Draw, Stream};

/// The tick that is being played: its number, its random numbers, and where its effects go.
#[derive(Debug)]
pub struct Tick<E> {
    pub(super) number: u32,
    random: Stream,
    /// What has happened in this tick, in order. It is `None` if nobody listens.
    reports: Option<Vec<Report<E>>>,
}

#[derive(Debug)]
pub(super) enum Report<E> {
    Effect(E),
    Draw(Draw),
}

impl<E> Tick<E> {
    /// One value serves all the ticks of a stretch, which share a random stream.
    pub(super) fn new(random: Stream, is_listening: bool) -> Self {
        Self { number: 0, random, reports: is_listening.then(Vec::new) }
    }

    /// The tick's number in the run, from 1.
    pub fn number(&self) -> u32 {
        self.number
    }

    /// Reports something that has happened.
    #[inline]
    pub fn emit(&mut self, effect: E) {
        if let Some(reports) = &mut self.reports {
            reports.push(Report::Effect(effect));
        }
    }

    /// An unbiased number below `bound`, which a trace shows under `name`. A bound of 0 gives 0.
    #[inline]
    pub fn roll(&mut self, name: &'static str, bound: u32) -> u32 {
        let value = self.random.below(bound);
        if let Some(reports) = &mut self.reports {
            reports.push(Report::Draw(Draw::new(name, bound, value)));
        }
        value
    }

    /// A number from 0 up to but not including 1, in steps of 2^-31.
    #[inline]
    pub fn fraction(&mut self, name: &'static str) -> f64 {
        const STEPS: u32 = 1 << 31;
        f64::from(self.roll(name, STEPS)) / f64::from(STEPS)
    }

    pub(super) fn take_reports(&mut self) -> impl Iterator<Item = Report<E>> {
        self.reports.iter_mut().flat_map(|reports| reports.drain(..))
    }
}
