//! Tests of intercepts: strikes at a unit that steps onto a controlled cell.

use super::*;
const PAST: &str = ". / . / . b / . / A";
const AHEAD: &str = "b / . / A";

#[test]
fn each_kind_of_guard_has_its_share_and_all_shock_for_ten() {
    for (tag, line) in [
        ("spear_wall", "true 100; hit b A 20"),
        ("heavy_infantry", "false 50; hit b A 10"),
        ("cavalry", "false 100; hit b A 20"),
    ] {
        scene(AHEAD, &format!("b {tag}")).walk('A', "N").check(
            "intercept, hit damage, resolve=intercept change",
            &format!("intercept b A {line}; resolve A -10"),
        );
    }
}

#[test]
fn shooters_and_mages_have_none() {
    for legend in ["b archer", "b mage"] {
        scene(AHEAD, legend).walk('A', "N").check("intercept", "");
    }
}

#[test]
fn a_guard_that_has_moved_has_none() {
    scene(AHEAD, "b spear_wall").end_vigilance('b').walk('A', "N").check("intercept", "");
}

#[test]
fn a_spear_strikes_before_infantry_can() {
    scene(AHEAD, "A infantry; b spear_wall")
        .rush('A', "N", 'b')
        .check("hit strike", "hit b A intercept; hit A b attack; hit b A riposte");
}

#[test]
fn a_hard_intercept_stops_even_a_skirmisher() {
    scene(PAST, "A skirmisher; b spear_wall")
        .walk('A', "NN")
        .check("step y, intercept hard", "step A 1; intercept b A true");
}

#[test]
fn a_soft_intercept_engages() {
    scene(PAST, "b heavy_infantry")
        .walk('A', "NN")
        .check("intercept hard, engage", "intercept b A false; engage A b; engage b A");
}

#[test]
fn a_soft_intercept_does_not_itself_stop_a_mover() {
    scene(PAST, "A unstoppable; b heavy_infantry")
        .walk('A', "NN")
        .check("step y, intercept hard", "step A 1; intercept b A false; step A 2");
}

#[test]
fn a_skirmisher_ignores_soft_intercepts() {
    for legend in ["A skirmisher; b heavy_infantry", "A skirmisher; b cavalry"] {
        scene(AHEAD, legend).walk('A', "N").check("intercept", "");
    }
}

#[test]
fn the_unstoppable_ignore_only_the_spears_of_infantry() {
    scene(PAST, "A unstoppable; b spear_wall infantry")
        .walk('A', "NN")
        .check("step y, intercept", "step A 1; step A 2");
    scene(PAST, "A unstoppable; b spear_wall")
        .walk('A', "NN")
        .check("step y, intercept hard", "step A 1; intercept b A true");
}

#[test]
fn overlapping_spears_all_strike_and_shock_once() {
    scene("b c / . / A", "bc spear_wall").walk('A', "N").check(
        "intercept hard, resolve=intercept change",
        "intercept c A true; resolve A -10; intercept b A true",
    );
}

#[test]
fn a_guard_intercepts_once_a_round() {
    scene(". b . / . . . / A B C", "b spear_wall")
        .walk('A', "N")
        .walk('B', "N")
        .next_round()
        .walk('C', "N")
        .check("intercept hard", "intercept b A true; intercept b C true");
}

#[test]
fn an_intercept_from_the_side_flanks_and_meets_no_answer() {
    scene(". b / . / A . .", "b spear_wall long_reach")
        .walk('A', "E")
        .check("flank, riposte", "flank b A flank");
}

#[test]
fn a_sticky_intercept_holds_a_mover_that_nothing_else_would() {
    scene(PAST, "A unstoppable; b heavy_infantry sticky")
        .walk('A', "NN")
        .check("step y, status status", "step A 1; status A rooted");
}
