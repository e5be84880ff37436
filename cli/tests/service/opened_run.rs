//! A run that the service has opened, as the backend and its players reach it.

use serde_json::{Value, json};

use crate::client::{Answer, Client};
use crate::{lines, list, text, until};

pub(crate) fn setup() -> Value {
    json!({"faction": "order", "leader": "high_cleric"})
}

/// The body of `POST /v1/runs`.
pub(crate) fn request(ruleset: &str, custody: &str, players: &[&str]) -> Value {
    let setup = if ruleset == "autobattler" { setup() } else { json!({}) };
    json!({"ruleset": ruleset, "custody": custody, "players": players, "setup": setup})
}

pub(crate) struct OpenedRun {
    pub(crate) id: String,
    /// The answer that opened it.
    pub(crate) opened: Value,
    backend: Client,
}

impl Client {
    #[track_caller]
    pub(crate) fn open(&self, request: Value) -> OpenedRun {
        let answer = self.post("/v1/runs", request);
        assert_eq!(answer.status, 201, "{}", answer.text());
        self.opened_run(answer.json())
    }

    pub(crate) fn opened_run(&self, opened: Value) -> OpenedRun {
        OpenedRun { id: text(&opened["run"]).to_owned(), opened, backend: self.clone() }
    }

    #[track_caller]
    pub(crate) fn ticket(&self, player: &str) -> OpenedRun {
        self.open(request("autobattler", "ticketed", &[player]))
    }

    #[track_caller]
    pub(crate) fn referee(&self, ruleset: &str, players: &[&str]) -> OpenedRun {
        self.open(request(ruleset, "refereed", players))
    }
}

impl OpenedRun {
    pub(crate) fn path(&self, rest: &str) -> String {
        format!("/v1/runs/{}{rest}", self.id)
    }

    /// A ticket's header.
    pub(crate) fn header(&self) -> &Value {
        &self.opened["header"]
    }

    /// A client with a player's token.
    pub(crate) fn seat(&self, seat: usize) -> Client {
        self.backend.bearing(text(&self.opened["tokens"][seat]))
    }

    #[track_caller]
    pub(crate) fn submit(&self, log: impl AsRef<[u8]>) -> Value {
        self.seat(0).submit(log)
    }

    #[track_caller]
    pub(crate) fn summary(&self) -> Value {
        self.backend.get(&self.path("")).ok()
    }

    /// Its summary, once it has ended.
    #[track_caller]
    pub(crate) fn ending(&self) -> Value {
        until("the run to end", || Some(self.summary()).filter(|it| it["status"] != "open"))
    }

    #[track_caller]
    pub(crate) fn log(&self) -> String {
        let answer = self.seat(0).get(&self.path("/log"));
        assert_eq!(answer.status, 200, "{}", answer.text());
        answer.text()
    }

    /// The referee's assignments, in order: each a snapshot, or null for a bot.
    pub(crate) fn opponents(&self) -> Vec<Value> {
        let opponent = |line: &Value| Some(line["command"].get("assign")?["opponent"].clone());
        lines(&self.log()).iter().filter_map(opponent).collect()
    }

    pub(crate) fn post(&self, seat: usize, head: &Value, command: &Value) -> Answer {
        self.seat(seat).post(&self.path("/events"), json!({"head": head, "command": command}))
    }

    /// Posts a command at the run's present head.
    pub(crate) fn give(&self, seat: usize, command: Value) -> Answer {
        self.post(seat, &self.summary()["head"], &command)
    }

    /// Posts the bot's command with its player's token, and gives both it and the answer.
    pub(crate) fn step(&self) -> (Value, Value) {
        let next = self.backend.get(&self.path("/bot")).ok();
        let seat = self.seat(next["by"].as_u64().unwrap() as usize);
        let turn = seat.post(&self.path("/events"), &next).ok();
        (next, turn)
    }

    /// The bot plays an autobattler's run through its next battle.
    pub(crate) fn fight(&self) {
        while self.step().0["command"] != "fight" {}
    }

    /// The bot plays to the end. Gives the last answer.
    pub(crate) fn play_out(&self) -> Value {
        let mut turns = std::iter::repeat_with(|| self.step().1);
        turns.find(|turn| list(&turn["waiting_for"]).is_empty()).unwrap()
    }
}
