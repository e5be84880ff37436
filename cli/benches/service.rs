//! Durable appends through the real binary over loopback, with one client and with 64. Each client
//! has one connection, and waits for each answer before its next command.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use reprise::log::text::action_json;
use reprise::serde_json::value::RawValue;
use reprise::serde_json::{self, Value, json};
use reprise::simulate::Simulation;
use reprise::{Registry, Seed, Stream};

const KEY: &str = "the-key-of-a-benchmark";
const SPAN: Duration = Duration::from_secs(5);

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
    fn post(&mut self, path: &str, body: &str) -> String {
        let request = format!(
            "POST {path} HTTP/1.1\r\nhost: bench\r\nauthorization: Bearer {KEY}\r\ncontent-length: {}\r\n\r\n{body}",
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

/// Prints a row, and gives its appends a second.
fn measure(
    ruleset: &str,
    clients: u32,
    play: &(impl Fn(&mut Client, &str, &mut Stream) + Sync),
) -> f64 {
    let dir = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let mut service = Command::new(env!("CARGO_BIN_EXE_reprise"))
        .args(["serve", "--listen", "127.0.0.1:0", "--json", "--journal"])
        .arg(dir.path())
        .env("REPRISE_TOKEN", KEY)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let line = BufReader::new(service.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let url = serde_json::from_str::<Value>(&line).unwrap()["url"].take();
    let address = url.as_str().unwrap().trim_start_matches("http://");
    let start = Instant::now();

    let client = |number: u32| {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_nodelay(true).unwrap();
        let mut client = Client { stream: BufReader::new(stream), latencies: Vec::new() };
        let mut random = Seed([1; 32]).stream("client", number);
        while start.elapsed() < SPAN {
            play(&mut client, &format!("client {number}"), &mut random);
        }
        client.latencies
    };
    let mut latencies: Vec<Duration> = std::thread::scope(|scope| {
        let threads: Vec<_> =
            (0..clients).map(|number| scope.spawn(move || client(number))).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    let rate = latencies.len() as f64 / start.elapsed().as_secs_f64();
    service.kill().and_then(|()| service.wait()).unwrap();

    latencies.sort_unstable();
    let [p50, p90, p99] =
        [50, 90, 99].map(|it| latencies[latencies.len() * it / 100].as_secs_f64() * 1e3);
    println!("| `{ruleset}` | {clients} | {rate:.0} | {p50:.2} | {p90:.2} | {p99:.2} |");
    rate
}

fn compare(ruleset: &str, play: impl Fn(&mut Client, &str, &mut Stream) + Sync) {
    let [one, many] = [1, 64].map(|clients| measure(ruleset, clients, &play));
    eprintln!("{ruleset}: 64 clients get {:.1} times one client's appends", many / one);
}

fn main() {
    let registry = Registry::builtin().unwrap();
    let xiangqi = registry.latest("xiangqi").unwrap();
    let game = |index| {
        let mut classic = Simulation::new(xiangqi, Seed([1; 32]));
        classic.setup.insert("heroes".to_owned(), json!([null, null]));
        let log = classic.play(index).unwrap();
        log.events
            .iter()
            .map(|event| action_json(&event.action, xiangqi).unwrap().to_string())
            .collect()
    };
    let games: Vec<Vec<String>> = (0..64).map(game).collect();
    let mut setup = serde_json::Map::new();
    registry
        .latest("autobattler")
        .unwrap()
        .bot_setup(&mut setup, &mut Seed([1; 32]).stream("setup", 0));
    let setup = Value::Object(setup);

    println!(
        "| Ruleset | Clients | Appends a second | p50, ms | p90, ms | p99, ms |\n|---|---|---|---|---|---|"
    );
    compare("xiangqi", |client, name, random| client.xiangqi(name, &games, random));
    compare("autobattler", |client, name, random| client.autobattler(name, &setup, random));
}
