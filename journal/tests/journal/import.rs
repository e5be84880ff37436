use reprise_core::limits;
use reprise_journal::{Filter, InvalidWrite, Origin};

use super::*;

#[test]
fn many_logs_share_a_few_commits_and_survive_reopening() {
    let (_dir, journal) = journal();
    let logs: Vec<_> = (0..500).map(|n| log(n, n as usize % 300)).collect();
    import_new(&journal, &logs);
    assert!(
        (2..=4).contains(&journal.head().commit),
        "{} commits for 2.5 MB",
        journal.head().commit
    );
    let before = journal.list(&Filter::default()).unwrap();

    let journal = reopen(journal);
    assert_eq!(journal.count(), 500);
    assert_eq!(journal.list(&Filter::default()).unwrap(), before);
    for ((log, run), number) in logs.iter().zip(&before).zip(1..) {
        assert_holds(&journal, log);
        assert_eq!((run.number, run.id, run.origin), (number, log.header.id(), Origin::Imported));
    }
}

#[test]
fn a_run_is_stored_once() {
    let (_dir, journal) = journal();
    let answers = journal.import(&[log(1, 5), log(1, 5)]).unwrap();
    assert_eq!(answers, [Ok(Stored::New), Ok(Stored::Already)]);
    let journal = reopen(journal);
    assert_eq!(journal.import(&[log(1, 5)]).unwrap(), [Ok(Stored::Already)]);
    assert_eq!(journal.import(&[]).unwrap(), []);
    assert_eq!((journal.count(), journal.head().commit), (1, 1));
}

#[test]
fn racing_imports_store_each_run_once() {
    let (_dir, journal) = journal();
    let logs: Vec<_> = (0..50).map(|n| log(n, 5)).collect();
    let answers = race(4, |_| journal.import(&logs).unwrap()).concat();
    let count = |stored| answers.iter().filter(|&answer| *answer == Ok(stored)).count();
    assert_eq!((count(Stored::New), count(Stored::Already), journal.count()), (50, 150, 50));
}

#[test]
fn another_continuation_or_claim_is_refused() {
    let (_dir, journal) = journal();
    let first = log(1, 5);
    let mut claim = first.clone();
    claim.seal.as_mut().unwrap().claim = vec![2];
    let refused = InvalidWrite::OtherContinuation { run: first.header.id(), head: first.head() };
    assert!(refused.to_string().contains("`nonce`"));

    let answers = journal.import(&[first.clone(), log(1, 6)]).unwrap();
    assert_eq!(answers, [Ok(Stored::New), Err(refused.clone())]);
    assert_eq!(journal.import(&[log(1, 4), claim]).unwrap(), vec![Err(refused); 2]);
    assert_holds(&journal, &first);

    let mut own = first.header;
    own.nonce = Some("again".to_owned());
    import_new(&journal, &[sealed(own, events(6))]);
}

#[test]
fn an_import_never_continues_a_run_opened_here() {
    let (_dir, journal) = journal();
    let live = log(1, 5);
    let run = live.header.id();
    journal.open_run(&live.header).unwrap().unwrap();
    assert_eq!(journal.import(&[log(1, 5)]).unwrap(), [Err(InvalidWrite::OpenedHere { run })]);
    journal.append(run, run, &live.events, live.seal.as_ref()).unwrap().unwrap();
    let other = InvalidWrite::OtherContinuation { run, head: live.head() };
    assert_eq!(journal.import(&[live, log(1, 6)]).unwrap(), [Ok(Stored::Already), Err(other)]);
    assert_eq!(journal.info(run).unwrap().unwrap().origin, Origin::Opened);
}

#[test]
fn a_bad_log_is_refused_and_its_neighbours_are_stored() {
    let (_dir, journal) = journal();
    let changed = |change: fn(&mut Log)| {
        let mut log = log(0, 5);
        change(&mut log);
        log
    };
    let with = |events| sealed(header("game", &["ann"], 0), events);
    let cases = [
        (changed(|log| log.seal = None), "unsealed"),
        (changed(|log| log.seal.as_mut().unwrap().events = 4), "bad_seal"),
        (changed(|log| log.events.swap(0, 1)), "bad_seal"),
        (changed(|log| log.seal.as_mut().unwrap().claim = vec![0; 1 << 17]), "limit"),
        (sealed(header("game", &[""], 0), events(1)), "empty_name"),
        (sealed(header(&"g".repeat(limits::NAME_BYTES + 1), &["ann"], 0), events(1)), "limit"),
        (with(events(limits::EVENTS + 1)), "limit"),
        (with(vec![event(&vec![0; limits::PAYLOAD_BYTES + 1])]), "limit"),
    ];
    for ((bad, code), n) in cases.into_iter().zip(1..) {
        let answers = journal.import(&[log(n, 1), bad, log(100 + n, 1)]).unwrap();
        let codes: Vec<_> = answers.into_iter().map(|a| a.map_err(|r| r.code())).collect();
        assert_eq!(codes, [Ok(Stored::New), Err(code), Ok(Stored::New)], "case {n}");
        assert_eq!(journal.count(), 2 * u64::from(n));
    }
}

/// A log with the most events, of `size` bytes.
fn log_of_size(seed: u32, size: usize) -> Log {
    let build = |last: usize| {
        let mut events = vec![event(&[9; 797]); limits::EVENTS - 1];
        events.push(event(&vec![9; last]));
        sealed(header("game", &["ann"], seed), events)
    };
    let log = build(20_000 + size - binary::write(&build(20_000)).len());
    assert_eq!(binary::write(&log).len(), size);
    log
}

#[test]
fn the_largest_run_and_the_longest_names_make_no_blob() {
    let (dir, journal) = journal();
    let over = journal.import(&[log_of_size(0, limits::RUN_BYTES + 1)]).unwrap();
    assert!(matches!(over[..], [Err(InvalidWrite::Limit(_))]));

    let mut logs = vec![log_of_size(0, limits::RUN_BYTES)];
    for seed in 1..200 {
        let name = |n| format!("{seed:>128}{n:>128}");
        let mut header = header(&name(0), &[], seed);
        header.players = (0..limits::PLAYERS).map(name).collect();
        logs.push(sealed(header, events(1)));
    }
    import_new(&journal, &logs);
    let blobs = || std::fs::read_dir(first_store(&dir).join("blobs")).unwrap().count();
    assert_eq!(blobs(), 0);
    let journal = reopen(journal);
    logs.iter().for_each(|log| assert_holds(&journal, log));
    assert_eq!(blobs(), 0);
}

/// Such an import reaches the writer in several jobs, and each of those in many pieces.
#[test]
fn a_long_import_answers_for_each_log_in_its_place_beside_other_writes() {
    let (_dir, journal) = journal();
    let is_broken = |seed: u32| seed % 7 == 3;
    let mut logs: Vec<_> = (0..400).map(|seed| log(seed, 150)).collect();
    for (_, log) in (0..).zip(&mut logs).filter(|(seed, _)| is_broken(*seed)) {
        log.seal = None;
    }
    logs.push(log(0, 150));

    let answers = race(2, |thread| match thread {
        0 => journal.import(&logs).unwrap(),
        _ => (1000..1020).flat_map(|seed| journal.import(&[log(seed, 1)]).unwrap()).collect(),
    });
    let expected = (0..400).map(|seed| (!is_broken(seed)).then_some(Stored::New));
    let expected: Vec<_> = expected.chain([Some(Stored::Already)]).collect();
    assert_eq!(Vec::from_iter(answers[0].iter().map(|it| it.clone().ok())), expected);
    assert_eq!(answers[1], vec![Ok(Stored::New); 20]);
    let journal = reopen(journal);
    logs.iter().filter(|log| log.seal.is_some()).for_each(|log| assert_holds(&journal, log));
}
