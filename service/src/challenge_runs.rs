//! The index of each challenge's runs.
//!
//! A run's note is stored with its opening, before the run has a number. So the notes are ordered by a *position*:
//! how many runs the journal had just before, then 16 bits that tell apart runs which were opened at once.

use std::sync::atomic::{AtomicU16, Ordering};

use reprise_core::Hash;
use reprise_core::log::{Custody, Header};
use reprise_journal::{End, Extras, Filter, Journal, Note, Origin, RunInfo};

use crate::challenge::{Challenge, Seeds};
use crate::error::Result;
use crate::keys;
use crate::outline::Outline;

const BATCH: usize = 1000;

fn note(challenge: &str, runs_before: u64, tie_break: u16, run: Hash) -> Result<Note> {
    let position = (runs_before << u16::BITS) | u64::from(tie_break);
    Ok((keys::challenge_run(challenge, position), keys::encode(&run)?))
}

/// The note to store with the opening of an attempt.
pub(crate) fn new_note(journal: &Journal, challenge: &str, run: Hash) -> Result<Note> {
    // Far fewer than 2^16 openings can be under way at once.
    static OPENINGS: AtomicU16 = AtomicU16::new(0);
    note(challenge, journal.count(), OPENINGS.fetch_add(1, Ordering::Relaxed), run)
}

/// Up to `filter.limit` of a challenge's runs, each with its position. `filter.after` is a position too.
pub(crate) fn list(
    journal: &Journal,
    challenge: &str,
    filter: &Filter,
) -> Result<Vec<(u64, RunInfo)>> {
    let (from, first, last) = match (filter.is_reversed, filter.after) {
        (false, after) => (End::Low, after.map_or(Some(0), |it| it.checked_add(1)), Some(u64::MAX)),
        (true, after) => (End::High, Some(0), after.map_or(Some(u64::MAX), |it| it.checked_sub(1))),
    };
    let (Some(first), Some(last)) = (first, last) else { return Ok(Vec::new()) };
    let [low, high] = [first, last].map(|position| keys::challenge_run(challenge, position));
    let mut runs = Vec::new();
    for (key, run) in journal.notes(&*low..=&*high, from, filter.limit.unwrap_or(usize::MAX))? {
        let info = journal.info(keys::decode(&run)?)?;
        runs.extend(info.map(|info| (keys::number_at_end(&key), info)));
    }
    Ok(runs)
}

/// The challenge that a run is an attempt at. An imported log can name any challenge, and is an attempt at none.
pub(crate) fn challenge_of(journal: &Journal, run: &RunInfo) -> Result<Option<String>> {
    if run.origin != Origin::Opened {
        return Ok(None);
    }
    Ok(Outline::header_of(journal, run)?.challenge)
}

/// Whether a refereed attempt's player could have learnt its draws, because another attempt with the same seed was
/// opened before it ended. The answer never changes once it has ended.
pub(crate) fn is_seed_exposed(journal: &Journal, run: &RunInfo, header: &Header) -> Result<bool> {
    let is_refereed = run.origin == Origin::Opened && header.custody == Some(Custody::Refereed);
    let Some(id) = header.challenge.as_ref().filter(|_| is_refereed) else { return Ok(false) };
    if Challenge::stored(journal, id)?.is_some_and(|it| it.terms.seeds == Seeds::PerAttempt) {
        return Ok(false);
    }
    let mut filter = Filter::default();
    filter.limit = Some(2);
    let first_two = list(journal, id, &filter)?;
    let ended_at = run.accepted_at.unwrap_or(u64::MAX);
    let overlaps = |other: &RunInfo| other.number < run.number || other.opened_at < ended_at;
    // A journal of release 0.1 has no list until a service has started on it.
    Ok(first_two.is_empty()
        || first_two.iter().any(|(_, other)| other.id != run.id && overlaps(other)))
}

/// Release 0.1 kept no list of its challenges, nor of their runs. This makes both, once, when a service first starts
/// on its journal. It can be repeated, so a kill does no harm.
pub(crate) fn index_release_1(journal: &Journal) -> Result<()> {
    if journal.format_1_commits() == 0 || journal.note(keys::CHALLENGES_INDEXED)?.is_some() {
        return Ok(());
    }
    let store = |notes: Vec<Note>| -> Result<()> {
        let mut extras = Extras::default();
        extras.notes = notes;
        journal.apply(extras)??;
        Ok(())
    };
    // When they were made is unknown, so they are numbered by their closing times.
    let mut challenges = Vec::new();
    for id in Challenge::ids(journal)? {
        challenges.push((Challenge::find(journal, &id)?.closes_at, id));
    }
    challenges.sort();
    let numbered = (1..).zip(challenges);
    let numbered: Vec<Note> =
        numbered.map(|(number, (_, id))| (keys::challenge_number(number), id.into())).collect();
    numbered.chunks(BATCH).try_for_each(|notes| store(notes.to_vec()))?;

    let mut filter = Filter::default();
    filter.limit = Some(BATCH);
    while !numbered.is_empty()
        && let runs = journal.list(&filter)?
        && let Some(last) = runs.last()
    {
        let mut notes = Vec::new();
        for run in &runs {
            if let Some(challenge) = challenge_of(journal, run)? {
                notes.push(note(&challenge, run.number - 1, 0, run.id)?);
            }
        }
        store(notes)?;
        filter.after = Some(last.number);
    }
    store(vec![(keys::CHALLENGES_INDEXED.into(), Vec::new())])
}
