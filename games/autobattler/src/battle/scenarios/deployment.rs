//! Tiers, factions, passives and synergies.

use super::*;
const STATS: &str = "deploy=A hp attack armour";

/// Checks the synergies of a team with these roles. `expected` is the resulting HP, attack, armour,
/// speed, initiative and dodge of a unit that starts with 100, 20, 10, 4, 10 and 10.
#[track_caller]
fn check_synergy(roles: &str, names: &str, expected: [i32; 6]) {
    let units = || "ABCD".chars().zip(roles.split(' '));
    let row: String = units().map(|(letter, _)| letter).collect();
    let legend: String = units().map(|(letter, role)| format!("{letter} role={role};")).collect();
    let mut scene =
        scene(&format!("z / {row}"), &format!("{legend} A armour=10 initiative=10 dodge=10"));
    let unit = scene.check("synergy name", names).unit('A');
    assert_eq!(
        [unit.hp, unit.attack, unit.armour, unit.speed, unit.initiative, unit.dodge],
        expected
    );
}

#[test]
fn tiers_scale_hp_and_attack_and_armour() {
    scene("z . . / A B C", "ABC hp=55 attack=15 armour=3; B tier=2; C tier=3").check(
        "deploy hp attack armour",
        "deploy A 55 15 3; deploy B 82 22 4; deploy C 110 30 6; deploy z 100 20 0",
    );
}

#[test]
fn only_the_third_tier_has_the_ability() {
    let scene = scene("z . / A B", "AB unit=greatswords; A tier=2; B tier=3");
    assert_eq!(['A', 'B'].map(|it| scene.unit(it).has(Tag::UnbreakableSquare)), [false, true]);
}

#[test]
fn order_has_a_tenth_more_hp() {
    scene("z / A", "0 faction=order; A hp=55").check(STATS, "deploy A 60 20 0");
}

#[test]
fn chaos_has_fifteen_percent_more_attack() {
    scene("z / A", "0 faction=chaos; A attack=25").check(STATS, "deploy A 100 28 0");
}

#[test]
fn nature_regains_a_tenth_of_missing_hp() {
    scene("z / A", "0 faction=nature").hp('A', 45).pass('A').check("heal", "heal A regen 5 50");
}

#[test]
fn shadow_adds_twenty_points_of_dodge_up_to_fifty() {
    let scene = scene("z . / A B", "0 faction=shadow; A dodge=5; B dodge=40");
    assert_eq!(['A', 'B', 'z'].map(|it| scene.unit(it).dodge), [25, 50, 0]);
}

#[test]
fn arcane_strengthens_only_magic() {
    scene("z . / . . / A B", "0 faction=arcane; A mage; B archer")
        .attack('A', 'z')
        .attack('B', 'z')
        .check("hit damage", "hit A z 23; hit B z 20");
}

#[test]
fn machine_armour_rounds_half_up() {
    scene("z / A", "0 faction=machine; A armour=10").check(STATS, "deploy A 100 20 12");
    scene("z / A", "0 faction=machine; A armour=3").check(STATS, "deploy A 100 20 3");
}

#[test]
fn a_passive_reaches_every_unit_of_its_side() {
    let scene = scene("z . / A B", "0 leader=high_cleric");
    assert_eq!(['A', 'B', 'z'].map(|it| scene.unit(it).has(Tag::CurseImmune)), [true, true, false]);
}

#[test]
fn two_tanks_add_hp() {
    check_synergy("tank tank", "synergy front_line", [110, 20, 10, 4, 10, 10]);
}

#[test]
fn three_tanks_add_armour_too() {
    check_synergy(
        "tank tank tank",
        "synergy front_line; synergy iron_wall",
        [110, 20, 12, 4, 10, 10],
    );
}

#[test]
fn two_mages_add_attack() {
    check_synergy("mage mage", "synergy coven", [100, 23, 10, 4, 10, 10]);
}

#[test]
fn three_mages_add_more_unless_there_is_a_tank() {
    check_synergy(
        "mage mage mage",
        "synergy coven; synergy glass_cannon",
        [100, 28, 10, 4, 10, 10],
    );
    check_synergy("mage mage mage tank", "synergy coven", [100, 23, 10, 4, 10, 10]);
}

#[test]
fn two_melee_add_a_share_of_dodge() {
    check_synergy("melee melee", "synergy sword_dance", [100, 20, 10, 4, 10, 12]);
}

#[test]
fn two_ranged_add_attack_and_speed() {
    check_synergy("ranged ranged", "synergy crossfire", [100, 22, 10, 5, 10, 10]);
}

#[test]
fn two_supports_add_hp() {
    check_synergy("support support", "synergy field_hospital", [115, 20, 10, 4, 10, 10]);
}

#[test]
fn tank_and_melee_and_support_add_to_everything_rounded_up() {
    check_synergy("tank melee support", "synergy combined_arms", [105, 21, 11, 5, 11, 11]);
}

#[test]
fn mage_and_control_add_attack_and_initiative() {
    check_synergy("mage control", "synergy spellweave", [100, 22, 10, 4, 11, 10]);
}

#[test]
fn ranged_and_melee_add_initiative() {
    check_synergy("ranged melee", "synergy skirmish_line", [100, 20, 10, 4, 12, 10]);
}
