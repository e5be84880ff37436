//! A limit on the size of files stands in for a full disk.

use std::fs;
use std::path::Path;
use std::process::Command;

use reprise_core::Hash;
use reprise_journal::Journal;

use crate::process::{Ended, REPRISE, Running, checked_head, ok, run};
use crate::runs::{self, Runs};
use crate::trials::{Outcome, Trials, ensure};

/// The unit of `ulimit -f`.
const BLOCK: u64 = 512;
/// Enough for an import with one job to acknowledge a group before the last.
const RUNS: u32 = 520;
/// The runs in a journal that exists before the limit does.
const EARLIER: usize = 20;

#[test]
fn an_import_keeps_what_it_acknowledged() {
    let mut trials = Trials::new("full disk, import", 4);
    let top = tempfile::tempdir().unwrap();
    let logs = runs::played("full", RUNS);
    runs::write_file(&top.path().join("logs.rpl"), &logs);
    runs::write_file(&top.path().join("earlier.rpl"), &logs[..EARLIER]);
    ok(top.path(), "--journal whole import logs.rpl --jobs 1").unwrap();
    let known = runs::by_id(&logs);
    let needed = size(&top.path().join("whole/stores/commits-1/db"));

    for trial in 0..trials.count {
        let workdir = tempfile::tempdir_in(&top).unwrap();
        let mut promised = Vec::new();
        if trial % 2 == 1 {
            let earlier = ok(workdir.path(), "--journal j --json import ../earlier.rpl").unwrap();
            promised = runs::acknowledged(&earlier);
        }
        // Small limits stop a creation or an open.
        let bound = if trial % 5 == 3 { 4 * BLOCK } else { needed * 9 / 10 };
        let limit = trials.below(bound);
        let outcome = import(workdir.path(), limit, promised, &known, &mut trials);
        trials.judge(&format!("trial {trial}, at {limit} bytes"), outcome);
    }
    trials.finish();
}

fn import(
    workdir: &Path,
    limit: u64,
    mut promised: Vec<Hash>,
    known: &Runs,
    trials: &mut Trials,
) -> Outcome {
    let ended = stopped(workdir, limit, "--journal j --json import ../logs.rpl --jobs 1")?;
    let acknowledged = runs::acknowledged(&ended);
    trials.tally("imports stopped", 1);
    trials.tally("imports stopped after an acknowledgement", (!acknowledged.is_empty()).into());
    promised.extend(acknowledged);
    trials.tally("acknowledgements", promised.len());

    if !promised.is_empty() {
        checked_head(workdir, "j")?;
        let held = runs::held(&workdir.join("j"))?;
        runs::all_whole(&held, known)?;
        ensure!(promised.iter().all(|id| held.contains_key(id)), "an acknowledged run is lost");
    }
    ok(workdir, "--journal j import ../logs.rpl")?;
    checked_head(workdir, "j")?;
    ensure!(runs::held(&workdir.join("j"))? == *known, "with room again, the import is not whole");
    Ok(())
}

#[test]
fn a_backup_or_restore_leaves_nothing_that_looks_whole() {
    let mut trials = Trials::new("full disk, backup and restore", 4);
    let top = tempfile::tempdir().unwrap();
    for seed in 0..4 {
        runs::write_file(&top.path().join("logs.rpl"), &runs::played(&seed.to_string(), 30));
        ok(top.path(), "--journal j import logs.rpl").unwrap();
    }
    ok(top.path(), "--journal j journal backup --out whole").unwrap();
    let head = checked_head(top.path(), "j").unwrap();
    let backup_size = size(&top.path().join("whole"));
    let store_size = size(&top.path().join("j/stores/commits-1/db"));

    for trial in 0..trials.count {
        let folder = tempfile::tempdir_in(&top).unwrap();
        let workdir = folder.path();
        runs::copy_folder(&top.path().join("j"), &workdir.join("j"));
        let limit = trials.below(backup_size.min(store_size));
        let mut attempt = || -> Outcome {
            stopped(workdir, limit, "--journal j journal backup --out backup")?;
            trials.tally("backups stopped", 1);
            ensure!(fs::read_dir(workdir).unwrap().count() == 1, "a failed backup left a file");
            ensure!(checked_head(workdir, "j")? == head, "a failed backup changed the journal");

            cut_backup(workdir, limit)?;
            trials.tally("backups stopped while streaming, and refused by restore", 1);

            stopped(workdir, limit, "--journal new journal restore ../whole")?;
            trials.tally("restores stopped", 1);
            run(workdir, "--journal new journal check")?.clear_error()?;
            ok(workdir, "--journal new journal restore ../whole")?;
            ensure!(checked_head(workdir, "new")? == head, "with room again, the head differs");
            Ok(())
        };
        let outcome = attempt();
        trials.judge(&format!("trial {trial}, at {limit} bytes"), outcome);
    }
    trials.finish();
}

fn cut_backup(workdir: &Path, limit: u64) -> Outcome {
    stopped(workdir, limit, "--journal j journal backup --out - > cut")?;
    let written = size(&workdir.join("cut"));
    ensure!(written == limit / BLOCK * BLOCK, "the backup stopped before the limit");
    let restore = run(workdir, "--journal part journal restore cut")?;
    ensure!(matches!(restore.status.code(), Some(1..=4)), "a cut backup gave {restore}");
    restore.calm()?;
    run(workdir, "--journal part journal check")?.clear_error()
}

/// A limit of nothing also refuses to overwrite, as a full file system does that copies on write.
#[test]
fn reading_and_backing_up_write_nothing() {
    let top = tempfile::tempdir().unwrap();
    let workdir = top.path();
    let logs = runs::played("reading", 31);
    let journal = Journal::open_or_create(workdir.join("j")).unwrap();
    for (number, logs) in logs[..30].chunks(10).enumerate() {
        journal.import(logs).unwrap();
        if number < 2 {
            journal.compact().unwrap();
        }
    }
    drop(journal);
    runs::write_file(&workdir.join("more.rpl"), &logs[30..]);
    runs::copy_folder(&workdir.join("j"), &workdir.join("roomy"));
    ok(workdir, "--journal roomy journal backup --out whole").unwrap();
    ok(workdir, "--journal restored journal restore whole").unwrap();

    let state = format!("state {}", logs[12].header.id());
    let reads =
        ["list", &state, "verify --all", "export --all --format rpl", "journal backup --out -"];
    for journal in ["j", "restored"] {
        for line in reads {
            let expected = ok(workdir, &format!("--journal roomy {line}")).unwrap();
            let ended = limited(workdir, 0, &format!("--journal {journal} {line}")).unwrap();
            assert!(ended.status.success() && ended.out == expected.out, "`{line}` gave {ended}");
        }
        stopped(workdir, 0, &format!("--journal {journal} import more.rpl")).unwrap();
        assert_eq!(checked_head(workdir, journal), checked_head(workdir, "roomy"));
        ok(workdir, &format!("--journal {journal} import more.rpl")).unwrap();
        assert!(runs::held(&workdir.join(journal)).unwrap() == runs::by_id(&logs));
    }
}

fn size(file: &Path) -> u64 {
    fs::metadata(file).unwrap().len()
}

/// Runs a command that can write no file beyond `limit`. The shell leaves SIGXFSZ as it is.
fn limited(workdir: &Path, limit: u64, line: &str) -> Outcome<Ended> {
    let mut shell = Command::new("sh");
    let script = format!(r#"ulimit -f {} && exec "$0" {line}"#, limit / BLOCK);
    shell.current_dir(workdir).args(["-c", &script, REPRISE]);
    Running::start(shell).wait()
}

/// Runs a command that must hit the limit, and say so.
fn stopped(workdir: &Path, limit: u64, line: &str) -> Outcome<Ended> {
    let ended = limited(workdir, limit, line)?;
    ended.clear_error().map_err(|why| format!("`{line}`: {why}"))?;
    ensure!(ended.err.contains("File too large"), "`{line}` does not name the cause: {ended}");
    Ok(ended)
}
