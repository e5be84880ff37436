//! One changed byte is harmless or reported, and costs a salvage a few runs at most.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use reprise_core::Hash;
use reprise_core::log::{Log, binary};
use reprise_journal::Journal;
use serde_json::Value;

use crate::process::{checked_head, run};
use crate::runs::{self, Runs};
use crate::trials::{Outcome, Trials, ensure};

/// The runs in each commit.
const COMMITS: [usize; 16] = [1, 2, 1, 3, 1, 1, 60, 2, 1, 4, 1, 30, 1, 2, 1, 1];
/// The most runs that one byte may cost.
const HANDFUL: usize = 5;
/// A block of this many zeros counts as unused.
const BLOCK: usize = 64;

#[test]
fn in_a_store_never_reopened() {
    flip_bytes(Trials::new("flips, never reopened", 8), |journal| journal);
}

#[test]
fn in_a_reopened_store() {
    flip_bytes(Trials::new("flips, reopened", 8), |journal| {
        // sled writes a snapshot as it opens.
        let dir = journal.dir().to_owned();
        drop(journal);
        Journal::open(dir).unwrap()
    });
}

#[test]
fn in_closed_stores() {
    flip_bytes(Trials::new("flips, closed", 8), |journal| {
        journal.compact().unwrap();
        journal
    });
}

/// The journal before any damage.
struct Sound {
    head: Value,
    runs: Runs,
    export: Vec<u8>,
}

fn flip_bytes(mut trials: Trials, interrupt: fn(Journal) -> Journal) {
    let top = tempfile::tempdir().unwrap();
    let source = top.path().join("source");
    let logs = runs::played("flips", COMMITS.iter().sum::<usize>() as u32);
    build(&source, &logs, interrupt);
    runs::copy_folder(&source, &top.path().join("sound"));
    let sound = Sound {
        head: checked_head(top.path(), "sound").unwrap(),
        runs: runs::by_id(&logs),
        export: logs.iter().flat_map(binary::write).collect(),
    };

    let files = runs::files(&source);
    let mut used: Vec<(&PathBuf, usize)> = Vec::new();
    for (name, bytes) in &files {
        let blocks = bytes.chunks(BLOCK).enumerate().filter(|(_, it)| it.iter().any(|&b| b != 0));
        used.extend(blocks.flat_map(|(n, it)| (0..it.len()).map(move |i| (name, n * BLOCK + i))));
    }
    let each: Vec<_> = used.chunk_by(|a, b| a.0 == b.0).collect();
    // A fifth of the flips take the files in turn, so that the small files are hit too.
    let in_turn = each.len().max(trials.count as usize / 5);
    for trial in 0..trials.count as usize {
        let places = if trial < in_turn { each[trial % each.len()] } else { &used };
        let (name, at) = places[trials.below(places.len() as u64) as usize];
        let mask = 1 + trials.below(255) as u8;
        let workdir = tempfile::tempdir_in(&top).unwrap();
        runs::copy_folder(&source, &workdir.path().join("j"));
        let mut bytes = files[name].clone();
        bytes[at] ^= mask;
        fs::write(workdir.path().join("j").join(name), bytes).unwrap();

        trials.tally(format!("flips in {}", name.display()), 1);
        let outcome = examine(workdir.path(), &sound, &mut trials);
        trials.judge(&format!("byte {at} of {} ^ {mask:#04x}", name.display()), outcome);
    }
    trials.finish();
}

/// `interrupt` gets the journal halfway and at the end.
fn build(dir: &Path, mut logs: &[Log], interrupt: fn(Journal) -> Journal) {
    let mut journal = Journal::open_or_create(dir).unwrap();
    for (number, count) in (1..).zip(COMMITS) {
        let answers = journal.import(logs.split_off(..count).unwrap()).unwrap();
        assert!(answers.iter().all(Result::is_ok));
        if number % (COMMITS.len() / 2) == 0 {
            journal = interrupt(journal);
        }
    }
}

fn examine(workdir: &Path, sound: &Sound, trials: &mut Trials) -> Outcome {
    let lost_before = salvage(workdir, "before", sound)?;

    let check = run(workdir, "--journal j --json journal check")?;
    let export = run(workdir, "--journal j export --all --format rpl")?;
    if export.status.success() {
        export.calm()?;
        ensure!(export.out == sound.export, "a silent loss: the export has changed");
    } else {
        export.clear_error()?;
        ensure!(sound.export.starts_with(&export.out), "a failed export gave other bytes");
    }
    if check.status.success() {
        check.calm()?;
        ensure!(check.field("head")? == sound.head, "a silent loss: the head has changed");
        ensure!(export.status.success(), "the check passes, and the export gave {export}");
    } else {
        check.clear_error()?;
    }
    trials.tally(if check.status.success() { "harmless" } else { "reported" }, 1);

    let lost_after = salvage(workdir, "after", sound)?;
    ensure!(lost_after.is_subset(&lost_before), "an open has cost the salvage more runs");
    for id in &lost_before {
        let export = run(workdir, &format!("--journal j export {id} --format rpl"))?;
        ensure!(!export.status.success(), "salvage lost run {id:.12}, which can still be read");
        export.calm()?;
    }
    for (when, lost) in [("before", lost_before), ("after", lost_after)] {
        let lost = lost.len();
        let all = sound.runs.len();
        trials.tally(format!("salvages {when} the open that lost {lost} of {all} runs"), 1);
    }
    Ok(())
}

/// Salvages into the folder `out`, and gives the runs that it lacks.
fn salvage(workdir: &Path, out: &str, sound: &Sound) -> Outcome<BTreeSet<Hash>> {
    let source = runs::files(&workdir.join("j"));
    let ended = run(workdir, &format!("--journal j --json journal salvage --out {out}"))?;
    ensure!(matches!(ended.status.code(), Some(0 | 1)), "the salvage {out} gave {ended}");
    ended.calm()?;
    ensure!(runs::files(&workdir.join("j")) == source, "the salvage {out} changed its source");
    ensure!(checked_head(workdir, out)? == ended.field("head")?, "the salvage names another head");

    let held = runs::held(&workdir.join(out))?;
    runs::all_whole(&held, &sound.runs)?;
    ensure!(ended.field("runs")? == held.len(), "the salvage {out} miscounts its runs");
    let lost: BTreeSet<_> =
        sound.runs.keys().filter(|id| !held.contains_key(id)).copied().collect();
    ensure!(lost.len() <= HANDFUL, "the salvage {out} lost {} runs", lost.len());
    let listed = ended.field("lost")?.as_array().is_some_and(|list| !list.is_empty());
    ensure!(listed || lost.is_empty(), "the salvage {out} lost runs, and lists nothing");
    ensure!(listed != ended.status.success(), "the exit of the salvage {out} belies its list");
    Ok(lost)
}
