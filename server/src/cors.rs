//! Which web pages may read the service's answers.
//!
//! By default all may. A browser never sends a token by itself, as it does a cookie, so a page can do only
//! what its own token allows.

use std::str::FromStr;
use std::time::Duration;

use axum::http::{HeaderValue, Method, Uri, header};
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

/// For how long a browser may remember a preflight. Chromium allows no more.
const PREFLIGHT_LIFE: Duration = Duration::from_secs(2 * 3600);

/// A scheme, a host and perhaps a port, as a browser writes them in `Origin`. `*` stands for all.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Origin(HeaderValue);

impl FromStr for Origin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str =
            "expected an origin such as https://game.example, in ASCII, with no path or wildcard";
        let text = text.trim().to_ascii_lowercase();
        // A sandboxed frame and a local file have the origin `null`.
        if text == "*" || text == "null" {
            return text.parse().map(Self).map_err(|_| EXPECTED);
        }
        let uri: Uri = text.parse().map_err(|_| EXPECTED)?;
        let (scheme, authority) = uri.scheme_str().zip(uri.authority()).ok_or(EXPECTED)?;
        let has_path = uri.path_and_query().is_some_and(|path| path != "/");
        let has_bad_port = authority.port().is_none() && authority.as_str() != authority.host();
        if has_path || has_bad_port || text.contains(['*', '@', '#']) {
            return Err(EXPECTED);
        }
        let host = authority.host();
        let origin = match (scheme, authority.port_u16()) {
            (_, None) | ("http", Some(80)) | ("https", Some(443)) => format!("{scheme}://{host}"),
            (_, Some(port)) => format!("{scheme}://{host}:{port}"),
        };
        origin.parse().map(Self).map_err(|_| EXPECTED)
    }
}

pub(crate) fn layer(origins: &[Origin]) -> CorsLayer {
    let allows_all = origins.is_empty() || origins.iter().any(|Origin(origin)| origin == "*");
    let listed = || AllowOrigin::list(origins.iter().map(|Origin(origin)| origin.clone()));
    CorsLayer::new()
        .allow_origin(if allows_all { AllowOrigin::any() } else { listed() })
        .allow_methods([Method::GET, Method::HEAD, Method::POST, Method::DELETE])
        // A `*` here would not cover `Authorization`.
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([header::RETRY_AFTER])
        .max_age(PREFLIGHT_LIFE)
}

#[test]
fn an_origin_is_written_as_a_browser_sends_it() {
    for (typed, sent) in [
        ("https://Game.Example/", Some("https://game.example")),
        (" https://game.example:443", Some("https://game.example")),
        ("http://game.example:443", Some("http://game.example:443")),
        ("http://[::1]:8080", Some("http://[::1]:8080")),
        ("capacitor://localhost", Some("capacitor://localhost")),
        ("game.example", None),
        ("https://game.example:99999", None),
        ("https://game.example/play", None),
        ("https://*.example", None),
        ("", None),
    ] {
        let parsed = typed.parse().ok().map(|Origin(origin)| origin);
        assert_eq!(parsed, sent.map(HeaderValue::from_static), "{typed}");
    }
}
