//! Durable appends through the real binary over loopback. Each client has one connection, and waits for each answer
//! before its next command.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use reprise_core::log::text::action_json;
use reprise_core::simulate::Simulation;
use reprise_core::{Registry, Seed, Stream};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::Result;

const KEY: &str = "the-key-of-a-benchmark";
const SPAN: Duration = Duration::from_secs(5);
const LONGEST_CATCHING_UP: Duration = Duration::from_secs(120);

/// The clients share the service's cores, so they read no more of an answer than they need.
#[derive(serde::Deserialize)]
struct Turn<'a> {
    head: &'a str,
    legal: Vec<&'a RawValue>,
}

struct Client {
    stream: BufReader<TcpStream>,
    /// The latency of each append.
    latencies: Vec<Duration>,
}

impl Client {
    fn connect(address: &str) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_nodelay(true).unwrap();
        Self { stream: BufReader::new(stream), latencies: Vec::new() }
    }

    fn post(&mut self, path: &str, body: &str) -> String {
        self.send("POST", path, body)
    }

    /// Whether the checks for cheats have come to the last run.
    fn is_all_inspected(&mut self) -> bool {
        let metrics = self.send("GET", "/metrics", "");
        let backlog = metrics.lines().find(|line| line.starts_with("reprise_inspection_backlog"));
        backlog.unwrap().ends_with(" 0")
    }

    fn send(&mut self, method: &str, path: &str, body: &str) -> String {
        let request = format!(
            "{method} {path} HTTP/1.1\r\nhost: bench\r\nauthorization: Bearer {KEY}\r\ncontent-length: {}\r\n\r\n{body}",
            body.len()
        );
        self.stream.get_mut().write_all(request.as_bytes()).unwrap();
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            assert!(self.stream.read_line(&mut head).unwrap() > 0, "the service has gone");
        }
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
        let mut answer = vec![0; length.unwrap().parse().unwrap()];
        self.stream.read_exact(&mut answer).unwrap();
        let answer = String::from_utf8(answer).unwrap();
        assert!(head.starts_with("HTTP/1.1 20"), "{answer}");
        answer
    }

    /// Gives the path for the run's events, and the first seat's turn.
    fn open(&mut self, ruleset: &str, players: &[String], setup: &Value) -> (String, String) {
        let request =
            json!({"ruleset": ruleset, "custody": "refereed", "players": players, "setup": setup});
        let opened: Value =
            serde_json::from_str(&self.post("/v1/runs", &request.to_string())).unwrap();
        (
            format!("/v1/runs/{}/events", opened["run"].as_str().unwrap()),
            opened["turns"][0].to_string(),
        )
    }

    /// `event` is a JSON object with `by` and `command`.
    fn append(&mut self, path: &str, event: &str, turn: &Turn<'_>) -> String {
        let body = format!(r#"{{"head":"{}",{}"#, turn.head, &event[1..]);
        let start = Instant::now();
        let answer = self.post(path, &body);
        self.latencies.push(start.elapsed());
        answer
    }

    /// A whole game, as the bot played it beforehand.
    fn xiangqi(&mut self, name: &str, games: &[Vec<String>], random: &mut Stream) {
        let players = ["red", "black"].map(|side| format!("{name} {side}"));
        let (path, mut answer) = self.open("xiangqi", &players, &json!({}));
        for event in random.pick(games).unwrap() {
            answer = self.append(&path, event, &serde_json::from_str(&answer).unwrap());
        }
    }

    /// A whole run of random commands, with a battle against another client's team after about four.
    fn autobattler(&mut self, name: &str, setup: &Value, random: &mut Stream) {
        let (path, mut answer) = self.open("autobattler", &[name.to_owned()], setup);
        // The last command is `abandon`, and the one before it `fight` where that is legal.
        while let turn = serde_json::from_str::<Turn<'_>>(&answer).unwrap()
            && let [others @ .., _] = &turn.legal[..]
        {
            let event = others.last().filter(|_| random.below(4) == 0).or(random.pick(others));
            answer = self.append(&path, event.unwrap().get(), &turn);
        }
    }
}

type Play = Box<dyn Fn(&mut Client, &str, &mut Stream) + Sync>;

/// How a client plays one run of a ruleset.
fn play_of(ruleset: &str) -> Result<Play> {
    let registry = Registry::builtin()?;
    let rules = registry.latest(ruleset)?;
    if ruleset == "autobattler" {
        let mut setup = serde_json::Map::new();
        rules.bot_setup(&mut setup, &mut Seed([1; 32]).stream("setup", 0));
        let setup = Value::Object(setup);
        return Ok(Box::new(move |client, name, random| client.autobattler(name, &setup, random)));
    }
    let mut classic = Simulation::new(rules, Seed([1; 32]));
    classic.setup.insert("heroes".to_owned(), json!([null, null]));
    let game = |index| -> Result<Vec<String>> {
        let events = classic.play(index)?.events;
        events.iter().map(|event| Ok(action_json(&event.action, rules)?.to_string())).collect()
    };
    let games = (0..64).map(game).collect::<Result<Vec<_>>>()?;
    Ok(Box::new(move |client, name, random| client.xiangqi(name, &games, random)))
}

/// Lets clients play `xiangqi` or `autobattler` on a new journal. It gives their appends a second, the p99 latency, and
/// the seconds that the checks for cheats then take to catch up.
pub(crate) fn measure(reprise: &str, journal: &Path, ruleset: &str, clients: u32) -> Result<Value> {
    let play = &play_of(ruleset)?;
    let mut service = Command::new(reprise)
        .args(["serve", "--listen", "127.0.0.1:0", "--json", "--journal"])
        .arg(journal)
        .env("REPRISE_TOKEN", KEY)
        .env("XDG_STATE_HOME", journal.with_extension("state"))
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let output = service.stdout.take().ok_or("the service has no output")?;
    let line = BufReader::new(output).lines().next().ok_or("the service did not start")??;
    let started: Value = serde_json::from_str(&line)?;
    let address = started["url"].as_str().ok_or("the service names no URL")?;
    let address = address.trim_start_matches("http://");
    let start = Instant::now();

    let client = |number: u32| {
        let mut client = Client::connect(address);
        let mut random = Seed([1; 32]).stream("client", number);
        while start.elapsed() < SPAN {
            play(&mut client, &format!("client {number}"), &mut random);
        }
        client.latencies
    };
    let played: Vec<_> = std::thread::scope(|scope| {
        let threads: Vec<_> =
            (0..clients).map(|number| scope.spawn(move || client(number))).collect();
        threads.into_iter().map(|thread| thread.join().ok()).collect()
    });
    let seconds = start.elapsed().as_secs_f64();
    let catch_up = || {
        let mut watcher = Client::connect(address);
        while !watcher.is_all_inspected() {
            assert!(start.elapsed() < LONGEST_CATCHING_UP, "the checks for cheats are stuck");
            std::thread::sleep(Duration::from_millis(20));
        }
        start.elapsed().as_secs_f64() - seconds
    };
    let catching_up = std::panic::catch_unwind(catch_up);
    service.kill().and_then(|()| service.wait())?;

    let played: Option<Vec<_>> = played.into_iter().collect();
    let mut latencies = played.ok_or("a client has failed")?.concat();
    let catching_up = catching_up.map_err(|_| "the checks for cheats have not caught up")?;
    latencies.sort_unstable();
    let p99 = latencies[latencies.len() * 99 / 100].as_secs_f64() * 1e3;
    let rate = latencies.len() as f64 / seconds;
    Ok(json!({"rate": rate, "p99": p99, "catching_up": catching_up}))
}
