//! Tests of the duel's rules. The unit costs are those in the rulebook.

use std::sync::LazyLock;

use reprise_engine::{Difficulty, Silent, codec, json};
use serde_json::json;

use super::*;

const SEED: Seed = Seed([5; 32]);
static GAME: LazyLock<Duel> = LazyLock::new(|| Duel::v2().unwrap());

/// Parses a command such as `buy knight`, `place knight 3 1` or `lock`.
fn command(words: &str) -> Command {
    let number = |word: &str| word.parse::<u8>().unwrap();
    let value = match words.split(' ').collect::<Vec<_>>()[..] {
        [verb, unit] => json!({verb: {"unit": unit}}),
        [verb, unit, x, y] => json!({verb: {"unit": unit, "x": number(x), "y": number(y)}}),
        _ => json!(words),
    };
    json::from_value(&value).unwrap()
}

fn play(state: &mut State, player: u8, words: &str) -> Result<(), Refusal> {
    let before = state.clone();
    let result = GAME.apply(state, Actor::Player(player), &command(words), &SEED, &mut Silent);
    assert_eq!(result.is_err(), *state == before, "only an accepted command changes state");
    result
}

fn after(scripts: [&str; 2]) -> State {
    let mut state = State::default();
    for (player, script) in (0..).zip(scripts) {
        script.split_terminator(", ").for_each(|words| play(&mut state, player, words).unwrap());
    }
    state
}

const LONE: &str = "buy priest, place priest 0 0, lock";
const ARMY: &str =
    "buy knight, buy rogue, buy mage, place knight 3 1, place rogue 4 1, place mage 3 0, lock";

#[test]
fn thirty_points_buy_one_of_each_and_a_sale_refunds_all() {
    let state = &mut after(["buy assassin, buy elementalist, buy warlock, buy priest", ""]);
    let refusal = play(state, 0, "buy archer").unwrap_err();
    assert_eq!(refusal.code, "over_budget");
    assert_eq!(refusal.to_string(), "that costs 4 points, and the player has 3");
    for (words, code) in [
        ("buy priest", Some("duplicate_unit")),
        ("buy dragon", Some("unknown_name")),
        ("sell knight", Some("not_bought")),
        ("place knight 0 0", Some("not_bought")),
        ("lock", Some("empty_field")),
        ("place priest 8 0", Some("outside_zone")),
        ("place priest 0 2", Some("outside_zone")),
        ("place priest 0 0", None),
        ("place priest 7 1", None),
        ("place priest 7 1", Some("no_change")),
        ("place warlock 7 1", Some("cell_taken")),
        ("sell priest", None),
        ("buy berserker", None),
        ("place berserker 7 1", None),
        ("lock", None),
        ("sell berserker", Some("out_of_turn")),
    ] {
        assert_eq!(play(state, 0, words).err().map(|it| it.code), code, "{words}");
    }
    assert_eq!(GAME.view(state, 0)["sides"][0]["points"], 0);
    assert_eq!(GAME.actors(state), Actors::only(Actor::Player(1)));
}

#[test]
fn the_second_lock_starts_the_battle_and_shows_both_teams() {
    for (scripts, winner, scores) in [([ARMY, LONE], 0, [2, 0]), ([LONE, ARMY], 1, [0, 2])] {
        let state = after(scripts);
        let outcome = state.outcome.unwrap();
        assert_eq!((outcome.winner, outcome.reason), (Some(winner), Reason::Battle));
        assert_eq!(GAME.scores(&outcome).unwrap(), scores);
        assert_eq!(GAME.view(&state, 0)["sides"], GAME.inspect(&state)["sides"]);
    }
    let draw = Outcome { winner: None, reason: Reason::Battle, rounds: 100 };
    assert_eq!(GAME.scores(&draw).unwrap(), [1, 1]);
}

#[test]
fn resigning_and_forfeiting_lose() {
    let outcome = |state: State| json!(state.outcome);
    assert_eq!(
        outcome(after([LONE, "resign"])),
        json!({"winner": 0, "reason": "resignation", "rounds": 0})
    );
    let mut state = after([LONE, ""]);
    GAME.forfeit(&mut state, 0, &mut Silent);
    assert_eq!(outcome(state), json!({"winner": 1, "reason": "forfeit", "rounds": 0}));
}

#[test]
fn nothing_that_a_player_learns_depends_on_the_hidden_team() {
    let learnt = |player: u8, hidden: &str| {
        let own = "buy knight, buy assassin, buy elementalist, place knight 0 0";
        let mut state = after(if player == 0 { [own, hidden] } else { [hidden, own] });
        let tries = "buy priest, buy rogue, buy mage, sell mage, place priest 3 1, place knight 3 1, resign";
        let learn = |words| {
            let legal = GAME.legal(&state, Actor::Player(player));
            (legal, play(&mut state, player, words), GAME.view(&state, player), GAME.actors(&state))
        };
        tries.split(", ").map(learn).collect::<Vec<_>>()
    };
    for player in 0..2 {
        assert_eq!(learnt(player, LONE), learnt(player, ARMY));
        assert_eq!(learnt(player, ""), learnt(player, ARMY.trim_end_matches(", lock")));
    }
    assert_eq!(GAME.view(&after([LONE, ""]), 0), GAME.view(&after([LONE, "buy mage"]), 0));
}

#[test]
fn the_encodings_are_pinned() {
    let bytes = |words| codec::encode(&command(words)).unwrap();
    assert_eq!(bytes("buy bard"), b"\x00\x04bard");
    assert_eq!(bytes("sell bard"), b"\x01\x04bard");
    assert_eq!(bytes("place bard 7 1"), b"\x02\x04bard\x07\x01");
    assert_eq!([bytes("lock"), bytes("resign")], [[3], [4]]);
    assert_eq!(codec::encode(&Setup {}).unwrap(), b"");
    let outcome = Outcome { winner: Some(1), reason: Reason::Forfeit, rounds: 0 };
    assert_eq!(codec::encode(&outcome).unwrap(), [1, 1, 2, 0]);

    let hashed = |state: &State| {
        let mut out = Vec::new();
        GAME.encode_state(state, &mut out).unwrap();
        out
    };
    let resigned = after(["buy bard, buy archer, place bard 7 1, lock", "resign"]);
    assert_eq!(hashed(&resigned), [1, 2, 0, 255, 255, 2, 7, 1, 0, 0, 0, 1, 0]);
    let fought = after([ARMY, LONE]);
    let end = [&[0, 0, fought.outcome.unwrap().rounds][..], &fought.digest.unwrap()].concat();
    assert_eq!(hashed(&fought)[16..], end);
}

#[test]
fn an_overlay_hides_the_other_team_until_both_have_locked_in() {
    let own = "buy archer, place archer 2 0";
    let [one, other] = [LONE, ARMY].map(|theirs| after([own, theirs]));
    assert_eq!(GAME.overlay(&one, Some(0)), GAME.overlay(&other, Some(0)));
    assert_eq!(GAME.overlay(&one, Some(0))["formations"][0]["units"][0]["cell"], 2);
    assert_ne!(GAME.overlay(&one, None), GAME.overlay(&other, None));
    let fought = after([LONE, ARMY]);
    assert_eq!(GAME.overlay(&fought, Some(0)), GAME.overlay(&fought, None));
}

/// Lets a bot finish a player's team.
fn complete(game: &Duel, state: &mut State, player: u8, difficulty: Difficulty, seed: Seed) {
    let mut random = seed.stream("bot", player.into());
    for _ in 0..60 {
        let command = game.bot_at(difficulty, state, player, &mut random).unwrap();
        game.apply(state, Actor::Player(player), &command, &seed, &mut Silent).unwrap();
        if command == Command::Lock {
            return;
        }
    }
    panic!("the {difficulty} bot does not lock in");
}

#[test]
fn each_bot_beats_the_one_below_it_in_both_versions() {
    use Difficulty::*;
    for game in [&Duel::v1().unwrap(), &GAME] {
        for (stronger, weaker, teams) in [(Normal, Easy, 30), (Hard, Normal, 3)] {
            let mut wins = 0;
            for team in 0..teams {
                let mut first = State::default();
                complete(game, &mut first, 0, stronger, SEED.derive("team", team));
                for duel in 0..20 {
                    let mut state = first.clone();
                    complete(game, &mut state, 1, weaker, SEED.derive("duel", 20 * team + duel));
                    wins += u32::from(state.outcome.unwrap().winner == Some(0));
                }
            }
            assert!(wins > 12 * teams, "{stronger} wins {wins} of {}", 20 * teams);
        }
    }
}

#[test]
fn no_bot_looks_at_the_other_team() {
    for difficulty in [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard] {
        let [one, other] = [LONE, ARMY].map(|theirs| {
            let mut state = after(["", theirs]);
            complete(&GAME, &mut state, 0, difficulty, SEED);
            state.sides[0].clone()
        });
        assert_eq!(one, other, "{difficulty}");
    }
}
