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
/// Play is in slow motion where it takes over this percentage of its game time.
const SLOW_PERCENT: i64 = 125;
/// With fewer heads than this, a few pauses would look like slow motion.
const HEADS_TO_JUDGE_SPEED: usize = 8;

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
        kept.push(Mark { game: 0, wall: 0 });
        kept.reverse();
        Self(kept)
    }

    fn end(&self) -> Mark {
        self.0[self.0.len() - 1]
    }

    /// The game time and the wall time from each mark to the next.
    fn steps(&self) -> impl Iterator<Item = Mark> {
        let step = |pair: &[Mark]| Mark {
            game: pair[1].game - pair[0].game,
            wall: pair[1].wall - pair[0].wall,
        };
        self.0.windows(2).map(step)
    }

    pub(crate) fn pace(&self, has_ticks: bool) -> Pace {
        let longest_gap = self.steps().map(|step| step.wall).max().unwrap_or(0);
        Pace {
            game_ms: has_ticks.then_some(self.end().game as u64),
            wall_ms: self.end().wall as u64,
            longest_gap_ms: longest_gap as u64,
        }
    }

    pub(crate) fn check(&self, demand: Demand) -> Result<(), Breach> {
        let breach = |code, message| Err(Breach { code, message });
        let outage = i64::from(demand.outage_seconds) * 1000;
        let Mark { game, wall } = self.end();

        if let Some(lead) = self.greatest_lead(outage).filter(|&lead| lead > STRETCH) {
            return breach(
                "too_fast",
                format!("the game ran {} s ahead of what the clock allows", seconds(lead)),
            );
        }
        let unposted = self.steps().map(|step| step.game).max().unwrap_or(0);
        if unposted > outage + 2 * STRETCH {
            let message = format!(
                "no head was posted for {} s of play, and an outage may last {} s",
                seconds(unposted),
                demand.outage_seconds
            );
            return breach("progress_missing", message);
        }
        // The last head may have waited for an outage to end.
        let allowed = i64::from(demand.pause_seconds) * 1000 + outage + STRETCH + game / DRIFT;
        if wall - game > allowed {
            let message = format!(
                "{} s of play took {} s, and pauses may take {} s",
                seconds(game),
                seconds(wall),
                demand.pause_seconds
            );
            return breach("too_slow", message);
        }
        // A pause slows one step, and so does a late head, while slow motion slows most of them.
        let slow = self.steps().filter(|step| step.wall * 100 > step.game * SLOW_PERCENT).count();
        let steps = self.0.len() - 1;
        if steps >= HEADS_TO_JUDGE_SPEED && slow * 4 > steps * 3 {
            return breach(
                "too_slow",
                format!(
                    "{} s of play took {} s, mostly in slow motion",
                    seconds(game),
                    seconds(wall)
                ),
            );
        }
        Ok(())
    }

    /// The most by which game time outran the clock since some earlier mark. That mark may have been held up by an
    /// `outage`, unless it is the ticket's issue.
    fn greatest_lead(&self, outage: i64) -> Option<i64> {
        let lag = |mark: &Mark| mark.wall + mark.game / DRIFT - mark.game;
        let mut least_allowed = 0;
        let lead = |mark: &Mark| {
            let lead = least_allowed - lag(mark);
            least_allowed = least_allowed.max(lag(mark) - outage);
            lead
        };
        self.0.iter().map(lead).max()
    }
}

fn seconds(milliseconds: i64) -> String {
    format!("{}.{}", milliseconds / 1000, milliseconds % 1000 / 100)
}
