//! Finds an opponent among the teams that other players' runs have fielded.
//!
//! The opponent has the same rules and bracket, and the nearest rating. It is never one of the
//! player's own teams, and among equals it is random. Teams are stored under keys that sort by
//! rating, so each step is one seek, however many teams there are.

use reprise_core::Seed;
use reprise_core::ladder::{Provenance, Snapshot, Wanted};
use reprise_core::log::Header;
use reprise_journal::{End, Journal, Note, OwnedNote, Owner, PersonId};

use crate::error::Result;
use crate::keys;

/// The length of a team's key up to the end of its rating.
const RATED: usize = 25;
/// The length of a team's key up to the end of its player's id.
const OWNED: usize = RATED + 16;
/// How many players with the nearest rating are collected, to choose one from.
const CANDIDATES: usize = 8;

/// A team that a player has sent into battle.
pub(crate) struct Team {
    pub(crate) seat: u8,
    pub(crate) from: Provenance,
    pub(crate) snapshot: Snapshot,
}

impl Team {
    /// The note that adds it to the pool. Its run owns that, so the team leaves the pool if the run is annulled, pruned
    /// or erased, and while its player is banned.
    pub(crate) fn note(self, header: &Header, persons: &[PersonId]) -> Result<OwnedNote> {
        let Self { seat, from, snapshot } = self;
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
}

/// The best opponent for the run with this header, if the pool has one. `random` breaks ties.
pub(crate) fn opponent(
    journal: &Journal,
    header: &Header,
    wanted: Wanted,
    Seed(random): Seed,
) -> Result<Option<(Provenance, Snapshot)>> {
    let mut own = Vec::new();
    for player in &header.players {
        own.extend(journal.person(player)?);
    }
    let pool = Pool { journal, own };
    let at = |rating| keys::snapshots(header, wanted.bracket, rating);
    let lowest = wanted.rating.saturating_sub(wanted.gap);
    let highest = wanted.rating.saturating_add(wanted.gap);

    let below = pool.seek(at(lowest), at(wanted.rating), End::High)?;
    let above = pool.seek(at(wanted.rating), keys::last(&at(highest)), End::Low)?;
    let rating = |(key, _): Note| key.get(..RATED)?.last_chunk().copied().map(u32::from_be_bytes);
    let prefers_lower = random[24] & 1 == 0;
    let distance =
        |rating: &u32| (rating.abs_diff(wanted.rating), (*rating > wanted.rating) == prefers_lower);
    let Some(nearest) = below.into_iter().chain(above).filter_map(rating).min_by_key(distance)
    else {
        return Ok(None);
    };

    // First a player at that rating, then one of their teams.
    let players = pool.players(&at(nearest), &random[..16])?;
    let choice = usize::from(u16::from_le_bytes([random[25], random[26]])) % players.len().max(1);
    let team = players.get(choice).map(|player| pool.any(player, &random[16..24])).transpose()?;
    team.flatten().map(|(_, value)| keys::decode(&value)).transpose()
}

struct Pool<'a> {
    journal: &'a Journal,
    /// The players who are looking for an opponent.
    own: Vec<PersonId>,
}

impl Pool<'_> {
    /// The first snapshot from one end of a range that is not the player's own.
    fn seek(&self, mut low: Vec<u8>, mut high: Vec<u8>, from: End) -> Result<Option<Note>> {
        while let Some((key, value)) = self.journal.notes(&*low..=&*high, from, 1)?.pop() {
            let Some(owned) =
                key.get(..OWNED).filter(|it| self.own.iter().any(|own| it.ends_with(&own.0)))
            else {
                return Ok(Some((key, value)));
            };
            match from {
                End::Low => low = keys::last(owned),
                End::High => high = owned.to_vec(),
            }
        }
        Ok(None)
    }

    /// The key prefixes of a few players with one rating, starting at a random id. Taking only the
    /// first would always favour players whose id follows a large gap.
    fn players(&self, rated: &[u8], random: &[u8]) -> Result<Vec<Vec<u8>>> {
        let mut players = Vec::new();
        let mut place = random.to_vec();
        while players.len() < CANDIDATES
            && let Some((mut key, _)) = self.any(rated, &place)?
        {
            key.truncate(OWNED);
            if players.contains(&key) {
                break;
            }
            place = keys::last(&key[rated.len()..]);
            players.push(key);
        }
        Ok(players)
    }

    /// The first team with this prefix at or after a random key, wrapping around at the end.
    fn any(&self, prefix: &[u8], random: &[u8]) -> Result<Option<Note>> {
        match self.seek([prefix, random].concat(), keys::last(prefix), End::Low)? {
            None => self.seek(prefix.to_vec(), keys::last(prefix), End::Low),
            found => Ok(found),
        }
    }
}
