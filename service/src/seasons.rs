//! The seasons of a game's ladders. A run counts in the season in which it ends.

use reprise_journal::{End, Journal};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::keys;

/// A season after the first. It is a stored format.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Start {
    /// In Unix milliseconds.
    pub(crate) time: u64,
    /// How much of each rating's distance from 1000 it takes over from the season before.
    pub(crate) keep_percent: u8,
}

/// The start of each season of a game, from the second on.
pub(crate) struct Seasons(pub(crate) Vec<Start>);

impl Seasons {
    pub(crate) fn of(journal: &Journal, ruleset: &str) -> Result<Self> {
        let [low, high] = [0, u32::MAX].map(|season| keys::season(ruleset, season));
        let notes = journal.notes(&*low..=&*high, End::Low, usize::MAX)?;
        notes.iter().map(|(_, start)| keys::decode(start)).collect::<Result<_>>().map(Self)
    }

    /// The number of the present season, from 1.
    pub(crate) fn current(&self) -> u32 {
        self.0.len() as u32 + 1
    }

    pub(crate) fn start(&self, season: u32) -> Option<Start> {
        self.0.get((season as usize).checked_sub(2)?).copied()
    }

    pub(crate) fn keep_percent(&self, season: u32) -> u8 {
        self.start(season).map_or(0, |start| start.keep_percent)
    }
}
