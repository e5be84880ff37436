use std::fs;

use super::*;

#[test]
fn a_sound_journal_passes_and_knows_its_earlier_heads() {
    let (_dir, journal) = history();
    let checked = journal.check(None).unwrap();
    assert_eq!((checked.position, checked.position.commit), (journal.head(), 7));
    assert_eq!(
        (checked.runs, checked.rejections, checked.evidence_bytes, checked.keys),
        (4, 1, 4, 1)
    );
    for commit in 0..=7 {
        let head = journal.position(commit).unwrap().unwrap().head;
        assert_eq!(journal.check(Some(head)).unwrap().expected_at, Some(commit));
    }
    assert_eq!(journal.position(8).unwrap(), None);
    // Another journal with the same runs has another key, and so another head.
    let other = history().1.head().head;
    assert!(matches!(journal.check(Some(other)), Err(Error::NotInHistory { .. })));
}

#[test]
fn verdicts_and_evidence_are_records_and_no_runs() {
    let (_dir, journal) = history();
    let verdict = |journal: &Journal, seed| {
        let run = journal.info(log(seed, 0).header.id()).unwrap().unwrap();
        journal.verdict(&run).unwrap().map(|judgement| judgement.verdict)
    };
    assert_eq!([verdict(&journal, 1), verdict(&journal, 3)], [Some("verified".into()), None]);
    let again = [crate::judged(log(1, 300), "stated"), crate::judged(log(3, 5), "stated")];
    assert_eq!(journal.accept(&again).unwrap(), [Ok(Stored::Already), Ok(Stored::Already)]);
    let junk = NewRejection::new(None, judgement("tampered"), b"junk".into());
    assert_eq!(journal.reject(vec![junk]).unwrap(), [Ok(Stored::Already)]);

    let journal = reopen(journal);
    assert_eq!([1, 3].map(|seed| verdict(&journal, seed).unwrap()), ["verified", "stated"]);
    let rejection = journal.rejection(1).unwrap().unwrap();
    assert_eq!(rejection.judgement.verdict, "malformed");
    assert_eq!(journal.evidence(&rejection).unwrap().unwrap(), b"junk");
    assert_eq!((journal.rejection(2).unwrap(), journal.check(None).unwrap().runs), (None, 4));
}

/// What the open or the check says of a journal that has been tampered with.
fn complaint(change: impl FnOnce(&sled::Db)) -> String {
    let (dir, journal) = history();
    drop(journal);
    tamper(&dir, change);
    let error = Journal::open(&dir).and_then(|journal| journal.check(None)).unwrap_err();
    assert!(matches!(error, Error::Damaged { .. } | Error::Behind { .. }), "{error}");
    error.to_string()
}

#[test]
fn a_removed_changed_or_reordered_commit_shows() {
    assert!(complaint(|db| drop(db.remove(part_key(2, 0, 1)))).contains("commit 2"));
    let changed = complaint(|db| {
        let mut part = db.get(part_key(2, 0, 0)).unwrap().unwrap().to_vec();
        part[5000] ^= 1;
        db.insert(part_key(2, 0, 0), part).unwrap();
    });
    assert!(
        changed.contains(&format!("changed bytes of run {}", log(1, 0).header.id())),
        "{changed}"
    );
    let reordered = complaint(|db| {
        let third = db.get(part_key(3, 0, 0)).unwrap().unwrap();
        let fourth = db.insert(part_key(4, 0, 0), third).unwrap().unwrap();
        db.insert(part_key(3, 0, 0), fourth).unwrap();
    });
    assert!(reordered.contains("ends at commit 2"), "{reordered}");
    assert!(complaint(|db| drop(db.insert(part_key(7, 1, 0), "x"))).contains("not in its chain"));
}

#[test]
fn keys_reserved_for_a_commit_that_never_came_do_no_harm() {
    let (dir, journal) = history();
    let next = journal.head().commit + 1;
    drop(journal);
    tamper(&dir, |db| (0..30).for_each(|part| drop(db.insert(part_key(next, 0, part), ""))));
    let journal = Journal::open(&dir).unwrap();
    let runs = journal.check(None).unwrap().runs;
    journal.import(&[log(99, 3)]).unwrap();
    assert_eq!(journal.check(None).unwrap().runs, runs + 1);
}

#[test]
fn runs_in_closed_stores_are_found_by_number_id_and_name() {
    let (_dir, journal) = history();
    let before = journal.count();
    let logs: Vec<_> = (100..500).map(|number| log(number, 3)).collect();
    for group in logs.chunks(190) {
        journal.compact().unwrap();
        import_new(&journal, group);
    }
    let mut filter = reprise_journal::Filter::default();
    filter.ruleset = Some(logs[0].header.ruleset.clone());
    filter.limit = Some(1);
    for (number, log) in (before + 1..).zip(&logs) {
        let run = journal.info(log.header.id()).unwrap().unwrap();
        assert_eq!((run.number, run.head), (number, log.head()));
        filter.after = Some(number - 1);
        assert_eq!(journal.list(&filter).unwrap(), [run]);
    }
    assert_eq!(journal.check(None).unwrap().runs, before + 400);
}

#[test]
fn any_changed_or_missing_entry_of_a_store_or_a_table_shows() {
    let (dir, journal) = history();
    journal.compact().unwrap();
    import_new(&journal, &[log(4, 200)]);
    drop(journal);
    let stores = fs::read_dir(dir.path().join("stores")).unwrap().map(|it| it.unwrap().path());
    let stores: Vec<_> = stores.filter(|path| path.is_dir()).collect();
    assert_eq!(stores.len(), 4, "an open store, a closed one, and a table of each section");
    let (tables, stores): (Vec<_>, Vec<_>) =
        stores.iter().partition(|it| it.join("table").exists());
    for file in tables.iter().map(|table| table.join("table")) {
        let sound = fs::read(&file).unwrap();
        let changed =
            |place: usize| [&sound[..place], &[!sound[place]], &sound[place + 1..]].concat();
        let places = (0..sound.len()).rev().step_by(sound.len() / 12);
        for wrong in places.map(changed).chain([sound[1..].to_vec(), Vec::new()]) {
            fs::write(&file, wrong).unwrap();
            let checked = Journal::open(&dir).and_then(|it| it.check(None));
            assert!(matches!(checked, Err(Error::Damaged { .. })), "{file:?}: {checked:?}");
        }
        fs::write(&file, sound).unwrap();
    }
    for store in stores {
        let mut entries = Vec::new();
        tamper_with(store, |db| entries = db.iter().map(Result::unwrap).collect());
        for (key, value) in entries {
            let mut changed = value.to_vec();
            changed[value.len() / 2] ^= 1;
            // The value that ends a closed store means nothing, so only its loss counts.
            for wrong in [Some(changed), None].into_iter().skip(usize::from(key == [0xff])) {
                tamper_with(store, |db| drop(db.update_and_fetch(&key, |_| wrong.clone())));
                assert!(
                    Journal::open(&dir).and_then(|it| it.check(None)).is_err(),
                    "{store:?} {key:?}"
                );
            }
            tamper_with(store, |db| drop(db.insert(&key, value)));
        }
    }
    Journal::open(&dir).unwrap().check(None).unwrap();
}

#[test]
fn a_store_that_has_fallen_behind_says_how_far() {
    let (dir, journal) = history();
    drop(journal);
    let mut earlier = Vec::new();
    tamper(&dir, |db| earlier = db.iter().map(Result::unwrap).collect());
    let journal = Journal::open(&dir).unwrap();
    import_new(&journal, &[log(4, 1), log(5, 1)]);
    import_new(&journal, &[log(6, 1)]);
    drop(journal);
    tamper(&dir, |db| {
        db.clear().unwrap();
        earlier.into_iter().for_each(|(key, value)| drop(db.insert(key, value)));
    });
    let error = Journal::open(&dir).unwrap_err();
    assert!(matches!(error, Error::Behind { has: 7, acknowledged: 9, runs: 3, .. }));
    assert!(
        error.to_string().contains("2 commits with 3 runs are missing; `reprise journal salvage")
    );
}

#[test]
fn a_head_file_may_lag_or_lose_a_slot_but_not_vanish() {
    let (dir, journal) = history();
    let file = dir.path().join("head");
    let earlier = fs::read(&file).unwrap();
    import_new(&journal, &[log(4, 1)]);
    let head = journal.head();
    drop(journal);
    for place in [20, 4096 + 20] {
        let mut torn = earlier.clone();
        torn[place] ^= 1;
        fs::write(&file, torn).unwrap();
        assert_eq!(Journal::open(&dir).unwrap().head(), head);
        let mended = fs::read(&file).unwrap();
        assert!(mended.windows(32).any(|bytes| bytes == head.head.0));
    }
    fs::remove_file(file).unwrap();
    assert!(matches!(Journal::open(&dir), Err(Error::Damaged { .. })));
    fs::write(dir.path().join("reprise-journal"), "").unwrap();
    assert!(matches!(Journal::open(&dir), Err(Error::Damaged { .. })));
}

#[test]
fn a_damaged_or_retired_private_key_is_never_taken_for_a_new_one() {
    let (dir, journal) = history();
    let file = dir.path().join("receipt-key");
    let mut bytes = fs::read(&file).unwrap();
    assert_eq!(journal.signing_key(false, public).unwrap(), bytes[..32]);
    bytes[3] ^= 1;
    fs::write(&file, &bytes).unwrap();
    assert!(matches!(journal.signing_key(false, public), Err(Error::Key { .. })));
    let rotated = journal.signing_key(true, public).unwrap();
    assert_eq!(journal.public_keys().unwrap()[1..], [public(&rotated)]);
    bytes[3] ^= 1;
    fs::write(&file, bytes).unwrap();
    assert!(journal.signing_key(false, public).unwrap_err().to_string().contains("rotated out"));
}
