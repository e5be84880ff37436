//! Counts how many workers have crashed on a log. NATS's own count of deliveries cannot show that, because an
//! outage, a full stream or another log in the same batch raises it too.
//!
//! Before a worker verifies a log that has been delivered several times, it records a try, and it clears the
//! record once it has a verdict. So only the tries that crashed remain.

use async_nats::jetstream::message::PublishMessage;
use async_nats::jetstream::stream::LastRawMessageErrorKind;

use crate::Result;
use crate::queue::{MessageId, Queue};

/// A log gets the verdict `engine_fault` after this many crashed tries.
pub(crate) const MOST: u8 = 5;

fn subject(queue: &Queue, message_id: MessageId) -> String {
    queue.connection.broker.subject(format_args!("tries.{message_id}"))
}

/// Records a try, or returns false if the log has used all its tries.
pub(crate) async fn begin(queue: &Queue, message_id: MessageId) -> Result<bool> {
    let subject = subject(queue, message_id);
    let tries = match queue.tries.get_last_raw_message_by_subject(&subject).await {
        Ok(note) => serde_json::from_slice(&note.payload).unwrap_or(0),
        Err(error) if error.kind() == LastRawMessageErrorKind::NoMessageFound => 0,
        Err(error) => return Err(queue.connection.broker.failed(error)),
    };
    if tries >= MOST {
        return Ok(false);
    }
    let note = PublishMessage::build().payload((tries + 1).to_string().into());
    queue.connection.store(subject, note).await.map(|_| true)
}

pub(crate) async fn clear(queue: &Queue, message_id: MessageId) -> Result<()> {
    let cleared = queue.tries.purge().filter(subject(queue, message_id)).await;
    cleared.map(drop).map_err(|error| queue.connection.broker.failed(error))
}
