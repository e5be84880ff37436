//! Requests that came in time, and then had to wait for the service.

use std::time::Duration;

use reprise_core::Cancellation;
use reprise_service::requests::{events, opening, submissions};
use reprise_service::{Arrival, Caller};
use serde_json::json;

use crate::{DEADLINE, Fixture, MILLISECOND, TICKET_LIFE, parse};

struct Ticket {
    run: String,
    player: Caller,
    log: String,
}

fn ticket(fixture: &Fixture, player: &str) -> Ticket {
    let setup = json!({"faction": "order", "leader": "high_cleric"});
    let request = json!({"ruleset": "autobattler", "custody": "ticketed", "players": [player], "setup": setup});
    let opened =
        json!(opening::open(&fixture.service, &crate::backend(), &parse(request), None).unwrap());
    let abandon = json!({"by": 0, "command": "abandon"});
    let claim = json!({"claim": {"status": "abandoned", "wins": 0, "losses": 0, "rating_change": -60, "reward": 0}});
    Ticket {
        run: opened["run"].as_str().unwrap().to_owned(),
        player: fixture.service.authenticate(opened["tokens"][0].as_str().unwrap()).unwrap(),
        log: format!("{}\n{abandon}\n{claim}\n", opened["header"]),
    }
}

fn arrived(fixture: &Fixture, player: &Caller, log: &str) -> Arrival {
    let arrival = fixture.service.log_arrives(player);
    arrival.complete(log.as_bytes(), Duration::ZERO);
    arrival
}

#[test]
fn a_log_in_the_queue_keeps_its_own_ticket_open_and_no_other() {
    let fixture = Fixture::new();
    let ann = ticket(&fixture, "ann");
    let bo = ticket(&fixture, "bo");
    let arrival = fixture.service.log_arrives(&ann.player);
    fixture.wait(TICKET_LIFE * 2);
    assert_eq!(fixture.describe(&bo.run)["status"], "forfeited");
    assert_eq!(
        json!(fixture.submit(&ann.player, &ann.log, &arrival).unwrap())["assurance"],
        "ticketed"
    );
}

#[test]
fn the_time_that_a_client_takes_over_its_body_is_its_own() {
    for (time, verdict) in [(TICKET_LIFE - MILLISECOND, "verified"), (TICKET_LIFE, "unauthorized")]
    {
        let fixture = Fixture::new();
        let ann = ticket(&fixture, "ann");
        let arrival = fixture.service.log_arrives(&ann.player);
        fixture.wait(TICKET_LIFE * 2);
        arrival.complete(ann.log.as_bytes(), time);
        assert_eq!(
            json!(fixture.submit(&ann.player, &ann.log, &arrival).unwrap())["verdict"],
            verdict
        );
    }
}

#[test]
fn a_command_in_the_queue_is_not_late_and_keeps_no_other_run_open() {
    for is_relayed in [false, true] {
        let fixture = Fixture::new();
        let [run, other] = [(); 2].map(|()| fixture.open("xiangqi", "refereed", &["ann", "bo"]));
        fixture.give(&run, 0, json!({"move": "h2e2"})).unwrap();
        let bo = Caller::Player { run: run.parse().unwrap(), seat: 1 };
        let caller = if is_relayed { crate::backend() } else { bo };
        let arrival = fixture.service.command_arrives(&caller, &run[..8].to_uppercase());
        fixture.wait(DEADLINE * 2);
        let request =
            json!({"head": fixture.describe(&run)["head"], "by": 1, "command": {"move": "h7e7"}});
        assert!(events::append(&fixture.service, &caller, &run, &parse(request), &arrival).is_ok());
        assert_eq!(fixture.describe(&run)["events"], 2);
        assert_eq!(fixture.describe(&run)["status"], "open");
        assert_eq!(fixture.describe(&other)["status"], "voided");
    }
}

#[test]
fn the_very_log_that_a_stop_cuts_off_can_be_sent_again_for_five_minutes_after_the_start() {
    let five_minutes = Duration::from_secs(300);
    for (time, verdict, for_another) in [
        (five_minutes - MILLISECOND, "verified", "busy"),
        (five_minutes, "unauthorized", "ticket_lapsed"),
    ] {
        let fixture = Fixture::new();
        let ann = ticket(&fixture, "ann");
        let bo = ticket(&fixture, "bo");
        let _cut_off = arrived(&fixture, &ann.player, &ann.log);
        let _unfinished = fixture.service.log_arrives(&bo.player);
        fixture.service.save_arrivals().unwrap();
        // A second restart within the five minutes loses nothing either.
        let fixture = fixture.restart_after(TICKET_LIFE * 2);
        fixture.service.save_arrivals().unwrap();
        let fixture = fixture.restart_after(TICKET_LIFE);

        fixture.wait(time);
        assert_eq!(fixture.describe(&bo.run)["status"], "forfeited");
        let submit = |log: &str| match fixture.submit(
            &ann.player,
            log,
            &arrived(&fixture, &ann.player, log),
        ) {
            Ok(submitted) => json!(submitted),
            Err(error) => json!({"code": error.code}),
        };
        assert_eq!(submit(&format!("{}\n", ann.log))["code"], for_another);
        assert_eq!(submit(&ann.log)["verdict"], verdict);
    }
}

#[test]
fn a_built_in_games_log_counts_even_if_its_client_has_left() {
    let fixture = Fixture::new();
    let ann = ticket(&fixture, "ann");
    let cancellation = Cancellation::default();
    cancellation.cancel();
    let log = ann.log.as_bytes();
    let checked = submissions::check(&fixture.service, log, &cancellation).unwrap();
    let arrival = fixture.service.log_arrives(&ann.player);
    let submitted = submissions::submit(&fixture.service, &ann.player, log, checked, &arrival);
    assert_eq!(json!(submitted.unwrap())["assurance"], "ticketed");
}
