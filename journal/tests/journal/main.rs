//! The journal as its callers see it. Logs are built without rules.

mod append;
mod backup;
mod check;
mod folder;
mod import;
mod migration;
mod rankings;
mod read;
mod removal;
mod salvage;
mod traces;

use std::path::{Path, PathBuf};

use reprise_core::log::{Action, Event, Header, Log, Seal, SealedLog, binary, chain};
use reprise_core::{Actor, Hash, Identity, Seed};
use reprise_journal::{
    Error, Extras, Journal, Judgement, NewRejection, Owner, PublicKey, RemovalCause, Stored,
};
use tempfile::TempDir;

use self::traces::any_file_has;

fn journal() -> (TempDir, Journal) {
    let dir = tempfile::tempdir().unwrap();
    let journal = Journal::open_or_create(&dir).unwrap();
    (dir, journal)
}

fn reopen(journal: Journal) -> Journal {
    let dir = journal.dir().to_owned();
    drop(journal);
    Journal::open(dir).unwrap()
}

fn remove(journal: &Journal, cause: RemovalCause, owners: Vec<Owner>) {
    journal.record_removals(cause, vec![(owners, Extras::default())]).unwrap().unwrap();
    journal.finish_removals().unwrap();
}

fn header(ruleset: &str, players: &[&str], seed: u32) -> Header {
    let seed = Seed(Hash::of("test seed", &seed.to_le_bytes()).0);
    let players = players.iter().map(|&name| name.to_owned()).collect();
    Header::new(&Identity::new(ruleset, 3), seed, players, vec![7])
}

fn event(command: &[u8]) -> Event {
    Event { action: Action::command(Actor::Player(0), command), state: Hash::of("state", command) }
}

fn events(count: usize) -> Vec<Event> {
    (0..count as u32).map(|n| event(&n.to_le_bytes())).collect()
}

fn sealed(header: Header, events: Vec<Event>) -> Log {
    let head = chain::extend(header.id(), &events);
    let seal = Seal { events: events.len() as u32, head, claim: vec![1] };
    Log { header, events, seal: Some(seal) }
}

fn judged(log: Log, verdict: &str) -> (SealedLog, Judgement) {
    (SealedLog::check(log).unwrap(), judgement(verdict))
}

fn log(seed: u32, count: usize) -> Log {
    sealed(header("game", &["ann"], seed), events(count))
}

#[track_caller]
fn import_new(journal: &Journal, logs: &[Log]) {
    assert_eq!(journal.import(logs).unwrap(), vec![Ok(Stored::New); logs.len()]);
}

#[track_caller]
fn assert_holds(journal: &Journal, log: &Log) {
    let run = journal.info(log.header.id()).unwrap().expect("the run is stored");
    let bytes = binary::write(log);
    assert!(journal.bytes(&run).unwrap() == bytes, "run {} has other bytes", run.number);
    assert_eq!((run.events as usize, run.head), (log.events.len(), log.head()));
    assert_eq!((run.size as usize, run.accepted_at.is_some()), (bytes.len(), log.seal.is_some()));
}

/// Runs `work` on so many threads, released together.
fn race<T: Send>(threads: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let start = &std::sync::Barrier::new(threads);
    let work = &work;
    std::thread::scope(|scope| {
        let spawn = |n| {
            scope.spawn(move || {
                start.wait();
                work(n)
            })
        };
        let threads: Vec<_> = (0..threads).map(spawn).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

fn judgement(verdict: &str) -> Judgement {
    let mut judgement = Judgement::default();
    judgement.verdict = verdict.to_owned();
    judgement
}

fn public(secret: &[u8; 32]) -> PublicKey {
    let bytes = Hash::of("public", secret);
    PublicKey { kid: format!("{bytes:.8}"), bytes: bytes.0 }
}

/// Seven commits, with every kind of record: runs 1 to 3 imported, run 0 appended to and sealed.
fn history() -> (TempDir, Journal) {
    let (dir, journal) = journal();
    let live = log(0, 20);
    let run = live.header.id();
    journal.open_run(&live.header).unwrap().unwrap();
    journal.accept(&[1, 2].map(|seed| judged(log(seed, 300), "verified"))).unwrap();
    let head = journal.append(run, run, &live.events[..9], None).unwrap().unwrap();
    journal.reject(vec![NewRejection::new(None, judgement("malformed"), b"junk".into())]).unwrap();
    journal.signing_key(false, public).unwrap();
    journal.append(run, head, &live.events[9..], live.seal.as_ref()).unwrap().unwrap();
    import_new(&journal, &[log(3, 5)]);
    (dir, journal)
}

/// The folder of a journal's first store, for as long as that is open.
fn first_store(dir: impl AsRef<Path>) -> PathBuf {
    dir.as_ref().join("stores/commits-1")
}

/// Changes the first store of a closed journal as someone with sled at hand would.
fn tamper(dir: &TempDir, change: impl FnOnce(&sled::Db)) {
    tamper_with(&first_store(dir), change);
}

fn tamper_with(store: &Path, change: impl FnOnce(&sled::Db)) {
    // sled may still be letting go of its file.
    std::fs::File::open(store.join("db")).unwrap().lock().unwrap();
    let config = sled::Config::new().path(store).flush_every_ms(None);
    let db = config.segment_size(512 << 10).open().unwrap();
    change(&db);
    db.flush().unwrap();
}

fn part_key(commit: u64, entry: u32, piece: u32) -> Vec<u8> {
    [&b"c"[..], &commit.to_be_bytes(), &entry.to_be_bytes(), &piece.to_be_bytes()].concat()
}

fn backup(journal: &Journal, since: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    journal.backup(since, &mut bytes).unwrap();
    bytes
}

fn restore_all(backups: &[&[u8]]) -> Result<(TempDir, Journal), Error> {
    let dir = tempfile::tempdir().unwrap();
    reprise_journal::restore(&dir, backups.iter().map(|&bytes| ("backup".to_owned(), bytes)))?;
    let journal = Journal::open(&dir)?;
    Ok((dir, journal))
}

fn has(bytes: &[u8], wanted: impl AsRef<[u8]>) -> bool {
    memchr::memmem::find(bytes, wanted.as_ref()).is_some()
}
