use reprise_journal::{Checked, restore};

use super::*;
use crate::folder::contents;

fn restored(dir: impl AsRef<Path>, backups: &[&[u8]]) -> Result<Checked, Error> {
    restore(dir, backups.iter().map(|&bytes| ("backup".to_owned(), bytes)))
}

#[test]
fn a_restore_gives_the_same_head_and_goes_on_from_it() {
    let (_dir, journal) = history();
    let to = tempfile::tempdir().unwrap();
    assert_eq!(restored(&to, &[&backup(&journal, 0)]).unwrap(), journal.check(None).unwrap());
    let copy = Journal::open(&to).unwrap();
    [log(0, 20), log(1, 300), log(3, 5)].iter().for_each(|log| assert_holds(&copy, log));
    assert_eq!(copy.list(&Default::default()).unwrap(), journal.list(&Default::default()).unwrap());
    assert_eq!(copy.public_keys().unwrap(), journal.public_keys().unwrap());
    assert!(!to.path().join("receipt-key").exists());
    import_new(&copy, &[log(4, 1)]);
    assert_eq!(copy.check(Some(journal.head().head)).unwrap().expected_at, Some(7));
}

#[test]
fn later_backups_extend_a_whole_one_in_any_order_and_may_overlap() {
    let (_dir, journal) = history();
    let whole = backup(&journal, 0);
    import_new(&journal, &[log(4, 1)]);
    let second = backup(&journal, 7);
    import_new(&journal, &[log(5, 1)]);
    let third = backup(&journal, 8);
    let overlapping = backup(&journal, 5);
    assert!(second.len() < 600);

    let [together, stepwise] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    assert_eq!(restored(&together, &[&third, &whole, &second]).unwrap().position, journal.head());
    let error = |backup| restored(&stepwise, &[backup]).unwrap_err().to_string();
    assert!(error(&second).contains("give the whole backup"));
    restored(&stepwise, &[&whole]).unwrap();
    assert!(error(&third).contains("it follows commit 8, and the journal ends at 7"));
    for _ in 0..2 {
        assert_eq!(restored(&stepwise, &[&overlapping]).unwrap().position, journal.head());
    }
    assert!(matches!(journal.backup(10, Vec::new()), Err(Error::NoSuchCommit { last: 9, .. })));
}

#[test]
fn nothing_is_overwritten() {
    let (dir, journal) = history();
    let (_other, other) = history();
    import_new(&other, &[log(4, 1)]);
    let head = journal.head();
    let foreign = backup(&other, 7);
    let whole = backup(&journal, 0);
    drop(journal);
    let before = contents(dir.path());
    for folder in [dir.path(), &dir.path().join("store")] {
        assert!(matches!(restored(folder, &[&whole]), Err(Error::NotEmpty { .. })));
    }
    assert!(contents(dir.path()) == before);
    assert!(restored(&dir, &[&foreign]).unwrap_err().to_string().contains("another history"));
    assert_eq!(Journal::open(&dir).unwrap().head(), head);
}

#[test]
fn a_cut_or_changed_backup_is_refused_and_leaves_nothing() {
    let (_dir, journal) = journal();
    let to = tempfile::tempdir().unwrap();
    (0..2).for_each(|seed| import_new(&journal, &[log(seed, 1)]));
    let whole = backup(&journal, 0);
    let refuse = |bytes: &[u8], what: String| {
        assert!(matches!(restored(&to, &[bytes]), Err(Error::BadBackup { .. })), "{what}");
        assert_eq!(contents(to.path()), [], "{what}");
    };
    for place in (0..whole.len()).step_by(5) {
        let mut changed = whole.clone();
        changed[place] ^= 0x10;
        refuse(&changed, format!("changed at {place}"));
        refuse(&whole[..place], format!("cut at {place}"));
    }
    refuse(&[&whole[..], &[0]].concat(), "longer".to_owned());
    let newer = [&whole[..11], &[3], &whole[12..]].concat();
    assert!(restored(&to, &[&newer]).unwrap_err().to_string().contains("it has format 3"));
}
