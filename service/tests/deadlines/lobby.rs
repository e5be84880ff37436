//! Players with passes find an opponent: the bot, the queue or an invitation.

use std::time::Duration;

use reprise_service::requests::{bans, bot_games, erasures, invitations, opening, passes, queue};
use reprise_service::{Caller, Key, Pass};
use serde_json::{Value, json};

use crate::{DEADLINE, Fixture, MILLISECOND, forfeit, parse};

const SECOND: Duration = Duration::from_secs(1);
const DAY: Duration = Duration::from_secs(24 * 3600);
const FIRST_COMMAND: Duration = Duration::from_secs(120);
const GUEST_KEY: &str = "0123456789abcdef";

/// An answer as JSON, or an error's code.
fn answer(result: reprise_service::Result<impl serde::Serialize>) -> Value {
    result.map_or_else(|error| json!(error.code), |answer| json!(answer))
}

fn run_of(seat: &Value) -> &str {
    seat["run"].as_str().unwrap_or_else(|| panic!("{seat} has no run"))
}

impl Fixture {
    pub(crate) fn pass_for(&self, player: &str, ruleset: &str) -> Pass {
        let grant =
            json!({"player": player, "ruleset": ruleset, "life_seconds": 3 * DAY.as_secs()});
        let issued =
            json!(passes::issue(&self.service, &Key::backend(), parse(grant), "").unwrap());
        match self.service.authenticate(issued["pass"].as_str().unwrap()).unwrap() {
            Caller::Pass(pass) => pass,
            other => panic!("{other:?} is no pass"),
        }
    }

    fn me(&self, pass: &Pass) -> Value {
        answer(passes::me(&self.service, Caller::Pass(pass.clone()), "https://game.example"))
    }

    pub(crate) fn against_bot(&self, pass: &Pass, request: Value) -> Value {
        answer(bot_games::open(&self.service, pass, parse(request)))
    }

    fn enter_queue(&self, pass: &Pass) -> Value {
        json!(queue::enter(&self.service, pass).unwrap())["open"].take()
    }

    fn invite(&self, pass: &Pass, request: Value) -> String {
        let made = answer(invitations::create(
            &self.service,
            pass,
            parse(request),
            "https://game.example",
        ));
        made["code"].as_str().or(made.as_str()).unwrap().to_owned()
    }

    fn accept(&self, code: &str, pass: Option<&Pass>, key: Option<&str>) -> Value {
        answer(invitations::accept(&self.service, pass, code, key))
    }

    fn resign(&self, seat: &Value) {
        self.give(run_of(seat), seat["seat"].as_u64().unwrap() as usize, json!("resign")).unwrap();
    }

    /// Wins games of Xiangqi against new players. The first gains 16 points, and each later one a little less.
    fn win_games(&self, player: &str, games: usize) {
        for game in 0..games {
            let run =
                self.open("xiangqi", "refereed", &[&format!("{player}'s opponent {game}"), player]);
            self.give(&run, 0, json!("resign")).unwrap();
        }
    }
}

#[test]
fn the_service_plays_the_bot_and_the_game_is_neither_rated_nor_flagged() {
    let fixture = Fixture::new();
    let ann = fixture.pass_for("ann", "tactics");
    let game = fixture.against_bot(&ann, json!({"difficulty": "easy", "seat": 1}));
    let run = run_of(&game);
    let summary = fixture.describe(run);
    assert_eq!(summary["players"], json!(["(easy bot)", "ann"]));
    assert_eq!(summary["labels"], json!({"pairing": "bot"}));
    assert_eq!(summary["events"], 1, "the bot has drafted its first unit");

    let fixture = fixture.restart_after(DEADLINE);
    fixture.wait(DEADLINE * 2);
    let again = fixture.against_bot(&ann, json!({"difficulty": "hard"}));
    assert_eq!(again, json!({"run": run, "seat": 1, "token": game["token"], "resumed": true}));
    while let Some((seat, command)) = fixture.suggestion(run) {
        assert_eq!(seat, 1, "the run never waits for the bot");
        fixture.give(run, seat, command).unwrap();
    }
    let summary = fixture.describe(run);
    assert_eq!([&summary["verdict"], &summary["rated"]], [&json!("verified"), &json!(false)]);
    assert_eq!(fixture.flags(), [] as [Value; 0]);
    fixture.against_bot(&ann, json!({}));
    assert_eq!(fixture.standing("ann", "tactics", "refereed"), json!([1000, 0, 0, 1]));
}

#[test]
fn the_bot_of_a_duel_locks_in_at_once() {
    let fixture = Fixture::new();
    let game = fixture.against_bot(&fixture.pass_for("ann", "duel"), json!({"seat": 0}));
    while let Some((seat, command)) = fixture.suggestion(run_of(&game)) {
        assert_eq!(seat, 0);
        fixture.give(run_of(&game), seat, command).unwrap();
    }
    assert_eq!(fixture.describe(run_of(&game))["status"], "ended");
}

#[test]
fn a_game_of_two_needs_a_pass_for_one_and_a_real_seat_and_name() {
    let fixture = Fixture::new();
    assert_eq!(fixture.against_bot(&fixture.pass_for("ann", "fleet"), json!({})), "player_count");
    let ann = fixture.pass_for("ann", "xiangqi");
    assert_eq!(fixture.against_bot(&ann, json!({"seat": 2})), "bad_request");
    assert_eq!(fixture.invite(&ann, json!({"setup": {"heroes": 7}})), "bad_setup");
    for player in ["(hard bot)", "(guest 0123456789ab)"] {
        let grant = parse(json!({"player": player, "ruleset": "xiangqi"}));
        assert_eq!(
            answer(passes::issue(&fixture.service, &Key::backend(), grant, "")),
            "reserved_name"
        );
    }
    let ban = bans::ban(
        &fixture.service,
        &Key::backend(),
        "(hard bot)".into(),
        parse(json!({"reason": "too good"})),
    );
    assert_eq!(answer(ban), "reserved_name");
    assert_eq!(
        answer(erasures::erase(&fixture.service, &Key::backend(), "(hard bot)", None)),
        "reserved_name"
    );
    // The backend hands out the tokens of its own runs, whatever their labels say.
    let request = json!({"ruleset": "xiangqi", "custody": "refereed", "players": ["ann", "bo"], "labels": {"pairing": "bot"}});
    assert_eq!(fixture.describe(&fixture.open_with(request))["rated"], true);
    assert_eq!(fixture.me(&ann)["open"], Value::Null);
}

#[test]
fn the_queue_pairs_the_nearest_ratings_for_a_rated_game() {
    let fixture = Fixture::new();
    fixture.win_games("strong", 10);
    fixture.win_games("middle", 3);
    let [new, strong, middle] =
        ["new", "strong", "middle"].map(|name| fixture.pass_for(name, "xiangqi"));
    // Their ratings are 1000, about 1140 and about 1045.
    assert_eq!(fixture.enter_queue(&strong), Value::Null);
    assert_eq!(fixture.enter_queue(&new), Value::Null);
    assert_eq!(fixture.enter_queue(&fixture.pass_for("other game", "duel")), Value::Null);
    let paired = fixture.enter_queue(&middle);
    let other_seat = fixture.enter_queue(&new);
    assert_eq!(other_seat["run"], paired["run"]);
    assert_ne!(other_seat["token"], paired["token"]);
    assert_eq!(fixture.enter_queue(&strong), Value::Null);
    assert_eq!(fixture.describe(run_of(&paired))["seconds_left"], FIRST_COMMAND.as_secs());

    fixture.resign(&paired);
    assert_eq!(fixture.standing("new", "xiangqi", "refereed"), json!([1017, 1, 0, 0]));
    // The gap that is allowed grows while they wait.
    assert_eq!(fixture.enter_queue(&new), Value::Null);
    fixture.wait(SECOND * 2);
    let paired = fixture.enter_queue(&new);
    assert_eq!(fixture.me(&strong)["open"]["run"], run_of(&paired));
}

#[test]
fn nobody_is_paired_who_has_left_gone_silent_begun_another_game_or_been_banned() {
    let leave: [fn(&Fixture, &Pass); 4] = [
        |fixture, ann| drop(queue::leave(&fixture.service, ann).unwrap()),
        |fixture, _| fixture.wait(SECOND * 5),
        |fixture, ann| drop(fixture.against_bot(ann, json!({}))),
        |fixture, _| {
            let ban = parse(json!({"reason": "cheating"}));
            drop(bans::ban(&fixture.service, &Key::backend(), "ann".into(), ban).unwrap());
        },
    ];
    for (way, leave) in leave.into_iter().enumerate() {
        let fixture = Fixture::new();
        let [ann, bo, cy] = ["ann", "bo", "cy"].map(|name| fixture.pass_for(name, "xiangqi"));
        fixture.enter_queue(&ann);
        leave(&fixture, &ann);
        assert_eq!(fixture.enter_queue(&bo), Value::Null, "way {way}");
        assert_eq!(fixture.enter_queue(&cy)["run"], run_of(&fixture.me(&bo)["open"]), "way {way}");
    }
}

#[test]
fn a_game_from_the_queue_counts_only_once_both_have_played() {
    let moves = [(0, "h2e2"), (1, "h7e7")];
    for (played, time, status) in
        [(0, FIRST_COMMAND, "voided"), (1, FIRST_COMMAND, "voided"), (2, DEADLINE, "forfeited")]
    {
        let fixture = Fixture::new();
        let [_, seat] =
            ["ann", "bo"].map(|name| fixture.enter_queue(&fixture.pass_for(name, "xiangqi")));
        for &(by, step) in &moves[..played] {
            fixture.give(run_of(&seat), by, json!({"move": step})).unwrap();
        }
        let fixture = fixture.restart_after(SECOND);
        fixture.wait(time - MILLISECOND);
        assert_eq!(fixture.describe(run_of(&seat))["status"], "open");
        fixture.wait(MILLISECOND);
        let summary = fixture.describe(run_of(&seat));
        assert_eq!(json!([summary["status"], summary["rated"]]), json!([status, played == 2]));
    }
}

#[test]
fn all_guests_of_a_host_have_one_share_which_is_not_the_host_s() {
    let fixture = Fixture::new();
    let ann = fixture.pass_for("ann", "xiangqi");
    let [first, second] = [0, 1].map(|seat| {
        let guest = fixture.accept(&fixture.invite(&ann, json!({"seat": seat})), None, None);
        fixture.resign(&guest);
        let holder = |seat| {
            fixture.service.share_holder(run_of(&guest).parse().unwrap(), seat).unwrap().unwrap()
        };
        assert_eq!(holder(seat), "ann");
        holder(1 - seat)
    });
    assert!(first == second && first != "ann", "{first} and {second}");
}

#[test]
fn players_who_ask_at_once_each_get_one_game() {
    let fixture = Fixture::new();
    let players =
        Vec::from_iter((0..8).map(|number| fixture.pass_for(&format!("player {number}"), "duel")));
    std::thread::scope(|scope| {
        for pass in &players {
            scope.spawn(|| while fixture.enter_queue(pass).is_null() {});
        }
    });
    assert_eq!(fixture.service.journal().count(), 4);
}

#[test]
fn an_invitation_outlasts_a_restart_and_is_accepted_once() {
    let fixture = Fixture::new();
    let [ann, bo] = ["ann", "bo"].map(|name| fixture.pass_for(name, "xiangqi"));
    let setup = json!({"heroes": ["xiangyu", null]});
    let code = fixture.invite(&ann, json!({"seat": 1, "setup": setup}));
    let fixture = fixture.restart_after(DEADLINE);
    assert_eq!(
        fixture.me(&ann)["invitation"]["link"],
        format!("https://game.example/#invitation={code}")
    );
    let terms = answer(invitations::get(&fixture.service, &code));
    assert_eq!(json!([terms["host"], terms["seat"], terms["setup"]]), json!(["ann", 0, setup]));
    assert_eq!(fixture.accept(&code, Some(&ann), None), "own_invitation");
    assert_eq!(fixture.accept(&code, Some(&fixture.pass_for("bo", "duel")), None), "forbidden");

    let accepted = fixture.accept(&code, Some(&bo), None);
    assert_eq!(fixture.accept(&code, Some(&bo), None), accepted);
    assert_eq!(fixture.accept(&code, None, Some(GUEST_KEY)), "invitation_taken");
    let host = fixture.me(&ann);
    assert_eq!(
        json!([host["open"]["run"], host["open"]["seat"], host["invitation"]]),
        json!([accepted["run"], 1, null])
    );
    let summary = fixture.describe(run_of(&accepted));
    assert_eq!(
        json!([summary["players"], summary["setup"]["heroes"]]),
        json!([["bo", "ann"], setup["heroes"]])
    );
    fixture.resign(&accepted);
    fixture.against_bot(&ann, json!({}));
    assert_eq!(fixture.standing("ann", "xiangqi", "refereed"), json!([1000, 0, 0, 1]));
}

#[test]
fn only_a_guest_s_own_key_gets_their_seat_again() {
    let fixture = Fixture::new();
    for key in [Some(GUEST_KEY), None] {
        let code =
            fixture.invite(&fixture.pass_for(&format!("host {key:?}"), "xiangqi"), json!({}));
        assert_eq!(fixture.accept(&code, None, Some("1")), "bad_header");
        let accepted = fixture.accept(&code, None, key);
        let name = &fixture.describe(run_of(&accepted))["players"]
            [accepted["seat"].as_u64().unwrap() as usize];
        assert!(name.as_str().unwrap().starts_with("(guest "), "{name}");
        assert_eq!(fixture.accept(&code, None, Some(GUEST_KEY)) == accepted, key.is_some());
        assert_eq!(fixture.accept(&code, None, None), "invitation_taken");
        assert_eq!(fixture.accept(&code, None, Some("fedcba9876543210")), "invitation_taken");
    }
}

#[test]
fn an_invitation_waits_for_both_to_be_free_and_ends_with_its_time_or_its_host() {
    let fixture = Fixture::new();
    let [ann, bo] = ["ann", "bo"].map(|name| fixture.pass_for(name, "xiangqi"));
    let is_known =
        |code: &str| answer(invitations::get(&fixture.service, code)) != "no_such_invitation";
    let first = fixture.invite(&ann, json!({}));
    for (busy, code) in [(&ann, "host_is_playing"), (&bo, "already_playing")] {
        let game = fixture.against_bot(busy, json!({"seat": 0}));
        assert_eq!(fixture.accept(&first, Some(&bo), None), code);
        fixture.resign(&game);
    }
    let second = fixture.invite(&ann, json!({}));
    assert!(!is_known(&first));
    fixture.wait(DAY - MILLISECOND);
    assert!(is_known(&second));
    fixture.wait(MILLISECOND);
    assert_eq!(fixture.accept(&second, None, None), "no_such_invitation");

    let third = fixture.invite(&ann, json!({}));
    invitations::withdraw(&fixture.service, &ann).unwrap();
    assert!(!is_known(&third));
    let fourth = fixture.invite(&ann, json!({}));
    erasures::erase(&fixture.service, &Key::backend(), "ann", None).unwrap();
    assert!(!is_known(&fourth));
}

#[test]
fn a_lone_player_has_no_idle_deadline_and_a_second_device_joins_their_run() {
    let fixture = Fixture::new();
    let ann = Caller::Pass(fixture.pass_for("ann", "fleet"));
    let request = parse(
        json!({"ruleset": "fleet", "custody": "refereed", "players": ["ann"], "resume": true}),
    );
    let start = || answer(opening::open(&fixture.service, &ann, &request, None));
    let first = start();
    assert_eq!(json!([first["resumed"], first["deadline_seconds"]]), json!([false, null]));
    let run = run_of(&first);
    let (seat, command) = fixture.suggestion(run).unwrap();
    fixture.give(run, seat, command).unwrap();

    fixture.wait(DAY - SECOND);
    let second = start();
    assert_eq!(
        json!([second["run"], second["tokens"], second["resumed"]]),
        json!([run, first["tokens"], true])
    );
    assert_eq!(fixture.describe(run)["seconds_left"], 1);
    fixture.wait(SECOND);
    assert_eq!(fixture.describe(run)["forfeit"], forfeit(0, "deadline"));
}

#[test]
fn the_player_who_waits_may_resign_and_is_not_blamed_for_the_other_s_silence() {
    let fixture = Fixture::new();
    let [stalled, resigned] =
        [["ann", "bo"], ["cy", "di"]].map(|players| fixture.open("xiangqi", "refereed", &players));
    fixture.give(&resigned, 1, json!("resign")).unwrap();
    assert_eq!(fixture.describe(&resigned)["scores"], json!([2, 0]));
    for (seat, step) in [(0, "h2e2"), (1, "h7e7")] {
        fixture.give(&stalled, seat, json!({"move": step})).unwrap();
    }
    let turn = reprise_service::requests::states::get(
        &fixture.service,
        &crate::backend(),
        &stalled,
        parse(json!({"as": 1})),
    );
    let Ok(crate::Found::Present(turn)) = turn else { panic!("the run is open") };
    let turn = json!(turn);
    assert_eq!(
        json!([turn["waiting_for"], turn["legal"]]),
        json!([[0], [{"by": 1, "command": "resign"}]])
    );
    fixture.wait(DEADLINE);
    assert_eq!(fixture.describe(&stalled)["forfeit"], forfeit(0, "deadline"));
}

#[test]
fn a_rating_carries_over_to_the_next_version_of_the_rules() {
    let Fixture { service, clock, folder } = Fixture::new();
    drop(service);
    let registry = reprise_core::Registry::builtin().unwrap();
    let second = registry.version("xiangqi", 2).unwrap().identity().clone();
    let before = Fixture::with_games(registry.without(&second), folder, clock);
    before.win_games("ann", 1);
    let open = before.open("xiangqi", "refereed", &["bo", "cy"]);

    let after = before.restart_after(SECOND);
    let new = after.open("xiangqi", "refereed", &["di", "ann"]);
    for (run, version) in [(&open, 1), (&new, 2)] {
        after.give(run, 0, json!("resign")).unwrap();
        let summary = after.describe(run);
        assert_eq!(
            json!([summary["rules_version"], summary["verdict"]]),
            json!([version, "verified"])
        );
    }
    assert_eq!(after.standing("ann", "xiangqi", "refereed"), json!([1032, 2, 0, 0]));
}
