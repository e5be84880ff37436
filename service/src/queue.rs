//! The players who wait for an opponent. It is only in memory: they ask again each second, which fills it again
//! after a restart.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::caller::Pass;

/// A player who has not asked for this long has left.
const SILENCE_MS: u64 = 5000;
/// How far apart two ratings may be at once, and how much further for each second that either player has waited.
const FIRST_GAP: u64 = 100;
const GAP_PER_SECOND: u64 = 25;

struct Waiting {
    pass: Pass,
    rating: i64,
    /// When they came, and when they last asked, in Unix milliseconds.
    since: u64,
    asked_at: u64,
}

/// Those who wait, by game, in the order that they came. Players of near ratings are paired at once, so each list is short.
#[derive(Default)]
pub(crate) struct Queue(Mutex<HashMap<String, Vec<Waiting>>>);

impl Queue {
    /// Puts a player in the queue or keeps them there. It returns the nearest player by rating who is near enough.
    pub(crate) fn enter(&self, pass: &Pass, rating: i64, now: u64) -> Option<Pass> {
        let mut games = self.games();
        let waiting = games.entry(pass.ruleset.clone()).or_default();
        waiting.retain(|it| now.saturating_sub(it.asked_at) < SILENCE_MS);
        let place = waiting.iter().position(|it| it.pass.player == pass.player);
        let since = place.map_or(now, |place| waiting[place].since);
        let entry = Waiting { pass: pass.clone(), rating, since, asked_at: now };
        match place {
            Some(place) => waiting[place] = entry,
            None => waiting.push(entry),
        }

        let gap = |other: &Waiting| other.rating.abs_diff(rating);
        let is_near = |other: &Waiting| {
            let seconds = now.saturating_sub(since.min(other.since)) / 1000;
            gap(other) <= FIRST_GAP + GAP_PER_SECOND * seconds
        };
        let others =
            waiting.iter().filter(|other| other.pass.player != pass.player && is_near(other));
        others.min_by_key(|other| gap(other)).map(|other| other.pass.clone())
    }

    pub(crate) fn has(&self, pass: &Pass) -> bool {
        let games = self.games();
        games.get(&pass.ruleset).into_iter().flatten().any(|it| it.pass.player == pass.player)
    }

    pub(crate) fn leave(&self, pass: &Pass) {
        if let Some(waiting) = self.games().get_mut(&pass.ruleset) {
            waiting.retain(|it| it.pass.player != pass.player);
        }
    }

    fn games(&self) -> MutexGuard<'_, HashMap<String, Vec<Waiting>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
