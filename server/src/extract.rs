//! Extractors for paths, queries and bodies. They wrap axum's own, so that every refusal is a
//! [`Problem`] with a stable code.

use std::error::Error as _;

use aide::OperationInput;
use aide::generate::GenContext;
use aide::openapi::Operation;
use aide::operation::ParamLocation;
use axum::body::{Bytes, HttpBody};
use axum::extract::{DefaultBodyLimit, FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use reprise_core::{json, limits};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::app::{App, Permit};
use crate::openapi;
use crate::problem::{Problem, Result};

/// The code of the problem with a body that is past its limit.
pub(crate) const TOO_LARGE: &str = "too_large";
/// The most bytes in a JSON request.
const JSON_BYTES: usize = 4 * limits::PAYLOAD_BYTES;

/// The parameters in a route's path, as the fields of `T`.
pub(crate) struct Path<T>(pub(crate) T);

/// The path parameter `{id}`.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Id {
    pub(crate) id: String,
}

/// The path parameter `{name}`.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Name {
    pub(crate) name: String,
}

impl<T: DeserializeOwned + Send> FromRequestParts<App> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        match axum::extract::Path::from_request_parts(parts, app).await {
            Ok(axum::extract::Path(parameters)) => Ok(Self(parameters)),
            Err(rejection) => Err(Problem::bad_request("bad_path", rejection.body_text())),
        }
    }
}

impl<T: JsonSchema> OperationInput for Path<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        openapi::add_parameters::<T>(context, operation, ParamLocation::Path);
    }
}

/// The query string, as the fields of `T`.
pub(crate) struct Query<T>(pub(crate) T);

/// The query of a route that has no parameters. It refuses any, so a misplaced one is noticed.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NoParameters {}

pub(crate) type NoQuery = Query<NoParameters>;

impl<T: DeserializeOwned> FromRequestParts<App> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self> {
        match axum::extract::Query::try_from_uri(&parts.uri) {
            Ok(axum::extract::Query(parameters)) => Ok(Self(parameters)),
            Err(rejection) => {
                Err(Problem::bad_request("bad_query", rejection.source().unwrap_or(&rejection)))
            }
        }
    }
}

impl<T: JsonSchema> OperationInput for Query<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        openapi::add_parameters::<T>(context, operation, ParamLocation::Query);
    }
}

/// The value of a header. An empty one counts as missing.
pub(crate) fn header(headers: &HeaderMap, name: &str) -> Result<Option<String>> {
    let value = headers.get(name).filter(|value| !value.is_empty());
    let text = value.map(|value| value.to_str().map(str::to_owned)).transpose();
    text.map_err(|_| Problem::bad_request("bad_header", format_args!("`{name}` must be ASCII")))
}

/// A body that is a JSON object. Unlike axum's, it refuses repeated keys and unknown fields, and
/// does not need a `Content-Type`.
pub(crate) struct Json<T>(pub(crate) T);

impl<T: DeserializeOwned> FromRequest<App> for Json<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &App) -> Result<Self> {
        let bytes = read_body(request, app, JSON_BYTES).await?;
        let value = json::parse(&bytes).map_err(|error| Problem::bad_request("bad_json", error))?;
        if !value.is_object() {
            return Err(Problem::bad_request("bad_request", "the body must be a JSON object"));
        }
        json::from_value(&value)
            .map(Self)
            .map_err(|error| Problem::bad_request("bad_request", error))
    }
}

impl<T: JsonSchema> OperationInput for Json<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        openapi::set_json_body::<T>(context, operation);
    }
}

/// A body of up to `LIMIT` bytes, by default one log. Its place in the queue is taken before it is
/// read, which bounds the memory of all uploads together.
pub(crate) struct Upload<const LIMIT: usize = { limits::RUN_BYTES }> {
    pub(crate) bytes: Bytes,
    pub(crate) permit: Permit,
}

impl<const LIMIT: usize> FromRequest<App> for Upload<LIMIT> {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &App) -> Result<Self> {
        let permit = app.log_permit()?;
        Ok(Self { bytes: read_body(request, app, LIMIT).await?, permit })
    }
}

impl<const LIMIT: usize> OperationInput for Upload<LIMIT> {
    fn operation_input(_: &mut GenContext, operation: &mut Operation) {
        openapi::set_binary_body(operation);
    }
}

async fn read_body(mut request: Request, app: &App, limit: usize) -> Result<Bytes> {
    let too_large = || {
        let detail = format!("the body is past the limit of {limit} bytes");
        Problem::new(StatusCode::PAYLOAD_TOO_LARGE, TOO_LARGE, detail)
    };
    if request.body().size_hint().lower() > limit as u64 {
        return Err(too_large());
    }
    DefaultBodyLimit::max(limit).apply(&mut request);
    let time = app.limits.request_time;
    match tokio::time::timeout(time, Bytes::from_request(request, app)).await {
        Ok(Ok(bytes)) => Ok(bytes),
        Ok(Err(rejection)) if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE => {
            Err(too_large())
        }
        Ok(Err(_)) => Err(Problem::bad_request("bad_body", "the body did not arrive whole")),
        Err(_) => {
            let detail = format!("the body did not arrive within {time:?}");
            Err(Problem::new(StatusCode::REQUEST_TIMEOUT, "too_slow", detail))
        }
    }
}
