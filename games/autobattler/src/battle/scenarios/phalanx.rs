//! Support from the flanks and the rear.

use super::*;
const FULL: &str = ". z . / B A C / . D .";
const RANKS: &str = "ABCD infantry";

#[track_caller]
fn check_support(drawing: &str, legend: &str, expected: &str) {
    scene(drawing, legend).pass('A').check("phalanx armour resolve", expected);
}

#[test]
fn each_supporter_adds_its_part() {
    check_support("z / A B", "AB infantry", "phalanx A 2 5");
    check_support("z / B A C", "ABC infantry", "phalanx A 4 10");
    check_support("z / A / B", "AB infantry", "phalanx A 1 15");
    check_support(FULL, RANKS, "phalanx A 5 25");
}

#[test]
fn a_checkerboard_gives_nothing() {
    check_support("z / B . C / . A . / D . E", "ABCDE infantry", "");
}

#[test]
fn only_infantry_and_the_shielded_give_and_receive_it() {
    check_support("z / A B", "A infantry", "");
    check_support("z / A B", "B infantry", "");
    check_support("z / A B", "A infantry; B shielded armour=2", "phalanx A 3 5");
}

#[test]
fn positions_go_by_facing() {
    scene("z / B A", "AB infantry")
        .face('A', 'E')
        .pass('A')
        .check("phalanx armour resolve", "phalanx A 1 15");
}

#[test]
fn an_officer_behind_doubles_the_resolve() {
    check_support(FULL, "ABC infantry; D officer", "phalanx A 5 50");
}

#[test]
fn a_shieldwall_adds_two_armour_in_formation() {
    check_support("z / A B", "AB infantry; A shieldwall", "phalanx A 4 5");
    check_support("z / A", "A infantry shieldwall", "");
}

#[test]
fn skeletons_in_formation_hold_longer() {
    check_support("z / A B", "AB infantry; A skeleton", "phalanx A 2 15");
}

#[test]
fn the_buffer_absorbs_frontal_shock_and_refills_each_turn() {
    scene(FULL, RANKS).attack('z', 'A').attack('z', 'A').pass('A').attack('z', 'A').check(
        "hit=attack damage absorbed shock",
        "hit z A 15 20 0; hit z A 15 5 15; hit z A 15 20 0",
    );
}

#[test]
fn the_buffer_keeps_a_riposte_alive() {
    scene(FULL, RANKS).resolve('A', 10).attack('z', 'A').check("riposte", "riposte A z 100");
}

#[test]
fn a_flank_ignores_it_all() {
    scene("B A z / . D .", "ABD infantry")
        .attack('z', 'A')
        .check("hit damage absorbed shock", "hit z A 20 0 32");
}

#[test]
fn an_unbreakable_square_has_no_flank_in_melee() {
    scene("B A z / . D .", "ABD infantry; A unbreakable_square")
        .attack('z', 'A')
        .check("riposte, hit=attack arc damage absorbed", "hit z A front 17 20; riposte A z 100");
}

#[test]
fn shots_and_magic_still_flank_a_square() {
    for (drawing, legend) in [("B A . z", "z archer"), ("B A z", "z magic")] {
        scene(drawing, &format!("AB infantry; A unbreakable_square; {legend}"))
            .attack('z', 'A')
            .check("hit damage shock", "hit z A 20 32");
    }
}

#[test]
fn the_undead_pass_a_fifth_to_the_undead_beside_them() {
    scene("z / B A C", "ABC infantry body=undead; z attack=24")
        .attack('z', 'A')
        .check("hit=attack damage, damage damage", "hit z A 16; damage B 2; damage C 2");
}

#[test]
fn the_death_of_a_supporter_breaks_the_formation() {
    scene("z / B A C", "ABC infantry; B hp=10")
        .attack('z', 'B')
        .check("phalanx_broken", "phalanx_broken A 2 5");
}
