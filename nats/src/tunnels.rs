//! Carries a connection from a standby to its leader in [calls](crate::calls), so the two need no address of each other.
//! Each direction waits for one chunk to arrive before it sends the next, which bounds memory on both sides.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use reprise_journal::system;
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream, ReadHalf, WriteHalf};
use tokio::sync::{Mutex, mpsc};

use crate::calls::{Answer, Call, Caller};
use crate::claim::Id;
use crate::connection::Connection;

const CHUNK_BYTES: usize = 16 << 10;
/// How long the leader waits for something to read, before it answers that there is nothing.
const READ_WAIT: Duration = Duration::from_secs(5);
/// A tunnel whose standby has not called for this long is closed.
const IDLE: Duration = Duration::from_secs(60);
/// The tunnels that may wait for the leader's server to accept them.
const BACKLOG: usize = 4096;

/// The leader's end of a tunnel, and the address of the standby's client.
pub type Tunnel = (DuplexStream, IpAddr);

fn chunk_bytes(connection: &Connection) -> usize {
    CHUNK_BYTES.min(connection.client.max_payload() / 2)
}

/// Opens a tunnel, which lasts until either end closes it or `abandon` completes.
pub(crate) async fn open(
    leader: Caller,
    peer: IpAddr,
    abandon: impl Future<Output = ()> + Send + 'static,
) -> Option<DuplexStream> {
    let mut abandon = Box::pin(abandon);
    let call = Call::Open { peer };
    let answer = tokio::select! {
        answer = leader.call(&call) => answer,
        () = &mut abandon => return None,
    };
    let Ok(Answer::Opened(tunnel)) = answer else { return None };
    let (near, far) = tokio::io::duplex(CHUNK_BYTES);
    tokio::spawn(async move {
        let (from, to) = tokio::io::split(far);
        tokio::select! {
            () = send(&leader, tunnel, from) => {}
            () = receive(&leader, tunnel, to) => {}
            () = abandon => {}
        }
        leader.call(&Call::Close { tunnel }).await.ok();
    });
    Some(near)
}

async fn send(leader: &Caller, tunnel: Id, mut from: ReadHalf<DuplexStream>) {
    let mut buffer = vec![0; chunk_bytes(&leader.connection)];
    for number in 0.. {
        let Ok(length @ 1..) = from.read(&mut buffer).await else { return };
        let call = Call::Write { tunnel, number, bytes: buffer[..length].to_vec() };
        if !matches!(leader.call(&call).await, Ok(Answer::Written)) {
            // The leader may have refused a request before its end, and that answer has yet to be read.
            return std::future::pending().await;
        }
    }
}

async fn receive(leader: &Caller, tunnel: Id, mut to: WriteHalf<DuplexStream>) {
    for number in 0.. {
        let Ok(Answer::Read(bytes)) = leader.call(&Call::Read { tunnel, number }).await else {
            return;
        };
        if to.write_all(&bytes).await.is_err() {
            return;
        }
    }
}

/// One direction of a tunnel, with the number of its next call.
struct Direction<Half> {
    half: Half,
    next: u64,
}

impl<Half> Direction<Half> {
    fn take_turn(&mut self, number: u64) -> Option<&mut Half> {
        (number == self.next).then(|| {
            self.next += 1;
            &mut self.half
        })
    }
}

struct Ends {
    reads: Mutex<Direction<ReadHalf<DuplexStream>>>,
    writes: Mutex<Direction<WriteHalf<DuplexStream>>>,
}

/// The tunnels that lead to this process, each with the time of its last call.
pub(crate) struct Tunnels {
    open: std::sync::Mutex<HashMap<Id, (Arc<Ends>, Instant)>>,
    server: mpsc::Sender<Tunnel>,
}

impl Tunnels {
    pub(crate) fn new() -> (Self, mpsc::Receiver<Tunnel>) {
        let (server, accepted) = mpsc::channel(BACKLOG);
        (Self { open: Default::default(), server }, accepted)
    }

    fn table(&self) -> MutexGuard<'_, HashMap<Id, (Arc<Ends>, Instant)>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn find(&self, tunnel: Id) -> Option<Arc<Ends>> {
        let mut table = self.table();
        let (ends, used_at) = table.get_mut(&tunnel)?;
        *used_at = Instant::now();
        Some(Arc::clone(ends))
    }

    pub(crate) fn close_idle(&self) {
        self.table().retain(|_, (_, used_at)| used_at.elapsed() < IDLE);
    }

    /// The answer to a call about a tunnel, unless that is closed.
    pub(crate) async fn answer(&self, connection: &Connection, call: Call) -> Option<Answer> {
        match call {
            Call::Ping { .. } | Call::FindLaterTerm { .. } | Call::FindPeer { .. } => None,
            Call::Open { peer } => {
                let id = system::random_bytes().ok()?;
                let (near, far) = tokio::io::duplex(CHUNK_BYTES);
                self.server.try_send((far, peer)).ok()?;
                let (reads, writes) = tokio::io::split(near);
                let reads = Mutex::new(Direction { half: reads, next: 0 });
                let writes = Mutex::new(Direction { half: writes, next: 0 });
                self.table().insert(id, (Arc::new(Ends { reads, writes }), Instant::now()));
                Some(Answer::Opened(id))
            }
            Call::Write { tunnel, number, bytes } => {
                let ends = self.find(tunnel)?;
                let mut writes = ends.writes.lock().await;
                writes.take_turn(number)?.write_all(&bytes).await.ok().map(|()| Answer::Written)
            }
            Call::Read { tunnel, number } => {
                let ends = self.find(tunnel)?;
                let mut reads = ends.reads.lock().await;
                let mut bytes = vec![0; chunk_bytes(connection)];
                let read = reads.take_turn(number)?.read(&mut bytes);
                let length = match tokio::time::timeout(READ_WAIT, read).await {
                    Ok(read) => read.ok().filter(|&length| length > 0)?,
                    Err(_) => 0,
                };
                bytes.truncate(length);
                Some(Answer::Read(bytes))
            }
            Call::Close { tunnel } => {
                let (ends, _) = self.table().remove(&tunnel)?;
                // A read that is still waiting keeps the stream, so the server has to be told.
                ends.writes.try_lock().ok()?.half.shutdown().await.ok();
                None
            }
        }
    }
}
