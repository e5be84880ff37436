//! Runs in SQLite, as durable as in the journal and found the same ways: by number, id, ruleset
//! and player. It stores what it is given, where the journal also hashes each log and chains its commits.

use std::path::Path;
use std::slice;

use reprise_core::log::binary;
use rusqlite::{Connection, params};

use crate::{Result, Run};

/// The cache is as large as the journal's. `bytes` is the whole log, or all of it but the events.
const SCHEMA: &str = "
    PRAGMA synchronous = FULL;
    PRAGMA cache_size = -16384;
    CREATE TABLE runs (
        number INTEGER PRIMARY KEY, id BLOB NOT NULL UNIQUE, ruleset TEXT NOT NULL,
        events INTEGER NOT NULL, head BLOB NOT NULL, verdict TEXT NOT NULL,
        assurance TEXT NOT NULL, bytes BLOB NOT NULL
    );
    CREATE INDEX by_ruleset ON runs (ruleset);
    CREATE TABLE players (name TEXT, run INTEGER, PRIMARY KEY (name, run)) WITHOUT ROWID;
    CREATE TABLE events (
        run INTEGER, place INTEGER, bytes BLOB NOT NULL, PRIMARY KEY (run, place)
    ) WITHOUT ROWID;
";

/// What a row holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rows {
    Event,
    Run,
}

pub(crate) struct Database {
    connection: Connection,
    rows: Rows,
}

impl Database {
    pub(crate) fn create(path: &Path, rows: Rows) -> Result<Self> {
        let connection = Connection::open(path)?;
        let mode: String = connection.query_row("PRAGMA journal_mode = WAL", [], |it| it.get(0))?;
        if mode != "wal" {
            return Err("SQLite cannot keep a write-ahead log here".into());
        }
        connection.execute_batch(SCHEMA)?;
        Ok(Self { connection, rows })
    }

    /// Stores a group in one transaction.
    pub(crate) fn store(&mut self, group: &[Run]) -> Result<()> {
        let transaction = self.connection.transaction()?;
        let mut run = transaction.prepare("INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)")?;
        let mut player = transaction.prepare("INSERT OR IGNORE INTO players VALUES (?, ?)")?;
        let mut event = transaction.prepare("INSERT INTO events VALUES (?, ?, ?)")?;
        let mut bytes = Vec::new();
        for (log, judgement) in group {
            let header = &log.header;
            let seal = log.seal.as_ref().ok_or("a log has no seal")?;
            bytes.clear();
            binary::write_header(header, &mut bytes);
            if self.rows == Rows::Run {
                binary::write_events(&log.events, &mut bytes);
            }
            binary::write_seal(seal, &mut bytes);
            run.execute(params![
                log.id().0,
                header.ruleset,
                seal.events,
                seal.head.0,
                judgement.verdict,
                judgement.assurance,
                bytes,
            ])?;
            let number = transaction.last_insert_rowid();
            for name in &header.players {
                player.execute(params![name, number])?;
            }
            if self.rows == Rows::Event {
                for (place, each) in (0_u32..).zip(&log.events) {
                    bytes.clear();
                    binary::write_events(slice::from_ref(each), &mut bytes);
                    event.execute(params![number, place, bytes])?;
                }
            }
        }
        drop((run, player, event));
        Ok(transaction.commit()?)
    }

    pub(crate) fn count(&self) -> Result<u64> {
        let runs: u32 =
            self.connection.query_row("SELECT count(*) FROM runs", [], |it| it.get(0))?;
        Ok(runs.into())
    }
}
