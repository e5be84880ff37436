//! `reprise init`. `.ci/packages` and `.ci/sdk-rust` build and test the games that it writes.

use serde_json::{Value, json};

use crate::Workdir;

const VERSION: &str = env!("CARGO_PKG_VERSION");

fn text(workdir: &Workdir, name: &str) -> String {
    String::from_utf8(workdir.read(name)).unwrap()
}

#[test]
fn each_language_gets_rules_fixtures_and_a_workflow_with_no_placeholder_left() {
    let workdir = Workdir::new();
    for (arguments, rules) in [
        ("typescript one", "one/rules.ts"),
        ("Python two", "two/rules.py"),
        ("rust three --git ssh://git@example.com/reprise.git", "three/src/lib.rs"),
    ] {
        let files = workdir.ok(&format!("init {arguments} --json")).each("file");
        let files: Vec<_> = files.iter().map(|file| file.as_str().unwrap()).collect();
        for ending in [rules, ".golden", ".github/workflows/reprise.yml"] {
            assert!(files.iter().any(|file| file.ends_with(ending)), "{ending}: {files:?}");
        }
        for file in files {
            let text = String::from_utf8_lossy(&workdir.read(file)).into_owned();
            assert!(!text.contains("@VERSION@") && !text.contains("@GIT@"), "{file}");
        }
    }
    assert!(text(&workdir, "three/Cargo.toml").contains(r#""ssh://git@example.com/reprise.git""#));
}

#[test]
fn a_game_depends_on_copies_of_the_packages_of_this_version() {
    let workdir = Workdir::new();
    let sdk = format!("reprise-game-{VERSION}.tgz");
    let command = format!("reprise-cli-darwin-arm64-{VERSION}.tgz");
    let launcher = format!("reprise-cli-{VERSION}.tgz");
    for name in [&command, &launcher, "reprise-cli-linux-x64-0.0.1.tgz", "notes.txt"] {
        workdir.write(&format!("built/{name}"), name);
    }
    let ran = workdir.run("init typescript pig --packages built");
    assert!(ran.exit == 2 && ran.err.contains(&format!("built has no {sdk}")), "{ran:?}");
    assert!(!workdir.path("pig").exists());

    workdir.write(&format!("built/{sdk}"), "the SDK");
    let ran = workdir.ok("init typescript pig --packages built");
    assert!(ran.err.contains("for Linux on x86_64"), "{ran:?}");
    assert_eq!(text(&workdir, &format!("pig/vendor/{sdk}")), "the SDK");
    assert_eq!(workdir.path("pig/vendor").read_dir().unwrap().count(), 3);
    let manifest: Value = serde_json::from_slice(&workdir.read("pig/package.json")).unwrap();
    assert_eq!(manifest["devDependencies"]["reprise-game"], format!("file:vendor/{sdk}"));
    let commands = json!({"reprise-cli-darwin-arm64": format!("file:vendor/{command}")});
    assert_eq!(manifest["optionalDependencies"], commands);
}

#[test]
fn nothing_is_written_if_a_file_would_be_replaced() {
    let workdir = Workdir::new();
    workdir.write("rules.py", "my own rules");
    let ran = workdir.run("init python");
    assert!(ran.exit == 2 && ran.err.contains("already has rules.py"), "{ran:?}");
    assert_eq!(text(&workdir, "rules.py"), "my own rules");
    assert_eq!(workdir.path("").read_dir().unwrap().count(), 1);
}

#[test]
fn a_git_url_is_needed_for_rust_and_holds_no_secret_or_code() {
    let workdir = Workdir::new();
    for (arguments, cause) in [
        ("rust", "--git URL"),
        ("python --git https://example.com/a", "--git is for Rust"),
        ("rust --git git@example.com:a/b.git", "give a URL"),
        ("rust --git https://s3cret@example.com/a", "leave out the login"),
        ("rust --git ssh://ann:s3cret@example.com/a", "leave out the login"),
        ("rust --git https://example.com/$(id)\"", "percent-encoding"),
    ] {
        let ran = workdir.run(&format!("init {arguments}"));
        assert!(ran.exit == 2 && ran.err.contains(cause) && !ran.err.contains("s3cret"), "{ran:?}");
    }
    assert_eq!(workdir.path("").read_dir().unwrap().count(), 0);
}
