//! Lines of fire.

use super::*;
/// Plays a turn in which `A` does not move, and checks the effects.
#[track_caller]
fn check_fire(drawing: &str, legend: &str, expected: &str) {
    scene(drawing, legend).status('A', Status::Rooted, 1).turn('A').check("hit damage", expected);
}

#[test]
fn an_ally_in_the_line_blocks_direct_fire() {
    check_fire("z / . / B / A", "A gunner", "");
}

#[test]
fn an_enemy_in_the_line_blocks_direct_fire() {
    scene("z / b / . / A", "A gunner; z hp=10")
        .turn('A')
        .check("sight_blocked, hit damage", "sight_blocked A z b; hit A b 20");
}

#[test]
fn a_diagonal_neighbour_or_a_corridor_blocks_nothing() {
    check_fire(". z . / B . C / D . E / . A .", "A gunner", "hit A z 20");
}

#[test]
fn a_slanting_line_is_blocked_only_on_its_own_cells() {
    check_fire(". . z / . B . / A . .", "A gunner", "");
    check_fire(". . z / B . C / A D .", "A gunner", "hit A z 20");
}

#[test]
fn arc_fire_and_missiles_pass_over_everyone() {
    for legend in ["A archer", "A mage"] {
        check_fire("z / . / B / A", legend, "hit A z 20");
        scene("z / b / . / A", legend).rush('A', "", 'z').check("hit damage", "hit A z 20");
    }
}

#[test]
fn a_death_opens_a_lane() {
    scene("z / . / B / A", "A gunner; z archer; B hp=20")
        .attack('z', 'B')
        .turn('A')
        .check("sight_blocked, hit damage", "hit z B 20; hit A z 20");
}

#[test]
fn a_retreating_ally_may_close_a_lane() {
    scene(". B . / A . . z", "A gunner")
        .broken('B')
        .turn('B')
        .turn('A')
        .check("sight_blocked", "sight_blocked A z B");
}
