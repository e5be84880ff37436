//! Tests of whole runs, and of their binary encoding.

use reprise_engine::codec;
use strum::VariantNames;

use super::*;

fn bot_run(index: u32, sink: &mut impl Sink<Effect>) -> State {
    let Table { mut state, seed, .. } = Table::new(index);
    let mut random = Seed::from_phrase("fleet").stream("bot", index);
    while let Some(command) = FLEET.bot(&state, 0, &mut random) {
        FLEET.apply(&mut state, PLAYER, &command, &seed, sink).unwrap();
    }
    state
}

fn bytes(state: &State) -> Vec<u8> {
    let mut bytes = Vec::new();
    FLEET.encode_state(state, &mut bytes).unwrap();
    bytes
}

#[test]
fn any_state_is_saved_played_in_silence_abandoned_or_forfeited() {
    for (index, game) in (0..10).zip([&FLEET, &FLEET_2].into_iter().cycle()) {
        Table::of(game, index).wander(|table, command, _| {
            let mut heard = table.clone();
            let seed = &table.seed;
            let mut silent: State = codec::decode(&codec::encode(&table.state).unwrap()).unwrap();
            heard.apply(command).unwrap();
            game.apply(&mut silent, PLAYER, command, seed, &mut Silent).unwrap();
            assert_eq!(silent, heard.state);
            let mut left = table.clone();
            let mut forfeited = table.state.clone();
            left.play(json!("abandon"));
            left.refuses(json!("abandon"), "out_of_turn");
            game.forfeit(&mut forfeited, 0, &mut Silent);
            let outcomes = [&left.state, &forfeited].map(|it| FLEET.outcome(it).unwrap());
            assert_eq!(outcomes.map(|it| FLEET.abandoned_by(&it)), [Some(0), None]);
            assert_eq!(FLEET.rating_changes(&outcomes[0], &[1000]), Some(vec![-15]));
        });
    }
}

#[test]
fn the_stats_count_battles_and_shots() {
    let mut counts = Counts::default();
    let mut effects = Vec::new();
    let state = bot_run(0, &mut StatsCollector::new(&mut counts));
    bot_run(0, &mut effects);
    let shots = effects.iter().filter(|it| matches!(it, Effect::Hit { .. } | Effect::Miss { .. }));
    assert_eq!((counts.battles, counts.unit_turns), (state.battles().into(), shots.count() as u64));
    assert_eq!(counts.effects.values().sum::<u64>(), effects.len() as u64);
}

#[test]
fn commands_and_outcomes_keep_their_bytes() {
    assert!(codec::encode(&Setup {}).unwrap().is_empty());
    for (command, expected) in [
        (json!({ "sail": { "node": 21 } }), "0015"),
        (json!("lock"), "01"),
        (json!({ "take": { "item": "a" } }), "020161"),
        (json!("decline"), "03"),
        (json!({ "choose": { "choice": "a" } }), "040161"),
        (json!({ "fit": { "ship": 1, "slot": 2, "item": "a" } }), "0501020161"),
        (json!({ "unfit": { "ship": 1, "slot": 2 } }), "060102"),
        (json!({ "swap": { "ship": 1, "with": 2 } }), "070102"),
        (json!({ "scrap": { "ship": 6 } }), "0806"),
        (json!({ "upgrade": { "item": "a", "ship": 2 } }), "0901610102"),
        (json!({ "trade": { "item": "a" } }), "0a016100"),
        (json!("new_equipment"), "0b"),
        (json!({ "new_hull": { "hull": "a" } }), "0c0161"),
        (json!({ "apply_mod": { "ship": 1, "name": "a" } }), "0d010161"),
        (json!({ "remove_mod": { "ship": 1, "name": "a" } }), "0e010161"),
        (json!({ "trade_mod": { "ship": 1, "name": "a" } }), "0f010161"),
        (json!("abandon"), "10"),
    ] {
        let command: Command = serde_json::from_value(command).unwrap();
        assert_eq!(hex::encode(codec::encode(&command).unwrap()), expected);
    }
    let endings =
        [Ending::Won, Ending::Repelled, Ending::Sunk, Ending::Abandoned, Ending::Forfeited];
    for (code, ending) in (0..).zip(endings) {
        let outcome = Outcome { ending, row: 9, battles: 5, merit: 14 };
        assert_eq!(codec::encode(&outcome).unwrap(), [code, 9, 5, 14]);
        assert_eq!(FLEET.scores(&outcome), Some(vec![if code == 0 { 2040 } else { 1040 }]));
    }
}

#[test]
fn the_hashed_state_keeps_its_bytes() {
    let mut state = Table::new(0)
        .with([(1, Ship { mods: vec![2], ..ship("destroyer", 80, &["deck_gun"]) })])
        .state;
    state.map.truncate(1);
    state.map[0].edges = [10, 11].into_iter().collect();
    state.inventory = vec![7];
    state.merit = 4;
    state.fought = Some(super::super::state::LastBattle {
        number: 1,
        node: 10,
        grade: grade::Grade::S,
        digest: [0xdd; 16],
    });
    for (phase, code) in [
        (Phase::Sailing, "00"),
        (Phase::Sortie, "01"),
        (Phase::Loot([4, 5, 6]), "02040506"),
        (Phase::Dockyard(2), "0302"),
        (Phase::Event(1), "0401"),
    ] {
        state.phase = phase;
        let expected = format!(
            "01 0000ff020a0b 0100 {code} ff 04500005ff0102 ffffffff ff 0100000007 04ff01 0a04"
        );
        assert_eq!(hex::encode(bytes(&state)), expected.replace(' ', "") + &"dd".repeat(16));
    }
}

#[test]
fn a_ship_count_never_tells_which_squadron_waits() {
    let catalogue = FLEET_2.catalogue();
    let enemies: Vec<_> = catalogue["enemies"].as_object().unwrap().values().collect();
    for (row, size) in (1..=9).flat_map(|row| [1, 2, 3].map(|size| (Some(row), size))) {
        let is_met = |squadron: &&&serde_json::Value| {
            (squadron["rows"][0].as_u64()..=squadron["rows"][1].as_u64()).contains(&row)
        };
        let alike = enemies
            .iter()
            .filter(is_met)
            .filter(|it| it["ships"].as_array().unwrap().len() == size);
        assert_ne!(alike.count(), 1, "row {row:?}, {size} ships");
    }
}

#[test]
fn the_rulebook_names_every_refusal_effect_and_piece_of_content() {
    let rulebook = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/rules/fleet.md");
    let rulebook = std::fs::read_to_string(rulebook).unwrap();
    let catalogue = FLEET_2.catalogue();
    let tables = ["equipment", "hulls", "mods", "events", "enemies"];
    let names =
        tables.iter().flat_map(|&it| catalogue[it].as_object().unwrap().keys().map(String::as_str));
    for name in names.chain(RefusalReason::VARIANTS.iter().chain(Effect::VARIANTS).copied()) {
        assert!(rulebook.contains(&format!("`{name}`")), "{name}");
    }
    assert!(Effect::VARIANTS.iter().all(|kind| description::template(kind).is_some()));
}
