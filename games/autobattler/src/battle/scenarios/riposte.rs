//! Tests of the riposte: a defender's hit back at a melee attacker.

use super::*;

#[test]
fn equal_or_higher_initiative_answers_in_full_through_armour() {
    for legend in ["A armour=5", "A armour=5; b initiative=6"] {
        scene("b / A", legend)
            .attack('A', 'b')
            .check("riposte, hit=riposte damage shock", "riposte b A 100; hit b A 15 20");
    }
}

#[test]
fn lower_initiative_answers_at_half() {
    scene("b / A", "b initiative=4")
        .attack('A', 'b')
        .check("riposte, hit=riposte damage", "riposte b A 50; hit b A 10");
}

#[test]
fn a_unit_has_as_many_ripostes_a_round_as_hits() {
    scene(". b . / A B C", "ABC attack=1; b hits=2")
        .attack('A', 'b')
        .attack('B', 'b')
        .attack('C', 'b')
        .check("riposte", "riposte b A 100; riposte b B 100")
        .next_round()
        .attack('C', 'b')
        .check("riposte", "riposte b C 100");
}

#[test]
fn a_flank_or_rear_attack_meets_none() {
    for drawing in ["A b", "A / b"] {
        scene(drawing, "").attack('A', 'b').check("riposte", "");
    }
}

#[test]
fn the_dead_make_none() {
    scene("b / A", "b hp=20").attack('A', 'b').check("death, riposte", "death b");
}

#[test]
fn a_unit_with_no_resolve_makes_none() {
    for legend in ["", "b body=undead"] {
        scene("b / A", legend).resolve('b', 20).attack('A', 'b').check("riposte", "");
    }
}

#[test]
fn a_shot_meets_none() {
    scene("b / . / A", "A archer").attack('A', 'b').check("riposte", "");
}

#[test]
fn a_ranged_unit_makes_none() {
    scene("b / A", "b archer").attack('A', 'b').check("riposte", "");
}

#[test]
fn a_dodged_attack_meets_none() {
    scene("b / A", "b dodge=10")
        .draws("dodge", &[0])
        .attack('A', 'b')
        .check("dodge, riposte", "dodge b A 10");
}

#[test]
fn only_an_attack_provokes_one() {
    scene("b / A", "A skills=smite").cast('A', 'b').check("riposte", "");
    scene("b / . / A", "b heavy_infantry").walk('A', "N").check("hit strike", "hit b A intercept");
}
