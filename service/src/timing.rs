//! Finds command timing that no person has. `docs/automation.md` has the rules in words.

use reprise_verifier::Pace;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::flag::Finding;

/// Fewer commands say too little.
const FEWEST_COMMANDS: u32 = 20;
/// A person needs longer than this to react once. It is compared with the mean, so that a client may send several
/// commands at once after its player has thought.
const QUICKEST_MEAN_MS: u64 = 150;
const LEAST_DEVIATION_MS: f64 = 15.0;
/// A real-time game may be this much longer than one and a half times the time that it took.
const LEAD_MS: u64 = 5000;

/// How long a refereed run has waited for each of one player's commands.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Timing {
    commands: u32,
    total_ms: u64,
    sum_of_squares: u64,
}

impl Timing {
    /// Takes note of a command, given how long the run has waited for its player in all.
    pub(crate) fn add_command(&mut self, waited: u64) {
        let time = waited.saturating_sub(self.total_ms);
        self.commands += 1;
        self.total_ms = waited;
        self.sum_of_squares = self.sum_of_squares.saturating_add(time.saturating_mul(time));
    }

    pub(crate) fn check(self) -> Option<Finding> {
        let Self { commands, total_ms, sum_of_squares } = self;
        let mean = total_ms as f64 / f64::from(commands);
        let deviation = (sum_of_squares as f64 / f64::from(commands) - mean * mean).max(0.0).sqrt();
        let too_steady = || {
            let [mean, deviation] = [mean, deviation].map(|ms| ms.round() as u64);
            Finding {
                summary: format!(
                    "{commands} commands each took {mean} ms, give or take {deviation}."
                ),
                figures: json!({"commands": commands, "mean_ms": mean, "deviation_ms": deviation}),
            }
        };
        let is_steady = commands >= FEWEST_COMMANDS && deviation < LEAST_DEVIATION_MS;
        too_quick(commands, total_ms).or_else(|| is_steady.then(too_steady))
    }
}

fn too_quick(commands: u32, total_ms: u64) -> Option<Finding> {
    let mean = total_ms.checked_div(commands.into())?;
    (commands >= FEWEST_COMMANDS && mean < QUICKEST_MEAN_MS).then(|| Finding {
        summary: format!("{commands} commands took {mean} ms each on average."),
        figures: json!({"commands": commands, "mean_ms": mean}),
    })
}

/// The same for a paced ticket, of which only the whole time is known.
pub(crate) fn check_pace(pace: Pace, commands: u32) -> Option<Finding> {
    let Pace { game_ms, wall_ms, .. } = pace;
    let Some(game_ms) = game_ms else { return too_quick(commands, wall_ms) };
    (game_ms > wall_ms * 3 / 2 + LEAD_MS).then(|| Finding {
        summary: format!("{} s of play took {} s.", game_ms / 1000, wall_ms / 1000),
        figures: json!({"game_ms": game_ms, "wall_ms": wall_ms}),
    })
}
