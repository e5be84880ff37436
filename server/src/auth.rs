//! Extractors for the bearer token. A handler says who may call it by taking one of these, and the OpenAPI document
//! is told the same.

use std::sync::Arc;

use aide::OperationInput;
use aide::generate::GenContext;
use aide::openapi::Operation;
use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;
use reprise_service::{Caller, Error, Key, Pass, Role};

use crate::admission::Sender;
use crate::app::App;
use crate::problem::{Problem, Result};

/// Who may call a route.
struct Admits {
    roles: &'static [Role],
    players: bool,
    passes: bool,
}

impl Admits {
    const fn keys(roles: &'static [Role]) -> Self {
        Self { roles, players: false, passes: false }
    }

    fn caller(&self, parts: &Parts) -> Result<Caller> {
        let caller = caller(parts)?;
        let is_admitted = match &caller {
            Caller::Key(key) => self.roles.contains(&key.role),
            Caller::Player { .. } => self.players,
            Caller::Pass(_) => self.passes,
        };
        if is_admitted { Ok(caller) } else { Err(self.refusal()) }
    }

    fn key(&self, parts: &Parts) -> Result<Key> {
        match self.caller(parts)? {
            Caller::Key(key) => Ok(key),
            _ => Err(self.refusal()),
        }
    }

    fn pass(&self, parts: &Parts) -> Result<Pass> {
        match self.caller(parts)? {
            Caller::Pass(pass) => Ok(pass),
            _ => Err(self.refusal()),
        }
    }

    fn refusal(&self) -> Problem {
        let detail = format!("this route takes {}", self.in_words());
        Problem::new(StatusCode::FORBIDDEN, "forbidden", detail)
    }

    fn in_words(&self) -> String {
        if self.roles.is_empty() {
            return "a pass".to_owned();
        }
        let roles: Vec<_> = self.roles.iter().map(|role| format!("`{role}`")).collect();
        let keys = if self.roles == Role::ALL {
            "a key of any role".to_owned()
        } else {
            format!("a key with the role {}", roles.join(" or "))
        };
        let players = if self.players { "a player's token, or " } else { "" };
        let passes = if self.passes { "a pass, or " } else { "" };
        format!("{players}{passes}{keys}")
    }

    /// The roles go into `x-roles`, since a security requirement that listed them would ask for all of them at once.
    fn describe(&self, operation: &mut Operation) {
        let schemes =
            [("backend", !self.roles.is_empty()), ("player", self.players), ("pass", self.passes)];
        for (name, _) in schemes.into_iter().filter(|&(_, is_admitted)| is_admitted) {
            operation.security.push([(name.to_owned(), Vec::new())].into());
        }
        operation.extensions.insert("x-roles".to_owned(), serde_json::json!(self.roles));
        operation.description = Some(format!("It takes {}.", self.in_words()));
    }
}

/// Declares an extractor that holds what the method `$read` of `$admits` gives.
macro_rules! extractor {
    ($(#[$doc:meta])* $name:ident($holds:ty), $read:ident, $admits:expr) => {
        $(#[$doc])*
        #[allow(dead_code, reason = "a handler need not look at its caller")]
        pub(crate) struct $name(pub(crate) $holds);

        impl FromRequestParts<App> for $name {
            type Rejection = Problem;

            async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self> {
                $admits.$read(parts).map(Self)
            }
        }

        impl OperationInput for $name {
            fn operation_input(_: &mut GenContext, operation: &mut Operation) {
                $admits.describe(operation);
            }
        }
    };
}

extractor! {
    /// A key that may do anything.
    Admin(Key), key, Admits::keys(&[Role::Admin])
}

extractor! {
    /// A key that may open, play and submit runs.
    Backend(Key), key, Admits::keys(&[Role::Admin, Role::Backend])
}

extractor! {
    /// A key that may annul and ban.
    Moderator(Key), key, Admits::keys(&[Role::Admin, Role::Moderator])
}

extractor! {
    /// A key that may revoke a pass or a token.
    BackendOrModerator(Key), key, Admits::keys(&[Role::Admin, Role::Backend, Role::Moderator])
}

extractor! {
    /// A key of any role, for a route that changes nothing.
    AnyKey(Key), key, Admits::keys(&Role::ALL)
}

extractor! {
    /// A player's token or a key of any role, for a route that changes nothing. The service checks that the run is the
    /// player's own.
    PlayerOrKey(Caller), caller, Admits { roles: &Role::ALL, players: true, passes: false }
}

extractor! {
    /// A player's token, or a key that may play. The service checks that the run is the player's own.
    PlayerOrBackend(Caller), caller, Admits { roles: &[Role::Admin, Role::Backend], players: true, passes: false }
}

extractor! {
    /// A pass, or a key that may open runs. The service checks what the pass allows.
    PassOrBackend(Caller), caller, Admits { roles: &[Role::Admin, Role::Backend], players: false, passes: true }
}

extractor! {
    /// Any valid token, for a route that changes nothing.
    AnyToken(Caller), caller, ANY_TOKEN
}

extractor! {
    /// A pass. A key opens games of two with `POST /v1/runs`.
    OnlyPass(Pass), pass, ONLY_PASS
}

const ONLY_PASS: Admits = Admits { roles: &[], players: false, passes: true };
const ANY_TOKEN: Admits = Admits { roles: &Role::ALL, players: true, passes: true };

/// Any valid token, or none. A token that is given and is not valid is refused.
pub(crate) struct OptionalToken(pub(crate) Option<Caller>);

impl FromRequestParts<App> for OptionalToken {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self> {
        unless_missing(caller(parts)).map(Self)
    }
}

impl OperationInput for OptionalToken {
    fn operation_input(_: &mut GenContext, operation: &mut Operation) {
        ANY_TOKEN.describe(operation);
        // An empty requirement is how OpenAPI says that a token is optional.
        operation.security.push(Default::default());
        operation.description = Some("It takes any token, and none for what is public.".to_owned());
    }
}

/// A pass, or no token.
pub(crate) struct PassOrNone(pub(crate) Option<Pass>);

impl FromRequestParts<App> for PassOrNone {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self> {
        unless_missing(ONLY_PASS.pass(parts)).map(Self)
    }
}

impl OperationInput for PassOrNone {
    fn operation_input(_: &mut GenContext, operation: &mut Operation) {
        ONLY_PASS.describe(operation);
        operation.security.push(Default::default());
        operation.description = Some("It takes a pass, and no token from a guest.".to_owned());
    }
}

/// Takes a request without a token for `None`, and not for an error.
fn unless_missing<T>(holder: Result<T>) -> Result<Option<T>> {
    match holder {
        Err(problem) if problem.code == "no_token" => Ok(None),
        holder => holder.map(Some),
    }
}

fn caller(parts: &Parts) -> Result<Caller> {
    let missing = || Error::internal("internal_error", "a route lies outside the admission layer");
    parts.extensions.get::<Arc<Sender>>().ok_or_else(missing)?.caller.clone()
}
