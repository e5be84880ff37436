//! Checks that a battle makes no heap allocation when its sink ignores effects.

use std::hint::black_box;

use allocation_counter::measure;
use reprise_engine::Silent;

use super::arena::{STANDARD, everywhere};

#[test]
fn a_battle_with_effects_off_never_allocates() {
    everywhere(1000, |test_battle| {
        let counted = measure(|| _ = black_box(test_battle.fight(&mut Silent)));
        assert_eq!(counted.count_total, 0);
    });
}

#[test]
fn the_counter_sees_a_battle_that_keeps_its_effects() {
    let test_battle = STANDARD.test_battle(0, Default::default());
    assert!(measure(|| drop(test_battle.effects())).count_total > 0);
}
