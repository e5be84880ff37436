//! Seeded faults in a cluster of three brokers and two services, under the traffic of 16 clients. `REPRISE_FAULTS`
//! sets their number, `REPRISE_SEED` their order, and `REPRISE_ONLY` a part of the name of the only ones.

use std::collections::BTreeMap;
use std::fs;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use reprise_core::Seed;
use serde_json::json;

use super::cluster::{Cluster, Link, NODES};
use super::copy::head;
use super::standby::{is_ready, leads};
use super::traffic::{self, Traffic};
use crate::process::{Service, Workdir};
use crate::until;

const CLIENTS: u32 = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Harm {
    Kill,
    Pause,
    CutOff,
    /// It is killed, and comes back with an empty disk.
    Wipe,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Leader(Harm),
    Standby(Harm),
    Broker(Harm),
    /// The leader gets SIGTERM, as in an upgrade.
    Stop,
    /// The leader and a broker are lost together, with their disks.
    Machine,
}

fn every_fault() -> Vec<Fault> {
    let harms = [Harm::Kill, Harm::Pause, Harm::CutOff, Harm::Wipe];
    let each = harms.into_iter().flat_map(|harm| [Fault::Leader(harm), Fault::Broker(harm)]);
    let more =
        [Fault::Standby(Harm::Wipe), Fault::Standby(Harm::CutOff), Fault::Stop, Fault::Machine];
    let only = std::env::var("REPRISE_ONLY").unwrap_or_default();
    each.chain(more).filter(|fault| format!("{fault:?}").contains(&only)).collect()
}

struct Site<'a> {
    cluster: &'a mut Cluster,
    links: &'a [Link; 2],
    services: &'a mut [Service; 2],
    traffic: &'a Traffic,
}

impl Site<'_> {
    /// Waits until everything is sound again, and returns the leader's number.
    fn settle(&mut self) -> usize {
        self.restart_stuck_broker();
        self.cluster.settle("COMMITS");
        // This is answered only once the servers also have a leader among themselves.
        self.cluster.api("INFO", &json!({}));
        until("a leader and a standby", || {
            let leaders = self.services.each_ref().map(leads);
            let is_sound = leaders[0] != leaders[1] && self.services.iter().all(is_ready);
            is_sound.then_some(usize::from(leaders[1]))
        })
    }

    /// A server that is wiped again while it catches up can stay without the stream, until an operator restarts it.
    fn restart_stuck_broker(&mut self) {
        let mut since = Instant::now();
        until("every broker to have the stream", || {
            let lacks = |&node: &usize| self.cluster.stored(node, "COMMITS").is_null();
            let Some(node) = (0..NODES).find(lacks) else { return Some(()) };
            if since.elapsed() > Duration::from_secs(15) {
                print!(" (after a restart of broker {node})");
                self.cluster.kill(node);
                self.cluster.start(node);
                since = Instant::now();
            }
            None
        });
    }

    fn harm_service(&mut self, number: usize, harm: Harm) {
        let service = &mut self.services[number];
        match harm {
            Harm::Pause => service.signal("STOP"),
            Harm::CutOff => self.links[number].cut(),
            Harm::Kill | Harm::Wipe => service.kill(),
        }
        if harm == Harm::Wipe {
            fs::remove_dir_all(service.workdir.path(".reprise")).unwrap();
        }
    }

    fn mend_service(&mut self, number: usize, harm: Harm) {
        let service = &mut self.services[number];
        match harm {
            Harm::Pause => service.signal("CONT"),
            Harm::CutOff => self.links[number].heal(),
            Harm::Kill | Harm::Wipe => service.restart(),
        }
        self.traffic.urls.write().unwrap()[number] = service.url.clone();
    }

    fn harm_broker(&mut self, node: usize, harm: Harm) {
        match harm {
            Harm::Kill => self.cluster.kill(node),
            Harm::Pause => self.cluster.pause(node),
            Harm::CutOff => self.cluster.cut(node),
            Harm::Wipe => self.cluster.wipe(node),
        }
    }

    fn mend_broker(&mut self, node: usize, harm: Harm) {
        match harm {
            Harm::Pause => self.cluster.resume(node),
            Harm::CutOff => self.cluster.heal(node),
            Harm::Kill | Harm::Wipe => self.cluster.start(node),
        }
    }

    /// Lets a fault last until a write that began after it is acknowledged, and returns how long that took.
    fn suffer(&mut self, fault: Fault, node: Option<usize>) -> Duration {
        let leader = self.settle();
        let node = node.unwrap_or_else(|| self.cluster.leader("COMMITS"));
        let (service, broker) = match fault {
            Fault::Leader(harm) => (Some((leader, harm)), None),
            Fault::Standby(harm) => (Some((1 - leader, harm)), None),
            Fault::Broker(harm) => (None, Some(harm)),
            Fault::Stop => (Some((leader, Harm::Kill)), None),
            Fault::Machine => (Some((leader, Harm::Wipe)), Some(Harm::Wipe)),
        };
        let start = Instant::now();
        if fault == Fault::Stop {
            self.services[leader].signal("TERM");
            assert_eq!(self.services[leader].exit_code(), Some(0));
        }
        service.inspect(|&(number, harm)| self.harm_service(number, harm));
        broker.inspect(|&harm| self.harm_broker(node, harm));
        let harmed_at = Instant::now();
        until("a write", || self.traffic.has_written_since(harmed_at).then_some(()));
        let outage = start.elapsed();
        broker.inspect(|&harm| self.mend_broker(node, harm));
        service.inspect(|&(number, harm)| self.mend_service(number, harm));
        outage
    }
}

impl Drop for Site<'_> {
    /// A failure is explained by the ends of the logs.
    fn drop(&mut self) {
        let services = self.services.iter().map(|service| service.workdir.read("service.log"));
        let nodes = (0..NODES).map(|node| self.cluster.workdir.read(&format!("node{node}.log")));
        for log in services.chain(nodes).filter(|_| std::thread::panicking()) {
            let is_routine = |line: &str| line.contains("request\"") || line.contains("Route");
            let lines: Vec<_> = log.lines().filter(|line| !is_routine(line)).collect();
            println!("\n{}", lines[lines.len().saturating_sub(40)..].join("\n"));
        }
        for node in (0..NODES).filter(|_| std::thread::panicking()) {
            println!("node {node} has {}", self.cluster.stored(node, "COMMITS"));
        }
    }
}

/// Ends the traffic also when a fault makes the test fail.
struct Ending<'a>(&'a Traffic);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.0.is_ending.store(true, Ordering::Relaxed);
    }
}

#[test]
#[ignore = "needs nats-server"]
fn every_acknowledged_write_outlives_the_faults_of_any_one_machine() {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let faults = setting("REPRISE_FAULTS", 5);
    let seed = Seed::from_phrase(&setting("REPRISE_SEED", 1).to_string());
    let mut random = seed.stream("faults", 0);

    let mut cluster = Cluster::new();
    let links = [(); 2].map(|()| cluster.link());
    let serve =
        |link: &Link| Service::with(&format!("--nats {} --ignore-flags similar_name", link.urls()));
    let mut services = links.each_ref().map(serve);
    let traffic =
        Traffic::new(services.iter().map(|it| it.url.clone()).collect(), &services[0].token);
    let mut site =
        Site { cluster: &mut cluster, links: &links, services: &mut services, traffic: &traffic };
    let mut outages = BTreeMap::<Fault, Vec<Duration>>::new();
    let models: Vec<_> = std::thread::scope(|scope| {
        let ending = Ending(&traffic);
        let traffic = &traffic;
        let clients = (0..CLIENTS).map(|number| scope.spawn(move || traffic.play(number, seed)));
        let clients: Vec<_> = clients.collect();
        let mut left = Vec::new();
        for number in 1..=faults {
            if left.is_empty() {
                left = every_fault();
            }
            let fault = left.swap_remove(random.below(left.len() as u32) as usize);
            // Half of the harm goes to the broker that leads the stream.
            let node = Some(random.below(2 * NODES as u32) as usize).filter(|&node| node < NODES);
            std::thread::sleep(Duration::from_millis(random.below(500).into()));
            print!("{number}: {fault:?} {node:?}");
            let outage = site.suffer(fault, node);
            println!(" {outage:.1?}");
            outages.entry(fault).or_default().push(outage);
        }
        drop(ending);
        clients.into_iter().map(|client| client.join().unwrap()).collect()
    });

    let leader = site.settle();
    drop(site);
    traffic::assert_holds(&services[leader], &models);
    let health = |service: &Service| service.get("/healthz").ok();
    until("the same head", || (health(&services[0]) == health(&services[1])).then_some(()));
    services[1 - leader].kill();
    services[leader].kill();
    let last = head(&services[leader].workdir);
    let standbys = head(&services[1 - leader].workdir);
    services[leader].workdir.ok(&format!("journal check --expect {}", standbys.as_str().unwrap()));
    // A restore works with a broker down, whichever of them it tries first.
    cluster.kill(random.below(NODES as u32) as usize);
    for _ in 0..NODES {
        let restored = Workdir::new(None);
        restored.ok(&format!("journal restore --nats {}", cluster.urls()));
        restored.ok(&format!("journal check --expect {}", last.as_str().unwrap()));
    }

    println!("{} writes were acknowledged", models.iter().map(|model| model.writes).sum::<u64>());
    for (fault, mut times) in outages {
        times.sort();
        let [median, longest] = [times[times.len() / 2], times[times.len() - 1]];
        println!("{fault:?}: {} times, median {median:.1?}, longest {longest:.1?}", times.len());
    }
}
