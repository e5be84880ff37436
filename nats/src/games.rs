//! The bucket through which workers get the games that they were not built with. An object is a game's file
//! under its content hash. A worker checks that hash when it loads the file.

use async_nats::jetstream::ErrorCode;
use async_nats::jetstream::context::GetStreamErrorKind;
use async_nats::jetstream::object_store::{Config, ObjectMetadata, ObjectStore};
use futures_util::TryStreamExt;
use reprise_core::{GameInfo, GameStore, Ruleset, limits};
use tokio::io::AsyncReadExt;
use tokio::runtime::Handle;

use crate::connection::Connection;
use crate::{Broker, Result};

/// Puts games where every worker of the queue finds them. Those that are compiled in are skipped.
pub fn publish_games(broker: &Broker, games: &[Ruleset]) -> Result<()> {
    crate::runtime()?.block_on(async {
        let connection = Connection::open(broker).await?;
        for game in games {
            publish(&connection, game).await?;
        }
        Ok(())
    })
}

pub(crate) async fn publish(connection: &Connection, ruleset: &Ruleset) -> Result<()> {
    let Some(file) = ruleset.file() else { return Ok(()) };
    let broker = &connection.broker;
    let game = GameInfo::of(ruleset);
    let put = async {
        let bucket = match bucket(connection).await? {
            Some(bucket) => bucket,
            None => {
                let config = Config { bucket: broker.stream("games"), ..Config::default() };
                let made = connection.jetstream.create_object_store(config).await;
                made.map_err(|error| broker.failed(error))?
            }
        };
        let name = game.content.to_string();
        if bucket.info(&name).await.is_ok_and(|object| !object.deleted) {
            return Ok(());
        }
        let description = Some(serde_json::json!(game).to_string());
        let metadata = ObjectMetadata { name, description, ..ObjectMetadata::default() };
        bucket.put(metadata, &mut &file[..]).await.map(drop).map_err(|error| broker.failed(error))
    };
    connection.unless_broken(put).await
}

/// The bucket, unless no game has been published yet.
async fn bucket(connection: &Connection) -> Result<Option<ObjectStore>> {
    let broker = &connection.broker;
    let name = broker.stream("games");
    // Only a look at the bucket's stream tells a missing bucket from a server that does not answer.
    if let Err(error) = connection.jetstream.get_stream(format!("OBJ_{name}")).await {
        return match error.kind() {
            GetStreamErrorKind::JetStream(cause)
                if cause.error_code() == ErrorCode::STREAM_NOT_FOUND =>
            {
                Ok(None)
            }
            _ => Err(broker.failed(error)),
        };
    }
    connection
        .jetstream
        .get_object_store(name)
        .await
        .map(Some)
        .map_err(|error| broker.failed(error))
}

/// The bucket as a worker's store of games. It is called from the threads that verify, and only for a game
/// that is not loaded yet, so each call makes a connection of its own.
pub(crate) struct PublishedGames {
    pub(crate) broker: Broker,
    pub(crate) runtime: Handle,
}

impl PublishedGames {
    /// What `read` takes from the bucket, or nothing if there is no bucket.
    fn with_bucket<T>(
        &self,
        read: impl AsyncFnOnce(ObjectStore) -> Result<Vec<T>>,
    ) -> std::result::Result<Vec<T>, String> {
        let work = async {
            let connection = Connection::open(&self.broker).await?;
            let work = async {
                match bucket(&connection).await? {
                    Some(bucket) => read(bucket).await,
                    None => Ok(Vec::new()),
                }
            };
            connection.unless_broken(work).await
        };
        self.runtime.block_on(work).map_err(|error| error.to_string())
    }
}

impl GameStore for PublishedGames {
    fn may_have_rebuilds(&self) -> bool {
        true
    }

    fn games(&self) -> std::result::Result<Vec<GameInfo>, String> {
        let broker = &self.broker;
        self.with_bucket(async |bucket| {
            let objects = bucket.list().await.map_err(|error| broker.failed(error))?;
            let objects: Vec<_> =
                objects.try_collect().await.map_err(|error| broker.failed(error))?;
            let descriptions = objects.into_iter().filter_map(|object| object.description);
            Ok(descriptions.filter_map(|json| serde_json::from_str(&json).ok()).collect())
        })
    }

    fn file(&self, game: &GameInfo) -> std::result::Result<Vec<u8>, String> {
        let broker = &self.broker;
        self.with_bucket(async |bucket| {
            let object =
                bucket.get(game.content.to_string()).await.map_err(|error| broker.failed(error))?;
            let mut file = Vec::new();
            let read = object.take(limits::GAME_BYTES as u64 + 1).read_to_end(&mut file).await;
            read.map(|_| file).map_err(|error| broker.failed(error))
        })
    }
}
