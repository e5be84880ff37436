//! What an operator can set about HTTP.

use std::num::{NonZeroU16, NonZeroU32};
use std::time::Duration;

use crate::cors::Origin;
use crate::identity::Network;

/// The settings of a [`Server`](crate::Server).
#[derive(Debug, Clone)]
pub struct Options {
    /// How long a request may take to arrive, and for how long an answer may go unread.
    pub request_time: Duration,
    /// How many of the players' requests may be at work at once. A quarter as many more may upload a log, and
    /// as many again may get a replay. The backend has as many for itself.
    pub queue: NonZeroU16,
    /// How many connections may be open.
    pub connections: NonZeroU32,
    /// How many requests one player may send in a second.
    pub player_rate: NonZeroU32,
    /// How many requests without a valid token one address may send in a second.
    pub address_rate: NonZeroU32,
    /// The percentage of a core that one player may use for live play, and as much again for costly work.
    pub player_cpu: NonZeroU16,
    /// The origins whose pages may read answers. An empty list allows all.
    pub origins: Vec<Origin>,
    /// The proxies whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<Network>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            request_time: Duration::from_secs(30),
            queue: const { NonZeroU16::new(256).unwrap() },
            connections: const { NonZeroU32::new(4096).unwrap() },
            player_rate: const { NonZeroU32::new(500).unwrap() },
            address_rate: const { NonZeroU32::new(50).unwrap() },
            player_cpu: const { NonZeroU16::new(50).unwrap() },
            origins: Vec::new(),
            trusted_proxies: Vec::new(),
        }
    }
}

impl Options {
    /// How many blocking threads the runtime needs, so that no admitted request waits for one.
    pub fn blocking_threads(&self) -> usize {
        usize::from(self.queue.get()) * 2 + 64
    }
}
