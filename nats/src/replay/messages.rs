//! What a service and its workers say to each other.
//!
//! ```text
//! message = seal(postcard(value) ‖ bytes), with its subject as the context
//! ```
//!
//! A subject ends in the random id of its receiver's connection. So a message is valid only for that one connection,
//! and there the request's number tells whether it has been seen before.

use std::time::Duration;

use async_nats::{Message, Subscriber};
use reprise_core::Hash;
use reprise_journal::system;
use reprise_verifier::remote::{Done, Task};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::connection::Connection;
use crate::seal::Seal;
use crate::{Broker, Result};

/// The time between two roll calls.
pub(super) const ROUND: Duration = Duration::from_millis(500);
/// After this many rounds without a word, the other side counts as gone.
pub(super) const SILENT_ROUNDS: u32 = 6;
/// The longest wait for a worker that says it is still at work. A log can take a minute before it runs out of fuel.
pub(super) const LONGEST_WAIT: Duration = Duration::from_secs(120);
/// The receiver of a roll call.
pub(super) const EVERY_WORKER: &str = "all";

/// What a service and its workers must have in common.
#[derive(Clone)]
pub struct ReplayKey {
    seal: Seal,
    pub(super) settings: String,
}

#[derive(Serialize, Deserialize)]
pub(super) enum ToWorker {
    RollCall { service: String, round: u64 },
    Request { service: String, number: u64, upload: u64, request: Request },
}

/// A file that is too large for one message goes in several requests with the same `upload`. All but the last are
/// `Append`, and each is sent once the one before it is answered.
#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    Append,
    HasGame(Hash),
    /// The file is a module.
    LoadGame,
    /// The file is a log.
    Run {
        rules: Hash,
        task: Task,
    },
}

#[derive(Serialize, Deserialize)]
pub(super) enum ToService {
    Present(Presence),
    Reply { number: u64, reply: Reply },
}

/// A worker's answer to a roll call.
#[derive(Serialize, Deserialize)]
pub(super) struct Presence {
    pub(super) worker: String,
    pub(super) round: u64,
    pub(super) settings: String,
    /// How many logs it plays at once. It is 0 while the worker stops.
    pub(super) jobs: usize,
    /// The numbers of this service's requests that it is working on.
    pub(super) unanswered: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    Yes,
    No,
    /// With the hashes of the log and the rules that the worker has really used.
    Done {
        log: Hash,
        rules: Hash,
        done: Done,
    },
}

pub(super) fn hash_of_log(log: &[u8]) -> Hash {
    Hash(blake3::hash(log).into())
}

pub(super) fn new_id() -> Result<String> {
    Ok(hex::encode(system::random_bytes::<16>()?))
}

pub(super) fn to_worker(broker: &Broker, id: &str) -> String {
    broker.subject(format_args!("replay.worker.{id}"))
}

pub(super) fn to_service(broker: &Broker, id: &str) -> String {
    broker.subject(format_args!("replay.service.{id}"))
}

pub(super) async fn subscribe(connection: &Connection, subject: String) -> Result<Subscriber> {
    connection.client.subscribe(subject).await.map_err(|error| connection.broker.failed(error))
}

/// Whether silence is a reason to try another server. The present one may be paused, or cut off from its cluster.
pub(super) fn has_other_servers(broker: &Broker) -> bool {
    broker.servers().is_ok_and(|servers| servers.len() > 1)
}

impl ReplayKey {
    /// `settings` names all that can change a verdict besides the log and the rules, such as the sandbox's limits.
    /// A service uses only workers that have the same, and the same version of Reprise.
    pub fn new(secret: &str, settings: &str) -> Self {
        Self {
            seal: Seal::new("reprise 2 replays by workers", secret),
            settings: format!("reprise {} {settings}", env!("CARGO_PKG_VERSION")),
        }
    }

    fn seal(
        &self,
        subject: &str,
        value: &impl Serialize,
        bytes: &[u8],
    ) -> std::io::Result<Vec<u8>> {
        let mut plain = postcard::to_allocvec(value).map_err(std::io::Error::other)?;
        plain.extend_from_slice(bytes);
        self.seal.seal(subject.as_bytes(), &plain)
    }

    pub(super) async fn send(
        &self,
        connection: &Connection,
        subject: String,
        value: &impl Serialize,
        bytes: &[u8],
    ) -> Result<()> {
        let broker = &connection.broker;
        let sealed = self.seal(&subject, value, bytes)?;
        if !connection.fits(sealed.len()) {
            return Err(broker.failed("a message is past the broker's max_payload"));
        }
        let sent = connection.client.publish(subject, sealed.into());
        match tokio::time::timeout(ROUND * SILENT_ROUNDS, sent).await {
            Ok(sent) => sent.map_err(|error| broker.failed(error)),
            Err(_) => Err(broker.failed("the server takes no messages")),
        }
    }

    /// A message's value and bytes, if it was sealed with this key for its subject.
    pub(super) fn open<T: DeserializeOwned>(&self, message: &Message) -> Option<(T, Vec<u8>)> {
        let plain = self.seal.open(message.subject.as_bytes(), &message.payload)?;
        let (value, bytes) = postcard::take_from_bytes(&plain).ok()?;
        Some((value, bytes.to_vec()))
    }
}
