//! One scenario for each perk. The faction perks are tested with deployment.

use super::*;
const SHOT: &str = "b / . / A";

#[track_caller]
fn check_shot(legend: &str, shown: &str, expected: &str) {
    scene(SHOT, &format!("A archer; {legend}")).attack('A', 'b').check(shown, expected);
}

#[test]
fn hp_and_attack_and_armour_are_percentages_and_plating_is_points() {
    scene(SHOT, "A armour=10 +hp=20 +attack=-25 +armour=30 +plating=2")
        .check("deploy=A hp attack armour", "deploy A 120 15 15");
}

#[test]
fn the_other_stats_gain_points() {
    let scene = scene(SHOT, "A archer +speed=1 +initiative=2 +dodge=3 +range=1 +hits=1 +ammo=2");
    let unit = scene.unit('A');
    assert_eq!(
        [unit.speed, unit.initiative, unit.dodge, unit.range.into(), unit.hits.into(), unit.ammo],
        [5, 7, 3, 5, 2, 8]
    );
}

#[test]
fn riposte_strengthens_only_ripostes() {
    scene("b / A", "Ab +riposte=25").attack('A', 'b').check("hit damage", "hit A b 20; hit b A 25");
}

#[test]
fn reaction_strengthens_intercepts_and_opportunity_attacks_and_overwatch() {
    scene(SHOT, "Ab +reaction=50; b spear_wall")
        .rush('A', "N", 'b')
        .check("hit damage", "hit b A 30; hit A b 20; hit b A 20")
        .walk('A', "S")
        .check("hit damage", "hit b A 30");
    scene("b / . / . / A", "b archer +reaction=50")
        .walk('A', "N")
        .check("hit damage", "hit b A 30");
}

#[test]
fn momentum_adds_to_each_cell() {
    scene("b / . / . / A", "A cavalry +momentum=5")
        .rush('A', "NN", 'b')
        .check("hit=attack damage", "hit A b 30");
}

#[test]
fn backstab_needs_the_flank_or_rear() {
    check_shot("A +backstab=50", "hit damage", "hit A b 20");
    scene("A b", "A +backstab=50").attack('A', 'b').check("hit damage", "hit A b 30");
}

#[test]
fn execute_needs_a_target_below_four_tenths() {
    scene(SHOT, "A archer +execute=50")
        .hp('b', 40)
        .attack('A', 'b')
        .attack('A', 'b')
        .check("hit damage", "hit A b 20; hit A b 30");
}

#[test]
fn slayer_needs_a_heavy_target() {
    check_shot("A +slayer=50", "hit damage", "hit A b 20");
    check_shot("A +slayer=50; b size=heavy", "hit damage", "hit A b 30");
}

#[test]
fn anti_cavalry_needs_cavalry() {
    check_shot("A +anti_cavalry=50; b charger", "hit damage", "hit A b 20");
    check_shot("A +anti_cavalry=50; b cavalry", "hit damage", "hit A b 30");
}

#[test]
fn fury_needs_the_striker_below_half() {
    scene(SHOT, "A archer +fury=50")
        .hp('A', 50)
        .attack('A', 'b')
        .hp('A', 49)
        .attack('A', 'b')
        .check("hit damage", "hit A b 20; hit A b 30");
}

#[test]
fn pierce_ignores_points_of_armour() {
    check_shot("A +pierce=3; b armour=5", "hit damage", "hit A b 18");
    check_shot("A +pierce=3; b armour=1", "hit damage", "hit A b 20");
}

#[test]
fn shred_adds_stacks() {
    check_shot("A +shred=2; b armour=10", "shred", "shred b 3 7");
}

#[test]
fn dread_adds_resolve_damage() {
    check_shot("A +dread=7", "hit damage shock", "hit A b 20 27");
}

#[test]
fn cleave_reaches_enemies_a_step_from_the_target() {
    scene(". d / b c / . / A", "A archer +cleave=50")
        .attack('A', 'b')
        .check("damage", "damage c cleave 10 90");
}

#[test]
fn lifesteal_heals_by_the_damage() {
    scene(SHOT, "A archer +lifesteal=50; b armour=4")
        .hp('A', 50)
        .attack('A', 'b')
        .check("heal", "heal A lifesteal 8 58");
}

#[test]
fn feast_heals_on_a_kill() {
    scene(SHOT, "A archer +feast=30; b hp=40")
        .hp('A', 50)
        .attack('A', 'b')
        .attack('A', 'b')
        .check("heal", "heal A feast 30 80");
}

#[test]
fn a_ward_lessens_only_magic() {
    check_shot("b +ward=25", "hit damage", "hit A b 20");
    scene(SHOT, "A mage; b +ward=25").attack('A', 'b').check("hit damage", "hit A b 15");
}

#[test]
fn thorns_answer_a_melee_attack_once() {
    check_shot("b +thorns=6", "damage", "");
    scene("b / A", "A hits=2 armour=9; b +thorns=6")
        .attack('A', 'b')
        .check("damage", "damage A thorns 6 94");
}

#[test]
fn courage_adds_to_recovery() {
    scene(SHOT, "A +courage=3").resolve('A', 50).pass('A').check("resolve change", "resolve A 15");
}

#[test]
fn a_barrier_goes_before_hp() {
    check_shot(
        "A hits=2; b +barrier=25",
        "barrier, hit hp",
        "barrier b -20 5; hit A b 100; barrier b -5 0; hit A b 85",
    );
}

#[test]
fn a_unit_revives_once() {
    check_shot("A hits=2; b hp=20 +revive=50", "revive, death", "revive b 10; death b");
}

#[test]
fn a_blast_hurts_enemies_in_contact() {
    scene("b c / A B C", "b hp=20 +blast=9")
        .attack('A', 'b')
        .check("damage", "damage A blast 9 91; damage B blast 9 91");
}

#[test]
fn healing_strengthens_a_heal() {
    let toml = "skills.own = { target = 'ally', cooldown = 1, impact = { heal = 100 } }";
    scene_with(SHOT, "A skills=own +healing=50", toml)
        .hp('A', 10)
        .cast('A', 'A')
        .check("heal healed", "heal A 30");
}
