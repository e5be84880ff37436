//! Files as people really save them give the same results as clean ones.

use std::io::Read;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::{Workdir, game};

/// With a byte order mark, as PowerShell writes it, and in big-endian UTF-16.
fn saved(text: &str) -> [Vec<u8>; 3] {
    let windows = format!("\u{feff}\r\n{}", text.trim_end().replace('\n', "\r\n\r\n"));
    let powershell = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big_endian = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    [windows.into(), powershell, big_endian]
}

/// A record with its keys reversed, its hashes in upper case, and `1.0` for `1`.
fn respelt(value: &Value) -> Value {
    match value {
        Value::Object(fields) => {
            fields.iter().rev().map(|(key, value)| (key.clone(), respelt(value))).collect()
        }
        Value::Array(items) => items.iter().map(respelt).collect(),
        Value::Number(number) => json!(number.as_f64()),
        Value::String(text)
            if text.len() == 64 && text.bytes().all(|it| it.is_ascii_hexdigit()) =>
        {
            text.to_uppercase().into()
        }
        other => other.clone(),
    }
}

/// JSON lines as they are, respelt and indented, and as one array; each saved in every way.
fn relaid(text: &str) -> impl Iterator<Item = Vec<u8>> {
    let all: Vec<_> = text.lines().map(|it| respelt(&serde_json::from_str(it).unwrap())).collect();
    let indented = all.iter().map(|record| format!("{record:#}\n")).collect();
    [text.to_owned(), indented, format!("{:#}", json!(all))].into_iter().flat_map(|it| saved(&it))
}

fn text(workdir: &Workdir, name: &str) -> String {
    String::from_utf8(workdir.read(name)).unwrap()
}

fn command(workdir: &Workdir, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_reprise"));
    command.current_dir(workdir.path("")).env_remove("REPRISE_JOURNAL").args(arguments);
    command
}

#[test]
fn a_text_log_is_the_same_run_however_it_is_saved() {
    let workdir = Workdir::new();
    workdir.ok("simulate autobattler --out runs");
    let rpl = std::fs::read_dir(workdir.path("runs")).unwrap().next().unwrap().unwrap().path();
    let rpl = std::fs::read(rpl).unwrap();
    for file in relaid(&workdir.pipe("export - --format jsonl", &rpl).text()) {
        workdir.write("my 棋譜/ход 1.jsonl", file);
        let arguments = ["export", "my 棋譜/ход 1.jsonl", "--format", "rpl"];
        let done = command(&workdir, &arguments).output().unwrap();
        assert!(done.stdout == rpl, "{}", String::from_utf8_lossy(&done.stderr));
    }
}

#[test]
fn a_record_is_the_same_run_however_it_is_saved_or_numbered() {
    let workdir = Workdir::new();
    let run = |file: &[u8]| {
        let ran = workdir.pipe("verify - --json --allow-stated", file);
        assert_eq!(ran.exit, 0, "{}", ran.text());
        ran.each("run")
    };
    let clean = "[Red \"紅\"]\n1. 炮二平五 馬8進7\n2. 馬二進三 *\n";
    let wide = clean.replace("1. ", "１．").replace("2. ", "２. ");
    for file in saved(clean).into_iter().chain(saved(&wide)) {
        assert_eq!(run(&file), run(clean.as_bytes()));
    }
    // `１．` in GBK and in Big5, where it also tells two games apart.
    for number in [b"\xa3\xb1\xa3\xae", b"\xa2\xb0\xa1\x44"] {
        let file = [number, &b"h2e2 h9g7\n"[..]].concat().repeat(2);
        assert_eq!(run(&file), run(b"1. h2e2 h9g7\n1. h2e2 h9g7\n"));
    }
}

#[test]
fn a_pawn_is_named_by_its_place_and_its_file() {
    let workdir = Workdir::new();
    let head = |word: &str| {
        let record = format!("[FEN \"3k5/9/6P2/6P2/6P2/9/9/9/9/4K4 w\"]\n1. {word} *");
        workdir.pipe("verify - --json", record.as_bytes()).each("head").remove(0)
    };
    assert!(head("g6f6").is_string());
    assert_eq!(head("二兵三平四"), head("g6f6"));
    assert!(head("2兵三平四").is_null());
}

#[test]
fn a_setup_is_read_as_it_was_saved() {
    let workdir = Workdir::new();
    let play = |setup: &str| {
        let arguments = ["simulate", "autobattler", "--out", "runs", "--json", "--setup", setup];
        let done = command(&workdir, &arguments).output().unwrap();
        (done.status.code(), done.stdout, String::from_utf8(done.stderr).unwrap())
    };
    let clean = play(r#"{"faction":"order","rating":1200}"#);
    let messy = play("\u{feff}{\r\n  \"rating\": 1200.0,\r\n  \"faction\": \"order\"\r\n}\r\n");
    assert_eq!((messy.0, messy.1), (Some(0), clean.1.clone()));
    assert!(play(r#"{"factoin":"order"}"#).2.contains("`factoin`; did you mean `faction`?"));
    assert!(play(r#"{"faction":"ordre"}"#).2.contains("did you mean `order`?"));
    assert!(play("{faction:order}").2.contains("double quotes"));
    for bytes in saved("{\n  \"faction\": \"order\",\n  \"rating\": 1200\n}\n") {
        workdir.write("my setup.json", bytes);
        assert_eq!(play("@my setup.json").1, clean.1);
    }
    assert!(play("my setup.json").2.contains("a file is given as @my setup.json"));
}

#[test]
fn content_has_the_same_hash_however_it_is_saved() {
    let workdir = Workdir::new();
    workdir.ok("rules tactics --out edits");
    let clean = text(&workdir, "edits/units.toml");
    let play = "simulate tactics --out runs --json";
    let expected = workdir.ok(play).each("run");
    let play = format!("{play} --content edits");
    for file in saved(&clean.replace("hp = 20", "hp = 20.0").replace("r = 3,", "r = 3.0,")) {
        workdir.write("edits/units.toml", file);
        assert_eq!(workdir.ok(&play).each("run"), expected);
    }
    let line = clean.lines().position(|line| line == "hp = 20").unwrap() + 1;
    let refusal = |file: Vec<u8>| {
        workdir.write("edits/units.toml", file);
        workdir.run(&play).err
    };
    for (to, cause) in [
        ("hp = 20.5", "whole number"),
        ("hpp = 20", "unknown field `hpp`; did you mean `hp`?"),
        ("colour = 'grey'", "duplicate key"),
    ] {
        let error = refusal(clean.replacen("hp = 20", to, 1).into());
        assert!(error.contains(&format!("line {line}")) && error.contains(cause), "{error}");
    }
    assert!(refusal(clean.replace("\"grey\"", "\"gray\"").into()).contains("did you mean `grey`?"));
    assert!(refusal(b"\n# caf\xe9".into()).contains("line 2: this is not UTF-8"));
    assert!(refusal(vec![b'#'; 2 << 20]).contains("past the limit"));
}

#[test]
fn a_content_pack_is_the_same_game_however_it_is_saved() {
    let workdir = Workdir::new();
    workdir.ok("rules duel --out edits");
    workdir.ok("game pack duel --content edits --name mine --out pack.json");
    let show = "--game pack.json rules mine --json";
    let expected = workdir.ok(show).out;
    let pack = respelt(&serde_json::from_slice(&workdir.read("pack.json")).unwrap());
    for file in saved(&format!("{pack:#}")) {
        workdir.write("pack.json", file);
        assert_eq!(workdir.ok(show).out, expected);
    }
}

#[test]
fn a_golden_file_holds_however_it_is_saved() {
    let workdir = Workdir::new();
    let fixtures = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures");
    let [log, golden, content] =
        ["autobattler-refereed.jsonl", "autobattler-refereed.golden", "autobattler-1.content"].map(
            |name| {
                workdir.write(name, std::fs::read(fixtures.join(name)).unwrap());
                name
            },
        );
    let differences = |name: &str| {
        let cases = workdir.run("fixtures check . --json").lines();
        cases.iter().find(|case| case["name"] == name).unwrap()["differences"].to_string()
    };
    let clean = text(&workdir, golden);
    for file in relaid(&clean) {
        workdir.write(golden, file);
        assert_eq!(differences(log), "[]");
    }
    let record = respelt(&serde_json::from_slice(&workdir.read(content)).unwrap());
    for file in saved(&format!("{record:#}")) {
        workdir.write(content, file);
        assert_eq!(differences(content), "[]");
    }
    workdir.write(golden, clean.replace("verified", "verifed"));
    let said = differences(log);
    assert!(
        said.contains("line 1: verdict: unknown variant `verifed`; did you mean `verified`?"),
        "{said}"
    );
    workdir.write(golden, clean.replace(r#""event":1,"#, r#""evnet":1,"#));
    assert!(
        differences(log).contains("line 3: evnet: unknown field `evnet`; did you mean `event`?")
    );
    workdir.write(golden, clean.replace(r#""event":1,"#, r#""event":1,"event":1,"#));
    assert!(differences(log).contains("line 3: the key `event` is repeated"));
}

#[test]
fn what_systems_and_editors_leave_in_a_folder_is_ignored() {
    let workdir = Workdir::new();
    workdir.ok("simulate xiangqi --out run.rpl");
    workdir.ok("fixtures add run.rpl --name one");
    let clean = ["verify fixtures --json", "fixtures check --json"]
        .map(|it| (it, workdir.ok(it).each("name"), workdir.ok(it).each("run")));
    std::fs::create_dir(workdir.path("fixtures/__MACOSX")).unwrap();
    let of_macos = [".DS_Store", "._one.rpl", "._xiangqi-2.content", "__MACOSX/._one.golden"];
    let of_editors = ["one.rpl~", "one.golden.orig", "one.golden.bak", "#one.golden#"];
    #[cfg(unix)]
    std::os::unix::fs::symlink("ann@host.1", workdir.path("fixtures/.#one.rpl")).unwrap();
    for name in [&of_macos[..], &of_editors, &["Thumbs.db", "Desktop.ini"]].concat() {
        workdir.write(&format!("fixtures/{name}"), b"\0\x05\x16\x07");
    }
    for (line, names, runs) in clean {
        let ran = workdir.ok(line);
        assert_eq!((ran.each("name"), ran.each("run")), (names, runs));
    }
    std::fs::create_dir(workdir.path("new")).unwrap();
    workdir.write("new/.DS_Store", "");
    workdir.ok("import run.rpl --journal new");
    // A fixture that is renamed as a backup is still missed.
    std::fs::remove_file(workdir.path("fixtures/one.rpl")).unwrap();
    let out = String::from_utf8(workdir.run("fixtures check").out).unwrap();
    assert!(out.contains("its log is missing"), "{out}");
}

#[test]
fn a_log_that_is_named_as_a_side_file_is_still_verified() {
    let workdir = Workdir::new();
    for name in ["._ann", ".#bo"] {
        workdir.write(&format!("runs/{name}.jsonl"), crate::game(&[]).replace("0-1", "1-0"));
    }
    assert_eq!(workdir.run("verify runs --json").each("verdict"), ["false_claim", "false_claim"]);
}

#[test]
fn a_path_that_no_shell_has_expanded_makes_no_journal() {
    let workdir = Workdir::new();
    workdir.ok("simulate xiangqi --out run.rpl");
    let ran = workdir.run("import run.rpl --journal=~/runs");
    assert!(ran.err.contains("not expanded") && !workdir.path("~").exists(), "{}", ran.err);
}

#[test]
fn receipts_and_keys_are_read_as_they_were_saved() {
    let workdir = Workdir::new();
    workdir.write("game.jsonl", game(&["h2e2"]));
    let run = workdir.ok("import game.jsonl --json").each("run").remove(0);
    let receipt = workdir.ok(&format!("receipt issue {}", run.as_str().unwrap())).text();
    for (receipt, keys) in
        saved(&receipt).into_iter().zip(saved(&workdir.ok("receipt keys").text()))
    {
        workdir.write("r.jwt", receipt);
        workdir.write("keys.json", keys);
        workdir.ok("receipt check r.jwt --keys keys.json --log game.jsonl");
    }
}

#[test]
fn a_misspelt_word_gets_its_line_and_the_nearest_valid_one() {
    for (from, to, line, meant) in [
        ("reprise", "reprize", 1, "reprise"),
        ("players", "player", 1, "players"),
        ("\"setup\":{}", "\"setup\":{\"fenn\":null}", 1, "fen"),
        ("move", "mvoe", 2, "move"),
        ("\"by\":1", "\"bye\":1", 3, "by"),
        ("\"command\":\"resign\"", "\"comand\":\"resign\"", 3, "command"),
        ("\"resign\"", "\"resing\"", 3, "resign"),
        ("claim", "claims", 4, "claim"),
        ("reason", "reasno", 4, "reason"),
    ] {
        let ran =
            Workdir::new().pipe("verify - --json", game(&["h2e2"]).replace(from, to).as_bytes());
        let message = ran.each("message")[0].as_str().unwrap().to_owned();
        assert!(message.starts_with(&format!("line {line}: ")), "{message}");
        assert!(message.ends_with(&format!("did you mean `{meant}`?")), "{message}");
    }
}

#[test]
fn a_name_that_the_rules_refuse_gets_its_line_and_the_nearest_valid_one() {
    let workdir = Workdir::new();
    let message = |ruleset: &str, edit: &dyn Fn(String) -> String| {
        workdir.ok(&format!("simulate {ruleset} --seed 1 --out {ruleset}"));
        let bare = |line: &str| {
            let mut record: Value = serde_json::from_str(line).unwrap();
            record.as_object_mut().unwrap().retain(|key, _| key != "state" && key != "head");
            format!("\n{record}\n")
        };
        let log = edit(workdir.ok(&format!("export {ruleset}")).text().lines().map(bare).collect());
        let line = log.lines().position(|line| line.contains("qq")).unwrap() + 1;
        let ran = workdir.pipe("verify - --json", log.as_bytes());
        let message = ran.each("message")[0].as_str().unwrap().to_owned();
        assert!(message.starts_with(&format!("line {line}: ")), "{message}");
        assert!(message.contains("; did you mean `"), "{message}");
    };
    let misspell = |key: &'static str| {
        move |log: String| log.replacen(&format!(r#""{key}":""#), &format!(r#""{key}":"qq"#), 1)
    };
    message("duel", &misspell("unit"));
    message("autobattler", &misspell("leader"));
    message("fleet", &misspell("item"));
}

#[test]
fn a_slip_in_content_gets_its_line_and_no_edit_is_passed_over() {
    let workdir = Workdir::new();
    workdir.ok("rules autobattler --out patch");
    let clean = text(&workdir, "patch/order.toml");
    let refusal = |name: &str, text: &str| {
        workdir.write(name, text);
        let ran = workdir.run("simulate autobattler --content patch --out runs");
        assert_eq!(ran.exit, 2, "{ran:?}");
        ran.err
    };
    let line = clean.lines().position(|line| line.contains("\"knight\"")).unwrap() + 1;
    let said = refusal("patch/order.toml", &clean.replacen("\"knight\"", "\"knigt\"", 1));
    assert!(said.contains(&format!("line {line}: ")) && said.contains("mean `knight`?"), "{said}");
    let said = refusal("patch/order.toml", &format!("odd = 1\nodd = 2\n{clean}"));
    assert!(said.contains("line 2") && said.contains("duplicate key in `odd = 2`"), "{said}");
    workdir.write("patch/order.toml", &clean);
    assert!(refusal("patch/order.toml.txt", &clean).contains("did you mean `order.toml`?"));
}

#[test]
fn a_closed_pipe_is_quiet() {
    let workdir = Workdir::new();
    workdir.write("many.jsonl", game(&["h2e2"]).repeat(2000));
    workdir.ok("simulate duel --runs 500");
    assert_quiet(command(&workdir, &["verify", "many.jsonl", "--json"]));
    assert_quiet(command(&workdir, &["journal", "backup", "--out", "-"]));
}

#[track_caller]
fn assert_quiet(mut command: Command) {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let done = child.wait_with_output().unwrap();
    assert_eq!(
        (done.status.code(), String::from_utf8(done.stderr).unwrap()),
        (Some(4), String::new())
    );
}

#[test]
fn no_color_wins_even_where_colour_is_forced() {
    let workdir = Workdir::new();
    let is_coloured = |no_color: &str| {
        let mut help = command(&workdir, &["--help"]);
        help.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color);
        help.output().unwrap().stdout.contains(&0x1b)
    };
    assert_eq!([is_coloured(""), is_coloured("1")], [true, false]);
}
