//! Makes streams that keep what they have acknowledged, and refuses those that would not.

use async_nats::jetstream::context::GetStreamErrorKind;
use async_nats::jetstream::response::Response;
use async_nats::jetstream::stream::{Config, DiscardPolicy, RetentionPolicy, Stream};
use async_nats::jetstream::{Context, ErrorCode};
use serde_json::{Value, json};

use crate::{Broker, Error, Result};

/// The replicas of a new stream in a cluster. NATS places none on a server that is down, so it may get the second
/// number at first.
const REPLICAS: [usize; 2] = [3, 2];

/// The streams of one account.
pub(crate) struct Streams<'a> {
    pub(crate) broker: &'a Broker,
    pub(crate) jetstream: &'a Context,
    pub(crate) is_cluster: bool,
}

impl Streams<'_> {
    /// The stream with this name. `None` means that NATS says there is none, and never that it could not be asked.
    pub(crate) async fn find(&self, name: &str) -> Result<Option<Stream>> {
        let error = match self.jetstream.get_stream(name).await {
            Ok(stream) => return Ok(Some(stream)),
            Err(error) => error,
        };
        match error.kind() {
            GetStreamErrorKind::JetStream(it) if it.error_code() == ErrorCode::STREAM_NOT_FOUND => {
                Ok(None)
            }
            _ => Err(self.broker.failed(format_args!(
                "cannot ask for the stream {name} (is JetStream on?): {error}"
            ))),
        }
    }

    /// Makes a stream if it is missing. One that exists keeps its operator's limits, unless they would drop messages.
    pub(crate) async fn open(&self, wanted: Config) -> Result<Stream> {
        let Some(stream) = self.find(&wanted.name).await? else {
            return self.create(wanted).await;
        };
        let config = &stream.cached_info().config;
        if let Some((cause, option)) = would_drop(config, &wanted) {
            let name = &config.name;
            return Err(Error::Setting(format!(
                "the NATS stream {name} would drop messages that it has acknowledged, since {cause}; \
                 {}",
                option.map_or("delete it, and Reprise makes it anew".to_owned(), |option| {
                    format!("run `nats stream edit {name} {option}`")
                })
            )));
        }
        // Neither change is needed for the stream to work now, so a login that may not make them is no error.
        if config.discard == DiscardPolicy::Old {
            self.edit(&config.name, "discard", json!("new")).await.ok();
        }
        if config.num_replicas == REPLICAS[1] {
            self.edit(&config.name, "num_replicas", json!(REPLICAS[0])).await.ok();
        }
        Ok(stream)
    }

    /// Gives replicas to a stream of a cluster that has only one.
    pub(crate) async fn replicate(&self, config: &Config) -> Result<()> {
        let mut outcome = Ok(());
        for replicas in REPLICAS.into_iter().filter(|_| self.is_cluster && config.num_replicas < 2)
        {
            outcome = self.edit(&config.name, "num_replicas", json!(replicas)).await;
            if outcome.is_ok() {
                break;
            }
        }
        outcome
    }

    async fn create(&self, wanted: Config) -> Result<Stream> {
        let create = |num_replicas| {
            let discard = DiscardPolicy::New;
            self.jetstream.create_stream(Config { discard, num_replicas, ..wanted.clone() })
        };
        let mut created = create(if self.is_cluster { REPLICAS[0] } else { 1 }).await;
        if created.is_err() && self.is_cluster {
            created = create(REPLICAS[1]).await;
        }
        created.map_err(|error| {
            self.broker.failed(format_args!("cannot make the stream {}: {error}", wanted.name))
        })
    }

    /// Changes one setting. It works on the server's JSON, which keeps the settings that the client does not know.
    async fn edit(&self, name: &str, setting: &str, value: Value) -> Result<()> {
        let call = async |route: &str, body: Value| {
            let failed = |cause: &dyn std::fmt::Display| {
                self.broker.failed(format_args!("cannot set {setting} of {name}: {cause}"))
            };
            match self.jetstream.request(format!("STREAM.{route}.{name}"), &body).await {
                Ok(Response::<Value>::Ok(answer)) => Ok(answer),
                Ok(Response::Err { error }) => Err(failed(&error)),
                Err(error) => Err(failed(&error)),
            }
        };
        let info = call("INFO", json!({})).await?;
        let mut config = info["config"].as_object().cloned().unwrap_or_default();
        config.insert(setting.to_owned(), value);
        call("UPDATE", config.into()).await.map(drop)
    }
}

/// Why a stream with these settings would drop a message, and the option of `nats stream edit` that mends it.
fn would_drop(config: &Config, wanted: &Config) -> Option<(&'static str, Option<&'static str>)> {
    let is_limited = config.max_messages > 0 || config.max_bytes > 0;
    if is_limited && config.discard == DiscardPolicy::Old {
        Some(("it has a limit, and discards old messages", Some("--discard new")))
    } else if config.max_messages_per_subject > 0 && !config.discard_new_per_subject {
        Some(("it has a limit for each subject", Some("--max-msgs-per-subject=-1")))
    } else if wanted.max_age.is_zero() && !config.max_age.is_zero() {
        Some(("its messages expire", Some("--max-age 0")))
    } else if ![wanted.retention, RetentionPolicy::Limits].contains(&config.retention) {
        Some(("it keeps a message only for its consumers", None))
    } else {
        None
    }
}
