//! Resolve: what costs it, what restores it, and what happens at 0.

use super::*;

#[test]
fn a_hit_costs_its_whole_attack_whatever_the_armour() {
    scene("b / . / A", "A archer; b armour=15")
        .attack('A', 'b')
        .check("hit damage, resolve", "hit A b 5; resolve b hit -20 80");
}

#[test]
fn a_death_costs_allies_fifteen_in_contact_and_eight_within_three() {
    scene(". c / b . . d e / . / A", "A archer; b hp=20")
        .attack('A', 'b')
        .check("resolve", "resolve c ally_death -15 85; resolve d ally_death -8 92");
}

#[test]
fn three_enemies_in_contact_cost_twenty_as_a_turn_starts() {
    scene("b c d / . A .", "").pass('A').check("resolve", "resolve A surrounded -20 80");
    scene("b c . d / . A . .", "").pass('A').check("resolve", "");
}

#[test]
fn the_living_regain_five_and_twelve_after_a_rest() {
    scene("b / . / A", "A archer")
        .attack('A', 'b')
        .pass('b')
        .pass('b')
        .check("resolve=recovery change", "resolve b 5; resolve b 12");
}

#[test]
fn losing_resolve_alone_spoils_a_rest() {
    scene("b / . / A", "b auras=terror")
        .resolve('A', 50)
        .pass('A')
        .pass('A')
        .check("resolve=recovery change", "resolve A 12; resolve A 5");
}

#[test]
fn no_enemy_within_three_adds_five() {
    scene("B A . . z", "")
        .resolve('A', 50)
        .resolve('B', 50)
        .pass('A')
        .pass('B')
        .check("resolve change", "resolve A 12; resolve B 17");
}

#[test]
fn a_kill_restores_ten() {
    scene("b / A", "b hp=20")
        .resolve('A', 50)
        .attack('A', 'b')
        .check("resolve", "resolve A kill 10 60");
}

#[test]
fn resolve_stops_at_a_hundred() {
    scene("b / A", "").resolve('A', 95).pass('A').check("resolve", "resolve A recovery 5 100");
}

#[test]
fn the_undead_and_constructs_do_not_regenerate() {
    scene("z / A B", "A body=undead; B body=construct")
        .resolve('A', 50)
        .resolve('B', 50)
        .pass('A')
        .pass('B')
        .check("resolve", "");
}

#[test]
fn the_living_retreat_and_the_others_crumble() {
    for (body, line) in
        [("living", "retreat b"), ("undead", "crumble b"), ("construct", "crumble b")]
    {
        scene("b / A", &format!("b body={body}"))
            .resolve('b', 20)
            .attack('A', 'b')
            .check("retreat, crumble", line);
    }
}

#[test]
fn a_retreat_takes_one_blow_in_the_back_from_each_enemy_and_runs_two_cells() {
    scene("b c / A . / . / . / . / . / .", "")
        .broken('A')
        .turn('A')
        .check(
            "hit strike arc damage, step",
            "hit c A opportunity rear 20; hit b A opportunity rear 20; step A 0 4; step A 0 3",
        )
        .turn('A')
        .check("hit, step", "step A 0 2; step A 0 1");
}

#[test]
fn a_slow_unit_retreats_one_cell() {
    scene("b / . / A / . / .", "A speed=1").broken('A').turn('A').check("step", "step A 0 1");
}

#[test]
fn a_retreating_unit_neither_attacks_nor_uses_skills() {
    scene("b / . / A", "A mage skills=firebolt").broken('A').turn('A').check("hit, skill", "");
}

#[test]
fn a_retreating_unit_controls_nothing() {
    scene(". / . / . b / . / A", "")
        .broken('b')
        .walk('A', "NNNN")
        .check("step y, opportunity_attack", "step A 1; step A 2; step A 3; step A 4");
}

#[test]
fn a_retreating_unit_regenerates_and_rallies_at_twenty_five() {
    scene("b / . / A", "")
        .broken('A')
        .resolve('A', 7)
        .pass('A')
        .pass('A')
        .check("resolve resolve, rally", "resolve A 12; resolve A 24")
        .resolve('A', 13)
        .pass('A')
        .check("rally, status", "rally A 25; status A shaken 1");
}

#[test]
fn a_rallied_unit_is_shaken_until_the_end_of_its_next_turn() {
    scene("b / . / A", "A archer; 0 early=rally")
        .broken('A')
        .open()
        .turn('A')
        .turn('A')
        .check("hit damage", "hit A b 16; hit A b 20");
}

#[test]
fn crumbling_holds_its_cell_and_loses_fifteen_percent_rounded_up() {
    scene("b / A / .", "A body=undead")
        .broken('A')
        .pass('A')
        .pass('A')
        .check("damage, step", "damage A crumbling 15 85; damage A crumbling 13 72");
}

#[test]
fn crumbling_kills() {
    scene("b / A", "A body=undead").broken('A').hp('A', 1).pass('A').check("death", "death A");
}

#[test]
fn crumbling_halves_attack_and_armour() {
    scene("b / A", "A body=undead armour=10")
        .broken('A')
        .attack('A', 'b')
        .check("hit damage", "hit A b 10; hit b A 15");
}

#[test]
fn neither_safety_nor_a_banner_restores_the_crumbling() {
    scene("A B . . . . z", "A body=undead; B auras=rally_banner")
        .broken('A')
        .pass('A')
        .check("resolve", "");
}

#[test]
fn an_aura_of_its_own_kind_ends_crumbling_at_twenty_five() {
    for legend in ["A body=undead; B auras=dark_will", "A body=construct; B auras=maintenance"] {
        scene("A B . . . . z", legend).broken('A').resolve('A', 9).pass('A').pass('A').check(
            "resolve resolve, rally, damage cause, status",
            "resolve A 17; damage A crumbling; resolve A 25; rally A 25",
        );
    }
}

#[test]
fn a_spell_ends_crumbling() {
    scene("b / A", "A body=undead; 0 early=rally")
        .broken('A')
        .open()
        .pass('A')
        .check("rally, damage", "rally A 30");
}
