//! The signs that a program played a run, and the honest play that must not look like one.

#[path = "../../../examples/arcade-rust/src/comets/mod.rs"]
mod comets;
mod figures;
mod players;
mod toys;

use std::cell::Cell;

use reprise_core::log::UnverifiedLog;
use reprise_core::{Panic, Ruleset, Seed, Stream, real_time};
use reprise_verifier::automation::{Counts, Finding, Streak, following_bot, inhuman_inputs};
use serde_json::{Value, json};

use self::comets::Comets;
use self::players::{FULL_MINUTE, bot_at_ticks, partly_bot};
use self::toys::{Picks, Range};
use crate::REGISTRY;

fn seats(findings: &[Finding]) -> Vec<u8> {
    findings.iter().map(|finding| finding.seat).collect()
}

fn followers(log: &UnverifiedLog, ruleset: &Ruleset) -> Vec<u8> {
    seats(&following_bot(log, ruleset, &|| true))
}

/// The findings within a budget of so many calls, and how often the budget was asked.
fn within(budget: u32, log: &UnverifiedLog, ruleset: &Ruleset) -> (Vec<Finding>, u32) {
    let calls = Cell::new(0);
    let findings = following_bot(log, ruleset, &|| calls.replace(calls.get() + 1) < budget);
    (findings, calls.get())
}

fn picks(options: u32, bot: fn(u32, &mut Stream) -> u32) -> Ruleset {
    Ruleset::new(Picks { options, bot })
}

/// A game whose bot has one clear choice, and another at each pick.
fn counting() -> Ruleset {
    picks(300, |picks, _| picks)
}

#[test]
fn only_the_seat_that_follows_the_bot_is_flagged() {
    let ruleset = REGISTRY.latest("tactics").unwrap();
    let flagged =
        (0..8).flat_map(|index| followers(&partly_bot(ruleset, index, [50, 100]), ruleset));
    let flagged = Vec::from_iter(flagged);
    assert!(!flagged.is_empty() && !flagged.contains(&0), "{flagged:?}");
}

#[test]
fn a_player_who_agrees_half_of_the_time_is_not_flagged_in_any_game() {
    for ruleset in REGISTRY.iter() {
        for index in 0..4 {
            let log = partly_bot(ruleset, index, [50; 2]);
            assert_eq!(following_bot(&log, ruleset, &|| true), [], "{ruleset:?}, run {index}");
            assert_eq!(inhuman_inputs(&log, ruleset), []);
        }
    }
}

#[test]
fn sampling_stops_once_a_seat_has_plainly_agreed_or_disagreed() {
    let ruleset = counting();
    let (findings, _) = within(u32::MAX, &partly_bot(&ruleset, 0, [100; 2]), &ruleset);
    assert_eq!(findings[0].figures, json!({"decisions": 60, "agreed": 60}));
    let (findings, calls) = within(u32::MAX, &partly_bot(&ruleset, 0, [0; 2]), &ruleset);
    assert!(findings.is_empty() && calls <= 80, "{calls}");
}

#[test]
fn short_runs_add_up_until_the_player_goes_their_own_way() {
    let follows = Counts { agreed: 12, disagreed: 0 };
    let mut streak = Streak::default();
    let mut figures = |counts: Counts| streak.add(0, counts).map(|finding| finding.figures);
    assert_eq!([follows; 4].map(&mut figures), [None, None, None, None]);
    assert_eq!(figures(Counts { agreed: 6, disagreed: 6 }), None);
    assert_eq!([follows; 4].map(&mut figures), [None, None, None, None]);
    assert_eq!(figures(follows), Some(json!({"runs": 5, "decisions": 60, "agreed": 60})));
    assert_eq!(figures(follows), None);
}

#[test]
fn a_uniformly_random_bot_accuses_nobody_and_is_given_up_on() {
    let ruleset = picks(4, |_, random| random.below(4));
    for index in 0..50 {
        let (findings, calls) = within(u32::MAX, &partly_bot(&ruleset, index, [100; 2]), &ruleset);
        assert!(findings.is_empty() && calls < 210, "run {index}: {calls}");
    }
    let (log, ruleset) = Range::<60>(None).played(|_| false);
    let (findings, calls) = within(u32::MAX, &log, &ruleset);
    assert!(findings.is_empty() && calls < 70, "{calls}");
}

#[test]
fn few_options_and_repeated_commands_are_not_decisions() {
    for ruleset in [picks(3, |picks, _| picks), picks(50, |picks, _| picks % 3)] {
        assert_eq!(following_bot(&partly_bot(&ruleset, 0, [100; 2]), &ruleset, &|| true), []);
    }
}

#[test]
fn a_spent_budget_ends_the_work_and_what_was_counted_is_judged() {
    let ruleset = counting();
    let log = partly_bot(&ruleset, 0, [100; 2]);
    for budget in [0, 1, 2, 100] {
        assert_eq!(within(budget, &log, &ruleset), (Vec::new(), budget + 1));
    }
    assert_eq!(within(460, &log, &ruleset).0[0].figures, json!({"decisions": 25, "agreed": 25}));
}

#[test]
fn a_fault_in_the_bot_ends_the_work_without_a_panic() {
    let log = partly_bot(&counting(), 0, [100; 2]);
    let fails_at_once = picks(300, |_, _| Panic::new("out_of_fuel", "as asked").raise());
    assert_eq!(following_bot(&log, &fails_at_once, &|| true), []);
    let fails_later = picks(300, |picks, _| if picks < 30 { picks } else { panic!("as asked") });
    assert_eq!(followers(&log, &fails_later), [0]);
}

#[test]
fn a_log_of_another_game_has_no_findings() {
    let log = partly_bot(&counting(), 0, [100; 2]);
    let ruleset = real_time::ruleset(Comets);
    assert_eq!(following_bot(&log, &ruleset, &|| true), []);
    assert_eq!(inhuman_inputs(&log, &ruleset), []);
}

#[test]
fn a_real_time_bot_is_found_whether_it_gives_ticks_or_stretches() {
    let ruleset = real_time::ruleset(Comets);
    let flagged = |play: &dyn Fn(u32) -> UnverifiedLog| {
        (FULL_MINUTE..FULL_MINUTE + 10)
            .filter(|&index| followers(&play(index), &ruleset) == [0])
            .count()
    };
    assert!(flagged(&|index| bot_at_ticks(index, 100)) >= 7);
    assert!(flagged(&|index| partly_bot(&ruleset, index, [100; 2])) >= 7);
    assert_eq!(flagged(&|index| bot_at_ticks(index, 50)), 0);
}

#[test]
fn a_real_time_seat_must_match_changes_to_the_tick_at_a_high_tick_rate() {
    let check = |(log, ruleset): (UnverifiedLog, Ruleset)| followers(&log, &ruleset);
    let pulse = |tick| tick % 23 < 9;
    assert_eq!(check(Range::<60>(Some(pulse)).played(pulse)), [1]);
    assert!(check(Range::<60>(Some(pulse)).played(|tick| pulse(tick + 1))).is_empty());
    assert!(check(Range::<20>(Some(pulse)).played(pulse)).is_empty());
    assert!(check(Range::<60>(Some(|_| true)).played(|_| true)).is_empty());
}

/// The figures of the seat that fires, or null. The pointer's seat must never have a finding.
#[track_caller]
fn firing<const RATE: u32>(fires: impl FnMut(u32) -> bool) -> Value {
    let (log, ruleset) = Range::<RATE>(None).played(fires);
    let findings = inhuman_inputs(&log, &ruleset);
    assert!(!seats(&findings).contains(&0));
    findings.first().map_or(Value::Null, |finding| finding.figures.clone())
}

#[test]
fn a_button_is_too_fast_only_if_it_stays_so() {
    assert_eq!(
        firing::<60>(|tick| tick % 2 == 0 && tick < 600),
        json!({"presses_per_second": 30, "seconds": 10})
    );
    let bursts = |tick| tick % 2 == 0 && tick % 240 < 180;
    assert_eq!(firing::<60>(bursts), Value::Null);
}

#[test]
fn a_long_series_of_equal_intervals_is_found_across_stretches() {
    let series = |presses: u32| firing::<60>(|tick| tick % 7 < 3 && tick < 7 * presses);
    assert_eq!(series(100), json!({"presses": 100, "interval_ticks": 7, "tick_rate": 60}));
    assert_eq!(series(99), Value::Null);
}

#[test]
fn a_coarse_clock_makes_no_hand_inhuman() {
    assert_eq!(firing::<10>(|tick| tick % 2 == 0), Value::Null);
    assert_eq!(firing::<30>(|tick| tick % 5 == 0), Value::Null);
    let at_ten_frames_a_second = |tick| tick / 6 % 2 == 0;
    assert_eq!(firing::<60>(at_ten_frames_a_second), Value::Null);
}

#[test]
fn a_hand_that_keeps_a_beat_to_within_12_milliseconds_is_not_flagged() {
    for index in 0..50 {
        let mut random = Seed([5; 32]).stream("hand", index);
        // The beat is every 12 ticks, and falls in the middle of a tick, where it is easiest to keep.
        let downs = Vec::from_iter(
            (1..200).map(|beat| (200 * beat + 8 - 12 + random.below(25)) * 60 / 1000),
        );
        let fires = |tick| downs.iter().any(|&down| (down..down + 5).contains(&tick));
        assert_eq!(firing::<60>(fires), Value::Null, "hand {index}");
    }
}
