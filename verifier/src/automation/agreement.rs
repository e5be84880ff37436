//! Counts how often one seat did what the bot does, and says when that is enough to judge.

use std::collections::BTreeMap;

use serde_json::json;

use super::finding::Finding;

/// The lead at which a seat is flagged: this many agreements, if it never disagreed.
const FLAGGED_LEAD: i32 = 20;
/// The agreements that one disagreement cancels. A flagged seat therefore agrees over 90% of the time.
const DISAGREEMENT_COST: i32 = 9;
/// The lead at which more agreement would add only cost.
const CERTAIN_LEAD: i32 = 60;
/// The lead at which a seat has plainly disagreed. It takes at least four disagreements.
const CLEARED_LEAD: i32 = -30;
/// The most decisions that are counted for a seat whose lead reaches neither end.
const MOST_DECISIONS: i32 = 200;
/// A seat is given up on after this many events in a row with no decision that counts, as in a game
/// whose bot is uniformly random.
const MOST_SKIPPED: u32 = 40;
/// How often the same choice of the bot counts. Ending each turn with the same command, or repeating
/// a position, is one habit and not many decisions.
const MOST_REPEATS: u32 = 5;

/// One seat's decisions in a run, of those at which the bot's choice is clear.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Counts {
    /// How often the seat did what the bot does.
    pub agreed: u16,
    /// How often it did not.
    pub disagreed: u16,
}

impl Counts {
    /// The finding, if these are enough to show that `seat` follows the bot.
    pub fn finding(self, seat: u8) -> Option<Finding> {
        let (agreed, decisions) = (self.agreed, self.decisions());
        (self.lead() >= FLAGGED_LEAD).then(|| Finding {
            seat,
            summary: format!(
                "The player matched the game's own bot in {agreed} of {decisions} decisions."
            ),
            figures: json!({"decisions": decisions, "agreed": agreed}),
        })
    }

    pub(super) fn decisions(self) -> i32 {
        i32::from(self.agreed) + i32::from(self.disagreed)
    }

    pub(super) fn lead(self) -> i32 {
        i32::from(self.agreed) - DISAGREEMENT_COST * i32::from(self.disagreed)
    }
}

/// A seat's counts so far, and what decides whether the next decision counts.
#[derive(Default)]
pub(super) struct Agreement {
    pub(super) counts: Counts,
    skipped_in_a_row: u32,
    repeats: BTreeMap<Vec<u8>, u32>,
}

impl Agreement {
    /// Whether the seat's later decisions are still worth the bot's time.
    pub(super) fn is_open(&self) -> bool {
        CLEARED_LEAD < self.counts.lead()
            && self.counts.lead() < CERTAIN_LEAD
            && self.counts.decisions() < MOST_DECISIONS
            && self.skipped_in_a_row < MOST_SKIPPED
    }

    /// Whether this choice of the bot has been counted as often as it may be.
    pub(super) fn is_habit(&self, choice: &[u8]) -> bool {
        self.repeats.get(choice).is_some_and(|&repeats| repeats >= MOST_REPEATS)
    }

    /// Counts a decision at which the bot makes `choice`.
    pub(super) fn count(&mut self, choice: &[u8], agrees: bool) {
        *self.repeats.entry(choice.to_vec()).or_default() += 1;
        self.counts.agreed += u16::from(agrees);
        self.counts.disagreed += u16::from(!agrees);
        self.skipped_in_a_row = 0;
    }

    /// Notes an event with no decision that counts.
    pub(super) fn skip(&mut self) {
        self.skipped_in_a_row += 1;
    }
}
