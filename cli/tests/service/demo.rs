//! `demo --serve` opens every game, with no set-up.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::json;

use crate::client::Client;
use crate::process::Workdir;
use crate::{lines, list, text};

/// Ends the process when it is dropped.
struct Demo(Child);

impl Drop for Demo {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// Starts the demo, and returns a client with the key in its link.
fn start(workdir: &Workdir) -> (Demo, Client) {
    let mut command = workdir.command("demo --serve --listen 127.0.0.1:0 --json");
    let mut demo = Demo(command.stdout(Stdio::piped()).spawn().unwrap());
    let steps = BufReader::new(demo.0.stdout.as_mut().unwrap()).lines();
    let mut steps = steps.map(|line| lines(&line.unwrap()).remove(0));
    let step = steps.find(|step| step["step"] == "serve").unwrap();
    let (url, fragment) = text(&step["link"]).split_once("/#token=").unwrap();
    let client = Client::new(url, fragment.strip_suffix("&play").unwrap());
    (demo, client)
}

#[test]
fn the_link_of_the_demo_plays_a_bot_outlasts_a_restart_and_holds_no_key_of_the_user() {
    let own_key = "the-key-of-a-real-backend-0123456789";
    let workdir = Workdir::new(Some(own_key));
    let (demo, service) = start(&workdir);
    service.bearing(own_key).get("/v1/me").is(401, "bad_token");

    let games = service.get("/v1/rules").ok();
    assert_eq!(list(&games["rulesets"]).len(), 5);
    for game in list(&games["rulesets"]) {
        let pass = service.post("/v1/passes", json!({"player": "ann", "ruleset": game})).ok();
        let ann = service.bearing(text(&pass["pass"]));
        let rules = ann.get(&format!("/v1/rules/{}", text(game))).ok();
        assert_eq!(rules["has_difficulties"], true, "{game}");
        if rules["players"]["min"] == 2 {
            let seat = ann.post("/v1/bot-games", json!({"difficulty": "easy", "seat": 1})).ok();
            let turn = service
                .bearing(text(&seat["token"]))
                .get(&format!("/v1/runs/{}/state", text(&seat["run"])));
            assert_eq!(turn.ok()["waiting_for"], json!([1]), "{game}");
        }
    }
    let second = workdir.run("demo --serve");
    assert!(second.err.contains("is served at"), "{second:?}");

    drop(demo);
    let (_demo, restarted) = start(&workdir);
    assert_eq!(restarted.token, service.token);
    assert_eq!(list(&restarted.get("/v1/runs?status=open").ok()["runs"]).len(), 3);
}
