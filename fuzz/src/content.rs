//! Content packs, which a service takes from an upload.

use reprise_core::log::binary;
use reprise_core::simulate::Simulation;
use reprise_core::{Recorder, Registry, Seed};
use reprise_verifier::input::Entry;
use reprise_verifier::{Verdict, verify};

use crate::REGISTRY;

/// Enough to reach a battle in each game.
const EVENTS: usize = 30;

/// An accepted pack is the same game when its stored file is read, and the start of a run of it verifies.
pub fn play(file: &[u8]) {
    let Ok(ruleset) = REGISTRY.read_game(file.to_vec()) else { return };
    let stored = REGISTRY.read_game(ruleset.file().unwrap().to_vec()).unwrap();
    assert_eq!(stored.identity(), ruleset.identity());

    let Ok(header) = Simulation::new(&ruleset, Seed([0; 32])).header(0) else { return };
    let Ok(mut recorder) = Recorder::start(&ruleset, header) else { return };
    let mut random = Seed([1; 32]).stream("bot", 0);
    for _ in 0..EVENTS {
        let Some(action) = recorder.run().next_bot_at(&[], &mut random) else { break };
        recorder.record(action).unwrap();
    }
    let log = binary::write(&recorder.finish());
    let registry = Registry::new().with(stored);
    let report = verify(&Entry::only(&log, &registry).unwrap(), &registry).report;
    assert!(report.verdict.is_storable() || report.verdict == Verdict::Incomplete, "{report:?}");
}
