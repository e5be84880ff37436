//! Momentum, and what takes it away.

use super::*;
const LANE: &str = "b / . / . / . / . / A";
const CHARGE: &str = "charge, charge_blocked, hit damage";

#[test]
fn cavalry_gains_a_fifth_a_cell_before_armour() {
    scene(LANE, "A cavalry; b armour=10").rush('A', "NNNN", 'b').check(
        "charge, hit=attack base charge damage, shred=b",
        "charge A b 4 80; hit A b 20 16 26; shred b 1 9",
    );
}

#[test]
fn a_charger_gains_fifteen_percent_a_cell() {
    scene(LANE, "A charger").rush('A', "NNNN", 'b').check("hit=attack damage", "hit A b 32");
}

#[test]
fn the_shock_comes_before_the_blow() {
    scene(LANE, "A cavalry")
        .rush('A', "NNNN", 'b')
        .check("resolve=b", "resolve b charge -10 90; resolve b hit -36 54");
}

#[test]
fn a_charge_adds_five_initiative_against_the_riposte() {
    for (initiative, line) in [(9, "riposte b A 50"), (10, "riposte b A 100")] {
        scene(LANE, &format!("A cavalry; b initiative={initiative}"))
            .rush('A', "NNNN", 'b')
            .check("riposte", line);
    }
}

#[test]
fn a_charge_needs_the_tag_and_two_cells_in_a_straight_line() {
    let plain = "hit A b 20; hit b A 20";
    scene(LANE, "").rush('A', "NNNN", 'b').check(CHARGE, plain);
    scene("b / . / A", "A cavalry").rush('A', "N", 'b').check(CHARGE, plain);
    scene(". b / . / . / A .", "A cavalry").rush('A', "ENN", 'b').check(CHARGE, plain);
    scene("b / . / . / A", "A cavalry").rush('A', "NN", 'b').check("charge", "charge A b 2 40");
}

#[test]
fn a_unit_in_the_lane_prevents_a_charge() {
    scene("b / . / C / A", "A cavalry flyer")
        .rush('A', "NN", 'b')
        .check("charge, hit=attack damage", "hit A b 20");
}

#[test]
fn control_on_the_way_interrupts_it_and_engages() {
    scene("b / . / . c / . / . / A", "A cavalry").rush('A', "NNNN", 'b').check(
        "step y, charge, charge_blocked, engage, hit=attack damage",
        "step A 1; step A 2; charge_blocked A c control; engage A c; engage c A; hit A c 20",
    );
}

#[test]
fn the_unstoppable_charge_through_control() {
    scene("b / . / . c / . / . / A", "A cavalry unstoppable")
        .rush('A', "NNNN", 'b')
        .check("charge", "charge A b 4 80");
}

#[test]
fn a_vigilant_spear_wall_strikes_first_and_cancels_it() {
    scene(LANE, "A cavalry; b spear_wall").rush('A', "NNNN", 'b').check("charge, charge_blocked, resolve=charge, hit strike damage", "hit b A intercept 20; charge_blocked A b spear_wall; hit A b attack 20; hit b A riposte 20");
}

#[test]
fn a_spear_wall_that_has_moved_does_nothing() {
    scene(LANE, "A cavalry; b spear_wall long_reach")
        .end_vigilance('b')
        .rush('A', "NNNN", 'b')
        .check("intercept, opportunity_attack, hit=attack damage", "hit A b 36");
}

#[test]
fn a_halberdier_deals_half_as_much_again_to_cavalry() {
    scene(LANE, "A cavalry; b unit=halberdier")
        .set('b', |unit| unit.attack = 20)
        .walk('A', "NNNN")
        .check("hit damage", "hit b A 30");
}

#[test]
fn pikes_negate_a_charge_in_their_front_arc() {
    for (legend, line) in [
        ("c spear_wall pike", "charge_blocked A c spear_wall"),
        ("c spear_wall", "charge A b 2 40"),
    ] {
        scene("b c / . / . / A", &format!("A cavalry; {legend}"))
            .with('c', |battle, id| battle.may_intercept.set(id, false))
            .rush('A', "NN", 'b')
            .check("charge, charge_blocked", line);
    }
}

#[test]
fn a_soft_intercept_does_not_cancel_it() {
    scene(LANE, "A cavalry; b heavy_infantry")
        .rush('A', "NNNN", 'b')
        .check(CHARGE, "hit b A 10; charge A b 4 80; hit A b 36; hit b A 10");
}
