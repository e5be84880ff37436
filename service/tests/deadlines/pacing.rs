//! Paced tickets of a real-time game, and the challenges that demand a pace.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use reprise_core::log::{Action, text};
use reprise_core::{
    Actor, Actors, Game, Identity, Part, Recorder, Refusal, Registry, Ruleset, Seed, Sink, Start,
};
use reprise_service::requests::{challenges, leaderboard, opening, players, progress, runs};
use reprise_service::{Caller, ManualClock};
use reprise_verifier::receipt;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Fixture, TICKET_LIFE, parse};

/// A run lasts 30 stretches, which is a minute.
const STRETCHES: u32 = 30;
const STRETCH: Duration = Duration::from_secs(2);

/// All that the service needs of a real-time game: its commands say how many ticks they hold. Seat 0 scores the
/// sum of their points, and each later seat one less.
struct Minute;

#[derive(Serialize, Deserialize)]
struct Stretch {
    ticks: u32,
    points: i64,
}

#[derive(Clone, Serialize, Deserialize)]
struct Played {
    stretches: u32,
    scores: Vec<i64>,
}

impl Game for Minute {
    type Setup = ();
    type Command = Stretch;
    type Outcome = Vec<i64>;
    type State = Played;
    type Effect = ();

    fn identity(&self) -> Identity {
        Identity::new("minute", 1)
    }

    fn players(&self) -> RangeInclusive<u8> {
        1..=3
    }

    fn start(&self, (): &(), start: &Start, _: &mut impl Sink<()>) -> Result<Played, Refusal> {
        Ok(Played {
            stretches: 0,
            scores: (0..start.players).map(|seat| -i64::from(seat)).collect(),
        })
    }

    fn actors(&self, _: &Played) -> Actors {
        Actors::only(Actor::Player(0))
    }

    fn legal(&self, _: &Played, _: Actor) -> Vec<Stretch> {
        Vec::new()
    }

    fn apply(
        &self,
        played: &mut Played,
        _: Actor,
        stretch: &Stretch,
        _: &Seed,
        _: &mut impl Sink<()>,
    ) -> Result<(), Refusal> {
        played.stretches += 1;
        played.scores.iter_mut().for_each(|score| *score += stretch.points);
        Ok(())
    }

    fn forfeit(&self, played: &mut Played, _: u8, _: &mut impl Sink<()>) {
        played.stretches = STRETCHES;
    }

    fn outcome(&self, played: &Played) -> Option<Vec<i64>> {
        (played.stretches == STRETCHES).then(|| played.scores.clone())
    }

    fn view(&self, _: &Played, _: u8) -> Value {
        Value::Null
    }

    fn scores(&self, scores: &Vec<i64>) -> Option<Vec<i64>> {
        Some(scores.clone())
    }
}

fn rules() -> Ruleset {
    Ruleset::new(Minute).with_tick_rate(60)
}

/// A service with the challenge `daily`, which demands the default pace.
fn fixture() -> Fixture {
    let clock = Arc::new(ManualClock::new(1_900_000_000_000));
    let fixture = Fixture::with_games(
        Registry::builtin().unwrap().with(rules()),
        tempfile::tempdir().unwrap(),
        clock,
    );
    let daily = json!({"id": "daily", "ruleset": "minute", "custody": "ticketed", "pace": {}});
    challenges::create(&fixture.service, parse(daily)).unwrap();
    fixture
}

/// A client that plays a ticket.
struct Client<'a> {
    fixture: &'a Fixture,
    ticket: Value,
    caller: Caller,
    /// The points of each stretch so far.
    points: Vec<i64>,
}

impl<'a> Client<'a> {
    fn attempt(fixture: &'a Fixture) -> Self {
        Self::open(fixture, json!({"challenge": "daily", "players": ["ann"]}))
    }

    fn open(fixture: &'a Fixture, request: Value) -> Self {
        let ticket = json!(
            opening::open(&fixture.service, &crate::backend(), &parse(request), None).unwrap()
        );
        let token = ticket["tokens"][0].as_str();
        let caller =
            token.map_or(crate::backend(), |token| fixture.service.authenticate(token).unwrap());
        Self { fixture, ticket, caller, points: Vec::new() }
    }

    fn run(&self) -> &str {
        self.ticket["run"].as_str().unwrap()
    }

    fn recorder(&self) -> Recorder {
        let line = format!("{}\n", self.ticket["header"]);
        let header =
            text::read(line.as_bytes(), 1, self.fixture.service.registry()).unwrap().header;
        let mut recorder = Recorder::start(&rules(), header).unwrap();
        for points in &self.points {
            let command =
                rules().from_json(Part::Command, &json!({"ticks": 120, "points": points})).unwrap();
            recorder.record(Action::command(Actor::Player(0), &command)).unwrap();
        }
        recorder
    }

    /// Plays stretches that each take this long, and posts none.
    fn play_offline(&mut self, stretches: u32, time: Duration) {
        self.points.extend((0..stretches).map(|_| 1));
        self.fixture.wait(time * stretches);
    }

    fn play(&mut self, stretches: u32, time: Duration) {
        for _ in 0..stretches {
            self.play_offline(1, time);
            self.post().unwrap();
        }
    }

    fn post(&self) -> Result<Value, &'static str> {
        let service = &self.fixture.service;
        let request = json!({"events": self.points.len(), "head": self.recorder().finish().head()});
        let arrival = service.command_arrives(&self.caller, self.run());
        let posted = progress::post(service, &self.caller, self.run(), &parse(request), &arrival);
        posted.map(|posted| json!(posted)).map_err(|error| error.code)
    }

    fn log(&self) -> String {
        text::write(&self.recorder().finish(), &rules()).unwrap()
    }

    fn submit_log(&self, log: &str) -> Value {
        json!(
            self.fixture
                .submit(&self.caller, log, &self.fixture.service.log_arrives(&self.caller))
                .unwrap()
        )
    }

    fn submit(&self) -> Value {
        self.submit_log(&self.log())
    }

    /// The code with which its log is refused, and the ticket's status after that.
    fn refusal(&self) -> Value {
        let report = self.submit();
        assert_eq!(report["verdict"], "unauthorized", "{report}");
        assert_eq!(ranked(self.fixture), 0);
        json!([report["code"], self.fixture.describe(self.run())["status"]])
    }
}

fn ranked(fixture: &Fixture) -> usize {
    let board =
        leaderboard::get(&fixture.service, &crate::backend(), "daily".to_owned(), parse(json!({})));
    json!(board.unwrap())["entries"].as_array().unwrap().len()
}

#[test]
fn an_honest_player_with_an_outage_and_a_pause_is_ranked_with_their_pace() {
    let fixture = fixture();
    let mut ann = Client::attempt(&fixture);
    assert_eq!(ann.ticket["paced"], true);
    assert_eq!(ann.ticket["pace"], json!({"pause_seconds": 60, "outage_seconds": 15}));
    ann.play(10, STRETCH);
    ann.play_offline(3, STRETCH);
    ann.play(5, STRETCH);
    fixture.wait(Duration::from_secs(45));
    ann.play(12, STRETCH);
    // The last head has come, so a late submission costs nothing.
    fixture.wait(Duration::from_secs(600));

    let report = ann.submit();
    let pace = json!({"game_ms": 60_000, "wall_ms": 105_000, "longest_gap_ms": 47_000});
    assert_eq!(json!([report["verdict"], report["pace"]]), json!(["verified", pace]));
    assert_eq!(ranked(&fixture), 1);
    assert_eq!(ann.submit(), report);

    let signed = json!(runs::receipt(&fixture.service, &crate::backend(), ann.run()).unwrap());
    assert_eq!(signed["receipt"], report["receipt"]);
    let keys =
        reprise_service::access::JournalAccess::public_keys(fixture.service.access()).unwrap();
    let keys = reprise_service::access::key_set(&keys).unwrap();
    let claims = receipt::check(signed["receipt"].as_str().unwrap(), &keys).unwrap().claims;
    assert_eq!(json!(claims)["pace"], pace);
}

#[test]
fn an_honest_player_on_a_bad_connection_is_never_refused() {
    for number in 0..20 {
        let mut random = Seed([9; 32]).stream("network", number);
        let fixture = fixture();
        let mut ann = Client::attempt(&fixture);
        // Each head is up to 3 s late, so they overtake each other, and some are lost.
        let mut posts: Vec<_> =
            (1..=STRETCHES).map(|events| (events * 2000 + random.below(3000), events)).collect();
        posts.retain(|(_, events)| events % 2 == 0 || random.below(3) > 0);
        posts.sort_unstable();
        let mut now = 0;
        for (time, events) in posts {
            fixture.wait(Duration::from_millis((time - now).into()));
            now = time;
            ann.points = vec![1; events as usize];
            ann.post().unwrap();
        }
        ann.points = vec![1; STRETCHES as usize];
        assert_eq!(ann.submit()["verdict"], "verified", "connection {number}");
    }
}

#[test]
fn half_speed_is_refused_whichever_heads_are_posted() {
    for group in 1..=STRETCHES {
        for posts_whole_group in [false, true] {
            let fixture = fixture();
            let mut ann = Client::attempt(&fixture);
            while let left @ 1.. = STRETCHES - ann.points.len() as u32 {
                let count = group.min(left);
                fixture.wait(STRETCH * 2 * count);
                let unposted = if posts_whole_group { 0 } else { count - 1 };
                ann.play_offline(unposted, Duration::ZERO);
                ann.play(count - unposted, Duration::ZERO);
            }
            let code = if group <= 4 { "too_slow" } else { "progress_missing" };
            assert_eq!(ann.refusal(), json!([code, "forfeited"]), "in groups of {group}");
        }
    }
}

#[test]
fn a_player_who_is_nearly_always_offline_is_refused() {
    let fixture = fixture();
    let mut ann = Client::attempt(&fixture);
    for _ in 0..5 {
        ann.play_offline(5, STRETCH);
        ann.play(1, STRETCH);
    }
    assert_eq!(ann.refusal(), json!(["progress_missing", "forfeited"]));
}

#[test]
fn the_services_own_downtime_is_held_against_nobody() {
    // The player goes on through the first, and has long finished by the end of the second.
    for (downtime, played_meanwhile) in [(30, 15), (600, 25)] {
        let fixture = fixture();
        let mut ann = Client::attempt(&fixture);
        ann.play(5, STRETCH);
        let Client { ticket, caller, points, .. } = ann;
        let Fixture { service, clock, folder } = fixture;
        drop(service);
        clock.advance(Duration::from_secs(downtime));
        let fixture = Fixture::with_games(Registry::new().with(rules()), folder, clock);

        let mut ann = Client { fixture: &fixture, ticket, caller, points };
        ann.play_offline(played_meanwhile, Duration::ZERO);
        ann.post().unwrap();
        ann.play(STRETCHES - 5 - played_meanwhile, STRETCH);
        let report = ann.submit();
        assert_eq!(report["verdict"], "verified", "{report}");
        assert_eq!(report["pace"]["longest_gap_ms"], downtime * 1000);
    }
}

#[test]
fn pauses_are_counted_together() {
    let fixture = fixture();
    let mut ann = Client::attempt(&fixture);
    for _ in 0..2 {
        fixture.wait(Duration::from_secs(45));
        ann.play(15, STRETCH);
    }
    assert_eq!(ann.refusal(), json!(["too_slow", "forfeited"]));
}

#[test]
fn a_rewind_past_a_posted_head_is_refused_and_the_posted_log_still_counts() {
    let fixture = fixture();
    let mut ann = Client::attempt(&fixture);
    ann.play(10, STRETCH);
    let first = ann.post();
    ann.points[8] = 100;
    assert_eq!(ann.post(), Err("other_progress"));
    ann.play_offline(20, STRETCH);
    assert_eq!(ann.refusal(), json!(["other_progress", "open"]));

    let fixture = self::fixture();
    let mut ann = Client::attempt(&fixture);
    ann.play(10, STRETCH);
    assert_eq!(ann.post(), first, "a retry gets the first answer");
    ann.play(20, STRETCH);
    ann.points[8] = 100;
    assert_eq!(ann.refusal(), json!(["other_progress", "open"]));
    ann.points[8] = 1;
    assert_eq!(ann.submit()["verdict"], "verified");
}

#[test]
fn a_log_that_is_made_ahead_is_refused_however_it_is_sent() {
    for (wait, posts, code) in [
        (0, false, "too_fast"),
        (0, true, "too_fast"),
        (60, false, "progress_missing"),
        (60, true, "progress_missing"),
    ] {
        let fixture = fixture();
        let mut ann = Client::attempt(&fixture);
        fixture.wait(Duration::from_secs(wait));
        if posts {
            ann.play(STRETCHES, Duration::ZERO)
        } else {
            ann.play_offline(STRETCHES, Duration::ZERO)
        }
        assert_eq!(ann.refusal(), json!([code, "forfeited"]), "after {wait} s");
    }
}

#[test]
fn without_a_demand_the_pace_is_only_reported() {
    let fixture = fixture();
    let mut request = json!({"ruleset": "minute", "custody": "ticketed", "players": ["ann"]});
    let mut ann = Client::open(&fixture, request.clone());
    ann.play(STRETCHES, STRETCH * 2);
    assert_eq!(
        ann.submit()["pace"],
        json!({"game_ms": 60_000, "wall_ms": 120_000, "longest_gap_ms": 4000})
    );

    request["paced"] = false.into();
    let mut unpaced = Client::open(&fixture, request);
    unpaced.play_offline(STRETCHES, Duration::ZERO);
    assert_eq!(unpaced.post(), Err("not_paced"));
    let report = unpaced.submit();
    assert_eq!((&report["verdict"], report.get("pace")), (&json!("verified"), None));
}

#[test]
fn requests_that_do_not_fit_are_refused() {
    let fixture = fixture();
    for (request, code) in [
        (json!({"challenge": "daily", "players": ["ann"], "paced": false}), "challenge_is_fixed"),
        (json!({"ruleset": "minute", "custody": "refereed", "players": ["ann"]}), "real_time"),
        (
            json!({"ruleset": "duel", "custody": "refereed", "players": ["ann", "bo"], "paced": true}),
            "bad_request",
        ),
        (
            json!({"ruleset": "duel", "custody": "ticketed", "players": ["ann", "bo"]}),
            "player_count",
        ),
    ] {
        let opened = opening::open(&fixture.service, &crate::backend(), &parse(request), None);
        assert_eq!(opened.err().map(|error| error.code), Some(code));
    }
    let turn_based = json!({"ruleset": "fleet", "custody": "ticketed", "pace": {}});
    let created = challenges::create(&fixture.service, parse(turn_based));
    assert_eq!(created.err().map(|error| error.code), Some("not_real_time"));
}

#[test]
fn a_match_that_its_own_server_recorded_is_rated_and_its_faults_blame_no_player() {
    let fixture = fixture();
    let names = ["ann", "bo", "cy"];
    let open = || {
        Client::open(
            &fixture,
            json!({"ruleset": "minute", "custody": "ticketed", "players": names}),
        )
    };
    let ratings = || {
        names.map(|name| {
            let player =
                json!(players::get(&fixture.service, crate::backend(), name.to_owned()).unwrap());
            let is_wanted =
                |ladder: &&Value| ladder["ruleset"] == "minute" && ladder["custody"] == "ticketed";
            let ladder = player["ladders"].as_array().unwrap().iter().find(is_wanted).unwrap();
            json!([ladder["rating"], ladder["abandoned"]])
        })
    };
    let [mut played, mut forged, lapsed] = [(); 3].map(|()| open());
    assert_eq!(played.ticket["tokens"], json!([]));
    played.play(STRETCHES, STRETCH);
    assert_eq!(played.submit()["assurance"], "ticketed");

    forged.play_offline(STRETCHES, Duration::ZERO);
    assert_eq!(
        forged.submit_log(&forged.log().replace("[30,29,28]", "[30,29,99]"))["verdict"],
        "false_claim"
    );
    fixture.wait(TICKET_LIFE);
    assert_eq!(
        [&forged, &lapsed].map(|client| fixture.describe(client.run())["status"].take()),
        ["voided", "voided"]
    );
    assert_eq!(ratings(), [json!([1016, 0]), json!([1000, 0]), json!([984, 0])]);
}
