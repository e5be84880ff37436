//! The audit trail: numbered records of what operators have done. The journal stores them without reading them.

use serde::{Deserialize, Serialize};

use crate::index::keys::{self, ActionRow};
use crate::{Error, Journal};

/// Names an action before it has a number, so that notes can belong to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ActionId(pub [u8; 16]);

/// An action to store. Its body is never removed, so anything personal goes into a note that it owns.
#[derive(Debug, Clone)]
pub struct NewAction {
    /// From [`Journal::random_id`].
    pub id: ActionId,
    /// What was done.
    pub body: Vec<u8>,
    /// Whether it also takes the next number in the feed.
    pub is_in_feed: bool,
}

/// An entry of the audit trail.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Action {
    /// Its place in the trail, from 1 and without gaps.
    pub number: u64,
    /// Its id.
    pub id: ActionId,
    /// The commit that holds it.
    pub commit: u64,
    /// What was done.
    pub body: Vec<u8>,
}

impl Journal {
    /// 16 random bytes.
    pub fn random_id(&self) -> [u8; 16] {
        self.store.random.bytes()
    }

    /// How many entries the audit trail has.
    pub fn actions(&self) -> u64 {
        self.counters().actions
    }

    /// The entry of the audit trail with this number.
    pub fn action(&self, number: u64) -> Result<Option<Action>, Error> {
        self.read(|snapshot| {
            let Some(ActionRow { id, location }) = snapshot.index.get(&keys::action(number))?
            else {
                return Ok(None);
            };
            Ok(Some(Action {
                number,
                id,
                commit: location.commit,
                body: snapshot.payload(location)?,
            }))
        })
    }
}
