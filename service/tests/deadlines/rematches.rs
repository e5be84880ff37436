//! Repeated games between the same two players.

use std::time::Duration;

use serde_json::json;

use crate::Fixture;

const DAY: Duration = Duration::from_secs(86_400);

/// The second player resigns. It gives what the first gains.
fn win(fixture: &Fixture, players: [&str; 2]) -> i64 {
    let rating = |player| fixture.standing(player, "xiangqi", "refereed")[0].as_i64().unwrap();
    let before = players.map(rating);
    let game = fixture.open("xiangqi", "refereed", &players);
    fixture.give(&game, 0, json!({"move": "h2e2"})).unwrap();
    fixture.give(&game, 1, json!("resign")).unwrap();
    let gain = rating(players[0]) - before[0];
    assert_eq!(before[1] - rating(players[1]), gain);
    gain
}

#[test]
fn traded_wins_count_for_less_and_less_and_have_one_flag() {
    let fixture = Fixture::new();
    let mut gains: Vec<_> = (0..9).map(|_| win(&fixture, ["ann", "bo"])).collect();
    assert!(fixture.flags().is_empty());
    let fixture = fixture.restart_after(Duration::ZERO);
    gains.extend((9..120).map(|_| win(&fixture, ["ann", "bo"])));
    // Elo gives 16, 15, 14, 13, 12, 12 and 12, and from the fourth each counts two thirds of the one before.
    assert_eq!(gains[..7], [16, 15, 14, 8, 5, 3, 2]);
    assert_eq!(gains.iter().sum::<i64>(), 64, "the manual's figure");
    assert_eq!(gains[9..], [0; 111]);
    let [flag] = &fixture.flags()[..] else { panic!("{:?}", fixture.flags()) };
    assert_eq!(
        json!([flag["reason"], flag["player"], flag["other_player"], flag["figures"]["wins"]]),
        json!(["win_trading", "ann", "bo", 120])
    );
    assert_eq!(win(&fixture, ["ann", "cy"]), 14, "another opponent counts in full");
}

#[test]
fn rivals_who_play_three_games_every_three_days_lose_nothing_and_have_no_flag() {
    let fixture = Fixture::new();
    for game in 0..60 {
        let players = if game % 2 == 0 { ["ann", "bo"] } else { ["bo", "ann"] };
        assert!(win(&fixture, players) >= 15, "game {game}");
        if game % 3 == 2 {
            fixture.wait(3 * DAY);
        }
    }
    assert!(fixture.flags().is_empty());
}
