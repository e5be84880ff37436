//! Extractors for the bearer token. A handler says who may call it by taking one of these.

use std::sync::Arc;

use aide::OperationInput;
use aide::generate::GenContext;
use aide::openapi::Operation;
use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;
use reprise_service::{Caller, Error, Key, Role};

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
    Backend, Caller::Key(_), ["backend"], "the backend's key"
}

admit! {
    /// A player's token, or the backend's key. The service checks that the run is the player's own.
    PlayerOrBackend, Caller::Key(_) | Caller::Player { .. }, ["backend", "player"],
    "a player's token or the backend's key"
}

admit! {
    /// A pass, or the backend's key. The service checks what the pass allows.
    PassOrBackend, Caller::Key(_) | Caller::Pass(_), ["backend", "pass"],
    "a pass or the backend's key"
}

admit! {
    /// Any valid token.
    AnyToken, _, ["backend", "player", "pass"], "a token"
}

/// Declares an extractor that admits the keys whose role matches a pattern.
macro_rules! admit_roles {
    ($(#[$doc:meta])* $name:ident, $roles:pat, $wanted:literal) => {
        $(#[$doc])*
        #[allow(dead_code, reason = "a handler that only reads need not look at its key")]
        pub(crate) struct $name(pub(crate) Key);

        impl FromRequestParts<App> for $name {
            type Rejection = Problem;

            async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self> {
                match caller(parts)? {
                    Caller::Key(key) if matches!(key.role, $roles) => Ok(Self(key)),
                    _ => Err(Problem::new(StatusCode::FORBIDDEN, "forbidden", concat!("this route takes ", $wanted))),
                }
            }
        }

        impl OperationInput for $name {
            fn operation_input(_: &mut GenContext, operation: &mut Operation) {
                operation.security.push([("backend".to_owned(), Vec::new())].into());
            }
        }
    };
}

admit_roles! {
    /// A key that may do anything.
    Admin, Role::Admin, "a key with the role `admin`"
}

admit_roles! {
    /// A key that may annul and ban.
    Moderator, Role::Admin | Role::Moderator, "a key with the role `admin` or `moderator`"
}

admit_roles! {
    /// A key of any role.
    AnyKey, _, "a key"
}

fn caller(parts: &Parts) -> Result<Caller> {
    let missing = || Error::internal("internal_error", "a route lies outside the admission layer");
    parts.extensions.get::<Arc<Sender>>().ok_or_else(missing)?.caller.clone()
}
