//! `reprise check`

use crate::{Workdir, game};

#[test]
fn the_seeded_runs_are_those_of_simulate() {
    let workdir = Workdir::new();
    workdir.ok("simulate xiangqi --runs 2 --seed 5 --out logs");
    let seeded = workdir.ok("check xiangqi --runs 2 --seed 5 --json");
    assert_eq!(seeded.each("runs"), [2]);
    assert_eq!(seeded.lines(), workdir.ok("check xiangqi logs --json").lines());
}

#[test]
fn a_finding_names_its_event_and_how_to_repeat_it() {
    let workdir = Workdir::new();
    workdir.write("bad.jsonl", game(&["h2e2", "a9a0"]));
    let ran = workdir.run("check xiangqi bad.jsonl --json");
    assert_eq!(
        (ran.exit, ran.each("pass"), ran.each("event")),
        (1, vec!["record".into()], vec![2.into()])
    );
    assert!(workdir.run("check xiangqi bad.jsonl").text().ends_with(" check xiangqi bad.jsonl\n"));
}

#[test]
fn a_check_of_nothing_does_not_pass() {
    let workdir = Workdir::new();
    workdir.write("good.jsonl", game(&["h2e2"]));
    workdir.write("junk.rpl", "junk");
    for (line, exit) in [
        ("check autobattler good.jsonl", 2),
        ("check xiangqi good.jsonl --runs 2", 2),
        ("check xiangqi --setup {\"no\":1}", 2),
        ("check xiangqi good.jsonl junk.rpl", 3),
        ("check xiangqi missing.rpl", 4),
    ] {
        assert_eq!(workdir.run(line).exit, exit, "{line}");
    }
}
