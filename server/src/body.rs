//! Extractors for bodies. A body may be gzipped, and its limit then holds for its unpacked size too.

use std::borrow::Cow;
use std::io::Read;
use std::time::{Duration, Instant};

use aide::OperationInput;
use aide::generate::GenContext;
use aide::openapi::Operation;
use axum::body::{Body, HttpBody};
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::StatusCode;
use flate2::bufread::MultiGzDecoder;
use futures_util::TryStreamExt;
use reprise_core::{json, limits};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::admission::SMALL_BODY_BYTES;
use crate::app::App;
use crate::problem::{Problem, Result};
use crate::work::Work;
use crate::{extract, openapi};

/// The code of the problem with a body that is past its limit.
pub(crate) const TOO_LARGE: &str = "too_large";
/// The most bytes in a JSON request.
const JSON_BYTES: usize = 4 * limits::PAYLOAD_BYTES;
/// The most packets in which a network delivers a small body.
const SMALL_BODY_CHUNKS: usize = 16;

/// A body that is a JSON object. Unlike axum's, it refuses repeated keys and unknown fields, and
/// does not need a `Content-Type`.
pub(crate) struct Json<T>(pub(crate) T);

impl<T: DeserializeOwned> FromRequest<App> for Json<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &App) -> Result<Self> {
        let upload = Upload::<JSON_BYTES>::from_request(request, app).await?;
        upload.check_length()?;
        let bytes = upload.read().await?.unpack()?;
        if str::from_utf8(&bytes).is_err() {
            return Err(Problem::bad_request("bad_json", "the body is not UTF-8, as JSON must be"));
        }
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

/// A body of up to `LIMIT` bytes, by default one log, that has not been read yet.
pub(crate) struct Upload<const LIMIT: usize = { limits::RUN_BYTES }> {
    body: Body,
    is_gzipped: bool,
    work: Work,
}

impl<const LIMIT: usize> FromRequest<App> for Upload<LIMIT> {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &App) -> Result<Self> {
        let (mut parts, body) = request.into_parts();
        let encoding = extract::header(&parts.headers, "content-encoding")?;
        let is_gzipped = match encoding.map(|name| name.to_ascii_lowercase()).as_deref() {
            None | Some("identity") => false,
            Some("gzip" | "x-gzip") => true,
            Some(_) => {
                let detail = "the only `Content-Encoding` that the service reads is `gzip`";
                return Err(Problem::new(
                    StatusCode::UNSUPPORTED_MEDIA_TYPE,
                    "bad_encoding",
                    detail,
                ));
            }
        };
        Ok(Self { body, is_gzipped, work: Work::from_request_parts(&mut parts, app).await? })
    }
}

impl<const LIMIT: usize> OperationInput for Upload<LIMIT> {
    fn operation_input(_: &mut GenContext, operation: &mut Operation) {
        openapi::set_binary_body(operation);
    }
}

impl<const LIMIT: usize> Upload<LIMIT> {
    /// Waits for room in the queue of uploads, and reads the body.
    pub(crate) async fn receive(self) -> Result<Received> {
        self.check_length()?;
        self.work.wait_to_upload().await?;
        self.read().await
    }

    fn check_length(&self) -> Result<()> {
        if self.body.size_hint().lower() > LIMIT as u64 { Err(too_large(LIMIT)) } else { Ok(()) }
    }

    async fn read(self) -> Result<Received> {
        let Self { body, is_gzipped, work } = self;
        let time = work.app.options.request_time;
        let start = Instant::now();
        let read = tokio::time::timeout(time, collect(body, LIMIT, &work)).await;
        let too_slow = |_| {
            let detail = format!("the body did not arrive within {time:?}");
            Problem::new(StatusCode::REQUEST_TIMEOUT, "too_slow", detail)
        };
        Ok(Received {
            bytes: read.map_err(too_slow)??,
            time: start.elapsed(),
            is_gzipped,
            limit: LIMIT,
        })
    }
}

/// A client can send chunks of one byte, each of which costs far more than that. So chunks are copied and not
/// kept, and reading more than a small body pauses while the client is past their CPU share.
async fn collect(body: Body, limit: usize, work: &Work) -> Result<Vec<u8>> {
    let broken = |_| Problem::bad_request("bad_body", "the body did not arrive whole");
    let mut chunks = body.into_data_stream();
    let mut bytes = Vec::new();
    let mut count = 0;
    while let Some(chunk) = chunks.try_next().await.map_err(broken)? {
        if bytes.len() + chunk.len() > limit {
            return Err(too_large(limit));
        }
        bytes.extend_from_slice(&chunk);
        count += 1;
        if bytes.len() > SMALL_BODY_BYTES || count > SMALL_BODY_CHUNKS {
            work.rest().await;
        }
    }
    Ok(bytes)
}

/// A body as it was sent.
pub(crate) struct Received {
    pub(crate) bytes: Vec<u8>,
    /// How long the client took to send it. That leaves out any wait in the queue.
    pub(crate) time: Duration,
    is_gzipped: bool,
    limit: usize,
}

impl Received {
    /// A few kilobytes can unpack to a whole log, so do this with a log's other costly work.
    pub(crate) fn unpack(self) -> Result<Vec<u8>> {
        if self.is_gzipped { self.unpacked().map(Cow::into_owned) } else { Ok(self.bytes) }
    }

    /// [`unpack`](Self::unpack), for a body that may be needed again.
    pub(crate) fn unpacked(&self) -> Result<Cow<'_, [u8]>> {
        if !self.is_gzipped {
            return Ok(Cow::Borrowed(&self.bytes));
        }
        let mut unpacked = Vec::new();
        let read = MultiGzDecoder::new(&*self.bytes)
            .take(self.limit as u64 + 1)
            .read_to_end(&mut unpacked);
        match read {
            Ok(size) if size > self.limit => Err(too_large(self.limit)),
            Ok(_) => Ok(unpacked.into()),
            Err(error) => Err(Problem::bad_request(
                "bad_body",
                format_args!("the body is not whole gzip: {error}"),
            )),
        }
    }
}

fn too_large(limit: usize) -> Problem {
    let detail = format!("the body is past the limit of {limit} bytes");
    Problem::new(StatusCode::PAYLOAD_TOO_LARGE, TOO_LARGE, detail)
}
