//! The three guides of the manual, as they are written.

use std::path::Path;
use std::process::Command;

/// Runs a guide's `sh` blocks in an empty folder. What follows each `#>` must be all that is printed.
fn follow(guide: &str) {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/guides").join(guide);
    let page = std::fs::read_to_string(page).unwrap();
    let blocks = page.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
    let script: String = blocks.collect();
    let expected: Vec<_> = script
        .lines()
        .filter_map(|line| line.split_once("#> "))
        .map(|(_, output)| output)
        .collect();
    assert!(expected.len() > 5);

    let dir = tempfile::tempdir().unwrap();
    let binary = Path::new(env!("CARGO_BIN_EXE_reprise"));
    let path = format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let ran = Command::new("bash")
        .args([
            "-euo",
            "pipefail",
            "-c",
            &format!("trap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n{script}"),
        ])
        .current_dir(dir.path())
        .env("PATH", path)
        .env("no_proxy", "127.0.0.1")
        .env_remove("REPRISE_JOURNAL")
        .env_remove("REPRISE_TOKEN")
        .output()
        .unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    assert_eq!(String::from_utf8_lossy(&ran.stdout).lines().collect::<Vec<_>>(), expected);
}

#[test]
#[ignore = "needs bash, curl and jq"]
fn the_guide_for_a_backend_prints_what_it_says() {
    follow("backend.md");
}

#[test]
#[ignore = "needs bash and jq"]
fn the_guide_for_a_developer_prints_what_it_says() {
    follow("developer.md");
}

#[test]
#[ignore = "needs bash and jq"]
fn the_guide_for_ci_prints_what_it_says() {
    follow("ci.md");
}
