//! Shots, rest and cooldowns.

use super::*;
const RANGE: &str = "b / . / . / A";

#[test]
fn the_rosters_carry_the_standard_loads() {
    let scene = scene(
        "z / A B C D E",
        "A unit=archer; B unit=crossbowman; C unit=musketeer; D unit=mortar; E unit=skeleton_archer",
    );
    assert_eq!(['A', 'B', 'C', 'D', 'E'].map(|it| scene.unit(it).ammo), [6, 4, 4, 3, 8]);
}

#[test]
fn a_shot_costs_one_however_many_its_hits() {
    scene(RANGE, "A archer hits=2").attack('A', 'b').check("ammo", "ammo A -1 5");
}

#[test]
fn a_volley_costs_two_and_a_piercing_shot_one() {
    scene(RANGE, "A archer skills=volley").cast('A', 'b').check("ammo", "ammo A -2 4");
    scene(RANGE, "A archer skills=piercing_shot").cast('A', 'b').check("ammo", "ammo A -1 5");
}

#[test]
fn with_none_left_a_shooter_closes_and_strikes_at_half() {
    scene(RANGE, "A archer ammo=1").turn('A').turn('A').check(
        "out_of_ammo, step y, hit=attack damage",
        "hit A b 20; out_of_ammo A; step A 1; step A 2; hit A b 10",
    );
}

#[test]
fn a_rest_restores_one_up_to_the_load() {
    scene(RANGE, "A archer")
        .attack('A', 'b')
        .turn_by('A', Plan::Rest)
        .turn_by('A', Plan::Rest)
        .check("ammo", "ammo A -1 5; ammo A 1 6");
}

#[test]
fn a_wagon_supplies_two_within_one_cell() {
    scene("z / . / A B . C", "AC archer; B auras=supply_line")
        .set('A', |unit| unit.ammo = 0)
        .set('C', |unit| unit.ammo = 0)
        .pass('A')
        .pass('C')
        .check("ammo", "ammo A 2 2");
}

#[test]
fn a_necromancer_turns_resolve_into_shots_for_the_undead() {
    scene("z / . / A B", "A mage skills=soul_transfer; B archer body=undead")
        .set('B', |unit| unit.ammo = 0)
        .cast('A', 'B')
        .check("resolve cause, ammo=B ammo", "resolve A skill; ammo B 3");
}

#[test]
fn a_kill_costs_a_conserving_shooter_nothing() {
    scene("b c / . / A", "A archer conserve_ammo; b hp=20")
        .attack('A', 'b')
        .attack('A', 'c')
        .check("ammo", "ammo A -1 5");
}

#[test]
fn an_endless_quiver_trades_damage_for_shots() {
    let scene = scene("b / A", "Ab unit=skeleton_archer; b tier=3");
    let plain = scene.unit('A');
    let endless = scene.unit('b');
    assert_eq!((endless.ammo, endless.attack), (plain.ammo + 2, plain.attack * 2 * 80 / 100));
}

#[test]
fn a_power_spell_comes_every_second_turn_and_an_ultimate_every_fourth() {
    assert_eq!(casts("skills=arcane_bolt"), [true, false, true, false, true]);
    assert_eq!(casts("skills=thunderstorm"), [true, false, false, false, true]);
}

#[test]
fn haste_takes_a_turn_off_each_cooldown() {
    assert_eq!(casts("skills=thunderstorm +haste=1"), [true, false, false, true, false]);
}

#[test]
fn a_mage_uses_its_basic_spell_during_a_cooldown() {
    scene(RANGE, "A mage attack=5 skills=arcane_bolt")
        .turn('A')
        .turn('A')
        .check("hit strike, ammo", "hit A b skill; hit A b attack");
}

#[test]
fn burnout_casts_during_a_cooldown_for_a_tenth_of_full_hp() {
    scene(RANGE, "A mage hp=80 skills=arcane_bolt burnout").turn('A').turn('A').check(
        "skill name, damage",
        "skill A arcane_bolt; skill A arcane_bolt; damage A burnout 8 72",
    );
}

/// For each of five turns, whether a mage uses its skill.
fn casts(legend: &str) -> [bool; 5] {
    let mut scene = scene(RANGE, &format!("A mage attack=5; A {legend}"));
    [(); 5].map(|()| {
        scene.turn('A').battle.sink.drain(..).any(|it| matches!(it, Effect::Skill { .. }))
    })
}
