//! The stream of commits on one connection: where it ends, who leads it, and where a commit lies in it.

use std::sync::Arc;

use async_nats::jetstream::message::StreamMessage;
use async_nats::jetstream::stream::{RawMessageErrorKind, StorageType, Stream};
use reprise_journal::Position;

use crate::claim::Claim;
use crate::connection::Connection;
use crate::part::{self, Part};
use crate::seal::Seal;
use crate::{Error, Result};

#[derive(Clone)]
pub(crate) struct CommitStream {
    pub(crate) connection: Arc<Connection>,
    pub(crate) stream: Stream,
    /// A restore of format 1 needs none.
    pub(crate) seal: Option<Seal>,
}

/// The messages that a stream has now.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Extent {
    pub(crate) first: u64,
    pub(crate) last: u64,
    /// When the stream was made. Sequence numbers start again in a new one.
    pub(crate) created: i128,
}

/// What the stream's newest part says of the whole stream.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct End {
    pub(crate) extent: Extent,
    /// Whether that part is the stream's last message.
    pub(crate) has_last_message: bool,
    /// The last commit of which it has every part.
    pub(crate) at: Option<Position>,
    /// Whether more parts of its last span may come.
    pub(crate) is_within_span: bool,
    /// As in [`Part`].
    pub(crate) erased: u64,
    pub(crate) claim: u64,
}

impl CommitStream {
    /// Opens the stream for a service, and makes it if it is missing.
    pub(crate) async fn open(connection: Arc<Connection>, seal: &Seal) -> Result<Self> {
        let stream = connection.stream(part::config(&connection.broker)).await?;
        let config = &stream.cached_info().config;
        if config.storage == StorageType::Memory {
            return Err(Error::Setting(format!(
                "the NATS stream {} is only in memory; delete it, and Reprise makes it anew",
                config.name
            )));
        }
        connection.streams().replicate(config).await?;
        Ok(Self { connection, stream, seal: Some(seal.clone()) })
    }

    pub(crate) fn name(&self) -> String {
        self.connection.broker.stream("commits")
    }

    pub(crate) fn failed(&self, cause: impl std::fmt::Display) -> Error {
        self.connection.broker.failed(cause)
    }

    pub(crate) async fn extent(&self) -> Result<Extent> {
        let info = self.stream.get_info().await.map_err(|error| self.failed(error))?;
        // While a stream has no leader, any of its servers answers with what it has, which may be too little.
        let is_led =
            info.cluster.is_some_and(|cluster| cluster.leader.is_some_and(|it| !it.is_empty()));
        if info.config.num_replicas > 1 && !is_led {
            return Err(
                self.failed(format_args!("the servers of {} are electing a leader", self.name()))
            );
        }
        Ok(Extent {
            first: info.state.first_sequence.max(1),
            last: info.state.last_sequence,
            created: info.created.unix_timestamp_nanos(),
        })
    }

    pub(crate) async fn end(&self, extent: Extent) -> Result<End> {
        for sequence in (extent.first..=extent.last).rev() {
            if let Some((part, _)) = self.part(sequence).await? {
                let is_added = part.is_last() && !part.span.is_replacement();
                let at = if is_added { part.span.until } else { part.span.published_after() };
                return Ok(End {
                    extent,
                    has_last_message: sequence == extent.last,
                    at: Some(at),
                    is_within_span: !part.is_last(),
                    erased: part.erased,
                    claim: part.claim,
                });
            }
        }
        Ok(End {
            extent,
            has_last_message: false,
            at: None,
            is_within_span: false,
            erased: 0,
            claim: 0,
        })
    }

    /// The claim with this sequence number, unless it has been deleted.
    pub(crate) async fn claim(&self, sequence: u64) -> Result<Option<Claim>> {
        let part = if sequence > 0 { self.part(sequence).await? } else { None };
        let bytes = part.filter(|(part, _)| part.claim == sequence && part.span.is_empty());
        Ok(bytes.and_then(|(_, bytes)| postcard::from_bytes(&bytes).ok()))
    }

    /// The part in a message, with its bytes. It is `None` if there is no such message, or it is not ours.
    pub(crate) async fn part(&self, sequence: u64) -> Result<Option<(Part, Vec<u8>)>> {
        let found = self.found(self.stream.get_raw_message(sequence).await)?;
        let Some(StreamMessage { headers, payload, .. }) = found else { return Ok(None) };
        let Some(part) = Part::read(Some(&headers)) else { return Ok(None) };
        Ok(part.open(self.seal.as_ref(), Some(&headers), &payload)?.map(|bytes| (part, bytes)))
    }

    fn found(
        &self,
        answer: std::result::Result<StreamMessage, async_nats::jetstream::stream::RawMessageError>,
    ) -> Result<Option<StreamMessage>> {
        match answer {
            Ok(message) => Ok(Some(message)),
            Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => Ok(None),
            Err(error) => Err(self.failed(format_args!("cannot read a message: {error}"))),
        }
    }

    /// A sequence number from which a reader meets the commit after `commit` soon.
    pub(crate) async fn find_after(&self, commit: u64, extent: Extent) -> Result<u64> {
        let (_, boundary) = self.search(commit + 1, extent).await?;
        Ok(self.search(boundary, extent).await?.0)
    }

    /// The first message that was published once the stream had `commit`, and the stream's last commit when the message
    /// before that one was published.
    async fn search(&self, commit: u64, extent: Extent) -> Result<(u64, u64)> {
        let mut low = extent.first;
        let mut high = extent.last + 1;
        let mut before = 0;
        while low < high {
            let middle = low.midpoint(high);
            match self.first_part_from(middle).await? {
                Some((sequence, part)) if part.span.published_after().commit < commit => {
                    low = sequence + 1;
                    before = part.span.published_after().commit;
                }
                _ => high = middle,
            }
        }
        Ok((low, before))
    }

    async fn first_part_from(&self, mut sequence: u64) -> Result<Option<(u64, Part)>> {
        let subject = self.connection.broker.subject("commits");
        while let Some(message) =
            self.found(self.stream.get_first_raw_message_by_subject(&subject, sequence).await)?
        {
            if let Some(part) = Part::read(Some(&message.headers)) {
                return Ok(Some((message.sequence, part)));
            }
            sequence = message.sequence + 1;
        }
        Ok(None)
    }
}
