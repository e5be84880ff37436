//! Imports, appends and prunings at the same time, by processes that follow each other on one journal.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::Path;
use std::process::{self, Command};
use std::{env, fs, io, slice, thread};

use reprise_journal::{Extras, Filter, Journal, Owner, RemovalCause};

use super::{Recording, Remains};
use crate::kills::{appended, stages};
use crate::process::checked_head;
use crate::trials::{Outcome, Trials, ensure};

/// The test starts a copy of itself as the process that writes. This variable gives the number of its first run.
const WRITER: &str = "REPRISE_TRIAL_WRITER";
/// Each process imports so many runs in a commit, which then fills several of sled's segments.
const IMPORTED: u32 = 60;
/// Each of its threads appends so many.
const APPENDED: u32 = 4;
const THREADS: u32 = 3;
/// The run numbers that each process has to itself.
const NUMBERS: u32 = 1000;
const PROCESSES: u32 = 3;
/// The journal merges so many small stores.
const MERGED_STORES: u32 = 16;

/// Does the writer's work, if this process is the writer.
pub(super) fn is_child() -> bool {
    env::var(WRITER).map(|first| write(first.parse().unwrap())).is_ok()
}

/// Says what is promised of a run, in a single system call.
fn say(what: &str, number: u32, step: usize) {
    io::stdout().write_all(format!("{what} {number} {step}\n").as_bytes()).unwrap();
}

fn write(first: u32) {
    let journal = &Journal::open_or_create("j").unwrap();
    let import = |numbers: std::ops::Range<u32>| {
        let logs: Vec<_> = numbers.clone().map(appended).collect();
        assert!(journal.import(&logs).unwrap().iter().all(Result::is_ok));
        numbers.zip(logs).for_each(|(number, log)| say("stored", number, log.events.len() + 1));
    };
    let append = |number| {
        let log = appended(number);
        let id = log.header.id();
        journal.open_run(&log.header).unwrap().unwrap();
        say("stored", number, 0);
        let mut head = id;
        for (step, event) in (1..).zip(&log.events) {
            head = journal.append(id, head, slice::from_ref(event), None).unwrap().unwrap();
            say("stored", number, step);
        }
        journal.append(id, head, &[], log.seal.as_ref()).unwrap().unwrap();
        say("stored", number, log.events.len() + 1);
    };
    let prune = |number| {
        say("pruning", number, 0);
        let owners = vec![Owner::Run(appended(number).header.id())];
        let batches = vec![(owners, Extras::default())];
        journal.record_removals(RemovalCause::Pruning, batches).unwrap().unwrap();
        journal.finish_removals().unwrap();
        say("pruned", number, 0);
    };
    let place = first / NUMBERS % PROCESSES;
    thread::scope(|scope| {
        for start in (0..THREADS).map(|thread| first + 2 * IMPORTED + thread * APPENDED) {
            scope.spawn(move || (start..start + APPENDED).for_each(append));
        }
        import(first..first + IMPORTED);
        if place == PROCESSES - 1 {
            // Each of these closes the open store, and enough closed stores and tables are merged.
            for number in first + NUMBERS - MERGED_STORES..first + NUMBERS {
                import(number..number + 1);
                journal.compact().unwrap();
            }
            (first..first + 3).for_each(prune);
        }
        import(first + IMPORTED..first + 2 * IMPORTED);
        if place == 0 {
            // As after a kill, the next process finds writes that are under way and not synced.
            process::exit(0);
        }
    });
}

/// Begins with no journal, or with what an earlier cut has `left`, so that its recovery is cut too. It returns what one
/// more cut leaves.
pub(super) fn suffer(trials: &mut Trials, round: u32, left: Option<Remains>) -> Remains {
    let work = if left.is_some() { "writes after a power cut" } else { "writes to a new journal" };
    let Remains { top, printed: earlier } = left
        .unwrap_or_else(|| Remains { top: tempfile::tempdir().unwrap(), printed: String::new() });
    let folder = top.path().join("cut");
    fs::create_dir_all(&folder).unwrap();
    let writer = |place: u32| {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--ignored", "--exact", "power_cuts::nothing_acknowledged_is_lost", "-q"]);
        command.env(WRITER, ((round * PROCESSES + place) * NUMBERS).to_string());
        command
    };
    let recording = Recording::make(&folder, &(0..PROCESSES).map(writer).collect::<Vec<_>>());
    recording.suffer(trials, work, |folder, now| examine(folder, &format!("{earlier}\n{now}")));
    recording.cut(trials).0
}

fn examine(folder: &Path, printed: &str) -> Outcome {
    let mut promised = BTreeMap::new();
    let [mut pruning, mut pruned] = [BTreeSet::new(), BTreeSet::new()];
    for line in printed.lines() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["stored", run, step] => drop(promised.insert(run, step.parse::<usize>().unwrap())),
            ["pruning", run, _] => drop(pruning.insert(run)),
            ["pruned", run, _] => drop(pruned.insert(run)),
            _ => {}
        }
    }
    let text = |error: reprise_journal::Error| error.to_string();
    let journal = Journal::open_or_create(folder.join("j")).map_err(text)?;
    for (number, step) in promised {
        let log = appended(number.parse().unwrap());
        let run = journal.info(log.header.id()).map_err(text)?;
        let run = run.ok_or_else(|| format!("run {number} is lost"))?;
        if run.removed.is_some() {
            ensure!(pruning.contains(number), "run {number} has been removed");
        } else {
            ensure!(!pruned.contains(number), "the pruning of run {number} is undone");
            let is_kept = stages(&log)[step..].contains(&journal.bytes(&run).map_err(text)?);
            ensure!(is_kept, "step {step} of run {number} is lost");
        }
    }
    // The journal must go on working.
    let count = journal.list(&Filter::default()).map_err(text)?.len();
    ensure!(journal.import(&[appended(999_999_999)]).map_err(text)?[0].is_ok(), "a refused import");
    ensure!(journal.count() == count as u64 + 1, "the runs are miscounted");
    drop(journal);
    checked_head(folder, "j").map(drop)
}
