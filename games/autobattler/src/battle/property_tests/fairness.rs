//! Checks that a team gains nothing from the side that it plays, or from the order of its units.

use reprise_engine::Silent;
use serde_json::{Value, json};

use super::arena::{DUEL, STANDARD, TestBattle, everywhere, shuffle, stream};
use crate::content::BoardSize;
use crate::effect::Effect;

#[test]
fn the_order_of_storage_changes_nothing() {
    everywhere(100, |test_battle| {
        let mut other = test_battle.clone();
        let random = &mut stream("storage", test_battle.seed);
        other.teams.iter_mut().for_each(|team| shuffle(&mut team.units, random));
        assert!(other.effects() == test_battle.effects());
    });
}

/// An effect as the other side would report it.
fn mirrored(effect: &Effect, board: BoardSize) -> Value {
    let mut effect = json!(effect);
    for (key, value) in effect.as_object_mut().unwrap() {
        let Some(number) = value.as_u64() else { continue };
        *value = json!(match key.as_str() {
            "unit" | "target" | "enemy" | "attacker" | "by" | "carrier" | "from" => number ^ 16,
            "side" | "winner" => number ^ 1,
            "x" => u64::from(board.width) - 1 - number,
            "y" => u64::from(board.height) - 1 - number,
            _ => number,
        });
    }
    effect
}

/// Side 0 is always deployed first, and a unit's auras are listed in order of deployment. This puts
/// those two kinds of report in an order that starts with `side`.
fn seen_from(side: u8, mut effects: Vec<Effect>) -> Vec<Effect> {
    let owner = |effect: &Effect| match *effect {
        Effect::Muster { side, .. }
        | Effect::Synergy { side, .. }
        | Effect::Deploy { side, .. } => Some(side),
        Effect::Aura { carrier, .. } => Some(carrier / 16),
        _ => None,
    };
    for run in effects.chunk_by_mut(|one, next| owner(one).and(owner(next)).is_some()) {
        run.sort_by_key(|effect| owner(effect) != Some(side));
    }
    effects
}

/// Fights the battle again with the sides swapped, and describes the first difference from the
/// mirror image of the original.
fn asymmetry(test_battle: &TestBattle, flip_lead: bool) -> Option<String> {
    let mut swapped = test_battle.clone();
    let mut dice = test_battle.dice();
    let mut effects = Vec::new();
    swapped.teams.reverse();
    let script = move |name, _, value| value ^ u32::from(flip_lead && name == "lead");
    dice.script = Some(Box::new(script));
    swapped.deployed(dice, &mut effects).play();

    let (_, original) = test_battle.effects();
    let ours = seen_from(0, original);
    let theirs = seen_from(1, effects);
    let board = test_battle.arena.content.board;
    let at =
        ours.iter().zip(&theirs).position(|(one, other)| mirrored(one, board) != json!(other))?;
    Some(format!("{:?} became {:?}", &ours[at.saturating_sub(4)..=at], theirs[at]))
}

#[test]
fn swapping_the_sides_and_the_lead_mirrors_the_battle() {
    everywhere(80, |test_battle| assert_eq!(asymmetry(test_battle, true), None));
}

#[test]
fn a_battle_with_the_other_lead_is_no_mirror_image() {
    assert!(
        (0..20).any(|seed| asymmetry(&STANDARD.test_battle(seed, Default::default()), false).is_some())
    );
}

#[test]
fn a_team_beats_its_own_copy_as_often_from_either_side() {
    for arena in [&STANDARD, &DUEL] {
        let mut wins = [0_i32; 2];
        arena.each(1000, |test_battle| {
            let twins =
                TestBattle { teams: [0; 2].map(|_| test_battle.teams[0].clone()), ..*test_battle };
            if let Some(side) = twins.fight(&mut Silent).winner {
                wins[usize::from(side)] += 1;
            }
        });
        // The gap in wins must be within four standard deviations of a fair coin.
        let gap = wins[0] - wins[1];
        let decided = wins[0] + wins[1];
        assert!(decided > 800 && gap * gap < 16 * decided, "{wins:?}");
    }
}
