//! Attempts at challenges that were played to their end. A challenge's leaderboard is a ranking, in which each player's
//! place is their best attempt that has not been annulled.

use reprise_core::Hash;
use reprise_core::log::{Action, UnverifiedLog};
use reprise_journal::{End, Extras, Journal, Note, PersonId, Place};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::keys;

/// It is a stored format.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Attempt {
    pub(crate) run: Hash,
    pub(crate) person: PersonId,
    pub(crate) score: i64,
    /// In Unix milliseconds.
    pub(crate) ended_at: u64,
    /// Whether an earlier attempt of another player has the same seed and exactly the same commands.
    pub(crate) is_identical: bool,
}

/// The digest by which attempts with the same commands are found.
pub(crate) fn digest_of_commands(log: &UnverifiedLog) -> Result<Hash> {
    let commands = log.events.iter().filter_map(|step| match &step.action {
        Action::Command { command, .. } => Some(&**command),
        _ => None,
    });
    Ok(Hash::of("reprise service 1 commands", &keys::encode(&commands.collect::<Vec<_>>())?))
}

impl Attempt {
    /// The best score sorts first, and among equals the earliest.
    pub(crate) fn place(&self) -> Result<Place> {
        let order =
            [&keys::highest_first(self.score)[..], &self.ended_at.to_be_bytes(), &self.run.0[..8]];
        Ok(Place { order: order.concat(), value: keys::encode(self)? })
    }

    pub(crate) fn at(place: &Place) -> Result<Self> {
        keys::decode(&place.value)
    }

    /// The note by which it is found among its player's attempts.
    pub(crate) fn note(&self, challenge: &str) -> Result<Note> {
        let Place { order, value } = self.place()?;
        Ok(([keys::attempts_of(challenge, self.person), order].concat(), value))
    }

    /// Adds a new attempt to `extras`. Hold its player's standing lock, and a lock on `commands`, until that is stored.
    /// An attempt with a seed of its own has no `commands` to compare.
    pub(crate) fn add_to(
        mut self,
        journal: &Journal,
        challenge: &str,
        commands: Option<Hash>,
        extras: &mut Extras,
    ) -> Result<()> {
        if let Some(key) = commands.map(|it| keys::first_with_commands(challenge, it)) {
            match journal.note(&key)? {
                Some(first) => self.is_identical = keys::decode::<PersonId>(&first)? != self.person,
                None => extras.notes.push((key, keys::encode(&self.person)?)),
            }
        }
        extras.notes.push(self.note(challenge)?);
        let place = self.place()?;
        let best = Self::best(journal, challenge, self.person, |_| None)?
            .map(|it| it.place())
            .transpose()?;
        if best.is_none_or(|best| place.order < best.order) {
            extras.places.push((keys::leaderboard(challenge), self.person, Some(place)));
        }
        Ok(())
    }

    /// A player's best attempt that is not annulled. `is_annulled` can say otherwise than the journal of a run.
    pub(crate) fn best(
        journal: &Journal,
        challenge: &str,
        person: PersonId,
        is_annulled: impl Fn(Hash) -> Option<bool>,
    ) -> Result<Option<Self>> {
        let mut low = keys::attempts_of(challenge, person);
        let high = keys::last(&low);
        while let Some((key, value)) = journal.notes(&*low..=&*high, End::Low, 1)?.pop() {
            let attempt: Self = keys::decode(&value)?;
            let is_stored_so = journal.info(attempt.run)?.is_some_and(|info| info.is_withdrawn);
            if !is_annulled(attempt.run).unwrap_or(is_stored_so) {
                return Ok(Some(attempt));
            }
            low = keys::last(&key);
        }
        Ok(None)
    }
}
