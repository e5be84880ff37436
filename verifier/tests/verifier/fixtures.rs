//! The project's fixtures, and what a change of content or version does to them.

use std::collections::BTreeSet;

use reprise_core::log::binary;
use reprise_core::simulate::Simulation;
use reprise_core::{Registry, Ruleset, Seed};
use reprise_verifier::golden::{self, Case, Files};
use reprise_verifier::{Verdict, judge};
use serde_json::Value;

fn fixtures() -> Files {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures")).unwrap();
    let files = folder.map(Result::unwrap).filter(|file| file.path().is_file());
    files
        .map(|file| (file.file_name().into_string().unwrap(), std::fs::read(file.path()).unwrap()))
        .collect()
}

/// Version 1 of a game, with its fixtures.
fn only(name: &str) -> (Files, Ruleset) {
    let mut files = fixtures();
    files.retain(|file, _| file.starts_with(name) && !file.starts_with(&format!("{name}-2")));
    (files, crate::REGISTRY.version(name, 1).unwrap().clone())
}

fn description(cases: &[Case]) -> String {
    let each = cases.iter().flat_map(|it| it.differences.iter().map(|line| (&it.name, line)));
    each.map(|(name, line)| format!("{name}: {line}\n")).collect()
}

fn checked(files: &Files, registry: &Registry) -> String {
    description(&golden::check(files, registry))
}

/// The same rules, with 1 more attack for the shieldbearer.
pub(crate) fn patched(ruleset: &Ruleset) -> Ruleset {
    let (file, text) =
        ruleset.sources().into_iter().find(|(name, _)| name == "order.toml").unwrap();
    let text = text.replacen("hp = 100, attack = 10,", "hp = 100, attack = 11,", 1);
    ruleset.with_sources(&[(file, text)]).unwrap()
}

#[test]
fn every_fixture_plays_as_its_golden_file_says() {
    assert_eq!(checked(&fixtures(), &Registry::builtin().unwrap()), "");
}

#[test]
fn the_project_has_fixtures_of_every_version_of_every_game() {
    let registry = Registry::builtin().unwrap();
    let identities = registry.iter().map(Ruleset::identity);
    let versions = Vec::from_iter(identities.map(|it| (it.name.clone(), it.version)));
    assert_eq!(golden::versions(&fixtures()), versions);
}

#[test]
fn a_folder_answers_only_for_the_games_and_built_in_versions_that_it_has() {
    let registry = Registry::builtin().unwrap();
    let (mut files, _) = only("duel");
    assert_eq!(checked(&files, &registry), "");
    assert!(golden::bless(&files, false, &registry).files.is_empty());

    // A content record shows that the folder had the game, and so does a log that is meant to fail.
    let all = fixtures();
    let left = ["fleet-1.content", "xiangqi-tampered.jsonl", "xiangqi-tampered.golden"];
    files.extend(left.map(|name| (name.to_owned(), all[name].clone())));
    let lacks =
        |game| format!("{game}-1.content: `{game}` 1 has no fixture of a log that passes\n");
    assert_eq!(checked(&files, &registry), lacks("fleet") + &lacks("xiangqi"));

    let lone_log = Files::from([("a.rpl".to_owned(), all["duel-bot-1.rpl"].clone())]);
    let blessed = golden::bless(&lone_log, false, &registry).files;
    assert_eq!(Vec::from_iter(blessed.keys()), ["a.golden", "duel-1.content"]);
}

#[test]
fn a_golden_file_without_scores_holds_and_bless_adds_them() {
    let (files, ruleset) = only("duel");
    let registry = Registry::new().with(ruleset);
    let name = "duel-bot-1.golden";
    let (summary, events) = str::from_utf8(&files[name]).unwrap().split_once('\n').unwrap();
    let mut summary: Value = serde_json::from_str(summary).unwrap();
    summary.as_object_mut().unwrap().remove("scores").unwrap();
    let mut old = files.clone();
    old.insert(name.to_owned(), format!("{summary}\n{events}").into_bytes());

    assert_eq!(checked(&old, &registry), "");
    old.extend(golden::bless(&old, false, &registry).files);
    assert!(old == files);
}

#[test]
fn the_autobattlers_fixtures_cover_every_effect_kind() {
    let autobattler = reprise_core::games::autobattler::rulesets().unwrap().remove(0);
    let mut missing: BTreeSet<_> = autobattler.effect_kinds().iter().collect();
    for (_, golden) in only("autobattler").0.iter().filter(|(name, _)| name.ends_with(".golden")) {
        for line in str::from_utf8(golden).unwrap().lines() {
            let line: Value = serde_json::from_str(line).unwrap();
            missing.retain(|kind| line["effects"][kind].is_null());
        }
    }
    assert_eq!(missing, BTreeSet::new());
}

#[test]
fn one_more_attack_names_the_field_and_then_the_event() {
    let (files, ruleset) = only("autobattler");
    let description = checked(&files, &Registry::new().with(patched(&ruleset)));
    let first = "autobattler-1.content: order.toml: units.shieldbearer.stats.attack: 10 -> 11\n";
    assert!(description.starts_with(first), "{description}");
    assert!(
        description.contains("is the first that moved") && description.contains("frame.units["),
        "{description}"
    );
}

#[test]
fn a_golden_file_with_far_more_than_the_run_gives_is_compared_by_its_hashes() {
    let (mut files, ruleset) = only("duel");
    let registry = Registry::new().with(ruleset);
    let name = "duel-bot-1.golden";
    let mut lines: Vec<Value> = serde_json::Deserializer::from_slice(&files[name])
        .into_iter()
        .map(Result::unwrap)
        .collect();
    let mut check_with = |values: usize| {
        lines[3]["set"]["padding"] = vec![0; values].into();
        let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
        files.insert(name.to_owned(), text.into_bytes());
        checked(&files, &registry)
    };

    let small = check_with(3);
    assert!(small.contains("event 2") && small.contains("padding"), "{small}");
    let large = check_with(100_000);
    assert!(large.contains("event 2") && large.contains("differs too much"), "{large}");
    assert!(large.len() < 1000, "{large}");

    // `bless` mends it, since no hash has moved.
    files.extend(golden::bless(&files, false, &registry).files);
    assert!(files[name] == fixtures()[name]);
}

#[test]
fn a_content_record_with_far_more_than_the_game_has_is_not_parsed() {
    let (mut files, ruleset) = only("duel");
    let record = serde_json::json!({"golden": 1, "files": vec![0; 100_000]});
    files.insert("duel-1.content".to_owned(), record.to_string().into_bytes());
    assert_eq!(
        checked(&files, &Registry::new().with(ruleset)),
        "duel-1.content: it cannot be read: it has far more than the game's content\n"
    );
}

#[test]
fn a_file_past_the_limit_is_named() {
    let (files, ruleset) = only("duel");
    let registry = Registry::new().with(ruleset);
    for name in ["duel-bot-1.golden", "duel-bot-1.rpl", "duel-1.content"] {
        let mut files = files.clone();
        files.get_mut(name).unwrap().resize((32 << 20) + 1, b' ');
        let description = checked(&files, &registry);
        assert!(
            description.contains(name) && description.contains("33554432 bytes in a fixture's"),
            "{description}"
        );
    }
}

#[test]
fn an_added_log_is_named_for_its_form_however_it_was_saved() {
    let (files, ruleset) = only("xiangqi");
    let registry = Registry::new().with(ruleset);
    let names = |start: &str, file: &str, expect| {
        let log = [start.as_bytes(), &files[file]].concat();
        let new = golden::add(&Files::new(), &log, Some("a"), expect, &registry).unwrap();
        new.into_keys().collect::<Vec<_>>()
    };
    let false_claim = Some(Verdict::FalseClaim);
    assert_eq!(names("\u{feff}", "xiangqi-false-claim.jsonl", false_claim)[1], "a.jsonl");
    assert_eq!(names("{From a book}\n", "xiangqi-record.pgn", None)[1], "a.pgn");
}

#[test]
fn missing_extra_duplicate_and_no_fixtures_fail() {
    let (files, ruleset) = only("xiangqi");
    let registry = Registry::new().with(ruleset);
    let fails = |edit: &dyn Fn(&mut Files), cause: &str| {
        let mut files = files.clone();
        edit(&mut files);
        let description = checked(&files, &registry);
        assert!(description.contains(cause), "{cause}: {description}");
    };
    fails(&|it| it.clear(), "there are no fixtures");
    fails(&|it| drop(it.remove("xiangqi-record.pgn")), "its log is missing");
    fails(&|it| drop(it.remove("xiangqi-record.golden")), "xiangqi-record.golden is missing");
    fails(&|it| drop(it.remove("xiangqi-1.content")), "xiangqi-1.content: it is missing");
    fails(&|it| drop(it.insert("notes.txt".into(), Vec::new())), "no part of a fixture");
    fails(&|it| it.get_mut("xiangqi-record.golden").unwrap().truncate(9), "cannot be read");
    let copy = |ending| (format!("z.{ending}"), files[&format!("xiangqi-record.{ending}")].clone());
    fails(&|it| it.extend([copy("pgn"), copy("golden")]), "a duplicate of xiangqi-record.pgn");
}

#[test]
fn bless_rewrites_hashes_only_when_told_to() {
    let (mut files, ruleset) = only("autobattler");
    files.retain(|file, _| !file.contains("-bot-"));
    let registry = Registry::new().with(patched(&ruleset));
    let refused = golden::bless(&files, false, &registry);
    assert!(refused.files.is_empty() && description(&refused.refusals).contains("--rewrite"));

    let blessed = golden::bless(&files, true, &registry);
    assert_eq!(description(&blessed.refusals), "");
    files.extend(blessed.files);
    assert_eq!(checked(&files, &registry), "");
}

#[test]
fn bless_says_what_to_do_with_commands_that_are_no_longer_legal() {
    let (mut files, ruleset) = only("autobattler");
    files.retain(|file, _| !file.contains("-bot-"));
    let rename = |(file, text): (String, String)| (file, text.replace("marshal", "general"));
    let edited: Vec<_> = ruleset.sources().into_iter().map(rename).collect();
    let plan =
        golden::bless(&files, true, &Registry::new().with(ruleset.with_sources(&edited).unwrap()));
    let description = description(&plan.refusals);
    assert!(
        description.contains("the rules refuse")
            && description.contains("`fixtures add` a new run"),
        "{description}"
    );
    assert!(plan.files.is_empty());
}

#[test]
fn a_balance_patch_ships_as_a_new_version_beside_the_old() {
    let (mut files, first) = only("autobattler");
    files.retain(|file, _| !file.contains("-bot-"));
    let second = patched(&first).with_version(2);
    let registry = Registry::new().with(first.clone()).with(second);
    let play = |ruleset| Simulation::new(ruleset, Seed::from_phrase("patch")).play(0).unwrap();
    let old = play(&first);
    let new = play(registry.latest("autobattler").unwrap());
    assert_eq!((old.header.rules_version, new.header.rules_version), (1, 2));
    assert_ne!(old.header.content, new.header.content);
    assert_eq!(judge(old.into(), &registry).report.verdict, Verdict::Verified);

    let lack = "autobattler-2.content: `autobattler` 2 has no fixture of a log that passes\n";
    assert_eq!(checked(&files, &registry), lack);
    files.extend(golden::add(&files, &binary::write(&new), None, None, &registry).unwrap());
    assert_eq!(checked(&files, &registry), "");
}
