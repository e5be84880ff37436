//! A power cut loses nothing that was acknowledged. Real processes are [recorded](trace), and a [model](disk) works
//! out what a cut after any of their steps can leave.

mod disk;
mod service;
mod trace;
mod writes;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use reprise_journal::{Error, Journal};
use tempfile::TempDir;

use self::disk::Disk;
use self::trace::Step;
use crate::process::{checked_head, ok, reprise};
use crate::trials::{Outcome, Trials, ensure};
use crate::{removals, runs};

/// How many cuts are made in one recording.
const CUTS: u64 = 25;
/// How often processes are recorded, until a trace has the result of every call.
const ATTEMPTS: u32 = 10;

/// What some processes have done to a folder, one after the other.
struct Recording {
    before: Disk<'static>,
    steps: Vec<Step>,
}

/// What a power cut has left, in the folder `cut`, and what had been printed until then.
struct Remains {
    top: TempDir,
    printed: String,
}

impl Recording {
    fn make(folder: &Path, commands: &[Command]) -> Self {
        let folder = &folder.canonicalize().unwrap();
        let before = Disk::holding(folder);
        let attempt = || {
            fs::remove_dir_all(folder).unwrap();
            before.cut(folder, &mut |all| all);
            let mut steps = Vec::new();
            for command in commands {
                let ended = trace::record(folder, command, &mut steps)?;
                let printed = String::from_utf8_lossy(&ended.out);
                assert!(ended.status.success(), "{ended} after {printed}");
            }
            Some(steps)
        };
        let steps = (0..ATTEMPTS).find_map(|_| attempt()).expect("every trace lacks a result");
        let recording = Self { before, steps };
        let uncut = recording.remains(recording.steps.len(), &mut |all| all);
        let is_complete = runs::files(&uncut.top.path().join("cut")) == runs::files(folder);
        assert!(is_complete, "the recording does not give the files that the processes have left");
        recording
    }

    fn remains(&self, steps: usize, luck: disk::Luck) -> Remains {
        let mut disk = self.before.clone();
        self.steps[..steps].iter().for_each(|step| disk.take(step));
        let top = tempfile::tempdir().unwrap();
        disk.cut(&top.path().join("cut"), luck);
        let whole_lines = disk.printed.iter().rposition(|&byte| byte == b'\n').unwrap_or(0);
        Remains { top, printed: String::from_utf8_lossy(&disk.printed[..whole_lines]).into() }
    }

    /// Cuts the power just before or after a step. Each kind of step is as likely as any other, however rare it is.
    fn cut(&self, trials: &mut Trials) -> (Remains, String) {
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        for (place, step) in self.steps.iter().enumerate() {
            kinds.entry(step.kind()).or_default().push(place);
        }
        let mut pick = |count: usize| trials.below(count as u64) as usize;
        let (kind, places) = kinds.iter().nth(pick(kinds.len())).unwrap();
        let steps = places[pick(places.len())] + pick(2);
        // Of a hundred sectors and names, so many are up to date. The others are in any state that they have had.
        let current = [None, Some(0), Some(50), Some(98)][pick(4)];
        let remains = self.remains(steps, &mut |all| match current {
            None => 0,
            Some(current) if pick(100) < current => all,
            Some(_) => pick(all + 1),
        });
        (remains, format!("a cut after {steps} steps, at `{kind}`, with {current:?}% up to date"))
    }

    /// `examine` is given the folder that each cut leaves, and what had been printed.
    fn suffer(&self, trials: &mut Trials, work: &str, examine: impl Fn(&Path, &str) -> Outcome) {
        for _ in 0..CUTS {
            let (Remains { top, printed }, cut) = self.cut(trials);
            let outcome = examine(&top.path().join("cut"), &printed);
            trials.tally(format!("cuts of {work}"), 1);
            trials.judge(&format!("{work}, {cut}"), outcome);
        }
    }
}

#[test]
#[ignore = "needs strace"]
fn nothing_acknowledged_is_lost() {
    if writes::is_child() || service::is_child() {
        return;
    }
    let mut trials = Trials::new("power cuts", 5 * CUTS);
    let mut left = None;
    for round in 0..trials.count.div_ceil(CUTS) as u32 {
        match round % 5 {
            0 => left = Some(writes::suffer(&mut trials, round, None)),
            1 => drop(writes::suffer(&mut trials, round, left.take())),
            2 => service::suffer(&mut trials),
            3 => removals_of_an_old_journal(&mut trials),
            _ => copies(&mut trials),
        }
    }
    trials.finish();
}

fn removals_of_an_old_journal(trials: &mut Trials) {
    let [before, after] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    for folder in [&before, &after] {
        runs::copy_folder(Path::new(removals::RELEASED), &folder.path().join("j"));
    }
    let recording = Recording::make(after.path(), &[removals::operator()]);
    let [before, after] = [before, after].map(|it| removals::logs(&it.path().join("j")).unwrap());
    recording.suffer(trials, "a migration, a pruning and an erasure", |folder, printed| {
        removals::examine(folder, &before, &after, printed.contains("erased"))
    });
}

/// A backup, a restore and a salvage are each whole, or else plainly missing and not yet acknowledged.
fn copies(trials: &mut Trials) {
    let top = tempfile::tempdir().unwrap();
    let folder = top.path();
    ok(folder, &format!("--journal j simulate {} --runs 60", runs::GAME)).unwrap();
    let head = checked_head(folder, "j").unwrap();
    let lines = [
        "--journal j --json journal backup --out backup",
        "--journal restored --json journal restore backup",
        "--journal j --json journal salvage --out salvaged",
    ];
    let recording = Recording::make(folder, &lines.map(|line| reprise(folder, line)));
    let backup = fs::read(folder.join("backup")).unwrap();
    recording.suffer(trials, "a backup, a restore and a salvage", |folder, printed| {
        let acknowledged = printed.lines().count();
        let is_sound = fs::read(folder.join("backup")).map_or(acknowledged == 0, |it| it == backup);
        ensure!(is_sound, "the backup is lost or torn");
        for (needs, name) in [(0, "j"), (2, "restored"), (3, "salvaged")] {
            let opened = Journal::open(folder.join(name)).map(drop);
            let is_absent =
                matches!(opened, Err(Error::Missing { .. } | Error::NotAJournal { .. }));
            if acknowledged >= needs || !is_absent {
                ensure!(checked_head(folder, name)? == head, "`{name}` has another head");
            }
        }
        ensure!(
            acknowledged < 2 || folder.join("restored/restored").exists(),
            "no mark of the restore"
        );
        Ok(())
    });
}
