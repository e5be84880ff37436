//! Signs a delivery as the Standard Webhooks specification says, and posts it.

use std::io::{self, Read};
use std::net::IpAddr;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use reprise_service::deliveries::{Delivery, Outcome};
use sha2::Sha256;
use tokio::sync::oneshot;
use ureq::http::{StatusCode, Uri, header};
use ureq::tls::TlsConfig;
use ureq::{Agent, Proxy};

use crate::certificates::{self, PrivateCa};
use crate::openapi;
use crate::problem::{Problem, Result};

/// How long one try may take, from looking the host up to the end of the answer.
const TIMEOUT: Duration = Duration::from_secs(15);
/// How much of an answer is read. Only its status counts, but a connection can be used again only once it is empty.
const ANSWER_BYTES: u64 = 16 << 10;

/// Refuses an address that cannot be posted to. The message does not quote it, since it may hold a secret.
pub(crate) fn check_url(url: &str) -> Result<()> {
    let is_usable = url.parse::<Uri>().is_ok_and(|url| {
        let host = url.host().unwrap_or_default();
        // `Uri` takes any text as a port, and then gives none.
        let ends_with_host = url.authority().is_some_and(|it| it.as_str().ends_with(host));
        matches!(url.scheme_str(), Some("http" | "https"))
            && !host.is_empty()
            && (ends_with_host || url.port().is_some())
    });
    let detail = "`url` is an address such as https://example.com/hooks, without spaces";
    if is_usable { Ok(()) } else { Err(Problem::bad_request("bad_request", detail)) }
}

/// A secret as receivers' libraries take it.
pub(crate) fn secret_text(secret: &[u8]) -> String {
    format!("whsec_{}", STANDARD.encode(secret))
}

fn signature(delivery: &Delivery) -> String {
    let Ok(mut mac) = Hmac::<Sha256>::new_from_slice(&delivery.secret) else {
        unreachable!("HMAC takes a key of any length")
    };
    mac.update(format!("{}.{}.", delivery.id, delivery.timestamp).as_bytes());
    mac.update(&delivery.body);
    format!("v1,{}", STANDARD.encode(mac.finalize().into_bytes()))
}

/// The connection to one webhook's address.
#[derive(Default)]
pub(super) struct Endpoint(Arc<OnceLock<Agent>>);

impl Endpoint {
    /// It waits on a thread of its own, which neither a request nor a stop of the service waits for.
    pub(super) async fn post(&self, delivery: Delivery) -> Outcome {
        let agent = Arc::clone(&self.0);
        let (done, outcome) = oneshot::channel();
        let send = move || {
            done.send(post(agent.get_or_init(|| agent_for(&delivery.url)), &delivery)).ok();
        };
        if let Err(error) = std::thread::Builder::new().name("webhook".to_owned()).spawn(send) {
            return failed(format!("no thread can be started: {error}"));
        }
        outcome.await.unwrap_or_else(|_| failed("the HTTP client has failed".to_owned()))
    }
}

fn failed(cause: String) -> Outcome {
    Outcome::Failed { cause, retry_after: None }
}

fn agent_for(url: &str) -> Agent {
    #[allow(deprecated, reason = "it lacks post-quantum key exchange, and builds in seconds")]
    rustls::crypto::ring::default_provider().install_default().ok();
    let url: Uri = url.parse().unwrap_or_default();
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
    // A proxy would take a loopback address to mean its own machine.
    let is_loopback = host.eq_ignore_ascii_case("localhost")
        || host.parse::<IpAddr>().is_ok_and(|address| address.to_canonical().is_loopback());
    let roots = certificates::roots(&PrivateCa::default());
    Agent::config_builder()
        .proxy(Proxy::try_from_env().filter(|_| !is_loopback))
        .tls_config(TlsConfig::builder().root_certs(roots.into()).build())
        .user_agent(concat!("reprise/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_global(Some(TIMEOUT))
        .build()
        .into()
}

fn post(agent: &Agent, delivery: &Delivery) -> Outcome {
    let request = agent
        .post(&delivery.url)
        .header(header::CONTENT_TYPE, openapi::JSON)
        .header("webhook-id", &delivery.id)
        .header("webhook-timestamp", delivery.timestamp)
        .header("webhook-signature", signature(delivery));
    let (head, body) = match request.send(&delivery.body[..]) {
        Ok(answer) => answer.into_parts(),
        Err(error) => return failed(format!("the endpoint does not answer: {error}")),
    };
    io::copy(&mut body.into_reader().take(ANSWER_BYTES), &mut io::sink()).ok();
    match head.status {
        status if status.is_success() => Outcome::Delivered(delivery.number),
        StatusCode::GONE => Outcome::Gone,
        status => {
            let advice = if status.is_redirection() { ", and no redirect is followed" } else { "" };
            let seconds =
                head.headers.get(header::RETRY_AFTER).and_then(|it| it.to_str().ok()?.parse().ok());
            Outcome::Failed {
                cause: format!("the endpoint answers {status}{advice}"),
                retry_after: seconds.map(Duration::from_secs),
            }
        }
    }
}
