//! A kill at any moment of a migration, a pruning or an erasure loses nothing else.

use std::collections::BTreeMap;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs, thread};

use reprise_core::Hash;
use reprise_journal::{Extras, Filter, Journal, Owner, RemovalCause};

use crate::process::{Running, checked_head};
use crate::runs;
use crate::trials::{Outcome, Trials, ensure};

/// This test starts a copy of itself as the process to kill. The variable tells the copy so.
const OPERATOR: &str = "REPRISE_TRIAL_OPERATOR";
pub(crate) const RELEASED: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/releases/0.1/journal");
/// The run of that journal which is pruned, and the player who is erased.
const PRUNED: u64 = 1;
const ERASED: &str = "ann";

/// Migrates, prunes and erases, and says when each is done. Whatever an earlier process did is not done again.
fn operate(dir: &Path, say: fn(&str)) {
    let journal = Journal::open(dir).unwrap();
    say("migrated");
    let remove = |cause, owner| {
        journal.record_removals(cause, vec![(vec![owner], Extras::default())]).unwrap().unwrap();
        journal.finish_removals().unwrap();
    };
    let first = journal.list(&Filter::default()).unwrap().remove(PRUNED as usize - 1);
    if first.removed.is_none() {
        remove(RemovalCause::Pruning, Owner::Run(first.id));
    }
    say("pruned");
    if let Some(person) = journal.person(ERASED).unwrap() {
        remove(RemovalCause::Erasure, Owner::Person(person));
    }
    say("erased");
}

/// A process that does that to the journal `j`.
pub(crate) fn operator() -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", "removals::nothing_else_is_lost", "--nocapture", "-q"]);
    command.env(OPERATOR, "1");
    command
}

/// Each run's number, with its head and its log, if it has that.
pub(crate) type Logs = BTreeMap<u64, (Hash, Option<Vec<u8>>)>;

pub(crate) fn logs(dir: &Path) -> Outcome<Logs> {
    let journal = Journal::open(dir).map_err(|error| error.to_string())?;
    let runs = journal.list(&Filter::default()).unwrap();
    Ok(runs.iter().map(|run| (run.number, (run.head, journal.bytes(run).ok()))).collect())
}

#[test]
fn nothing_else_is_lost() {
    if env::var(OPERATOR).is_ok() {
        return operate(Path::new("j"), |done| println!("{done}"));
    }
    let mut trials = Trials::new("kills of removals", 12);
    let top = tempfile::tempdir().unwrap();
    let released = |name: &str| {
        let workdir = top.path().join(name);
        fs::create_dir(&workdir).unwrap();
        runs::copy_folder(Path::new(RELEASED), &workdir.join("j"));
        workdir
    };
    let start_operator = |workdir: &Path| {
        let mut command = operator();
        command.current_dir(workdir);
        Running::start(command)
    };
    let before = logs(&released("before").join("j")).unwrap();
    let undisturbed = released("after");
    let start = Instant::now();
    assert!(start_operator(&undisturbed).wait().unwrap().status.success());
    let span = start.elapsed();
    let after = logs(&undisturbed.join("j")).unwrap();
    assert_eq!(after.values().filter(|(_, log)| log.is_none()).count(), 3);

    for trial in 0..trials.count {
        let workdir = released(&trial.to_string());
        let delay = trials.within(span);
        let child = start_operator(&workdir);
        thread::sleep(delay);
        let ended = child.kill();
        let done = String::from_utf8_lossy(&ended.out).into_owned();
        let stage =
            ["migrated", "pruned", "erased"].into_iter().find(|stage| !done.contains(stage));
        if ended.status.signal() == Some(9) {
            trials.tally(format!("kills before it had {}", stage.unwrap_or("exited")), 1);
        }
        let outcome = examine(&workdir, &before, &after, stage.is_none());
        trials.judge(&format!("trial {trial}, after {delay:?}"), outcome);
    }
    trials.finish();
}

pub(crate) fn examine(
    workdir: &Path,
    before: &Logs,
    after: &Logs,
    was_acknowledged: bool,
) -> Outcome {
    let dir = workdir.join("j");
    let found = logs(&dir)?;
    let is_before_or_after =
        |number| [before, after].iter().any(|logs| logs.get(number) == found.get(number));
    ensure!(before.keys().all(is_before_or_after), "a run is lost or changed");
    ensure!(!was_acknowledged || found == *after, "an acknowledged removal is undone");
    checked_head(workdir, "j")?;

    operate(&dir, |_| {});
    ensure!(logs(&dir)? == *after, "repeating the work gives another result");
    checked_head(workdir, "j")?;
    let hashed_name = &blake3::derive_key("reprise service 1 name", ERASED.as_bytes())[..16];
    let has_trace = |bytes: &Vec<u8>| bytes.windows(16).any(|it| it == hashed_name);
    ensure!(!runs::files(&dir).values().any(has_trace), "a file still has the hash of the name");
    Ok(())
}
