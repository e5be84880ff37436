//! Accepts connections, and speaks HTTP/1.1 on each. `axum::serve` has no limits or deadlines, so this uses hyper.

use std::io;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service as _, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::task::JoinSet;
use tokio_io_timeout::TimeoutWriter;

use crate::app::App;
use crate::connections::Connection;
use crate::identity::ClientId;
use crate::problem::{self, Problem};
use crate::shares::Limit;

/// The most bytes in a request's line and headers. Every connection can hold as many.
const HEAD_BYTES: usize = 16 << 10;
/// The connections that the system holds until they are accepted. When a flood fills this, an honest client's
/// attempt is lost, and its system waits a second before the next.
const BACKLOG: u32 = 4096;
/// The sockets that may be open beyond the limit, because they have been dropped and are not closed yet.
pub(crate) const CLOSING: usize = 32;

/// Binds an address for a [`Server`](crate::Server). Call this inside a tokio runtime.
pub fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Unix this lets a restart take the port at once. On Windows it would let anyone take it.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Serves connections for ever. Dropping the future closes them all.
pub(crate) async fn accept(listener: TcpListener, router: Router, app: App) {
    let sockets = Limit::new(app.connections.limit() + CLOSING);
    let mut tasks = JoinSet::new();
    loop {
        let socket = sockets.take().await;
        match listener.accept().await {
            Ok((stream, peer)) => {
                let peer = peer.ip().to_canonical();
                let client = ClientId::of_peer(peer, &app.options.trusted_proxies);
                let connection = app.connections.open(peer, client);
                let router = router.clone();
                let request_time = app.options.request_time;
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

async fn serve(stream: TcpStream, connection: &Connection, router: Router, request_time: Duration) {
    stream.set_nodelay(true).ok();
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
        http.into_parts().io.inner().get_ref().try_write(too_many_connections().as_bytes()).ok();
    }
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
