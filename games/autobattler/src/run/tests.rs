//! The run's rules. The deck here is six units twice over, whose costs the tests rely on.

use reprise_engine::{codec, json};
use serde_json::json;

use super::state::Place;
use super::*;
use crate::battle::Report;

const SEED: Seed = Seed([5; 32]);
const PLAYER: Actor = Actor::Player(0);

struct Table {
    game: Autobattler,
    state: State,
}

fn start(changes: Value, custody: Option<Custody>) -> Result<Table, &'static str> {
    let game = Autobattler::v2().unwrap();
    let mut setup = json!({"faction": "order", "leader": "marshal"});
    setup.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let setup = json::from_value(&setup).unwrap();
    let state = game.start(&setup, &Start::new(SEED, 1, custody), &mut Silent);
    Ok(Table { state: state.map_err(|refusal| refusal.code)?, game })
}

impl Table {
    fn new() -> Self {
        start(json!({}), None).unwrap()
    }

    /// Past the first draft, holding card 0 (cost 4), card 1 (cost 3) and card 2 (cost 5).
    fn holding(custody: Option<Custody>) -> Self {
        let mut table = start(json!({}), custody).unwrap();
        table.state.phase = Phase::Prepare;
        table.state.cards.iter_mut().for_each(|card| card.place = Place::Deck);
        for (card, name) in table.state.cards.iter_mut().zip(["archer", "spearman", "crossbowman"])
        {
            card.unit = table.game.content.unit_named(name).unwrap();
            card.place = Place::Hand;
        }
        table
    }

    fn by(&mut self, by: Actor, command: Value) -> Result<(), &'static str> {
        let before = self.state.clone();
        let command = json::from_value(&command).unwrap();
        let result = self.game.apply(&mut self.state, by, &command, &SEED, &mut Silent);
        assert_eq!(result.is_err(), self.state == before, "only an accepted command changes state");
        result.map_err(|refusal| refusal.code)
    }

    fn play(&mut self, command: Value) -> Result<(), &'static str> {
        self.by(PLAYER, command)
    }

    fn cards(&self, place: Place) -> Vec<u8> {
        self.state
            .numbered()
            .filter(|(_, card)| card.place == place)
            .map(|(number, _)| number)
            .collect()
    }

    /// Records a battle for each letter, `w` for won, `l` for lost or `d` for drawn, and returns
    /// the gold after each.
    fn results(&mut self, results: &str) -> Vec<u16> {
        let settle = |result| {
            let winner = "wl".find(result).map(|side| side as u8);
            let report = Report { winner, rounds: 1, digest: [0; 16] };
            let rating = self.state.rating;
            progress::settle(&mut self.state, report, rating, &mut Silent);
            self.state.gold
        };
        results.chars().map(settle).collect()
    }

    fn outcome(&self) -> Value {
        json!(self.game.outcome(&self.state))
    }
}

fn place(card: u8, x: u8, y: u8) -> Value {
    json!({"place": {"card": card, "x": x, "y": y}})
}

#[test]
fn a_setup_is_checked() {
    let deck = |names: &[&str]| json!({"deck": names.repeat(2)});
    let six = ["archer", "spearman", "crossbowman", "knight", "swordsman", "militia"];
    let refusal = |changes| start(changes, None).err();
    assert_eq!(refusal(deck(&six)), None);
    assert_eq!(refusal(deck(&six[..5])), Some("deck_size"));
    assert_eq!(refusal(deck(&[&six[..5], &["archer"]].concat())), Some("too_many_copies"));
    assert_eq!(refusal(deck(&[&six[..5], &["zombie"]].concat())), Some("wrong_faction"));
    assert_eq!(refusal(json!({"faction": "chaos"})), Some("wrong_faction"));
    assert_eq!(refusal(json!({"leader": "marshall"})), Some("unknown_name"));
    assert_eq!(refusal(json!({"rating": 1_000_001})), Some("rating_too_high"));

    let content = Content::builtin(Version::V2).unwrap();
    let spells = content.leader(content.leader_named("marshal").unwrap()).spells;
    let [first, _, third] = spells.map(|id| content.spell(id).name);
    assert_eq!(refusal(json!({"spells": [first, first]})), Some("repeated_spell"));
    let chosen = start(json!({"spells": [third, first]}), None).unwrap();
    assert_eq!(chosen.state.spells.map(|(place, _)| place), [2, 0]);
}

#[test]
fn the_first_draft_is_three_of_five_and_free() {
    let mut table = Table::new();
    let offer = table.cards(Place::Offer);
    assert_eq!(offer.len(), 5);
    assert_eq!(
        table.play(json!({"pick": {"card": table.cards(Place::Deck)[0]}})),
        Err("not_offered")
    );
    assert_eq!(table.play(json!({"pick": {"card": 12}})), Err("no_such_card"));
    for card in &offer[..3] {
        assert_eq!(table.play(place(offer[0], 0, 0)), Err("draft_open"));
        assert_eq!(table.play(json!({"pick": {"card": card}})), Ok(()));
    }
    assert_eq!(table.play(json!({"pick": {"card": offer[3]}})), Err("no_draft"));
    assert_eq!((table.cards(Place::Hand).len(), table.cards(Place::Deck).len()), (3, 9));
    assert_eq!(table.state.gold, 10);
}

#[test]
fn later_drafts_are_one_of_three_until_the_deck_is_empty() {
    let mut table = Table::holding(None);
    let mut offers = Vec::new();
    for result in "wwwlwwlwwl".chars() {
        table.results(&result.to_string());
        draft::open(&mut table.state, &table.game.content, &SEED, &mut Silent);
        let offer = table.cards(Place::Offer);
        if let Some(card) = offer.first() {
            table.play(json!({"pick": {"card": card}})).unwrap();
        }
        assert_eq!(table.state.phase, Phase::Prepare);
        offers.push(offer.len());
    }
    assert_eq!(offers, [3, 3, 3, 3, 3, 3, 3, 2, 1, 0]);
    assert_eq!(table.cards(Place::Hand).len(), 12);
}

#[test]
fn a_unit_is_paid_for_once_and_moves_free() {
    let mut table = Table::holding(None);
    assert_eq!(table.play(json!("fight")), Err("empty_field"));
    assert_eq!(table.play(place(0, 8, 0)), Err("outside_zone"));
    assert_eq!(table.play(place(0, 0, 2)), Err("outside_zone"));
    assert_eq!(table.play(place(3, 0, 0)), Err("not_drafted"));
    assert_eq!((table.play(place(0, 7, 1)), table.state.gold), (Ok(()), 6));
    assert_eq!((table.play(place(0, 0, 0)), table.state.gold), (Ok(()), 6));
    assert_eq!(table.play(place(0, 0, 0)), Err("no_change"));
    assert_eq!(table.play(place(1, 0, 0)), Err("cell_taken"));
    assert_eq!((table.play(place(1, 7, 1)), table.state.gold), (Ok(()), 3));
    assert_eq!(table.play(place(2, 1, 1)), Err("not_enough_gold"));
}

#[test]
fn upgrades_go_tier_by_tier_and_leave_enough_to_field_someone() {
    let upgrade = |card: u8| json!({"upgrade": {"card": card}});
    let mut table = Table::holding(None);
    assert_eq!((table.play(upgrade(1)), table.state.gold), (Ok(()), 7));
    assert_eq!(table.play(upgrade(1)), Err("none_to_field"));
    assert_eq!((table.play(upgrade(0)), table.state.gold), (Ok(()), 3));
    assert_eq!((table.play(place(1, 0, 0)), table.state.gold), (Ok(()), 0));
    assert_eq!(table.play(upgrade(1)), Err("not_enough_gold"));
    table.state.gold = 5;
    assert_eq!((table.play(upgrade(1)), table.state.gold), (Ok(()), 0));
    assert_eq!(table.play(upgrade(1)), Err("top_tier"));
    assert_eq!(table.play(upgrade(3)), Err("not_drafted"));
}

#[test]
fn the_shop_swaps_a_spell_for_five_gold_between_battles() {
    let swap = |slot: u8| json!({"swap_spell": {"slot": slot}});
    let early = json!({"time_spell": {"slot": 0, "timing": "early"}});
    let mut table = Table::holding(None);
    assert_eq!(table.play(swap(0)), Err("shop_closed"));
    assert_eq!(table.play(early.clone()), Ok(()));
    assert_eq!(table.play(early), Err("no_change"));
    table.results("l");
    assert_eq!(table.play(swap(2)), Err("no_such_slot"));
    assert_eq!((table.play(swap(0)), table.state.gold), (Ok(()), 14));
    assert_eq!(table.state.spells, [(2, Timing::Early), (1, Timing::Mid)]);
    assert_eq!((table.play(swap(1)), table.state.spells[1]), (Ok(()), (0, Timing::Mid)));
    assert_eq!((table.play(swap(1)), table.state.gold), (Ok(()), 4));
    assert_eq!(table.play(swap(1)), Err("not_enough_gold"));
}

#[test]
fn gold_follows_the_results() {
    assert_eq!(Table::new().results("wwllw"), [17, 24, 33, 42, 49]);
    assert_eq!(Table::new().results("wwwwdw"), [17, 24, 33, 44, 53, 60]);
}

#[test]
fn a_run_ends_at_nine_wins_or_four_losses() {
    let outcome = |results| {
        let mut table = Table::new();
        table.results(results);
        table.outcome()
    };
    assert_eq!(outcome("wwwwwwwwlll"), Value::Null);
    assert_eq!(
        outcome("wwwwlwwwww"),
        json!({"status": "won", "wins": 9, "losses": 1, "rating_change": 210, "reward": 75})
    );
    assert_eq!(
        outcome("lwldl"),
        json!({"status": "lost", "wins": 1, "losses": 4, "rating_change": -35, "reward": 0})
    );
}

#[test]
fn leaving_costs_the_losses_to_come() {
    let mut table = Table::holding(None);
    table.results("wl");
    table.play(json!("abandon")).unwrap();
    assert_eq!(
        table.outcome(),
        json!({"status": "abandoned", "wins": 1, "losses": 1, "rating_change": -35, "reward": 0})
    );
    let mut table = start(json!({"rating": 20}), None).unwrap();
    table.game.forfeit(&mut table.state, 0, &mut Silent);
    assert_eq!(table.outcome()["status"], "forfeited");
    assert_eq!(table.outcome()["rating_change"], -20);
}

fn assign(changes: Value) -> Value {
    let content = Content::builtin(Version::V2).unwrap();
    let spells = content.leader(content.leader_named("lich").unwrap()).spells;
    let spell =
        |place: usize| json!({"spell": content.spell(spells[place]).name, "timing": "late"});
    let mut snapshot = json!({
        "run": "11".repeat(32), "event": 7, "head": "22".repeat(32), "wins": 0, "rating": 1200,
        "leader": "lich", "units": [{"unit": "grave_guard", "tier": 3, "x": 0, "y": 1}],
        "spells": [spell(0), spell(1)],
    });
    snapshot.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    json!({"assign": {"opponent": snapshot}})
}

#[test]
fn a_refereed_run_waits_for_a_fitting_opponent() {
    let mut table = Table::holding(Some(Custody::Refereed));
    table.play(place(1, 0, 0)).unwrap();
    assert_eq!(table.play(assign(json!({}))), Err("referee_only"));
    table.play(json!("fight")).unwrap();
    assert_eq!(table.game.actors(&table.state), Actors::only(Actor::Referee));

    let units = |unit, tier, y, count| json!({"units": vec![json!({"unit": unit, "tier": tier, "x": 0, "y": y}); count]});
    for (changes, code) in [
        (json!({"wins": 1}), "other_wins"),
        (json!({"rating": 1201}), "rating_gap"),
        (units("zombie", 1, 0, 0), "team_size"),
        (units("zombie", 1, 0, 13), "team_size"),
        (units("zombie", 1, 0, 2), "cell_taken"),
        (units("zombie", 4, 0, 1), "no_such_tier"),
        (units("zombie", 1, 2, 1), "outside_zone"),
        (units("knight", 1, 0, 1), "wrong_faction"),
    ] {
        assert_eq!(table.by(Actor::Referee, assign(changes)), Err(code));
    }
    assert_eq!(table.by(Actor::Referee, json!("abandon")), Err("player_only"));
    table.by(Actor::Referee, assign(json!({}))).unwrap();
    // A loss costs 15, less 200 / 25 for the stronger opponent.
    assert_eq!((table.state.losses, table.state.rating), (1, 993));
}

#[test]
fn without_a_snapshot_the_referee_assigns_the_same_bot() {
    let [mut plain, mut refereed] =
        [Some(Custody::Ticketed), Some(Custody::Refereed)].map(Table::holding);
    for table in [&mut plain, &mut refereed] {
        table.play(place(0, 3, 0)).unwrap();
        table.play(json!("fight")).unwrap();
    }
    assert_eq!(refereed.state.last_battle, None);
    refereed.by(Actor::Referee, json!({"assign": {"opponent": null}})).unwrap();
    assert_eq!(refereed.state, State { refereed: true, ..plain.state });
}

#[test]
fn a_bot_opponent_spends_no_more_than_its_record_pays() {
    let content = Content::builtin(Version::V2).unwrap();
    let first = Table::new().state;
    for index in 0..360 {
        let wins = (index % 9) as u8;
        let losses = (index / 9 % 4) as u8;
        let state = State { wins, losses, ..first.clone() };
        let team = opponent::build(&state, &content, SEED.stream("test", index), &mut Silent);
        let price = |cost: u16, tier| cost * [1, 2, 2][tier] + [0, 0, (cost * 3).div_ceil(2)][tier];
        let spent = team
            .units
            .iter()
            .map(|it| price(content.unit(it.unit).cost.into(), usize::from(it.tier - 1)));
        let one_streak = [0, 7, 14, 23, 34, 47, 62, 79, 98][usize::from(wins)];
        assert!(spent.sum::<u16>() <= 10 + one_streak + 9 * u16::from(losses));
        assert!((1..=usize::from(3 + wins + losses)).contains(&team.units.len()));
    }
}

#[test]
fn the_encodings_are_pinned() {
    fn bytes<T: serde::Serialize + serde::de::DeserializeOwned>(value: Value) -> Vec<u8> {
        let bytes = codec::encode(&json::from_value::<T>(&value).unwrap()).unwrap();
        assert_eq!(json!(codec::decode::<T>(&bytes).unwrap()), value);
        bytes
    }
    let setup =
        json!({"faction": "a", "leader": "b", "rating": 1000, "deck": ["c"], "spells": ["d", "e"]});
    assert_eq!(bytes::<Setup>(setup), b"\x01a\x01b\xe8\x07\x01\x01\x01c\x01\x01d\x01e");
    let outcome =
        json!({"status": "lost", "wins": 2, "losses": 4, "rating_change": -10, "reward": 0});
    assert_eq!(bytes::<Outcome>(outcome), [1, 2, 4, 19, 0]);

    assert_eq!(bytes::<Command>(json!({"pick": {"card": 9}})), [0, 9]);
    assert_eq!(bytes::<Command>(place(9, 7, 1)), [1, 9, 7, 1]);
    assert_eq!(bytes::<Command>(json!({"upgrade": {"card": 9}})), [2, 9]);
    assert_eq!(bytes::<Command>(json!({"time_spell": {"slot": 1, "timing": "late"}})), [3, 1, 2]);
    assert_eq!(bytes::<Command>(json!({"swap_spell": {"slot": 1}})), [4, 1]);
    assert_eq!(bytes::<Command>(json!("fight")), [5]);
    assert_eq!(bytes::<Command>(json!("abandon")), [6]);
    assert_eq!(bytes::<Command>(json!({"assign": {"opponent": null}})), [7, 0]);
    let spells = json!([{"spell": "a", "timing": "early"}, {"spell": "b", "timing": "mid"}]);
    let team = b"\x00\xb0\x09\x04lich\x01\x0bgrave_guard\x03\x00\x01\x01a\x00\x01b\x01";
    assert_eq!(
        bytes::<Command>(assign(json!({"spells": spells}))),
        [&[7, 1][..], &[0x11; 32], &[7], &[0x22; 32], team].concat()
    );

    let mut table = Table::holding(None);
    table.play(place(0, 6, 1)).unwrap();
    table.results("w");
    let mut hashed = Vec::new();
    table.state.encode(&mut hashed);
    let run = [1, 0, 1, 0, 1, 13, 0, 1, 4, 0, 0, 1, 5];
    let cards = [0x1d, 6, 9, 0, 9, 0];
    assert_eq!(hashed, [&run[..], &cards, &[1, 0].repeat(9), &[0; 16]].concat());
}
