//! Shots, sinking, grades and loot.

use super::super::battle::{self, Status};
use super::super::grade::{self, Grade, Tally};
use super::*;

fn duel(index: u32, own: Ship, enemy: Ship) -> Vec<Value> {
    let random = Table::new(index).seed.stream("battle", 1);
    let mut effects: Vec<Effect> = Vec::new();
    battle::Battle::new([(0, own), (10, enemy)].into_iter(), false, random, &FLEET.content)
        .fight(&mut effects);
    effects.iter().map(|effect| json!(effect)).collect()
}

/// Fights a battle against enemies far too strong for these ships.
fn hopeless_battle(ships: impl IntoIterator<Item = (usize, Ship)>) -> (Table, Vec<Value>) {
    let mut table = Table::new(0).with(ships).meet(Place::Normal, "leviathan_force");
    let effects = table.play(json!("lock"));
    (table, effects)
}

#[test]
fn weapons_first_fire_after_one_reload_and_stop_at_tick_250() {
    let weapons = [
        ("deck_gun", 15),
        ("cruiser_gun", 30),
        ("heavy_gun", 45),
        ("steam_torpedo", 80),
        ("biplane", 60),
    ];
    for (weapon, reload) in weapons {
        let hull = match reload {
            80 => "cruiser",
            60 => "carrier",
            _ => "battleship",
        };
        let effects = duel(0, ship(hull, 100, &[weapon]), ship("leviathan", 9000, &[]));
        let shots = effects.iter().filter(|effect| effect["item"] == weapon);
        let ticks: Vec<_> = shots.map(|shot| shot["tick"].as_u64().unwrap()).collect();
        assert_eq!(ticks, (1..=250 / reload).map(|shot| shot * reload).collect::<Vec<_>>());
        assert_eq!(effects.last().unwrap()["tick"], 250);
    }
}

#[test]
fn chance_and_damage_keep_their_bounds() {
    assert_eq!(
        [(80, 20), (120, 0), (10, 40)]
            .map(|(accuracy, evasion)| battle::hit_chance(accuracy, evasion)),
        [60, 95, 5]
    );
    assert_eq!(
        [(50, 80, 5), (50, 120, 5), (5, 120, 9)]
            .map(|(firepower, percent, armour)| battle::damage(firepower, percent, armour)),
        [35, 55, 1]
    );
    let battles = (0..60)
        .map(|it| duel(it, ship("battleship", 200, &["twin_turret"]), ship("corvette", 9000, &[])));
    let effects: Vec<_> = battles.flatten().collect();
    let damage: Vec<_> =
        of_kind(&effects, "hit").iter().flat_map(|it| it["damage"].as_u64()).collect();
    // Firepower 24, and 88 − 25 = 63% of 480 shots.
    assert_eq!((damage.iter().min(), damage.iter().max()), (Some(&19), Some(&28)));
    assert!((270..=335).contains(&damage.len()), "{}", damage.len());
}

#[test]
fn a_shot_reports_its_chance_and_the_armour_that_it_meets() {
    let own = ship("battleship", 200, &["twin_turret", "surface_radar"]);
    let effects = duel(1, own, ship("cruiser", 9000, &["armour_belt"]));
    let [hits, misses] = ["hit", "miss"].map(|kind| of_kind(&effects, kind));
    assert!(!hits.is_empty() && !misses.is_empty());
    for shot in hits.iter().chain(&misses) {
        // Accuracy is 88 + 3 × 2 radar, and armour is the hull's 3 and the belt's 4.
        let numbers = ["accuracy", "evasion", "chance", "firepower", "armour"].map(|it| &shot[it]);
        assert_eq!(numbers, [94, 20, 74, 24, 7]);
        assert_eq!(shot["roll"].as_u64().unwrap() <= 74, shot["kind"] == "hit");
    }
    for hit in hits {
        assert_eq!(hit["damage"], hit["power"].as_u64().unwrap() - 7);
        let text = description::describe(hit).text;
        assert!(text.contains("with twin turret") && text.contains("74% to hit"), "{text}");
        assert!(text.ends_with("against armour 7)"), "{text}");
    }
}

#[test]
fn the_shots_of_a_tick_are_simultaneous() {
    let wreck = || ship("battleship", 1, &["rapid_gun"]);
    let effects = duel(0, wreck(), wreck());
    assert_eq!(of_kind(&effects, "sink").iter().filter(|it| it["tick"] == 15).count(), 2);
}

#[test]
fn a_ship_sinks_at_exactly_a_quarter_and_not_just_above() {
    let (table, _) = hopeless_battle([(0, ship("destroyer", 20, &["deck_gun"]))]);
    assert_eq!((table.state.ending, table.state.inventory.len()), (Some(Ending::Sunk), 0));
    let (table, _) = hopeless_battle([(0, ship("destroyer", 21, &[]))]);
    assert_eq!(table.hp(), [1]);
    // 1% of 210 is rounded up, and the damage lasts.
    let (mut table, _) =
        hopeless_battle([(0, ship("battleship", 53, &[])), (1, ship("battleship", 52, &[]))]);
    table.play(json!("decline"));
    assert_eq!(table.hp(), [3]);
    let (table, _) = hopeless_battle([(0, ship("carrier", 45, &[]))]);
    assert_eq!(table.hp(), [2]);
}

#[test]
fn enemies_have_no_protection() {
    let effects =
        duel(0, ship("battleship", 210, &["monster_gun", "rapid_gun"]), ship("corvette", 50, &[]));
    assert_eq!(of_kind(&effects, "sink")[0]["unit"], "corvette#10");
    assert_eq!(effects.last().unwrap()["grade"], "S");
}

#[test]
fn damage_control_saves_once() {
    for (name, hp) in [("pump_crew", 26), ("repair_party", 65), ("salvage_corps", 130)] {
        let (table, effects) = hopeless_battle([(0, ship("cruiser", 5, &[name]))]);
        let rescues: Vec<_> =
            of_kind(&effects, "rescue").iter().map(|it| it["hp"].clone()).collect();
        assert_eq!((rescues, table.state.ending), (vec![json!(hp)], Some(Ending::Sunk)));
    }
}

#[test]
fn planes_rebase_while_a_carrier_has_room() {
    let (table, effects) = hopeless_battle([
        (0, ship("carrier", 1, &["strike_wing", "dive_bomber", "boiler"])),
        (3, ship("carrier", 150, &["biplane", "biplane"])),
    ]);
    assert_eq!(
        table.state.berths[3],
        Some(ship("carrier", 150, &["biplane", "biplane", "strike_wing"]))
    );
    let lost: Vec<_> = of_kind(&effects, "lose").iter().map(|it| &it["item"]).collect();
    assert_eq!(lost, ["dive_bomber", "boiler"]);
    assert!(table.state.inventory.is_empty() && table.state.ending.is_none());
}

#[test]
fn grades_follow_their_table() {
    let side = |ships, sunk, hp, damage| Tally { ships, sunk, withdrawn: 0, hp, damage };
    for (own, enemy, grade) in [
        (side(3, 0, 100, 90), side(3, 3, 50, 50), Grade::S),
        (side(3, 1, 100, 90), side(3, 3, 50, 50), Grade::A),
        (side(3, 0, 100, 90), side(3, 2, 50, 20), Grade::A),
        (side(3, 0, 100, 49), side(2, 1, 50, 25), Grade::B),
        (side(3, 0, 100, 50), side(2, 1, 50, 25), Grade::C),
        (side(3, 0, 100, 0), side(1, 0, 50, 0), Grade::D),
    ] {
        assert_eq!(grade::grade(own, enemy, None), grade);
    }
}

#[test]
fn the_grade_raises_the_loot_of_which_one_is_taken() {
    let grades = [Grade::D, Grade::C, Grade::B, Grade::A, Grade::S];
    assert_eq!(
        grades.map(|it| voyage::loot_tiers(it, 4, false)),
        [[1, 1, 1], [2, 1, 1], [2, 2, 1], [2, 2, 2], [3, 2, 2]]
    );
    assert_eq!(voyage::loot_tiers(Grade::S, 5, true), [3, 3, 3]);
    let mut table = Table::new(0).meet(Place::Normal, "lone_raider");
    table.play(json!("lock"));
    let Phase::Loot(offers) = table.state.phase else { panic!("no loot") };
    assert_eq!(offers.map(|id| FLEET.content.equipment[id].tier), [3, 2, 2]);
    table.refuses(json!({ "take": { "item": "boiler" } }), "not_offered");
    let take = json!({ "take": { "item": FLEET.content.equipment.name(offers[1]) } });
    table.play(take.clone());
    table.refuses(take, "wrong_phase");
    assert_eq!(table.state.inventory, [offers[1]]);
}

#[test]
fn elites_carry_the_next_tier() {
    for (place, gun) in [(Place::Normal, "cruiser_gun"), (Place::Elite, "twin_turret")] {
        let effects = Table::new(0).meet(place, "lone_raider").play(json!("lock"));
        let shot = effects.iter().find(|it| it["unit"] == "raider#10" && it["tick"] == 30);
        assert_eq!(shot.unwrap()["item"], gun);
    }
}

#[test]
fn the_boss_ends_the_run_unless_only_the_sortie_sinks() {
    let boss = |ships: Vec<(usize, Ship)>| {
        let mut table = Table::new(0).with(ships).meet(Place::Boss, "tempest_force");
        table.play(json!("lock"));
        table
    };
    let strong = ship("battleship", 210, &["monster_gun", "triple_turret", "fire_control_radar"]);
    assert_eq!(
        boss((0..3).map(|at| (at, strong.clone())).collect()).state.ending,
        Some(Ending::Won)
    );
    assert_eq!(boss(vec![(0, ship("cruiser", 130, &[]))]).state.ending, Some(Ending::Repelled));
    assert_eq!(boss(vec![(0, ship("cruiser", 1, &[]))]).state.ending, Some(Ending::Sunk));
    let mut table = boss(vec![(0, ship("cruiser", 1, &[])), (3, strong)]);
    table.refuses(json!("lock"), "empty_sortie");
    table.play(json!({ "swap": { "ship": 3, "with": 0 } }));
    assert_eq!(table.play(json!("lock"))[0]["number"], 2);
}

#[test]
fn sinking_the_flagship_is_enough() {
    let ships = [
        (0, ship("cruiser", 130, &["rapid_gun"])),
        (10, ship("tempest", 1, &[])),
        (11, ship("tempest", 9000, &[])),
    ];
    let random = Table::new(0).seed.stream("battle", 1);
    let mut battle = battle::Battle::new(ships.into_iter(), true, random, &FLEET.content);
    battle.fight(&mut Silent);
    assert_eq!((battle.won(), battle.fighters[2].status), (Some(true), Status::Fighting));
}

#[test]
fn a_public_frame_follows_each_effect_of_a_battle() {
    #[derive(Default)]
    struct EffectCollector {
        effects: Vec<Value>,
        frames: Vec<reprise_engine::Frame>,
    }
    impl Sink<Effect> for EffectCollector {
        fn effect(&mut self, effect: Effect) {
            self.effects.push(json!(effect));
        }
        fn wants_frame(&self) -> bool {
            true
        }
        fn frame(&mut self, frame: reprise_engine::Frame) {
            self.frames.push(frame);
        }
    }
    let mut table = Table::new(0).meet(Place::Normal, "patrol");
    let mut collector = EffectCollector::default();
    FLEET.apply(&mut table.state, PLAYER, &Command::Lock, &table.seed, &mut collector).unwrap();
    assert_eq!(collector.effects[collector.frames.len() - 1]["kind"], "battle_end");
    for (effect, frame) in collector
        .effects
        .iter()
        .zip(&collector.frames)
        .filter(|(effect, _)| effect["kind"] == "hit")
    {
        let ships = frame.state["ships"].as_array().unwrap();
        let target = ships.iter().find(|ship| ship["name"] == effect["target"]).unwrap();
        assert_eq!((&target["hp"], &frame.state["tick"]), (&effect["hp"], &effect["tick"]));
        assert!(frame.is_public && ships.len() == 5 && target["equipment"][0].is_string());
    }
}
