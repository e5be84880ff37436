//! Finds buttons of a real-time game that are pressed faster, or more evenly, than a hand can.

use reprise_core::log::{Action, UnverifiedLog};
use reprise_core::{Ruleset, catch_panic};
use serde_json::json;

use super::finding::Finding;
use super::stretch::{self, Input, Stretch};

/// A button is too fast if it has this many presses in every second, for [`FAST_SECONDS`] in a row.
const FAST_PRESSES: usize = 25;
const FAST_SECONDS: usize = 10;
/// A button is too even if this many presses in a row come at exactly equal intervals.
const EVEN_PRESSES: usize = 100;
/// Equal intervals count only if they were timed to at least this many parts of a second. A coarser
/// clock rounds a steady hand's intervals to the same number.
const LEAST_CLOCK_RATE: u64 = 50;

/// The seats of a verified real-time log whose buttons have timing that no person has. A seat has
/// at most one finding. Axes are never judged, since a pointer moves at every tick in honest play.
///
/// Any other game has no findings. This plays only the first event, and never panics.
pub fn inhuman_inputs(log: &UnverifiedLog, ruleset: &Ruleset) -> Vec<Finding> {
    let Some(tick_rate) = ruleset.tick_rate() else { return Vec::new() };
    catch_panic(|| findings(log, ruleset, tick_rate.into())).unwrap_or_default()
}

fn findings(log: &UnverifiedLog, ruleset: &Ruleset, tick_rate: u64) -> Vec<Finding> {
    let mut buttons = stretch::declared_inputs(log, ruleset);
    buttons.retain(|input| input.is_button);
    let stretches = Vec::from_iter(log.events.iter().map_while(|event| match &event.action {
        Action::Command { command, .. } => Stretch::read(command, ruleset),
        Action::Forfeit(_) => None,
    }));
    let of_seat = |seat| {
        buttons.iter().find_map(|button| {
            let presses = presses(&stretches, seat, button);
            too_fast(seat, &presses, tick_rate).or_else(|| too_even(seat, &presses, tick_rate))
        })
    };
    (0..=u8::MAX).take(log.header.players.len()).filter_map(of_seat).collect()
}

/// The ticks at which a button went down and came up again.
struct Press {
    down: u64,
    up: u64,
}

/// A button's presses in the whole run. One that is held from a stretch into the next is one press.
fn presses(stretches: &[Stretch], seat: u8, button: &Input) -> Vec<Press> {
    let mut presses = Vec::new();
    let mut held_since = None;
    let mut start = 0;
    for stretch in stretches {
        for level in stretch.levels(seat.into(), button) {
            let tick = start + u64::from(level.offset);
            if level.value != 0 {
                held_since.get_or_insert(tick);
            } else if let Some(down) = held_since.take() {
                presses.push(Press { down, up: tick });
            }
        }
        start += u64::from(stretch.ticks);
    }
    presses
}

fn too_fast(seat: u8, presses: &[Press], tick_rate: u64) -> Option<Finding> {
    let second = |press: &Press| press.down / tick_rate;
    let fast_seconds: Vec<&[Press]> = presses
        .chunk_by(|earlier, later| second(earlier) == second(later))
        .filter(|presses| presses.len() >= FAST_PRESSES)
        .collect();
    let longest = fast_seconds
        .chunk_by(|earlier, later| second(&earlier[0]) + 1 == second(&later[0]))
        .max_by_key(|series| series.len())?;
    let seconds = longest.len();
    let rate = longest.iter().map(|presses| presses.len()).sum::<usize>() / seconds;
    (seconds >= FAST_SECONDS).then(|| Finding {
        seat,
        summary: format!(
            "The player pressed one button {rate} times a second for {seconds} seconds."
        ),
        figures: json!({"presses_per_second": rate, "seconds": seconds}),
    })
}

fn too_even(seat: u8, presses: &[Press], tick_rate: u64) -> Option<Finding> {
    let interval = |pair: &[Press]| pair[1].down - pair[0].down;
    // A slow client reads its buttons once in several ticks, and then every length that it records
    // is a multiple of that step.
    let is_finely_timed = |series: &&[&[Press]]| {
        let holds = series.iter().map(|pair| pair[0].up - pair[0].down);
        let step = holds.fold(interval(series[0]), greatest_common_divisor);
        step * LEAST_CLOCK_RATE <= tick_rate
    };
    let pairs: Vec<&[Press]> = presses.windows(2).collect();
    let longest = pairs
        .chunk_by(|earlier, later| interval(earlier) == interval(later))
        .filter(is_finely_timed)
        .max_by_key(|series| series.len())?;
    let count = longest.len() + 1;
    let ticks = interval(longest[0]);
    (count >= EVEN_PRESSES).then(|| Finding {
        seat,
        summary: format!(
            "The player pressed one button {count} times in a row, exactly {ticks} ticks apart."
        ),
        figures: json!({"presses": count, "interval_ticks": ticks, "tick_rate": tick_rate}),
    })
}

fn greatest_common_divisor(left: u64, right: u64) -> u64 {
    if right == 0 { left } else { greatest_common_divisor(right, left % right) }
}
