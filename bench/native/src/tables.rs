//! Fills a new journal with a Xiangqi ladder and the leaderboard of the challenge `contest`.
//!
//! Playing a million runs would take long, so this writes the places that their ends would, with the names that
//! `service/src/keys.rs` gives. Every tenth player then moves, as in a ladder that is in use.

use std::path::Path;

use reprise_core::log::{Custody, Header, Log, Seal};
use reprise_core::{Hash, Identity, Seed, Stream, codec};
use reprise_journal::{Extras, Journal, PersonId, Place};

use crate::Result;

const BATCH: usize = 1024;

fn hashed(name: &str) -> Vec<u8> {
    Hash::of("reprise service 1 name", name.as_bytes()).0[..16].to_vec()
}

/// A run that only names some players.
fn table_of(players: &[String]) -> Log {
    let header =
        Header::new(&Identity::new("roster", 1), Seed([0; 32]), players.to_vec(), Vec::new());
    let seal = Seal { events: 0, head: header.id(), claim: Vec::new() };
    Log { header, events: Vec::new(), seal: Some(seal) }
}

fn add_places(person: PersonId, random: &mut Stream, extras: &mut Extras) -> Result<()> {
    let points = (0..4).map(|_| i64::from(random.below(500))).sum::<i64>() - 1000;
    let order = i64::MAX.abs_diff(points).to_be_bytes().to_vec();
    let ladder = [&b"l"[..], &hashed("xiangqi"), &[Custody::Refereed as u8]].concat();
    let value = codec::encode(&vec![points, 30, 1])?;
    extras.places.push((ladder, person, Some(Place { order: order.clone(), value })));

    let run = Hash::of("run", &person.0);
    let ended_at = 1_800_000_000_000 + u64::from(random.below(86_400_000));
    let order = [&order[..], &ended_at.to_be_bytes(), &run.0[..8]].concat();
    let value = codec::encode(&(run, person, points, ended_at, false))?;
    extras.places.push((
        [&b"b"[..], &hashed("contest")].concat(),
        person,
        Some(Place { order, value }),
    ));
    Ok(())
}

pub(crate) fn fill(path: &Path, players: usize) -> Result<u64> {
    let journal = Journal::open_or_create(path)?;
    let mut random = Seed([1; 32]).stream("tables", 0);
    let names: Vec<String> = (0..players).map(|number| format!("player-{number}")).collect();
    let moved: Vec<String> = names.iter().step_by(10).cloned().collect();
    for (batch, is_new) in
        names.chunks(BATCH).map(|it| (it, true)).chain(moved.chunks(BATCH).map(|it| (it, false)))
    {
        if is_new {
            journal.import(&batch.chunks(16).map(table_of).collect::<Vec<_>>())?;
        }
        let mut extras = Extras::default();
        for name in batch {
            add_places(
                journal.person(name)?.ok_or("a player is not stored")?,
                &mut random,
                &mut extras,
            )?;
        }
        journal.apply(extras)??;
    }
    Ok(journal.ranking(&[&b"b"[..], &hashed("contest")].concat()).size()?)
}
