//! Release 0.1 kept ratings and attempts, but no rankings and no index of names. This makes those, once, when a service first starts on its
//! journal. It can be repeated, so a kill does no harm.

use reprise_core::Hash;
use reprise_journal::{End, Extras, Journal, PersonId};
use serde::{Deserialize, Serialize};

use crate::attempts::Attempt;
use crate::error::Result;
use crate::outline::Outline;
use crate::standing::Standing;
use crate::{keys, similar_names};

const BATCH: usize = 1000;

/// That release's note of an attempt. Those with the prefix `d` sort by challenge, commands and time.
#[derive(Serialize, Deserialize)]
struct OldAttempt {
    run: Hash,
    player: String,
    score: i64,
    ended_at: u64,
    commands: Hash,
}

pub(crate) fn make_rankings(journal: &Journal) -> Result<()> {
    if journal.format_1_commits() == 0 || journal.note(keys::UPGRADED)?.is_some() {
        return Ok(());
    }
    rank_standings(journal)?;
    copy_attempts(journal)?;
    rank_attempts(journal)?;
    journal.put_note(keys::UPGRADED.into(), Vec::new())??;
    Ok(())
}

fn rank_standings(journal: &Journal) -> Result<()> {
    let (mut low, high) = keys::all_with(b's');
    while let counts = journal.counts_between(&*low..=&*high, BATCH)?
        && let Some((last, _)) = counts.last()
    {
        let mut extras = Extras::default();
        for (key, sums) in &counts {
            let place = Standing::from_sums(sums).place()?;
            let Some((ladder, person)) = keys::ladder_of_standing(key) else { continue };
            extras.places.push((ladder, person, place));
            if let Some(name) = journal.name_of(person)? {
                similar_names::add(journal, &name, person, &mut extras)?;
            }
        }
        journal.apply(extras)??;
        low = keys::last(last);
    }
    Ok(())
}

/// The challenge of an attempt, which its notes have only as a hash.
fn challenge_of(journal: &Journal, run: Hash) -> Result<Option<String>> {
    let header = journal.info(run)?.map(|info| Outline::header_of(journal, &info)).transpose()?;
    Ok(header.and_then(|header| header.challenge))
}

fn copy_attempts(journal: &Journal) -> Result<()> {
    let (mut low, high) = keys::all_with(b'd');
    let mut first: Option<(Vec<u8>, PersonId)> = None;
    while let notes = journal.personal_notes(&*low..=&*high, End::Low, BATCH)?
        && let Some((last, _)) = notes.last()
    {
        let mut extras = Extras::default();
        for (_, value) in &notes {
            let OldAttempt { run, player, score, ended_at, commands } = keys::decode(value)?;
            let Some((person, challenge)) =
                journal.person(&player)?.zip(challenge_of(journal, run)?)
            else {
                continue;
            };
            let key = keys::first_with_commands(&challenge, commands);
            first.take_if(|(other, ..)| *other != key);
            let (key, first_person) = first.get_or_insert((key, person));
            extras.notes.push((key.clone(), keys::encode(first_person)?));
            let is_identical = *first_person != person;
            let attempt = Attempt { run, person, score, ended_at, is_identical };
            extras.notes.push(attempt.note(&challenge)?);
        }
        journal.apply(extras)??;
        low = keys::last(last);
    }
    Ok(())
}

/// Each player's attempts at a challenge sort together, the best first.
fn rank_attempts(journal: &Journal) -> Result<()> {
    let (mut low, high) = keys::all_with(b'P');
    let mut extras = Extras::default();
    while let Some((key, value)) = journal.notes(&*low..=&*high, End::Low, 1)?.pop() {
        let best: Attempt = keys::decode(&value)?;
        low = keys::last(&key);
        if let Some(challenge) = challenge_of(journal, best.run)? {
            extras.places.push((keys::leaderboard(&challenge), best.person, Some(best.place()?)));
            low = keys::last(&keys::attempts_of(&challenge, best.person));
        }
        if extras.places.len() == BATCH {
            journal.apply(std::mem::take(&mut extras))??;
        }
    }
    journal.apply(extras)??;
    Ok(())
}
