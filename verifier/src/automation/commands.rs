//! Compares one command of a turn-based game with the bot's.

use reprise_core::Actor;

use super::agreement::Agreement;
use super::sampler::{OutOfTime, Sampler};

/// The bot's choice is clear if this many samples are all the same.
const SAMPLES: u32 = 10;
/// The fewest legal commands that make a real choice. A forced move often has two others beside it,
/// such as resigning and offering a draw.
const FEWEST_LEGAL: usize = 4;

/// What a finding calls these decisions.
pub(super) const DECISIONS: &str = "decisions at which the bot has one clear choice";

/// Counts the player's `command`, if the decision is one that counts.
pub(super) fn compare(
    command: &[u8],
    bot: &Sampler<'_>,
    agreement: &mut Agreement,
) -> Result<(), OutOfTime> {
    match clear_choice(bot, agreement)? {
        Some(choice) => agreement.count(&choice, choice == command),
        None => agreement.skip(),
    }
    Ok(())
}

/// The bot's command, if it always gives the same one and has others to choose from.
///
/// This must not see the player's command. Sampling until the bot agrees would make any player
/// agree with a random bot.
fn clear_choice(bot: &Sampler<'_>, agreement: &Agreement) -> Result<Option<Vec<u8>>, OutOfTime> {
    let Some(choice) = bot.sample(0)?.filter(|choice| !agreement.is_habit(choice)) else {
        return Ok(None);
    };
    for index in 1..SAMPLES {
        if bot.sample(index)?.as_ref() != Some(&choice) {
            return Ok(None);
        }
    }
    bot.budget.check()?;
    let is_real_choice = bot.run.legal(Actor::Player(bot.player)).len() >= FEWEST_LEGAL;
    Ok(is_real_choice.then_some(choice))
}
