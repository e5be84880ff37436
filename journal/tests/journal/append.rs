use reprise_core::limits;
use reprise_journal::InvalidWrite;

use super::*;

fn open(journal: &Journal, log: &Log) -> Hash {
    assert_eq!(journal.open_run(&log.header).unwrap(), Ok(Stored::New));
    log.header.id()
}

#[test]
fn a_run_grows_to_the_log_that_was_played() {
    let (_dir, journal) = journal();
    let whole = log(1, 6);
    let run = open(&journal, &whole);
    let mut head = run;
    let mut so_far = Log { events: Vec::new(), seal: None, ..whole.clone() };
    let mut earlier = Vec::new();
    for events in whole.events.chunks(2) {
        earlier.push((journal.info(run).unwrap().unwrap(), binary::write(&so_far)));
        head = journal.append(run, head, events, None).unwrap().unwrap();
        so_far.events.extend_from_slice(events);
        assert_holds(&journal, &so_far);
    }
    earlier.push((journal.info(run).unwrap().unwrap(), binary::write(&so_far)));
    assert_eq!(journal.append(run, head, &[], whole.seal.as_ref()).unwrap(), Ok(whole.head()));

    let journal = reopen(journal);
    assert_holds(&journal, &whole);
    for (info, bytes) in earlier {
        assert_eq!(journal.bytes(&info).unwrap(), bytes);
    }
}

#[test]
fn the_same_retry_gets_the_first_answer_and_a_changed_one_is_refused() {
    let (_dir, journal) = journal();
    let log = log(1, 4);
    let run = open(&journal, &log);
    let events = &log.events;
    let seal = log.seal.as_ref();
    let first = journal.append(run, run, &events[..2], None).unwrap().unwrap();
    let second = journal.append(run, first, &events[2..3], None).unwrap().unwrap();

    let journal = reopen(journal);
    assert_eq!(journal.open_run(&log.header).unwrap(), Ok(Stored::Already));
    assert_eq!(journal.append(run, run, &events[..2], None).unwrap(), Ok(first));
    let stale = Err(InvalidWrite::StaleHead { head: second });
    for changed in [&events[..1], &events[..3], &events[1..3]] {
        assert_eq!(journal.append(run, run, changed, None).unwrap(), stale);
    }
    assert_eq!(journal.append(run, Hash([0; 32]), &events[3..], None).unwrap(), stale);

    for _ in 0..2 {
        assert_eq!(journal.append(run, second, &events[3..], seal).unwrap(), Ok(log.head()));
    }
    assert_eq!(journal.append(run, run, &events[..2], None).unwrap(), Ok(first));
    let claim = Seal { claim: vec![2], ..seal.unwrap().clone() };
    for (head, seal) in [(second, Some(&claim)), (second, None), (log.head(), None)] {
        assert_eq!(
            journal.append(run, head, &events[3..], seal).unwrap(),
            Err(InvalidWrite::Sealed)
        );
    }
    assert_eq!(journal.head().commit, 4);
    assert_holds(&journal, &log);
}

#[test]
fn bad_appends_store_nothing() {
    let (_dir, journal) = journal();
    let live = log(1, 3);
    let whole = log(2, 3);
    let run = open(&journal, &live);
    let imported = whole.header.id();
    import_new(&journal, &[log(2, 3)]);
    let refusal = |run, head, events, seal| journal.append(run, head, events, seal).unwrap();
    let events = &live.events[..];
    let nowhere = Hash([0; 32]);
    let miscounted = Seal { events: 2, ..live.seal.clone().unwrap() };

    assert_eq!(refusal(nowhere, nowhere, events, None), Err(InvalidWrite::NoSuchRun));
    assert_eq!(refusal(run, run, &[], None), Err(InvalidWrite::Empty));
    assert_eq!(refusal(run, run, events, whole.seal.as_ref()), Err(InvalidWrite::BadSeal));
    assert_eq!(refusal(run, run, events, Some(&miscounted)), Err(InvalidWrite::BadSeal));
    assert_eq!(refusal(imported, whole.head(), events, None), Err(InvalidWrite::Sealed));
    assert_eq!(
        journal.open_run(&whole.header).unwrap(),
        Err(InvalidWrite::Imported { run: imported })
    );
    assert_eq!(journal.open_run(&header("", &["a"], 3)).unwrap().unwrap_err().code(), "empty_name");
    assert_eq!(journal.head().commit, 2);
}

#[test]
fn limits_count_the_whole_run() {
    let (_dir, journal) = journal();
    let large = vec![event(&vec![0; limits::PAYLOAD_BYTES]); 127];
    for (seed, events, what) in [(1, events(limits::EVENTS), "events"), (2, large, "bytes")] {
        let run = open(&journal, &log(seed, 0));
        let head = journal.append(run, run, &events, None).unwrap().unwrap();
        let refused = journal.append(run, head, &events[..1], None).unwrap().unwrap_err();
        assert!(matches!(refused, InvalidWrite::Limit(limit) if limit.what.starts_with(what)));
    }
}

#[test]
fn racing_appends_at_one_head_have_one_winner() {
    let (_dir, journal) = journal();
    let mut log = Log { seal: None, ..log(1, 0) };
    let run = open(&journal, &log);
    for _ in 0..20 {
        let before = log.head();
        let answers = race(8, |n| journal.append(run, before, &[event(&[n as u8])], None).unwrap());
        let winner = answers.iter().position(Result::is_ok).expect("one wins");
        log.events.push(event(&[winner as u8]));
        let mut expected = vec![Err(InvalidWrite::StaleHead { head: log.head() }); 8];
        expected[winner] = Ok(log.head());
        assert_eq!(answers, expected);
    }
    assert_holds(&journal, &log);
}

#[test]
fn clients_read_whole_prefixes_while_others_write() {
    let (_dir, journal) = journal();
    let logs: Vec<_> = (0..16).map(|n| log(n, 20)).collect();
    let runs: Vec<_> = logs.iter().map(|log| open(&journal, log)).collect();
    let written: Vec<_> = logs.iter().map(binary::write).collect();
    race(16, |n| {
        let mut head = runs[n];
        let other = (n + 1) % 16;
        for event in logs[n].events.chunks(1) {
            head = journal.append(runs[n], head, event, None).unwrap().unwrap();
            assert_eq!(journal.info(runs[n]).unwrap().unwrap().head, head);
            let seen = journal.info(runs[other]).unwrap().unwrap();
            assert_eq!(journal.bytes(&seen).unwrap(), written[other][..seen.size as usize]);
        }
        journal.append(runs[n], head, &[], logs[n].seal.as_ref()).unwrap().unwrap();
    });
    let journal = reopen(journal);
    logs.iter().for_each(|log| assert_holds(&journal, log));
}
