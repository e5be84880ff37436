//! Keeps count of each client's connections, and chooses which to drop.
//!
//! A new connection belongs to its address, and after that to the client of its latest request. So a backend
//! that carries many players is not counted as one. A new connection is never refused, because it may be an
//! honest player's, or a health check, from the same address as a flood. An old one is dropped instead.

use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::Notify;

use crate::identity::ClientId;

/// The connections that a player, or an address without a token, may keep open.
const SHARE: usize = 128;
/// A connection past its client's share is dropped only after it has been idle for this long. That gives a new
/// one time to show a token.
const GRACE: Duration = Duration::from_secs(2);

/// A connection's place among those of its client. The first in this order is the first to be dropped.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_busy: bool,
    since: Instant,
    number: u64,
}

struct Entry {
    client: ClientId,
    rank: Rank,
    /// How many of its requests are in flight.
    requests: usize,
    /// The deadline of the answer that it is sending.
    send_by: Option<Instant>,
}

#[derive(Default)]
struct Table {
    entries: HashMap<u64, Entry>,
    /// With the signal that drops each.
    by_client: HashMap<ClientId, BTreeMap<Rank, Arc<Notify>>>,
    next_number: u64,
    dropped: u64,
}

impl Table {
    fn insert(&mut self, entry: Entry, signal: Arc<Notify>) {
        self.by_client.entry(entry.client).or_default().insert(entry.rank, signal);
        self.entries.insert(entry.rank.number, entry);
    }

    fn remove(&mut self, number: u64) -> Option<(Entry, Arc<Notify>)> {
        let entry = self.entries.remove(&number)?;
        let of_client = self.by_client.get_mut(&entry.client)?;
        let signal = of_client.remove(&entry.rank)?;
        if of_client.is_empty() {
            self.by_client.remove(&entry.client);
        }
        Some((entry, signal))
    }

    fn drop_connection(&mut self, number: u64) {
        if let Some((_, signal)) = self.remove(number) {
            signal.notify_one();
            self.dropped += 1;
        }
    }
}

pub(crate) struct Connections {
    table: Mutex<Table>,
    limit: usize,
}

impl Connections {
    pub(crate) fn new(limit: usize) -> Self {
        Self { table: Mutex::default(), limit }
    }

    pub(crate) fn limit(&self) -> usize {
        self.limit
    }

    /// Counts a new connection. If there is no room for it, the client with the most connections loses one. A
    /// quarter of the room is the backend's reserve, and does not count in that.
    pub(crate) fn open(self: &Arc<Self>, peer: IpAddr, client: ClientId) -> Connection {
        let mut table = self.table();
        if table.entries.len() >= self.limit {
            let candidates = table.by_client.iter().filter_map(|(client, connections)| {
                let reserve = if *client == ClientId::Backend { self.limit / 4 } else { 0 };
                let count = connections.len().saturating_sub(reserve);
                Some((std::cmp::Reverse(count), *connections.first_key_value()?.0))
            });
            if let Some((_, rank)) = candidates.min() {
                table.drop_connection(rank.number);
            }
        }
        let number = table.next_number;
        table.next_number += 1;
        let rank = Rank { is_busy: false, since: Instant::now(), number };
        let signal = Arc::new(Notify::new());
        table.insert(Entry { client, rank, requests: 0, send_by: None }, Arc::clone(&signal));
        Connection { connections: Arc::clone(self), number, peer, signal }
    }

    /// Drops the idle connections that are past their client's share at the time `now`, and those whose
    /// answers are overdue.
    pub(crate) fn drop_excess(&self, now: Instant) {
        let mut table = self.table();
        let limited = table.by_client.iter().filter(|(client, _)| {
            matches!(client, ClientId::Player(_) | ClientId::Operator(_) | ClientId::Address(_))
        });
        let excess = limited.flat_map(|(_, all)| all.keys().take(all.len().saturating_sub(SHARE)));
        let idle = excess.filter(|rank| !rank.is_busy && now.duration_since(rank.since) >= GRACE);
        let overdue =
            table.entries.values().filter(|entry| entry.send_by.is_some_and(|time| time <= now));
        for number in
            idle.chain(overdue.map(|entry| &entry.rank)).map(|rank| rank.number).collect::<Vec<_>>()
        {
            table.drop_connection(number);
        }
    }

    /// How many are open.
    pub(crate) fn count(&self) -> u64 {
        self.table().entries.len() as u64
    }

    /// How many have been dropped to make room, or for being past a share or a deadline.
    pub(crate) fn dropped(&self) -> u64 {
        self.table().dropped
    }

    fn table(&self) -> MutexGuard<'_, Table> {
        self.table.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One connection. Every request carries it as an extension.
#[derive(Clone)]
pub(crate) struct Connection {
    connections: Arc<Connections>,
    number: u64,
    pub(crate) peer: IpAddr,
    signal: Arc<Notify>,
}

/// Marks a connection as busy, until this is dropped.
pub(crate) struct Busy(Connection);

impl Connection {
    /// Takes note of a request by `client`.
    pub(crate) fn begin_request(&self, client: ClientId) -> Busy {
        self.update(|entry| {
            entry.client = client;
            entry.requests += 1;
            entry.send_by = None;
        });
        Busy(self.clone())
    }

    /// Sets the deadline of the answer that it is about to send.
    pub(crate) fn must_send_by(&self, time: Instant) {
        if let Some(entry) = self.connections.table().entries.get_mut(&self.number) {
            entry.send_by = (entry.requests > 0).then_some(time);
        }
    }

    /// Whether its client has more connections than their share.
    pub(crate) fn is_past_share(&self) -> bool {
        let table = self.connections.table();
        let entry =
            table.entries.get(&self.number).filter(|entry| entry.client != ClientId::Backend);
        entry
            .and_then(|entry| table.by_client.get(&entry.client))
            .is_some_and(|all| all.len() > SHARE)
    }

    /// Completes when the connection has been chosen to be dropped.
    pub(crate) async fn chosen_to_drop(&self) {
        self.signal.notified().await;
    }

    pub(crate) fn close(&self) {
        self.connections.table().remove(self.number);
    }

    fn update(&self, change: impl FnOnce(&mut Entry)) {
        let mut table = self.connections.table();
        let Some((mut entry, signal)) = table.remove(self.number) else { return };
        change(&mut entry);
        entry.send_by = entry.send_by.filter(|_| entry.requests > 0);
        entry.rank.is_busy = entry.requests > 0;
        entry.rank.since = Instant::now();
        table.insert(entry, signal);
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        self.0.update(|entry| entry.requests -= 1);
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use futures_util::FutureExt;
    use reprise_core::Hash;

    use super::*;

    const PEER: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);
    const ADDRESS: ClientId = ClientId::Address(PEER);

    fn player(number: usize) -> ClientId {
        ClientId::Player(Hash::of("test", &number.to_le_bytes()))
    }

    fn open(connections: &Arc<Connections>, count: usize) -> Vec<Connection> {
        (0..count).map(|_| connections.open(PEER, ADDRESS)).collect()
    }

    /// The indices of those that have been dropped since the last call.
    fn dropped(all: &[Connection]) -> Vec<usize> {
        (0..all.len())
            .filter(|&index| all[index].chosen_to_drop().now_or_never().is_some())
            .collect()
    }

    #[test]
    fn the_client_with_most_loses_its_longest_idle_connection() {
        let connections = Arc::new(Connections::new(4));
        let all = open(&connections, 4);
        drop(all[0].begin_request(player(0)));
        let _busy = all[1].begin_request(ADDRESS);
        open(&connections, 1);
        assert_eq!(dropped(&all), [2]);
        assert_eq!((connections.count(), connections.dropped()), (4, 1));
    }

    #[test]
    fn an_answer_that_is_still_being_sent_at_its_deadline_loses_its_connection() {
        let connections = Arc::new(Connections::new(4));
        let all = open(&connections, 2);
        let deadline = Instant::now() + GRACE;
        let [_unsent, sent] = [0, 1].map(|index| all[index].begin_request(player(index)));
        all.iter().for_each(|connection| connection.must_send_by(deadline));
        drop(sent);
        connections.drop_excess(deadline - GRACE / 2);
        assert!(dropped(&all).is_empty());
        connections.drop_excess(deadline);
        assert_eq!(dropped(&all), [0]);
    }

    #[test]
    fn the_backends_reserve_is_dropped_for_nobody() {
        let connections = Arc::new(Connections::new(8));
        let all = open(&connections, 8);
        for (index, connection) in all.iter().enumerate() {
            drop(connection.begin_request(if index < 2 {
                ClientId::Backend
            } else {
                player(index)
            }));
        }
        open(&connections, 1);
        assert_eq!(dropped(&all), [2]);
    }

    #[test]
    fn a_share_is_of_an_address_only_until_tokens_are_shown() {
        let connections = Arc::new(Connections::new(4096));
        let all = open(&connections, 2 * SHARE + 2);
        for (index, connection) in all.iter().enumerate().skip(SHARE + 2) {
            drop(connection.begin_request(player(index)));
        }
        connections.drop_excess(Instant::now() - GRACE);
        assert!(dropped(&all).is_empty());
        connections.drop_excess(Instant::now() + GRACE);
        assert_eq!(dropped(&all), [0, 1]);
    }
}
