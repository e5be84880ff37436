//! Armour worn down by hits.

use super::*;
/// The armour that `b` has left after nine hits.
fn worn(legend: &str) -> i32 {
    let mut scene = scene("b / . / A", &format!("A archer ammo=9 attack=1 hits=3; {legend}"));
    let unit = scene.attack('A', 'b').attack('A', 'b').attack('A', 'b').unit('b');
    unit.armour - unit.shred
}

#[test]
fn each_hit_shreds_one_down_to_three_fifths() {
    scene("b / . / A", "A archer; b armour=10 hp=200")
        .attack('A', 'b')
        .attack('A', 'b')
        .check("hit damage, shred", "hit A b 10; shred b 1 9; hit A b 11; shred b 1 8")
        .attack('A', 'b')
        .attack('A', 'b')
        .attack('A', 'b')
        .check("hit damage, shred", "hit A b 12; shred b 1 7; hit A b 13; shred b 1 6; hit A b 14");
}

#[test]
fn the_floor_rounds_down() {
    assert_eq!(worn("b armour=2"), 1);
}

#[test]
fn tags_move_the_floor() {
    assert_eq!(worn("b armour=10 ethereal"), 10);
    assert_eq!(worn("b armour=10 adamantine"), 8);
    assert_eq!(worn("b armour=10; A rending"), 4);
}

#[test]
fn phalanx_armour_is_not_shredded() {
    scene("b c / . / A", "A archer hits=3; bc infantry; b armour=2")
        .attack('A', 'b')
        .check("hit phalanx damage", "hit A b 2 16; hit A b 2 17; hit A b 2 17");
}

#[test]
fn intercepts_and_ripostes_shred() {
    scene("b / . / A", "A armour=10; b spear_wall")
        .rush('A', "N", 'b')
        .check("shred", "shred A 1 9; shred A 1 8");
}

#[test]
fn fire_does_not_shred_or_meet_armour() {
    scene("b / A", "A armour=10")
        .infect('A', Contagion::Fire)
        .pass('A')
        .check("shred, damage damage", "damage A 8");
}

#[test]
fn only_the_regenerating_recover_a_stack_a_turn() {
    for (legend, expected) in [("A armour=10 regenerating", "repair A 1 8"), ("A armour=10", "")] {
        scene("b / A", legend).set('A', |unit| unit.shred = 3).pass('A').check("repair", expected);
    }
}

#[test]
fn field_repairs_remove_two_stacks() {
    scene("z / . / A B", "A skills=field_repairs; B armour=10")
        .set('B', |unit| unit.shred = 3)
        .cast('A', 'B')
        .check("repair", "repair B 2 9");
}

#[test]
fn cursed_blades_take_two_from_recovery() {
    scene("b / A", "A cursed_blades; b armour=10")
        .attack('A', 'b')
        .pass('b')
        .check("resolve=recovery change", "resolve b 3");
}
