//! Replays a log, and compares each seat's decisions with those of the game's own bot.

use reprise_core::log::{Action, UnverifiedLog};
use reprise_core::{Actor, Replayer, Ruleset, catch_panic};

use super::agreement::{Agreement, Counts};
use super::finding::Finding;
use super::sampler::{Budget, OutOfTime, Sampler};
use super::{commands, plans, stretch};

/// The seats of a verified log that follow the game's own bot move for move.
///
/// `goes_on` is the time budget, and is asked between calls of the game's code. If it says no, or
/// the game's code fails, the seats are judged on their decisions so far. This never panics.
///
/// ```
/// use reprise_core::{Registry, Seed, simulate::Simulation};
/// use reprise_verifier::automation::following_bot;
///
/// let registry = Registry::builtin()?;
/// let ruleset = registry.latest("tactics")?;
/// let log = Simulation::new(ruleset, Seed([7; 32])).play(0)?.into();
/// for finding in following_bot(&log, ruleset, &|| true) {
///     println!("seat {}: {}", finding.seat, finding.summary);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn following_bot(
    log: &UnverifiedLog,
    ruleset: &Ruleset,
    goes_on: &dyn Fn() -> bool,
) -> Vec<Finding> {
    let seats = (0..=u8::MAX).zip(agreement_with_bot(log, ruleset, goes_on));
    seats.filter_map(|(seat, counts)| counts.finding(seat)).collect()
}

/// The counts that [`following_bot`] judges, by seat. A [`Streak`](super::Streak) adds them up over several runs.
pub fn agreement_with_bot(
    log: &UnverifiedLog,
    ruleset: &Ruleset,
    goes_on: &dyn Fn() -> bool,
) -> Vec<Counts> {
    if ruleset.tick_rate().is_some_and(|rate| rate < plans::LEAST_TICK_RATE) {
        return Vec::new();
    }
    let mut seats: Vec<_> = log.header.players.iter().map(|_| Agreement::default()).collect();
    // The game's code never runs while a count is being changed, so the counts outlast its panic.
    catch_panic(|| compare_events(log, ruleset, Budget(goes_on), &mut seats)).ok();
    seats.iter().map(|seat| seat.counts).collect()
}

fn compare_events(
    log: &UnverifiedLog,
    ruleset: &Ruleset,
    budget: Budget<'_>,
    seats: &mut [Agreement],
) -> Result<(), OutOfTime> {
    budget.check()?;
    let inputs = ruleset.tick_rate().map(|_| stretch::declared_inputs(log, ruleset));
    budget.check()?;
    let Ok(mut replayer) = Replayer::start(ruleset, log) else { return Ok(()) };
    while let Some(event) = replayer.next_event() {
        if let Action::Command { by: Actor::Player(player), ref command } = event.action {
            let bot = Sampler { run: replayer.run(), player, seed: &log.header.seed, budget };
            if let Some(inputs) = &inputs {
                plans::compare(command, &bot, ruleset, inputs, seats)?;
            } else if let Some(seat) = seats.get_mut(usize::from(player))
                && seat.is_open()
            {
                commands::compare(command, &bot, seat)?;
            }
        }
        budget.check()?;
        if !seats.iter().any(Agreement::is_open) || replayer.step().is_err() {
            break;
        }
    }
    Ok(())
}
