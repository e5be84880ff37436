//! Clients that play through a load balancer, repeat every request until it is answered, and keep a model of what
//! the service has acknowledged.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, RwLock};
use std::time::{Duration, Instant};

use reprise_core::Seed;
use serde_json::{Value, json};
use ureq::Agent;

use crate::client::Client;
use crate::offline::abandoned;
use crate::opened_run::request;
use crate::{PATIENCE, fields, list, text};

/// A client tries another service if it has no answer after this long.
const TIMEOUT: Duration = Duration::from_secs(2);

/// What the clients share.
pub(super) struct Traffic {
    pub(super) urls: RwLock<Vec<String>>,
    pub(super) is_ending: AtomicBool,
    key: String,
    /// When the newest write that has been acknowledged was first tried. A later try can be answered from an old commit.
    last_write: Mutex<Instant>,
}

/// What one client has been told.
#[derive(Default)]
pub(super) struct Model {
    /// The number of events and the head of each run.
    runs: BTreeMap<String, Value>,
    /// The rating and the number of runs, by player, game and custody.
    ratings: BTreeMap<(String, &'static str, &'static str), (i64, i64)>,
    /// The first part of each receipt, which names its key.
    receipt_headers: BTreeSet<String>,
    pub(super) writes: u64,
}

impl Traffic {
    pub(super) fn new(urls: Vec<String>, key: &str) -> Self {
        let last_write = Mutex::new(Instant::now());
        Self { urls: urls.into(), is_ending: false.into(), key: key.to_owned(), last_write }
    }

    pub(super) fn has_written_since(&self, time: Instant) -> bool {
        *self.last_write.lock().unwrap() > time
    }

    /// Plays until the traffic ends, and then finishes its run.
    pub(super) fn play(&self, number: u32, seed: Seed) -> Model {
        let config = Agent::config_builder().proxy(None).http_status_as_error(false);
        let agent = config.timeout_global(Some(TIMEOUT)).build().into();
        let mut player =
            Player { traffic: self, agent, turn: number as usize, model: Model::default() };
        let mut random = seed.stream("client", number);
        let name = format!("player{number}");
        for round in (0..).take_while(|_| !self.is_ending.load(Ordering::Relaxed)) {
            let key = format!("{name}-{round}");
            match random.below(3) {
                0 => player.spend_ticket(&name, &key),
                moves => player.play_game(&name, &key, moves, random.below(2) as usize),
            }
        }
        player.model
    }
}

struct Player<'a> {
    traffic: &'a Traffic,
    agent: Agent,
    /// Counts its tries, which go to the services in turn.
    turn: usize,
    model: Model,
}

impl Player<'_> {
    /// Only a lost connection and a 503 are tried again. Any other failure is the service's fault.
    fn write(&mut self, path: &str, token: &str, key: Option<&str>, body: String) -> Value {
        let start = Instant::now();
        loop {
            std::thread::sleep(Duration::from_millis(150));
            assert!(start.elapsed() < PATIENCE, "no answer to {path}");
            self.turn += 1;
            let urls = self.traffic.urls.read().unwrap().clone();
            let mut request = self.agent.post(format!("{}{path}", urls[self.turn % urls.len()]));
            if let Some(key) = key {
                request = request.header("idempotency-key", key);
            }
            let sent = request.header("authorization", format!("Bearer {token}")).send(&body);
            let Ok(mut answer) = sent else { continue };
            let Ok(text) = answer.body_mut().read_to_string() else { continue };
            if answer.status() != 503 {
                assert!(answer.status().is_success(), "{path}: {text}");
                let mut last_write = self.traffic.last_write.lock().unwrap();
                *last_write = start.max(*last_write);
                self.model.writes += 1;
                return serde_json::from_str(&text).unwrap();
            }
        }
    }

    fn open(&mut self, key: &str, request: Value) -> Value {
        self.write("/v1/runs", &self.traffic.key, Some(key), request.to_string())
    }

    fn rate(&mut self, player: &str, game: &'static str, custody: &'static str, change: i64) {
        let standing = self.model.ratings.entry((player.to_owned(), game, custody));
        let (rating, runs) = standing.or_insert((1000, 0));
        *rating = (*rating + change).max(0);
        *runs += 1;
    }

    /// Abandoning a run at once costs 60 points, and no rating falls below 0.
    fn spend_ticket(&mut self, name: &str, key: &str) {
        let opened = self.open(key, request("autobattler", "ticketed", &[name]));
        let log = abandoned(&opened["header"]);
        let verdict = self.write("/v1/submissions", text(&opened["tokens"][0]), None, log);
        assert_eq!(
            fields(&verdict, "verdict assurance"),
            json!(["verified", "ticketed"]),
            "{verdict}"
        );
        let (receipt_header, _) = text(&verdict["receipt"]).split_once('.').unwrap();
        self.model.receipt_headers.insert(receipt_header.to_owned());
        self.model.runs.insert(text(&opened["run"]).to_owned(), fields(&verdict, "events head"));
        self.rate(name, "autobattler", "ticketed", -60);
    }

    /// A game of Xiangqi against a new player, which one of the two resigns after some moves.
    fn play_game(&mut self, name: &str, key: &str, moves: u32, loser: usize) {
        let opened = self.open(key, request("xiangqi", "refereed", &[name, key]));
        let run = text(&opened["run"]);
        let commands = [json!({"move": "h2e2"}), json!({"move": "h9g7"})];
        let commands = commands.into_iter().enumerate().take(moves as usize);
        let mut head = json!(run);
        for (seat, command) in commands.chain([(loser, json!("resign"))]) {
            let body = json!({"head": head, "command": command}).to_string();
            let token = text(&opened["tokens"][seat]);
            head = self.write(&format!("/v1/runs/{run}/events"), token, None, body)["head"].take();
        }
        self.model.runs.insert(run.to_owned(), json!([moves + 1, head]));

        // A win gains 16, and the weaker player takes a point for each 25 between the two, up to 15.
        let standing = self.model.ratings.get(&(name.to_owned(), "xiangqi", "refereed"));
        let lead = standing.map_or(0, |(rating, _)| rating - 1000);
        let change = [-16, 16][loser] - (lead / 25).clamp(-15, 15);
        self.rate(name, "xiangqi", "refereed", change);
        self.rate(key, "xiangqi", "refereed", -change);
    }
}

/// The service must hold what these clients were told, once, and nothing else.
pub(super) fn assert_holds(service: &Client, models: &[Model]) {
    let mut stored = BTreeMap::new();
    let mut query = String::new();
    loop {
        let page = service.get(&format!("/v1/runs?limit=200{query}")).ok();
        for run in list(&page["runs"]) {
            assert_eq!(run["status"], "ended", "{run}");
            stored.insert(text(&run["run"]).to_owned(), fields(run, "events head"));
        }
        let Some(next) = page["next"].as_str() else { break };
        query = format!("&cursor={next}");
    }
    let told: BTreeMap<_, _> = models.iter().flat_map(|model| model.runs.clone()).collect();
    assert!(
        stored == told,
        "{} runs are stored, and {} were acknowledged",
        stored.len(),
        told.len()
    );
    let mut ended: Vec<_> =
        service.ended_runs().iter().map(|it| text(&it["run"]).to_owned()).collect();
    ended.sort();
    assert!(ended.iter().eq(told.keys()), "the feed does not have each run once");

    for ((player, game, custody), &(rating, runs)) in models.iter().flat_map(|it| &it.ratings) {
        let [found, finished, abandoned, open] = service.standing(player, game, custody);
        assert_eq!([found, finished + abandoned, open], [rating, runs, 0], "{player} in {game}");
    }
    let keys: BTreeSet<_> = models.iter().flat_map(|it| &it.receipt_headers).collect();
    assert_eq!(keys.len(), 1);
}
