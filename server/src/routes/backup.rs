//! Backups of the journal, which are streamed as they are read.

use std::io::{self, BufWriter, Write};

use aide::axum::ApiRouter;
use aide::axum::routing::get_with;
use axum::body::Body;
use axum::http::{Method, header};
use axum::response::{IntoResponse, Response};
use futures_util::stream;
use reprise_service::Error;
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::sync::mpsc;

use crate::app::App;
use crate::auth::Admin;
use crate::extract::Query;
use crate::openapi;
use crate::problem::Result;
use crate::work::Work;

const CHUNK_BYTES: usize = 64 << 10;

pub(super) fn routes() -> ApiRouter<App> {
    let summary = "A backup of the journal. It holds the seeds of open runs";
    let route = get_with(backup, |op| openapi::answers(op.summary(summary), &[openapi::BINARY]));
    ApiRouter::new().api_route("/v1/backup", route)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Since {
    /// Only the commits after this one.
    since: Option<u64>,
}

async fn backup(
    work: Work,
    _: Admin,
    method: Method,
    Query(query): Query<Since>,
) -> Result<Response> {
    let since = query.since.unwrap_or(0);
    let last = work.app.service.journal().head().commit;
    if since > last {
        let detail = format!("the journal ends at commit {last}");
        return Err(Error::not_found("no_such_commit", detail).into());
    }
    let (sender, mut chunks) = mpsc::channel(4);
    if method != Method::HEAD {
        let busy =
            || Error::unavailable("busy", "too many backups are being read; repeat this shortly");
        let permit = work.app.shares.backups.try_take().ok_or_else(busy)?;
        tokio::task::spawn_blocking(move || {
            let _permit = permit;
            write(&work.app, since, &Pipe(sender, &work));
        });
    }
    let body = Body::from_stream(stream::poll_fn(move |context| chunks.poll_recv(context)));
    Ok(([(header::CONTENT_TYPE, openapi::BINARY)], body).into_response())
}

/// A backup that fails on the way breaks the connection, so that it cannot be taken for a whole one.
fn write(app: &App, since: u64, pipe: &Pipe<'_>) {
    match app.service.journal().backup(since, BufWriter::with_capacity(CHUNK_BYTES, pipe)) {
        Ok(_) => {}
        Err(_) if pipe.0.is_closed() => tracing::warn!("a backup was not read to its end"),
        Err(error) => {
            tracing::error!(cause = %error, "a backup failed");
            pipe.0.blocking_send(Err(io::Error::other("the backup failed"))).ok();
        }
    }
}

/// Hands what a blocking thread writes to a response's body, until the request's key is revoked.
struct Pipe<'a>(mpsc::Sender<io::Result<Vec<u8>>>, &'a Work);

impl Write for &Pipe<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.check_token().map_err(io::Error::other)?;
        let chunk = &bytes[..bytes.len().min(CHUNK_BYTES)];
        let sent = self.0.blocking_send(Ok(chunk.to_vec()));
        sent.map(|()| chunk.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
