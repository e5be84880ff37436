//! Copies all that can still be read of a damaged journal into a new one.
//!
//! Opening a damaged store changes it, so the source is only ever read as plain files. Each record
//! is taken or lost by itself, and a journal that has lost nothing comes out with the same head.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;

use reprise_engine::Hash;

use super::raw_scan::RawScan;
use super::rebuild::{self, Rebuild};
use super::{Checked, check};
use crate::commit::{self, Entry, PREAMBLE, Preamble};
use crate::database::{self, rescue};
use crate::error::StoreError;
use crate::head::Head;
use crate::part::{self, HashPrefix};
use crate::record::Record;
use crate::{Error, folder, keys, restored};

/// The result of a salvage.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Salvaged {
    /// The new journal.
    pub journal: Checked,
    /// How many acknowledged runs the new journal lacks. `lost` names those whose id can still be read.
    pub runs_lost: u64,
    /// Everything that could not be recovered.
    pub lost: Vec<Loss>,
}

/// Something that a salvage could not recover.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// Its commit in the old journal.
    pub commit: u64,
    /// The run that it belongs to, if that is known.
    pub run: Option<Hash>,
    /// What it was, and why it is lost.
    pub what: String,
}

/// Builds a journal in the missing or empty folder `to` from the one in `from`, which is not
/// changed. It also serves to derive a damaged index anew. The private key is not copied.
pub fn salvage(from: impl AsRef<Path>, to: impl AsRef<Path>) -> Result<Salvaged, Error> {
    let from = from.as_ref();
    let to = to.as_ref();
    let io = |cause| StoreError::Io(cause).at(from);
    let folder::DamagedFolder { journal_id, head, _lock } = folder::read_damaged(from)?;
    let mut files = Vec::new();
    for path in [from.join(folder::STORE).join(database::DATA), from.join(rescue::FILE)] {
        match File::open(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => {}
            file => files.push(file.map_err(io)?),
        }
    }
    let mut scan = RawScan::scan(files, journal_id).map_err(io)?;

    rebuild::into_new(to, |store| {
        let mut build = || {
            let mut salvage = Salvage::new(Rebuild::new(store)?);
            salvage.recover(&mut scan, head)?;
            salvage.rebuild.flush()?;
            let journal = check::check(store, None)?;
            match salvage.lost.is_empty() {
                true => restored::copy(from, to)?,
                false => restored::mark(to)?,
            }
            let runs_lost = head.map_or(0, |head| head.runs.saturating_sub(journal.runs));
            Ok(Salvaged { journal, runs_lost, lost: salvage.lost })
        };
        build().map_err(|error: StoreError| error.at(to))
    })
}

/// Chooses one commit for each number, since a crash can leave two with the same number. The choice is the
/// one whose hash the next commit or the `head` file names, or else the newest. A commit that was never
/// acknowledged is taken only if it is intact.
fn choose(scan: &mut RawScan, head: Option<Head>) -> BTreeMap<u64, HashPrefix> {
    let acknowledged = head.map_or(u64::MAX, |head| head.commits);
    let mut chosen = BTreeMap::new();
    let mut named = None;
    for number in (1..=scan.last().max(head.map_or(0, |head| head.commits))).rev() {
        named = head.filter(|head| head.commits == number).map(|head| head.hash).or(named);
        let mut prefixes = scan.prefixes(number);
        prefixes.retain(|&prefix| named.is_none_or(|hash| part::hash_prefix(hash) == prefix));
        if number > acknowledged {
            prefixes.retain(|&prefix| is_intact(&scan.commit(number, prefix), number));
        }
        let starts = prefixes.into_iter().map(|prefix| {
            (prefix, scan.start(number, prefix).and_then(|bytes| Preamble::read(&bytes)))
        });
        let best = starts.max_by_key(|(_, preamble)| preamble.map(|it| it.time));
        named = best.and_then(|(_, preamble)| preamble).map(|it| it.previous);
        chosen.extend(best.map(|(prefix, _)| (number, prefix)));
    }
    chosen
}

fn is_intact(bytes: &[u8], number: u64) -> bool {
    Preamble::read(bytes).is_some_and(|it| commit::verify(bytes, number, it.previous).is_ok())
}

struct Salvage<'a> {
    rebuild: Rebuild<'a>,
    lost: Vec<Loss>,
    /// The runs that are already reported as lost. Their later records are lost too, and are not listed
    /// again.
    named: BTreeSet<Hash>,
    time: u64,
}

impl<'a> Salvage<'a> {
    fn new(rebuild: Rebuild<'a>) -> Self {
        Self { rebuild, lost: Vec::new(), named: BTreeSet::new(), time: 0 }
    }

    fn lose(&mut self, commit: u64, run: Option<Hash>, what: String) {
        if run.is_none_or(|run| self.named.insert(run)) {
            self.lost.push(Loss { commit, run, what });
        }
    }

    fn recover(&mut self, scan: &mut RawScan, head: Option<Head>) -> Result<(), StoreError> {
        let mut next = 1;
        for (number, prefix) in choose(scan, head) {
            self.lose_commits(next, number - 1);
            self.recover_commit(number, &scan.commit(number, prefix))?;
            next = number + 1;
        }
        match head {
            Some(head) => self.lose_commits(next, head.commits),
            None => {
                self.lose(next, None, "the file `head`, so later commits may be lost too".into())
            }
        }
        Ok(())
    }

    fn lose_commits(&mut self, first: u64, last: u64) {
        if first == last {
            self.lose(first, None, "the whole commit".to_owned());
        } else if first < last {
            self.lose(first, None, format!("every commit from this to {last}"));
        }
    }

    fn recover_commit(&mut self, number: u64, bytes: &[u8]) -> Result<(), StoreError> {
        let preamble = Preamble::read(bytes).filter(|preamble| preamble.number == number);
        self.time = preamble.map_or(self.time, |preamble| preamble.time);
        let mut commit = self.rebuild.open(self.time);
        let mut place = PREAMBLE;
        let before = self.lost.len();
        while place < bytes.len() {
            let found = (place..bytes.len()).find_map(|at| Some((at, Entry::at(bytes, at)?)));
            let start = found.as_ref().map_or(bytes.len(), |(start, _)| *start);
            if start > place {
                self.lose(
                    number,
                    None,
                    format!("{} bytes in which no record can be read", start - place),
                );
            }
            let Some((_, entry)) = found else { break };
            let cause = match entry.payload(bytes) {
                Some(payload) => self.rebuild.admit(&mut commit, &entry, payload)?,
                None => Some("its bytes are damaged"),
            };
            if let Some(cause) = cause {
                self.lose(
                    number,
                    entry.record.run(),
                    format!("{}: {cause}", describe(&entry.record)),
                );
            }
            place = entry.payload.end;
        }
        if self.lost.len() == before && !is_intact(bytes, number) {
            let what = "its time or its last records: it does not match its hash";
            self.lose(number, None, what.to_owned());
        }
        self.rebuild.close(commit)
    }
}

fn describe(record: &Record) -> String {
    match record {
        Record::Import(..) | Record::Open(_) => "the whole run".to_owned(),
        Record::Events { .. } => "the run's events from here on".to_owned(),
        Record::Verdict { .. } => "the run's verdict".to_owned(),
        Record::Rejection { log, .. } => format!("the verdict on rejected log {log:.12}"),
        Record::Evidence { log } => format!("the bytes of rejected log {log:.12}"),
        Record::Key(key) => format!("the public key {}", key.kid),
        Record::Note { key, .. } => match key.strip_prefix(keys::REVOKED) {
            Some(kid) => format!("the revocation of the key {}", String::from_utf8_lossy(kid)),
            None => "a note of the service".to_owned(),
        },
        Record::Count { .. } => "a change to a player's standing".to_owned(),
        Record::Due { .. } => "the run's due time".to_owned(),
    }
}
