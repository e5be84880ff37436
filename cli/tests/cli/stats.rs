//! `stats`, against counts taken from the JSON of every effect.

use std::collections::BTreeSet;

use reprise_core::{Registry, Run};
use reprise_verifier::input;
use serde_json::{Value, json};

use crate::{Workdir, game};

fn bump(count: &mut Value, by: impl Into<u64>) {
    *count = (count.as_u64().unwrap_or(0) + by.into()).into();
}

fn expected(workdir: &Workdir, folder: &str) -> Value {
    let registry = Registry::builtin().unwrap();
    let mut all = json!({"rejected": 0});
    for file in std::fs::read_dir(workdir.path(folder)).unwrap() {
        let bytes = std::fs::read(file.unwrap().path()).unwrap();
        let entry = input::split(&bytes[..], &registry).next().unwrap().unwrap();
        let log = entry.read(&registry).unwrap();
        let ruleset = registry.for_header(&log.header).unwrap();
        let mut effects = Vec::new();
        let mut run = Run::start_observed(ruleset, &log.header, &mut effects).unwrap();
        log.events.iter().for_each(|step| run.apply_observed(&step.action, &mut effects).unwrap());
        bump(&mut all["runs"], 1u8);
        bump(&mut all["events"], run.events());

        let mut present = BTreeSet::new();
        for effect in &effects {
            let kind = effect["kind"].as_str().unwrap();
            bump(&mut all["effects"][kind], 1u8);
            bump(&mut all["unit_turns"], kind == "turn");
            let keys = match kind {
                "muster" => &[("faction", "faction"), ("leader", "leader")][..],
                "deploy" => &[("unit", "name")],
                _ => &[],
            };
            for &(group, key) in keys {
                let side = effect["side"].as_u64().unwrap();
                let is_player = side < log.header.players.len() as u64;
                present
                    .extend(effect[key].as_str().filter(|_| is_player).map(|it| (side, group, it)));
            }
            if kind == "battle_end" {
                bump(&mut all["battles"], 1u8);
                bump(&mut all["round_limit"], effect["rounds"] == 100);
                for (side, group, name) in std::mem::take(&mut present) {
                    let record = &mut all["win_rates"][&ruleset.identity().name][group][name];
                    bump(&mut record["battles"], 1u8);
                    bump(&mut record["wins"], effect["winner"] == side);
                    bump(&mut record["draws"], effect["winner"].is_null());
                }
            }
        }
    }
    all
}

#[test]
fn the_counts_are_those_of_the_effects_whatever_the_jobs() {
    let workdir = Workdir::new();
    for ruleset in ["autobattler", "duel", "xiangqi"] {
        workdir.ok(&format!("simulate {ruleset} --runs 6 --seed 3 --out runs"));
    }
    let ran = workdir.ok("stats runs --json --jobs 1");
    assert_eq!(ran.out, workdir.ok("stats runs --json --jobs 3").out);
    let mut stats = ran.lines().remove(0);
    let outcomes = stats.as_object_mut().unwrap().remove("outcomes").unwrap();
    assert_eq!(stats, expected(&workdir, "runs"));

    let mut endings = Value::Null;
    let verdicts = workdir.ok("verify runs --json").each("outcome");
    for status in verdicts.iter().filter_map(|outcome| outcome["status"].as_str()) {
        bump(&mut endings[status], 1u8);
    }
    assert_eq!(outcomes["autobattler"], endings);
}

#[test]
fn a_log_that_fails_is_named_and_not_counted() {
    let workdir = Workdir::new();
    workdir.write("logs/good.jsonl", game(&["h2e2"]));
    workdir.write("logs/bad.jsonl", game(&["a0a9"]));
    let ran = workdir.run("stats logs --json");
    assert_eq!((ran.exit, workdir.run("verify logs").exit), (1, 1));
    assert!(ran.err.contains("bad.jsonl") && !ran.err.contains("good.jsonl"), "{}", ran.err);
    let mut alone = workdir.ok("stats logs/good.jsonl --json").lines().remove(0);
    assert_eq!((&alone["runs"], &alone["events"]), (&json!(1), &json!(2)));
    alone["rejected"] = 1.into();
    assert_eq!(ran.lines(), [alone]);
}

#[test]
fn the_tables_give_percentages_of_the_journal() {
    let workdir = Workdir::new();
    workdir.ok(r#"simulate autobattler --runs 3 --setup {"faction":"order"}"#);
    let stats = workdir.ok("stats --all --json").lines().remove(0);
    let [battles, wins, draws] = ["battles", "wins", "draws"]
        .map(|key| stats["win_rates"]["autobattler"]["faction"]["order"][key].as_f64().unwrap());
    let row =
        format!("order {battles} {:.1}% {:.1}%", 100.0 * wins / battles, 100.0 * draws / battles);
    let text = workdir.ok("stats --all").text().split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(text.starts_with("runs 3 ") && text.contains(&row), "{text}");
}

#[test]
fn three_hundred_bot_runs_show_every_mechanic() {
    let workdir = Workdir::new();
    workdir.ok("simulate autobattler --runs 300");
    let stats = &workdir.ok("stats --all --json").lines()[0];
    let kinds = "retreat crumble rally opportunity_attack flank riposte sight_blocked charge phalanx \
                 aura out_of_ammo overwatch intercept contagion_spread shred spell";
    for kind in kinds.split_whitespace() {
        assert!(stats["effects"][kind].as_u64() > Some(0), "{kind}");
    }
    let rates = &stats["win_rates"]["autobattler"];
    let count = |group: &str| rates[group].as_object().unwrap().len();
    assert_eq!((count("faction"), count("leader")), (6, 18));
    assert!(count("unit") > 6 * 12, "custom decks bring units that no starter deck has");
}
