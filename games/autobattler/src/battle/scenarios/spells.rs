//! When a leader's spells fire, and where they land.

use super::*;
/// A scene in which side 0 starts the battle with a spell that the test defines.
fn aimed(drawing: &str, legend: &str, spell: &str) -> Scene {
    scene_with(drawing, &format!("0 early=own; {legend}"), &format!("spells.own = {{ {spell} }}"))
}

#[test]
fn early_spells_fire_at_the_start_with_the_drawn_side_first() {
    let legend = "0 early=rally; 1 early=veil";
    scene("b / A", legend).open().check("spell", "spell 1 veil -; spell 0 rally -");
    scene("b / A", &format!("{legend}; 0 leads"))
        .open()
        .check("spell", "spell 0 rally -; spell 1 veil -");
}

#[test]
fn a_mid_spell_fires_once_below_seven_tenths() {
    scene("b / . / A", "A archer attack=1; 1 mid=rally")
        .open()
        .hp('b', 71)
        .attack('A', 'b')
        .attack('A', 'b')
        .attack('A', 'b')
        .check("hit hp, spell", "hit A b 70; hit A b 69; spell 1 rally -; hit A b 68");
}

#[test]
fn a_late_spell_fires_once_below_four_tenths() {
    scene("b / . / A", "A archer attack=1; 1 late=rally")
        .open()
        .hp('b', 41)
        .attack('A', 'b')
        .attack('A', 'b')
        .attack('A', 'b')
        .check("hit hp, spell", "hit A b 40; hit A b 39; spell 1 rally -; hit A b 38");
}

#[test]
fn a_wound_to_an_enemy_fires_nothing() {
    scene("b / . / A", "A archer attack=70; 0 mid=rally")
        .open()
        .attack('A', 'b')
        .check("hit hp, spell", "hit A b 30");
}

#[test]
fn the_side_just_hurt_casts_first() {
    scene("b c / A D", "A attack=40; b hp=10 +blast=35; 0 mid=rally; 1 mid=veil")
        .open()
        .attack('A', 'b')
        .check("spell", "spell 0 rally -; spell 1 veil -");
}

#[test]
fn rally_restores_thirty_resolve() {
    scene("b / A", "0 early=rally")
        .broken('A')
        .open()
        .check("resolve, rally", "resolve A spell 30 30; rally A 30");
}

#[test]
fn a_spell_finds_the_densest_and_strongest_and_weakest_enemy() {
    for (aim, hurt) in [("densest", 'c'), ("strongest", 'e'), ("weakest", 'f')] {
        aimed(
            "b c d . e . f / . / A",
            "e cost=8; f hp=50",
            &format!("aim = '{aim}_enemy', impact = {{ damage = 10 }}"),
        )
        .open()
        .check("damage damage", &format!("damage {hurt} 10"));
    }
}

#[test]
fn a_spell_finds_the_strongest_and_weakest_ally() {
    for (aim, healed) in [("strongest", 'A'), ("weakest", 'C')] {
        aimed(
            "z / A B C",
            "A cost=8; B hp=50",
            &format!("aim = '{aim}_ally', impact = {{ heal = 10 }}"),
        )
        .hp('A', 80)
        .hp('B', 30)
        .hp('C', 40)
        .open()
        .check("heal healed", &format!("heal {healed} 10"));
    }
}

#[test]
fn a_spell_with_a_radius_reaches_only_one_side() {
    aimed(
        "b c . d / A",
        "b cost=8 armour=9",
        "aim = 'strongest_enemy', radius = 2, impact = { damage = 10 }",
    )
    .open()
    .check("damage damage", "damage c 10; damage b 10");
}
