//! Derives the index from the records. The writer, an open, a restore and a check all use this code, so they
//! always agree.

use reprise_engine::Hash;

use super::keys::{self, ActionRow, Gap, NoteValue, PersonRow, RejectionRow, Row, Subject};
use super::validate::validate;
use super::{Index, owners, ranking};
use crate::commit::{self, Commit, CommitBuilder, Entry, Format};
use crate::encoding::decode;
use crate::error::StoreError;
use crate::location::{Location, Written};
use crate::record::{AppendSummary, Player, Record, RunMetadata, Salted};
use crate::{Origin, Owner, PersonId, format_1};

/// The longest value of a note that is copied into the index.
const COPIED_BYTES: usize = 256;

impl Index {
    /// Checks the bytes of the next commit, and brings the index up to date with it. After an error the index is
    /// half changed.
    pub(crate) fn add_commit(&mut self, bytes: &[u8]) -> Result<Commit, StoreError> {
        let number = self.counters.commits + 1;
        let verified = commit::verify(bytes, number, self.counters.head)?;
        let format = Format::of(verified.commit.hash);
        for (place, entry) in (0..).zip(&verified.entries) {
            let location = Location { commit: number, entry: place };
            let written = Written { location, time: verified.preamble.time };
            if let Some(cause) = self.add_if_valid(format, written, entry)? {
                return Err(StoreError::Damaged(format!(
                    "commit {number} has a stray record: {cause}"
                )));
            }
        }
        if let Some(hash) = verified.rewritten_hash {
            self.put(&keys::gap(&Gap::Rewritten(number, hash)), &());
        }
        self.end_commit(verified.commit.hash);
        Ok(verified.commit)
    }

    /// Adds an entry to a commit that is being built, and to the index. An invalid one is left out, and the reason
    /// is returned.
    pub(crate) fn admit(
        &mut self,
        commit: &mut CommitBuilder,
        entry: &Entry,
    ) -> Result<Option<&'static str>, StoreError> {
        let written = Written { location: commit.next_location(), time: commit.time };
        let invalid = self.add_if_valid(commit.format, written, entry)?;
        if invalid.is_none() {
            commit.push(entry);
        }
        Ok(invalid)
    }

    /// [`admit`](Self::admit) for an entry of the present format that is known to be valid.
    pub(crate) fn record(
        &mut self,
        commit: &mut CommitBuilder,
        entry: &Entry,
    ) -> Result<(), StoreError> {
        let written = Written { location: commit.next_location(), time: commit.time };
        commit.push(entry);
        apply(self, written, entry)
    }

    /// Counts the commit whose entries have been added.
    pub(crate) fn end_commit(&mut self, hash: Hash) {
        self.counters.commits += 1;
        self.counters.head = hash;
        self.counters.format_1_commits += u64::from(Format::of(hash) == Format::One);
    }

    fn add_if_valid(
        &mut self,
        format: Format,
        written: Written,
        entry: &Entry,
    ) -> Result<Option<&'static str>, StoreError> {
        let upgraded = match format {
            Format::One => format_1::upgrade(entry, |run| self.seats(run))?,
            Format::Two => None,
        };
        let upgraded = upgraded.as_ref().map(|upgraded| upgraded.entry(entry));
        let entry = upgraded.as_ref().unwrap_or(entry);
        let invalid = validate(self, format, entry)?;
        if invalid.is_none() {
            apply(self, written, entry)?;
        }
        Ok(invalid)
    }

    pub(super) fn existing(&self, run: Hash) -> Result<(u64, Row), StoreError> {
        let number = self.expect(&keys::id(run), "a run")?;
        Ok((number, self.row(number)?))
    }

    fn add_to_feed(&mut self, subject: Subject) {
        self.counters.feed += 1;
        self.put(&keys::feed(self.counters.feed), &subject);
    }

    fn add_person(&mut self, person: PersonId, name: Option<&str>, commit: u64) {
        self.put(&keys::person(person), &PersonRow { commit, is_hidden: false });
        match name {
            Some(name) => {
                self.put(&keys::name(person), &name);
                self.put(&keys::person_named(name), &person);
            }
            None => self.put(&keys::gap(&Gap::Payload(Owner::Person(person))), &()),
        }
    }
}

fn apply(index: &mut Index, written: Written, entry: &Entry) -> Result<(), StoreError> {
    let Written { location, time } = written;
    let payload = entry.payload.unwrap_or_default();
    if let Some(owner) = entry.record.owner().filter(|_| entry.payload.is_none()) {
        index.put(&keys::gap(&Gap::Payload(owner)), &());
    }
    match &entry.record {
        Record::Import1(..) | Record::Open1(_) => {}
        Record::Run { metadata, whole } => open(index, written, metadata, *whole, entry.length)?,
        &Record::Events { run, before, summary } => {
            let (number, mut row) = index.existing(run)?;
            index.put(&keys::append(number, before, row.size), &location);
            row.record_append(summary, time, location.commit);
            row.size = row.size.saturating_add(entry.length);
            if let Some(due) = row.due.take_if(|_| summary.seal.is_some()) {
                index.remove(&keys::due(due, number));
            }
            index.put(&keys::row(number), &row);
        }
        &Record::Verdict { run, .. } => {
            let (number, row) = index.existing(run)?;
            index.put(&keys::row(number), &Row { verdict: Some(location), ..row });
            index.add_to_feed(Subject::Run(number));
        }
        &Record::Due { run, time } => {
            let (number, mut row) = index.existing(run)?;
            if let Some(earlier) = row.due.replace(time) {
                index.remove(&keys::due(earlier, number));
            }
            index.put(&keys::due(time, number), &number);
            index.put(&keys::row(number), &row);
        }
        &Record::Rejection1 { run, log, size } | &Record::Rejection { run, log, size, .. } => {
            index.counters.rejections += 1;
            let number = index.counters.rejections;
            let row = RejectionRow { run, log, size, time, judgement: location, evidence: None };
            index.put(&keys::digest(log), &number);
            index.put(&keys::rejection(number), &row);
            index.add_to_feed(Subject::Rejection(number));
        }
        &Record::Evidence { log } => {
            let number = index.expect(&keys::digest(log), "a rejected log")?;
            let row = RejectionRow { evidence: Some(location), ..index.rejection(number)? };
            index.counters.evidence_bytes += u64::from(row.size);
            index.put(&keys::rejection(number), &row);
        }
        Record::Key(key) => {
            index.counters.keys += 1;
            index.put(&keys::signer(index.counters.keys), key);
        }
        Record::Note { key, .. } | Record::Set { key } => {
            let value = match payload.len() {
                ..=COPIED_BYTES => NoteValue::Copied(payload.to_vec()),
                _ => NoteValue::At(location),
            };
            index.put(&keys::note(key, false), &value);
        }
        Record::Unset { key } => index.remove(&keys::note(key, false)),
        Record::Count { key, by, .. } | Record::Add { key, by } => {
            let mut sums: Vec<i64> = index.get(&keys::count(key))?.unwrap_or_default();
            sums.resize(sums.len().max(by.len()), 0);
            sums.iter_mut().zip(by).for_each(|(sum, &by)| *sum = sum.saturating_add(by));
            index.put(&keys::count(key), &sums);
        }
        &Record::Person(person) => {
            let name = entry.payload.map(decode::<Salted<&str>>).transpose()?;
            index.add_person(person, name.map(|name| name.value), location.commit);
        }
        &Record::OwnedNote { owner, is_personal, .. } => {
            owners::add_note(index, owner, is_personal, location, entry.payload)?;
        }
        Record::Rank { ranking, person, place, .. } => {
            ranking::set_place(index, ranking, *person, place.as_ref())?;
        }
        &Record::Hide { person, is_hidden } => owners::hide(index, person, is_hidden)?,
        &Record::Withdraw { run, is_withdrawn } => owners::withdraw(index, run, is_withdrawn)?,
        &Record::Action { id, is_in_feed } => {
            index.counters.actions += 1;
            index.put(&keys::action(index.counters.actions), &ActionRow { id, location });
            if is_in_feed {
                index.add_to_feed(Subject::Action(index.counters.actions));
            }
        }
        &Record::Removal(cause) => {
            owners::remove(index, written, cause, &decode::<Vec<_>>(payload)?)?
        }
        Record::Rewritten => {
            for (commit, hash) in decode::<Vec<_>>(payload)? {
                index.remove(&keys::gap(&Gap::Rewritten(commit, hash)));
                index.put(&keys::rewritten(commit, hash), &());
            }
        }
    }
    Ok(())
}

fn open(
    index: &mut Index,
    Written { location, time }: Written,
    metadata: &RunMetadata<Player>,
    whole: Option<AppendSummary>,
    size: u32,
) -> Result<(), StoreError> {
    index.counters.runs += 1;
    let number = index.counters.runs;
    let is_format_1 = index.counters.commits == index.counters.format_1_commits;
    let mut persons = Vec::new();
    for (seat, player) in (0..).zip(&metadata.players) {
        // Format 1 has no record for a person, who begins with their first run.
        let person = match player {
            Player::Named(name) => match index.person_named(name)? {
                Some(person) => person,
                None => {
                    let person = format_1::first_person(metadata.id, seat);
                    index.add_person(person, Some(name), location.commit);
                    person
                }
            },
            &Player::Person(person) => {
                if is_format_1 && index.person(person)?.is_none() {
                    index.add_person(person, None, location.commit);
                }
                person
            }
        };
        index.put(&keys::listed(&keys::runs_of_person(person), number), &());
        persons.push(person);
    }
    index.put(&keys::id(metadata.id), &number);
    index.put(&keys::listed(&keys::runs_of_ruleset(&metadata.ruleset), number), &());
    let mut row = Row {
        metadata: metadata.with_players(persons),
        origin: if whole.is_some() { Origin::Imported } else { Origin::Opened },
        opened_at: time,
        events: 0,
        head: metadata.id,
        size,
        seal: None,
        commit: location.commit,
        start: location,
        verdict: None,
        due: None,
        is_withdrawn: false,
        removed: None,
    };
    if let Some(summary) = whole {
        row.record_append(summary, time, location.commit);
    }
    index.put(&keys::row(number), &row);
    Ok(())
}
