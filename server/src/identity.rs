//! Reads a request's token, and decides whose share the request counts against.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::num::NonZeroUsize;
use std::str::FromStr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::http::{HeaderMap, StatusCode, header};
use ipnet::IpNet;
use lru::LruCache;
use reprise_core::Hash;
use reprise_service::{Caller, Role, Service};

use crate::problem::{Problem, Result};

/// For how many tokens the player is remembered.
const KNOWN_TOKENS: NonZeroUsize = NonZeroUsize::new(1 << 14).unwrap();

/// A request's token.
pub(crate) fn token(headers: &HeaderMap) -> Result<&str> {
    let header = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    match header.and_then(|header| header.split_once(' ')) {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => Ok(token.trim()),
        _ => {
            let detail = "give `Authorization: Bearer TOKEN`";
            Err(Problem::new(StatusCode::UNAUTHORIZED, "no_token", detail))
        }
    }
}

/// Whoever has a share of the service.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ClientId {
    /// Every key with the role `admin` or `backend`.
    Backend,
    /// A hash of the id of a moderator's or a viewer's key. It has what one player has.
    Operator(Hash),
    /// A hash of the player's name. Tokens never expire, so a player with a share for each would have many.
    Player(Hash),
    /// Whoever has no valid token.
    Address(IpAddr),
    /// A trusted proxy, on a connection that has carried no request yet.
    Proxy,
}

impl ClientId {
    /// One subscriber has a whole /64 of IPv6 addresses, so those count as one.
    fn address(address: IpAddr) -> Self {
        Self::Address(match address {
            IpAddr::V4(_) => address,
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        })
    }

    fn player(name: &str) -> Self {
        Self::Player(Hash::of("player", name.as_bytes()))
    }

    /// Whose a new connection is.
    pub(crate) fn of_peer(peer: IpAddr, proxies: &[Network]) -> Self {
        if is_among(peer, proxies) { Self::Proxy } else { Self::address(peer) }
    }

    /// Whose a request without a valid token is. Each proxy appends its own client to `X-Forwarded-For`, so the
    /// header is read from its end, and only as far as trusted proxies have written it.
    pub(crate) fn of_anonymous(peer: IpAddr, headers: &HeaderMap, proxies: &[Network]) -> Self {
        let lines = headers.get_all("x-forwarded-for").into_iter().rev();
        let mut hops = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
        let mut client = peer;
        while is_among(client, proxies)
            && let Some(earlier) = hops.next().and_then(parse_hop)
        {
            client = earlier;
        }
        Self::address(client)
    }
}

/// Some proxies add the port.
fn parse_hop(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    let address = hop.parse().or_else(|_| hop.parse().map(|socket: SocketAddr| socket.ip()));
    Some(IpAddr::to_canonical(&address.ok()?))
}

fn is_among(address: IpAddr, networks: &[Network]) -> bool {
    networks.iter().any(|Network(network)| network.contains(&address))
}

/// An address such as `10.0.0.7`, or a range such as `10.0.0.0/8`.
#[derive(Debug, Clone, Copy)]
pub struct Network(IpNet);

impl FromStr for Network {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let text = text.trim();
        let network = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
        network
            .map(Self)
            .map_err(|_| "expected an address or a range, such as 127.0.0.1 or 10.0.0.0/8")
    }
}

/// The players of the tokens that were seen last. A token names only its run and seat.
pub(crate) struct Identities(Mutex<LruCache<(Hash, u8), ClientId>>);

impl Default for Identities {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(KNOWN_TOKENS)))
    }
}

impl Identities {
    /// Whose a request with a valid token is.
    pub(crate) async fn of_caller(&self, caller: &Caller, service: &Arc<Service>) -> ClientId {
        let token = match *caller {
            Caller::Key(ref key) => {
                return match key.role {
                    Role::Admin | Role::Backend => ClientId::Backend,
                    Role::Moderator | Role::Viewer => {
                        ClientId::Operator(Hash::of("key", key.id.as_bytes()))
                    }
                };
            }
            Caller::Pass(ref pass) => return ClientId::player(pass.player()),
            Caller::Player { run, seat } => (run, seat),
        };
        if let Some(&client) = self.known().get(&token) {
            return client;
        }
        let (run, seat) = token;
        let service = Arc::clone(service);
        let name = tokio::task::spawn_blocking(move || service.share_holder(run, seat).ok()?);
        let name = name.await.ok().flatten();
        // If a restore has lost the run, its tokens share what one player would have.
        let client = name.as_deref().map_or(ClientId::Player(run), ClientId::player);
        self.known().put(token, client);
        client
    }

    fn known(&self) -> MutexGuard<'_, LruCache<(Hash, u8), ClientId>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[test]
fn only_what_trusted_proxies_have_written_is_believed() {
    let proxies = ["127.0.0.1", "10.0.0.0/8"].map(|network| network.parse().unwrap());
    for (peer, lines, client) in [
        ("192.0.2.1", &["192.0.2.9"][..], "192.0.2.1"),
        ("127.0.0.1", &[], "127.0.0.1"),
        ("127.0.0.1", &["192.0.2.9, 192.0.2.1"], "192.0.2.1"),
        ("127.0.0.1", &["192.0.2.9", "192.0.2.1:5000,10.1.2.3"], "192.0.2.1"),
        ("127.0.0.1", &["192.0.2.9, unknown"], "127.0.0.1"),
        ("127.0.0.1", &["::ffff:192.0.2.1"], "192.0.2.1"),
        ("2001:db8:0:1:2:3:4:5", &[], "2001:db8:0:1::"),
    ] {
        let named = |line: &&str| ("x-forwarded-for".parse().unwrap(), line.parse().unwrap());
        let headers = lines.iter().map(named).collect();
        let found = ClientId::of_anonymous(peer.parse().unwrap(), &headers, &proxies);
        assert_eq!(found, ClientId::Address(client.parse().unwrap()), "{lines:?}");
    }
}
