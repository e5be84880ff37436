//! JSON responses. In all of them an integer above 2^53 is a decimal string, because JavaScript would
//! round the number.

use std::marker::PhantomData;

use aide::OperationOutput;
use aide::generate::GenContext;
use aide::openapi::Operation;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use reprise_core::json;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::openapi;

/// Room for the answer to a command, so that it is not moved as it grows.
const USUAL_BYTES: usize = 8 << 10;

/// The JSON of an event in a stream.
pub(crate) fn json_text(value: &Value) -> String {
    // Writing a `Value` to memory cannot fail, and gives UTF-8.
    String::from_utf8_lossy(&json::to_exact_vec(value).unwrap_or_default()).into_owned()
}

/// A `T` as JSON. It is written out when it is made, so that a large one, such as a replay, is
/// written on the blocking thread that built it.
pub(crate) struct Reply<T, const STATUS: u16 = 200> {
    json: serde_json::Result<Vec<u8>>,
    of: PhantomData<fn() -> T>,
}

/// A [`Reply`] with the status 201.
pub(crate) type Created<T> = Reply<T, 201>;

impl<T: Serialize, const STATUS: u16> Reply<T, STATUS> {
    pub(crate) fn new(value: T) -> Self {
        let mut text = Vec::with_capacity(USUAL_BYTES);
        Self { json: json::write_exact(&value, &mut text).map(|()| text), of: PhantomData }
    }
}

impl<T, const STATUS: u16> IntoResponse for Reply<T, STATUS> {
    fn into_response(self) -> Response {
        let (Ok(mut json), Ok(status)) = (self.json, StatusCode::from_u16(STATUS)) else {
            return StatusCode::INTERNAL_SERVER_ERROR.into_response();
        };
        json.push(b'\n');
        (status, [(header::CONTENT_TYPE, openapi::JSON)], json).into_response()
    }
}

impl<T: JsonSchema, const STATUS: u16> OperationOutput for Reply<T, STATUS> {
    type Inner = T;

    fn inferred_responses(
        context: &mut GenContext,
        _: &mut Operation,
    ) -> Vec<(Option<aide::openapi::StatusCode>, aide::openapi::Response)> {
        let response = openapi::response([(openapi::JSON, context.schema.subschema_for::<T>())]);
        vec![(Some(aide::openapi::StatusCode::Code(STATUS)), response)]
    }
}
