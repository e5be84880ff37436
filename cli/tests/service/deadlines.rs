//! Tickets that lapse, and players who stall.

use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use crate::offline::{edited, played};
use crate::process::Service;
use crate::table::{Table, request};
use crate::{fields, text, until};

fn hurried(ruleset: &str, custody: &str, players: &[&str]) -> Value {
    edited(&request(ruleset, custody, players), "deadline_seconds", json!(1))
}

#[test]
fn a_ticket_lapses_unasked_and_then_earns_nothing() {
    let service = Service::with("--open-tickets 1");
    let ticket = service.open(hurried("autobattler", "ticketed", &["ann"]));
    let event = service.follow("").unwrap().next().unwrap();
    assert_eq!(
        fields(&event, "run status forfeit"),
        json!([ticket.id, "forfeited", {"player": 0, "reason": "lapse"}])
    );
    assert!(text(&event["accepted_at"]) >= text(&ticket.opened["expires_at"]));
    assert_eq!(service.standing("ann", "autobattler", "ticketed"), [940, 0, 1, 0]);

    let before = service.earnings(&["ann"]);
    assert_eq!(
        fields(&ticket.submit(played(ticket.header())), "verdict code receipt"),
        json!(["unauthorized", "ticket_lapsed", null])
    );
    assert_eq!(service.earnings(&["ann"]), before);
    service.ticket("ann");
}

#[test]
fn a_ticket_lapses_while_the_service_is_down() {
    let mut service = Service::with("--ticket-life 1");
    let ticket = service.ticket("ann");
    service.kill();
    sleep(Duration::from_millis(1050));
    service.restart();
    let ticket = service.table(ticket.opened);
    assert_eq!(ticket.submit(played(ticket.header()))["code"], "ticket_lapsed");
    assert_eq!(service.standing("ann", "autobattler", "ticketed"), [940, 0, 1, 0]);
    assert_eq!(service.ended_runs().len(), 1);
}

#[test]
fn the_player_whose_turn_it_is_forfeits_at_the_deadline() {
    let service = Service::new();
    let moves = ["h2e2", "h9g7"].map(|step| json!({"move": step}));
    // After one move Black is to play, and after two Red is.
    let games = [1, 2].map(|count| {
        until("a game whose moves come in time", || {
            let game = service.open(hurried("xiangqi", "refereed", &["ann", "bo"]));
            (0..count)
                .all(|seat| game.give(seat, moves[seat].clone()).status == 200)
                .then_some(game)
        })
    });
    for (game, staller) in games.iter().zip([1, 0]) {
        assert_eq!(
            fields(&game.ending(), "status forfeit assurance"),
            json!(["forfeited", {"player": staller, "reason": "deadline"}, "refereed"])
        );
        assert_eq!(game.summary()["scores"][staller], 0);
        game.give(staller, json!("resign")).is(409, "run_ended");
        service.desk.ok(&format!("verify {} --require refereed", game.id));
    }
}

#[test]
fn a_run_in_which_nobody_acts_is_void_and_unrated() {
    let service = Service::new();
    let mut runs = Vec::new();
    for (ruleset, players) in
        [("duel", &["ann", "bo"][..]), ("xiangqi", &["ann", "bo"]), ("autobattler", &["ann"])]
    {
        for limit in ["deadline_seconds", "life_seconds"] {
            let wish = edited(&request(ruleset, "refereed", players), limit, json!(1));
            runs.push((service.open(wish), ruleset));
        }
    }
    for (run, _) in &runs {
        assert_eq!(fields(&run.ending(), "status outcome scores"), json!(["voided", null, null]));
        let turn = run.seat(0).get(&run.path("/state")).ok();
        assert_eq!(fields(&turn, "outcome scores"), json!([null, null]));
        let report = service.post("/v1/verify", run.log()).ok();
        assert_eq!(fields(&report, "outcome scores"), json!([null, null]));
        run.seat(0).get(&run.path("/receipt")).is(409, "no_receipt");
    }
    for (_, ruleset) in runs {
        for player in ["ann", "bo"] {
            assert_eq!(service.standing(player, ruleset, "refereed"), [1000, 0, 0, 0]);
        }
    }
}

#[test]
fn an_absent_duellist_forfeits_at_the_end_of_the_runs_life_in_either_seat() {
    let service = Service::new();
    for (active, absent) in [(0, 1), (1, 0)] {
        let names = [format!("red{active}"), format!("blue{active}")];
        let wish = request("duel", "refereed", &[&names[0], &names[1]]);
        let duel = until("a duel in which a player acts in time", || {
            let duel = service.open(edited(&wish, "life_seconds", json!(1)));
            (fidget(&duel, active, usize::MAX) > 0).then_some(duel)
        });
        assert_eq!(duel.ending()["forfeit"], json!({"player": absent, "reason": "deadline"}));
        assert_eq!(service.standing(&names[absent], "duel", "refereed"), [984, 0, 1, 0]);
        assert_eq!(service.standing(&names[active], "duel", "refereed"), [1016, 1, 0, 0]);
    }
}

#[test]
fn a_restart_does_not_forget_who_has_been_silent() {
    let mut service = Service::with("--deadline 3");
    let duels = [0, 1].map(|active| {
        let duel = service.referee("duel", &["ann", "bo"]);
        assert_eq!(fidget(&duel, 1 - active, 1) + fidget(&duel, active, 1), 2);
        duel.opened
    });
    service.restart();
    for (opened, silent) in duels.into_iter().zip([1, 0]) {
        let forfeit = service.table(opened).ending()["forfeit"].take();
        assert_eq!(forfeit, json!({"player": silent, "reason": "deadline"}));
    }
}

/// Keeps a duellist busy with commands that lead nowhere, as often as the run allows up to `most`.
/// Gives how many were taken.
fn fidget(duel: &Table, seat: usize, most: usize) -> usize {
    let mut given = 0;
    until("the commands to end", || {
        let verb = ["buy", "sell"][given % 2];
        let answer = duel.give(seat, json!({verb: {"unit": "knight"}}));
        match answer.status {
            200 => given += 1,
            _ => answer.is(409, "run_ended"),
        }
        (answer.status != 200 || given == most).then_some(given)
    })
}

#[test]
fn in_a_duel_the_silent_player_forfeits_and_not_the_one_who_keeps_acting() {
    let service = Service::new();
    let duels = [0, 1].map(|active| {
        until("a duel in which a player acts in time", || {
            let duel = service.open(hurried("duel", "refereed", &["ann", "bo"]));
            (fidget(&duel, active, 10) > 1).then_some(duel)
        })
    });
    for (duel, silent) in duels.iter().zip([1, 0]) {
        assert_eq!(duel.ending()["forfeit"], json!({"player": silent, "reason": "deadline"}));
    }
}

#[test]
fn a_duellist_who_stalls_with_legal_commands_forfeits_at_the_end_of_the_runs_life() {
    let service = Service::new();
    let place = json!({"place": {"unit": "mage", "x": 0, "y": 0}});
    let team = [json!({"buy": {"unit": "mage"}}), place, json!("lock")];
    for (staller, scores) in [(0, [0, 2]), (1, [2, 0])] {
        let duel = until("a duel in which a player locks in, in time", || {
            let wish = request("duel", "refereed", &["ann", "bo"]);
            let duel = service.open(edited(&wish, "life_seconds", json!(1)));
            let is_taken = |command: &Value| duel.give(1 - staller, command.clone()).status == 200;
            team.iter().all(is_taken).then_some(duel)
        });
        fidget(&duel, staller, usize::MAX);
        assert_eq!(
            fields(&duel.summary(), "forfeit scores"),
            json!([{"player": staller, "reason": "deadline"}, scores])
        );
    }
}

#[test]
fn the_deadline_starts_anew_at_an_event_and_at_a_restart_but_not_at_a_refusal() {
    let mut service = Service::new();
    let duel = service.referee("duel", &["ann", "bo"]);
    let due = |service: &Service| text(&service.get(&duel.path("")).ok()["due_at"]).to_owned();
    let first = due(&service);
    sleep(Duration::from_millis(5));
    duel.give(1, json!("lock")).is(422, "empty_field");
    duel.seat(1).get(&duel.path("/state")).ok();
    assert_eq!(due(&service), first);
    duel.give(0, json!({"buy": {"unit": "knight"}})).ok();
    let second = due(&service);
    assert!(second > first);
    service.restart();
    assert!(due(&service) > second);
}
