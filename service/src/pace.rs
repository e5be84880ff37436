//! Compares a paced ticket's game time with the times at which its heads were posted. `docs/real-time.md` has
//! the rules in words. All times here are milliseconds from the ticket's issue.

use reprise_core::limits::STRETCH_SECONDS;
use reprise_verifier::Pace;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A head is posted at the end of a stretch, so every comparison may be off by one.
const STRETCH: i64 = STRETCH_SECONDS as i64 * 1000;
/// A client's clock, or its loop, may be off by one part in this many.
const DRIFT: i64 = 50;
/// A stretch was played offline if its head came later than this. An ordinary connection is quicker.
const OFFLINE_AFTER: i64 = 3000;
/// Beyond one outage, one part in this many of a game may be played offline.
const OFFLINE_PART: i64 = 4;
/// A log of more stretches than this must have a head before its last.
const STRETCHES_WITHOUT_HEAD: usize = 4;
/// A player may lose time this often, and once more for each `GAME_FOR_A_PAUSE`.
const PAUSES: i64 = 4;
const GAME_FOR_A_PAUSE: i64 = 30_000;

/// The pace that a challenge demands. It is a stored format.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Demand {
    /// How long a player may pause in all, counting the wait before they begin. The default is 60.
    pause_seconds: u32,
    /// For how long at a time they may play on without reaching the service. The default is 15.
    outage_seconds: u32,
}

impl Default for Demand {
    fn default() -> Self {
        Self { pause_seconds: 60, outage_seconds: 15 }
    }
}

/// A point of the log, and when the service first knew that it had been played.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Mark {
    pub(crate) game: i64,
    pub(crate) wall: i64,
    /// When the service that took note of it had started. That is negative if it was before the ticket's issue.
    pub(crate) service_started: i64,
}

/// The end of a stretch, and by how much the first head that covers it came later than the game's own time.
#[derive(Clone, Copy)]
struct Stretch {
    game: i64,
    lag: i64,
}

/// Why a log does not keep the pace.
#[derive(Debug)]
pub(crate) struct Breach {
    pub(crate) code: &'static str,
    pub(crate) message: String,
}

/// The marks of a whole log, from its start.
pub(crate) struct Timeline(Vec<Mark>);

impl Timeline {
    /// `marks` are in the log's order, and the last is its end. A head commits to all before it, so one that came
    /// after a later head tells nothing, and is left out.
    pub(crate) fn new(marks: Vec<Mark>) -> Self {
        let mut kept: Vec<Mark> = Vec::new();
        for mark in marks.into_iter().rev() {
            if kept.last().is_none_or(|later| mark.wall <= later.wall) {
                kept.push(mark);
            }
        }
        kept.push(Mark { game: 0, wall: 0, service_started: 0 });
        kept.reverse();
        Self(kept)
    }

    fn end(&self) -> Mark {
        self.0[self.0.len() - 1]
    }

    pub(crate) fn pace(&self, has_ticks: bool) -> Pace {
        let longest_gap =
            self.0.windows(2).map(|pair| pair[1].wall - pair[0].wall).max().unwrap_or(0);
        Pace {
            game_ms: has_ticks.then_some(self.end().game as u64),
            wall_ms: self.end().wall as u64,
            longest_gap_ms: longest_gap as u64,
        }
    }

    /// The client chooses which heads to post, so the rules look at every stretch instead. Where the service was
    /// down between two marks, the stretches count as posted on time, and the downtime as no time at all.
    fn stretches(&self) -> Vec<Stretch> {
        let mut stretches = Vec::new();
        let mut excused = 0;
        for pair in self.0.windows(2) {
            let [from, to] = [pair[0], pair[1]];
            let was_down = to.service_started > from.wall;
            if was_down {
                let lost = (to.wall - from.wall) - (to.game - from.game);
                excused += lost.min(to.service_started - from.wall).max(0);
            }
            let earlier = (from.game + STRETCH..to.game).step_by(STRETCH as usize);
            stretches.extend(earlier.chain([to.game]).map(|game| {
                let covered = if was_down { to.game } else { game };
                Stretch { game, lag: to.wall - excused - covered }
            }));
        }
        stretches
    }

    pub(crate) fn check(&self, demand: Demand) -> Result<(), Breach> {
        let breach = |code, message| Err(Breach { code, message });
        let outage = i64::from(demand.outage_seconds) * 1000;
        let Mark { game, wall, service_started } = self.end();
        let stretches = self.stretches();
        let took = format!("{} s of play took {} s", seconds(game), seconds(wall));

        let lead =
            stretches.iter().map(|stretch| -stretch.lag - stretch.game / DRIFT).max().unwrap_or(0);
        if lead > STRETCH {
            return breach(
                "too_fast",
                format!("the game ran {} s ahead of the clock", seconds(lead)),
            );
        }
        if self.0.len() == 2 && stretches.len() > STRETCHES_WITHOUT_HEAD && service_started <= 0 {
            return breach(
                "progress_missing",
                "no head was posted before the log's end".to_owned(),
            );
        }

        let lost = time_lost(&stretches);
        let delays = || stretches.iter().zip(&lost).map(|(stretch, lost)| stretch.lag - lost);
        let longest = delays().max().unwrap_or(0);
        if longest > outage + STRETCH {
            let message = format!(
                "some play was posted {} s late, and an outage may last {} s",
                seconds(longest),
                demand.outage_seconds
            );
            return breach("progress_missing", message);
        }
        let offline = delays().filter(|&delay| delay > OFFLINE_AFTER).count() as i64 * STRETCH;
        if offline > outage + game / OFFLINE_PART {
            return breach(
                "progress_missing",
                format!("{} s of {} s were played offline", seconds(offline), seconds(game)),
            );
        }

        // The last head may have waited for an outage to end.
        let allowed = i64::from(demand.pause_seconds) * 1000 + outage + STRETCH + game / DRIFT;
        if lost.last().is_some_and(|&lost| lost > allowed) {
            return breach(
                "too_slow",
                format!("{took}, and pauses may take {} s", demand.pause_seconds),
            );
        }
        let pauses = count_pauses(&stretches, &lost);
        if pauses > PAUSES + game / GAME_FOR_A_PAUSE {
            return breach("too_slow", format!("{took}, in slow motion or with {pauses} pauses"));
        }
        Ok(())
    }
}

/// For each stretch, the most time that the player can have lost by then. Lost time is never made up, so that is
/// the least lag of any later stretch, but for drift. The rest of a stretch's lag is the delay of its head.
fn time_lost(stretches: &[Stretch]) -> Vec<i64> {
    let mut least = i64::MAX;
    let lost_by = |stretch: &Stretch| {
        let drift = stretch.game / DRIFT;
        least = least.min(stretch.lag + drift);
        least - drift
    };
    let mut lost: Vec<i64> = stretches.iter().rev().map(lost_by).collect();
    lost.reverse();
    lost
}

/// How often the player has lost a stretch's worth of time, or more at once. A pause does that once, however long
/// it is, and slow motion does it again and again.
fn count_pauses(stretches: &[Stretch], lost: &[i64]) -> i64 {
    let mut pauses = 0;
    let mut lost_before = 0;
    for (stretch, lost) in stretches.iter().zip(lost) {
        let lost = lost - stretch.game / DRIFT;
        if lost - lost_before >= STRETCH {
            pauses += 1;
            lost_before = lost;
        }
        lost_before = lost_before.min(lost);
    }
    pauses
}

fn seconds(milliseconds: i64) -> String {
    format!("{}.{}", milliseconds / 1000, milliseconds % 1000 / 100)
}
