//! The journal that release 0.1 wrote. Its players are ann, bo, cy and di, and two of a bot's run.

use std::fs;

use reprise_journal::{Extras, Filter, Owner, RemovalCause, salvage};

use super::*;
use crate::folder::contents;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/releases/0.1");

fn released_folder() -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    let from = Path::new(SAMPLE).join("journal");
    fs::create_dir(dir.path().join("store")).unwrap();
    for (path, bytes) in contents(&from).into_iter().filter(|(path, _)| path.is_file()) {
        fs::write(dir.path().join(path.strip_prefix(&from).unwrap()), bytes).unwrap();
    }
    dir
}

fn released_backup() -> Vec<u8> {
    fs::read(format!("{SAMPLE}/journal.backup")).unwrap()
}

/// The name as a record has it, and its hash as the keys of that release had it.
fn traces(name: &str) -> [Vec<u8>; 2] {
    let hash = blake3::derive_key("reprise service 1 name", name.as_bytes());
    [[&[1, name.len() as u8], name.as_bytes()].concat(), hash[..16].to_vec()]
}

fn erase(journal: &Journal, name: &str) {
    let owners = vec![Owner::Person(journal.person(name).unwrap().unwrap())];
    crate::remove(journal, RemovalCause::Erasure, owners);
}

#[test]
fn the_folder_migrates_to_the_commits_of_its_backup() {
    let dir = released_folder();
    let journal = Journal::open(&dir).unwrap();
    assert!(backup(&journal, 0)[12..] == released_backup()[12..]);
    assert!(!dir.path().join("store").exists());
    assert_eq!(reopen(journal).check(None).unwrap().runs, 6);
    let salvaged = salvage(released_folder(), tempfile::tempdir().unwrap()).unwrap();
    assert_eq!((salvaged.journal.runs, salvaged.lost), (6, Vec::new()));
}

#[test]
fn each_player_can_be_erased_in_turn_and_the_old_head_still_checks() {
    let dir = released_folder();
    let journal = Journal::open(&dir).unwrap();
    let released = journal.head();
    let mut erased = Vec::new();
    for name in ["bo", "ann", "cy", "di"] {
        assert!(has(&backup(&journal, 0), &traces(name)[1]), "{name}");
        erase(&journal, name);
        erased.extend(traces(name).into_iter().filter(|trace| trace.len() > 4));
        let whole = backup(&journal, 0);
        let increment = backup(&journal, released.commit);
        let restored = [
            restore_all(&[&whole]).unwrap(),
            restore_all(&[&released_backup(), &increment]).unwrap(),
        ];
        for copy in restored.iter().map(|(_, journal)| journal).chain([&journal]) {
            let checked = copy.check(Some(released.head)).unwrap();
            assert_eq!(
                (checked.position, checked.expected_at),
                (journal.head(), Some(released.commit))
            );
            assert!(checked.rewritten_commits > 0 && backup(copy, 0) == whole);
            assert!(!erased.iter().any(|trace| any_file_has(copy.dir(), trace)), "after {name}");
        }
    }
    let runs = journal.list(&Filter::default()).unwrap();
    assert_eq!(runs.iter().filter(|run| run.removed.is_none()).count(), 1);
}

#[test]
fn erasures_that_are_recorded_first_are_finished_together() {
    let dir = released_folder();
    let journal = Journal::open(&dir).unwrap();
    let released = journal.head();
    let names = ["bo", "ann", "cy"];
    for name in names {
        let owners = vec![Owner::Person(journal.person(name).unwrap().unwrap())];
        let batches = vec![(owners, Extras::default())];
        journal.record_removals(RemovalCause::Erasure, batches).unwrap().unwrap();
    }
    journal.finish_removals().unwrap();
    assert!(!names.iter().any(|name| any_file_has(journal.dir(), &traces(name)[1])));
    assert_eq!(journal.check(Some(released.head)).unwrap().expected_at, Some(released.commit));
}

#[test]
fn a_rewritten_commit_is_refused_if_it_is_edited_further() {
    let dir = released_folder();
    let journal = Journal::open(&dir).unwrap();
    erase(&journal, "ann");
    let mut edited = backup(&journal, 0);
    // A commit's time is in no entry, so changing it breaks no checksum.
    let mut place = 92;
    let mut refused = 0;
    for _ in 0..journal.format_1_commits() {
        edited[place + 19] ^= 1;
        let error = restore_all(&[&edited]).expect_err("the edit is found").to_string();
        refused += u64::from(error.contains("has been rewritten, and no erasure"));
        edited[place + 19] ^= 1;
        place += u32::from_be_bytes(edited[place..place + 4].try_into().unwrap()) as usize;
    }
    assert_eq!(refused, journal.check(None).unwrap().rewritten_commits);
}
