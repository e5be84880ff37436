//! Accepts connections, and speaks HTTP/1.1 on each. `axum::serve` has no limits or deadlines, so this uses hyper.

use std::io;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use axum::Router;
use futures_util::FutureExt;
use hyper::server::conn::http1;
use hyper::service::{Service as _, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::task::JoinSet;
use tokio_io_timeout::TimeoutWriter;

use crate::connections::{Connection, Connections};
use crate::identity::ClientId;
use crate::listener::{Listener, Socket};
use crate::options::Options;
use crate::problem::{self, Problem};
use crate::shares::Limit;
use crate::system;

/// The most bytes in a request's line and headers. Every connection can hold as many.
const HEAD_BYTES: usize = 16 << 10;
/// How often excess connections are dropped.
const CLEAN_UP_INTERVAL: Duration = Duration::from_millis(500);
/// The sockets that may be open beyond the limit, because they have been dropped and are not closed yet.
const CLOSING: usize = 32;
/// The open files that are kept from connections, so that a flood of those cannot make the journal fail.
const OTHER_FILES: u64 = 128 + CLOSING as u64;

/// Serves connections for ever. Dropping the future closes them all.
pub(crate) async fn serve_all(
    listener: Listener,
    router: Router,
    connections: Arc<Connections>,
    options: Options,
) {
    let clean_up = async {
        loop {
            tokio::time::sleep(CLEAN_UP_INTERVAL).await;
            connections.drop_excess(Instant::now());
        }
    };
    tokio::join!(accept(&listener, router, &connections, &options), clean_up);
}

async fn accept(
    listener: &Listener,
    router: Router,
    connections: &Arc<Connections>,
    options: &Options,
) {
    let sockets = Limit::new(connections.limit() + CLOSING);
    let mut tasks = JoinSet::new();
    loop {
        let socket = sockets.take().await;
        match listener.accept().await {
            Ok((stream, peer)) => {
                let client = ClientId::of_peer(peer, &options.trusted_proxies);
                let connection = connections.open(peer, client);
                let router = router.clone();
                let request_time = options.request_time;
                tasks.spawn(async move {
                    serve(stream, &connection, router, request_time).await;
                    connection.close();
                    drop(socket);
                });
            }
            Err(error) => {
                tracing::warn!(cause = %error, "a connection is not accepted");
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
        while tasks.try_join_next().is_some() {}
    }
}

async fn serve(
    stream: Box<dyn Socket>,
    connection: &Connection,
    router: Router,
    request_time: Duration,
) {
    let mut stream = TimeoutWriter::new(stream);
    stream.set_timeout(Some(request_time));

    let router = TowerToHyperService::new(router);
    let has_had_request = AtomicBool::new(false);
    let service = service_fn(|mut request: hyper::Request<_>| {
        has_had_request.store(true, Ordering::Relaxed);
        request.extensions_mut().insert(connection.clone());
        router.call(request)
    });
    let mut http = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(request_time)
        .max_buf_size(HEAD_BYTES)
        // Otherwise hyper may copy an answer into its own buffer, where it no longer counts against its client.
        .writev(true)
        .serve_connection(TokioIo::new(Box::pin(stream)), service);
    tokio::select! {
        _ = &mut http => return,
        () = connection.chosen_to_drop() => {}
    }
    // A client expects that a connection which it has used may close. A new one is told why.
    if !has_had_request.load(Ordering::Relaxed) {
        http.into_parts().io.into_inner().write(too_many_connections().as_bytes()).now_or_never();
    }
}

/// As many of the `wanted` connections as the system lets the process have.
pub(crate) fn possible_connections(wanted: NonZeroU32) -> io::Result<NonZeroU32> {
    let files = system::allow_open_files(u64::from(wanted.get()) + OTHER_FILES);
    let too_few =
        || io::Error::other(format!("the process may open only {files} files; raise `ulimit -n`"));
    let possible = NonZeroU32::new(files.saturating_sub(OTHER_FILES) as u32).ok_or_else(too_few)?;
    if possible < wanted {
        tracing::warn!(
            connections = possible,
            "the limit on open files allows fewer connections than are set"
        );
    }
    Ok(possible)
}

/// hyper cannot answer a request that has not come, so this one is written out here.
fn too_many_connections() -> String {
    let body = Problem::rate_limited("too many connections", Duration::ZERO).body();
    format!(
        "HTTP/1.1 429 Too Many Requests\r\nretry-after: 1\r\nconnection: close\r\ncontent-type: {}\r\ncontent-length: {}\r\n\r\n{body}",
        problem::MEDIA_TYPE,
        body.len()
    )
}
