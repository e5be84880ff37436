//! Does one timed job for `bench/compare`, and prints its seconds and the work done as JSON.

mod appends;
mod sqlite;
mod tables;

use std::error::Error;
use std::path::Path;
use std::time::Instant;
use std::{env, fs};

use reprise_core::games::xiangqi::perft;
use reprise_core::log::{HashedLog, SealedLog, binary};
use reprise_journal::{Journal, Judgement, Stored};

use self::sqlite::{Database, Rows};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Run = (SealedLog, Judgement);

const USAGE: &str = "usage: perft FEN DEPTH, tables NEW_PATH PLAYERS, appends REPRISE NEW_PATH RULESET CLIENTS, \
                     or (journal | events | runs) FILE.rpl NEW_PATH GROUP";

/// The logs of a binary file, as the verifier hands them to `import`: with their chains checked, and with a verdict.
fn read(file: &str) -> Result<Vec<Run>> {
    let mut judgement = Judgement::default();
    judgement.verdict = "verified".into();
    judgement.assurance = "replayed".into();
    judgement.scores = Some(vec![4]);
    let bytes = fs::read(file)?;
    let mut rest = &bytes[..];
    let mut runs = Vec::new();
    while !rest.is_empty() {
        let seal = binary::find_seal(rest).map_err(|_| "a log has no seal")?;
        let log = HashedLog::from(binary::read(&rest[..seal.end], 0)?);
        let log = log.into_sealed().ok_or("a log is not whole")?;
        runs.push((log, judgement.clone()));
        rest = &rest[seal.end..];
    }
    Ok(runs)
}

/// Hands each group over once the one before it is durable. Creating the store is not timed.
fn import(store: &str, runs: &[Run], path: &Path, group: usize) -> Result<(f64, u64)> {
    if path.exists() || group == 0 {
        return Err("name a path that does not exist yet, and at least one run a group".into());
    }
    if store == "journal" {
        let journal = Journal::open_or_create(path)?;
        let start = Instant::now();
        for group in runs.chunks(group) {
            if journal.accept(group)?.iter().any(|answer| *answer != Ok(Stored::New)) {
                return Err("the journal did not store a run".into());
            }
        }
        return Ok((start.elapsed().as_secs_f64(), journal.count()));
    }
    let mut database =
        Database::create(path, if store == "runs" { Rows::Run } else { Rows::Event })?;
    let start = Instant::now();
    runs.chunks(group).try_for_each(|group| database.store(group))?;
    Ok((start.elapsed().as_secs_f64(), database.count()?))
}

fn main() -> Result<()> {
    let args: Vec<_> = env::args().skip(1).collect();
    let (seconds, work) = match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["perft", fen, depth] => {
            let start = Instant::now();
            let nodes = perft(fen, depth.parse()?).map_err(|error| error.to_string())?;
            (start.elapsed().as_secs_f64(), nodes)
        }
        ["appends", reprise, path, ruleset, clients] => {
            println!("{}", appends::measure(reprise, path.as_ref(), ruleset, clients.parse()?)?);
            return Ok(());
        }
        ["tables", path, players] => {
            let start = Instant::now();
            let ranked = tables::fill(path.as_ref(), players.parse()?)?;
            (start.elapsed().as_secs_f64(), ranked)
        }
        [store @ ("journal" | "events" | "runs"), file, path, group] => {
            import(store, &read(file)?, path.as_ref(), group.parse()?)?
        }
        _ => return Err(USAGE.into()),
    };
    println!(r#"{{"seconds":{seconds},"work":{work},"sqlite":"{}"}}"#, rusqlite::version());
    Ok(())
}
