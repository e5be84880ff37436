//! Extractors for paths, queries and headers. They wrap axum's own, so that every refusal is a
//! [`Problem`] with a stable code.

use std::error::Error as _;

use aide::OperationInput;
use aide::generate::GenContext;
use aide::openapi::Operation;
use aide::operation::ParamLocation;
use axum::extract::FromRequestParts;
use axum::http::HeaderMap;
use axum::http::request::Parts;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::app::App;
use crate::openapi;
use crate::problem::{Problem, Result};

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

/// The address that a request was sent to, as a proxy tells it. The links in an answer begin with it.
pub(crate) fn public_address(headers: &HeaderMap) -> Result<String> {
    let is_https = header(headers, "x-forwarded-proto")?.as_deref() == Some("https");
    let scheme = if is_https { "https" } else { "http" };
    let host = header(headers, "host")?;
    let prefix = header(headers, "x-forwarded-prefix")?.unwrap_or_default();
    let origin = host.map(|host| format!("{scheme}://{host}/{}", prefix.trim_matches('/')));
    Ok(origin.unwrap_or_default().trim_end_matches('/').to_owned())
}
