//! A blocking HTTP client for a service. The command line uses it to reach a journal that is served.

use std::io::{self, Read, Write};
use std::net::IpAddr;
use std::path::Path;
use std::time::Duration;

use reprise_journal::Position;
use reprise_service::access::{Error, Result, Transport};
use serde_json::Value;
use ureq::http::header::RETRY_AFTER;
use ureq::http::{HeaderMap, Method, Request, StatusCode, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body, Proxy};

use crate::certificates::{self, PrivateCa};
use crate::discovery;

/// How often a request is repeated while the service says that it is busy, or that we are too fast.
const RETRIES: u32 = 8;
/// A service that asks for a longer pause than this is not waited for.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// A service, and the backend's key for it.
pub struct Client {
    url: String,
    key: String,
    agent: Agent,
}

impl Client {
    /// The service at an `http` or `https` URL, which may end in a path prefix. Its certificate must
    /// come from a public CA, or from one that the system trusts.
    pub fn new(url: &str, key: &str) -> Self {
        Self::trusting(url, key, &PrivateCa::default())
    }

    /// As [`new`](Self::new), but the certificate may also come from `ca`.
    pub fn trusting(url: &str, key: &str, ca: &PrivateCa) -> Self {
        let proxy = Proxy::try_from_env().filter(|_| !is_loopback(url));
        // Reading the system's certificates takes time. A proxy may itself be reached over TLS.
        let may_use_tls = !url.starts_with("http://") || proxy.is_some();
        let roots = if may_use_tls { certificates::roots(ca) } else { Vec::new() };
        Self::build(url, key, proxy, roots.into())
    }

    /// The service on this machine that holds the journal in `dir`, if one does.
    pub fn holding(dir: &Path) -> Option<Self> {
        let (url, key) = discovery::find(dir)?;
        Some(Self::build(&url, &key, None, RootCerts::new_with_certs(&[])))
    }

    fn build(url: &str, key: &str, proxy: Option<Proxy>, roots: RootCerts) -> Self {
        #[allow(deprecated, reason = "it lacks post-quantum key exchange, and builds in seconds")]
        rustls::crypto::ring::default_provider().install_default().ok();
        let config = Agent::config_builder()
            .proxy(proxy)
            .tls_config(TlsConfig::builder().root_certs(roots).build())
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

    /// The JSON that a route answers to any method.
    pub fn request(&self, method: Method, path: &str, body: Option<&Value>) -> Result<Value> {
        let body = body.map(|body| body.to_string().into_bytes());
        let answer = self.send_as(&method, path, body.as_deref(), None)?;
        serde_json::from_slice(&self.whole(answer)?).map_err(|error| self.failed(error))
    }

    /// Submits one log, and gives its verdict with any receipt.
    pub fn submit(&self, log: &[u8], token: Option<&str>) -> Result<Value> {
        let answer = self.send("/v1/submissions", Some(log), token)?;
        serde_json::from_slice(&self.whole(answer)?).map_err(|error| self.failed(error))
    }

    fn send(&self, path: &str, body: Option<&[u8]>, token: Option<&str>) -> Result<Body> {
        self.send_as(&if body.is_some() { Method::POST } else { Method::GET }, path, body, token)
    }

    fn send_as(
        &self,
        method: &Method,
        path: &str,
        body: Option<&[u8]>,
        token: Option<&str>,
    ) -> Result<Body> {
        let url = format!("{}{path}", self.url);
        let bearer = format!("Bearer {}", token.unwrap_or(&self.key));
        let mut tries = 0;
        loop {
            let request =
                Request::builder().method(method).uri(&url).header("authorization", &bearer);
            let answer = match body {
                Some(body) => request.body(body).map(|request| self.agent.run(request)),
                None => request.body(()).map(|request| self.agent.run(request)),
            };
            let answer = answer.map_err(|error| self.failed(error))?;
            let (head, mut body) = answer.map_err(|error| self.no_answer(&error))?.into_parts();
            if head.status.is_success() {
                return Ok(body);
            }
            let problem = body.read_to_vec().unwrap_or_default();
            let problem: Value = serde_json::from_slice(&problem).unwrap_or_default();
            let backoff = Duration::from_millis(20 << tries);
            let pause = retry_after(&head.headers).unwrap_or_default().max(backoff);
            if !is_temporary(head.status, &problem) || tries == RETRIES || pause > LONGEST_PAUSE {
                return Err(self.refused(head.status, &problem));
            }
            std::thread::sleep(pause);
            tries += 1;
        }
    }

    fn whole(&self, body: Body) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read: io::Result<_> = body.into_reader().read_to_end(&mut bytes);
        read.map(|_| bytes).map_err(|error| self.failed(error))
    }

    fn no_answer(&self, error: &ureq::Error) -> Error {
        self.failed(certificates::explain(error).unwrap_or_else(|| error.to_string()))
    }

    fn refused(&self, status: StatusCode, problem: &Value) -> Error {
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

/// Whether the same request can succeed after a pause. The other 429s last until a run ends.
fn is_temporary(status: StatusCode, problem: &Value) -> bool {
    status == StatusCode::SERVICE_UNAVAILABLE
        || (status == StatusCode::TOO_MANY_REQUESTS && problem["code"] == "rate_limited")
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    headers.get(RETRY_AFTER)?.to_str().ok()?.parse().ok().map(Duration::from_secs)
}

/// Whether the URL's host is this machine, which a proxy would take to mean its own.
fn is_loopback(url: &str) -> bool {
    let Ok(url) = url.parse::<Uri>() else { return false };
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
    host.eq_ignore_ascii_case("localhost")
        || host.parse::<IpAddr>().is_ok_and(|address| address.to_canonical().is_loopback())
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

#[test]
fn only_the_host_decides_whether_a_url_is_loopback() {
    for url in
        ["http://127.0.0.1:7377", "http://127.9.9.9", "https://LOCALHOST/a", "http://[::1]:1"]
    {
        assert!(is_loopback(url), "{url}");
    }
    for url in
        ["http://127.example.com", "https://localhost.example", "http://a.example//127.0.0.1"]
    {
        assert!(!is_loopback(url), "{url}");
    }
}
