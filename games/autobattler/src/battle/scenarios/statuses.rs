//! One scenario for each status.

use super::*;
const SHOT: &str = "b / . / A";

#[test]
fn the_stunned_lose_their_turn() {
    scene(SHOT, "A archer")
        .status('A', Status::Stunned, 1)
        .turn('A')
        .check("hit, step", "")
        .turn('A')
        .check("hit damage", "hit A b 20");
}

#[test]
fn the_stunned_neither_react_nor_control() {
    scene(". / . b / . / A", "b spear_wall")
        .status('b', Status::Stunned, 1)
        .walk('A', "N")
        .attack('A', 'b')
        .walk('A', "NN")
        .check("step y, hit strike", "step A 1; hit A b attack; step A 2; step A 3");
}

#[test]
fn the_rooted_act_but_do_not_move() {
    scene(SHOT, "").status('A', Status::Rooted, 1).turn('A').check("step", "");
    scene("b / A", "")
        .status('A', Status::Rooted, 1)
        .turn('A')
        .check("hit=attack damage", "hit A b 20");
}

#[test]
fn weakened_and_shaken_and_empowered_change_attack() {
    for (status, line) in [
        (Status::Weakened, "hit A b 15"),
        (Status::Shaken, "hit A b 16"),
        (Status::Empowered, "hit A b 25"),
    ] {
        scene(SHOT, "A archer").status('A', status, 1).attack('A', 'b').check("hit damage", line);
    }
}

#[test]
fn the_exposed_take_a_quarter_more_after_armour() {
    scene(SHOT, "A archer; b armour=4")
        .status('b', Status::Exposed, 1)
        .attack('A', 'b')
        .check("hit damage", "hit A b 20");
}

#[test]
fn the_fortified_have_four_more_armour() {
    scene(SHOT, "A archer")
        .status('b', Status::Fortified, 1)
        .attack('A', 'b')
        .check("hit damage", "hit A b 16");
}

#[test]
fn the_quickened_gain_a_speed_and_three_initiative() {
    scene("A . . . z", "A speed=1")
        .status('A', Status::Quickened, 1)
        .walk('A', "EEE")
        .check("step x", "step A 1; step A 2");
    for (initiative, line) in [(8, "riposte b A 100"), (9, "riposte b A 50")] {
        scene("b / A", &format!("A initiative={initiative}"))
            .status('b', Status::Quickened, 1)
            .attack('A', 'b')
            .check("riposte", line);
    }
}
