//! Replays and verifications, with rules that take as long as the test likes.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::num::NonZeroU16;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use reprise_core::{
    Actor, Actors, Cancellation, Game, Identity, Refusal, Registry, Seed, Sink, Start,
};
use reprise_server::Options;
use serde_json::{Value, json};

use crate::served::Served;

#[derive(Default)]
struct Gate {
    is_shut: AtomicBool,
    /// How many "wait" commands have reached it, and how many stand at it now.
    reached: AtomicUsize,
    waiting: AtomicUsize,
    catalogue_bytes: AtomicUsize,
}

/// Counts commands until a forfeit. "wait" does not return while the gate is shut, unless it is cancelled. "work"
/// uses 100 ms of CPU time.
struct Counter(Arc<Gate>);

impl Game for Counter {
    type Setup = ();
    type Command = String;
    type Outcome = ();
    type State = u32;
    type Effect = ();

    fn identity(&self) -> Identity {
        Identity::new("counter", 1)
    }

    fn players(&self) -> RangeInclusive<u8> {
        1..=1
    }

    fn start(&self, (): &(), _: &Start, _: &mut impl Sink<()>) -> Result<u32, Refusal> {
        Ok(0)
    }

    fn actors(&self, _: &u32) -> Actors {
        Actors::only(Actor::Player(0))
    }

    fn legal(&self, _: &u32, _: Actor) -> Vec<String> {
        Vec::new()
    }

    fn apply(
        &self,
        count: &mut u32,
        _: Actor,
        command: &String,
        _: &Seed,
        _: &mut impl Sink<()>,
    ) -> Result<(), Refusal> {
        let Self(gate) = self;
        if command == "wait" {
            gate.reached.fetch_add(1, SeqCst);
            gate.waiting.fetch_add(1, SeqCst);
            until(|| !gate.is_shut.load(SeqCst) || Cancellation::is_requested());
            gate.waiting.fetch_sub(1, SeqCst);
        }
        let start = ThreadTime::now();
        while command == "work" && start.elapsed() < Duration::from_millis(100) {}
        *count += 1;
        Ok(())
    }

    fn forfeit(&self, count: &mut u32, _: u8, _: &mut impl Sink<()>) {
        *count = u32::MAX;
    }

    fn outcome(&self, &count: &u32) -> Option<()> {
        (count == u32::MAX).then_some(())
    }

    fn view(&self, count: &u32, _: u8) -> Value {
        json!(count)
    }

    /// It goes into every replay.
    fn catalogue(&self) -> Value {
        "x".repeat(self.0.catalogue_bytes.load(SeqCst)).into()
    }
}

#[track_caller]
fn until(is_so: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting");
        std::thread::sleep(Duration::from_millis(5));
    }
}

struct Player {
    token: String,
    path: String,
}

impl Player {
    fn new(service: &Served, name: &str, command: &str) -> Self {
        Self::open(
            service,
            json!({"ruleset": "counter", "custody": "refereed", "players": [name]}),
            command,
        )
    }

    /// Opens a run, in which the backend then plays `command` three times.
    fn open(service: &Served, terms: Value, command: &str) -> Self {
        let opened = service.post("/v1/runs", terms);
        let path = format!("/v1/runs/{}", opened["run"].as_str().unwrap());
        let mut head = opened["run"].clone();
        for _ in 0..3 {
            head = service
                .post(&format!("{path}/events"), json!({"head": head, "command": command}))["head"]
                .take();
        }
        Self { token: opened["tokens"][0].as_str().unwrap().to_owned(), path }
    }

    fn get(&self, service: &Served, rest: &str) -> Value {
        service.call(&self.token, &format!("{}{rest}", self.path), None)
    }

    /// Sends a request, and leaves when the result is dropped.
    fn begin(&self, service: &Served, rest: &str) -> TcpStream {
        self.send(service, "GET", rest, "")
    }

    fn send(&self, service: &Served, method: &str, rest: &str, body: &str) -> TcpStream {
        let length = body.len();
        let Self { token, path } = self;
        let mut stream = TcpStream::connect(service.url.strip_prefix("http://").unwrap()).unwrap();
        let request = format!(
            "{method} {path}{rest} HTTP/1.1\r\nhost: test\r\nauthorization: Bearer {token}\r\ncontent-length: {length}\r\n\r\n{body}"
        );
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }
}

fn is_refused(stream: &TcpStream) -> bool {
    let mut start = [0; 12];
    stream.set_nonblocking(true).unwrap();
    stream.peek(&mut start).is_ok() && &start == b"HTTP/1.1 429"
}

fn serve(options: Options) -> (Served, Arc<Gate>) {
    let gate = Arc::new(Gate::default());
    (Served::start(Registry::new().with(Counter(Arc::clone(&gate))), options), gate)
}

#[test]
fn work_stops_when_its_client_has_gone() {
    let (service, gate) = serve(Options::default());
    let mallory = Player::new(&service, "mallory", "wait");
    for rest in ["/replay", "/state?at=2"] {
        gate.reached.store(0, SeqCst);
        gate.is_shut.store(true, SeqCst);
        let request = mallory.begin(&service, rest);
        until(|| gate.waiting.load(SeqCst) == 1);
        drop(request);
        // The player has one thread, so this is answered only after the other work has ended.
        assert_eq!(mallory.get(&service, "/state?at=0")["state"], 0);
        assert_eq!(gate.reached.load(SeqCst), 1, "{rest} played on");
    }
}

#[test]
fn a_player_holds_one_thread_and_all_players_leave_room_for_live_play_and_the_backend() {
    let (service, gate) = serve(Options::default());
    let threads = std::thread::available_parallelism().unwrap().get().max(2);
    let hostile: Vec<_> = (0..=threads)
        .map(|number| Player::new(&service, &format!("mallory {number}"), "wait"))
        .collect();
    let ann = Player::new(&service, "ann", "pass");
    gate.is_shut.store(true, SeqCst);

    let _of_one: Vec<_> = (0..8).map(|_| hostile[0].begin(&service, "/replay")).collect();
    until(|| gate.waiting.load(SeqCst) > 0);
    assert_eq!(ann.get(&service, "/state?at=1")["state"], 1);
    assert_eq!(gate.waiting.load(SeqCst), 1);

    let _of_others: Vec<_> =
        hostile[1..].iter().map(|player| player.begin(&service, "/replay")).collect();
    until(|| gate.waiting.load(SeqCst) >= threads);
    let command =
        json!({"head": ann.get(&service, "/state")["head"], "command": "pass"}).to_string();
    let played =
        service.call(&ann.token, &format!("{}/events", ann.path), Some(command.as_bytes()));
    assert_eq!(played["state"], 4);
    assert_eq!(service.get(&format!("{}/state?at=1", ann.path))["state"], 1);
    assert_eq!(gate.waiting.load(SeqCst), threads);
}

#[test]
fn a_player_past_their_cpu_share_is_refused_a_second_replay_and_can_still_play() {
    // One percent of four seconds is 40 ms, and the state takes 200 ms.
    let (service, _) = serve(Options { player_cpu: NonZeroU16::MIN, ..Options::default() });
    let mallory = Player::new(&service, "mallory", "work");
    assert_eq!(mallory.get(&service, "/state?at=2")["state"], 2);

    // Whichever of the two comes first is held back.
    let requests = [(); 2].map(|()| mallory.begin(&service, "/state?at=0"));
    until(|| requests.iter().any(is_refused));
    assert_eq!(mallory.get(&service, "/state")["state"], 3);
}

#[test]
fn an_old_retry_that_waits_for_its_replay_does_not_keep_its_run_from_timing_out() {
    let (service, gate) = serve(Options::default());
    let terms = json!({"ruleset": "counter", "custody": "refereed", "players": ["mallory"], "deadline_seconds": 3});
    let mallory = Player::open(&service, terms, "wait");
    gate.is_shut.store(true, SeqCst);
    let first = json!({"head": mallory.path.rsplit('/').next(), "command": "wait"});
    let _retry = mallory.send(&service, "POST", "/events", &first.to_string());
    until(|| gate.waiting.load(SeqCst) == 1);
    // The forfeit verifies the run, which passes the gate too.
    until(|| gate.waiting.load(SeqCst) == 2);
    gate.is_shut.store(false, SeqCst);
    assert_eq!(service.get(&mallory.path)["status"], "forfeited");
}

#[test]
fn a_command_that_waits_cannot_be_taken_back() {
    let (service, gate) = serve(Options::default());
    let runs = [(); 3].map(|()| Player::new(&service, "mallory", "pass"));
    let heads = runs.each_ref().map(|run| run.get(&service, "/state")["head"].take());
    let give = |run: usize, command: &str| {
        runs[run].send(
            &service,
            "POST",
            "/events",
            &json!({"head": heads[run], "command": command}).to_string(),
        )
    };
    gate.is_shut.store(true, SeqCst);
    let _slow = [give(0, "wait"), give(1, "wait")];
    until(|| gate.waiting.load(SeqCst) == 2);

    // The service closes its side of the connection once it has read the command and seen the client leave.
    let mut withdrawn = give(2, "pass");
    std::thread::sleep(Duration::from_millis(500));
    withdrawn.shutdown(Shutdown::Write).unwrap();
    withdrawn.read_to_end(&mut Vec::new()).ok();
    gate.is_shut.store(false, SeqCst);
    until(|| service.get(&runs[2].path)["events"] == 4);
}

#[test]
fn a_replay_counts_against_its_player_until_it_is_sent() {
    let (service, gate) = serve(Options { player_cpu: NonZeroU16::MAX, ..Options::default() });
    let [mallory, ann] = ["mallory", "ann"].map(|name| Player::new(&service, name, "pass"));
    // That is more than a socket buffers.
    gate.catalogue_bytes.store(32 << 20, SeqCst);
    let unread = mallory.begin(&service, "/replay");
    unread.peek(&mut [0]).unwrap();

    // Eight would be allowed, but for the unsent one.
    let others = [(); 8].map(|()| mallory.begin(&service, "/state?at=0"));
    until(|| others.iter().any(is_refused));
    assert_eq!(ann.get(&service, "/state?at=1")["state"], 1);
    assert_eq!(mallory.get(&service, "/state")["state"], 3);
    drop((unread, others));
    until(|| mallory.get(&service, "/state?at=1")["state"] == 1);
}
