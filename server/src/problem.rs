//! Errors, as RFC 9457 problem documents.

use std::fmt::Display;
use std::time::Duration;

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use reprise_core::Hash;
use reprise_service::{Error, ErrorKind};
use schemars::JsonSchema;
use serde::Serialize;

pub(crate) const MEDIA_TYPE: &str = "application/problem+json";

/// The code of the problem with a client that is past its share.
pub(crate) const RATE_LIMITED: &str = "rate_limited";

pub(crate) type Result<T> = std::result::Result<T, Problem>;

/// Why a request is not carried out.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct Problem {
    /// Always `about:blank`: `code` tells the problems apart.
    r#type: &'static str,
    /// The name of the status.
    title: &'static str,
    /// The HTTP status.
    status: u16,
    /// A stable word for the cause.
    pub(crate) code: &'static str,
    /// The cause, for people.
    detail: String,
    /// With `stale_head`, the head that the run has.
    #[serde(skip_serializing_if = "Option::is_none")]
    head: Option<Hash>,
    /// The seconds for `Retry-After`.
    #[serde(skip)]
    retry_after: Option<u32>,
}

/// A response extension, from which the request log takes a problem's code.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ProblemCode(pub(crate) &'static str);

impl Problem {
    pub(crate) fn new(status: StatusCode, code: &'static str, detail: impl Display) -> Self {
        let title = status.canonical_reason().unwrap_or("Error");
        // A detail can quote the request, so it is cut short.
        let detail = format!("{:.1000}", detail.to_string());
        let retry_after = (status == StatusCode::SERVICE_UNAVAILABLE).then_some(1);
        Self {
            r#type: "about:blank",
            title,
            status: status.as_u16(),
            code,
            detail,
            head: None,
            retry_after,
        }
    }

    pub(crate) fn bad_request(code: &'static str, detail: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, code, detail)
    }

    /// The client is past its share, and will be within it again after `wait`.
    pub(crate) fn rate_limited(cause: &str, wait: Duration) -> Self {
        let seconds = u32::try_from(wait.as_secs() + 1).unwrap_or(u32::MAX);
        let detail =
            format!("this client is past its share, with {cause}; repeat this in {seconds} s");
        Self {
            retry_after: Some(seconds),
            ..Self::new(StatusCode::TOO_MANY_REQUESTS, RATE_LIMITED, detail)
        }
    }

    pub(crate) fn stopping() -> Self {
        Error::unavailable("stopping", "the service is stopping; repeat this shortly").into()
    }

    pub(crate) fn body(&self) -> String {
        format!("{}\n", serde_json::json!(self))
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let status = match error.kind {
            ErrorKind::Invalid => StatusCode::BAD_REQUEST,
            ErrorKind::Unauthenticated => StatusCode::UNAUTHORIZED,
            ErrorKind::Forbidden => StatusCode::FORBIDDEN,
            ErrorKind::NotFound => StatusCode::NOT_FOUND,
            ErrorKind::Gone => StatusCode::GONE,
            ErrorKind::Conflict => StatusCode::CONFLICT,
            ErrorKind::Refused => StatusCode::UNPROCESSABLE_ENTITY,
            ErrorKind::TooMany => StatusCode::TOO_MANY_REQUESTS,
            ErrorKind::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            ErrorKind::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self { head: error.head, ..Self::new(status, error.code, error.detail) }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let mut response =
            (status, [(header::CONTENT_TYPE, MEDIA_TYPE)], self.body()).into_response();
        response.extensions_mut().insert(ProblemCode(self.code));
        let headers = response.headers_mut();
        if status == StatusCode::UNAUTHORIZED {
            headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        headers.extend(self.retry_after.map(|seconds| (header::RETRY_AFTER, seconds.into())));
        response
    }
}

/// The OpenAPI document gives problems once, as the default response of every operation.
impl aide::OperationOutput for Problem {
    type Inner = Self;
}
