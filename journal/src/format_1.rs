//! Commits of format 1, which release 0.1 wrote. They stay in a journal as they are, so that its receipts and noted
//! heads still check, and are read as the records that format 2 has in their place.

use reprise_engine::Hash;

use crate::commit::Entry;
use crate::error::StoreError;
use crate::record::{Payload, Player, Record, Salted};
use crate::{Owner, PersonId};

/// The players of a run, each with their name if it is known.
pub(crate) type Seats = Vec<(PersonId, Option<String>)>;

/// The id of a person whose first run this is. It must be the same wherever the journal is migrated.
pub(crate) fn first_person(run: Hash, seat: u8) -> PersonId {
    PersonId(short(Hash::of("reprise journal 2 person", &[&run.0[..], &[seat]].concat())))
}

fn short(hash: Hash) -> [u8; 16] {
    std::array::from_fn(|place| hash.0[place])
}

/// What format 2 has in the place of an entry.
pub(crate) struct Upgraded {
    pub(crate) record: Record,
    /// `None` if the payload is the same.
    payload: Option<Payload>,
}

impl Upgraded {
    pub(crate) fn entry<'a>(&'a self, original: &Entry<'a>) -> Entry<'a> {
        let payload = self.payload.as_ref().map(|payload| &payload.bytes[..]).or(original.payload);
        Entry { record: self.record.clone(), payload, ..original.clone() }
    }
}

/// What format 2 has in the place of a record that begins a run.
pub(crate) fn upgrade_run(record: &Record) -> Option<Record> {
    let (metadata, whole) = match record {
        Record::Import1(metadata, summary) => (metadata, Some(*summary)),
        Record::Open1(metadata) => (metadata, None),
        _ => return None,
    };
    let players = metadata.players.iter().cloned().map(Player::Named).collect();
    Some(Record::Run { metadata: metadata.with_players(players), whole })
}

/// The key with a person's id in place of the hash of their name, which is at `place`, and that person.
fn with_person(key: &[u8], place: usize, seats: &Seats) -> Option<(Vec<u8>, PersonId)> {
    let hashed = key.get(place..place + 16)?;
    let is_named =
        |name: &String| short(Hash::of("reprise service 1 name", name.as_bytes())) == hashed;
    let &(person, _) = seats.iter().find(|(_, name)| name.as_ref().is_some_and(is_named))?;
    Some(([&key[..place], &person.0, &key[place + 16..]].concat(), person))
}

/// Upgrades an entry of a commit of format 1, unless format 2 has the same. The letters are those of the keys that
/// the service of that release wrote.
pub(crate) fn upgrade(
    entry: &Entry,
    seats: impl FnOnce(Hash) -> Result<Seats, StoreError>,
) -> Result<Option<Upgraded>, StoreError> {
    let note = |record, key: &[u8]| {
        let payload = entry.payload.map(|value| Salted::payload(None, (key, value)));
        Some(Upgraded { record, payload })
    };
    let owned_by_run = |(run, head), is_personal| Record::OwnedNote {
        owner: Owner::Run(run),
        head: Some(head),
        is_personal,
    };
    Ok(match &entry.record {
        Record::Count { with, key, by } => {
            // Attempts are counted by challenge and player. Standings and quotas begin with the player.
            let place = if key.starts_with(b"a") { 17 } else { 1 };
            with_person(key, place, &seats(with.0)?).map(|(key, _)| Upgraded {
                record: Record::Count { with: *with, key, by: by.clone() },
                payload: None,
            })
        }
        Record::Note { with: Some(with), key } => match key.first() {
            // A team in the pool of opponents.
            Some(b'm') => {
                let upgraded = with_person(key, 25, &seats(with.0)?).map(|(key, _)| key);
                note(owned_by_run(*with, false), upgraded.as_ref().unwrap_or(key))
            }
            // An idempotency key, and the digest of a request, which had names and labels.
            Some(b'i') => note(owned_by_run(*with, true), key),
            // An attempt at a challenge, with its player's name.
            Some(b'b' | b'p' | b'd') => seats(with.0)?.first().and_then(|&(person, _)| {
                let owner = Owner::Person(person);
                note(Record::OwnedNote { owner, head: None, is_personal: true }, key)
            }),
            _ => None,
        },
        record => upgrade_run(record).map(|record| Upgraded { record, payload: None }),
    })
}
