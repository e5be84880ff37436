//! A service on a thread of this process.

use std::sync::Arc;

use reprise_core::{Registry, json};
use reprise_journal::Journal;
use reprise_server::{Options, Server};
use reprise_service::{Service, Settings, SystemClock};
use serde_json::Value;
use tokio::sync::oneshot;

pub(crate) struct Served {
    pub(crate) url: String,
    key: String,
    stop: Option<(oneshot::Sender<()>, std::thread::JoinHandle<()>)>,
    _folder: tempfile::TempDir,
}

impl Served {
    pub(crate) fn start(registry: Registry, options: Options) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let journal = Arc::new(Journal::open_or_create(&folder).unwrap());
        let clock = Arc::new(SystemClock::default());
        let service = Service::start(journal, registry, Settings::default(), clock).unwrap();
        let key = service.local_key().to_owned();
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let server = runtime.block_on(async {
            let listener = reprise_server::listen("127.0.0.1:0".parse().unwrap()).unwrap();
            Server::new(listener, service, options).unwrap()
        });
        let url = server.url().to_owned();
        let (stop, stopped) = oneshot::channel();
        let run = server.run(async { stopped.await.unwrap_or_default() });
        let thread = std::thread::spawn(move || runtime.block_on(run));
        Self { url, key, stop: Some((stop, thread)), _folder: folder }
    }

    /// The answer to a `GET`, or with a `body` to a `POST`, whatever its status.
    fn send(&self, token: &str, path: &str, body: Option<&[u8]>) -> Vec<u8> {
        let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
        let agent: ureq::Agent = config.build().into();
        let url = format!("{}{path}", self.url);
        let bearer = format!("Bearer {token}");
        let answer = match body {
            Some(body) => agent.post(url).header("authorization", bearer).send(body),
            None => agent.get(url).header("authorization", bearer).call(),
        };
        answer.unwrap().body_mut().read_to_vec().unwrap()
    }

    /// The same with the backend's key.
    pub(crate) fn bytes(&self, path: &str, body: Option<&[u8]>) -> Vec<u8> {
        self.send(&self.key, path, body)
    }

    pub(crate) fn call(&self, token: &str, path: &str, body: Option<&[u8]>) -> Value {
        parse(&self.send(token, path, body))
    }

    pub(crate) fn get(&self, path: &str) -> Value {
        self.call(&self.key, path, None)
    }

    pub(crate) fn post(&self, path: &str, body: impl ToString) -> Value {
        self.call(&self.key, path, Some(body.to_string().as_bytes()))
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.stop.take() {
            drop(stop);
            thread.join().ok();
        }
    }
}

/// Parses JSON, and fails if it has a number that JavaScript would round.
#[track_caller]
pub(crate) fn parse(text: &[u8]) -> Value {
    json::parse(text).unwrap_or_else(|error| panic!("{error}: {}", String::from_utf8_lossy(text)))
}
