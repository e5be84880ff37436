//! The cache of compiled modules.

#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use reprise_sandbox::Sandbox;

use crate::tally::TALLY;

/// Loads the game, and returns the files that the cache then has.
fn load(folder: &Path) -> Vec<PathBuf> {
    let sandbox = Sandbox { cache: Some(folder.to_owned()), ..Sandbox::default() };
    assert_eq!(sandbox.load(TALLY.file()).unwrap().identity().name, "tally");
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// Whether loading the game compiles it again, which replaces the entry by another file.
fn is_compiled_again(entry: &Path) -> bool {
    let before = fs::metadata(entry).unwrap().ino();
    load(entry.parent().unwrap());
    fs::metadata(entry).unwrap().ino() != before
}

#[test]
fn an_entry_is_used_unless_it_is_damaged_or_others_can_write_to_it() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("cache");
    let [entry] = &load(&folder)[..] else { panic!("the cache has not one file") };
    assert_eq!(fs::metadata(&folder).unwrap().mode() & 0o777, 0o700);
    assert!(!is_compiled_again(entry));

    let whole = fs::read(entry).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 3] ^= 1;
    for damaged in [&flipped[..], &whole[..whole.len() / 2], &[]] {
        fs::write(entry, damaged).unwrap();
        assert!(is_compiled_again(entry));
    }
    fs::set_permissions(entry, Permissions::from_mode(0o666)).unwrap();
    assert!(is_compiled_again(entry));
}

#[test]
fn a_folder_that_others_can_write_to_is_not_used() {
    let folder = tempfile::tempdir().unwrap();
    fs::set_permissions(folder.path(), Permissions::from_mode(0o777)).unwrap();
    assert!(load(folder.path()).is_empty());
}
