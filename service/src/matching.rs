//! Finds an opponent among the teams that other players' runs have fielded.
//!
//! The opponent has the same rules and bracket. It comes from one of the ten nearest players by rating, each with a
//! tenth of the chance, and a bot takes the chances that are left over. So no player can decide whom others meet.
//! Teams are stored under keys that sort by rating, so each step is one seek, however many teams there are.

use std::collections::BTreeMap;

use reprise_core::ladder::{Provenance, Snapshot, Wanted};
use reprise_core::log::{Custody, Header};
use reprise_core::{Seed, Stream};
use reprise_journal::{End, Journal, OwnedNote, Owner, PersonId};
use reprise_verifier::ending::Team;

use crate::error::Result;
use crate::keys;
use crate::ladder::Ladder;
use crate::seasons::Seasons;
use crate::standing::Standing;

/// The length of a team's key up to the end of its rating.
const RATED: usize = 25;
/// The length of a team's key up to the end of its player's id.
const OWNED: usize = RATED + 16;
/// How many players share the chance of supplying an opponent.
const CANDIDATES: u32 = 10;
/// How many of them may be new or much weaker than the seeker. Spare names that lose on purpose stay one or the other.
const DOUBTFUL_CANDIDATES: u32 = 3;
/// How many finished runs end being new. A player with none supplies no opponent.
const RUNS_WHILE_NEW: i64 = 3;
/// A player is much weaker if their present rating is more than this far below the seeker's.
const WEAKER_BY: i64 = 60;
/// How many players are looked at for one rating, so that a crowd of new ones hides no other rating.
const PLAYERS_AT_A_RATING: usize = 16;
/// How many ratings are looked at.
const RATINGS: usize = 40;

/// The note that adds a team to the pool. Its run owns that, so the team leaves the pool if the run is annulled, pruned
/// or erased, and while its player is banned.
pub(crate) fn note_of(team: Team, header: &Header, persons: &[PersonId]) -> Result<OwnedNote> {
    let Team { seat, from, snapshot, .. } = team;
    let rated = keys::snapshots(header, snapshot.bracket, snapshot.rating);
    let person = persons.get(usize::from(seat)).map_or([0; 16], |person| person.0);
    let key = [&rated[..], &person, &from.head.0[..8]].concat();
    Ok(OwnedNote {
        owner: Owner::Run(from.run),
        is_personal: false,
        key,
        value: keys::encode(&(from, snapshot))?,
    })
}

/// A team for the run with this header, or `None` for a bot. In an open pool, the nearest player supplies it, even a
/// new one.
pub(crate) fn opponent(
    journal: &Journal,
    header: &Header,
    wanted: Wanted,
    is_open_pool: bool,
    seed: Seed,
) -> Result<Option<(Provenance, Snapshot)>> {
    let mut pool = Pool { journal, passed_over: Vec::new() };
    for player in &header.players {
        pool.passed_over.extend(journal.person(player)?);
    }
    let mut random = seed.stream("opponent", 0);
    let mut to_skip = if is_open_pool { 0 } else { random.below(CANDIDATES) };
    let mut doubtful_candidates = 0;
    let seasons = Seasons::of(journal, &header.ruleset)?;
    let at = |rating| keys::snapshots(header, wanted.bracket, rating);
    let lowest = at(wanted.rating.saturating_sub(wanted.gap));
    let highest = keys::last(&at(wanted.rating.saturating_add(wanted.gap)));
    let rating = |key: Vec<u8>| key.get(..RATED)?.last_chunk().copied().map(u32::from_be_bytes);
    let prefers_lower = random.below(2) == 0;
    let distance =
        |rating: &u32| (rating.abs_diff(wanted.rating), (*rating > wanted.rating) == prefers_lower);

    // The ratings between these two keys have been looked at.
    let mut low = at(wanted.rating);
    let mut high = at(wanted.rating);
    for _ in 0..RATINGS {
        let below = pool.seek(lowest.clone(), low.clone(), End::High)?;
        let above = pool.seek(high.clone(), highest.clone(), End::Low)?;
        let Some(nearest) = below.into_iter().chain(above).filter_map(rating).min_by_key(distance)
        else {
            break;
        };
        low = low.min(at(nearest));
        high = high.max(keys::last(&at(nearest)));
        for person in pool.players(&at(nearest), &mut random)? {
            pool.passed_over.push(person);
            match finished_runs(journal, person, &header.ruleset, &seasons)? {
                _ if is_open_pool => {}
                RUNS_WHILE_NEW..
                    if !is_much_weaker(
                        journal,
                        person,
                        &header.ruleset,
                        &seasons,
                        wanted.rating,
                    )? => {}
                1.. if doubtful_candidates < DOUBTFUL_CANDIDATES => doubtful_candidates += 1,
                _ => continue,
            }
            if to_skip == 0 {
                let teams = [&at(nearest)[..], &person.0].concat();
                pool.passed_over.clear();
                let team = pool.any(&teams, &random_key(&mut random))?;
                // It may have left the pool since its key was found.
                let team = team.map(|key| journal.note(&key)).transpose()?.flatten();
                return team.map(|value| keys::decode(&value)).transpose();
            }
            to_skip -= 1;
        }
    }
    Ok(None)
}

/// How many rated runs of a game a player has seen to the end, counted only until they are no longer new.
fn finished_runs(
    journal: &Journal,
    person: PersonId,
    ruleset: &str,
    seasons: &Seasons,
) -> Result<i64> {
    let mut finished = 0;
    for season in (1..=seasons.current()).rev() {
        for custody in [Custody::Refereed, Custody::Ticketed] {
            let key = keys::standing(person, &Ladder::new(ruleset, custody), season);
            finished += Standing::from_sums(&journal.counts(&key)?).finished;
            if finished >= RUNS_WHILE_NEW {
                return Ok(finished);
            }
        }
    }
    Ok(finished)
}

/// Whether a player is much weaker than `rating` on a ladder on which they have finished a run this season.
fn is_much_weaker(
    journal: &Journal,
    person: PersonId,
    ruleset: &str,
    seasons: &Seasons,
    rating: u32,
) -> Result<bool> {
    for custody in [Custody::Refereed, Custody::Ticketed] {
        let ladder = Ladder::new(ruleset, custody);
        let standing = Standing::in_season(
            journal,
            person,
            &ladder,
            seasons,
            seasons.current(),
            &BTreeMap::new(),
        )?;
        if standing.finished > 0 && standing.rating() + WEAKER_BY < rating.into() {
            return Ok(true);
        }
    }
    Ok(false)
}

fn random_key(random: &mut Stream) -> [u8; 8] {
    std::array::from_fn(|_| random.below(256) as u8)
}

struct Pool<'a> {
    journal: &'a Journal,
    /// The players who are looking for an opponent, and those who have been looked at.
    passed_over: Vec<PersonId>,
}

impl Pool<'_> {
    /// The key of the first snapshot from one end of a range whose player is not passed over.
    fn seek(&self, mut low: Vec<u8>, mut high: Vec<u8>, from: End) -> Result<Option<Vec<u8>>> {
        while let Some(key) = self.journal.first_note_key(&*low..=&*high, from)? {
            let Some(owned) = key
                .get(..OWNED)
                .filter(|it| self.passed_over.iter().any(|person| it.ends_with(&person.0)))
            else {
                return Ok(Some(key));
            };
            match from {
                End::Low => low = keys::last(owned),
                End::High => high = owned.to_vec(),
            }
        }
        Ok(None)
    }

    /// Some players with one rating, from a random id on and then shuffled. Unshuffled, a player whose id follows a
    /// large gap would often come first.
    fn players(&self, rated: &[u8], random: &mut Stream) -> Result<Vec<PersonId>> {
        let mut players = Vec::new();
        let mut place = random_key(random).to_vec();
        while players.len() < PLAYERS_AT_A_RATING
            && let Some(key) = self.any(rated, &place)?
            && let Some(person) = key.get(RATED..).and_then(<[u8]>::first_chunk).copied()
            && !players.contains(&PersonId(person))
        {
            place = keys::last(&person);
            players.insert(random.below(players.len() as u32 + 1) as usize, PersonId(person));
        }
        Ok(players)
    }

    /// The key of the first team with this prefix at or after a random key, wrapping around at the end.
    fn any(&self, prefix: &[u8], random: &[u8]) -> Result<Option<Vec<u8>>> {
        match self.seek([prefix, random].concat(), keys::last(prefix), End::Low)? {
            None => self.seek(prefix.to_vec(), keys::last(prefix), End::Low),
            found => Ok(found),
        }
    }
}
