//! The five contagions: their harm, their spread and their cures.

use super::*;
use crate::content::Contagion::*;

const SPREAD: &str = "contagion_spread contagion";

/// Gives `A` a contagion, forces the lowest draw for its spread to `B`, and checks the effects.
#[track_caller]
fn check_spread(legend: &str, kind: Contagion, expected: &str) {
    scene("A B C . . z", legend)
        .set('A', |unit| unit.infections[kind as usize] = 2)
        .draws("spread", &[0])
        .pass('A')
        .check(SPREAD, expected);
}

#[test]
fn each_has_its_damage_and_its_length() {
    for (kind, damage, turns) in
        [(Fire, 8, 3), (Poison, 5, 5), (Curse, 0, 4), (Frost, 3, 3), (Plague, 10, 2)]
    {
        let mut scene = scene("A . z", "");
        scene.infect('A', kind);
        for _ in 0..turns {
            assert!(scene.unit('A').carries(kind));
            scene.pass('A');
        }
        assert_eq!(
            (scene.unit('A').hp, scene.unit('A').carries(kind)),
            (100 - damage * turns, false)
        );
    }
}

#[test]
fn each_has_its_chance_and_each_neighbour_draws_alone() {
    for (kind, chance) in [(Fire, 50), (Poison, 30), (Curse, 40), (Frost, 25), (Plague, 60)] {
        scene("B A C . z", "")
            .infect('A', kind)
            .draws("spread", &[chance, chance - 1])
            .pass('A')
            .check("contagion_spread chance", &format!("contagion_spread C A {chance}"));
    }
}

#[test]
fn it_spreads_to_four_neighbours_of_either_side_and_no_diagonal() {
    scene("f z g / C A D / E B F", "")
        .infect('A', Plague)
        .draws("spread", &[0; 8])
        .pass('A')
        .check(
            SPREAD,
            "contagion_spread B A plague; contagion_spread C A plague
contagion_spread D A plague; contagion_spread z A plague",
        );
}

#[test]
fn catching_it_again_renews_and_does_not_stack() {
    scene("A . z", "")
        .infect('A', Plague)
        .pass('A')
        .infect('A', Plague)
        .pass('A')
        .pass('A')
        .pass('A')
        .check("damage hp", "damage A 90; damage A 80; damage A 70");
}

#[test]
fn fire_runs_down_a_line() {
    scene("A B C . z", "").infect('A', Fire).draws("spread", &[0, 99, 0]).pass('A').pass('B').pass('C').check("contagion_spread contagion, damage damage", "contagion_spread B A fire; damage A 8; contagion_spread C B fire; damage B 8; damage C 8");
}

#[test]
fn a_curse_takes_a_fifth_of_attack_and_ten_of_the_most_resolve() {
    scene("z / . / A", "A archer")
        .infect('A', Curse)
        .turn('A')
        .check("hit damage, resolve=A", "hit A z 16");
    assert_eq!(scene("z / A", "").infect('A', Curse).pass('A').unit('A').resolve, 90);
}

#[test]
fn frost_takes_one_speed() {
    scene("A . . . . . . z", "")
        .infect('A', Frost)
        .walk('A', "EEEE")
        .check("step x", "step A 1; step A 2; step A 3");
}

#[test]
fn fire_and_poison_cost_five_resolve_and_the_sight_of_fire_three() {
    scene(". B / A . C . z", "")
        .infect('A', Fire)
        .pass('A')
        .check("resolve", "resolve B ally_burning -3 97; resolve A contagion -5 95");
    scene("A B . z", "")
        .infect('A', Poison)
        .pass('A')
        .check("resolve", "resolve A contagion -5 95");
    scene("A B . z", "").infect('A', Plague).pass('A').check("resolve", "");
}

#[test]
fn fire_spreads_ten_points_more_easily_in_the_ranks_of_order() {
    scene("A B . z", "0 faction=order")
        .infect('A', Fire)
        .draws("spread", &[59])
        .pass('A')
        .check("contagion_spread chance", "contagion_spread B A 60");
}

#[test]
fn the_immune_do_not_catch_it() {
    for (legend, kind) in [
        ("B fire_immune", Fire),
        ("B poison_immune", Poison),
        ("B body=undead", Poison),
        ("B body=construct", Poison),
        ("B curse_immune", Curse),
    ] {
        check_spread(legend, kind, "");
        check_spread(legend, Frost, "contagion_spread B A frost");
    }
}

#[test]
fn a_purifier_stops_catching_and_spreading() {
    check_spread("C auras=purifier", Fire, "");
    scene("B A C . . z", "B auras=purifier")
        .set('A', |unit| unit.infections[Fire as usize] = 2)
        .draws("spread", &[0, 0])
        .pass('A')
        .check(SPREAD, "");
    scene("z / A B", "B auras=purifier; z contagious contagion=poison")
        .attack('z', 'A')
        .check("infect", "");
}

#[test]
fn holy_ground_stops_only_spreading() {
    check_spread("C auras=holy_ground", Fire, "");
    scene("z / A", "A auras=holy_ground; z contagious contagion=poison")
        .attack('z', 'A')
        .check("infect", "infect A poison 5");
}

#[test]
fn a_charge_delivers_it() {
    scene("z / . / . / A", "A cavalry contagious contagion=plague")
        .rush('A', "NN", 'z')
        .check("infect", "infect z plague 2");
}

#[test]
fn a_death_passes_it_to_all_in_contact() {
    scene("c . d / b . . / A", "b hp=20 death_spread contagion=plague")
        .attack('A', 'b')
        .check("infect", "infect c plague 2; infect A plague 2");
}

#[test]
fn an_aura_of_pestilence_infects_enemies() {
    scene("z / . / A", "z auras=pestilence")
        .pass('A')
        .check("infect, damage damage", "infect A plague 2; damage A 10");
}

#[test]
fn a_carrier_spreads_it_and_suffers_nothing() {
    scene("A B . z", "A carrier")
        .infect('A', Fire)
        .draws("spread", &[0])
        .pass('A')
        .check("contagion_spread contagion, damage, resolve", "contagion_spread B A fire");
}

#[test]
fn purify_cures_all_within_two_and_waits_three_turns() {
    let mut scene = scene("A . B C . . . z", "A skills=purify");
    scene
        .infect('B', Fire)
        .infect('B', Curse)
        .infect('C', Fire)
        .cast('A', 'A')
        .check("cure", "cure B fire skill; cure B curse skill");
    assert_eq!(scene.unit('A').cooldowns[0], 3);
}

#[test]
fn a_rest_cures_one_half_of_the_time() {
    scene("A . z", "")
        .infect('A', Fire)
        .infect('A', Curse)
        .draws("cure", &[50, 49])
        .turn_by('A', Plan::Rest)
        .check("cure", "")
        .turn_by('A', Plan::Rest)
        .check("cure", "cure A fire rest");
}

#[test]
fn a_flood_puts_out_fire_at_once_and_when_it_is_entered() {
    let toml = "spells.own = { aim = 'strongest_ally', radius = 1, impact = { flood = true } }";
    scene_with("A . B . . z", "A cost=8; 0 early=own", toml)
        .infect('A', Fire)
        .infect('B', Fire)
        .open()
        .check("flood, cure", "flood 3; cure A fire water")
        .walk('B', "W")
        .check("cure", "cure B fire water");
}
