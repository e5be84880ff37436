//! A kill at any moment loses nothing that was acknowledged, and leaves no half of a write.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, slice, thread};

use reprise_core::log::{Header, Log, binary};
use reprise_core::{Hash, Identity, Seed};
use reprise_journal::{Error, Journal};

use crate::process::{Ended, Running, checked_head, reprise};
use crate::runs::{self, GAME, Runs};
use crate::trials::{Outcome, Trials, ensure};

/// This test starts a copy of itself as the process that appends. The variable tells the copy so, and gives
/// the number of its first run.
const APPENDER: &str = "REPRISE_TRIAL_APPENDER";
const THREADS: u32 = 4;
/// The runs that one appender may write.
const APPENDED: u32 = 1000;
/// How many runs each command writes. With one thread, it stores them in three commits.
const PLAYED: u32 = 600;

#[derive(Debug, Clone, Copy)]
enum Writer {
    Import,
    Simulate,
    Append,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Moment {
    Creation,
    Open,
    Writing,
}

/// How often the writer of one journal is killed. Each new writer finds the files as the last one left them.
const LIFE: [Moment; 5] =
    [Moment::Creation, Moment::Writing, Moment::Open, Moment::Writing, Moment::Open];

#[test]
fn nothing_acknowledged_is_lost() {
    if let Ok(first) = env::var(APPENDER) {
        return append(first.parse().unwrap());
    }
    let mut trials = Trials::new("kills", 10);
    let top = tempfile::tempdir().unwrap();
    let imported = runs::played("imported", PLAYED);
    runs::write_file(&top.path().join("logs.rpl"), &imported);
    let mut known = runs::by_id(&imported);
    known.extend(runs::by_id(&runs::played("simulated", PLAYED)));

    let mut kills = 0;
    let mut turn = 0;
    while kills < trials.count {
        assert!(turn < 10 * trials.count as usize, "the writers end before they can be killed");
        let workdir = tempfile::tempdir_in(&top).unwrap();
        let mut promised = Promised::default();
        let mut open_time = time_open(&workdir.path().join("timed"));
        for (step, moment) in (0..).zip(LIFE) {
            let writer = [Writer::Import, Writer::Simulate, Writer::Append][turn % 3];
            turn += 1;
            let span =
                if moment == Moment::Writing { Duration::from_millis(30) } else { open_time };
            let command = command(writer, workdir.path(), step);
            let delay = trials.within(span);
            let outcome = kill(command, workdir.path(), moment, delay).and_then(|ended| {
                let answers = promised.note(&ended);
                trials.tally("acknowledgements", answers);
                if ended.status.signal() == Some(9) {
                    kills += 1;
                    trials.tally("kills", 1);
                    trials.tally(format!("kills aimed at: {moment:?}"), 1);
                    trials.tally(format!("kills of: {writer:?}"), 1);
                    trials.tally("kills before any acknowledgement", (answers == 0).into());
                    tally_remains(&mut trials, &workdir.path().join("j"));
                } else {
                    ensure!(ended.status.success(), "the writer failed by itself: {ended}");
                }
                open_time = examine(workdir.path(), &known, &promised)?;
                Ok(())
            });
            let failed = outcome.is_err();
            trials.judge(&format!("turn {turn}, {writer:?}, {moment:?} + {delay:?}"), outcome);
            if failed || kills == trials.count {
                break;
            }
        }
    }
    trials.finish();
}

fn command(writer: Writer, workdir: &Path, step: u32) -> Command {
    let cli = |line: &str| reprise(workdir, &format!("--journal j --json {line} --jobs 1"));
    match writer {
        Writer::Import => cli("import ../logs.rpl"),
        Writer::Simulate => cli(&format!("simulate {GAME} --seed simulated --runs {PLAYED}")),
        Writer::Append => {
            let mut command = Command::new(env::current_exe().unwrap());
            command.args(["--exact", "kills::nothing_acknowledged_is_lost", "--nocapture", "-q"]);
            command.current_dir(workdir).env(APPENDER, (step * APPENDED).to_string());
            command
        }
    }
}

/// Kills a writer `delay` after the first sign of `moment`.
fn kill(command: Command, workdir: &Path, moment: Moment, delay: Duration) -> Outcome<Ended> {
    let dir = workdir.join("j");
    let mut child = Running::start(command);
    match moment {
        Moment::Creation => child.until(|_| dir.exists())?,
        Moment::Open => {
            let marker = dir.join("reprise-journal");
            child.until(|_| File::open(&marker).is_ok_and(|file| file.try_lock().is_err()))?;
        }
        Moment::Writing => {
            child.until(|out| out.contains(&b'}'))?;
            let changed =
                || fs::metadata(dir.join("stores/commits-1/db")).and_then(|it| it.modified()).ok();
            let before = changed();
            child.until(|_| changed() != before)?;
        }
    }
    thread::sleep(delay);
    Ok(child.kill())
}

/// Counts evidence that the kills hit the intended moment, such as the middle of an open.
fn tally_remains(trials: &mut Trials, dir: &Path) {
    let unfinished = fs::read(dir.join("reprise-journal")).unwrap_or_default().is_empty();
    trials.tally("kills that left a creation unfinished", unfinished.into());
    let mut entries = fs::read_dir(dir.join("stores/commits-1")).into_iter().flatten();
    let half = entries.any(|it| it.unwrap().path().extension() == Some("generating".as_ref()));
    trials.tally("kills that left half a snapshot", half.into());
}

fn time_open(dir: &Path) -> Duration {
    let start = Instant::now();
    let _journal = Journal::open_or_create(dir).unwrap();
    start.elapsed()
}

/// All that the writers of one journal have acknowledged.
#[derive(Default)]
struct Promised {
    whole: BTreeSet<Hash>,
    /// How many steps of each appended run, by its number.
    steps: BTreeMap<u32, usize>,
}

impl Promised {
    fn note(&mut self, ended: &Ended) -> usize {
        self.whole.extend(runs::acknowledged(ended));
        for line in ended.lines() {
            if let (Some(run), Some(step)) = (line["appended"].as_u64(), line["step"].as_u64()) {
                self.steps.insert(run as u32, step as usize);
            }
        }
        ended.lines().count()
    }
}

/// Checks copies of the journal, and gives the time that one takes to open.
fn examine(workdir: &Path, known: &Runs, promised: &Promised) -> Outcome<Duration> {
    let copies = tempfile::tempdir_in(workdir).unwrap();
    let [timed, dir] = ["timed", "j"].map(|name| copies.path().join(name));
    runs::copy_folder(&workdir.join("j"), &timed);
    runs::copy_folder(&workdir.join("j"), &dir);
    let start = Instant::now();
    let opened = Journal::open(&timed);
    let open_time = start.elapsed();
    match opened {
        // A creation that is cut short may leave no journal, and the next writer makes one.
        Err(Error::Missing { .. }) => {
            drop(Journal::open_or_create(&dir).map_err(|e| e.to_string())?)
        }
        other => drop(other.map_err(|error| error.to_string())?),
    }
    checked_head(copies.path(), "j")?;

    let mut steps = BTreeMap::new();
    let held = runs::held(&dir)?;
    for (id, bytes) in held.iter().filter(|(id, bytes)| known.get(id) != Some(bytes)) {
        let half = || format!("run {id:.12} is half there");
        let nonce = binary::read(bytes, 0).ok().and_then(|unverified| unverified.header.nonce);
        let number = nonce.and_then(|nonce| nonce.parse().ok()).ok_or_else(half)?;
        let step = stages(&appended(number)).iter().position(|stage| stage == bytes);
        steps.insert(number, step.ok_or_else(half)?);
    }
    for id in &promised.whole {
        ensure!(held.get(id) == Some(&known[id]), "run {id:.12} was acknowledged, and is lost");
    }
    for (number, step) in &promised.steps {
        ensure!(steps.get(number) >= Some(step), "step {step} of appended run {number} is lost");
    }
    Ok(open_time)
}

/// A run to append. Some of its events span several of the store's values.
pub(crate) fn appended(number: u32) -> Log {
    let mut header =
        Header::new(&Identity::new("trial", 1), Seed([7; 32]), vec!["ann".into()], Vec::new());
    header.nonce = Some(number.to_string());
    let size = |n: u32| if n % 7 == 6 { 20_000 } else { 1 + n as usize % 90 };
    runs::sealed(header, (number..number + 3 + number % 11).map(size).map(runs::event).collect())
}

/// A run's bytes after each step: its header, each event, and its seal.
pub(crate) fn stages(log: &Log) -> Vec<Vec<u8>> {
    let part =
        |count| Log { header: log.header.clone(), events: log.events[..count].into(), seal: None };
    (0..=log.events.len()).map(part).chain([log.clone()]).map(|it| binary::write(&it)).collect()
}

/// The child that appends event by event, and prints a line for each answer.
fn append(first: u32) {
    let journal = &Journal::open_or_create("j").unwrap();
    let write = move |number: u32| {
        let log = appended(number);
        let acknowledge = |step| println!(r#"{{"appended":{number},"step":{step}}}"#);
        journal.open_run(&log.header).unwrap().unwrap();
        acknowledge(0);
        let id = log.header.id();
        let mut head = log.header.id();
        for (step, event) in (1..).zip(&log.events) {
            head = journal.append(id, head, slice::from_ref(event), None).unwrap().unwrap();
            acknowledge(step);
        }
        journal.append(id, head, &[], log.seal.as_ref()).unwrap().unwrap();
        acknowledge(log.events.len() + 1);
    };
    thread::scope(|scope| {
        for start in first..first + THREADS {
            scope
                .spawn(move || (start..first + APPENDED).step_by(THREADS as usize).for_each(write));
        }
    });
}
