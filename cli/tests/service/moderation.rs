//! Annulments and bans, with the feed, the receipts and the pool of opponents.

use serde_json::{Value, json};

use crate::offline::{Offline, abandoned};
use crate::opened_run::{OpenedRun, request};
use crate::process::Service;
use crate::{each, fields, list, text, until};

/// A game of Xiangqi that the second player resigns.
pub(crate) fn win(service: &Service, players: [&str; 2]) -> OpenedRun {
    let run = service.referee("xiangqi", &players);
    run.step();
    run.give(1, json!("resign")).ok();
    run
}

fn ladder(service: &Service) -> Value {
    let page = service.get("/v1/ladders/xiangqi").ok();
    list(&page["entries"]).iter().map(|entry| fields(entry, "rank player rating")).collect()
}

/// The run that a new player's first opponent comes from, or null for a bot.
fn first_opponent(service: &Service) -> Value {
    let run = service.referee("autobattler", &["newcomer"]);
    run.fight();
    run.give(0, json!("abandon")).ok();
    // Otherwise the newcomer's rating would fall out of the opponent's range.
    service.post(&run.path("/annul"), json!({"reason": "test"})).ok();
    run.opponents()[0]["run"].clone()
}

#[test]
fn an_annulment_gives_the_opponent_their_points_back_and_can_be_undone() {
    let mut service = Service::new();
    let run = win(&service, ["ann", "bo"]);
    let rated = json!([[1, "ann", 1016], [2, "bo", 984]]);
    assert_eq!(ladder(&service), rated);
    let signed = run.seat(0).get(&run.path("/receipt")).ok();
    service.workdir.write("run.jwt", text(&signed["receipt"]));

    service.post(&run.path("/annul"), json!({"reason": " "})).is(400, "bad_request");
    let preview =
        service.post(&run.path("/annul"), json!({"reason": "engine", "preview": true})).ok();
    assert_eq!(ladder(&service), rated);
    let changes = service.post(&run.path("/annul"), json!({"reason": "used an engine"})).ok();
    let ratings: Value =
        list(&changes["ratings"]).iter().map(|it| fields(it, "player before after")).collect();
    assert_eq!(ratings, json!([["ann", 1016, 1000], ["bo", 984, 1000]]));
    assert_eq!(preview["ratings"], changes["ratings"]);
    assert_eq!(
        service.post(&run.path("/annul"), json!({"reason": "again"})).ok()["runs"],
        json!([])
    );

    service.restart();
    assert_eq!(
        (ladder(&service), service.standing("bo", "xiangqi", "refereed")),
        (json!([]), [1000, 0, 0, 0])
    );
    assert_eq!(service.get(&run.path("/receipt")).ok()["status"], "annulled");
    let checked = service.workdir.run("receipt check run.jwt --json");
    assert_eq!((checked.exit, &checked.lines()[0]["code"]), (1, &json!("annulled")));
    assert_eq!(
        each(list(&service.get("/v1/runs?status=annulled").ok()["runs"]), "run"),
        json!([run.id])
    );
    let told = service.feed().pop().unwrap();
    assert_eq!(
        fields(&told, "kind action run reason"),
        json!(["action", "annul", run.id, "used an engine"])
    );
    assert_eq!(told["by"]["role"], "admin");

    service.delete(&run.path("/annul?reason=appeal")).ok();
    assert_eq!((ladder(&service), service.get(&run.path("/receipt")).ok()), (rated, signed));
    let trail = service.get("/v1/audit?player=bo").ok();
    assert_eq!(each(list(&trail["actions"]), "reason"), json!(["used an engine", "appeal"]));
    let open = service.referee("xiangqi", &["ann", "bo"]);
    service.post(&open.path("/annul"), json!({"reason": "early"})).is(409, "run_open");
}

#[test]
fn a_team_leaves_the_pool_with_an_annulment_a_ban_or_a_pruning() {
    let service = Service::with("--open-pool");
    let source = service.ticket("ann");
    source.submit(Offline::new(source.header()).fight(1).end());
    let why = json!({"reason": "test"});
    assert_eq!(first_opponent(&service), source.id);
    for path in [source.path("/annul"), "/v1/players/ann/ban".to_owned()] {
        service.post(&path, &why).ok();
        assert_eq!(first_opponent(&service), Value::Null, "{path}");
        service.delete(&path).ok();
        assert_eq!(first_opponent(&service), source.id, "{path}");
    }
    service.post("/v1/prune", json!({"older_than_days": 0})).ok();
    assert_eq!(first_opponent(&service), Value::Null);
}

#[test]
fn a_ban_ends_tokens_passes_and_open_runs_and_then_expires() {
    let service = Service::new();
    let earlier = win(&service, ["ann", "bo"]);
    let since = until("a later millisecond", || {
        let run = win(&service, ["ann", "cy"]).summary();
        Some(run).filter(|run| run["accepted_at"] != earlier.summary()["accepted_at"])
    });
    let open = service.referee("xiangqi", &["bo", "ann"]);
    let grant = json!({"player": "ann", "ruleset": "autobattler"});
    let pass = service.bearing(text(&service.post("/v1/passes", &grant).ok()["pass"]));

    let ban = json!({"reason": "engine", "annul_since": since["accepted_at"]});
    let banned = service.post("/v1/players/ann/ban", ban).ok();
    assert_eq!(fields(&banned, "ended runs"), json!([[open.id], [since["run"]]]));
    assert_eq!(
        (&open.summary()["status"], ladder(&service)),
        (&json!("voided"), json!([[1, "bo", 984]]))
    );
    open.seat(1).get(&open.path("")).is(403, "banned");
    open.seat(0).get(&open.path("")).ok();
    pass.get("/v1/me").is(403, "banned");
    service.post("/v1/passes", &grant).is(403, "banned");
    service.post("/v1/runs", request("xiangqi", "refereed", &["bo", "ann"])).is(403, "banned");

    service.post("/v1/players/ann/ban", json!({"reason": "shortened", "duration_seconds": 1})).ok();
    until("the ban to expire", || {
        (ladder(&service) == json!([[1, "ann", 1016], [2, "bo", 984]])).then_some(())
    });
    assert_eq!(fields(&service.feed().pop().unwrap(), "action player"), json!(["lift_ban", "ann"]));
    open.seat(1).get(&open.path("")).is(401, "token_revoked");
    win(&service, ["ann", "bo"]);
}

#[test]
fn a_forfeit_names_its_rejected_log() {
    let service = Service::new();
    service.submit("junk");
    let ticket = service.ticket("bo");
    let mut log = crate::lines(&abandoned(ticket.header()));
    log.last_mut().unwrap()["claim"]["wins"] = 9.into();
    assert_eq!(ticket.submit(crate::joined(&log))["verdict"], "false_claim");
    service.submit("more junk");
    let forfeited = service.get("/v1/runs?status=forfeited").ok();
    assert_eq!(each(list(&forfeited["runs"]), "rejection"), json!([2]));
}
