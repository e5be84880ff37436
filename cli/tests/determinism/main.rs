//! The determinism check, as a game's author calls it, and rules versions side by side.

mod dice;
mod heroes;

use reprise::simulate::Simulation;
use reprise::{Registry, Seed, assert_deterministic};
use reprise_verifier::{Verdict, judge};

use crate::dice::Dice;

#[test]
fn every_built_in_ruleset_is_deterministic() {
    for ruleset in Registry::builtin().unwrap().iter() {
        assert_deterministic(ruleset.clone(), 2);
    }
}

#[test]
fn a_sound_game_passes_in_each_version() {
    assert_deterministic(Dice::Sound, 4);
    assert_deterministic(Dice::Patched, 4);
}

#[track_caller]
fn caught(game: Dice, pass: &str, words: &[&str]) {
    let panic = std::panic::catch_unwind(|| assert_deterministic(game, 1)).unwrap_err();
    let text = panic.downcast_ref::<String>().unwrap();
    assert!(text.starts_with(&format!("dice 1 fails the `{pass}` pass at event 3\n")), "{text}");
    let seed = format!("run 0 of seed {}", Seed::from_phrase("0"));
    for part in words.iter().chain(&[&*seed, "check dice --runs=1"]) {
        assert!(text.contains(part), "no `{part}` in: {text}");
    }
}

macro_rules! faults {
    ($($test:ident: $game:ident, $pass:literal, $words:expr;)*) => {$(
        #[test]
        fn $test() {
            caught(Dice::$game, $pass, &$words);
        }
    )*};
}

faults! {
    a_hash_map_in_the_state: MapInState, "twice", ["state.map: ", "JSON does not", "HashMap"];
    the_order_of_a_hash_map: MapOrder, "twice", ["state.order[", "HashMap"];
    a_global_counter: GlobalCounter, "twice", ["state.mark: ", "global counter"];
    hashed_bytes_that_no_field_shows: HiddenCounter, "twice", ["bytes differ but the JSON does not"];
    an_effect_that_varies: UnstableEffect, "twice", ["effects[1].id: "];
    state_that_differs_between_processes: ProcessId, "process", ["state.mark: ", "within a process"];
    effects_that_change_the_state: EffectsCount, "effects", ["state.mark: 0 -> 1", "effects on"];
    frames_that_change_the_state: FramesCount, "effects", ["state.mark: 0 -> 1", "frames on"];
    a_field_that_is_not_saved: Unsaved, "restore", ["state.total: ", "left out of the saved state"];
    a_refusal_that_changes_the_state: RefusalCosts, "refusals", ["state.mark: 0 -> ", "refusal of"];
    a_view_that_draws: ViewDraws, "views", ["state.draws: 0 -> 1", "draws a random number"];
    a_listed_command_that_is_refused: ListsTooMuch, "legal", ["\"command\":99", "is not next"];
    a_frame_that_varies: UnstableFrame, "twice", ["frame.id: "];
    a_forfeit_that_ends_nothing: DeafToForfeit, "forfeit", ["gives no outcome"];
    a_panic: Panics, "twice", ["panicked: the die is lost"];
}

#[test]
fn an_old_log_verifies_under_the_old_rules_while_new_runs_take_the_new() {
    let play = |registry: &Registry| {
        Simulation::new(registry.latest("dice").unwrap(), Seed([1; 32])).play(0).unwrap()
    };
    let both = Registry::new().with(Dice::Patched).with(Dice::Sound);
    let old = play(&Registry::new().with(Dice::Sound));
    let new = play(&both);
    let [before, after] = [&old, &new].map(|log| judge(log.clone().into(), &both).report);
    assert_eq!((before.verdict, before.rules_version), (Verdict::Verified, Some(1)));
    assert_eq!((after.verdict, after.rules_version), (Verdict::Verified, Some(2)));
    let [before, after] = [before, after].map(|it| it.outcome.unwrap().as_u64().unwrap());
    assert_eq!(after, before + 6);

    let report = judge(old.into(), &Registry::new().with(Dice::Patched)).report;
    assert_eq!(
        (report.verdict, report.code.as_deref()),
        (Verdict::Unsupported, Some("unknown_version"))
    );
}
