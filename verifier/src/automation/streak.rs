//! Adds up one player's runs, since a short run has too few decisions to show anything alone.

use serde_json::json;

use super::agreement::Counts;
use super::finding::Finding;

/// The lead at which a streak is flagged. It is higher than a single run's, since a player has many streaks.
const FLAGGED_LEAD: i32 = 60;

/// A player's latest runs of one game, back to where their agreement with the bot began.
#[derive(Debug, Clone, Copy, Default)]
pub struct Streak {
    runs: u32,
    counts: Counts,
}

impl Streak {
    /// Adds the player's next run, in which they had `seat`. A finding starts a new streak.
    pub fn add(&mut self, seat: u8, run: Counts) -> Option<Finding> {
        self.runs = self.runs.saturating_add(u32::from(run.decisions() > 0));
        self.counts.agreed = self.counts.agreed.saturating_add(run.agreed);
        self.counts.disagreed = self.counts.disagreed.saturating_add(run.disagreed);
        let Self { runs, counts } = *self;
        let finding = run.finding(seat).or_else(|| {
            let (agreed, decisions) = (counts.agreed, counts.decisions());
            (counts.lead() >= FLAGGED_LEAD).then(|| Finding {
                seat,
                summary: format!(
                    "In {runs} runs in a row, the player matched the game's own bot in {agreed} of \
                     {decisions} decisions."
                ),
                figures: json!({"runs": runs, "decisions": decisions, "agreed": agreed}),
            })
        });
        if finding.is_some() || counts.lead() <= 0 {
            *self = Self::default();
        }
        finding
    }
}
