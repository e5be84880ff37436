//! Deadlines under rules that take their time, or fail, as a module's may.

use std::ops::RangeInclusive;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use reprise_core::{Actor, Actors, Game, Identity, Refusal, Registry, Seed, Sink, Start};
use reprise_service::ManualClock;
use reprise_service::requests::opening;
use serde_json::{Value, json};

use crate::{Fixture, TICKET_LIFE, forfeit, parse};

/// Players take turns, and the fourth command ends the run. The command "fail" panics. The first "wait" says
/// that it has begun, and then waits to be let go.
struct Turns(Mutex<Option<(Sender<()>, Receiver<()>)>>);

impl Game for Turns {
    type Setup = ();
    type Command = String;
    type Outcome = u8;
    /// The number of commands, and of players.
    type State = (u8, u8);
    type Effect = ();

    fn identity(&self) -> Identity {
        Identity::new("turns", 1)
    }

    fn players(&self) -> RangeInclusive<u8> {
        1..=2
    }

    fn start(&self, (): &(), start: &Start, _: &mut impl Sink<()>) -> Result<(u8, u8), Refusal> {
        Ok((0, start.players))
    }

    fn actors(&self, (commands, players): &(u8, u8)) -> Actors {
        Actors::only(Actor::Player(commands % players))
    }

    fn legal(&self, _: &(u8, u8), _: Actor) -> Vec<String> {
        Vec::new()
    }

    fn apply(
        &self,
        state: &mut (u8, u8),
        _: Actor,
        command: &String,
        _: &Seed,
        _: &mut impl Sink<()>,
    ) -> Result<(), Refusal> {
        assert_ne!(command, "fail");
        let gate = self.0.lock().unwrap().take_if(|_| command == "wait");
        if let Some((begun, let_go)) = gate {
            begun.send(()).unwrap();
            let_go.recv().ok();
        }
        state.0 += 1;
        Ok(())
    }

    fn forfeit(&self, state: &mut (u8, u8), _: u8, _: &mut impl Sink<()>) {
        state.0 = 9;
    }

    fn outcome(&self, &(commands, _): &(u8, u8)) -> Option<u8> {
        (commands >= 4).then_some(commands)
    }

    fn view(&self, _: &(u8, u8), _: u8) -> Value {
        Value::Null
    }
}

fn fixture(gate: Option<(Sender<()>, Receiver<()>)>) -> Fixture {
    let registry = Registry::new().with(Turns(Mutex::new(gate)));
    Fixture::with_games(
        registry,
        tempfile::tempdir().unwrap(),
        Arc::new(ManualClock::new(1_900_000_000_000)),
    )
}

#[test]
fn a_ticket_is_judged_as_of_when_its_log_arrived() {
    for (claim, verdict, status) in [
        (json!({"claim": 4}), "verified", "ended"),
        (json!({"by": 0, "command": "x"}), "illegal_command", "forfeited"),
    ] {
        let (begun, has_begun) = channel();
        let (let_go, is_let_go) = channel();
        let fixture = fixture(Some((begun, is_let_go)));
        let request = parse(json!({"ruleset": "turns", "custody": "ticketed", "players": ["ann"]}));
        let ticket =
            json!(opening::open(&fixture.service, &crate::backend(), &request, None).unwrap());
        let run = ticket["run"].as_str().unwrap();
        let log = format!(
            "{}\n{}{claim}\n",
            ticket["header"],
            "{\"by\":0,\"command\":\"wait\"}\n".repeat(4)
        );
        let submit = || {
            fixture.submit(&crate::backend(), &log, &fixture.service.log_arrives(&crate::backend()))
        };

        std::thread::scope(|scope| {
            let in_time = scope.spawn(submit);
            has_begun.recv().unwrap();
            fixture.wait(TICKET_LIFE);
            let meanwhile =
                (fixture.describe(run)["status"].take(), submit().err().map(|error| error.code));
            drop(let_go);
            assert_eq!(meanwhile, (json!("open"), Some("busy")));
            assert_eq!(json!(in_time.join().unwrap().unwrap())["verdict"], verdict);
        });
        assert_eq!(fixture.describe(run)["status"], status);
    }
}

#[test]
fn a_command_that_fails_does_not_restart_the_deadline() {
    let fixture = fixture(None);
    let run = fixture.open_with(json!({"ruleset": "turns", "custody": "refereed", "players": ["ann"], "deadline_seconds": 3}));
    fixture.give(&run, 0, json!("move")).unwrap();
    for _ in 0..3 {
        assert_eq!(fixture.give(&run, 0, json!("fail")), Err("engine_fault"));
        fixture.wait(Duration::from_secs(1));
    }
    assert_eq!(fixture.describe(&run)["forfeit"], forfeit(0, "deadline"));
}

#[test]
fn a_command_that_fails_does_not_clear_the_time_that_its_player_has_used() {
    let fixture = fixture(None);
    let run = fixture.open_with(json!({"ruleset": "turns", "custody": "refereed", "players": ["ann", "bo"], "life_seconds": 10}));
    fixture.give(&run, 0, json!("move")).unwrap();
    fixture.give(&run, 1, json!("move")).unwrap();
    fixture.wait(Duration::from_secs(9));
    assert_eq!(fixture.give(&run, 0, json!("fail")), Err("engine_fault"));
    fixture.give(&run, 0, json!("move")).unwrap();
    fixture.wait(Duration::from_secs(1));
    assert_eq!(fixture.describe(&run)["forfeit"], forfeit(0, "deadline"));
}

#[test]
fn the_time_that_the_rules_take_is_neither_players() {
    let (begun, has_begun) = channel();
    let (let_go, is_let_go) = channel();
    let fixture = fixture(Some((begun, is_let_go)));
    let run = fixture.open_with(json!({"ruleset": "turns", "custody": "refereed", "players": ["ann", "bo"], "deadline_seconds": 3}));
    std::thread::scope(|scope| {
        let slow = scope.spawn(|| fixture.give(&run, 0, json!("wait")));
        has_begun.recv().unwrap();
        fixture.clock.advance(Duration::from_secs(10));
        drop(let_go);
        slow.join().unwrap().unwrap();
    });
    fixture.wait(Duration::from_secs(2));
    assert_eq!(fixture.give(&run, 1, json!("move")), Ok(()));
}

#[test]
fn a_game_against_a_bot_that_has_no_command_is_void() {
    let fixture = fixture(None);
    let game = fixture.against_bot(&fixture.pass_for("ann", "turns"), json!({"seat": 0}));
    let run = game["run"].as_str().unwrap();
    fixture.give(run, 0, json!("go")).unwrap();
    assert_eq!(fixture.describe(run)["status"], "voided");
}
