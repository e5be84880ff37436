//! A TCP proxy on loopback that can fall silent, as a network does when it is partitioned.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

/// Where a proxy leads. With no address, it closes every connection.
pub(super) type Target = Arc<Mutex<Option<SocketAddr>>>;

/// Cuts every proxy that was made with it.
#[derive(Clone, Default)]
pub(super) struct Switch(Arc<AtomicBool>);

impl Switch {
    pub(super) fn set(&self, is_on: bool) {
        self.0.store(is_on, Ordering::SeqCst);
    }

    pub(super) fn is_on(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }
}

/// While it is cut, it takes connections but passes nothing on, not even the end of a connection. What was sent
/// meanwhile arrives once it is healed, as with TCP's retransmissions.
pub(super) struct Proxy {
    pub(super) address: SocketAddr,
    gate: Gate,
}

#[derive(Clone)]
struct Gate {
    cuts: Vec<Switch>,
    dropped: Switch,
}

impl Gate {
    /// Waits while the proxy is cut, and returns whether it still exists.
    fn pass(&self) -> bool {
        while self.cuts.iter().any(Switch::is_on) && !self.dropped.is_on() {
            thread::sleep(Duration::from_millis(20));
        }
        !self.dropped.is_on()
    }

    fn connect(self, client: TcpStream, target: &Target) -> Option<()> {
        self.pass().then_some(())?;
        let address = (*target.lock().unwrap())?;
        let server = TcpStream::connect(address).ok()?;
        thread::scope(|scope| {
            scope.spawn(|| self.copy(&client, &server));
            self.copy(&server, &client);
        });
        Some(())
    }

    fn copy(&self, mut from: &TcpStream, mut to: &TcpStream) {
        to.set_nodelay(true).ok();
        let mut buffer = vec![0; 64 << 10];
        loop {
            let size = from.read(&mut buffer).unwrap_or(0);
            if !self.pass() || size == 0 || to.write_all(&buffer[..size]).is_err() {
                break;
            }
        }
        from.shutdown(Shutdown::Both).ok();
        to.shutdown(Shutdown::Both).ok();
    }
}

impl Proxy {
    /// It is cut while any of `cuts` is on.
    pub(super) fn new(target: &Target, cuts: &[&Switch]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let cuts = cuts.iter().copied().cloned().collect();
        let gate = Gate { cuts, dropped: Switch::default() };
        let proxy = Self { address: listener.local_addr().unwrap(), gate: gate.clone() };
        let target = Arc::clone(target);
        thread::spawn(move || {
            for client in listener.incoming().flatten().take_while(|_| !gate.dropped.is_on()) {
                let gate = gate.clone();
                let target = Arc::clone(&target);
                thread::spawn(move || gate.connect(client, &target));
            }
        });
        proxy
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.gate.dropped.set(true);
        // This wakes the thread that accepts connections, which then ends.
        TcpStream::connect(self.address).ok();
    }
}
