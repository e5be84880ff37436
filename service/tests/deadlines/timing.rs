//! Flags for the timing of a refereed run's commands.

use std::time::Duration;

use serde_json::{Value, json};

use crate::Fixture;

/// Ann buys and sells a unit, with this many milliseconds before each command.
fn shop(fixture: &Fixture, duel: &str, times: impl IntoIterator<Item = u64>) {
    for (verb, time) in ["buy", "sell"].into_iter().cycle().zip(times) {
        fixture.clock.advance(Duration::from_millis(time));
        fixture.give(duel, 0, json!({verb: {"unit": "knight"}})).unwrap();
    }
}

/// The figures of the flag for a duel in which Ann takes these times, and one second to resign.
fn flagged(times: impl IntoIterator<Item = u64>) -> Option<Value> {
    let fixture = Fixture::new();
    let duel = fixture.open("duel", "refereed", &["ann", "bo"]);
    shop(&fixture, &duel, times);
    fixture.clock.advance(Duration::from_secs(1));
    fixture.give(&duel, 0, json!("resign")).unwrap();
    let mut flag = fixture.flags().pop()?;
    assert_eq!(json!([flag["reason"], flag["player"]]), json!(["timing", "ann"]));
    Some(flag["figures"].take())
}

#[test]
fn commands_that_are_too_quick_or_too_steady_are_flagged() {
    assert_eq!(flagged([0; 19]), Some(json!({"commands": 20, "mean_ms": 50})));
    assert_eq!(
        flagged([1000; 19]),
        Some(json!({"commands": 20, "mean_ms": 1000, "deviation_ms": 0}))
    );
}

#[test]
fn a_short_run_a_quick_person_and_a_client_that_sends_in_batches_are_not() {
    assert_eq!(flagged([0; 18]), None);
    assert_eq!(flagged([180, 260, 210, 400].repeat(10)), None);
    assert_eq!(flagged([5000, 0, 0, 0, 0, 0, 0, 0, 0, 0].repeat(4)), None);
}

#[test]
fn a_restart_loses_the_times_and_so_accuses_nobody() {
    let fixture = Fixture::new();
    let duel = fixture.open("duel", "refereed", &["ann", "bo"]);
    shop(&fixture, &duel, [900, 2500].repeat(15));
    let fixture = fixture.restart_after(Duration::ZERO);
    fixture.give(&duel, 0, json!("resign")).unwrap();
    assert!(fixture.flags().is_empty());
}
