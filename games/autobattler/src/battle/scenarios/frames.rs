//! Tests of the data that frames and hits give the viewer.

use serde_json::{Value, json};

use super::*;
use crate::battle::frame;

fn shown(scene: &Scene, letter: char) -> Value {
    let state = frame::of(&scene.battle).state;
    let units = state["units"].as_array().unwrap();
    units.iter().find(|unit| unit["unit"] == scene.id(letter)).unwrap().clone()
}

#[test]
fn a_full_phalanx_has_both_flanks_and_the_rear() {
    let mut scene = scene(". z . / B A C / . D .", "ABCD infantry");
    scene.pass('A').pass('B');
    let supporters = ['D', 'B', 'C'].map(|letter| scene.id(letter));
    let full = json!({"armour": 5, "resolve": 25, "supporters": supporters, "full": true});
    assert_eq!(shown(&scene, 'A')["phalanx"], full);
    assert_eq!(shown(&scene, 'B')["phalanx"]["full"], false);
}

#[test]
fn ten_armour_can_lose_four() {
    let unit = shown(scene("z / A", "A armour=10").attack('z', 'A'), 'A');
    let numbers = ["base_armour", "armour", "shred", "most_shred"].map(|key| unit[key].clone());
    assert_eq!(numbers, [10, 9, 1, 4]);
}

#[test]
fn a_contagion_threatens_the_four_neighbours_that_can_catch_it() {
    let mut scene = scene("B D z / A C .", "C fire_immune");
    scene.infect('A', Contagion::Fire);
    let risks = ['A', 'B', 'C', 'D'].map(|letter| shown(&scene, letter)["risks"].clone());
    assert_eq!(risks, [json!([]), json!(["fire"]), json!([]), json!([])]);
}

#[test]
fn only_the_vigilant_cover_cells_and_overwatch_needs_a_clear_line() {
    let mut scene = scene("z / . / . / . / B / A", "A archer; B spear_wall");
    let watches = shown(&scene, 'A')["watches"].as_array().unwrap().clone();
    let covered = [[4, 0], [5, 0], [0, 2]].map(|spot| watches.contains(&json!(spot)));
    assert_eq!(covered, [true, false, false]);
    assert_eq!(shown(&scene, 'B')["intercepts"], json!([[1, 0], [1, 1], [0, 2], [1, 2]]));
    scene.end_vigilance('A').end_vigilance('B');
    assert_eq!(shown(&scene, 'A')["watches"], json!([]));
    assert_eq!(shown(&scene, 'B')["intercepts"], json!([]));
}

#[test]
fn the_reliquary_pulses_on_enemies_and_stays_for_three_rounds() {
    let mut scene = scene("z / A B", "A hp=10 auras=reliquary");
    let aura = |scene: &Scene| frame::of(&scene.battle).state["auras"][0].clone();
    let alive = aura(&scene);
    assert_eq!([&alive["hostile"], &alive["pulses"]], [&json!(true); 2]);
    assert_eq!([&alive["units"], &alive["relic"]], [&json!([scene.id('z')]), &Value::Null]);
    assert_eq!(aura(scene.attack('z', 'A'))["relic"], 3);
}

#[test]
fn a_hit_from_the_flank_names_the_shield_the_shock_and_the_lost_riposte() {
    scene("A z", "A shielded armour=6")
        .attack('z', 'A')
        .check("hit bypassed protection through flanking no_riposte", "hit z A 2 4 16 12 flanked");
}

#[test]
fn a_second_attack_in_a_round_finds_the_riposte_spent() {
    scene("z / A", "")
        .attack('z', 'A')
        .attack('z', 'A')
        .check("hit=attack no_riposte", "hit z A -; hit z A spent");
}
