//! A moment of a run: after an event, or after one of its effects.

use std::fmt;
use std::str::FromStr;

/// `N` is after event N, where 0 is the start. `N.E` is after its effect E, from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Moment {
    /// The event.
    pub event: u32,
    /// The effect, or `None` for the event's end.
    pub effect: Option<u32>,
}

/// Text that names no moment.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error(
    "expected an event such as 12, or an event and one of its effects, from 1, such as 12.40, or a tick such as t600"
)]
#[non_exhaustive]
pub struct BadMoment;

impl From<u32> for Moment {
    fn from(event: u32) -> Self {
        Self { event, effect: None }
    }
}

impl FromStr for Moment {
    type Err = BadMoment;

    fn from_str(text: &str) -> Result<Self, BadMoment> {
        let number = |text: &str| text.parse::<u32>().map_err(|_| BadMoment);
        match text.split_once('.') {
            None => number(text).map(Self::from),
            Some((event, effect)) => {
                let effect = Some(number(effect)?).filter(|&it| it > 0).ok_or(BadMoment)?;
                Ok(Self { event: number(event)?, effect: Some(effect) })
            }
        }
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.effect {
            Some(effect) => f.pad(&format!("{}.{effect}", self.event)),
            None => self.event.fmt(f),
        }
    }
}

/// What `--at` names: a [`Moment`], or in a real-time game the state after a tick, as in `t600`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Point {
    /// An event, or one of its effects.
    Moment(Moment),
    /// A tick, from 1. Tick 0 is the start.
    Tick(u32),
}

impl From<Moment> for Point {
    fn from(moment: Moment) -> Self {
        Self::Moment(moment)
    }
}

impl From<u32> for Point {
    fn from(event: u32) -> Self {
        Self::Moment(event.into())
    }
}

impl FromStr for Point {
    type Err = BadMoment;

    fn from_str(text: &str) -> Result<Self, BadMoment> {
        match text.strip_prefix(['t', 'T']) {
            Some(tick) => tick.parse().map(Self::Tick).map_err(|_| BadMoment),
            None => text.parse().map(Self::Moment),
        }
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Moment(moment) => moment.fmt(f),
            Self::Tick(tick) => f.pad(&format!("t{tick}")),
        }
    }
}
