//! Tests of the unit AI. Most show a behaviour, and then the same board without the behaviour's
//! cause.

use crate::battle::scenarios::{Scene, scene, scene_with};
use crate::content::Contagion;

const OWN: &str = r#"
[skills]
test_bolt = { target = "enemy", cooldown = 2, impact = { damage = 150 } }
test_blast = { target = "enemy", radius = 1, cooldown = 4, impact = { damage = 100 } }
test_spark = { target = "enemy", cooldown = 2, impact = { damage = 50, infect = "fire" } }
test_stun = { target = "enemy", cooldown = 2, impact = { status = "stunned", turns = 1 } }
test_heal = { target = "ally", range = 2, cooldown = 1, impact = { heal = 100 } }
test_cheer = { target = "ally", cooldown = 2, impact = { status = "empowered", turns = 2 } }
[auras]
test_fumes = { effect = "harm", value = 5, radius = 2 }
test_ground = { effect = "no_crumble", radius = 1, only = "undead" }
"#;

fn own(drawing: &str, legend: &str) -> Scene {
    scene_with(drawing, legend, OWN)
}

/// Plays A's turn, and checks whom it strikes.
#[track_caller]
fn strikes(scene: &mut Scene, target: char) {
    scene.turn('A').check("hit=attack strike", &format!("hit A {target} attack"));
}

#[test]
fn the_nearest_comes_first_then_the_lowest_hp_then_a_draw() {
    strikes(scene("b . . / . . c / . . . / . . A", "A mage").hp('b', 5), 'c');
    let level = || scene("b . c / . . . / . A .", "A mage");
    strikes(level().hp('b', 50), 'b');
    strikes(level().hp('c', 50), 'c');
    strikes(level().draws("target", &[0]), 'c');
    strikes(level().draws("target", &[1]), 'b');
}

#[test]
fn an_engaged_unit_fights_the_enemy_in_front_and_keeps_to_its_foe() {
    strikes(scene(". b / c A", "").hp('c', 5), 'b');
    let mut pair = scene("b . c / . A .", "");
    strikes(pair.hp('b', 90), 'b');
    strikes(pair.hp('c', 5), 'b');
}

#[test]
fn aura_carriers_and_sources_of_contagion_are_hunted() {
    let board = "b . / . c / . . / . A";
    strikes(&mut own(board, "A mage"), 'c');
    strikes(own(board, "A mage; b auras=test_ground").hp('b', 99), 'b');
    strikes(&mut own(". b / . c / . . / . A", "A mage; b contagious contagion=poison"), 'b');
}

#[test]
fn shredded_armour_draws_weapons_and_not_spells() {
    let shredded = |legend| {
        let mut scene = scene(". b / . c / . . / . A", legend);
        scene.set('b', |unit| unit.shred = 3);
        scene
    };
    strikes(&mut shredded("A archer; bc armour=10"), 'b');
    strikes(&mut shredded("A mage; bc armour=10"), 'c');
}

#[test]
fn many_hits_go_against_heavy_armour() {
    let board = "b . c / . . . / . A .";
    strikes(scene(board, "A archer; b armour=8").hp('c', 50), 'c');
    scene(board, "A archer hits=2; b armour=8")
        .hp('c', 50)
        .turn('A')
        .check("hit=attack strike", "hit A b attack; hit A b attack");
}

#[test]
fn ammunition_goes_to_the_target_of_most_worth() {
    let board = ". b / . c / . . / . A";
    strikes(&mut scene(board, "A archer; b cost=8; c cost=3"), 'b');
    strikes(&mut scene(board, "A mage; b cost=8; c cost=3"), 'c');
}

#[test]
fn the_last_shot_is_not_spent_on_fodder() {
    let last = |drawing, legend| {
        let mut scene = scene(drawing, legend);
        scene.set('A', |unit| unit.ammo = 1).turn('A');
        scene
    };
    let far = "b /./././ c /./././ A";
    last(far, "A archer; c cost=3").check("hit, rest, ammo", "rest A; ammo A 1 2");
    last(far, "A archer; bc cost=3").check("hit strike, rest", "hit A c attack");
    last("b /././././ c /././ A /.", "A archer; c cost=3").check("hit, rest, step", "step A 1 1");
}

#[test]
fn a_shooter_without_ammunition_closes_to_melee() {
    let mut scene = scene("b / . / . / A", "A archer");
    scene.set('A', |unit| unit.ammo = 0).turn('A');
    scene.check("step, hit=attack base", "step A 0 1; step A 0 2; hit A b 10");
}

#[test]
fn direct_fire_finds_a_line_and_uses_one_that_opens() {
    let mut blocked = scene("b . / . . / B . / A .", "A gunner");
    blocked.turn('A').check(
        "sight_blocked, step, hit strike",
        "sight_blocked A b B; step A 1 0; hit A b attack",
    );
    let mut opened = scene("b / . / c / . / A", "A gunner attack=99; b cost=10; c hp=50");
    strikes(&mut opened, 'c');
    strikes(&mut opened, 'b');
}

#[test]
fn a_fast_unit_takes_a_corridor_to_an_unguarded_shooter() {
    let board = ". . b / . . . / . . . / c . . / . . . / . . A";
    strikes(scene(board, "b mage").end_vigilance('b'), 'b');
    strikes(scene(board, "A speed=2; b mage").end_vigilance('b'), 'c');
    let far = ". . . b / . / . / . / c / . . . A";
    let mut dive = scene(far, "A speed=3; b mage");
    dive.end_vigilance('b').turn('A').check("step, hit", "step A 3 1; step A 3 2; step A 3 3");
}

#[test]
fn melee_goes_round_to_a_flank_when_it_can() {
    let mut scene = scene(". . . / A . . / . . . / . . b", "");
    scene.face('b', 'S').turn('A').check("flank", "flank A b rear");
}

#[test]
fn an_engaged_shooter_disengages_if_it_can_and_else_strikes_weakly() {
    let shown = "disengage, opportunity_attack, step, hit=attack base";
    scene("b / A / .", "A archer")
        .turn('A')
        .check(shown, "disengage A shooter; opportunity_attack b A; step A 0 0");
    scene("b / A", "A mage").turn('A').check(shown, "hit A b 10");
}

#[test]
fn a_stalker_breaks_off_for_better_prey_seven_times_in_ten() {
    let play = |legend, draw| {
        let mut scene = scene("b . . . / A . . c / . . . .", legend);
        scene.draws("disengage", &[draw]).turn('A');
        scene
    };
    play("A stalker; c mage", 69).check("disengage", "disengage A prey");
    play("A stalker; c mage", 70).check("disengage", "");
    play("A stalker", 0).check("disengage", "");
    play("c mage", 0).check("disengage", "");
}

#[test]
fn a_blocker_makes_way_for_a_stronger_ally_three_times_in_ten() {
    let play = |legend, draw| {
        let mut scene = scene("b . . / . A . / . B .", legend);
        scene.draws("disengage", &[draw]).turn('A');
        scene
    };
    play("B cost=8", 29).check("disengage", "disengage A blocking");
    play("B cost=8", 30).check("disengage", "");
    play("B cost=4", 0).check("disengage", "");
}

#[test]
fn cavalry_disengages_to_open_a_lane() {
    let mut scene = scene("b . . . . / A . . . . / . . . . c", "A cavalry");
    scene.draws("disengage", &[0]).turn('A').check("disengage", "disengage A charge");
    scene.turn('A').check("charge", "charge A c 3 60");
}

#[test]
fn a_unit_leaves_defiled_ground_once() {
    let mut scene = own("b / A / .", "b body=undead auras=test_ground");
    scene.turn('A').check("disengage", "disengage A defiled_ground");
    scene.walk('A', "N").turn('A').check("disengage", "");
}

#[test]
fn a_shredded_and_wounded_tank_gives_way_to_a_fresh_one() {
    let play = |shred, hp| {
        let mut scene = scene("b . / A . / . B", "A armour=10");
        scene.set('A', |unit| unit.shred = shred).hp('A', hp).turn('A');
        scene
    };
    play(4, 49).check("disengage", "disengage A rotation");
    play(3, 49).check("disengage", "");
    play(4, 50).check("disengage", "");
}

#[test]
fn a_charger_takes_the_longest_clean_lane() {
    scene("b /././././ A . . c", "A cavalry").turn('A').check("charge", "charge A b 4 80");
    // Here `d` controls the way north.
    scene("b /./././ . d / A . . . c", "A cavalry skirmisher").turn('A').check("charge=b", "");
    scene("b /./././ B / A . . c", "A cavalry").turn('A').check("charge", "charge A c 2 40");
}

#[test]
fn vigilant_spears_are_avoided_by_all_but_fodder() {
    let board = "b /././ A . . . . c";
    scene(board, "A cavalry; b spear_wall").turn('A').check("intercept, charge", "charge A c 4 80");
    strikes(&mut scene(board, "b spear_wall"), 'c');
    strikes(scene(board, "b spear_wall").end_vigilance('b'), 'b');
    scene(board, "A cost=3; b spear_wall").turn('A').check("intercept", "intercept b A true 100");
}

#[test]
fn spears_brace_for_a_charge_and_not_for_ever() {
    let board = "b /./././././ A";
    scene(board, "A spear_wall speed=1; b cavalry").turn('A').check("step", "");
    scene(board, "A spear_wall speed=1").turn('A').check("step", "step A 0 1");
    let mut lull = scene(board, "A spear_wall speed=1; b cavalry");
    lull.next_round().next_round().next_round().turn('A').check("step", "step A 0 1");
}

#[test]
fn a_hostile_aura_is_kept_out_of() {
    // The aura of `b` reaches the cell that a mage would otherwise shoot from.
    let board = "b / . / A / .";
    own(board, "A mage").turn('A').check("step", "");
    own(board, "A mage; b auras=test_fumes")
        .turn('A')
        .check("step, hit strike", "step A 1 1; hit A b attack");
    own(board, "A mage aura_immune; b auras=test_fumes").turn('A').check("step", "");
}

#[test]
fn a_shooter_holds_overwatch_for_an_enemy_that_is_coming() {
    let board = "b /./././././ A";
    scene(board, "A archer speed=1").turn('A').turn('b').check("overwatch", "overwatch A b");
    scene(board, "A archer speed=1; b speed=1").turn('A').check("step", "step A 0 1");
}

#[test]
fn overwatch_waits_for_a_better_target() {
    let board = "b c /././././ A";
    let walk = |legend, ammo| {
        let mut scene = scene(board, legend);
        scene.set('A', |unit| unit.ammo = ammo).walk('b', "SS");
        scene
    };
    walk("A archer; b cost=3", 3).check("overwatch", "overwatch A b");
    walk("A archer; b cost=3", 2).check("overwatch", "");
    walk("A archer; b cost=4; c cost=8", 6).walk('c', "SSS").check("overwatch", "overwatch A c");
}

#[test]
fn fodder_goes_first_to_draw_overwatch() {
    let board = "b /././././ A B";
    scene(board, "A speed=2; B cost=3; b archer").turn('A').check("step", "");
    scene(board, "A speed=2; b archer").turn('A').check("overwatch", "overwatch b A");
}

#[test]
fn contagion_and_areas_are_aimed_at_dense_ranks() {
    let board = "c d e / . . . / b . . / . . . / . A .";
    own(board, "A mage skills=test_spark").turn('A').check("infect", "infect d fire 3");
    own(board, "A mage skills=test_blast").turn('A').check("skill", "skill A test_blast 1 4");
    let bearer = ". . c d / . . . . / . . . . / . . A . . b";
    strikes(scene(bearer, "").hp('b', 99), 'b');
    strikes(&mut scene(bearer, "A death_spread contagion=plague"), 'c');
}

#[test]
fn a_unit_steps_away_from_a_contagion_and_a_purifier_toward_it() {
    let mut wary = scene("b . / . . / . . / A B", "A mage");
    wary.infect('B', Contagion::Plague).turn('A').check("step", "step A 0 1");
    let mut purifier = scene("b /./././././././ A . . B", "A mage auras=purifier");
    purifier.infect('B', Contagion::Plague).turn('A').check("step", "step A 1 0; step A 2 0");
}

#[test]
fn a_mage_casts_its_ultimate_then_its_power_spell_then_its_basic_one() {
    let mut scene = own("b / . / A", "A mage skills=test_bolt,test_blast attack=5; b hp=250");
    scene.turn('A').turn('A').turn('A').turn('A').turn('A');
    scene.check(
        "skill name, hit=attack strike",
        "skill A test_blast; skill A test_bolt; hit A b attack; skill A test_bolt; skill A test_blast",
    );
}

#[test]
fn a_support_goes_to_the_worst_wounded_and_counts_shred() {
    let board = "b /./././././././ B . . A . . C";
    let tend = |shred| {
        let mut scene = own(board, "A mage skills=test_heal; BC armour=10");
        scene.hp('B', 60).hp('C', 50).set('B', |unit| unit.shred = shred).turn('A');
        scene
    };
    tend(0).check("step, heal healed", "step A 4 0; heal C 20");
    tend(3).check("step, heal healed", "step A 2 0; heal B 20");
    strikes(own("b / . / A B", "A mage skills=test_heal").hp('B', 70), 'b');
}

#[test]
fn buffs_and_control_go_to_the_unit_of_most_worth_that_lacks_them() {
    own("b / . / A B C", "A mage skills=test_cheer; C cost=8")
        .turn('A')
        .check("status", "status C empowered 2");
    let mut control = own("b c / . . / A B", "AB mage skills=test_stun; c cost=8");
    control.turn('A').turn('B').check("status", "status c stunned 1; status b stunned 1");
}

#[test]
fn a_skill_is_passed_over_where_the_attack_does_more() {
    let board = "b c / . . / A .";
    own(board, "A mage hits=2 skills=test_blast")
        .turn('A')
        .check("skill name", "skill A test_blast");
    own(board, "A mage hits=3 skills=test_blast").turn('A').check("skill", "");
}

#[test]
fn haste_does_not_make_a_stun_endless() {
    let mut scene = own("b / . / A", "A mage skills=test_stun +haste=1");
    scene.turn('A').turn('b').turn('A').check("status", "status b stunned 1");
}

#[test]
fn a_shooter_with_no_way_out_of_a_long_reach_closes_in() {
    let mut scene = scene("b . / . . / A B", "A archer; b long_reach");
    scene.end_vigilance('b').turn('A').check("step, hit=attack base", "step A 0 1; hit A b 10");
}
