//! Tests of overwatch: the shots that vigilant units fire outside their own turn.

use super::*;
const FIELD: &str = "z / . / . / . / . / . / A B";

#[test]
fn a_watcher_fires_as_an_enemy_enters_its_range_and_slows_it() {
    scene(FIELD, "z archer").walk('A', "NNNN").check(
        "step y, overwatch, hit damage, ammo, suppress",
        "step A 1; step A 2; overwatch z A; hit z A 20; ammo z -1 5; suppress A; step A 3",
    );
}

#[test]
fn a_dodged_shot_does_not_slow() {
    scene(FIELD, "z archer; A dodge=10")
        .draws("dodge", &[0])
        .walk('A', "NNNN")
        .check("step y, suppress, ammo", "step A 1; step A 2; ammo z -1 5; step A 3; step A 4");
}

#[test]
fn only_the_first_mover_of_a_round_draws_it() {
    scene(FIELD, "z mage")
        .walk('A', "NN")
        .walk('B', "NNN")
        .check("overwatch", "overwatch z A")
        .next_round()
        .walk('B', "N")
        .check("overwatch", "overwatch z B");
}

#[test]
fn it_needs_ammunition() {
    scene(FIELD, "z archer").set('z', |unit| unit.ammo = 0).walk('A', "NNN").check("overwatch", "");
}

#[test]
fn it_needs_a_clear_line_even_for_arc_fire() {
    scene("z / y / . / . / . / A", "z archer").walk('A', "NN").check("overwatch", "");
}

#[test]
fn a_unit_is_vigilant_after_a_turn_without_a_move() {
    let mut scene = scene(FIELD, "z archer");
    let plan = Plan::FallBack(scene.path('z', "S"));
    scene
        .turn_by('z', plan)
        .walk('A', "N")
        .check("overwatch", "")
        .turn('z')
        .walk('A', "N")
        .check("overwatch", "overwatch z A");
}

#[test]
fn a_knockback_ends_vigilance() {
    scene(". / z / . / A B", "z archer; A mage skills=force_bolt")
        .cast('A', 'z')
        .walk('B', "N")
        .check("knockback, overwatch", "knockback z 0 3");
}

#[test]
fn a_retreat_ends_vigilance() {
    scene(FIELD, "z archer").broken('z').walk('A', "NNN").check("overwatch", "");
}
