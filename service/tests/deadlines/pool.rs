//! Whose teams become opponents. The draws are the service's own, so each bound leaves chance about one in a million.

use std::collections::HashMap;

use reprise_service::requests::runs::{self, LogFile};
use reprise_service::requests::states::{self, Found};
use serde_json::{Value, json};

use crate::{Fixture, backend, parse};

/// A new refereed run, which the bot plays for so many battles or to its end.
fn play(fixture: &Fixture, player: &str, mut battles: u32) -> String {
    let run = fixture.open("autobattler", "refereed", &[player]);
    while battles > 0
        && let Some((seat, command)) = fixture.suggestion(&run)
    {
        battles -= u32::from(command == "fight");
        fixture.give(&run, seat, command).unwrap();
    }
    run
}

/// A whole run that is fought with a single unit.
fn feed(fixture: &Fixture, player: &str) {
    let run = fixture.open("autobattler", "refereed", &[player]);
    while let Some((seat, mut command)) = fixture.suggestion(&run) {
        let Ok(Found::Present(turn)) =
            states::get(&fixture.service, &backend(), &run, parse(json!({})))
        else {
            panic!("the run is open")
        };
        if command.get("pick").is_none() && json!(turn)["state"]["field"] != json!([]) {
            command = json!("fight");
        }
        fixture.give(&run, seat, command).unwrap();
    }
}

/// Ends a run, and gives the author of each team that it has met, or `bot`.
fn authors(fixture: &Fixture, run: &str) -> Vec<String> {
    fixture.give(run, 0, json!("abandon")).ok();
    let Ok(LogFile::Text(log)) = runs::log(&fixture.service, &backend(), run, parse(json!({})))
    else {
        panic!("the run has ended")
    };
    let events = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let author = |event: Value| {
        let source = event["command"].get("assign")?["opponent"]["run"].as_str();
        let player = source.map(|run| fixture.describe(run)["players"][0].take());
        Some(player.as_ref().and_then(Value::as_str).unwrap_or("bot").to_owned())
    };
    events.filter_map(author).collect()
}

/// How many of 200 newcomers' first battles each author supplies.
fn first_opponents(fixture: &Fixture) -> HashMap<String, u32> {
    let mut counts = HashMap::new();
    for number in 0..200 {
        let run = play(fixture, &format!("newcomer {number}"), 1);
        *counts.entry(authors(fixture, &run).remove(0)).or_default() += 1;
    }
    counts
}

#[test]
fn sixty_spare_names_with_one_unit_each_supply_no_opponent() {
    let fixture = Fixture::new();
    (0..60).for_each(|number| feed(&fixture, &format!("spare {number}")));
    let play_one =
        |number| authors(&fixture, &play(&fixture, &format!("honest {number}"), u32::MAX));
    let met: Vec<_> = (0..20).flat_map(play_one).collect();
    let share = |prefix| met.iter().filter(|author| author.starts_with(prefix)).count();
    println!("{} battles: {} spare, {} honest", met.len(), share("spare"), share("honest"));
    assert_eq!(share("spare"), 0);
    assert!(share("honest") > 0, "honest teams are credible");
}

#[test]
fn one_author_supplies_a_tenth_of_the_opponents_and_a_name_without_a_finished_run_none() {
    let fixture = Fixture::new();
    for _ in 0..5 {
        play(&fixture, "ann", 1);
    }
    for _ in 0..3 {
        play(&fixture, "ann", u32::MAX);
    }
    let counts = first_opponents(&fixture);
    assert!((3..=45).contains(&counts["ann"]), "{counts:?}");
    assert_eq!(counts["ann"] + counts["bot"], 200);
}

#[test]
fn new_names_together_supply_three_tenths() {
    let fixture = Fixture::new();
    (0..20).for_each(|number| drop(play(&fixture, &format!("spare {number}"), u32::MAX)));
    let counts = first_opponents(&fixture);
    assert!((108..=170).contains(&counts["bot"]), "{counts:?}");
}

#[test]
fn names_that_keep_losing_together_supply_three_tenths() {
    let fixture = Fixture::new();
    for player in (0..12).map(|number| format!("spare {number}")) {
        drop(play(&fixture, &player, u32::MAX));
        (0..6).for_each(|_| feed(&fixture, &player));
    }
    let counts = first_opponents(&fixture);
    assert!(counts["bot"] >= 108, "{counts:?}");
}
