//! Makes streams that keep what they have acknowledged, and refuses those that would not.

use std::collections::HashSet;
use std::convert::Infallible;
use std::fmt::Display;
use std::time::Duration;

use async_nats::jetstream::context::{
    CreateStreamError, CreateStreamErrorKind, GetStreamErrorKind,
};
use async_nats::jetstream::response::Response;
use async_nats::jetstream::stream::{Config, DiscardPolicy, RawMessage, RetentionPolicy, Stream};
use async_nats::jetstream::{Context, ErrorCode};
use futures_util::StreamExt;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Broker, Error, Result};

/// The replicas of a new stream in a cluster. NATS places none on a server that is down, so it may get the second
/// number at first.
const REPLICAS: [usize; 2] = [3, 2];

/// Followers elect no new leader until they have missed the old one for longer than this.
const LEASE: Duration = Duration::from_secs(3);

/// How often a running process looks at the settings of its streams.
pub(crate) const WATCH: Duration = Duration::from_secs(2);

/// The streams of one account.
pub(crate) struct Streams<'a> {
    pub(crate) broker: &'a Broker,
    pub(crate) jetstream: &'a Context,
    pub(crate) is_cluster: bool,
}

impl Streams<'_> {
    /// The stream with this name. `None` means that NATS says there is none, and never that it could not be asked.
    pub(crate) async fn find(&self, name: &str) -> Result<Option<Stream>> {
        let failed = |cause: &dyn Display| {
            self.broker.failed(format_args!(
                "cannot ask for the stream {name} (is JetStream on?): {cause}"
            ))
        };
        let error = match self.jetstream.get_stream(name).await {
            Ok(stream) => {
                // With no leader, any replica answers, and it may lag.
                let cluster = stream.cached_info().cluster.as_ref().filter(|_| self.is_cluster);
                return match cluster.is_some_and(|cluster| cluster.leader.is_none()) {
                    true => {
                        Err(self.broker.failed(format_args!("the stream {name} has no leader")))
                    }
                    false => Ok(Some(stream)),
                };
            }
            Err(error) => error,
        };
        if !matches!(error.kind(), GetStreamErrorKind::JetStream(it) if it.error_code() == ErrorCode::STREAM_NOT_FOUND)
        {
            return Err(failed(&error));
        }
        // A server that has just started can say that too. The list of names comes from the cluster's leader.
        let mut names = self.jetstream.stream_names();
        while self.is_cluster
            && let Some(listed) = names.next().await
        {
            if listed.map_err(|error| failed(&error))? == name {
                return Err(self.broker.failed(format_args!("the stream {name} is not ready")));
            }
        }
        Ok(None)
    }

    /// [`find`](Self::find), for a caller that will act on what the stream does not hold. A leader that is cut off goes
    /// on answering for a while after the others have replaced it.
    pub(crate) async fn find_current(&self, name: &str) -> Result<Option<Stream>> {
        let found = self.find(name).await?;
        let cluster = found.as_ref().and_then(|stream| stream.cached_info().cluster.as_ref());
        let followers = cluster.map_or(&[][..], |cluster| &cluster.replicas);
        let heard = followers.iter().filter(|it| !it.offline && it.active < LEASE).count();
        if 2 * heard < followers.len() {
            return Err(self.broker.failed(format_args!("the leader of {name} is cut off")));
        }
        Ok(found)
    }

    /// Makes a stream if it is missing. One that exists keeps its operator's limits, unless they would drop messages.
    pub(crate) async fn open(&self, wanted: Config) -> Result<Stream> {
        let Some(stream) = self.find(&wanted.name).await? else {
            return self.create(wanted).await;
        };
        let config = &stream.cached_info().config;
        self.check(config, &wanted)?;
        // Neither change is needed for the stream to work now, so a login that may not make them is no error.
        if config.discard == DiscardPolicy::Old {
            self.edit(&config.name, "discard", json!("new")).await.ok();
        }
        if config.num_replicas == REPLICAS[1] {
            self.edit(&config.name, "num_replicas", json!(REPLICAS[0])).await.ok();
        }
        Ok(stream)
    }

    /// Makes a stream refuse new messages when it is full, if somebody has set it to drop old ones. This is for a
    /// process that is running already, since nobody may be there to read a refusal.
    pub(crate) async fn mend(&self, name: &str) -> Result<Option<Stream>> {
        let found = self.find(name).await?;
        let config = found.as_ref().map(|stream| &stream.cached_info().config);
        if !config.is_some_and(|config| is_limited(config) && config.discard == DiscardPolicy::Old)
        {
            return Ok(found);
        }
        self.edit(name, "discard", json!("new")).await?;
        tracing::warn!(
            stream = name,
            "the stream was set to discard old messages, and may have dropped some; it now refuses new ones when full"
        );
        self.find(name).await
    }

    /// Keeps looking for settings that would drop messages. It also gives a stream its third replica once a server that
    /// was down is back.
    pub(crate) async fn watch(&self, wanted: &[Config]) -> Result<Infallible> {
        let mut reported = HashSet::new();
        loop {
            for wanted in wanted {
                self.mend(&wanted.name).await?;
                match self.open(wanted.clone()).await {
                    Err(Error::Setting(cause)) if reported.insert(cause.clone()) => {
                        tracing::error!(cause, "a stream can lose messages");
                    }
                    Ok(_) | Err(Error::Setting(_)) => {}
                    Err(error) => return Err(error),
                }
            }
            tokio::time::sleep(WATCH).await;
        }
    }

    /// Refuses settings with which a stream would drop messages that it has acknowledged.
    pub(crate) fn check(&self, config: &Config, wanted: &Config) -> Result<()> {
        let Some((cause, option)) = self.would_drop(config, wanted) else { return Ok(()) };
        let name = &config.name;
        let advice = option.map_or("delete it, and Reprise makes it anew".to_owned(), |option| {
            format!("run `nats stream edit {name} {option}`")
        });
        Err(Error::Setting(format!(
            "the NATS stream {name} would drop messages that it has acknowledged, since {cause}; {advice}"
        )))
    }

    /// Why a stream with these settings would drop a message, and the option of `nats stream edit` that mends it.
    fn would_drop(
        &self,
        config: &Config,
        wanted: &Config,
    ) -> Option<(&'static str, Option<&'static str>)> {
        if config.max_bytes > 0 && !self.jetstream.client().is_server_compatible(2, 10, 5) {
            // It leaves out its own overhead when it decides whether a message fits, and then has to make room.
            let cause = "NATS before 2.10.5 drops old messages at a limit of bytes, whatever the discard policy";
            Some((cause, Some("--max-bytes=-1")))
        } else if config.num_replicas > 1 && self.replicas_would_differ(config) {
            let cause = "it has a limit, at which a queue's replicas keep different messages in NATS before 2.10.14";
            Some((cause, Some("--max-msgs=-1 --max-bytes=-1")))
        } else if is_limited(config) && config.discard == DiscardPolicy::Old {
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

    /// In an old server each replica decides by itself whether a work queue is full, and they remove finished messages
    /// at different moments. So a follower can refuse a message that the leader has acknowledged.
    fn replicas_would_differ(&self, config: &Config) -> bool {
        config.retention == RetentionPolicy::WorkQueue
            && is_limited(config)
            && !self.jetstream.client().is_server_compatible(2, 10, 14)
    }

    /// From the stream's leader, the first message on `subject` with this sequence number or a later one. It comes
    /// through the server's JSON API, which can also carry a subject or headers that the client cannot parse.
    pub(crate) async fn next_message(
        &self,
        name: &str,
        subject: &str,
        sequence: u64,
    ) -> Result<Option<RawMessage>> {
        #[derive(Deserialize)]
        struct Fetched {
            message: RawMessage,
        }
        let request = json!({"seq": sequence, "next_by_subj": subject});
        let answer = self.jetstream.request(format!("STREAM.MSG.GET.{name}"), &request).await;
        match answer.map_err(|error| self.broker.failed(error))? {
            Response::Ok(Fetched { message }) => Ok(Some(message)),
            Response::Err { error } if error.error_code() == ErrorCode::NO_MESSAGE_FOUND => {
                Ok(None)
            }
            Response::Err { error } => Err(self.broker.failed(error)),
        }
    }

    /// Gives replicas to a stream of a cluster that has only one, unless they would lose messages.
    pub(crate) async fn replicate(&self, config: &Config) -> Result<()> {
        let mut outcome = Ok(());
        let is_wanted =
            self.is_cluster && config.num_replicas < 2 && !self.replicas_would_differ(config);
        for replicas in REPLICAS.into_iter().filter(|_| is_wanted) {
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
        let is_refused =
            |error: &CreateStreamError| matches!(error.kind(), CreateStreamErrorKind::JetStream(_));
        if self.is_cluster && created.as_ref().is_err_and(is_refused) {
            created = create(REPLICAS[1]).await;
        }
        created.map_err(|error| {
            self.broker.failed(format_args!("cannot make the stream {}: {error}", wanted.name))
        })
    }

    /// Changes one setting. It works on the server's JSON, which keeps the settings that the client does not know.
    async fn edit(&self, name: &str, setting: &str, value: Value) -> Result<()> {
        let call = async |route: &str, body: Value| {
            let failed = |cause: &dyn Display| {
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

/// Whether the error is that the login lacks a permission, which no retry changes.
pub(crate) fn is_forbidden(error: &Error) -> bool {
    matches!(error, Error::Server { cause, .. } if cause.to_lowercase().contains("permissions violation"))
}

pub(crate) fn is_limited(config: &Config) -> bool {
    config.max_messages > 0 || config.max_bytes > 0
}
