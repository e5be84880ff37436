//! Every pairing of Xiangqi's heroes, and every skill, in the bot's games.

use std::collections::BTreeSet;
use std::process::Command;

use reprise::serde_json::json;
use reprise::simulate::Simulation;
use reprise::{Registry, Seed};

const HEROES: [&str; 6] = ["xiangyu", "liubang", "hanxin", "xiaohe", "zhangliang", "fankui"];
const SKILLS: &str = "bei_shui ba_wang geng_yi qin_zheng hong_men dian_bing yong_bing yi_shan yue_xia \
                      cheng_ye bai_ye yun_chou jue_sheng shi_lv wu_jian hu_zhu ci_jue";

fn pairings() -> impl Iterator<Item = [Option<&'static str>; 2]> {
    let sides = || HEROES.map(Some).into_iter().chain([None]);
    sides().flat_map(move |red| sides().map(move |black| [red, black]))
}

#[test]
#[ignore = "takes a minute"]
fn all_49_pairings_pass_the_check() {
    for heroes in pairings() {
        let ran = Command::new(env!("CARGO_BIN_EXE_reprise"))
            .args([
                "check",
                "xiangqi",
                "--runs=2",
                "--setup",
                &json!({"heroes": heroes}).to_string(),
            ])
            .output()
            .unwrap();
        assert!(ran.status.success(), "{heroes:?}: {}", String::from_utf8_lossy(&ran.stdout));
    }
}

#[test]
fn every_skill_fires_in_the_bot_s_games() {
    let registry = Registry::builtin().unwrap();
    let mut kinds = BTreeSet::new();
    let mut simulation = Simulation::new(registry.latest("xiangqi").unwrap(), Seed([1; 32]));
    for (index, heroes) in (0..).zip(pairings().chain(pairings())) {
        simulation.setup.insert("heroes".into(), json!(heroes));
        let log = simulation.play(index).unwrap();
        let counts = simulation.ruleset.count(&log.header, log.events.iter().map(|it| &it.action));
        kinds.extend(counts.unwrap().effects.into_keys().map(|kind| kind.to_string()));
    }
    let missing: Vec<_> = SKILLS.split_whitespace().filter(|it| !kinds.contains(*it)).collect();
    assert_eq!((SKILLS.split_whitespace().count(), missing), (17, Vec::new()));
}
