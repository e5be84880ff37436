//! The audit trail: numbered records of what operators have done. The journal stores them without reading them.

use crate::index::keys::{self, ActionRow};
use crate::{ActionId, Error, Journal};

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
