//! Where a server's connections come from.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use tokio::io::{AsyncRead, AsyncWrite, DuplexStream};
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::{Mutex, mpsc};

/// The connections that the system holds until they are accepted. When a flood fills this, an honest client's
/// attempt is lost, and its system waits a second before the next.
const BACKLOG: u32 = 4096;

pub(crate) trait Socket: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Socket for T {}

/// A connection that a standby has passed on, with the address of the standby's client.
pub type PassedOn = (DuplexStream, IpAddr);

/// A listening socket. Its clones share it, so it stays open while a process changes between leader and standby.
#[derive(Clone)]
pub struct Listener {
    socket: Arc<TcpListener>,
    url: String,
    passed_on: Option<Arc<Mutex<mpsc::Receiver<PassedOn>>>>,
}

/// Binds an address for a [`Server`](crate::Server). Call this inside a tokio runtime.
pub fn listen(address: SocketAddr) -> io::Result<Listener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Unix this lets a restart take the port at once. On Windows it would let anyone take it.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    let socket = socket.listen(BACKLOG)?;
    Ok(Listener { url: url(socket.local_addr()?), socket: Arc::new(socket), passed_on: None })
}

impl Listener {
    /// Where this machine reaches it.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// This listener, which also takes the connections that standbys pass on.
    pub fn with(&self, passed_on: mpsc::Receiver<PassedOn>) -> Self {
        Self { passed_on: Some(Arc::new(Mutex::new(passed_on))), ..self.clone() }
    }

    /// The next connection, and its client's address.
    pub(crate) async fn accept(&self) -> io::Result<(Box<dyn Socket>, IpAddr)> {
        let passed_on = async { self.passed_on.as_ref()?.lock().await.recv().await };
        tokio::select! {
            Some((stream, peer)) = passed_on => Ok((Box::new(stream), peer)),
            accepted = self.socket.accept() => {
                let (stream, peer) = accepted?;
                stream.set_nodelay(true).ok();
                Ok((Box::new(stream), peer.ip().to_canonical()))
            }
        }
    }
}

/// The URL of a listening address. An address that stands for every interface becomes loopback.
fn url(mut address: SocketAddr) -> String {
    match address {
        _ if !address.ip().is_unspecified() => {}
        SocketAddr::V4(_) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        SocketAddr::V6(_) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
    }
    format!("http://{address}")
}
