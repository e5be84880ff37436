//! The bucket through which workers get the games that they were not built with. An object is a game's file
//! under its content hash. A worker checks that hash when it loads the file.
//!
//! The bucket is read message by message from its stream's leader. The client's own way uses consumers, which a cluster
//! may place on a server that is down, and reads from any replica, which may lag.

use std::collections::BTreeMap;

use async_nats::jetstream::object_store::{ObjectInfo, ObjectMetadata};
use async_nats::jetstream::stream::Config;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reprise_core::{GameInfo, GameStore, Ruleset, limits};
use tokio::runtime::Handle;

use crate::connection::{Connection, RETRY, patiently};
use crate::streams::is_forbidden;
use crate::{Broker, Error, Result};

/// Puts games where every worker of the queue finds them. Those that are compiled in are skipped.
pub fn publish_games(broker: &Broker, games: &[Ruleset]) -> Result<()> {
    crate::runtime()?.block_on(async {
        for game in games {
            patiently(broker, |connection| async move { publish(&connection, game).await }).await?;
        }
        Ok(())
    })
}

pub(crate) async fn publish(connection: &Connection, ruleset: &Ruleset) -> Result<()> {
    let Some(file) = ruleset.file() else { return Ok(()) };
    let broker = &connection.broker;
    let game = GameInfo::of(ruleset);
    let put = async {
        let streams = connection.streams();
        let stream = streams.open(config(broker)).await?;
        streams.replicate(&stream.cached_info().config).await.ok();
        let name = game.content.to_string();
        if objects(connection).await?.contains_key(&name) {
            return Ok(());
        }
        let bucket = connection.jetstream.get_object_store(broker.stream("games")).await;
        let bucket = bucket.map_err(|error| broker.failed(error))?;
        let description = Some(serde_json::json!(game).to_string());
        let metadata = ObjectMetadata { name, description, ..ObjectMetadata::default() };
        bucket.put(metadata, &mut &file[..]).await.map(drop).map_err(|error| broker.failed(error))
    };
    connection.unless_broken(put).await
}

/// The stream behind the bucket, as NATS's object store defines it.
pub(crate) fn config(broker: &Broker) -> Config {
    let bucket = broker.stream("games");
    Config {
        name: format!("OBJ_{bucket}"),
        subjects: vec![format!("$O.{bucket}.C.>"), format!("$O.{bucket}.M.>")],
        allow_rollup: true,
        ..Config::default()
    }
}

/// The bodies of the bucket's messages whose subjects end in `ending`, until they pass the size of a game.
async fn read(connection: &Connection, ending: &str) -> Result<Vec<Vec<u8>>> {
    let broker = &connection.broker;
    let stream = config(broker).name;
    let subject = format!("$O.{}.{ending}", broker.stream("games"));
    let mut bodies = Vec::new();
    let mut size = 0;
    let mut next = 1;
    while size <= limits::GAME_BYTES
        && let Some(message) = connection.streams().next_message(&stream, &subject, next).await?
    {
        next = message.sequence + 1;
        let body = STANDARD.decode(message.payload).map_err(|error| broker.failed(error))?;
        size += body.len();
        bodies.push(body);
    }
    Ok(bodies)
}

/// The bucket's objects by name. There are none if there is no bucket.
async fn objects(connection: &Connection) -> Result<BTreeMap<String, ObjectInfo>> {
    if connection.streams().find_current(&config(&connection.broker).name).await?.is_none() {
        return Ok(BTreeMap::new());
    }
    let bodies = read(connection, "M.>").await?;
    let objects = bodies.iter().filter_map(|json| serde_json::from_slice::<ObjectInfo>(json).ok());
    let is_plain = |object: &ObjectInfo| object.nuid.bytes().all(|it| it.is_ascii_alphanumeric());
    let objects = objects.filter(|it| !it.deleted && !it.nuid.is_empty() && is_plain(it));
    Ok(objects.map(|object| (object.name.clone(), object)).collect())
}

async fn file(connection: &Connection, game: &GameInfo) -> Result<Option<Vec<u8>>> {
    let name = game.content.to_string();
    let id = async || Ok::<_, Error>(objects(connection).await?.remove(&name).map(|it| it.nuid));
    let Some(before) = id().await? else { return Ok(None) };
    let file = read(connection, &format!("C.{before}")).await?.concat();
    // Of two that publish a game at once, the second deletes the first's chunks.
    if id().await? != Some(before) {
        return Err(connection.broker.failed("the game was published again while it was read"));
    }
    Ok(Some(file))
}

/// The bucket as a worker's store of games. It is called from the threads that verify, and only for a game
/// that is not loaded yet, so each call makes a connection of its own.
pub(crate) struct PublishedGames {
    pub(crate) broker: Broker,
    pub(crate) runtime: Handle,
}

impl PublishedGames {
    /// Repeats `read` until NATS answers, because an error would become the verdict `unsupported`. That verdict is
    /// right only if this login may not read the bucket.
    fn insist<T>(
        &self,
        read: impl AsyncFn(&Connection) -> Result<T>,
    ) -> std::result::Result<T, String> {
        let attempt = async || {
            let connection = Connection::open(&self.broker).await?;
            connection.unless_broken(read(&connection)).await
        };
        let mut has_warned = false;
        loop {
            match self.runtime.block_on(attempt()) {
                Err(cause) if !is_forbidden(&cause) => {
                    if !std::mem::replace(&mut has_warned, true) {
                        tracing::warn!(%cause, "the published games cannot be read yet");
                    }
                    std::thread::sleep(RETRY);
                }
                answer => return answer.map_err(|error| error.to_string()),
            }
        }
    }
}

impl GameStore for PublishedGames {
    fn may_have_rebuilds(&self) -> bool {
        true
    }

    fn games(&self) -> std::result::Result<Vec<GameInfo>, String> {
        let descriptions = self.insist(objects)?.into_values().filter_map(|it| it.description);
        Ok(descriptions.filter_map(|json| serde_json::from_str(&json).ok()).collect())
    }

    fn file(&self, game: &GameInfo) -> std::result::Result<Vec<u8>, String> {
        let file = self.insist(async |connection| file(connection, game).await)?;
        file.ok_or_else(|| "it is no longer published".to_owned())
    }
}
