//! Deals with messages that would otherwise stay in the queue forever, or be dropped from it.

use async_nats::HeaderName;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reprise_verifier::Report;

use crate::Result;
use crate::answer::{Answer, ID, sha256};
use crate::connection::raw_header;
use crate::queue::{self, MessageId, Queue, is_unreadable};
use crate::streams::WATCH;

/// Watches for stranded messages. After a crash, a NATS server can hold messages that its consumer believes
/// are done, and never deliver them. If two checks in a row find some, this deletes the consumer and returns
/// an error, so that the worker makes a new consumer, which delivers them.
pub(crate) async fn stranded(queue: &Queue) -> Result<()> {
    let broker = &queue.connection.broker;
    let mut seen = None;
    loop {
        tokio::time::sleep(WATCH).await;
        let logs = queue.logs.get_info().await.map_err(|error| broker.failed(error))?.state;
        let workers = queue.workers.get_info().await.map_err(|error| broker.failed(error))?;
        let is_passed = logs.first_sequence <= workers.delivered.stream_sequence;
        let is_stranded = logs.messages > 0 && is_passed && workers.num_ack_pending == 0;
        let first = is_stranded.then_some((logs.first_sequence, workers.created));
        if first.is_some() && first == seen {
            queue.logs.delete_consumer(&workers.name).await.ok();
            return Err(
                broker.failed("the queue has logs that it does not deliver; starting it over")
            );
        }
        seen = first;
    }
}

/// Watches the settings of the workers' streams.
pub(crate) async fn settings(queue: &Queue) -> Result<()> {
    let connection = &queue.connection;
    let wanted = ["logs", "verdicts", "tries"].map(|name| queue::config(&connection.broker, name));
    match connection.streams().watch(&wanted).await? {}
}

/// Answers and removes messages that the NATS client cannot parse. The server forwards any bytes as a subject
/// or headers, and the client drops its connection when it receives bad ones, so one such message would stop
/// every worker again and again. The server's JSON API can still fetch it, so each new connection uses that
/// to inspect the unacknowledged messages.
pub(crate) async fn unreadable(queue: &Queue) -> Result<()> {
    let streams = queue.connection.streams();
    let name = streams.broker.stream("logs");
    let subjects = streams.broker.subject("logs.>");
    let workers = queue.workers.cached_info();
    let mut next = workers.ack_floor.stream_sequence + 1;
    while next <= workers.delivered.stream_sequence {
        let Some(message) = streams.next_message(&name, &subjects, next).await? else { break };
        next = message.sequence + 1;
        let headers = message.headers.as_ref().and_then(|it| STANDARD.decode(it).ok());
        let is_whole = !message.subject.contains(is_unreadable);
        if is_whole && headers.as_deref().is_none_or(|it| parses(it).is_some()) {
            continue;
        }
        let why = "its subject has a space, or it or the headers are not UTF-8 in NATS's form";
        let answer = Answer {
            id: headers.as_deref().and_then(id),
            sha256: sha256(&STANDARD.decode(&message.payload).unwrap_or_default()),
            report: Report::unreadable("bad_headers", why),
        };
        let message_id = MessageId {
            number: message.sequence,
            nanoseconds: message.time.unix_timestamp_nanos(),
        };
        queue.check_verdicts().await?;
        queue.answer(&message.subject, message_id, &answer).await?;
        // Another worker may have been quicker.
        queue.logs.delete_message(message.sequence).await.ok();
    }
    Ok(())
}

fn parses(headers: &[u8]) -> Option<()> {
    let mut lines = str::from_utf8(headers).ok()?.lines();
    let is_name = |(name, _): (&str, &str)| name.parse::<HeaderName>().is_ok();
    let is_field = |line: &str| line.is_empty() || line.split_once(':').is_some_and(is_name);
    (lines.next()?.trim_end() == "NATS/1.0" && lines.all(is_field)).then_some(())
}

fn id(headers: &[u8]) -> Option<String> {
    Some(raw_header(headers, ID)?.chars().take(reprise_core::limits::NAME_BYTES).collect())
}
