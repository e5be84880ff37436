//! Looking into a run: `state`, `log --effects`, `diff`, `trace` and `explain`.

use serde_json::{Value, json};

use crate::{Workdir, game};

/// A folder with `duel.jsonl`, in which an archer meets a knight in event 6.
fn duel(archer_x: u8) -> Workdir {
    let header = json!({
        "reprise": 1, "ruleset": "duel", "rules_version": 1, "seed": "ab".repeat(32), "players": ["ann", "bob"],
    });
    let mut lines = vec![header];
    for (by, unit, x) in [(0, "archer", archer_x), (1, "knight", 4)] {
        let place = json!({"place": {"unit": unit, "x": x, "y": 1}});
        let commands = [json!({"buy": {"unit": unit}}), place, json!("lock")];
        lines.extend(commands.map(|command| json!({"by": by, "command": command})));
    }
    let workdir = Workdir::new();
    workdir.write("duel.jsonl", lines.iter().map(|line| format!("{line}\n")).collect::<String>());
    workdir
}

fn paths(fields: &Value) -> Vec<&str> {
    fields.as_array().unwrap().iter().map(|field| field["path"].as_str().unwrap()).collect()
}

#[test]
fn a_state_inside_a_battle_is_that_of_its_effect() {
    let workdir = duel(3);
    let hits = workdir.ok("log duel.jsonl --kind hit --unit knight --json").lines();
    // The archer's 18 against the knight's 8 armour and 120 HP.
    assert_eq!(hits[0]["text"], "archer#0 hits knight#16 for 10, to 110 HP: base 18, armour 8");
    let event = &hits[0]["event"];
    let effect = hits[0]["effect"].as_u64().unwrap();
    let state = |effect| {
        workdir.ok(&format!("state duel.jsonl --at {event}.{effect} --json")).lines().remove(0)
    };
    assert_eq!(
        [effect - 1, effect].map(|it| state(it)["state"]["units"][1]["hp"].clone()),
        [120, 110]
    );
    assert_eq!(
        (&state(effect)["happened"], &state(effect)["hash"]),
        (&hits[0]["happened"], &Value::Null)
    );

    let moved =
        workdir.run(&format!("diff duel.jsonl --at 6.{} --at 6.{effect} --json", effect - 1));
    assert!(moved.exit == 1 && paths(&moved.lines()[0]["fields"]).contains(&"units[1].hp"));
    insta::assert_snapshot!(workdir.ok("state duel.jsonl --at 6.5").text());
    for (at, cause) in
        [("6.9999", "there is no effect 6.9999"), ("6.0", "from 1"), ("7.1", "no event 7")]
    {
        let ran = workdir.run(&format!("state duel.jsonl --at {at}"));
        assert!(ran.exit == 2 && ran.err.contains(cause), "{ran:?}");
    }
}

#[test]
fn a_player_is_shown_only_what_they_may_see() {
    let workdir = duel(3);
    let shows_archer = |options: &str| {
        workdir.ok(&format!("state duel.jsonl {options}")).text().contains("archer")
    };
    assert!(shows_archer("--at 3") && shows_archer("--at 3 --as ann"));
    assert!(!shows_archer("--at 3 --as bob"));
    assert!(shows_archer("--at 6 --as bob") && shows_archer("--at 6.5 --as bob"));
}

#[test]
fn effects_are_filtered_by_event_unit_and_kind() {
    let workdir = Workdir::new();
    workdir.write("a.jsonl", game(&["h2h9", "i9h9", "b2e2"]));
    let kinds = |filter: &str| workdir.ok(&format!("log a.jsonl --json {filter}")).each("kind");
    assert_eq!(kinds("--effects"), ["move", "capture", "move", "capture", "move", "end"]);
    assert_eq!(kinds("--effects --event 2-3"), ["move", "capture", "move"]);
    assert_eq!(kinds("--unit cannon"), ["move", "capture", "move"]);
    assert_eq!(kinds("--kind capture,end --event 2-4"), ["capture", "end"]);
    assert!(workdir.ok("log a.jsonl --kind captrue").err.contains("did you mean `capture`?"));
    // If the game gives no frame for an effect, the state at the event's end is shown.
    assert_eq!(
        workdir.ok("state a.jsonl --at 1.2 --json").each("hash"),
        workdir.ok("state a.jsonl --at 1 --json").each("hash")
    );
}

#[test]
fn two_logs_differ_at_an_event_and_in_fields() {
    let workdir = Workdir::new();
    workdir.write("a.jsonl", game(&["h2e2", "h9g7"]));
    workdir.write("b.jsonl", game(&["h2e2", "h9i7"]));
    workdir.ok("export a.jsonl --out a.rpl");
    assert_eq!(workdir.ok("diff a.jsonl a.rpl").text(), "no difference\n");
    let ran = workdir.run("diff a.rpl b.jsonl --json");
    let diff = &ran.lines()[0];
    assert_eq!(
        (ran.exit, &diff["event"], paths(&diff["record"])),
        (1, &json!(2), vec!["command.move"])
    );
    assert_eq!(paths(&diff["fields"])[0], "fen");

    let full = workdir.ok("export a.jsonl").text();
    let hash = &full.lines().nth(2).unwrap().rsplit('"').nth(1).unwrap();
    workdir.write("c.jsonl", full.replace(hash, &"0".repeat(64)));
    let diff = &workdir.run("diff a.rpl c.jsonl --json").lines()[0];
    assert_eq!((&diff["event"], paths(&diff["record"])), (&json!(2), vec!["state"]));
    assert!(diff["notes"][0].as_str().unwrap().starts_with("right: the recorded state is not"));

    workdir.write("d.jsonl", game(&["h2e2", "h9g7"]).replace("0-1", "1-0").replace("red", "eve"));
    let diff = &workdir.run("diff a.jsonl d.jsonl --json").lines()[0];
    assert_eq!(
        (paths(&diff["header"]), paths(&diff["seal"])),
        (vec!["players[0]"], vec!["claim.result"])
    );
    assert_eq!(workdir.run("diff a.jsonl").exit, 2);
}

#[test]
fn two_traces_part_at_their_first_different_draw_effect_or_state() {
    let workdir = duel(3);
    workdir.ok("trace duel.jsonl --out ours");
    let trace = workdir.ok("trace duel.jsonl").text();
    let against = |theirs: String| {
        workdir.write("theirs", theirs);
        workdir.run("diff ours theirs --json")
    };
    let other_machine =
        against(trace.replacen(std::env::consts::OS, "plan9", 1).replace('\n', "\r\n"));
    assert_eq!(
        (other_machine.exit, paths(&other_machine.lines()[0]["header"])),
        (0, vec!["build.os"])
    );

    let utf16 = "\u{feff}".encode_utf16().chain(trace.encode_utf16()).flat_map(u16::to_le_bytes);
    workdir.write("redirected", utf16.collect::<Vec<_>>());
    assert_eq!(workdir.ok("diff ours redirected --json").each("same"), [true]);

    for (from, to, what, field) in [
        (r#""name":"dodge","bound":100"#, r#""name":"dodge","bound":99"#, "draw", "draw.bound"),
        (r#""power":18"#, r#""power":19"#, "effect", "happened.power"),
        (r#""units[1].shred":1"#, r#""units[1].shred":2"#, "effect", "changes.units[1].shred"),
        (r#""digest":""#, r#""digest":"0"#, "state", "state.digest"),
    ] {
        let ran = against(trace.replacen(from, to, 1));
        let first = &ran.lines()[0]["first"];
        assert_eq!(
            (ran.exit, &first["event"], &first["what"]),
            (1, &json!(6), &json!(what)),
            "{from}"
        );
        assert_eq!(paths(&first["fields"]), [field]);
    }

    let cut = against(trace[..trace.trim_end().rfind('\n').unwrap()].to_owned());
    assert!(cut.exit == 3 && cut.err.contains("theirs: line") && cut.err.contains("cut short"));
    let newer = against(trace.replacen(r#""reprise_trace":1"#, r#""reprise_trace":2"#, 1));
    assert!(newer.exit == 3 && newer.err.contains("format 2"));
    assert_eq!(workdir.run("diff ours duel.jsonl").exit, 2);
}

#[test]
fn a_trace_or_a_log_is_compared_from_a_pipe() {
    let workdir = duel(3);
    workdir.ok("trace duel.jsonl --out ours");
    let trace = String::from_utf8(workdir.read("ours")).unwrap();
    let theirs = trace.replacen(r#""power":18"#, r#""power":19"#, 1);
    for pipe in ["-", "/dev/stdin"] {
        let ran = workdir.pipe(&format!("diff ours {pipe} --json"), theirs.as_bytes());
        assert_eq!(paths(&ran.lines()[0]["first"]["fields"]), ["happened.power"], "{pipe}");
        let log = workdir.read("duel.jsonl");
        assert_eq!(
            workdir.pipe(&format!("diff {pipe} duel.jsonl --json"), &log).each("same"),
            [true]
        );
        assert_eq!(workdir.pipe(&format!("diff {pipe} --at 0 --at 1"), &log).exit, 1);
        let twice = workdir.pipe(&format!("diff {pipe} {pipe}"), &log);
        assert!(twice.exit == 2 && twice.err.contains("only once"), "{twice:?}");
    }
}

#[test]
fn a_trace_ends_at_a_refusal() {
    let ran = duel(99).ok("trace duel.jsonl");
    assert_eq!(ran.each("end").pop().unwrap(), "outside_zone");
    assert!(ran.err.contains("the trace ends at event 2"));
}

#[test]
fn an_illegal_command_is_explained_and_cut_to_its_prefix() {
    let workdir = Workdir::new();
    workdir.write("bad.jsonl", game(&["h2e2", "b9d8", "a0a1", "a9a8"]));
    let ran = workdir.run("explain bad.jsonl --out short.rpl");
    assert_eq!(ran.exit, 1);
    insta::assert_snapshot!(ran.text());
    workdir.run("explain bad.jsonl --out short.jsonl");
    let short = workdir.run("verify short.rpl short.jsonl --json");
    assert_eq!(short.each("verdict"), ["illegal_command"; 2]);
    assert_eq!([short.each("at"), short.each("events")], [[2, 2], [2, 2]]);
    assert_eq!(workdir.run("explain bad.jsonl --out bad.jsonl").exit, 2);
}

#[test]
fn every_verdict_has_an_explanation() {
    let workdir = Workdir::new();
    let honest = game(&["h2e2"]);
    let diverged =
        honest.replacen(r#""by":0"#, &format!(r#""by":0,"state":"{}""#, "0".repeat(64)), 1);
    let explained = |log: &str| {
        let ran = workdir.pipe("explain - --json", log.as_bytes());
        (ran.exit, ran.lines().remove(0))
    };
    let (exit, found) = explained(&diverged);
    assert_eq!((exit, &found["before"]["at"], paths(&found["changes"])[0]), (1, &json!(0), "fen"));
    let (exit, found) = explained(&honest.replace("1-0", "0-1"));
    assert_eq!(
        (exit, &found["fields"], &found["before"]["at"]),
        (1, &json!(["result"]), &json!(2))
    );
    assert_eq!([&honest, "junk"].map(|log| explained(log).0), [0, 3]);
}
