use std::fs;
use std::path::{Path, PathBuf};

use super::*;

pub(crate) fn contents(dir: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let paths = fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| match fs::read(&path) {
        Ok(bytes) => vec![(path, bytes)],
        Err(_) => [contents(&path), vec![(path, Vec::new())]].concat(),
    };
    let mut files: Vec<_> = paths.flat_map(read).collect();
    files.sort();
    files
}

/// The error of both ways to open `path`, which leave `dir` as it was.
fn refusal(dir: &TempDir, path: &Path) -> Error {
    let before = contents(dir.path());
    let error = Journal::open(path).unwrap_err();
    assert_eq!(Journal::open_or_create(path).unwrap_err().to_string(), error.to_string());
    assert!(error.to_string().contains(path.to_str().unwrap()));
    assert!(contents(dir.path()) == before);
    error
}

fn closed_journal() -> TempDir {
    let (dir, journal) = journal();
    import_new(&journal, &[log(1, 100)]);
    drop(reopen(journal));
    dir
}

#[test]
fn only_open_or_create_creates() {
    let dir = tempfile::tempdir().unwrap();
    let nested = dir.path().join("a/b");
    for path in [dir.path(), &nested] {
        assert!(matches!(Journal::open(path), Err(Error::Missing { .. })));
    }
    assert_eq!(contents(dir.path()), []);
    assert_eq!(reopen(Journal::open_or_create(nested).unwrap()).count(), 0);
}

#[test]
fn other_files_are_refused_untouched() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("notes.txt");
    fs::write(&file, "mine").unwrap();
    assert!(matches!(refusal(&dir, dir.path()), Error::NotAJournal { .. }));
    assert!(matches!(refusal(&dir, &file), Error::NotAJournal { .. }));
    fs::write(dir.path().join("reprise-journal"), "mine too").unwrap();
    assert!(matches!(refusal(&dir, dir.path()), Error::NotAJournal { .. }));
}

#[test]
fn a_newer_journal_is_refused_untouched() {
    let dir = closed_journal();
    fs::write(dir.path().join("reprise-journal"), "reprise journal format 3\nmore\n").unwrap();
    assert!(matches!(refusal(&dir, dir.path()), Error::Newer { found: 3, supported: 2, .. }));
}

#[test]
fn a_lost_or_emptied_store_is_not_an_empty_journal() {
    let dir = closed_journal();
    fs::remove_dir_all(first_store(&dir)).unwrap();
    assert!(matches!(refusal(&dir, dir.path()), Error::Damaged { .. }));
    fs::create_dir(first_store(&dir)).unwrap();
    fs::write(first_store(&dir).join("db"), "").unwrap();
    assert!(matches!(Journal::open_or_create(&dir), Err(Error::Behind { has: 0, runs: 1, .. })));
}

#[test]
fn a_panic_in_sled_is_an_error() {
    // Only some damage makes sled panic, and which bytes do it varies with its order of writes.
    let panicked = (1..20).any(|twentieth| {
        let (dir, journal) = journal();
        (0..20).for_each(|n| import_new(&journal, &[log(n, 1000)]));
        drop(journal);
        let data = first_store(&dir).join("db");
        let mut bytes = fs::read(&data).unwrap();
        let at = bytes.len() * twentieth / 20;
        bytes[at] ^= 0xff;
        fs::write(data, bytes).unwrap();
        let error = Journal::open(&dir).err();
        matches!(error, Some(Error::Damaged { cause, .. }) if cause.contains("a check of its own"))
    });
    assert!(panicked);
}

#[test]
fn what_a_kill_during_open_leaves_is_cleared() {
    let dir = closed_journal();
    let leftover = first_store(&dir).join("snap.7FFFFFFFFFFFFFFF.generating");
    fs::write(&leftover, "half").unwrap();
    assert_holds(&Journal::open(&dir).unwrap(), &log(1, 100));
    assert!(!leftover.exists());
}

#[test]
fn a_creation_that_was_cut_short_is_finished() {
    let dir = tempfile::tempdir().unwrap();
    let marker = dir.path().join("reprise-journal");
    fs::write(&marker, "").unwrap();
    assert!(matches!(Journal::open(&dir), Err(Error::Missing { .. })));
    import_new(&Journal::open_or_create(&dir).unwrap(), &[log(1, 1)]);
    // A power cut can keep the length of a write, and none of its bytes.
    fs::write(&marker, [0; 58]).unwrap();
    assert_holds(&Journal::open(&dir).unwrap(), &log(1, 1));
    assert!(fs::read_to_string(marker).unwrap().starts_with("reprise journal format 2\n"));
}

#[test]
fn racing_creators_take_turns() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("new");
    race(4, |n| import_new(&Journal::open_or_create(&path).unwrap(), &[log(n as u32, 1)]));
    assert_eq!(Journal::open(path).unwrap().count(), 4);
}
