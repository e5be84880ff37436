//! One scenario for each thing that a skill can do.

use super::*;
/// A scene in which `A` is a mage with one skill, `B` is an archer, and `c` and `d` are their
/// enemies.
fn skilled(legend: &str, target: &str, impact: &str) -> Scene {
    let toml =
        format!("skills.own = {{ target = '{target}', cooldown = 2, impact = {{ {impact} }} }}");
    scene_with("d / . / c / . / A B", &format!("A mage skills=own; B archer; {legend}"), &toml)
}

#[test]
fn damage_is_a_magic_share_of_attack() {
    skilled("c armour=10", "enemy", "damage = 150")
        .cast('A', 'c')
        .check("hit damage", "hit A c 30");
}

#[test]
fn physical_damage_meets_armour_and_a_dodge_avoids_it_all() {
    skilled("c armour=10 dodge=10", "enemy", "damage = 150, physical = true, infect = 'fire'")
        .draws("dodge", &[0])
        .cast('A', 'c')
        .cast('A', 'c')
        .check("dodge, hit damage, infect", "dodge c A 10; hit A c 20; infect c fire 3");
}

#[test]
fn piercing_ignores_armour() {
    skilled("c armour=10", "enemy", "damage = 150, physical = true, piercing = true")
        .cast('A', 'c')
        .check("hit damage", "hit A c 30");
}

#[test]
fn fear_costs_resolve() {
    skilled("d fearless", "enemy", "fear = 25")
        .cast('A', 'c')
        .cast('A', 'd')
        .check("resolve", "resolve c skill -25 75");
}

#[test]
fn shred_stops_at_the_floor() {
    skilled("c armour=10", "enemy", "shred = 3")
        .cast('A', 'c')
        .cast('A', 'c')
        .check("shred", "shred c 3 7; shred c 1 6");
}

#[test]
fn a_push_stops_at_a_unit() {
    skilled("", "enemy", "push = 3").cast('A', 'c').check("knockback", "knockback c 0 3");
}

#[test]
fn only_reaches_one_body() {
    skilled("d body=undead", "enemy", "only = 'undead', fear = 5")
        .cast('A', 'c')
        .cast('A', 'd')
        .check("resolve change", "resolve d -5");
}

#[test]
fn a_heal_stops_at_full_hp() {
    skilled("", "ally", "heal = 150")
        .hp('B', 60)
        .cast('A', 'B')
        .cast('A', 'B')
        .check("heal", "heal B skill 30 90; heal B skill 10 100");
}

#[test]
fn a_barrier_replaces_a_weaker_one() {
    skilled("B +barrier=5", "ally", "barrier = 100")
        .cast('A', 'B')
        .cast('A', 'B')
        .check("barrier", "barrier B 15 20");
}

#[test]
fn rally_restores_resolve() {
    skilled("", "ally", "rally = 15")
        .resolve('B', 50)
        .cast('A', 'B')
        .check("resolve", "resolve B skill 15 65");
}

#[test]
fn cleanse_cures() {
    skilled("", "ally", "cleanse = true")
        .infect('B', Contagion::Frost)
        .cast('A', 'B')
        .check("cure", "cure B frost skill");
}

#[test]
fn repair_stops_at_full_armour() {
    skilled("B armour=10", "ally", "repair = 3")
        .set('B', |unit| unit.shred = 2)
        .cast('A', 'B')
        .check("repair", "repair B 2 10");
}

#[test]
fn ammo_stops_at_the_load() {
    skilled("", "ally", "ammo = 3")
        .set('B', |unit| unit.ammo = 4)
        .cast('A', 'B')
        .check("ammo", "ammo B 2 6");
}

#[test]
fn hasten_shortens_the_cooldowns_of_others() {
    let mut scene = skilled("B skills=volley", "ally", "hasten = 2");
    scene.cast('B', 'c').cast('A', 'B').cast('A', 'A').check("hasten", "hasten B 2");
    assert_eq!(['A', 'B'].map(|it| scene.unit(it).cooldowns[0]), [2, 1]);
}

#[test]
fn a_status_lasts_for_turns_of_its_target() {
    skilled("", "ally", "status = 'empowered', turns = 2")
        .cast('A', 'B')
        .pass('B')
        .attack('B', 'c')
        .pass('B')
        .attack('B', 'c')
        .check("status, hit damage", "status B empowered 2; hit B c 25; hit B c 20");
}
