//! The determinism check, for a game's own tests.

use reprise_core::simulate::Simulation;
use reprise_core::{Registry, Ruleset, Seed};
use reprise_verifier::check::{Case, check};

use crate::fresh;

/// Does what `reprise check RULESET --runs N` does, and panics with any finding.
///
/// Call it on the thread of a `#[test]`. For the pass in a fresh process, the test binary is run
/// again for that one test, as far as this call. A test may check several games, if no two have the
/// same name, version and content.
#[track_caller]
pub fn assert_deterministic(game: impl Into<Ruleset>, runs: u32) {
    let ruleset: Ruleset = game.into();
    if let Some(folder) = fresh::asked() {
        match fresh::answer(&folder, &Registry::new().with(ruleset)) {
            Ok(()) => std::process::exit(0),
            // The request may be for a game that the test checks later.
            Err(why) => return eprintln!("{why}"),
        }
    }
    assert!(runs > 0, "a check of no runs proves nothing");
    // The test harness names each test's thread after the test.
    let thread = std::thread::current();
    let Some(test) = thread.name().filter(|&name| name != "main") else {
        panic!("`assert_deterministic` must be called on the thread of a #[test]");
    };
    let arguments = [test, "--exact", "--include-ignored", "--nocapture"];
    let fresh = |request: &[u8]| fresh::ask(&arguments, None, request);
    let simulation = Simulation::new(&ruleset, Seed::from_phrase("0"));
    for index in 0..runs {
        let checked = Case::seeded(&simulation, index).and_then(|it| check(&ruleset, &it, &fresh));
        if let Err(error) = checked {
            let name = &ruleset.identity().name;
            let runs = index + 1;
            panic!(
                "{error}\n  to repeat it: run the test `{test}`, or `check {name} --runs={runs}`"
            );
        }
    }
}
