//! A blocking HTTP client for a service. The command line uses it to reach a journal that is served.

use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use reprise_journal::Position;
use reprise_service::access::{Error, Result, Transport};
use serde_json::Value;
use ureq::http::Response;
use ureq::{Agent, Body};

use crate::discovery;

/// How often a request is repeated while the service says that it is busy.
const RETRIES: u32 = 8;

/// A service, and the backend's key for it.
pub struct Client {
    url: String,
    key: String,
    agent: Agent,
}

impl Client {
    /// The service at an `http` or `https` URL.
    pub fn new(url: &str, key: &str) -> Self {
        Self::with_proxy(url, key, ureq::Proxy::try_from_env())
    }

    /// The service on this machine that holds the journal in `dir`, if one does.
    pub fn holding(dir: &Path) -> Option<Self> {
        discovery::find(dir).map(|(url, key)| Self::with_proxy(&url, &key, None))
    }

    fn with_proxy(url: &str, key: &str, proxy: Option<ureq::Proxy>) -> Self {
        #[allow(deprecated, reason = "it lacks post-quantum key exchange, and builds in seconds")]
        rustls::crypto::ring::default_provider().install_default().ok();
        let is_loopback =
            ["//127.", "//localhost", "//[::1]"].iter().any(|host| url.contains(host));
        let config = Agent::config_builder()
            .proxy(proxy.filter(|_| !is_loopback))
            .http_status_as_error(false)
            .max_redirects(0)
            .max_idle_connections(256)
            .max_idle_connections_per_host(256)
            .timeout_connect(Some(Duration::from_secs(10)));
        let url = url.trim_end_matches('/').to_owned();
        Self { url, key: key.trim().to_owned(), agent: config.build().into() }
    }

    /// Its URL.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The JSON that a route answers: to a `GET`, or with a body to a `POST`. `token` is a player's,
    /// to use in place of the backend's key.
    pub fn json(&self, path: &str, body: Option<&Value>, token: Option<&str>) -> Result<Value> {
        let body = body.map(|body| body.to_string().into_bytes());
        let answer = self.send(path, body.as_deref(), token)?;
        serde_json::from_slice(&self.whole(answer)?).map_err(|error| self.failed(error))
    }

    /// Submits one log, and gives its verdict with any receipt.
    pub fn submit(&self, log: &[u8], token: Option<&str>) -> Result<Value> {
        let answer = self.send("/v1/submissions", Some(log), token)?;
        serde_json::from_slice(&self.whole(answer)?).map_err(|error| self.failed(error))
    }

    fn send(&self, path: &str, body: Option<&[u8]>, token: Option<&str>) -> Result<Body> {
        let url = format!("{}{path}", self.url);
        let bearer = format!("Bearer {}", token.unwrap_or(&self.key));
        let mut tries = 0;
        loop {
            let answer = match body {
                Some(body) => self.agent.post(&url).header("authorization", &bearer).send(body),
                None => self.agent.get(&url).header("authorization", &bearer).call(),
            };
            let answer = answer.map_err(|error| self.failed(error))?;
            match answer.status().as_u16() {
                200..300 => return Ok(answer.into_body()),
                503 if tries < RETRIES => std::thread::sleep(Duration::from_millis(20 << tries)),
                _ => return Err(self.problem(answer)),
            }
            tries += 1;
        }
    }

    fn whole(&self, body: Body) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read: io::Result<_> = body.into_reader().read_to_end(&mut bytes);
        read.map(|_| bytes).map_err(|error| self.failed(error))
    }

    fn problem(&self, mut answer: Response<Body>) -> Error {
        let status = answer.status();
        let body = answer.body_mut().read_to_vec().unwrap_or_default();
        let problem: Value = serde_json::from_slice(&body).unwrap_or_default();
        let Some((detail, code)) = problem["detail"].as_str().zip(problem["code"].as_str()) else {
            return self.failed(format_args!("it answers {status}, and may be no Reprise service"));
        };
        let message = format!("the service at {} answers {status}: {detail} [{code}]", self.url);
        if status.is_client_error() { Error::usage(message) } else { Error::fault(message) }
    }

    fn failed(&self, cause: impl std::fmt::Display) -> Error {
        Error::fault(format_args!("cannot use the service at {}: {cause}", self.url))
    }
}

impl Transport for Client {
    fn call(&self, name: &str, body: &[u8]) -> Result<Vec<u8>> {
        self.whole(self.send(&format!("/v1/journal/{name}"), Some(body), None)?)
    }

    fn backup(&self, since: u64, out: &mut dyn Write) -> Result<Position> {
        let mut answer = self.send(&format!("/v1/backup?since={since}"), None, None)?.into_reader();
        Ok(reprise_journal::copy_backup(self.url.clone(), &mut answer, out)?.until)
    }
}
