use std::fs;

use reprise_journal::{ERASED_NAME, Extras, OwnedNote, Owner, Place, RemovalCause, salvage};

use super::*;
use crate::folder::contents;

const NAME: &str = "Zoë Quixley";
const LABEL: &str = "zoe@mail.example";

fn labelled(players: &[&str], seed: u32) -> Log {
    let mut header = header("game", players, seed);
    header.labels.insert("mail".to_owned(), LABEL.to_owned());
    sealed(header, events(200))
}

/// Her runs and notes lie in two closed stores and the open one, among those of others.
fn with_her() -> (TempDir, Journal) {
    let (dir, journal) = history();
    journal
        .accept(&[
            crate::judged(labelled(&[NAME, "ann"], 10), "verified"),
            crate::judged(log(11, 3), "verified"),
        ])
        .unwrap();
    journal.compact().unwrap();
    let person = journal.person(NAME).unwrap().unwrap();
    let live = labelled(&[NAME], 12);
    let run = live.header.id();
    let mut extras = Extras::default();
    let note = |owner, is_personal, key: &str| OwnedNote {
        owner,
        is_personal,
        key: key.into(),
        value: LABEL.into(),
    };
    extras.owned_notes =
        vec![note(Owner::Run(run), false, "team"), note(Owner::Person(person), true, NAME)];
    extras.places.push((b"all".into(), person, Some(Place { order: vec![1], value: Vec::new() })));
    extras.due = Some(5);
    journal.open_run_with(&live.header, extras).unwrap().unwrap();
    journal.compact().unwrap();
    journal.append(run, run, &live.events[..5], None).unwrap().unwrap();
    let mut refused = NewRejection::new(None, judgement("tampered"), binary::write(&live));
    refused.judgement.message = Some(format!("{NAME} is not allowed"));
    refused.submitted_by = Some(person);
    journal.reject(vec![refused]).unwrap();
    (dir, journal)
}

fn erase_her(journal: &Journal) {
    let person = Owner::Person(journal.person(NAME).unwrap().unwrap());
    let rejection = Owner::Rejection(journal.rejection(2).unwrap().unwrap().digest);
    crate::remove(journal, RemovalCause::Erasure, vec![person, rejection]);
}

#[track_caller]
fn assert_she_is_gone(journal: &Journal) {
    let later_backup = backup(journal, 0);
    for bytes in [NAME.as_bytes(), LABEL.as_bytes(), &labelled(&[NAME], 12).header.seed.0] {
        assert!(
            !any_file_has(journal.dir(), bytes) && !has(&later_backup, bytes),
            "{}",
            bytes.escape_ascii()
        );
    }
    let shared = journal.info(labelled(&[NAME, "ann"], 10).header.id()).unwrap().unwrap();
    assert_eq!(shared.players, [ERASED_NAME, "ann"]);
    assert_eq!(journal.verdict(&shared).unwrap(), Some(judgement("verified")));
    assert!(matches!(journal.bytes(&shared), Err(Error::Removed { .. })));
    assert_eq!((journal.person(NAME).unwrap(), journal.ranking(b"all").size().unwrap()), (None, 0));
    assert_eq!(
        (journal.note(b"team").unwrap(), journal.personal_note(NAME.as_bytes()).unwrap()),
        (None, None)
    );
    assert_eq!(journal.due(9, 9).unwrap(), []);
    let rejection = journal.rejection(2).unwrap().unwrap();
    assert_eq!(
        (rejection.judgement, rejection.submitted_by, rejection.is_kept),
        (judgement("tampered"), None, false)
    );
    [log(0, 20), log(1, 300), log(11, 3)].iter().for_each(|log| assert_holds(journal, log));
    let checked = journal.check(None).unwrap();
    assert_eq!((checked.removals[0].cause, checked.removals[0].runs), (RemovalCause::Erasure, 2));
    assert_eq!((checked.unfinished_removals, checked.evidence_bytes), (0, 4));
}

#[test]
fn an_erasure_leaves_no_byte_of_a_name_and_moves_no_head() {
    let (dir, journal) = with_her();
    assert!(any_file_has(&dir, NAME) && any_file_has(&dir, LABEL));
    let before = journal.head();
    let first = journal.person(NAME).unwrap().unwrap();
    erase_her(&journal);
    assert_she_is_gone(&journal);
    assert_eq!(journal.check(Some(before.head)).unwrap().expected_at, Some(before.commit));

    let journal = reopen(journal);
    assert_she_is_gone(&journal);
    assert_she_is_gone(&restore_all(&[&backup(&journal, 0)]).unwrap().1);
    assert_ne!(journal.register(NAME).unwrap().unwrap(), first, "she comes back as a new person");
    let head = journal.head();
    drop(journal);
    let salvaged = salvage(&dir, tempfile::tempdir().unwrap()).unwrap();
    assert_eq!((salvaged.journal.position, salvaged.lost), (head, Vec::new()));
}

#[test]
fn a_later_backup_carries_the_erasure_into_an_older_one() {
    let (_dir, journal) = with_her();
    let older = backup(&journal, 0);
    let since = journal.head().commit;
    erase_her(&journal);
    let later = backup(&journal, since);
    let (_to, restored) = restore_all(&[&older, &later]).unwrap();
    assert_she_is_gone(&restored);
    assert_eq!(restored.head(), journal.head());

    let (to, first) = restore_all(&[&older]).unwrap();
    drop(first);
    reprise_journal::restore(&to, [("later".to_owned(), &later[..])]).unwrap();
    assert_she_is_gone(&Journal::open(&to).unwrap());
}

#[test]
fn a_payload_that_is_gone_without_a_record_is_found() {
    let (_dir, journal) = with_her();
    let before = journal.head();
    erase_her(&journal);
    // These are the erased commits, up to the one before the erasure's record.
    let mut at = journal.position(0).unwrap().unwrap();
    let mut edited = reprise_journal::Backup::new(at, before).start();
    while at != before {
        let (bytes, next) = journal.commit_after(at).unwrap();
        edited.extend(bytes);
        at = next;
    }
    let error = restore_all(&[&edited]).err().unwrap().to_string();
    assert!(error.contains("no erasure or pruning is recorded for that"), "{error}");
}

#[test]
fn a_salvage_that_loses_the_record_of_an_erasure_makes_it_again() {
    let (dir, journal) = with_her();
    // The erasure's record gets a store of its own.
    journal.compact().unwrap();
    erase_her(&journal);
    let key = [&journal.head().commit.to_be_bytes()[..], &[0; 6]].concat();
    drop(journal);
    let id = &fs::read(dir.path().join("head")).unwrap()[..16];
    let piece: Vec<u8> = id.iter().map(|byte| !byte).chain(key).collect();
    let (store, _) = contents(dir.path()).into_iter().find(|(_, it)| has(it, &piece)).unwrap();
    fs::write(store, "").unwrap();
    let to = tempfile::tempdir().unwrap();
    assert_eq!(salvage(&dir, &to).unwrap().lost.len(), 2);
    assert_she_is_gone(&Journal::open(&to).unwrap());
}

#[test]
fn a_pruning_gives_the_disk_back_and_keeps_verdicts() {
    let (dir, journal) = journal();
    let logs: Vec<_> = (0..60).map(|seed| crate::judged(log(seed, 2000), "verified")).collect();
    journal.accept(&logs).unwrap();
    journal.compact().unwrap();
    let size = || contents(dir.path()).iter().map(|(_, bytes)| bytes.len()).sum::<usize>();
    let before = size();
    let owners = logs[..50].iter().map(|(log, _)| Owner::Run(log.header.id()));
    // A pruning takes nothing but logs.
    let owners = owners.chain(journal.person("ann").unwrap().map(Owner::Person));
    crate::remove(&journal, RemovalCause::Pruning, owners.collect());
    let pruned_bytes: usize = logs[..50].iter().map(|(log, _)| binary::write(log).len()).sum();
    assert!(before - size() > pruned_bytes * 8 / 10, "{before} bytes, and then {}", size());

    let journal = reopen(journal);
    let run = journal.info(logs[0].0.header.id()).unwrap().unwrap();
    assert_eq!((&*run.players[0], run.removed.unwrap().cause), ("ann", RemovalCause::Pruning));
    assert_eq!(journal.verdict(&run).unwrap(), Some(judgement("verified")));
    assert_holds(&journal, &logs[50].0);
    assert_eq!(journal.accept(&logs[..1]).unwrap(), [Ok(Stored::Already)]);
    assert_eq!(
        restore_all(&[&backup(&journal, 0)]).unwrap().1.check(None).unwrap().removals[0].runs,
        50
    );
}
