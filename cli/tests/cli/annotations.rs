//! `fixtures check` under GitHub Actions.

use crate::{Workdir, game};

/// The lines of standard error that GitHub takes as commands.
fn annotations(workdir: &Workdir, github_actions: &str) -> Vec<String> {
    let mut command = workdir.command("fixtures check --json");
    command.current_dir(workdir.path("game"));
    command.env("GITHUB_ACTIONS", github_actions).env("GITHUB_WORKSPACE", workdir.path(""));
    let done = command.output().unwrap();
    assert!(String::from_utf8(done.stdout).unwrap().lines().all(|line| line.starts_with('{')));
    let errors = String::from_utf8(done.stderr).unwrap();
    errors.lines().filter(|line| line.starts_with("::")).map(str::to_owned).collect()
}

fn with_fixture() -> Workdir {
    let workdir = Workdir::new();
    workdir.write("short.jsonl", game(&["h2e2"]));
    workdir.ok("fixtures add short.jsonl game/fixtures --name short");
    workdir
}

#[test]
fn a_failed_fixture_is_one_annotation_on_its_path_in_the_repository() {
    let workdir = with_fixture();
    assert!(annotations(&workdir, "true").is_empty());

    workdir.write("game/fixtures/short.jsonl", game(&["b2e2"]));
    let [line] = &annotations(&workdir, "true")[..] else { panic!("not one annotation") };
    let start = "::error file=game/fixtures/short.jsonl,title=Fixture short.jsonl failed::event ";
    assert!(line.starts_with(start) && line.contains("%0A") && line.contains("b2e2"), "{line}");
    assert!(annotations(&workdir, "false").is_empty());
}

#[test]
fn a_file_name_cannot_end_the_annotation_or_begin_another_command() {
    let workdir = with_fixture();
    workdir.write("game/fixtures/a,line=1%0A\n::warning::b", "");
    let [line] = &annotations(&workdir, "true")[..] else { panic!("not one annotation") };
    let file = r"::error file=game/fixtures/a%2Cline=1%250A\n%3A%3Awarning%3A%3Ab,title=";
    assert!(line.starts_with(file), "{line}");
}
