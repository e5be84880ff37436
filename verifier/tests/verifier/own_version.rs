//! A program that has built a version 2 of its own on release 0.1, where `latest` was version 1.

use reprise_core::Registry;
use reprise_verifier::golden::{self, Files};
use reprise_verifier::{Verdict, input, verify};

use crate::fixtures::patched;

const GAMES: [&str; 4] = ["autobattler", "duel", "fleet", "xiangqi"];

/// A log that release 0.1 wrote. Its autobattler was [`patched`], and the other games only had their number changed.
fn log_of(game: &str) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/releases/0.1/own-version");
    std::fs::read(format!("{folder}/{game}.rpl")).unwrap()
}

/// That program, after the changelog's step.
fn upgraded() -> Registry {
    GAMES.into_iter().fold(Registry::builtin().unwrap(), |registry, game| {
        let first = registry.version(game, 1).unwrap();
        let own = if game == "autobattler" { patched(first) } else { first.clone() };
        registry.with(own.with_version(2))
    })
}

fn verdict(log: &[u8], registry: &Registry) -> Verdict {
    verify(&input::split(log, registry).next().unwrap().unwrap(), registry).report.verdict
}

#[test]
fn its_logs_verify_after_the_upgrade_step_and_are_never_judged_by_the_built_in_version_2() {
    let builtin = Registry::builtin().unwrap();
    let upgraded = upgraded();
    for game in GAMES {
        assert_eq!(verdict(&log_of(game), &upgraded), Verdict::Verified, "{game}");
        assert_eq!(verdict(&log_of(game), &builtin), Verdict::Unsupported, "{game}");
        assert!(!upgraded.is_builtin(upgraded.latest(game).unwrap().identity()), "{game}");
    }
}

#[test]
fn its_fixtures_need_none_of_the_built_in_versions() {
    let registry = upgraded();
    let mut files = Files::from(GAMES.map(|game| (format!("{game}.rpl"), log_of(game))));
    files.extend(golden::bless(&files, false, &registry).files);
    assert_eq!(files.len(), 12, "each game has a log, a golden file and a content record");
    let failed =
        golden::check(&files, &registry).into_iter().filter(|case| !case.differences.is_empty());
    assert_eq!(Vec::from_iter(failed), []);
}
