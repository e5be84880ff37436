//! Records that are stored atomically: by themselves, or in the same commit as an opening or an append.

use reprise_engine::{Hash, limits};

use crate::random::Random;
use crate::record::{Payload, Record, Salted, With};
use crate::{ActionId, InvalidWrite, Judgement, Note, Owner, PersonId, Place};

const KEY_BYTES: usize = 1024;
const COUNTS: usize = 16;
const ORDER_BYTES: usize = 64;
const RANKING_BYTES: usize = 255;
const PLACE_VALUE_BYTES: usize = 256;
/// About what a record takes beside its key and its payload.
pub(crate) const RECORD_BYTES: usize = 200;

/// Records to store together. With an opening or an append, they are stored only if that write is new, so a retry
/// never stores them twice.
///
/// Only [`owned_notes`](Self::owned_notes) can be erased. All others must hold no name and no hash of one.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Extras {
    /// The verdict on the run, with its seal.
    pub verdict: Option<Judgement>,
    /// When [`Journal::due`](crate::Journal::due) is to list the run, if it has no seal by then, in Unix milliseconds.
    pub due: Option<u64>,
    /// Keys with their values. A key keeps its first value.
    pub notes: Vec<Note>,
    /// Notes that replace any earlier value of their key. `None` takes the value away.
    pub updates: Vec<(Vec<u8>, Option<Vec<u8>>)>,
    /// Notes that are removed with their owners. A key keeps its first value.
    pub owned_notes: Vec<OwnedNote>,
    /// Keys, each with what to add to its sums.
    pub counts: Vec<(Vec<u8>, Vec<i64>)>,
    /// The name of a ranking, a person, and their new place in it, if they have one.
    pub places: Vec<(Vec<u8>, PersonId, Option<Place>)>,
    /// Persons to hide or to show again. A hidden person is in no ranking, and their runs count as withdrawn.
    pub hidden: Vec<(PersonId, bool)>,
    /// Runs to withdraw or to put back. Of the notes that a withdrawn run owns, only personal ones are found.
    pub withdrawn: Vec<(Hash, bool)>,
    /// Entries for the audit trail.
    pub actions: Vec<NewAction>,
}

/// A note that is removed with its owner.
#[derive(Debug, Clone)]
pub struct OwnedNote {
    /// What it is removed with.
    pub owner: Owner,
    /// Whether its key or value can tell who someone is. Such a note is read with
    /// [`Journal::personal_note`](crate::Journal::personal_note).
    pub is_personal: bool,
    /// Its key.
    pub key: Vec<u8>,
    /// Its value.
    pub value: Vec<u8>,
}

/// An action to store. Its body is never removed, so anything personal goes into a note that it owns.
#[derive(Debug, Clone)]
pub struct NewAction {
    /// From [`Journal::random_id`](crate::Journal::random_id).
    pub id: ActionId,
    /// What was done.
    pub body: Vec<u8>,
    /// Whether it also takes the next number in the feed.
    pub is_in_feed: bool,
}

impl Extras {
    /// The records, for a write that leaves a run at a head, or for none.
    pub(crate) fn records(
        self,
        with: Option<With>,
        random: &Random,
    ) -> Result<Vec<(Record, Payload)>, InvalidWrite> {
        let mut records = Vec::new();
        let mut size = 0;
        let mut add = |record, key_bytes: usize, payload: Payload| {
            limits::check(key_bytes, KEY_BYTES, "bytes in a key")?;
            limits::check(payload.bytes.len(), limits::RECORD_BYTES, "bytes in a note")?;
            size += RECORD_BYTES + key_bytes + payload.bytes.len();
            records.push((record, payload));
            limits::check(size, limits::RUN_BYTES, "bytes in the notes of a write")
        };
        if let Some((judgement, (run, head))) = self.verdict.zip(with) {
            add(Record::Verdict { run, head }, 0, judgement.payload()?)?;
        }
        if let Some((time, (run, _))) = self.due.zip(with) {
            add(Record::Due { run, time }, 0, Payload::empty())?;
        }
        for (key, value) in self.notes {
            let length = key.len();
            add(Record::Note { with, key }, length, value.into())?;
        }
        for (key, value) in self.updates {
            let length = key.len();
            let record = if value.is_some() { Record::Set { key } } else { Record::Unset { key } };
            add(record, length, value.unwrap_or_default().into())?;
        }
        for OwnedNote { owner, is_personal, key, value } in self.owned_notes {
            let head = with.filter(|&(run, _)| owner == Owner::Run(run)).map(|(_, head)| head);
            let payload = Salted::payload(is_personal.then(|| random.bytes()), (&key, value));
            add(Record::OwnedNote { owner, head, is_personal }, key.len(), payload)?;
        }
        for (key, by) in self.counts {
            limits::check(by.len(), COUNTS, "sums under a key")?;
            let length = key.len();
            let record = match with {
                Some(with) => Record::Count { with, key, by },
                None => Record::Add { key, by },
            };
            add(record, length, Payload::empty())?;
        }
        for (ranking, person, place) in self.places {
            let (order, value) =
                place.as_ref().map_or((0, 0), |it| (it.order.len(), it.value.len()));
            limits::check(ranking.len(), RANKING_BYTES, "bytes in the name of a ranking")?;
            limits::check(order, ORDER_BYTES, "bytes in the order of a place")?;
            limits::check(value, PLACE_VALUE_BYTES, "bytes in the value of a place")?;
            let length = ranking.len() + order + value;
            add(Record::Rank { with, ranking, person, place }, length, Payload::empty())?;
        }
        for (person, is_hidden) in self.hidden {
            add(Record::Hide { person, is_hidden }, 0, Payload::empty())?;
        }
        for (run, is_withdrawn) in self.withdrawn {
            add(Record::Withdraw { run, is_withdrawn }, 0, Payload::empty())?;
        }
        for NewAction { id, body, is_in_feed } in self.actions {
            add(Record::Action { id, is_in_feed }, 0, body.into())?;
        }
        Ok(records)
    }
}
