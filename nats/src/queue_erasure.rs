//! Takes an erased player's logs, and the verdicts on them, out of the workers' streams.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reprise_core::log::Header;
use reprise_core::{Hash, Registry};
use reprise_journal::{Journal, RemovalCause};
use reprise_verifier::input::{self, Entry};

use crate::answer::{Answer, ID};
use crate::connection::{Connection, patiently, raw_header};
use crate::streams::is_forbidden;
use crate::{Broker, Result};

/// A message of the workers' streams.
struct Message {
    /// The sender's name and its id for the log, either of which may be made from a player's name.
    labels: [String; 2],
    content: Content,
}

enum Content {
    Log(Box<Header>),
    Verdict(Box<Answer>),
    Unreadable(Vec<u8>),
}

impl Message {
    fn run(&self) -> Option<Hash> {
        match &self.content {
            Content::Log(header) => Some(header.id()),
            Content::Verdict(answer) => answer.report.run,
            Content::Unreadable(_) => None,
        }
    }

    /// Where the players are known, moves and messages do not count. Otherwise the erasure of a player called `move`
    /// would take everybody's logs.
    fn names(&self, player: &str) -> bool {
        let is_in = |text: &String| has_word(text, player);
        let is_among = |players: &[String]| players.iter().any(|name| name == player);
        let is_in_content = match &self.content {
            Content::Log(header) => {
                let labels = header.labels.iter().flat_map(|(key, value)| [key, value]);
                is_among(&header.players) || labels.chain(&header.nonce).any(is_in)
            }
            Content::Verdict(answer) => {
                let players = &answer.report.players;
                let message = answer.report.message.iter().filter(|_| players.is_empty());
                is_among(players) || answer.id.iter().chain(message).any(is_in)
            }
            Content::Unreadable(bytes) => {
                let as_json = serde_json::json!(player).to_string();
                [bytes, &*input::decode(bytes)].into_iter().any(|bytes| {
                    let text = String::from_utf8_lossy(bytes);
                    text.contains(player) || text.contains(&as_json)
                })
            }
        };
        is_in_content || self.labels.iter().any(is_in)
    }
}

/// Whether `text` has `word` with no ASCII letter or digit joined to it, so that `ann` is not found in `annul`.
fn has_word(text: &str, word: &str) -> bool {
    let is_letter = |letter: char| letter.is_ascii_alphanumeric();
    text.match_indices(word).any(|(place, _)| {
        let is_joined_before = text[..place].ends_with(is_letter) && word.starts_with(is_letter);
        let is_joined_after =
            text[place + word.len()..].starts_with(is_letter) && word.ends_with(is_letter);
        !is_joined_before && !is_joined_after
    })
}

/// Deletes the logs and verdicts that name a player, and returns how many those were. It gives `None` if this
/// login's account has no streams of workers.
pub fn erase_from_queue(broker: &Broker, player: &str, registry: &Registry) -> Result<Option<u64>> {
    let player = player.to_owned();
    let names_player = Arc::new(move |message: &Message| Ok(message.names(&player)));
    let deleted = AtomicU64::new(0);
    let erase = |connection| erase(connection, registry, Arc::clone(&names_player), &deleted);
    let has_streams = crate::runtime()?.block_on(patiently(broker, erase))?;
    Ok(has_streams.then(|| deleted.into_inner()))
}

/// Deletes the logs of the runs that the journal has erased, and the verdicts on them. It no longer has the names.
pub(crate) async fn erase_runs(
    broker: &Broker,
    journal: &Arc<Journal>,
    registry: &Registry,
) -> Result<()> {
    let journal = Arc::clone(journal);
    let is_erased = move |message: &Message| {
        let run = message.run().map(|run| journal.info(run)).transpose()?.flatten();
        Ok(run.and_then(|run| run.removed).is_some_and(|it| it.cause == RemovalCause::Erasure))
    };
    let connection = Connection::open(broker).await?;
    match erase(connection, registry, Arc::new(is_erased), &AtomicU64::new(0)).await {
        // A login for the stream of commits alone is a good setup, so this must not hold the erasure up.
        Err(cause) if is_forbidden(&cause) => {
            tracing::warn!(%cause, "the workers' streams are out of reach; use `player erase --nats`");
            Ok(())
        }
        erased => erased.map(drop),
    }
}

/// Returns whether there are streams of workers.
async fn erase(
    connection: Connection,
    registry: &Registry,
    is_to_go: Arc<impl Fn(&Message) -> Result<bool> + Send + Sync + 'static>,
    deleted: &AtomicU64,
) -> Result<bool> {
    let broker = &connection.broker;
    let streams = connection.streams();
    let erase = async {
        let mut has_streams = false;
        // The logs go first, since a worker turns them into verdicts.
        for name in ["logs", "verdicts"] {
            let stream_name = broker.stream(name);
            let Some(stream) = streams.find_current(&stream_name).await? else { continue };
            has_streams = true;
            let last = stream.cached_info().state.last_sequence;
            let prefix = broker.subject(format_args!("{name}."));
            let subjects = format!("{prefix}>");
            let mut next = 1;
            while let Some(raw) = streams.next_message(&stream_name, &subjects, next).await?
                && raw.sequence <= last
            {
                next = raw.sequence + 1;
                let headers = raw.headers.and_then(|it| STANDARD.decode(it).ok());
                let id = headers.and_then(|headers| raw_header(&headers, ID));
                let sender = raw.subject.strip_prefix(&prefix).unwrap_or_default().to_owned();
                let labels = [sender, id.unwrap_or_default()];
                let registry = registry.clone();
                let is_to_go = Arc::clone(&is_to_go);
                let judge = move || {
                    let bytes = STANDARD.decode(raw.payload).unwrap_or_default();
                    let content = match name {
                        "logs" => read_log(&bytes, &registry),
                        _ => serde_json::from_slice(&bytes).ok().map(Content::Verdict),
                    };
                    is_to_go(&Message {
                        labels,
                        content: content.unwrap_or(Content::Unreadable(bytes)),
                    })
                };
                if connection.blocking(judge).await? {
                    connection.delete(&stream, raw.sequence).await?;
                    deleted.fetch_add(1, Ordering::Relaxed);
                }
            }
        }
        Ok(has_streams)
    };
    connection.unless_broken(erase).await
}

fn read_log(bytes: &[u8], registry: &Registry) -> Option<Content> {
    Some(Content::Log(Entry::only(bytes, registry)?.header(registry)?.into()))
}

#[test]
fn a_name_counts_only_as_a_whole_word() {
    assert!(
        has_word("match-ann-7", "ann")
            && has_word("ann_7", "ann")
            && has_word("和王明串通", "王明")
    );
    assert!(!has_word("annul", "ann") && !has_word("user71", "user7"));
}
