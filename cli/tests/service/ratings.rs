//! Ratings and leagues.

use serde_json::json;

use crate::offline::{Offline, abandoned, claim};
use crate::opened_run::OpenedRun;
use crate::process::Service;

#[test]
fn tickets_count_once_in_whatever_order_they_end() {
    let mut service = Service::new();
    let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let mut expected = Vec::new();
    for (number, order) in orders.into_iter().enumerate() {
        let player = format!("p{number}");
        let tickets = [0, 2, u32::MAX].map(|battles| {
            let ticket = service.ticket(&player);
            (Offline::new(ticket.header()).fight(battles).end(), ticket)
        });
        let mut rating = 1000;
        for (log, ticket) in order.map(|it| &tickets[it]) {
            ticket.submit(log);
            ticket.submit(log);
            rating += claim(log)["rating_change"].as_i64().unwrap();
            assert_eq!(service.standing(&player, "autobattler", "ticketed")[0], rating);
        }
        expected.push((player, [rating, 1, 2, 0]));
    }
    service.restart();
    for (player, standing) in expected {
        assert_eq!(service.standing(&player, "autobattler", "ticketed"), standing);
    }
}

#[test]
fn games_for_two_are_rated_as_they_opened_in_whatever_order_they_end() {
    let service = Service::new();
    let resign = |game: &OpenedRun, seat| drop(game.give(seat, json!("resign")).ok());
    for (players, order) in [(["ann", "bo"], [0, 1]), (["cy", "di"], [1, 0])] {
        resign(&service.referee("duel", &players), 1);
        let games = [(); 2].map(|()| service.referee("duel", &players));
        assert_eq!(games[1].opened["ratings"], json!([1016, 984]));
        order.into_iter().for_each(|seat| resign(&games[seat], seat));
        // Across a gap of 32 the stronger player wins 15, and loses 17.
        assert_eq!(service.standing(players[0], "duel", "refereed")[0], 1016 + 15 - 17);
        assert_eq!(service.standing(players[1], "duel", "refereed")[0], 984 - 15 + 17);
        assert_eq!(service.standing(players[0], "xiangqi", "refereed"), [1000, 0, 0, 0]);
    }
}

#[test]
fn a_rating_sets_the_league_and_shows_a_debt_that_the_rules_take_as_zero() {
    let service = Service::with("--open-tickets 20");
    let league = || service.ladder("ann", "autobattler", "ticketed")["league"].take();
    assert_eq!(league(), "silver");
    for ticket in [(); 18].map(|()| service.ticket("ann")) {
        ticket.submit(abandoned(ticket.header()));
        assert_eq!(league(), "bronze");
    }
    assert_eq!(service.standing("ann", "autobattler", "ticketed"), [1000 - 18 * 60, 0, 18, 0]);
    assert_eq!(service.ticket("ann").header()["setup"]["rating"], 0);
}
