//! 64 clients play while the service is killed again and again. `REPRISE_SOAK_SECONDS` sets for how long.

use std::collections::BTreeMap;
use std::sync::RwLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use reprise_core::log::{Log, chain};
use reprise_core::{Actor, Part, Seed, Stream};
use serde_json::{Value, json};

use crate::client::Client;
use crate::offline::{self, Offline};
use crate::opened_run::request;
use crate::process::Service;
use crate::{each, joined, list, text, until};

const CLIENTS: u32 = 64;

/// What the clients share.
#[derive(Default)]
struct Storm {
    /// None while the service is down.
    backend: RwLock<Option<Client>>,
    is_over: AtomicBool,
    answered: AtomicUsize,
    repeated: AtomicUsize,
}

/// A run as its client knows it.
struct Played {
    run: String,
    /// Each command that was acknowledged, with its seat.
    commands: Vec<Value>,
    /// Each head that was acknowledged, with its number of events.
    heads: Vec<(Value, Value)>,
}

impl Storm {
    fn backend(&self) -> Client {
        until("the service", || self.backend.read().unwrap().clone())
    }

    /// Repeats a request until it is answered, as a client must. It may not be refused.
    fn call(&self, dress: impl Fn(Client) -> Client, path: &str, body: Option<String>) -> Value {
        let answer = until(path, || {
            let answer = dress(self.backend()).attempt(path, body.as_ref().map(String::as_bytes));
            let answer = answer.ok().filter(|it| it.status != 503);
            if answer.is_some() { &self.answered } else { &self.repeated }.fetch_add(1, Relaxed);
            answer
        });
        answer.ok()
    }

    /// The autobattler's players are shared among clients, so their runs end in any order. A pair
    /// plays one game at a time, so the logs give the ratings at which each was opened.
    fn client(&self, number: u32) -> Vec<Played> {
        let mut random = Seed::from_phrase("soak").stream("client", number);
        let [solo, first, second] =
            [format!("solo{}", number % 16), format!("a{number}"), format!("b{number}")];
        let mut played = Vec::new();
        while played.is_empty() || !self.is_over.load(Relaxed) {
            let (wish, quit) = match (number as usize + played.len()) % 4 {
                0 => (request("autobattler", "ticketed", &[&solo]), None),
                1 => (request("autobattler", "refereed", &[&solo]), Some("abandon")),
                2 => (request("duel", "refereed", &[&first, &second]), Some("resign")),
                _ => (request("xiangqi", "refereed", &[&first, &second]), Some("resign")),
            };
            let keyed =
                |it: Client| it.header("idempotency-key", format!("{number}-{}", played.len()));
            let opened = self.call(keyed, "/v1/runs", Some(wish.to_string()));
            played.push(match quit {
                None => self.ticket(&opened, &mut random),
                Some(quit) => self.live(&opened, quit, &mut random),
            });
        }
        played
    }

    fn ticket(&self, opened: &Value, random: &mut Stream) -> Played {
        let log = Offline::new(&opened["header"]).fight(random.below(13)).end();
        let token = text(&opened["tokens"][0]);
        let commands = commands(&offline::read(&log));
        let mut answer = self.call(|it| it.bearing(token), "/v1/submissions", Some(log));
        assert_eq!(answer["assurance"], "ticketed", "{answer}");
        let heads = vec![(answer["events"].take(), answer["head"].take())];
        Played { run: text(&opened["run"]).to_owned(), commands, heads }
    }

    fn live(&self, opened: &Value, quit: &str, random: &mut Stream) -> Played {
        let run = text(&opened["run"]).to_owned();
        let most = random.below(60) as usize;
        let mut played = Played { run: run.clone(), commands: Vec::new(), heads: Vec::new() };
        let mut turn = opened["turns"][0].clone();
        while let Some(seat) = list(&turn["waiting_for"]).first() {
            let next = if played.commands.len() < most && !self.is_over.load(Relaxed) {
                self.call(|it| it, &format!("/v1/runs/{run}/bot"), None)
            } else {
                json!({"head": turn["head"], "by": seat, "command": quit})
            };
            assert_eq!(next["head"], turn["head"], "run {run} has left its acknowledged head");
            let token = text(&opened["tokens"][next["by"].as_u64().unwrap() as usize]);
            let path = format!("/v1/runs/{run}/events");
            turn = self.call(|it| it.bearing(token), &path, Some(next.to_string()));
            played.commands.push(json!([next["by"], next["command"]]));
            played.heads.push((turn["at"].clone(), turn["head"].clone()));
        }
        played
    }

    /// Reads the feed through every break, up to the run of the player `last`.
    fn reader(&self) -> Vec<Value> {
        let mut seen: Vec<Value> = Vec::new();
        loop {
            let resume = || self.backend().after(&seen).follow("").ok();
            for event in until("the feed", resume) {
                if event["players"][0] == "last" {
                    return seen;
                }
                seen.push(event);
            }
        }
    }
}

/// Lets the clients end, even if the test has failed.
struct Calm<'a>(&'a Storm);

impl Drop for Calm<'_> {
    fn drop(&mut self) {
        self.0.is_over.store(true, Relaxed);
    }
}

/// The players' commands in a log, each with its seat.
fn commands(log: &Log) -> Vec<Value> {
    let given = |event: &reprise_core::log::Event| match &event.action {
        reprise_core::log::Action::Command { by: Actor::Player(seat), command } => Some(json!([
            seat,
            offline::rules(&log.header).to_json(Part::Command, command).unwrap()
        ])),
        _ => None,
    };
    log.events.iter().filter_map(given).collect()
}

/// Points and runs by player, ruleset and custody, from logs in the order opened.
fn rebuild(logs: &[&[Value]]) -> BTreeMap<[String; 3], [i64; 2]> {
    let mut ladders = BTreeMap::<_, [i64; 2]>::new();
    for log in logs {
        let header = &log[0];
        let claim = &log[log.len() - 1]["claim"];
        let key =
            |player| [player, &header["ruleset"], &header["custody"]].map(|it| text(it).into());
        let keys: Vec<_> = list(&header["players"]).iter().map(key).collect();
        let changes = claim["rating_change"].as_i64().map_or_else(
            || {
                let rating =
                    |seat: usize| (1000 + ladders.get(&keys[seat]).map_or(0, |it| it[0])).max(0);
                let result = match (claim["winner"].as_u64(), claim["result"].as_str()) {
                    (Some(0), _) | (_, Some("1-0")) => 16,
                    (Some(1), _) | (_, Some("0-1")) => -16,
                    _ => 0,
                };
                let change = result + ((rating(1) - rating(0)) / 25).clamp(-15, 15);
                // From a pair's fourth game on, each counts two thirds of the one before.
                let rematches =
                    (ladders.get(&keys[0]).map_or(0, |it| it[1]) - 2).clamp(0, 30) as u32;
                let change = change * 2_i64.pow(rematches) / 3_i64.pow(rematches);
                vec![change, -change]
            },
            |change| vec![change],
        );
        for (key, change) in keys.into_iter().zip(changes) {
            let [points, runs] = ladders.entry(key).or_default();
            *points += change;
            *runs += 1;
        }
    }
    ladders
}

#[test]
fn nothing_acknowledged_is_lost_or_doubled_across_kills() {
    let seconds = std::env::var("REPRISE_SOAK_SECONDS").map_or(3, |it| it.parse().unwrap());
    let kills = (seconds / 2).max(4);
    let mut service = Service::with("--open-tickets 64 --log-level warn");
    let storm = &Storm::default();
    let announce = |backend: Option<&Client>| *storm.backend.write().unwrap() = backend.cloned();
    announce(Some(&service));

    let (played, feed) = std::thread::scope(|scope| {
        let calm = Calm(storm);
        let reader = scope.spawn(|| storm.reader());
        let clients: Vec<_> =
            (0..CLIENTS).map(|it| scope.spawn(move || storm.client(it))).collect();
        for killed in 0..=kills {
            let enough = storm.answered.load(Relaxed) + 2 * CLIENTS as usize;
            std::thread::sleep(Duration::from_secs(seconds.into()) / (kills + 1));
            until("progress", || (storm.answered.load(Relaxed) >= enough).then_some(()));
            if killed < kills {
                announce(None);
                service.restart();
                announce(Some(&service));
            }
        }
        drop(calm);
        let played: Vec<_> = clients.into_iter().map(|it| it.join()).collect();
        service.referee("duel", &["last", "word"]).give(0, json!("resign")).ok();
        (played.into_iter().flat_map(Result::unwrap).collect::<Vec<_>>(), reader.join().unwrap())
    });
    assert_eq!(service.workdir.read("service.log"), "");

    // The journal is read with no service, after one more kill.
    service.kill();
    service.workdir.ok("journal check");
    let verdicts = service.workdir.ok("verify --all --require ticketed --json").lines();
    let exported = service.workdir.ok("export --all --format jsonl").lines();
    let logs: Vec<_> = exported.split_inclusive(|line| line.get("claim").is_some()).collect();
    assert_eq!((verdicts.len(), logs.len()), (played.len() + 1, played.len() + 1));
    let stored = logs.iter().map(|log| offline::read(&joined(log)));
    let stored: BTreeMap<_, _> = stored.map(|log| (log.header.id().to_string(), log)).collect();
    for Played { run, commands: acknowledged, heads } in &played {
        let log = &stored[run];
        assert_eq!(commands(log), *acknowledged, "{run}");
        for (at, head) in heads {
            let events = &log.events[..at.as_u64().unwrap() as usize];
            assert_eq!(json!(chain::extend(log.header.id(), events)), *head, "{run} at {at}");
        }
    }

    service.restart();
    let ladders = rebuild(&logs);
    for ([player, ruleset, custody], [points, runs]) in &ladders {
        let [rating, finished, abandoned, open] = service.standing(player, ruleset, custody);
        assert_eq!(
            [rating, finished + abandoned, open],
            [(1000 + points).max(0), *runs, 0],
            "{player}"
        );
    }

    assert_eq!(each(&feed, "place"), (1..=feed.len()).collect::<Value>());
    assert_eq!(feed, service.feed()[..feed.len()]);
    let runs = feed.iter().filter(|it| it["kind"] == "run");
    let mut fed: Vec<_> = runs.map(|it| text(&it["run"])).collect();
    let mut ended: Vec<_> = played.iter().map(|it| &*it.run).collect();
    fed.sort_unstable();
    ended.sort_unstable();
    assert_eq!(fed, ended);

    let repeated = storm.repeated.load(Relaxed);
    assert!(repeated > 0, "no kill met a request");
    let is_met = |line: &&Value| line["command"]["assign"]["opponent"].is_object();
    println!(
        "{seconds} s, {kills} kills: {} answers, {repeated} requests repeated, {} runs, {} commands, \
         {} snapshots met, {} ladders",
        storm.answered.load(Relaxed),
        played.len(),
        played.iter().map(|it| it.commands.len()).sum::<usize>(),
        exported.iter().filter(is_met).count(),
        ladders.len(),
    );
}
