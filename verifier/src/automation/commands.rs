//! Compares one command of a turn-based game with the bot's.

use std::collections::BTreeSet;

use reprise_core::Actor;

use super::agreement::Agreement;
use super::sampler::{OutOfTime, Sampler};

/// The most samples at one decision.
const SAMPLES: u32 = 20;
/// Sampling ends early once this many samples are all the same.
const UNANIMOUS_SAMPLES: u32 = 10;
/// The bot's choice is clear if its samples hold at most this many different commands.
const LONGEST_SHORTLIST: usize = 3;
/// A real choice has this many legal commands for each one on the shortlist. A forced move often
/// has two others beside it, such as resigning and offering a draw.
const LEGAL_PER_LISTED: usize = 4;

/// What a finding calls these decisions.
pub(super) const DECISIONS: &str = "decisions at which the bot has a clear choice";

/// The different commands among the bot's samples, encoded.
type Shortlist = BTreeSet<Vec<u8>>;

/// Counts the player's `command`, if the decision is one that counts.
pub(super) fn compare(
    command: &[u8],
    bot: &Sampler<'_>,
    agreement: &mut Agreement,
) -> Result<(), OutOfTime> {
    let shortlist = shortlist(bot, agreement)?;
    match shortlist.first() {
        Some(first) => agreement.count(first, shortlist.contains(command)),
        None => agreement.skip(),
    }
    Ok(())
}

/// The few commands that the bot chooses among. It is empty if the decision does not count.
///
/// This must not see the player's command. Sampling until the bot agrees would make any player
/// agree with a random bot.
fn shortlist(bot: &Sampler<'_>, agreement: &Agreement) -> Result<Shortlist, OutOfTime> {
    bot.budget.check()?;
    let legal = bot.run.legal(Actor::Player(bot.player)).len();
    let longest = LONGEST_SHORTLIST.min(legal / LEGAL_PER_LISTED);
    let mut shortlist = Shortlist::new();
    if longest == 0 {
        return Ok(shortlist);
    }
    for samples in 1..=SAMPLES {
        let Some(sample) = bot.sample(samples)?.filter(|sample| !agreement.is_habit(sample)) else {
            return Ok(Shortlist::new());
        };
        shortlist.insert(sample);
        if shortlist.len() > longest {
            return Ok(Shortlist::new());
        }
        if samples == UNANIMOUS_SAMPLES && shortlist.len() == 1 {
            break;
        }
    }
    Ok(shortlist)
}
