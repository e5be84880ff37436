//! What every ruleset must do. Registering a ruleset enrols it here.

use reprise_core::content::ContentError;
use reprise_core::games::fleet::Fleet;
use reprise_core::log::{Action, binary, text};
use reprise_core::simulate::Simulation;
use reprise_core::{Recorder, Registry, Ruleset, Seed};
use reprise_verifier::Verdict;

use crate::{REGISTRY, as_text, simulated, verdicts};

#[test]
fn bot_runs_verify_and_survive_both_forms() {
    for log in simulated(20).flatten() {
        let file = binary::write(&log);
        let written = as_text(&log);
        assert_eq!(verdicts(&file), [Verdict::Verified]);
        assert_eq!(verdicts(&written), [Verdict::Verified]);
        let back = text::read(written.as_bytes(), 1, &REGISTRY).unwrap().into_log().unwrap();
        assert_eq!(binary::write(&back), file);
    }
}

/// The determinism check shows the converse: that every listed command is accepted.
#[test]
fn a_command_that_is_not_listed_is_refused_and_not_recorded() {
    for log in simulated(2).flatten() {
        let ruleset = REGISTRY.for_header(&log.header).unwrap();
        let mut recorder = Recorder::start(ruleset, log.header.clone()).unwrap();
        for event in &log.events {
            let run = recorder.run();
            let legal = |by| run.legal(by).into_iter().map(move |it| Action::command(by, &it));
            let listed: Vec<Action> = run.actors().iter().flat_map(legal).collect();
            for other in log.events.iter().filter(|other| !listed.contains(&other.action)) {
                assert!(recorder.record(other.action.clone()).is_err(), "{:?}", other.action);
            }
            recorder.record(event.action.clone()).unwrap();
        }
        assert_eq!(recorder.finish(), log);
    }
}

#[test]
fn the_text_of_a_view_is_that_of_its_value() {
    for log in simulated(4).flatten() {
        let ruleset = REGISTRY.for_header(&log.header).unwrap();
        let mut recorder = Recorder::start(ruleset, log.header.clone()).unwrap();
        for event in &log.events {
            recorder.record(event.action.clone()).unwrap();
            let run = recorder.run();
            assert_eq!(run.view_json(0).unwrap().unwrap().get(), run.view(0).unwrap().to_string());
        }
    }
}

#[test]
fn a_lazy_game_that_cannot_be_loaded_as_it_was_named_accuses_nobody() {
    let real = REGISTRY.version("fleet", 1).unwrap();
    let hash = real.identity().content.to_string();
    let log = Simulation::new(real, Seed([1; 32])).play(0).unwrap();
    let verdict = |load| {
        let registry = Registry::new().with(Ruleset::lazy("fleet", 1, &hash, load).unwrap());
        reprise_verifier::judge(log.clone().into(), &registry).report.verdict
    };
    let broken: fn() -> _ = || Err(ContentError::new("ships.toml", "it is broken"));
    assert_eq!(verdict(Fleet::v1), Verdict::Verified);
    assert_eq!(verdict(Fleet::v2), Verdict::EngineFault);
    assert_eq!(verdict(broken), Verdict::EngineFault);
}
