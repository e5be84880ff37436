//! Counts the workers that have died on a log. The broker's count of deliveries cannot tell: an
//! outage, a full stream or a bad neighbour raises it too.
//!
//! A worker notes a try before it verifies a log that keeps coming back, and clears the note as soon as
//! it has a verdict. So only a try that never ends is left.

use async_nats::jetstream::message::PublishMessage;
use async_nats::jetstream::stream::LastRawMessageErrorKind;

use crate::Result;
use crate::queue::{Queue, Taken};

/// A log is given up after this many.
pub(crate) const MOST: u8 = 5;

fn subject(queue: &Queue, taken: Taken) -> String {
    queue.link.broker.subject(format_args!("tries.{taken}"))
}

/// Notes a try, or gives false if the log has had them all.
pub(crate) async fn begin(queue: &Queue, taken: Taken) -> Result<bool> {
    let subject = subject(queue, taken);
    let tries = match queue.tries.get_last_raw_message_by_subject(&subject).await {
        Ok(note) => serde_json::from_slice(&note.payload).unwrap_or(0),
        Err(error) if error.kind() == LastRawMessageErrorKind::NoMessageFound => 0,
        Err(error) => return Err(queue.link.broker.failed(error)),
    };
    if tries >= MOST {
        return Ok(false);
    }
    let note = PublishMessage::build().payload((tries + 1).to_string().into());
    queue.link.store(subject, note).await.map(|_| true)
}

pub(crate) async fn clear(queue: &Queue, taken: Taken) -> Result<()> {
    let cleared = queue.tries.purge().filter(subject(queue, taken)).await;
    cleared.map(drop).map_err(|error| queue.link.broker.failed(error))
}
