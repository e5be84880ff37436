//! What an operator can set.

use std::net::{Ipv4Addr, SocketAddr};
use std::num::NonZeroUsize;
use std::time::Duration;

use crate::nats::Broker;

/// The settings of a service.
#[derive(Clone)]
#[non_exhaustive]
pub struct Config {
    /// Where to listen.
    pub listen: SocketAddr,
    /// The backend's key, of at least 16 characters. Without it, the one in the journal's folder, made at the first start.
    pub token: Option<String>,
    /// The rulesets that new runs may take, each with a version or else its newest. Empty allows the
    /// newest version of each.
    pub allow: Vec<(String, Option<u32>)>,
    /// How long a ticket is good for.
    pub ticket_life: Duration,
    /// How many tickets a player may have open for one ruleset, and how many runs with a pass.
    pub open_tickets: u32,
    /// How long a player of a refereed run has for each command.
    pub deadline: Duration,
    /// How long a refereed run may last.
    pub run_life: Duration,
    /// How long a request may take to arrive.
    pub request_time: Duration,
    /// How many requests may be at work at once. A quarter as many more may carry a whole log.
    pub queue: NonZeroUsize,
    /// How many live runs stay in memory. The others wait on disk.
    pub live_runs: NonZeroUsize,
    /// Where to keep a second copy of the journal.
    pub nats: Option<Broker>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 7377).into(),
            token: None,
            allow: Vec::new(),
            ticket_life: Duration::from_secs(2 * 3600),
            open_tickets: 3,
            deadline: Duration::from_secs(600),
            run_life: Duration::from_secs(24 * 3600),
            request_time: Duration::from_secs(30),
            queue: const { NonZeroUsize::new(256).unwrap() },
            live_runs: const { NonZeroUsize::new(10_000).unwrap() },
            nats: None,
        }
    }
}
