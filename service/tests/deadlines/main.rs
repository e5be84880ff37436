//! Deadlines, tickets and passes, on a clock that the test moves by hand. Nothing here sleeps.

mod grace;
mod lobby;
mod pacing;
mod pool;
mod rematches;
mod series;
mod slow_rules;
mod timing;
mod waiting;

use std::sync::Arc;
use std::time::Duration;

use reprise_core::{Cancellation, Registry};
use reprise_journal::Journal;
use reprise_service::requests::states::{self, Found};
use reprise_service::requests::submissions::{self, Submitted};
use reprise_service::requests::{events, flags, opening, passes, players, runs};
use reprise_service::{Arrival, Caller, ErrorKind, ManualClock, Service, Settings, sweeper};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tempfile::TempDir;

/// The default time for each command.
const DEADLINE: Duration = Duration::from_secs(600);
/// The default life of a ticket.
const TICKET_LIFE: Duration = Duration::from_secs(2 * 3600);
const MILLISECOND: Duration = Duration::from_millis(1);

struct Fixture {
    service: Service,
    clock: Arc<ManualClock>,
    folder: TempDir,
}

fn backend() -> Caller {
    Caller::Key(reprise_service::Key::backend())
}

fn parse<T: DeserializeOwned>(request: Value) -> T {
    serde_json::from_value(request).unwrap()
}

impl Fixture {
    fn new() -> Self {
        Self::start(tempfile::tempdir().unwrap(), Arc::new(ManualClock::new(1_900_000_000_000)))
    }

    fn start(folder: TempDir, clock: Arc<ManualClock>) -> Self {
        Self::with_games(Registry::builtin().unwrap(), folder, clock)
    }

    fn with_games(registry: Registry, folder: TempDir, clock: Arc<ManualClock>) -> Self {
        let journal = Arc::new(Journal::open_or_create(&folder).unwrap());
        let service = Service::start(journal, registry, Settings::default(), clock.clone());
        Self { service: service.unwrap(), clock, folder }
    }

    fn restart_after(self, downtime: Duration) -> Self {
        drop(self.service);
        self.clock.advance(downtime);
        Self::start(self.folder, self.clock)
    }

    /// Lets time pass, and ends the runs that have timed out.
    fn wait(&self, time: Duration) {
        self.clock.advance(time);
        sweeper::sweep(&self.service, || true);
    }

    fn open_with(&self, mut request: Value) -> String {
        if request["ruleset"] == "autobattler" {
            request["setup"] = json!({"faction": "order", "leader": "high_cleric"});
        }
        let opened = opening::open(&self.service, &backend(), &parse(request), None);
        json!(opened.unwrap())["run"].as_str().unwrap().to_owned()
    }

    fn open(&self, ruleset: &str, custody: &str, players: &[&str]) -> String {
        self.open_with(json!({"ruleset": ruleset, "custody": custody, "players": players}))
    }

    /// A duel that may last for ten seconds.
    fn short_duel(&self) -> String {
        let players = ["ann", "bo"];
        self.open_with(json!({"ruleset": "duel", "custody": "refereed", "players": players, "life_seconds": 10}))
    }

    fn describe(&self, run: &str) -> Value {
        json!(runs::get(&self.service, &backend(), run).unwrap())
    }

    /// Gives a command, and returns the code of any error.
    fn give(&self, run: &str, seat: usize, command: Value) -> Result<(), &'static str> {
        let request = json!({"head": self.describe(run)["head"], "by": seat, "command": command});
        let answer = events::append(
            &self.service,
            &backend(),
            run,
            &parse(request),
            &self.service.command_arrives(&backend(), run),
        );
        answer.map(drop).map_err(|error| error.code)
    }

    fn submit(
        &self,
        caller: &Caller,
        log: &str,
        arrival: &Arrival,
    ) -> reprise_service::Result<Submitted> {
        let checked = submissions::check(&self.service, log.as_bytes(), &Cancellation::default())?;
        submissions::submit(&self.service, caller, log.as_bytes(), checked, arrival)
    }

    /// Buys and sells a unit, and takes a second over it.
    fn stall(&self, duel: &str, seat: usize) {
        self.give(duel, seat, json!({"buy": {"unit": "knight"}})).unwrap();
        self.give(duel, seat, json!({"sell": {"unit": "knight"}})).unwrap();
        self.wait(Duration::from_secs(1));
    }

    /// The open flags.
    fn flags(&self) -> Vec<Value> {
        let page = json!(flags::list(&self.service, parse(json!({}))).unwrap());
        page["flags"].as_array().unwrap().clone()
    }

    /// The bot's next command and its seat, unless the run has ended.
    fn suggestion(&self, run: &str) -> Option<(usize, Value)> {
        let mut next = json!(states::bot(&self.service, run, parse(json!({}))).ok()?);
        Some((next["by"].as_u64()? as usize, next["command"].take()))
    }

    /// A player's rating, and how many runs they have finished, abandoned and open.
    fn standing(&self, player: &str, ruleset: &str, custody: &str) -> Value {
        let player = json!(players::get(&self.service, backend(), player.into()).unwrap());
        let mut ladders = player["ladders"].as_array().unwrap().iter();
        let ladder =
            ladders.find(|it| it["ruleset"] == ruleset && it["custody"] == custody).unwrap();
        json!([ladder["rating"], ladder["finished"], ladder["abandoned"], ladder["open"]])
    }
}

fn forfeit(player: usize, reason: &str) -> Value {
    json!({"player": player, "reason": reason})
}

#[test]
fn a_ticket_lapses_exactly_when_its_life_ends() {
    let fixture = Fixture::new();
    let ticket = fixture.open("autobattler", "ticketed", &["ann"]);
    fixture.wait(TICKET_LIFE - MILLISECOND);
    assert_eq!(fixture.describe(&ticket)["status"], "open");
    fixture.wait(MILLISECOND);
    assert_eq!(fixture.describe(&ticket)["forfeit"], forfeit(0, "lapse"));
    assert_eq!(fixture.standing("ann", "autobattler", "ticketed"), json!([940, 0, 1, 0]));
}

#[test]
fn a_ticket_lapses_while_the_service_is_down() {
    let fixture = Fixture::new();
    let ticket = fixture.open("autobattler", "ticketed", &["ann"]);
    let fixture = fixture.restart_after(TICKET_LIFE);
    fixture.wait(Duration::ZERO);
    assert_eq!(fixture.describe(&ticket)["forfeit"], forfeit(0, "lapse"));
}

#[test]
fn the_player_whose_turn_it_is_forfeits_at_the_deadline() {
    // After one move Black is to play, and after two Red is.
    for (moves, staller) in [(&["h2e2"][..], 1), (&["h2e2", "h9g7"], 0)] {
        let fixture = Fixture::new();
        let game = fixture.open("xiangqi", "refereed", &["ann", "bo"]);
        for (seat, step) in moves.iter().enumerate() {
            fixture.wait(DEADLINE - MILLISECOND);
            fixture.give(&game, seat, json!({"move": step})).unwrap();
        }
        fixture.wait(DEADLINE);
        let ended = fixture.describe(&game);
        assert_eq!(ended["forfeit"], forfeit(staller, "deadline"));
        assert_eq!(ended["assurance"], "refereed");
        assert_eq!(ended["scores"][staller], 0);
    }
}

#[test]
fn a_late_command_is_refused_even_before_any_sweep() {
    let fixture = Fixture::new();
    let game = fixture.open("xiangqi", "refereed", &["ann", "bo"]);
    fixture.give(&game, 0, json!({"move": "h2e2"})).unwrap();
    fixture.clock.advance(DEADLINE);
    assert_eq!(fixture.give(&game, 1, json!({"move": "h9g7"})), Err("run_ended"));
    assert_eq!(fixture.describe(&game)["forfeit"], forfeit(1, "deadline"));
}

#[test]
fn a_run_in_which_nobody_acts_is_void_and_unrated() {
    let fixture = Fixture::new();
    for (ruleset, players) in
        [("duel", &["ann", "bo"][..]), ("xiangqi", &["ann", "bo"]), ("autobattler", &["ann"])]
    {
        for limit in ["deadline_seconds", "life_seconds"] {
            let request =
                json!({"ruleset": ruleset, "custody": "refereed", "players": players, limit: 1});
            let run = fixture.open_with(request);
            fixture.wait(Duration::from_secs(1));
            let ended = fixture.describe(&run);
            assert_eq!(
                json!([ended["status"], ended["outcome"], ended["scores"]]),
                json!(["voided", null, null])
            );
            let turn = states::get(&fixture.service, &backend(), &run, parse(json!({"as": 0})));
            let Ok(Found::Past(turn)) = turn else { panic!("an ended run has no present turn") };
            let turn = json!(turn.replay(&fixture.service).unwrap());
            assert_eq!(json!([turn["outcome"], turn["scores"]]), json!([null, null]));
            let receipt = runs::receipt(&fixture.service, &backend(), &run);
            assert_eq!(receipt.err().unwrap().code, "no_receipt");
        }
        for player in players {
            assert_eq!(fixture.standing(player, ruleset, "refereed"), json!([1000, 0, 0, 0]));
        }
    }
}

#[test]
fn an_absent_duellist_forfeits_at_the_end_of_the_runs_life_in_either_seat() {
    for (active, absent) in [(0, 1), (1, 0)] {
        let fixture = Fixture::new();
        let duel = fixture.short_duel();
        (0..10).for_each(|_| fixture.stall(&duel, active));
        assert_eq!(fixture.describe(&duel)["forfeit"], forfeit(absent, "deadline"));
        let standing = |seat: usize| fixture.standing(["ann", "bo"][seat], "duel", "refereed");
        assert_eq!(standing(absent), json!([984, 0, 1, 0]));
        assert_eq!(standing(active), json!([1016, 1, 0, 0]));
    }
}

#[test]
fn a_duellist_who_stalls_with_legal_commands_forfeits_at_the_end_of_the_runs_life() {
    let place = json!({"place": {"unit": "mage", "x": 0, "y": 0}});
    for staller in [0, 1] {
        let fixture = Fixture::new();
        let duel = fixture.short_duel();
        for command in [json!({"buy": {"unit": "mage"}}), place.clone(), json!("lock")] {
            fixture.give(&duel, 1 - staller, command).unwrap();
        }
        (0..10).for_each(|_| fixture.stall(&duel, staller));
        assert_eq!(fixture.describe(&duel)["forfeit"], forfeit(staller, "deadline"));
    }
}

#[test]
fn the_duellist_who_has_been_silent_longest_forfeits_also_after_a_restart() {
    for (silent, restarts) in [(0, false), (1, false), (0, true), (1, true)] {
        let mut fixture = Fixture::new();
        let duel = fixture.open("duel", "refereed", &["ann", "bo"]);
        fixture.stall(&duel, silent);
        fixture.stall(&duel, 1 - silent);
        if restarts {
            fixture = fixture.restart_after(Duration::ZERO);
        }
        fixture.wait(DEADLINE);
        assert_eq!(fixture.describe(&duel)["forfeit"], forfeit(silent, "deadline"));
    }
}

#[test]
fn no_player_loses_the_time_for_which_the_service_was_down() {
    let fixture = Fixture::new();
    let game = fixture.open("xiangqi", "refereed", &["ann", "bo"]);
    fixture.give(&game, 0, json!({"move": "h2e2"})).unwrap();
    let fixture = fixture.restart_after(3 * DEADLINE);
    fixture.wait(DEADLINE - MILLISECOND);
    assert_eq!(fixture.describe(&game)["status"], "open");
    fixture.wait(MILLISECOND);
    assert_eq!(fixture.describe(&game)["forfeit"], forfeit(1, "deadline"));
}

#[test]
fn a_refused_command_does_not_restart_the_deadline() {
    let fixture = Fixture::new();
    let duel = fixture.open("duel", "refereed", &["ann", "bo"]);
    fixture.give(&duel, 0, json!({"buy": {"unit": "knight"}})).unwrap();
    fixture.wait(DEADLINE - MILLISECOND);
    assert_eq!(fixture.give(&duel, 1, json!("lock")), Err("empty_field"));
    fixture.wait(MILLISECOND);
    assert_eq!(fixture.describe(&duel)["forfeit"], forfeit(1, "deadline"));
}

#[test]
fn a_pass_expires() {
    let fixture = Fixture::new();
    let grant = parse(json!({"player": "ann", "ruleset": "autobattler", "life_seconds": 60}));
    let issued = json!(
        passes::issue(&fixture.service, &reprise_service::Key::backend(), grant, "").unwrap()
    );
    let authenticate = || fixture.service.authenticate(issued["pass"].as_str().unwrap());
    fixture.wait(Duration::from_secs(60) - MILLISECOND);
    assert!(matches!(authenticate(), Ok(Caller::Pass(_))));
    fixture.wait(MILLISECOND);
    let error = authenticate().unwrap_err();
    assert_eq!((error.kind, error.code), (ErrorKind::Unauthenticated, "pass_expired"));
}
