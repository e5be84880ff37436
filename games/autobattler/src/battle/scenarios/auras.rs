//! Static, pulsing and relic auras.

use super::*;

#[test]
fn range_is_manhattan() {
    scene("B . . / . C D / z . A", "z auras=terror")
        .pass('A')
        .pass('B')
        .pass('C')
        .pass('D')
        .check("resolve", "resolve A aura -10 90; resolve B aura -10 90; resolve C aura -10 90");
}

#[test]
fn holy_light_takes_dodge_only_from_ghosts() {
    scene("b / . / A", "A archer auras=holy_light; b dodge=50 ethereal")
        .draws("dodge", &[0])
        .attack('A', 'b')
        .check("hit damage, dodge", "hit A b 20");
    scene("b / . / A", "A archer auras=holy_light; b dodge=50")
        .draws("dodge", &[0])
        .attack('A', 'b')
        .check("dodge", "dodge b A 50");
}

#[test]
fn storm_front_makes_half_of_the_shots_miss() {
    scene("b / . / . / A", "A archer; b auras=storm_front")
        .draws("storm", &[49, 50])
        .attack('A', 'b')
        .attack('A', 'b')
        .check("miss, hit damage", "miss A b 50; hit A b 20");
}

#[test]
fn only_a_storm_with_magic_spoils_magic_from_afar() {
    let toml = "auras.gale = { effect = 'storm', value = 50, radius = 2, magic = true }";
    for (drawing, legend, expected) in [
        ("b / . / . / A", "A mage; b auras=gale", "miss A b 50; hit A b 20"),
        ("b / . / . / A", "A mage; b auras=storm_front", "hit A b 20; hit A b 20"),
        ("b / . / . / A", "A mage aura_immune; b auras=gale", "hit A b 20; hit A b 20"),
        ("b / A", "A magic; b mage auras=gale", "hit A b 20; hit A b 20"),
    ] {
        scene_with(drawing, legend, toml)
            .draws("storm", &[49, 50])
            .attack('A', 'b')
            .attack('A', 'b')
            .check("miss, hit damage", expected);
    }
    scene_with("b / . / . / A", "A mage skills=firebolt; b auras=gale", toml)
        .draws("storm", &[49])
        .cast('A', 'b')
        .check("miss, hit, infect", "miss A b 50");
}

#[test]
fn recovery_auras_add_to_recovery_and_only_the_highest_counts() {
    for (auras, change) in [
        ("rally_banner", 17),
        ("steadying_presence", 20),
        ("rally_banner,steadying_presence", 20),
        ("dark_will", 12),
    ] {
        scene("z / A . B", &format!("B auras={auras}"))
            .resolve('A', 50)
            .pass('A')
            .check("resolve change", &format!("resolve A {change}"));
    }
}

#[test]
fn a_banner_rallies_a_retreating_unit_sooner() {
    scene("z / . / A B", "B auras=rally_banner")
        .broken('A')
        .pass('A')
        .pass('A')
        .check("rally", "rally A 27");
}

#[test]
fn sigmars_shield_and_fearlessness_stop_fear() {
    for legend in ["B auras=sigmars_shield", "A fearless"] {
        scene("z / A B", &format!("z auras=terror +dread=7; {legend}"))
            .pass('A')
            .attack('z', 'A')
            .check("resolve=A", "resolve A hit -20 80");
    }
}

#[test]
fn defiled_ground_stops_crumbling_damage() {
    scene("z / A B . C", "AC body=undead; B auras=defiled_ground")
        .broken('A')
        .broken('C')
        .pass('A')
        .pass('C')
        .check("damage damage", "damage C 15");
}

#[test]
fn icy_grave_takes_ten_initiative() {
    for (initiative, order) in [(14, "turn b; turn A"), (16, "turn A; turn b")] {
        scene("b / A", &format!("A initiative={initiative}; b auras=icy_grave"))
            .round()
            .check("turn", order);
    }
}

#[test]
fn the_reliquary_harms_within_three_and_stays_for_three_rounds() {
    let mut scene = scene("b . . . . . . z / . / . / A", "A archer; b hp=20 auras=reliquary");
    scene
        .pass('A')
        .attack('A', 'b')
        .check("damage, relic", "damage A aura 5 95; relic b reliquary 3");
    for expected in ["damage A 5", "damage A 5", "damage A 5", ""] {
        scene.next_round().pass('A').check("damage damage", expected);
    }
}

#[test]
fn other_relics_stay_for_two_rounds() {
    let mut scene = scene("z / . / A B", "z archer; B hp=20 auras=sacred_grove");
    scene.hp('A', 50).attack('z', 'B');
    for expected in ["heal A 3", "heal A 3", ""] {
        scene.next_round().pass('A').check("heal healed", expected);
    }
}

#[test]
fn a_plain_aura_ends_with_its_carrier() {
    scene("b . . . z / . / A", "A archer; b hp=20 auras=terror")
        .attack('A', 'b')
        .pass('A')
        .check("relic, aura, resolve", "");
}

#[test]
fn different_auras_stack_and_two_alike_do_not() {
    scene("b c / A", "bc auras=terror,reliquary")
        .pass('A')
        .check("resolve change, damage damage", "resolve A -10; damage A 5");
}

#[test]
fn opposed_auras_cancel_where_both_reach() {
    scene("A B C . z", "AC body=undead; B auras=dark_will; z auras=holy_light")
        .broken('A')
        .broken('C')
        .pass('A')
        .pass('C')
        .check("resolve change", "resolve A 8");
    scene("B . A . z", "A ethereal dodge=50; B auras=dark_will; z archer auras=holy_light")
        .draws("dodge", &[0])
        .attack('z', 'A')
        .check("dodge", "dodge A z 50");
}

#[test]
fn leaving_an_aura_ends_it_at_once() {
    scene("z / . / A B", "A archer; B auras=bloodlust")
        .attack('A', 'z')
        .walk('B', "E")
        .attack('A', 'z')
        .check("hit damage", "hit A z 23; hit A z 20");
}

#[test]
fn the_aura_immune_ignore_only_enemy_auras() {
    scene("z / A B", "A aura_immune; B auras=rally_banner; z auras=terror")
        .pass('A')
        .check("aura name, resolve", "aura A B rally_banner");
}

#[test]
fn an_amplifier_adds_one_to_the_range() {
    for (legend, expected) in [("c aura_amplifier", "resolve A -10"), ("", "")] {
        scene("A . . b c", &format!("b auras=terror; {legend}"))
            .pass('A')
            .check("resolve change", expected);
    }
}

#[test]
fn guard_adds_armour_and_enfeeble_takes_attack() {
    let toml = "auras.wall = { effect = 'guard', value = 3, radius = 1 }
auras.fog = { effect = 'enfeeble', value = 25, radius = 2 }";
    scene_with("b / . / A", "A archer; b auras=wall,fog", toml)
        .attack('A', 'b')
        .check("hit base damage", "hit A b 15 12");
}
