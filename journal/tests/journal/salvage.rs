use std::fs;

use reprise_journal::{Membership, Salvaged, salvage};

use super::*;
use crate::folder::contents;

fn salvaged(from: &TempDir) -> (Salvaged, Journal, TempDir) {
    // sled may still be letting go of its file.
    fs::File::open(first_store(from).join("db")).unwrap().lock().unwrap();
    let before = contents(from.path());
    let to = tempfile::tempdir().unwrap();
    let salvaged = salvage(from, &to).unwrap();
    assert!(contents(from.path()) == before, "the source is unchanged");
    (salvaged, Journal::open(&to).unwrap(), to)
}

/// Changes the first byte of every copy of some bytes in the store's file.
fn damage(dir: &TempDir, bytes: &[u8]) {
    let path = first_store(dir.path()).join("db");
    fs::File::open(&path).unwrap().lock().unwrap();
    let mut file = fs::read(&path).unwrap();
    let places: Vec<_> = memchr::memmem::find_iter(&file, bytes).collect();
    assert!(!places.is_empty());
    places.into_iter().for_each(|place| file[place] ^= 0xff);
    fs::write(path, file).unwrap();
}

#[test]
fn the_commits_alone_give_the_index_and_the_head() {
    let (dir, journal) = history();
    let checked = journal.check(None).unwrap();
    drop(journal);
    fs::remove_file(dir.path().join("stores/layout")).unwrap();
    fs::write(dir.path().join("reprise-journal"), "garbled").unwrap();
    let (salvaged, ..) = salvaged(&dir);
    assert_eq!((salvaged.journal, salvaged.lost), (checked, Vec::new()));
}

#[test]
fn a_damaged_run_is_named_and_its_neighbours_are_recovered_also_after_a_failed_open() {
    let (dir, journal) = history();
    drop(journal);
    damage(&dir, &log(1, 0).header.seed.0);
    for _ in 0..2 {
        let (salvaged, journal, _to) = salvaged(&dir);
        let lost: Vec<_> = salvaged.lost.iter().map(|loss| (loss.commit, loss.run)).collect();
        assert_eq!((salvaged.runs_lost, lost), (1, vec![(2, Some(log(1, 0).header.id()))]));
        [log(0, 20), log(2, 300), log(3, 5)].iter().for_each(|log| assert_holds(&journal, log));
        assert!(Journal::open(&dir).is_err());
    }
}

#[test]
fn a_run_whose_record_is_unreadable_is_named_by_its_verdict() {
    let (dir, journal) = history();
    drop(journal);
    let id = log(1, 0).header.id();
    damage(&dir, &[&id.0[..], b"\x04game"].concat());
    let (salvaged, journal, _to) = salvaged(&dir);
    assert_eq!(salvaged.lost.iter().map(|loss| loss.run).collect::<Vec<_>>(), [None, Some(id)]);
    assert_holds(&journal, &log(2, 300));
}

#[test]
fn a_run_keeps_the_events_before_its_damage() {
    let (dir, journal) = history();
    drop(journal);
    let live = log(0, 20);
    let mut seal = Vec::new();
    binary::write_seal(live.seal.as_ref().unwrap(), &mut seal);
    damage(&dir, &seal);
    let (salvaged, journal, _to) = salvaged(&dir);
    assert_eq!((salvaged.runs_lost, salvaged.lost[0].run), (0, Some(live.header.id())));
    assert_holds(&journal, &Log { events: events(9), seal: None, ..live });
}

#[test]
fn missing_commits_and_a_missing_head_are_listed() {
    let (dir, journal) = history();
    drop(journal);
    let head = fs::read(dir.path().join("head")).unwrap();
    fs::remove_file(dir.path().join("head")).unwrap();
    let (without_head, ..) = salvaged(&dir);
    assert_eq!((without_head.journal.runs, without_head.lost.len()), (4, 1));

    fs::write(dir.path().join("head"), head).unwrap();
    fs::write(first_store(dir.path()).join("db"), "").unwrap();
    let (emptied, ..) = salvaged(&dir);
    assert_eq!((emptied.runs_lost, &*emptied.lost[0].what), (4, "every commit from this to 7"));
    assert!(matches!(salvage(&dir, &dir), Err(Error::NotEmpty { .. })));
}

#[test]
fn a_wrong_byte_in_the_frame_of_a_part_loses_nothing() {
    let (dir, journal) = journal();
    import_new(&journal, &[log(1, 5), log(2, 5)]);
    let head = journal.head();
    drop(journal);
    let path = first_store(dir.path()).join("db");
    let tag = fs::read(dir.path().join("head")).unwrap();
    fs::File::open(&path).unwrap().lock().unwrap();
    let whole = fs::read(&path).unwrap();
    for place in 0..42 {
        let mut file = whole.clone();
        memchr::memmem::find_iter(&whole, &tag[..16]).for_each(|part| file[part + place] ^= 0x24);
        fs::write(&path, file).unwrap();
        let (salvaged, ..) = salvaged(&dir);
        assert_eq!((salvaged.journal.position, salvaged.lost), (head, Vec::new()), "byte {place}");
    }
}

#[test]
fn an_unfinished_restore_is_no_journal_to_salvage() {
    let (dir, journal) = history();
    drop(journal);
    fs::write(dir.path().join("reprise-journal"), "reprise journal unfinished\n").unwrap();
    let error = salvage(&dir, tempfile::tempdir().unwrap()).unwrap_err();
    assert!(error.to_string().contains("did not finish"));
}

#[test]
fn closed_stores_are_salvaged_too() {
    let (dir, journal) = history();
    journal.compact().unwrap();
    import_new(&journal, &[log(4, 1)]);
    let checked = journal.check(None).unwrap();
    drop(journal);
    let salvaged = salvage(&dir, tempfile::tempdir().unwrap()).unwrap();
    assert_eq!((salvaged.journal, salvaged.lost), (checked, Vec::new()));
}

#[test]
fn a_person_whose_record_is_lost_is_made_again_from_a_log() {
    let (dir, journal) = journal();
    journal.register("annabel").unwrap().unwrap();
    let registered = backup(&journal, 0);
    let logs = [1, 2].map(|seed| sealed(header("game", &["annabel"], seed), events(2)));
    import_new(&journal, &logs);
    drop(journal);
    damage(&dir, &registered[registered.len() - 20..]);
    let (salvaged, journal, _to) = salvaged(&dir);
    assert_eq!((salvaged.runs_lost, salvaged.lost.len()), (0, 1));
    assert_eq!(journal.info(logs[1].header.id()).unwrap().unwrap().players, ["annabel"]);
}

#[test]
fn a_journal_that_shares_a_stream_may_be_behind_and_so_counts_as_restored() {
    for was_leader in [true, false] {
        let (dir, journal) = history();
        let membership = Membership { is_shared: true, was_leader, ..Membership::new().unwrap() };
        journal.set_membership(membership).unwrap();
        drop(journal);
        let (salvaged, journal, _to) = salvaged(&dir);
        assert_eq!((salvaged.lost, journal.restored().is_some()), (Vec::new(), true));
    }
}
