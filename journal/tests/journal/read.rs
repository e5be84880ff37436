use std::time::{SystemTime, UNIX_EPOCH};

use reprise_journal::{Error, Filter};

use super::*;

#[test]
fn lists_by_ruleset_and_player_in_pages() {
    let (_dir, journal) = journal();
    let runs: [(&str, &[&str]); 6] = [
        ("go", &["ab", "cd"]),
        ("gomoku", &["abc"]),
        ("go", &["ab", "ab"]),
        ("gomoku", &["cd", "ab"]),
        ("go", &["ab\0", "go"]),
        ("gomoku", &["ab"]),
    ];
    let logs = runs.iter().zip(0..).map(|(run, n)| sealed(header(run.0, run.1, n), events(1)));
    import_new(&journal, &logs.collect::<Vec<_>>());
    let list = |ruleset: Option<&str>, player: Option<&str>, after, limit| -> Vec<u64> {
        let mut filter = Filter::default();
        filter.ruleset = ruleset.map(Into::into);
        filter.player = player.map(Into::into);
        filter.after = after;
        filter.limit = limit;
        journal.list(&filter).unwrap().iter().map(|run| run.number).collect()
    };
    assert_eq!(list(None, None, None, None), [1, 2, 3, 4, 5, 6]);
    assert_eq!(list(None, None, Some(2), Some(3)), [3, 4, 5]);
    assert_eq!(list(Some("go"), None, None, None), [1, 3, 5]);
    assert_eq!(list(Some("go"), None, Some(1), Some(1)), [3]);
    assert_eq!(list(None, Some("ab"), None, None), [1, 3, 4, 6]);
    assert_eq!(list(None, Some("go"), None, None), [5]);
    assert_eq!(list(Some("gomoku"), Some("ab"), None, Some(1)), [4]);
    assert_eq!(list(Some("gomoku"), Some("ab"), Some(4), Some(1)), [6]);
    assert!(list(None, Some("a"), None, None).is_empty());
    assert!(list(None, None, None, Some(0)).is_empty());
    assert!(list(Some("go"), None, Some(u64::MAX), None).is_empty());
}

#[test]
fn lists_the_newest_first_from_any_place() {
    let (_dir, journal) = journal();
    let names =
        |n: u8| (["go", "gomoku"][usize::from(n % 2)], ["a", "ab", "b"][usize::from(n % 3)]);
    // Commits of several sizes give packs of several sizes.
    for numbers in [1..=1, 2..=3, 4..=40, 41..=41, 42..=60] {
        let log = |n: u8| sealed(header(names(n).0, &[names(n).1], n.into()), events(1));
        import_new(&journal, &numbers.map(log).collect::<Vec<_>>());
    }
    for (ruleset, player) in
        [(None, None), (Some("go"), None), (None, Some("a")), (Some("go"), Some("ab"))]
    {
        for after in (0..=62).chain([u64::MAX]).map(Some).chain([None]) {
            let mut filter = Filter::default();
            filter.ruleset = ruleset.map(Into::into);
            filter.player = player.map(Into::into);
            filter.after = after;
            filter.is_reversed = true;
            let is_wanted = |&n: &u8| {
                after.is_none_or(|it| u64::from(n) < it)
                    && ruleset.is_none_or(|it| it == names(n).0)
                    && player.is_none_or(|it| it == names(n).1)
            };
            let wanted: Vec<u64> = (1..=60).rev().filter(is_wanted).map(u64::from).collect();
            let listed: Vec<_> =
                journal.list(&filter).unwrap().iter().map(|it| it.number).collect();
            assert_eq!(listed, wanted, "{filter:?}");
        }
    }
}

#[test]
fn finds_a_run_by_any_unique_prefix() {
    let (_dir, journal) = journal();
    let logs: Vec<_> = (0..40).map(|n| log(n, 1)).collect();
    import_new(&journal, &logs);
    let mut ids: Vec<_> = logs.iter().map(|log| log.header.id()).collect();
    ids.sort();
    for (id, digits) in ids.iter().flat_map(|id| [1, 2, 3, 63, 64].map(|n| (id, n))) {
        let prefix = format!("{id:.digits$}");
        let matching: Vec<_> =
            ids.iter().filter(|id| id.to_string().starts_with(&prefix)).collect();
        match journal.find(&prefix.to_uppercase()) {
            Ok(run) => assert_eq!(matching, [&run.id]),
            Err(Error::Ambiguous { candidates, .. }) if candidates.len() > 1 => {
                assert!(candidates.iter().eq(matching.into_iter().take(5)));
            }
            Err(other) => panic!("{other}"),
        }
    }
    for prefix in ["", "xyz", "é", "000000000", &format!("{}0", ids[0])] {
        assert!(matches!(journal.find(prefix), Err(Error::NoSuchRun { .. })), "{prefix}");
    }
}

#[test]
fn a_run_is_described_by_its_header_and_times() {
    let (_dir, journal) = journal();
    let now = || SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_millis() as u64;
    let log = sealed(header("go", &["b", "a"], 1), events(2));
    let start = now();
    import_new(&journal, std::slice::from_ref(&log));
    let run = journal.info(log.header.id()).unwrap().unwrap();
    assert_eq!((&*run.ruleset, run.rules_version, &run.players), ("go", 3, &log.header.players));
    assert!((start..=now()).contains(&run.opened_at));
    assert_eq!(run.accepted_at, Some(run.opened_at));
    assert_eq!(journal.info(Hash([0; 32])).unwrap(), None);
}

#[test]
fn a_run_of_another_journal_has_no_bytes_here() {
    let (_a, here) = journal();
    let (_b, there) = journal();
    import_new(&here, &[log(1, 2), log(2, 2)]);
    import_new(&there, &[log(3, 2), log(2, 1), log(1, 2)]);
    for run in there.list(&Filter::default()).unwrap() {
        assert!(matches!(here.bytes(&run), Err(Error::NoSuchRun { .. })), "run {}", run.number);
    }
}
