//! Tests of control, of leaving it, and of the movement tags that are exceptions to it.

use super::*;
use crate::effect::Exit;

/// A lane that passes beside `b`.
const PAST: &str = ". / . / . b / . / A";
const THROUGH: &str = ". / . / b / . / A";
const MOVE: &str = "step y, opportunity_attack";

fn disengage(scene: &mut Scene, letter: char, step: &str) {
    let cell = scene.path(letter, step)[0];
    scene.turn_by(letter, Plan::Disengage(cell, Exit::Shooter));
}

#[test]
fn a_diagonal_contact_stops_a_mover_and_engages_both() {
    scene(PAST, "").walk('A', "NNNN").check("step y, engage", "step A 1; engage A b; engage b A");
}

#[test]
fn an_engaged_unit_stays_and_fights_the_one_that_engaged_it() {
    scene("c . . / . . . / . b . / . A .", "c hp=10")
        .turn('A')
        .check("step, hit=attack damage", "hit A b 20");
}

#[test]
fn an_engaged_shooter_with_no_way_out_strikes_at_half_attack() {
    scene("d . / . . / b . / A .", "A archer; d hp=10")
        .turn('A')
        .check("hit=attack damage, ammo", "hit A b 10");
}

#[test]
fn an_engaged_shooter_with_a_free_cell_disengages() {
    scene("b / A / .", "A archer").turn('A').check(
        "disengage, hit strike, step y",
        "disengage A shooter; hit b A opportunity; step A 0",
    );
}

#[test]
fn disengaging_is_one_step_under_a_full_blow_from_each_holder() {
    let mut scene = scene("b c / A . / . .", "");
    disengage(&mut scene, 'A', "S");
    scene.check("hit damage shock, step y, riposte", "hit c A 20 20; hit b A 20 20; step A 0");
}

#[test]
fn a_guard_intercepts_a_unit_that_disengages_into_its_control() {
    let mut scene = scene("b / A / . / . c", "A unstoppable; b size=heavy; c heavy_infantry");
    disengage(&mut scene, 'A', "S");
    scene
        .check("opportunity_attack, intercept hard", "opportunity_attack b A; intercept c A false");
}

#[test]
fn a_unit_whose_enemy_dies_is_free() {
    scene("c / . / . / b / A", "b hp=20")
        .attack('A', 'b')
        .turn('A')
        .check(MOVE, "step A 1; step A 2; step A 3");
}

#[test]
fn a_normal_unit_passes_through_nobody() {
    assert_eq!(passable(""), (false, false));
}

#[test]
fn a_skirmisher_passes_through_nobody() {
    assert_eq!(passable("A skirmisher"), (false, false));
}

#[test]
fn the_incorporeal_pass_through_enemies_and_control() {
    assert_eq!(passable("A incorporeal"), (true, true));
    scene(THROUGH, "A incorporeal; b spear_wall")
        .walk('A', "NNNN")
        .check("step y, hit", "step A 1; step A 3; step A 4");
}

#[test]
fn a_flyer_crosses_control_and_is_engaged_where_it_lands() {
    assert_eq!(passable("A flyer"), (true, true));
    scene(THROUGH, "A flyer")
        .walk('A', "NNN")
        .check("step y, hit, engage=A", "step A 1; step A 3; engage A b; engage b A");
}

#[test]
fn a_flyer_is_struck_as_it_takes_off() {
    scene(". / . / b / A", "A flyer")
        .walk('A', "NNN")
        .check(MOVE, "opportunity_attack b A; step A 2; step A 3");
}

#[test]
fn a_skirmisher_pays_a_speed_and_a_blow_for_each_controlled_cell_that_it_leaves() {
    scene(PAST, "A skirmisher speed=5").walk('A', "NNNN").check(
        MOVE,
        "step A 1; opportunity_attack b A; step A 2; opportunity_attack b A; step A 3",
    );
}

#[test]
fn a_skirmisher_without_the_speed_stays() {
    scene(PAST, "A skirmisher speed=2").walk('A', "NN").check(MOVE, "step A 1");
}

#[test]
fn the_unstoppable_trample_the_small_and_medium_for_a_tenth_of_attack() {
    assert_eq!(passable("A unstoppable"), (true, false));
    for size in ["small", "medium"] {
        scene(THROUGH, &format!("A unstoppable; b size={size}"))
            .walk('A', "NNNN")
            .check("step y, hit, damage", "step A 1; step A 3; damage b trample 2 98; step A 4");
    }
}

#[test]
fn the_heavy_and_the_unstoppable_stop_the_unstoppable() {
    for legend in ["A unstoppable; b size=heavy", "Ab unstoppable"] {
        scene(PAST, legend).walk('A', "NNNN").check(MOVE, "step A 1");
    }
}

#[test]
fn long_reach_engages_and_strikes_across_an_empty_cell() {
    scene("b / . / . / A", "b long_reach")
        .walk('A', "NN")
        .turn('b')
        .check("step y, engage, hit damage", "step A 1; engage A b; hit b A 20");
}

#[test]
fn long_reach_holds_only_in_a_straight_line_over_an_empty_cell() {
    scene(". b / . / . / A", "b long_reach").walk('A', "NN").check("step y", "step A 1; step A 2");
    scene(". . . / . . . / . C b / . . . / A", "b long_reach")
        .walk('A', "NNNN")
        .check("step y", "step A 1; step A 2; step A 3; step A 4");
}

/// Whether `A` can pass through a medium enemy, and through a heavy one.
fn passable(legend: &str) -> (bool, bool) {
    let scene = scene("b c / . / A", &format!("c size=heavy; {legend}"));
    let cells = crate::battle::engagement::passable(&scene.battle, scene.id('A'));
    ['b', 'c'].map(|it| cells & bit(scene.unit(it).cell) != 0).into()
}
