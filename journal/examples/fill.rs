//! Fills a new journal for `bench/compare`: `fill (imported | appended) FILE.rpl NEW_FOLDER RUNS`.
//!
//! Playing a million runs would take long, so this stores the logs of the file again and again, each time with another
//! nonce and player. Their hash chains are right, which is all that the journal checks, but they no longer replay.

use std::error::Error;
use std::path::Path;
use std::{env, fs, thread};

use reprise_core::log::{Log, SealedLog, binary};
use reprise_journal::{Extras, Journal, Judgement, Stored};

type Result<T = ()> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const USAGE: &str = "usage: fill (imported | appended) FILE.rpl NEW_FOLDER RUNS";
const RUNS_A_PLAYER: usize = 10;
/// The runs in one call of an import.
const GROUP: usize = 512;
/// The runs that are open at once.
const CLIENTS: usize = 128;

struct Runs {
    samples: Vec<Log>,
    count: usize,
}

impl Runs {
    fn read(file: &str, count: usize) -> Result<Self> {
        let bytes = fs::read(file)?;
        let mut rest = &bytes[..];
        let mut samples = Vec::new();
        while samples.is_empty() || !rest.is_empty() {
            let seal = binary::find_seal(rest).map_err(|_| "a log has no seal")?;
            let log = binary::read(&rest[..seal.end], 0)?.into_log();
            samples.push(log.ok_or("a log is not whole")?);
            rest = &rest[seal.end..];
        }
        Ok(Self { samples, count })
    }

    fn log(&self, number: usize) -> Log {
        let mut log = self.samples[number % self.samples.len()].clone();
        log.header.nonce = Some(number.to_string());
        log.header.players[0] = format!("player-{}", number % self.count.div_ceil(RUNS_A_PLAYER));
        let head = log.head();
        log.seal.iter_mut().for_each(|seal| seal.head = head);
        log
    }
}

fn verified() -> Judgement {
    let mut judgement = Judgement::default();
    judgement.verdict = "verified".into();
    judgement.assurance = "replayed".into();
    judgement.scores = Some(vec![4]);
    judgement
}

fn import(journal: &Journal, runs: &Runs) -> Result {
    for first in (0..runs.count).step_by(GROUP) {
        let sealed = |number| Some((SealedLog::check(runs.log(number))?, verified()));
        let group: Option<Vec<_>> = (first..runs.count).take(GROUP).map(sealed).collect();
        if journal
            .accept(&group.ok_or("a log has a wrong seal")?)?
            .iter()
            .any(|it| *it != Ok(Stored::New))
        {
            return Err("the journal did not store a run".into());
        }
    }
    Ok(())
}

/// Opens a run and appends each of its events by itself, as the referee does.
fn append(journal: &Journal, log: &Log) -> Result {
    let run = log.header.id();
    let mut opening = Extras::default();
    opening.due = Some(u64::MAX);
    journal.open_run_with(&log.header, opening)??;
    let (earlier, last) = log.events.split_at(log.events.len().saturating_sub(1));
    let mut head = run;
    for event in earlier.chunks(1) {
        head = journal.append(run, head, event, None)??;
    }
    let mut extras = Extras::default();
    extras.verdict = Some(verified());
    journal.append_with(run, head, last, log.seal.as_ref(), extras)??;
    Ok(())
}

fn append_all(journal: &Journal, runs: &Runs) -> Result {
    let client = |first| {
        (first..runs.count).step_by(CLIENTS).try_for_each(|it| append(journal, &runs.log(it)))
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..CLIENTS).map(|it| scope.spawn(move || client(it))).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("a client panicked"))
    })
}

fn main() -> Result {
    let [kind, file, folder, count] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err(USAGE.into());
    };
    let fill = match kind.as_str() {
        "imported" => import,
        "appended" => append_all,
        _ => return Err(USAGE.into()),
    };
    if Path::new(folder).exists() {
        return Err("name a folder that does not exist yet".into());
    }
    let runs = Runs::read(file, count.parse()?)?;
    fill(&Journal::open_or_create(folder)?, &runs)
}
