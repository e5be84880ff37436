//! Extractors for the bearer token. A handler says who may call it by taking one of these.

use std::sync::Arc;

use aide::OperationInput;
use aide::generate::GenContext;
use aide::openapi::Operation;
use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;
use reprise_service::{Caller, Error};

use crate::admission::Sender;
use crate::app::App;
use crate::problem::{Problem, Result};

/// Declares an extractor that admits the callers who match a pattern. `$schemes` names the same
/// kinds of token for the OpenAPI document, and `$wanted` names them for an error message.
macro_rules! admit {
    ($(#[$doc:meta])* $name:ident, $callers:pat, $schemes:expr, $wanted:literal) => {
        $(#[$doc])*
        #[allow(dead_code, reason = "a handler for the backend alone need not look at its caller")]
        pub(crate) struct $name(pub(crate) Caller);

        impl FromRequestParts<App> for $name {
            type Rejection = Problem;

            async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self> {
                let caller = caller(parts)?;
                if matches!(caller, $callers) {
                    return Ok(Self(caller));
                }
                let detail = concat!("this route takes ", $wanted);
                Err(Problem::new(StatusCode::FORBIDDEN, "forbidden", detail))
            }
        }

        impl OperationInput for $name {
            fn operation_input(_: &mut GenContext, operation: &mut Operation) {
                let requirements = $schemes.map(|name| [(name.to_owned(), Vec::new())].into());
                operation.security.extend(requirements);
            }
        }
    };
}

admit! {
    /// The backend's key.
    Backend, Caller::Backend, ["backend"], "the backend's key"
}

admit! {
    /// A player's token, or the backend's key. The service checks that the run is the player's own.
    PlayerOrBackend, Caller::Backend | Caller::Player { .. }, ["backend", "player"],
    "a player's token or the backend's key"
}

admit! {
    /// A pass, or the backend's key. The service checks what the pass allows.
    PassOrBackend, Caller::Backend | Caller::Pass(_), ["backend", "pass"],
    "a pass or the backend's key"
}

admit! {
    /// Any valid token.
    AnyToken, _, ["backend", "player", "pass"], "a token"
}

fn caller(parts: &Parts) -> Result<Caller> {
    let missing = || Error::internal("internal_error", "a route lies outside the admission layer");
    parts.extensions.get::<Arc<Sender>>().ok_or_else(missing)?.caller.clone()
}
