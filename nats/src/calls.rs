//! The requests that a standby sends to its leader, over NATS but through no stream. Both directions are sealed, and
//! an answer is valid only for its own request.

use std::net::IpAddr;
use std::sync::Arc;

use async_nats::{Message, RequestErrorKind};
use serde::{Deserialize, Serialize};

use crate::Broker;
use crate::claim::Id;
use crate::connection::Connection;
use crate::seal::Seal;

/// Every process answers under this id too.
pub(crate) const EVERYONE: Id = [0; 16];

/// Services of different releases exchange these during an upgrade, so a later release may only add variants.
#[derive(Serialize, Deserialize)]
pub(crate) enum Call {
    /// Asks for the leader's [`State`].
    Ping {
        is_standby: bool,
    },
    /// Opens a [tunnel](crate::tunnels) for a client.
    Open {
        peer: IpAddr,
    },
    /// The writes and the reads of a tunnel are each numbered from 0, so none can be lost or repeated unnoticed.
    Write {
        tunnel: Id,
        number: u64,
        bytes: Vec<u8>,
    },
    Read {
        tunnel: Id,
        number: u64,
    },
    Close {
        tunnel: Id,
    },
    /// It goes to [`EVERYONE`], and is answered only by those who know of a later term than this.
    FindLaterTerm {
        term: u64,
    },
    /// It goes to [`EVERYONE`], and is answered by those who have shared the stream, other than this process.
    FindPeer {
        process: Id,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Answer {
    State(State),
    Opened(Id),
    Written,
    /// It is empty if nothing has come for a while.
    Read(Vec<u8>),
    Closed,
    Found,
}

/// What the process that made the newest claim says of itself.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum State {
    /// It has lost the lead, and will claim it again once it reaches the stream. Its journal ends at this commit.
    Waiting { commit: u64 },
    /// It leads, but takes no requests from standbys.
    Starting,
    /// It takes requests. Commands on its own machine use this key.
    Leading { local_key: String },
}

/// Why a call has no answer.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Silence {
    /// NATS knows of nobody who could answer.
    NotConnected,
    Unanswered,
}

pub(crate) fn seal(secret: &str) -> Seal {
    Seal::new("reprise 2 calls to the leader", secret)
}

pub(crate) fn subject(broker: &Broker, process: Id) -> String {
    broker.subject(format_args!("leader.{}", hex::encode(process)))
}

/// The way to one process.
#[derive(Clone)]
pub(crate) struct Caller {
    pub(crate) connection: Arc<Connection>,
    pub(crate) seal: Seal,
    pub(crate) process: Id,
}

impl Caller {
    pub(crate) async fn call(&self, call: &Call) -> Result<Answer, Silence> {
        let subject = subject(&self.connection.broker, self.process);
        let request = sealed(&self.seal, subject.as_bytes(), call).ok_or(Silence::Unanswered)?;
        let context = blake3::hash(&request);
        let answer = self.connection.client.request(subject, request.into()).await;
        let answer = answer.map_err(|error| match error.kind() {
            RequestErrorKind::NoResponders => Silence::NotConnected,
            _ => Silence::Unanswered,
        })?;
        let bytes = self.seal.open(context.as_bytes(), &answer.payload);
        bytes.and_then(|bytes| postcard::from_bytes(&bytes).ok()).ok_or(Silence::Unanswered)
    }
}

/// Sends the answer to a message, if that is a genuine call.
pub(crate) async fn answer<Work: Future<Output = Option<Answer>>>(
    connection: &Connection,
    seal: &Seal,
    message: Message,
    work: impl FnOnce(Call) -> Work,
) -> Option<()> {
    let call = seal.open(message.subject.as_bytes(), &message.payload)?;
    let answer = work(postcard::from_bytes(&call).ok()?).await?;
    let answer = sealed(seal, blake3::hash(&message.payload).as_bytes(), &answer)?;
    connection.client.publish(message.reply?, answer.into()).await.ok()
}

fn sealed(seal: &Seal, context: &[u8], value: &impl Serialize) -> Option<Vec<u8>> {
    seal.seal(context, &postcard::to_allocvec(value).ok()?).ok()
}
