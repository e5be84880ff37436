//! PGN files, read as logs.

use std::collections::BTreeSet;

use serde_json::json;

use crate::{Workdir, game};

/// Imports a PGN file, exports it in every form, and gives its verdicts.
fn round_trip(pgn: &[u8]) -> Vec<serde_json::Value> {
    let workdir = Workdir::new();
    workdir.write("games.pgn", pgn);
    let direct = workdir.ok("verify games.pgn --json --allow-stated");
    workdir.ok("import games.pgn");
    for format in ["rpl", "jsonl", "pgn"] {
        workdir.ok(&format!("export --all --format {format} --out exported"));
        let exported = workdir.ok("verify exported --json --allow-stated");
        for key in ["run", "head", "verdict", "outcome", "labels"] {
            assert_eq!(exported.each(key), direct.each(key));
        }
    }
    assert_eq!(workdir.ok("state games.pgn --index 1 --at 1 --json").each("at"), [1]);
    direct.each("verdict")
}

/// Red's chariots mate in one.
const MATE: &str = "[FEN \"4k4/R8/9/9/9/9/9/9/8R/3K5 w\"]\n\n1. i1i9";

#[test]
fn a_record_is_stated_unless_the_board_ends_it() {
    let pgn = format!("[Red \"Ann\"]\n\n1. h2e2 h9g7 1-0\n\n{MATE} 1-0\n");
    assert_eq!(round_trip(pgn.as_bytes()), ["stated", "verified"]);
}

#[test]
fn a_bad_record_has_its_own_verdict() {
    let pgn = format!("{MATE} 0-1\n\n{MATE} e9e8 *\n\n1. h2e2 oops *\n\n1. h2e2 *\n");
    let ran = Workdir::new().pipe("verify - --json", pgn.as_bytes());
    assert_eq!(ran.each("verdict"), ["false_claim", "illegal_command", "malformed", "stated"]);
    assert_eq!(ran.each("message")[1], "line 7: Black's move 1, `e9e8`: the run has ended");
}

#[test]
fn an_exported_record_is_the_same_run() {
    let games = [
        "1. 炮二平五 馬８進７ 2. H2+3 0-1",
        &format!("{MATE} *"),
        &format!("{MATE} 1-0"),
        "1. 1/2-1/2",
        "[红方 \"a \\\"b\\\"] \\\\\"]\n[FEN \"3k5/9/9/9/9/9/9/9/9/4K4 b\"]\n1. Kd8 Ke1 2. Kd9",
        "[Event \"unplayed\"]",
    ];
    assert_eq!(round_trip(games.join("\n\n").as_bytes()).len(), games.len());
}

#[test]
fn a_played_game_is_exported_with_its_players_and_result() {
    let workdir = Workdir::new();
    workdir.write("game.jsonl", game(&["h2e2", "h9g7", "h0g2"]));
    workdir.ok("export game.jsonl --out game.PGN");
    let run = workdir.ok("verify game.jsonl --json").each("run").remove(0);
    let expected = format!(
        "[Game \"Chinese Chess\"]\n[Red \"red\"]\n[Black \"black\"]\n[Result \"1-0\"]\n\
         [Format \"ICCS\"]\n[Run {run}]\n\n1. H2-E2 H9-G7\n2. H0-G2 1-0\n\n"
    );
    assert_eq!(String::from_utf8(workdir.read("game.PGN")).unwrap(), expected);

    workdir.ok(r#"simulate xiangqi --runs 8 --seed 1 --setup {"heroes":[null,null]} --out runs"#);
    workdir.ok("export runs --out runs.pgn");
    let results = |logs| -> Vec<_> {
        let outcomes = workdir.ok(&format!("verify {logs} --json --allow-stated")).each("outcome");
        outcomes.iter().map(|outcome| outcome["result"].as_str().unwrap().to_owned()).collect()
    };
    assert_eq!(results("runs.pgn"), results("runs"));
}

#[test]
fn what_pgn_cannot_hold_is_refused() {
    let workdir = Workdir::new();
    let refused = |logs: &str, exit, words: &str| {
        let ran = workdir.run(&format!("export {logs} --out out.pgn"));
        assert!(ran.exit == exit && ran.err.contains(words), "{ran:?}");
        assert!(!workdir.path("out.pgn").exists());
    };
    workdir.ok("simulate duel --runs 1 --seed 1 --out duel");
    refused("duel", 3, "the ruleset `duel` has none");
    workdir.write("false.jsonl", game(&["h2e2"]).replace("1-0", "0-1"));
    refused("false.jsonl", 1, "false_claim");
    let labelled = game(&[]).replace(r#""setup":{}"#, r#""setup":{},"labels":{"a b":"c"}"#);
    workdir.write("label.jsonl", labelled);
    refused("label.jsonl", 3, "\"a b\" cannot be a tag");
}

#[test]
#[ignore = "needs the records in REPRISE_XIANGQI_DATA"]
fn real_games_survive_joining_import_and_export() {
    let data = std::path::PathBuf::from(std::env::var_os("REPRISE_XIANGQI_DATA").unwrap());
    let workdir = Workdir::new();
    let mut joined = Vec::new();
    for line in std::fs::read_to_string(data.join("sources.tsv")).unwrap().lines().skip(1) {
        let file = line.split('\t').next().unwrap();
        let bytes = std::fs::read(data.join("games").join(file)).unwrap();
        joined.extend(&bytes);
        joined.push(b'\n');
        workdir.write(&format!("games/{file}"), bytes);
    }
    let runs = |ran: &crate::Ran| -> BTreeSet<String> {
        let passed = |line: &serde_json::Value| line["code"].is_null();
        let lines = ran.lines().into_iter().filter(passed);
        lines.map(|line| format!("{} {}", line["run"], line["head"])).collect()
    };
    let imported = workdir.run("import games --json");
    let codes = imported.each("code");
    assert_eq!(codes.len(), 287);
    let faults: Vec<_> = codes.iter().filter_map(|code| code.as_str()).collect();
    assert_eq!(faults, ["king_count", "king_count", "run_ended"]);
    assert_eq!(runs(&workdir.pipe("verify - --json", &joined)), runs(&imported));
    workdir.ok("export --all --out all.pgn");
    assert_eq!(runs(&workdir.ok("verify all.pgn --json --allow-stated")), runs(&imported));
    assert_eq!(workdir.ok("state games/ccpd/000.pgn --at 9 --json").each("at"), [9]);
    println!("Checked against real records: import and export");
}

#[test]
fn a_guessed_encoding_is_noted_once_a_file_and_can_be_named() {
    let workdir = Workdir::new();
    // 王天一 in GBK.
    let record = b"[Red \"\xcd\xf5\xcc\xec\xd2\xbb\"]\n1. h2e2 *\n\n";
    workdir.write("games/gbk.pgn", record.repeat(3));
    workdir.write("games/log.jsonl", game(&["h2e2"]).replace("\"red\"", "\"紅\""));
    let players =
        json!([["王天一", "black"], ["王天一", "black"], ["王天一", "black"], ["紅", "black"]]);
    let notes =
        |ran: &crate::Ran| ran.err.lines().filter(|line| line.contains("--encoding")).count();

    let guessed = workdir.run("verify games --json");
    assert_eq!((json!(guessed.each("players")), notes(&guessed)), (players.clone(), 1));
    assert!(guessed.err.contains("gbk.pgn") && guessed.err.contains("GBK"), "{}", guessed.err);
    let named = workdir.run("verify games --json --encoding gbk");
    assert_eq!((json!(named.each("players")), notes(&named)), (players, 0));
    assert_eq!(notes(&workdir.run("state games/gbk.pgn")), 1);
    workdir.write("clean.pgn", "[Red \"王天一\"]\n1. h2e2 *");
    workdir.write("one.pgn", record);
    assert_eq!(notes(&workdir.run("verify clean.pgn")), 0);
    assert_eq!(notes(&workdir.ok("diff one.pgn one.pgn --encoding gbk")), 0);

    assert_eq!(
        workdir.run("verify one.pgn --json --encoding utf-8").each("code"),
        ["bad_encoding"]
    );
    assert!(
        workdir.run("verify one.pgn --encoding klingon").err.contains("no encoding has that name")
    );
}

#[test]
fn a_named_encoding_outranks_utf8_and_yields_to_a_byte_order_mark() {
    let workdir = Workdir::new();
    let red = |encoding: &str, file: &[u8]| {
        let ran = workdir.pipe(&format!("verify - --json --encoding {encoding}"), file);
        ran.each("players")[0][0].clone()
    };
    // 小平 in GBK is valid UTF-8 too.
    assert_eq!(red("gbk", b"[Red \"\xd0\xa1\xc6\xbd\"] h2e2"), "小平");
    let record = "[Red \"小平\"] h2e2";
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    assert_eq!(red("big5", format!("\u{feff}{record}").as_bytes()), "小平");
    assert_eq!(red("big5", &wide(&format!("\u{feff}{record}"))), "小平");
    assert_eq!(red("utf-16le", &wide(record)), "小平");
}

#[test]
fn a_format_that_is_not_read_is_named_with_what_to_do() {
    let workdir = Workdir::new();
    for (file, format, advice) in [
        (&b"XQ\x12\0\0\0"[..], "XQF", "save it as PGN"),
        (b"CCBridge Record\0\0", "CBR", "save it as PGN"),
        (b"CCBridgeLibrary\0\0", "CBL", "save it as PGN"),
        (
            b"A fine game:\n[DhtmlXQ]\n[DhtmlXQ_movelist]7747[/DhtmlXQ_movelist]",
            "DhtmlXQ",
            "as PGN",
        ),
        (b"\x1f\x8b\x08\0\0\0", "gzip", "gunzip"),
        (b"h\x002\0e\x002\0", "UTF-16", "--encoding utf-16le"),
    ] {
        for line in ["verify - --json", "verify - --json --encoding gbk"] {
            let ran = workdir.pipe(line, file);
            assert_eq!(ran.each("verdict"), ["malformed"]);
            let message = ran.each("message")[0].to_string();
            assert!(message.contains(format) && message.contains(advice), "{message}");
        }
    }
}

#[test]
fn a_search_of_a_folder_finds_wxf_files() {
    let workdir = Workdir::new();
    workdir.write("games/a.WXF", "FORMAT  WXF\nRED kim ; 1200 ;;\nSTART{\n 1. C2.5 h8+7 }END\n");
    assert_eq!(workdir.run("verify games --json").each("players"), [json!(["kim", "black"])]);
}
