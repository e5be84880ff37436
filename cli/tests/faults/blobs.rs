//! sled never syncs the files in a store's folder `blobs`, so nothing may be large enough to go there.

use reprise_core::limits;
use reprise_core::log::{Header, Log, binary};
use reprise_journal::{Journal, Stored};

use crate::process::{checked_head, run};
use crate::runs;

#[test]
fn the_largest_logs_make_no_blob() {
    let top = tempfile::tempdir().unwrap();
    let workdir = top.path();
    let dir = top.path().join("j");
    let is_blob = |path: &std::path::PathBuf| path.parent().is_some_and(|it| it.ends_with("blobs"));
    let blobs = || runs::files(&dir).keys().filter(|path| is_blob(path)).count();
    let [first, second, third] = runs::played("large", 3).try_into().unwrap();

    let logs = [largest_run(first.header), largest_run(largest_header(second.header))];
    let journal = Journal::open_or_create(&dir).unwrap();
    assert_eq!(journal.import(&logs).unwrap(), [Ok(Stored::New), Ok(Stored::New)]);
    assert_eq!(blobs(), 0);
    drop(journal);

    runs::write_file(&workdir.join("false.rpl"), &[largest_run(third.header)]);
    let before = checked_head(workdir, "j").unwrap();
    let ended = run(workdir, "--journal j --json import false.rpl").unwrap();
    assert_eq!(ended.field("import").unwrap(), "refused", "{ended}");
    assert_eq!(blobs(), 0);

    assert_ne!(checked_head(workdir, "j").unwrap(), before, "the rejected log is not kept");
    assert!(runs::held(&dir).unwrap() == runs::by_id(&logs));
    assert_eq!(blobs(), 0);
}

/// A log with the most events and the most bytes.
fn largest_run(header: Header) -> Log {
    let build = |each: usize, last: usize| {
        let mut events = vec![runs::event(each); limits::EVENTS - 1];
        events.push(runs::event(last));
        runs::sealed(header.clone(), events)
    };
    let room = |log: &Log| limits::RUN_BYTES - binary::write(log).len();
    let each = 200 + room(&build(200, 20_000)) / (limits::EVENTS - 1);
    let log = build(each, 20_000 + room(&build(each, 20_000)));
    assert_eq!(room(&log), 0);
    log
}

fn largest_header(mut header: Header) -> Header {
    let name = |n: usize| format!("{n:0>width$}", width = limits::NAME_BYTES);
    header.ruleset = name(0);
    header.players = (0..limits::PLAYERS).map(name).collect();
    header.setup = vec![7; limits::PAYLOAD_BYTES];
    header.challenge = Some(name(1));
    header.nonce = Some(name(2));
    let label = |n| (name(n), "x".repeat(limits::LABEL_BYTES));
    header.labels = (0..limits::LABELS).map(label).collect();
    header
}
