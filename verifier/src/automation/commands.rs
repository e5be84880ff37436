//! Compares one command of a turn-based game with the bot's.

use std::collections::BTreeMap;

use reprise_core::Actor;

use super::agreement::Agreement;
use super::sampler::{OutOfTime, Sampler};

/// The bot is asked this many times, and again as often until its samples hold nothing new.
const BATCH: u32 = 16;
/// The most samples at one decision.
const SAMPLES: u32 = 64;
/// The bot's choice is clear if its samples hold at most this many different commands.
const LONGEST_SHORTLIST: usize = 12;
/// A real choice has this many legal commands for each one on the shortlist. A forced move often
/// has two others beside it, such as resigning and offering a draw.
const LEGAL_PER_LISTED: usize = 4;

/// How often each command is among the bot's samples.
type Shortlist = BTreeMap<Vec<u8>, u32>;

/// Counts the player's `command`, if the decision is one that counts.
pub(super) fn compare(
    command: &[u8],
    bot: &Sampler<'_>,
    agreement: &mut Agreement,
) -> Result<(), OutOfTime> {
    let shortlist = shortlist(bot, agreement)?;
    match shortlist.keys().next() {
        Some(first) => agreement.count(first, shortlist.contains_key(command)),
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
        *shortlist.entry(sample).or_default() += 1;
        if shortlist.len() > longest {
            return Ok(Shortlist::new());
        }
        // The share of commands that were seen once estimates how often the bot gives one that was not seen.
        let seen_once = shortlist.values().filter(|&&count| count == 1).count();
        if samples % BATCH == 0 && seen_once <= usize::from(samples == SAMPLES) {
            return Ok(shortlist);
        }
    }
    Ok(Shortlist::new())
}
