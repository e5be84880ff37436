//! How a service uses the stream of commits in NATS.

use std::path::Path;
use std::sync::Arc;

use reprise_nats::{Broker, Progress};
use reprise_server::Gauge;
use reprise_service::Settings;

use crate::error::{Error, Result};

pub(crate) struct Stream {
    pub(super) broker: Broker,
    pub(super) secret: String,
    pub(super) is_alone: bool,
}

impl Stream {
    /// A secret that is only in the journal's folder would be lost with the machine, and the stream with it.
    pub(super) fn new(
        broker: Broker,
        settings: &Settings,
        is_alone: bool,
        folder: &Path,
    ) -> Result<Self> {
        let Some(secret) = settings.token_secret.clone() else {
            let file = folder.join("token-secret");
            let advice = match file.exists() {
                true => format!("use the one in {}, so that tokens stay valid", file.display()),
                false => "`openssl rand -hex 32` makes a good one".to_owned(),
            };
            return Err(Error::usage(format_args!(
                "--nats needs the secret that seals the stream in REPRISE_TOKEN_SECRET or \
                 REPRISE_TOKEN_SECRET_FILE; {advice}, and keep a copy off this machine"
            )));
        };
        Ok(Self { broker, secret, is_alone })
    }
}

pub(super) fn gauges(progress: &Arc<Progress>, is_leader: bool) -> Vec<Gauge> {
    let gauge = |name, help, read: fn(&Progress) -> u64| {
        let progress = Arc::clone(progress);
        Gauge::new(name, help, move || read(&progress))
    };
    vec![
        gauge("nats_lag_commits", "Commits that NATS is not known to have", Progress::lag),
        gauge(
            "nats_lag_erasures",
            "Erasures that are not known to be carried out in NATS",
            Progress::erasure_lag,
        ),
        gauge("nats_up", "1 while the stream of commits can be used", |it| it.is_up().into()),
        Gauge::new("leader", "1 on the leader, and 0 on a standby", move || is_leader.into()),
    ]
}
