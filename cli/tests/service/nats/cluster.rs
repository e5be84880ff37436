//! A cluster of three `nats-server`s on loopback, and the faults that can befall it. The nodes are numbered 0 to 2.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};

use super::broker::Process;
use super::proxy::{Proxy, Switch, Target};
use super::wire::Wire;
use crate::client::Client;
use crate::process::Workdir;
use crate::until;

pub(super) const NODES: usize = 3;

pub(super) struct Cluster {
    nodes: [Node; NODES],
    /// Every route between two nodes goes through one of these.
    proxies: Vec<Proxy>,
    pub(super) workdir: Workdir,
}

#[derive(Default)]
struct Node {
    process: Option<Process>,
    /// The port for clients, which stays the same after a restart.
    port: Option<u16>,
    /// Where it describes its own store.
    monitor: Option<SocketAddr>,
    for_clients: Target,
    for_routes: Target,
    cut: Switch,
    is_paused: bool,
}

impl Node {
    fn is_healthy(&self) -> bool {
        self.process.is_some() && !self.is_paused && !self.cut.is_on()
    }
}

/// One client's own way to the three nodes.
pub(super) struct Link {
    proxies: Vec<Proxy>,
    cut: Switch,
}

impl Link {
    /// The value for `--nats`.
    pub(super) fn urls(&self) -> String {
        urls(self.proxies.iter().map(|proxy| proxy.address.to_string()))
    }

    /// Holds back everything in both directions, and closes no connection.
    pub(super) fn cut(&self) {
        self.cut.set(true);
    }

    /// Delivers what was held back.
    pub(super) fn heal(&self) {
        self.cut.set(false);
    }
}

fn urls(addresses: impl Iterator<Item = String>) -> String {
    addresses.map(|address| format!("nats://{address}")).collect::<Vec<_>>().join(",")
}

impl Cluster {
    pub(super) fn new() -> Self {
        Self::with(Workdir::new(None), "")
    }

    /// Starts the nodes with these extra lines of configuration, and waits until they can hold three replicas.
    pub(super) fn with(workdir: Workdir, config: &str) -> Self {
        let mut cluster = Self { nodes: Default::default(), proxies: Vec::new(), workdir };
        // Nodes tell each other of an address for routes. This one leads nowhere, so no route bypasses its proxy.
        let dead_end = Proxy::new(&Target::default(), &[]);
        for (number, node) in cluster.nodes.iter().enumerate() {
            let route = |other: &Node| Proxy::new(&other.for_routes, &[&node.cut, &other.cut]);
            let proxies = cluster.nodes.each_ref().map(route);
            let routes = proxies.each_ref().map(|proxy| format!("nats://{}", proxy.address));
            let settings = json!({
                "name": "test",
                "listen": "127.0.0.1:-1",
                "advertise": dead_end.address.to_string(),
                "no_advertise": true,
                "routes": routes,
            });
            let text = format!("server_name: node{number}\ncluster: {settings:#}\n{config}");
            cluster.workdir.write(&format!("node{number}.conf"), text);
            cluster.proxies.extend(proxies);
        }
        cluster.proxies.push(dead_end);
        (0..NODES).for_each(|node| cluster.start(node));
        let probe = json!({"name": "PROBE", "num_replicas": NODES, "storage": "memory"});
        until("the cluster to form", || cluster.try_api("STREAM.CREATE.PROBE", &probe));
        cluster.api("STREAM.DELETE.PROBE", &json!({}));
        cluster
    }

    /// The value for `--nats`, with all three nodes.
    pub(super) fn urls(&self) -> String {
        urls((0..NODES).map(|node| self.address(node)))
    }

    pub(super) fn address(&self, node: usize) -> String {
        format!("127.0.0.1:{}", self.nodes[node].port.unwrap())
    }

    /// Three more URLs, which can be cut without affecting any other client.
    pub(super) fn link(&self) -> Link {
        let cut = Switch::default();
        let proxies = self.nodes.iter().map(|node| Proxy::new(&node.for_clients, &[&cut]));
        Link { proxies: proxies.collect(), cut }
    }

    /// The version of `nats-server`.
    pub(super) fn version(&self) -> [u32; 3] {
        let log = self.workdir.read("node0.log");
        let (_, rest) = log.split_once("Version:").unwrap();
        let mut numbers = rest.trim_start().split(|letter: char| !letter.is_ascii_digit());
        [(); 3].map(|()| numbers.next().unwrap().parse().unwrap())
    }

    fn healthy_node(&self) -> usize {
        self.nodes.iter().position(Node::is_healthy).expect("a node is healthy")
    }

    /// A connection to a node that runs, and is neither paused nor cut off.
    pub(super) fn wire(&self) -> Wire {
        Wire::new(&self.address(self.healthy_node()))
    }

    /// Starts a node that is down, with the same port and store. It may not have caught up when this returns.
    pub(super) fn start(&mut self, number: usize) {
        let node = &mut self.nodes[number];
        assert!(node.process.is_none(), "node {number} is running");
        let port = node.port.map_or(-1, i32::from);
        let options =
            format!("-c node{number}.conf -js -m -1 -a 127.0.0.1 -sd store{number} -p {port}");
        let log = format!("node{number}.log");
        let mut command = Command::new("nats-server");
        command.args(options.split(' ')).current_dir(self.workdir.path(""));
        command.stderr(File::create(self.workdir.path(&log)).unwrap());
        let process =
            node.process.insert(Process(command.spawn().expect("nats-server is on the PATH")));
        let ((for_clients, for_routes), monitor) = until("NATS to start", || {
            let log = self.workdir.read(&log);
            assert!(process.0.try_wait().unwrap().is_none(), "{log}");
            let address = |words: &str| -> Option<SocketAddr> {
                let (_, rest) = log.split_once(&format!("{words} on "))?;
                rest.split_once('\n')?.0.parse().ok()
            };
            address("client connections")
                .zip(address("route connections"))
                .zip(address("http monitor"))
        });
        node.port = Some(for_clients.port());
        node.monitor = Some(monitor);
        *node.for_clients.lock().unwrap() = Some(for_clients);
        *node.for_routes.lock().unwrap() = Some(for_routes);
    }

    /// Kills a node with SIGKILL, if it runs.
    pub(super) fn kill(&mut self, node: usize) {
        let node = &mut self.nodes[node];
        *node.for_clients.lock().unwrap() = None;
        *node.for_routes.lock().unwrap() = None;
        node.process = None;
        node.is_paused = false;
    }

    /// Kills a node, and deletes its store.
    pub(super) fn wipe(&mut self, node: usize) {
        self.kill(node);
        fs::remove_dir_all(self.workdir.path(&format!("store{node}"))).unwrap();
    }

    /// Stops a node with SIGSTOP. The system still takes connections for it.
    pub(super) fn pause(&mut self, node: usize) {
        self.signal(node, "STOP");
        self.nodes[node].is_paused = true;
    }

    pub(super) fn resume(&mut self, node: usize) {
        self.signal(node, "CONT");
        self.nodes[node].is_paused = false;
    }

    fn signal(&self, node: usize, name: &str) {
        let Process(child) = self.nodes[node].process.as_ref().expect("the node is running");
        let line = format!("kill -{name} {}", child.id());
        assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
    }

    /// Silently cuts a node off from the other two. Its clients still reach it.
    pub(super) fn cut(&self, node: usize) {
        self.nodes[node].cut.set(true);
    }

    pub(super) fn heal(&self, node: usize) {
        self.nodes[node].cut.set(false);
    }

    /// A call of JetStream's API on a healthy node. It gives nothing after an error, or a second's silence.
    pub(super) fn try_api(&self, route: &str, body: &Value) -> Option<Value> {
        let mut stream = TcpStream::connect(self.address(self.healthy_node())).ok()?;
        stream.set_read_timeout(Some(Duration::from_secs(1))).ok()?;
        let inbox = format!("answers.{}", stream.local_addr().ok()?.port());
        let body = body.to_string();
        let request = format!(
            "CONNECT {{\"verbose\":false}}\r\nSUB {inbox} 1\r\nPUB $JS.API.{route} {inbox} {}\r\n{body}\r\n",
            body.len()
        );
        stream.write_all(request.as_bytes()).ok()?;
        let lines = BufReader::new(stream).lines().map_while(Result::ok);
        let json = lines.skip_while(|line| !line.starts_with("MSG ")).nth(1)?;
        serde_json::from_str(&json).ok().filter(|answer: &Value| answer.get("error").is_none())
    }

    /// Repeats a call of JetStream's API until it succeeds.
    #[track_caller]
    pub(super) fn api(&self, route: &str, body: &Value) -> Value {
        until(route, || self.try_api(route, body))
    }

    /// Waits until a healthy node leads a stream, such as `LOGS`, and returns its number.
    #[track_caller]
    pub(super) fn leader(&self, stream: &str) -> usize {
        until("a leader", || self.leader_if(stream, |_| true))
    }

    /// Waits until a stream has three replicas that have all caught up.
    #[track_caller]
    pub(super) fn settle(&self, stream: &str) {
        // A leader that has been cut off still calls them current, so it must also have heard from them lately.
        let are_current = |followers: &[Value]| {
            followers
                .iter()
                .filter(|it| it["current"] == true && it["active"].as_u64() < Some(2_000_000_000))
                .count()
                == NODES - 1
        };
        until("the replicas to catch up", || self.leader_if(stream, are_current));
        // A replica is called current as soon as it has begun to copy the messages that it lacks.
        let ends = || (0..NODES).map(|node| self.stored(node, stream)["last_seq"].as_u64());
        let last = ends().max().flatten();
        until("the replicas to hold every message", || ends().all(|end| end >= last).then_some(()));
    }

    /// The state of a stream in one node's own store, or null.
    pub(super) fn stored(&self, node: usize, stream: &str) -> Value {
        let node = &self.nodes[node];
        let Some(address) = node.monitor.filter(|_| node.is_healthy()) else { return Value::Null };
        let monitor = Client::new(&format!("http://{address}"), "");
        let report = monitor.get("/jsz?accounts=true&streams=true").json();
        let streams = report["account_details"].as_array().into_iter().flatten();
        let mut streams =
            streams.filter_map(|account| account["stream_detail"].as_array()).flatten();
        let found = streams.find(|it| it["name"] == format!("REPRISE_{stream}"));
        found.map_or(Value::Null, |it| it["state"].clone())
    }

    fn leader_if(&self, stream: &str, are_fit: impl Fn(&[Value]) -> bool) -> Option<usize> {
        let info = self.try_api(&format!("STREAM.INFO.REPRISE_{stream}"), &json!({}))?;
        let followers = info["cluster"]["replicas"].as_array().map_or(&[][..], Vec::as_slice);
        let leader: usize =
            info["cluster"]["leader"].as_str()?.strip_prefix("node")?.parse().ok()?;
        (self.nodes[leader].is_healthy() && are_fit(followers)).then_some(leader)
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_node_that_is_cut_off_loses_the_lead_and_catches_up_when_healed() {
    let cluster = Cluster::new();
    let config = json!({"name": "REPRISE_LOGS", "subjects": ["logs"], "num_replicas": NODES});
    cluster.api("STREAM.CREATE.REPRISE_LOGS", &config);
    cluster.settle("LOGS");
    let old = cluster.leader("LOGS");
    cluster.cut(old);
    assert_ne!(cluster.leader("LOGS"), old);
    cluster.wire().store("logs", b"", b"a log");
    cluster.heal(old);
    cluster.settle("LOGS");
    let mut wire = Wire::new(&cluster.address(old));
    until("the log to be seen from that node", || (wire.count("LOGS") == 1).then_some(()));
}
