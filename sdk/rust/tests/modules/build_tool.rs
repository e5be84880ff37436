//! What `reprise-game-build` says about files that cannot become modules.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use crate::support::path_from;

#[track_caller]
fn assert_refused(input: &[u8], cause: &str) {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("in.wasm"), input).unwrap();
    let mut build = Command::new(path_from("BUILD_TOOL"));
    let output =
        build.current_dir(&folder).args(["in.wasm", "--out", "out.wasm"]).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && errors.contains(cause), "{errors}");
    assert!(!folder.path().join("out.wasm").exists());
}

#[test]
fn a_constructor_that_fails_fails_the_build() {
    let compiled = fs::read(path_from("COMPILED").join("unconstructible.wasm")).unwrap();
    assert_refused(&compiled, "cannot construct the game: the list of lots is missing");
}

#[test]
fn other_files_are_refused() {
    let finished = fs::read(path_from("MODULES").join("auction.wasm")).unwrap();
    assert_refused(&finished, "is not what cargo builds");
    assert_refused(b"[package]", "is not what cargo builds");
    // A core module with no sections.
    assert_refused(b"\0asm\x01\0\0\0", "call `reprise_game::export!`");
}
