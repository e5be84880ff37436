//! Tests that need the crate's internals: group commit, a failed fsync, a full quota and full stores.

use std::sync::{OnceLock, mpsc};

use reprise_engine::log::{Action, Event, Header, Log, Seal, binary};
use reprise_engine::{Actor, Hash, Identity, Seed};

#[cfg(unix)]
use crate::Error;
use crate::folder::Mode;
use crate::request::{EventBatch, Request};
use crate::store::Limits;
use crate::writer::{self, Job};
use crate::{Filter, InvalidWrite, Journal, Judgement, NewRejection, Stored, folder};

pub(crate) fn log(seed: u8) -> Log {
    let players = vec![format!("p{}", seed % 3)];
    let header = Header::new(&Identity::new("game", 1), Seed([seed; 32]), players, Vec::new());
    let event = |n| Event { action: Action::command(Actor::Player(0), &[n]), state: Hash([n; 32]) };
    let mut log = Log { header, events: (0..250).map(event).collect(), seal: None };
    log.seal = Some(Seal { events: 250, head: log.head(), claim: vec![1] });
    log
}

#[test]
fn jobs_that_wait_together_share_a_commit_and_see_each_other() {
    let dir = tempfile::tempdir().unwrap();
    let (store, _lock) =
        folder::open(dir.path(), Mode::Create, folder::LOCK_TIMEOUT, Limits::default()).unwrap();
    let Log { header, events, .. } = log(0);
    let run = header.id();
    let append = |events| {
        EventBatch::new(run, events, None).map(|batch| Request::Append {
            run,
            expected: run,
            batch,
        })
    };
    let head = reprise_engine::log::chain::extend(run, &events[..1]);
    let cases = [
        (Request::open(&header), Ok(Stored::New)),
        (append(&events[..1]), Ok(Stored::New)),
        (append(&events[..1]), Ok(Stored::Already)),
        (append(&events[..2]), Err(InvalidWrite::StaleHead { head })),
        (Request::import(&log(1)), Ok(Stored::New)),
        (Request::import(&log(1)), Ok(Stored::Already)),
    ];
    let (queue, jobs) = mpsc::channel();
    let waiting = cases.map(|(request, expected)| {
        let (reply, answers) = mpsc::sync_channel(1);
        queue.send(Job { requests: vec![request], more: None, reply }).unwrap();
        (answers, expected)
    });
    drop(queue);
    writer::serve(&store, &jobs, &crate::replica::Writes::Local.into(), &OnceLock::new());
    for (answers, expected) in waiting {
        assert_eq!(answers.recv().unwrap(), Ok(vec![expected]));
    }
    let counters = store.snapshot().index.counters;
    assert_eq!((counters.commits, counters.runs), (1, 2));
}

/// A journal that holds the header of `log(0)`, and whose next fsync fails.
#[cfg(unix)]
fn failing(dir: &tempfile::TempDir) -> Journal {
    let journal = Journal::open_or_create(dir).unwrap();
    journal.open_run(&log(0).header).unwrap().unwrap();
    journal.store.snapshot().open_store().database().unwrap().fail_later_syncs();
    journal
}

#[cfg(unix)]
#[test]
fn an_append_without_its_fsync_is_neither_acknowledged_nor_shown() {
    let dir = tempfile::tempdir().unwrap();
    let journal = failing(&dir);
    let log = log(0);
    let run = log.header.id();
    let append = |journal: &Journal| journal.append(run, run, &log.events, log.seal.as_ref());
    let first = append(&journal).unwrap_err();
    assert!(matches!(&first, Error::Stopped { cause, .. } if cause.contains("os error")));
    let shown = journal.info(run).unwrap().unwrap();
    assert_eq!((shown.events, shown.head, shown.accepted_at), (0, run, None));
    assert_eq!(append(&journal).unwrap_err().to_string(), first.to_string());

    drop(journal);
    let journal = Journal::open(&dir).unwrap();
    assert_eq!(append(&journal).unwrap(), Ok(log.head()));
    assert_eq!(journal.bytes(&journal.info(run).unwrap().unwrap()).unwrap(), binary::write(&log));
}

#[cfg(unix)]
#[test]
fn an_import_without_its_fsync_is_neither_acknowledged_nor_shown() {
    let dir = tempfile::tempdir().unwrap();
    let journal = failing(&dir);
    let run = log(1).header.id();
    assert!(matches!(journal.import(&[log(1)]), Err(Error::Stopped { .. })));
    assert_eq!(journal.count(), 1);
    assert_eq!(journal.info(run).unwrap(), None);
    assert!(matches!(journal.find(&run.to_string()), Err(Error::NoSuchRun { .. })));
    let filter = Filter { ruleset: Some("game".to_owned()), ..Filter::default() };
    assert_eq!(journal.list(&filter).unwrap().len(), 1);
}

#[test]
fn past_the_quota_a_verdict_is_recorded_and_no_evidence_is_evicted() {
    let dir = tempfile::tempdir().unwrap();
    let limits = Limits { evidence_bytes: 1000, ..Limits::default() };
    let journal = Journal::open_with(dir.path(), Mode::Create, limits).unwrap();
    let rejected = |size| NewRejection::new(None, Judgement::default(), vec![7; size]);
    journal.reject([600, 401, 400, 1].map(rejected).into()).unwrap();
    let kept = |number| journal.evidence(&journal.rejection(number).unwrap().unwrap()).unwrap();
    assert_eq!([1, 2, 3, 4].map(kept), [Some(vec![7; 600]), None, Some(vec![7; 400]), None]);
    assert_eq!(journal.check(None).unwrap().evidence_bytes, 1000);
}

#[test]
fn a_verdict_that_does_not_read_fails_the_check() {
    let junk = || vec![0xff; 3].into();
    let digest = Hash([1; 32]);
    let record = Judgement::default().rejection(None, digest, 1, None);
    let rejection = Request::Reject { record, digest, judgement: junk(), log: None };
    let log = reprise_engine::log::SealedLog::check(log(0)).unwrap();
    for request in [Request::accept(&log, junk()), Ok(rejection)] {
        let dir = tempfile::tempdir().unwrap();
        let journal = Journal::open_or_create(dir.path()).unwrap();
        assert_eq!(journal.write_all([request].into_iter()).unwrap(), [Ok(Stored::New)]);
        let error = journal.check(None).unwrap_err().to_string();
        assert!(error.contains("an entry is unreadable"), "{error}");
    }
}

#[test]
fn full_stores_are_closed_while_writers_readers_and_a_check_go_on() {
    let dir = tempfile::tempdir().unwrap();
    let limits = Limits { store_weight: 60_000, ..Limits::default() };
    let journal = Journal::open_with(dir.path(), Mode::Create, limits).unwrap();
    let write = |seeds: std::ops::Range<u8>| {
        for log in seeds.map(log) {
            let run = log.header.id();
            journal.open_run(&log.header).unwrap().unwrap();
            let head = journal.append(run, run, &log.events[..3], None).unwrap().unwrap();
            journal.append(run, head, &log.events[3..], log.seal.as_ref()).unwrap().unwrap();
            assert_eq!(
                journal.bytes(&journal.info(run).unwrap().unwrap()).unwrap(),
                binary::write(&log)
            );
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(|| write(0..45));
        scope.spawn(|| write(45..90));
        while journal.check(None).unwrap().runs < 60 {}
    });
    drop(journal);

    let journal = Journal::open_with(dir.path(), Mode::Existing, limits).unwrap();
    journal.compact().unwrap();
    let snapshot = journal.store.snapshot();
    assert!(snapshot.stores.len() < 17, "small stores are merged");
    assert!(snapshot.index.sections[0].tables.len() < 9, "tables are merged");
    assert_eq!(journal.check(None).unwrap().runs, 90);
    let filter = Filter { player: Some("p1".to_owned()), ..Filter::default() };
    assert_eq!(journal.list(&filter).unwrap().len(), 30);
}
