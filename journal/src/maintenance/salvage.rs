//! Copies all that can still be read of a damaged journal into a new one.
//!
//! Opening a damaged store changes it, so the source is only ever read as plain files. Each record
//! is taken or lost by itself, and a journal that has lost nothing comes out with the same head.

use std::collections::BTreeSet;
use std::path::Path;

use reprise_engine::Hash;
use reprise_engine::log::binary;

use super::Checked;
use super::new_journal;
use crate::commit::{self, CommitBuilder, Entry, Format, PREAMBLE, Preamble};
use crate::database::{self, folders, rescue};
use crate::encoding::{decode, encode};
use crate::error::StoreError;
use crate::head::Head;
use crate::index::keys::{GAPS, Gap};
use crate::random::Random;
use crate::raw_scan::{BlockScan, PartScan};
use crate::rebuild::Rebuild;
use crate::record::{Payload, Player, Record, Salted};
use crate::{Error, Owner, RemovalCause, folder, keys, migration, moving, restored, store, system};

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
/// changed. It also serves to derive a damaged index anew. If nothing is lost, the folder's secrets are copied too.
pub fn salvage(from: impl AsRef<Path>, to: impl AsRef<Path>) -> Result<Salvaged, Error> {
    let from = from.as_ref();
    let to = to.as_ref();
    let io = |cause| StoreError::Io(cause).at(from);
    let folder::DamagedFolder { journal_id, head, _lock } = folder::read_damaged(from)?;
    let stores = folders::list(&from.join(store::FOLDER)).map_err(io)?.into_iter();
    let stores: Vec<_> = stores.map(|(number, path)| (number, path.join(database::DATA))).collect();
    let mut blocks = BlockScan::scan(&stores, journal_id).map_err(io)?;
    let others = [from.join(migration::OLD_STORE).join(database::DATA), from.join(rescue::FILE)];
    let files = stores.into_iter().map(|(_, file)| file).chain(others).collect();
    let mut parts = PartScan::scan(files, journal_id, head).map_err(io)?;

    new_journal::build_in(to, |journal| {
        let lost = journal.guarded(|| {
            let mut salvage = Salvage::new(Rebuild::new(&journal.store), &journal.store.random);
            salvage.recover(&mut blocks, &mut parts, head)?;
            salvage.rebuild.flush()?;
            Ok(salvage.lost)
        })?;
        journal.finish_removals()?;
        let journal = journal.check_rebuilt()?;
        let copied =
            if lost.is_empty() { moving::copy_for_salvage(from, to) } else { restored::mark(to) };
        if let Err(cause) = copied {
            moving::write_files(to, moving::FOR_A_MOVE, &moving::Files::new()).ok();
            return Err(StoreError::Io(cause).at(to));
        }
        let runs_lost = head.map_or(0, |head| head.runs.saturating_sub(journal.runs));
        Ok(Salvaged { journal, runs_lost, lost })
    })
}

struct Salvage<'a> {
    rebuild: Rebuild<'a>,
    random: &'a Random,
    lost: Vec<Loss>,
    /// The runs that are already reported as lost. Their later records are lost too, and are not listed
    /// again.
    named: BTreeSet<Hash>,
    time: u64,
}

impl<'a> Salvage<'a> {
    fn new(rebuild: Rebuild<'a>, random: &'a Random) -> Self {
        Self { rebuild, random, lost: Vec::new(), named: BTreeSet::new(), time: 0 }
    }

    fn lose(&mut self, commit: u64, run: Option<Hash>, what: String) {
        if run.is_none_or(|run| self.named.insert(run)) {
            self.lost.push(Loss { commit, run, what });
        }
    }

    fn recover(
        &mut self,
        blocks: &mut BlockScan,
        parts: &mut PartScan,
        head: Option<Head>,
    ) -> Result<(), StoreError> {
        let mut next = 1;
        for number in 1..=blocks.last().max(parts.last()) {
            // A crash can leave both a store and its closed copy, which may lack what has been removed since.
            let (bytes, is_whole) = match blocks.commit(number)? {
                Some(found) if found.is_whole => (found.bytes, true),
                remains => match (parts.commit(number), remains) {
                    (Some(bytes), _) => (bytes, true),
                    (None, Some(remains)) => (remains.bytes, false),
                    (None, None) => continue,
                },
            };
            self.lose_commits(next, number - 1);
            if !is_whole {
                self.lose(number, None, "some of its records".to_owned());
            }
            self.recover_commit(number, &bytes, is_whole)?;
            next = number + 1;
        }
        match head {
            Some(head) => self.lose_commits(next, head.commits),
            None => {
                self.lose(next, None, "the file `head`, so later commits may be lost too".into())
            }
        }
        self.account_for_gaps(next)
    }

    /// If the record of an erasure or a pruning is lost, this makes a new one for the payloads that are gone.
    fn account_for_gaps(&mut self, after: u64) -> Result<(), StoreError> {
        let mut owners = Vec::new();
        let mut rewritten = Vec::new();
        for (gap, ()) in self.rebuild.index.all_under(GAPS)? {
            match decode(&gap)? {
                Gap::Payload(owner) => owners.push(owner),
                Gap::Rewritten(commit, hash) => rewritten.push((commit, hash)),
            }
        }
        if owners.is_empty() && rewritten.is_empty() {
            return Ok(());
        }
        self.lose(after, None, "the record of an erasure or a pruning, which is made anew".into());
        let is_pruning =
            rewritten.is_empty() && owners.iter().all(|it| matches!(it, Owner::Run(_)));
        let cause = if is_pruning { RemovalCause::Pruning } else { RemovalCause::Erasure };
        let mut commit = self.rebuild.open(Format::Two, system::now());
        for (record, payload) in
            [(Record::Removal(cause), encode(&owners)), (Record::Rewritten, encode(&rewritten))]
        {
            self.rebuild.index.record(&mut commit, &Entry::new(record, &payload.into()))?;
        }
        self.rebuild.close(commit)
    }

    fn lose_commits(&mut self, first: u64, last: u64) {
        if first == last {
            self.lose(first, None, "the whole commit".to_owned());
        } else if first < last {
            self.lose(first, None, format!("every commit from this to {last}"));
        }
    }

    /// Unless `is_whole`, its loss has been listed already.
    fn recover_commit(
        &mut self,
        number: u64,
        bytes: &[u8],
        is_whole: bool,
    ) -> Result<(), StoreError> {
        let preamble = Preamble::read(bytes).filter(|preamble| preamble.number == number);
        self.time = preamble.map_or(self.time, |preamble| preamble.time);
        let last = self.rebuild.index.counters.position();
        // While nothing is lost, commits are copied as they are, so that rewritten ones keep their hashes.
        if self.lost.is_empty() && commit::verify(bytes, last.commit + 1, last.head).is_ok() {
            return self.rebuild.copy(bytes);
        }
        let before = self.lost.len();
        let entries = self.find_entries(number, bytes);
        let is_format_2 = Format::of(last.head) == Format::Two
            || preamble.is_some_and(|it| Format::of(it.hash) == Format::Two)
            || entries.iter().any(|it| matches!(it.record, Record::Run { .. }) && !it.is_rewritten);
        let mut commit =
            self.rebuild.open(if is_format_2 { Format::Two } else { Format::One }, self.time);
        for entry in entries {
            let cause = match entry.is_intact() {
                true => self.admit(&mut commit, &entry)?,
                false => Some("its bytes are damaged"),
            };
            if let Some(cause) = cause {
                self.lose(
                    number,
                    entry.record.run(),
                    format!("{}: {cause}", describe(&entry.record)),
                );
            }
        }
        if is_whole && self.lost.len() == before && commit::verify_alone(bytes, number).is_err() {
            let what = "its time or its last records: it does not match its hash";
            self.lose(number, None, what.to_owned());
        }
        self.rebuild.close(commit)
    }

    /// The entries whose headers can be read.
    fn find_entries<'b>(&mut self, number: u64, bytes: &'b [u8]) -> Vec<Entry<'b>> {
        let mut entries = Vec::new();
        let mut place = PREAMBLE;
        while place < bytes.len() {
            let found = (place..bytes.len()).find_map(|at| Some((at, Entry::at(bytes, at)?)));
            let start = found.as_ref().map_or(bytes.len(), |(start, _)| *start);
            if start > place {
                let what = format!("{} bytes in which no record can be read", start - place);
                self.lose(number, None, what);
            }
            let Some((_, (entry, end))) = found else { break };
            entries.push(entry);
            place = end;
        }
        entries
    }

    /// A run's log has its players' names, so a person whose own record is lost is made again from it.
    fn admit(
        &mut self,
        commit: &mut CommitBuilder,
        entry: &Entry,
    ) -> Result<Option<&'static str>, StoreError> {
        let index = &mut self.rebuild.index;
        if let (Record::Run { metadata, .. }, Format::Two) = (&entry.record, commit.format) {
            for (seat, player) in metadata.players.iter().enumerate() {
                let &Player::Person(person) = player else { continue };
                if index.person(person)?.is_some() {
                    continue;
                }
                let log = entry.payload.and_then(|log| binary::read(log, 0).ok());
                let name = log.and_then(|log| log.header.players.into_iter().nth(seat));
                let payload = name.map(|name| Salted::payload(Some(self.random.bytes()), name));
                let nameless = Payload::empty();
                let mut again =
                    Entry::new(Record::Person(person), payload.as_ref().unwrap_or(&nameless));
                again.payload = again.payload.filter(|_| payload.is_some());
                index.admit(commit, &again)?;
            }
        }
        index.admit(commit, entry)
    }
}

fn describe(record: &Record) -> String {
    let what = match record {
        Record::Import1(..) | Record::Open1(_) | Record::Run { .. } => "the whole run",
        Record::Events { .. } => "the run's events from here on",
        Record::Verdict { .. } => "the run's verdict",
        Record::Rejection1 { log, .. } | Record::Rejection { log, .. } => {
            return format!("the verdict on rejected log {log:.12}");
        }
        Record::Evidence { log } => return format!("the bytes of rejected log {log:.12}"),
        Record::Key(key) => return format!("the public key {}", key.kid),
        Record::Note { key, .. } => match key.strip_prefix(keys::REVOKED) {
            Some(kid) => {
                return format!("the revocation of the key {}", String::from_utf8_lossy(kid));
            }
            None => "a note of the service",
        },
        Record::OwnedNote { .. } | Record::Set { .. } | Record::Unset { .. } => {
            "a note of the service"
        }
        Record::Count { .. } | Record::Add { .. } | Record::Rank { .. } => {
            "a change to a player's standing"
        }
        Record::Due { .. } => "the run's due time",
        Record::Person(_) => "a player's name, unless a log has it too",
        Record::Hide { .. } => "a ban, or its end",
        Record::Withdraw { .. } => "an annulment, or its undoing",
        Record::Action { .. } => "an entry of the audit trail",
        Record::Removal(_) | Record::Rewritten => "the record of an erasure or a pruning",
    };
    what.to_owned()
}
