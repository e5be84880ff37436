//! Measures the journal on made-up runs of about 5 KB: `throughput NEW_FOLDER [RUNS] [PER_CALL]`.

use std::error::Error;
use std::path::Path;
use std::time::Instant;
use std::{env, fs, io, thread};

use reprise_core::log::{Action, Event, Header, Log, Seal};
use reprise_core::{Actor, Hash, Identity, Seed};
use reprise_journal::{Filter, Journal, Stored};

type Outcome = Result<(), Box<dyn Error + Send + Sync>>;

fn log(game: &Identity, number: u64) -> Log {
    let seed = Hash::of("throughput seed", &number.to_le_bytes());
    let players = vec![format!("player-{}", number % 1000)];
    let header = Header::new(game, Seed(seed.0), players, Vec::new());
    let count = 80 + u32::from(seed.0[0]) % 90;
    let event = |n: u32| Event {
        action: Action::command(Actor::Player(0), &n.to_le_bytes()[..3]),
        state: Hash(blake3::keyed_hash(&seed.0, &n.to_le_bytes()).into()),
    };
    let mut log = Log { header, events: (0..count).map(event).collect(), seal: None };
    log.seal = Some(Seal { events: count, head: log.head(), claim: vec![1, 2, 3] });
    log
}

fn size(path: &Path) -> io::Result<u64> {
    if path.is_file() {
        return Ok(path.metadata()?.len());
    }
    fs::read_dir(path)?.map(|entry| size(&entry?.path())).sum()
}

fn import(journal: &Journal, game: &Identity, runs: u64, per_call: usize) -> Outcome {
    let mut seconds = 0.0;
    for first in (0..runs).step_by(per_call) {
        let logs: Vec<_> = (first..runs).take(per_call).map(|n| log(game, n)).collect();
        let start = Instant::now();
        let answers = journal.import(&logs)?;
        seconds += start.elapsed().as_secs_f64();
        assert!(answers.iter().all(|answer| *answer == Ok(Stored::New)));
    }
    println!("import: {:.0} runs/s, {} commits", runs as f64 / seconds, journal.head().commit);
    Ok(())
}

fn scan(journal: &Journal) -> Outcome {
    let start = Instant::now();
    let mut bytes = 0;
    let mut filter = Filter::default();
    filter.limit = Some(1000);
    while let page = journal.list(&filter)?
        && let Some(last) = page.last()
    {
        filter.after = Some(last.number);
        for run in &page {
            bytes += journal.bytes(run)?.len();
        }
    }
    println!("scan: {:.0} runs/s", journal.count() as f64 / start.elapsed().as_secs_f64());
    let disk = size(journal.dir())?;
    println!("disk: {disk} bytes, {:.2} times the {bytes} of the logs", disk as f64 / bytes as f64);
    Ok(())
}

/// Each client plays `runs` runs, an event at a time.
fn append(journal: &Journal, game: &Identity, clients: u64, runs: u64) -> Outcome {
    let first = journal.count();
    let commits = journal.head().commit;
    let start = Instant::now();
    let play = |client: u64| {
        (0..runs).try_for_each(|n| -> Outcome {
            let log = log(game, first + client * runs + n);
            journal.open_run(&log.header)??;
            let run = log.header.id();
            let mut head = run;
            for event in log.events.chunks(1) {
                head = journal.append(run, head, event, None)??;
            }
            Ok(())
        })
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..clients).map(|n| scope.spawn(move || play(n))).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("a client panicked"))
    })?;
    let seconds = start.elapsed().as_secs_f64();
    let mut filter = Filter::default();
    filter.after = Some(first);
    let appends: u32 = journal.list(&filter)?.iter().map(|run| run.events).sum();
    let rate = f64::from(appends) / seconds;
    let commits = journal.head().commit - commits;
    println!("append, {clients} at once: {rate:.0}/s, {appends} appends in {commits} commits");
    Ok(())
}

fn main() -> Outcome {
    let mut args = env::args().skip(1);
    let dir = args.next().ok_or("usage: throughput NEW_FOLDER [RUNS] [PER_CALL]")?;
    let runs = args.next().map_or(Ok(20_000), |text| text.parse())?;
    let per_call = args.next().map_or(Ok(1000), |text| text.parse())?;
    if Path::new(&dir).exists() || per_call == 0 {
        return Err("name a folder that does not exist yet, and at least one run a call".into());
    }
    let game = Identity::new("throughput", 1);
    import(&Journal::open_or_create(&dir)?, &game, runs, per_call)?;
    let start = Instant::now();
    let journal = Journal::open(&dir)?;
    println!("first open: {:.0?}", start.elapsed());
    scan(&journal)?;
    append(&journal, &game, 1, 8)?;
    append(&journal, &game, 64, 2)
}
