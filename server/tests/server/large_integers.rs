//! A game whose every value is above 2^53, on each route. JavaScript would round such a number, so it must
//! travel as a decimal string.

use std::ops::RangeInclusive;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use reprise_core::{Actor, Actors, Game, Identity, Refusal, Registry, Schemas, Seed, Sink, Start};
use reprise_server::Options;
use reprise_verifier::receipt::{self, KeySet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::served::{Served, parse};

/// 2^53 + 1, the first integer that JavaScript rounds.
const PURSE: &str = "9007199254740993";
/// The only legal bid, which is `u64::MAX`.
const BID: &str = "18446744073709551615";
/// The score of a run with that purse.
const SCORE: &str = "-9007199254740993";

/// One player makes one bid, and scores the negative of their purse.
struct Auction;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct Lot {
    purse: i64,
    bid: Option<u64>,
}

impl Game for Auction {
    type Setup = Lot;
    type Command = u64;
    type Outcome = Lot;
    type State = Lot;
    type Effect = Value;

    fn identity(&self) -> Identity {
        Identity::new("auction", 1)
    }

    fn players(&self) -> RangeInclusive<u8> {
        1..=1
    }

    fn start(&self, setup: &Lot, _: &Start, _: &mut impl Sink<Value>) -> Result<Lot, Refusal> {
        Ok(setup.clone())
    }

    fn actors(&self, _: &Lot) -> Actors {
        Actors::only(Actor::Player(0))
    }

    fn legal(&self, _: &Lot, _: Actor) -> Vec<u64> {
        vec![u64::MAX]
    }

    fn apply(
        &self,
        lot: &mut Lot,
        _: Actor,
        &bid: &u64,
        _: &Seed,
        sink: &mut impl Sink<Value>,
    ) -> Result<(), Refusal> {
        if bid != u64::MAX {
            return Err(Refusal::new("low_bid", format_args!("{bid} is too low")));
        }
        sink.effect(json!({"kind": "bid", "coins": bid}));
        lot.bid = Some(bid);
        Ok(())
    }

    fn forfeit(&self, lot: &mut Lot, _: u8, _: &mut impl Sink<Value>) {
        lot.bid = Some(0);
    }

    fn outcome(&self, lot: &Lot) -> Option<Lot> {
        lot.bid.map(|_| lot.clone())
    }

    fn view(&self, lot: &Lot, _: u8) -> Value {
        json!(lot)
    }

    fn scores(&self, lot: &Lot) -> Option<Vec<i64>> {
        Some(vec![-lot.purse])
    }

    fn catalogue(&self) -> Value {
        json!({"reserve": u64::MAX})
    }

    fn schemas(&self) -> Option<Schemas> {
        Some(Schemas::of::<Self>())
    }
}

fn serve() -> Served {
    Served::start(Registry::new().with(Auction), Options::default())
}

/// Opens a run, and gives the answer and the run's path.
fn open(service: &Served, custody: &str) -> (Value, String) {
    let terms =
        json!({"ruleset": "auction", "custody": custody, "players": ["ann"], "setup": lot(None)});
    let opened = service.post("/v1/runs", terms);
    let path = format!("/v1/runs/{}", opened["run"].as_str().unwrap());
    (opened, path)
}

fn lot(bid: Option<&str>) -> Value {
    json!({"purse": PURSE, "bid": bid})
}

#[track_caller]
fn assert_result(answer: &Value) {
    assert_eq!(answer["outcome"], lot(Some(BID)), "{answer}");
    assert_eq!(answer["scores"], json!([SCORE]), "{answer}");
}

#[test]
fn a_refereed_run_is_whole_on_every_route() {
    let service = serve();
    let (opened, run) = open(&service, "refereed");
    let turn = &opened["turns"][0];
    assert_eq!(turn["state"], lot(None));
    assert_eq!(turn["legal"], json!([{"by": 0, "command": BID}]));
    assert_eq!(service.get(&format!("{run}/state")), *turn);

    let suggestion = service.get(&format!("{run}/bot"));
    assert_eq!(suggestion["command"], BID);
    assert_result(&service.post(&format!("{run}/events"), suggestion));
    assert_eq!(service.get(&format!("{run}/state"))["state"], lot(Some(BID)));
    let described = service.get(&run);
    assert_result(&described);
    assert_eq!(described["setup"], lot(None));
    assert_eq!(described["verdict"], "verified");
    assert_result(&service.get("/v1/runs")["runs"][0]);

    let replay = service.get(&format!("{run}/replay"));
    assert_result(&replay["report"]);
    assert_eq!(replay["catalogue"]["reserve"], BID);
    assert_eq!(replay["events"][1]["action"]["command"], BID);
    assert_eq!(replay["events"][1]["effects"][0]["effect"]["coins"], BID);

    let feed = String::from_utf8(service.bytes("/v1/feed?follow=false", None)).unwrap();
    let data = feed.lines().find_map(|line| line.strip_prefix("data: ")).unwrap();
    assert_result(&parse(data.as_bytes()));
}

#[test]
fn a_ticket_is_whole_in_both_forms_of_its_log_and_in_its_receipt() {
    let service = serve();
    let (ticket, run) = open(&service, "ticketed");
    let event = json!({"by": 0, "command": BID});
    let claim = json!({"claim": lot(Some(BID))});
    let submitted =
        service.post("/v1/submissions", format!("{}\n{event}\n{claim}", ticket["header"]));
    assert_eq!(submitted["verdict"], "verified");
    assert_result(&submitted);

    for format in ["jsonl", "rpl"] {
        let log = service.bytes(&format!("{run}/log?format={format}"), None);
        let report = parse(&service.bytes("/v1/verify", Some(&log)));
        assert_eq!(report["head"], submitted["head"], "{format}");
        assert_result(&report);
    }

    let token = submitted["receipt"].as_str().unwrap();
    assert_result(&parse(&URL_SAFE_NO_PAD.decode(token.split('.').nth(1).unwrap()).unwrap()));
    let keys = KeySet::from_json(&service.bytes("/.well-known/jwks.json", None)).unwrap();
    assert_eq!(receipt::check(token, &keys).unwrap().claims.scores, Some(vec![-(1 << 53) - 1]));
}

#[test]
fn a_large_number_is_an_error_that_costs_no_ticket() {
    let service = serve();
    let (ticket, run) = open(&service, "ticketed");
    let submit = |bid: &str| {
        let event = json!({"by": 0, "command": BID});
        let claim = format!(r#"{{"claim": {{"purse": "{PURSE}", "bid": {bid}}}}}"#);
        service.post("/v1/submissions", format!("{}\n{event}\n{claim}", ticket["header"]))
    };
    // The second is what JavaScript makes of the first.
    for number in [BID, "18446744073709552000"] {
        let report = submit(number);
        assert_eq!(report["verdict"], "malformed");
        assert!(report["message"].as_str().unwrap().contains("as a decimal string"), "{report}");
        assert_eq!(service.get(&run)["status"], "open");
    }
    let report = submit(r#""18446744073709551614""#);
    assert_eq!(report["verdict"], "false_claim");
    assert_eq!(report["fields"], json!(["bid"]));
    assert_eq!(service.get(&run)["verdict"], "verified", "the forfeit's own log");

    let (opened, run) = open(&service, "refereed");
    let play = |bid: &str| {
        let body = format!(r#"{{"head": {}, "command": {bid}}}"#, opened["run"]);
        service.post(&format!("{run}/events"), body)
    };
    assert_eq!(play(BID)["code"], "bad_json");
    assert_eq!(play(r#""18446744073709551614""#)["detail"], "18446744073709551614 is too low");
}

#[test]
fn a_leaderboard_and_the_rules_are_whole() {
    let service = serve();
    let challenge =
        json!({"id": "today", "ruleset": "auction", "custody": "refereed", "setup": lot(None)});
    assert_eq!(service.post("/v1/challenges", challenge)["setup"], lot(None));
    let opened = service.post("/v1/runs", json!({"challenge": "today", "players": ["ann"]}));
    let run = opened["run"].as_str().unwrap();
    service.post(&format!("/v1/runs/{run}/events"), json!({"head": run, "command": BID}));
    assert_eq!(service.get("/v1/challenges/today/leaderboard")["entries"][0]["score"], SCORE);

    let rules = service.get("/v1/rules/auction");
    assert_eq!(rules["catalogue"]["reserve"], BID);
    assert_eq!(rules["schemas"]["command"]["type"], json!(["integer", "string"]));
}

#[test]
fn the_openapi_document_lets_every_score_be_a_string() {
    let document = serve().get("/openapi.json");
    let schemas = &document["components"]["schemas"];
    let exact = "#/components/schemas/ExactInteger";
    assert_eq!(schemas["ExactInteger"]["oneOf"][1]["type"], "string");
    assert_eq!(schemas["Entry"]["properties"]["score"]["$ref"], exact);
    assert!(schemas["ChangedScore"]["properties"]["after"].to_string().contains(exact));
    for (name, schema) in schemas
        .as_object()
        .unwrap()
        .iter()
        .filter(|(name, _)| !["Changes", "Banned"].contains(&name.as_str()))
    {
        let scores = &schema["properties"]["scores"];
        assert!(scores.is_null() || scores["items"]["$ref"] == exact, "{name}");
    }
}
