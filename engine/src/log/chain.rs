//! The hashes of a log. None of them needs the rules.
//!
//! ```text
//! run id  = derive_key("reprise 1 run id", header)
//! head 0  = run id
//! head n  = keyed_hash(head n-1, "reprise/link" ‖ event n)
//! state n = keyed_hash(derive_key("reprise 1 state key", seed), encoded state)
//! ```
//!
//! With the previous head as the key, a link over a short command is one blake3 block, not two.

use super::{Action, Event, Header, binary};
use crate::{Domain, Hash, Seed};

static RUN_ID: Domain = Domain::new("reprise 1 run id");
static STATE_KEY: Domain = Domain::new("reprise 1 state key");
const LINK: &[u8] = b"reprise/link";

impl Header {
    /// The run id: the hash of the header, and so a commitment to the seed.
    pub fn id(&self) -> Hash {
        RUN_ID.hash(&binary::header_body(self))
    }
}

/// The head after `events`, given the head before them.
pub fn extend<'a>(head: Hash, events: impl IntoIterator<Item = &'a Event>) -> Hash {
    let mut chain = Chain::new(head);
    events.into_iter().for_each(|event| chain.link(&event.action, &event.state));
    chain.head()
}

/// A chain that grows one event at a time.
#[derive(Debug, Clone)]
pub struct Chain {
    head: Hash,
    message: Vec<u8>,
}

impl Chain {
    /// A chain that stands at `head`: the run id, for a run without events.
    pub fn new(head: Hash) -> Self {
        Self { head, message: LINK.to_vec() }
    }

    /// Adds an event.
    #[inline]
    pub fn link(&mut self, action: &Action, state: &Hash) {
        self.message.truncate(LINK.len());
        binary::event_body(action, state, &mut self.message);
        self.head = Hash(blake3::keyed_hash(&self.head.0, &self.message).into());
    }

    /// The hash that covers the header and every event so far.
    pub fn head(&self) -> Hash {
        self.head
    }
}

/// Hashes states with a key that is derived from the seed. Without the key, a player who is shown a
/// head could guess at the hidden state and test each guess against it.
#[derive(Debug, Clone)]
pub(crate) struct StateKey([u8; 32]);

impl StateKey {
    pub(crate) fn new(seed: &Seed) -> Self {
        Self(STATE_KEY.hash(&seed.0).0)
    }

    #[inline]
    pub(crate) fn hash(&self, encoded_state: &[u8]) -> Hash {
        Hash(blake3::keyed_hash(&self.0, encoded_state).into())
    }
}
