//! The service knows nothing of this game, and still tickets, referees and ranks it.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use reprise::serde_json::{self, Value, json};
use reprise_server::Client;

fn vault(dir: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_vault"));
    command.current_dir(dir).env_remove("REPRISE_JOURNAL").env("REPRISE_TOKEN", KEY).arg("--json");
    command
}

struct Service(Child);

impl Drop for Service {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// The last legal command banks any coins at once.
fn choice(turn: &Value) -> Option<Value> {
    turn["legal"].as_array()?.last().cloned()
}

/// Plays a refereed run, and gives the coins banked.
fn refereed(client: &Client, request: Value) -> i64 {
    let opened = client.json("/v1/runs", Some(&request), None).unwrap();
    let path = format!("/v1/runs/{}/events", opened["run"].as_str().unwrap());
    let mut turn = opened["turns"][0].clone();
    while let Some(mut event) = choice(&turn) {
        assert!(turn["state"].get("boxes").is_none());
        event["head"] = turn["head"].clone();
        turn = client.json(&path, Some(&event), opened["tokens"][0].as_str()).unwrap();
    }
    turn["outcome"]["banked"].as_i64().unwrap()
}

/// Plays a ticket offline, submits it, and gives the coins banked.
fn ticketed(client: &Client, dir: &Path) -> i64 {
    let request = json!({"ruleset": "vault", "custody": "ticketed", "players": ["ann"]});
    let ticket = client.json("/v1/runs", Some(&request), None).unwrap();
    let mut log = format!("{}\n", ticket["header"]);
    let banked = loop {
        std::fs::write(dir.join("run.jsonl"), &log).unwrap();
        let state = vault(dir).args(["state", "run.jsonl"]).output().unwrap().stdout;
        let state: Value = serde_json::from_slice(&state).unwrap();
        match choice(&state) {
            Some(event) => log += &format!("{event}\n"),
            None => break state["state"]["banked"].as_i64().unwrap(),
        }
    };
    log += &json!({"claim": {"banked": banked}}).to_string();
    let answer = client.submit(log.as_bytes(), ticket["tokens"][0].as_str()).unwrap();
    assert_eq!(
        (&answer["verdict"], &answer["assurance"]),
        (&json!("verified"), &json!("ticketed"))
    );
    assert!(answer["receipt"].is_string());
    banked
}

const KEY: &str = "the-key-of-a-test-backend";

#[test]
fn the_game_is_ticketed_refereed_and_ranked() {
    let dir = tempfile::tempdir().unwrap();
    let mut serve = vault(dir.path());
    serve.args(["serve", "--listen", "127.0.0.1:0", "--log-level", "error"]).stdout(Stdio::piped());
    let mut service = Service(serve.spawn().unwrap());
    let line = BufReader::new(service.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let started: Value = serde_json::from_str(&line).unwrap();
    let client = Client::new(started["url"].as_str().unwrap(), KEY);

    let live = json!({"ruleset": "vault", "custody": "refereed", "players": ["ann"]});
    let banked = [ticketed(&client, dir.path()), refereed(&client, live)];
    let ladders = client.json("/v1/players/ann", None, None).unwrap()["ladders"].take();
    assert_eq!(
        [0, 1].map(|kind| ladders[kind]["rating"].as_i64().unwrap()),
        banked.map(|it| 970 + it)
    );

    let challenge = json!({"id": "today", "ruleset": "vault", "custody": "refereed"});
    client.json("/v1/challenges", Some(&challenge), None).unwrap();
    let score = refereed(&client, json!({"challenge": "today", "players": ["bo"]}));
    let board = client.json("/v1/challenges/today/leaderboard", None, None).unwrap();
    assert_eq!(
        (&board["entries"][0]["player"], &board["entries"][0]["score"]),
        (&json!("bo"), &json!(score))
    );
}
