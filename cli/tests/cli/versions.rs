//! Older rules versions, and the bots' difficulties.

use crate::Workdir;

#[test]
fn a_command_takes_the_newest_version_unless_it_names_another() {
    let workdir = Workdir::new();
    workdir.ok("simulate fleet --out new");
    workdir.ok("simulate fleet@1 --out old");
    assert_eq!(workdir.ok("verify new old --json").each("rules_version"), [2, 1]);
    assert_eq!(workdir.ok("rules fleet@1 --json").each("rules_version"), [1]);
    for (named, cause) in [("fleet@9", "1, 2"), ("fleet@one", "a version is a number")] {
        let ran = workdir.run(&format!("simulate {named}"));
        assert!(ran.exit == 2 && ran.err.contains(cause), "{ran:?}");
    }
}

#[test]
fn impact_plays_old_logs_under_a_new_version_or_under_edits_of_their_own() {
    let workdir = Workdir::new();
    workdir.ok(r#"simulate autobattler@1 --runs 4 --out runs --setup {"faction":"order"}"#);
    assert!(workdir.ok("impact runs --to autobattler@1").text().contains("0 of 4 runs changed"));
    let ran = workdir.run("impact runs --to autobattler");
    assert!(ran.exit == 1 && ran.text().contains("4 of 4 runs changed"), "{ran:?}");

    workdir.ok("rules autobattler --out newest");
    let ran = workdir.run("impact runs --content newest");
    assert!(ran.exit == 2 && ran.err.contains("rules RULESET@VERSION --out"), "{ran:?}");

    workdir.ok("rules autobattler@1 --out patch");
    let file = "patch/autobattler@1/order.toml";
    let text = String::from_utf8(workdir.read(file)).unwrap();
    workdir.write(file, text.replace("bonus = { hp = 10,", "bonus = { hp = 60,"));
    let ran = workdir.run("impact runs --content patch");
    assert!(ran.exit == 1 && ran.text().contains("faction.bonus.hp: 10 -> 60"), "{ran:?}");
    workdir.ok("game pack autobattler@1 --content patch --name old-battler --out pack.json");
    workdir.ok("simulate old-battler --game pack.json --out packed");
}

#[test]
fn each_seat_has_the_bot_that_it_is_given() {
    let workdir = Workdir::new();
    for (difficulties, winner) in [("hard,easy", 0), ("easy,hard", 1)] {
        let ran = workdir.ok(&format!(
            "simulate tactics --difficulty {difficulties} --out {difficulties} --json"
        ));
        assert_eq!(ran.each("outcome")[0]["winner"], winner);
    }
    for (given, cause) in [("easy,easy,easy", "has 2 seats"), ("herd", "`hard`")] {
        let ran = workdir.run(&format!("simulate tactics --difficulty {given}"));
        assert!(ran.exit == 2 && ran.err.contains(cause), "{ran:?}");
    }
}

#[test]
fn a_resumed_game_keeps_its_difficulty() {
    let commands = |difficulty: &str, sittings: &[&str]| {
        let workdir = Workdir::new();
        let mut line = format!("play tactics --seed 1 --difficulty {difficulty}");
        for typed in sittings {
            assert_eq!(workdir.pipe(&line, typed.as_bytes()).exit, 0);
            line = "play --resume".to_owned();
        }
        let run = workdir.ok("list --json").each("run").remove(0);
        workdir.ok(&format!("export {}", run.as_str().unwrap())).each("command")
    };
    let whole = commands("easy", &["1\n1\n1\n1\n"]);
    assert_eq!(commands("easy", &["1\n", "1\n1\n1\n"]), whole);
    assert_ne!(commands("normal", &["1\n1\n1\n1\n"]), whole);
}
