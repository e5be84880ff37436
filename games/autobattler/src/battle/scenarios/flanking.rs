//! Facing, arcs, and what a strike from the side gains.

use super::*;

#[test]
fn three_cells_are_front_and_two_flank_and_three_rear() {
    let arcs = ["front", "front", "front", "flank", "flank", "rear", "rear", "rear"];
    for (letter, arc) in "FGHDEABC".chars().zip(arcs) {
        scene("A B C / D z E / F G H", "")
            .attack(letter, 'z')
            .check("hit=attack arc", &format!("hit {letter} z {arc}"));
    }
}

#[test]
fn from_afar_the_larger_offset_decides_and_a_tie_is_front_or_rear() {
    scene(". . C / . / z / . . B / . . A", "ABC archer")
        .attack('A', 'z')
        .attack('B', 'z')
        .attack('C', 'z')
        .check("hit arc", "hit A z front; hit B z flank; hit C z rear");
}

#[test]
fn a_flank_costs_twelve_more_resolve_once_for_all_its_hits() {
    scene("A b", "A hits=2")
        .attack('A', 'b')
        .check("flank, hit damage shock", "flank A b flank; hit A b 20 32; hit A b 20 20");
}

#[test]
fn a_flank_gets_around_a_shield() {
    for (drawing, line) in [("b / A", "hit A b 14"), ("A b", "hit A b 16"), ("A / b", "hit A b 16")]
    {
        scene(drawing, "b shielded armour=6").attack('A', 'b').check("hit=attack damage", line);
    }
}

#[test]
fn a_unit_faces_the_way_it_last_moved() {
    scene("z / . / A .", "z archer")
        .end_vigilance('z')
        .walk('A', "E")
        .attack('z', 'A')
        .check("hit arc", "hit z A flank");
}

#[test]
fn a_unit_faces_what_it_last_attacked() {
    scene("A b", "")
        .attack('b', 'A')
        .attack('A', 'b')
        .check("hit=attack arc", "hit b A flank; hit A b front");
}

#[test]
fn a_unit_held_from_the_front_turns_only_once_that_enemy_is_dead() {
    scene("b . / A c", "b hp=20")
        .attack('A', 'c')
        .attack('c', 'A')
        .check("hit=attack arc", "hit A c flank; hit c A flank")
        .attack('A', 'b')
        .attack('A', 'c')
        .attack('c', 'A')
        .check("hit=attack arc", "hit A b front; hit A c front; hit c A front");
}
