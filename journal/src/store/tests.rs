//! Closing and merging, with stores that fill quickly.

use super::Limits;
use crate::folder::Mode;
use crate::tests::log;
use crate::{Extras, Journal};

/// Every write but the first closes a store.
const TINY_STORES: Limits =
    Limits { evidence_bytes: 0, store_weight: 1, closes_in_background: true };

fn tables(journal: &Journal) -> usize {
    journal.store.snapshot().index.sections[0].tables.len()
}

#[test]
fn short_commands_merge_the_tables_that_they_add() {
    let dir = tempfile::tempdir().unwrap();
    let open = || Journal::open_with(dir.path(), Mode::Create, TINY_STORES).unwrap();
    for seed in 0..12 {
        open().import(&[log(seed)]).unwrap();
    }
    assert!(tables(&open()) <= 4);
}

#[test]
fn a_damaged_table_is_reported_and_later_ones_are_still_merged() {
    let dir = tempfile::tempdir().unwrap();
    let journal = Journal::open_or_create(dir.path()).unwrap();
    let add_table = |number: u8| {
        let updates = vec![(vec![b'x', number], Some(vec![number; 200]))];
        journal.apply(Extras { updates, ..Extras::default() }).unwrap().unwrap();
        journal.compact()
    };
    journal.import(&(0..20).map(log).collect::<Vec<_>>()).unwrap();
    journal.compact().unwrap();
    let path = journal.store.snapshot().index.sections[0].tables[0].folder.path.join("table");
    let mut bytes = std::fs::read(&path).unwrap();
    bytes[0] ^= 1;
    std::fs::write(&path, bytes).unwrap();
    let last = (0..40).map(add_table).last().unwrap();
    assert!(last.unwrap_err().to_string().contains("is changed in the block at byte 0"));
    assert!(tables(&journal) <= 7);
}

#[test]
fn a_folder_that_a_failed_layout_was_to_name_is_deleted_by_the_next() {
    let dir = tempfile::tempdir().unwrap();
    let journal = Journal::open_or_create(dir.path()).unwrap();
    let store = &journal.store;
    let folder = store.folders.unused("commits");
    std::fs::create_dir(&folder.path).unwrap();
    let layout = store.folders.dir().join("layout");
    std::fs::remove_file(&layout).unwrap();
    std::fs::create_dir(&layout).unwrap();
    assert!(store.change_layout([&folder], [], |_| ()).is_err());
    assert!(folder.path.exists());
    std::fs::remove_dir(&layout).unwrap();
    store.change_layout([], [], |_| ()).unwrap();
    assert!(!folder.path.exists());
}

#[test]
fn hiding_many_runs_fills_the_open_store() {
    let dir = tempfile::tempdir().unwrap();
    let limits = Limits { store_weight: 100_000, ..Limits::default() };
    let open = || Journal::open_with(dir.path(), Mode::Create, limits).unwrap();
    let journal = open();
    journal.import(&(0..90).map(log).collect::<Vec<_>>()).unwrap();
    journal.compact().unwrap();
    let hidden = vec![(journal.person("p1").unwrap().unwrap(), true)];
    journal.apply(Extras { hidden, ..Extras::default() }).unwrap().unwrap();
    drop(journal);

    let journal = open();
    journal.import(&[log(90)]).unwrap();
    assert_eq!(journal.store.snapshot().open_store().first, journal.head().commit);
}
