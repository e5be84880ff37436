//! Hits, and the order of a round.

use super::*;

#[test]
fn armour_comes_off_a_physical_hit_and_leaves_at_least_one() {
    scene("b c / . . / A .", "A archer; b armour=8; c armour=30")
        .attack('A', 'b')
        .attack('A', 'c')
        .check("hit damage hp", "hit A b 12 88; hit A c 1 99");
}

#[test]
fn magic_ignores_armour_and_dodge() {
    scene("b / . / A", "A mage; b armour=8 dodge=50")
        .draws("dodge", &[0])
        .attack('A', 'b')
        .check("hit damage, dodge, shred", "hit A b 20");
}

#[test]
fn each_hit_rolls_and_shreds_and_costs_resolve_by_itself() {
    scene("b / . / A", "A archer hits=3; b armour=10 dodge=25")
        .draws("dodge", &[25, 24, 25])
        .attack('A', 'b')
        .check(
            "hit damage, dodge, shred armour, resolve change",
            "hit A b 10; shred b 9; resolve b -20; dodge b A 25
hit A b 11; shred b 8; resolve b -20",
        );
}

#[test]
fn turns_go_by_initiative_and_then_speed() {
    scene("A B C . . . . d", "ABCd speed=1; B speed=2; C initiative=6; d initiative=4")
        .round()
        .check("turn", "turn C; turn B; turn A; turn d");
}

#[test]
fn a_draw_settles_a_tie_in_the_order() {
    for (draw, order) in [(1, "turn b; turn A"), (0, "turn A; turn b")] {
        scene("b / A", "").draws("order", &[draw]).round().check("turn", order);
    }
}

#[test]
fn a_unit_moves_and_then_acts() {
    scene("b / . / . / A", "")
        .turn('A')
        .check("step, hit=attack damage", "step A 0 1; step A 0 2; hit A b 20");
}

#[test]
fn a_hundred_rounds_are_a_draw() {
    scene("b / A", "Ab hp=250 attack=1 +regen=50")
        .with('A', |battle, _| assert_eq!(battle.play().winner, None))
        .check("battle_end", "battle_end - 100");
}

#[test]
fn the_last_side_standing_wins() {
    scene("b / A", "b hp=20 initiative=1")
        .with('A', |battle, _| assert_eq!(battle.play().winner, Some(0)))
        .check("death, battle_end", "death b; battle_end 0 1");
}
