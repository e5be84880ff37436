//! `reprise play`, with a person's lines on its standard input.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::Workdir;

impl Workdir {
    /// What `reprise play` prints for this input.
    #[track_caller]
    fn play(&self, options: &str, typed: &str) -> String {
        let ran = self.pipe(&format!("play {options}"), typed.as_bytes());
        assert_eq!(ran.exit, 0, "play {options}: {}{}", ran.text(), ran.err);
        ran.text()
    }

    fn runs(&self) -> Vec<String> {
        let runs = self.ok("list --json").each("run");
        runs.iter().map(|run| run.as_str().unwrap().to_owned()).collect()
    }

    /// The commands of the newest run.
    fn commands(&self) -> Vec<Value> {
        self.ok(&format!("log {} --json", self.runs().pop().unwrap())).each("command")
    }
}

/// A running `reprise play`, which waits for its next line.
struct Session(Child, BufReader<ChildStdout>);

impl Session {
    fn new(workdir: &Workdir, options: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_reprise"));
        command.current_dir(workdir.path("")).env_remove("REPRISE_JOURNAL");
        command.arg("play").args(options.split(' '));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let out = BufReader::new(child.stdout.take().unwrap());
        Self(child, out)
    }

    fn enter(&mut self, line: &str) {
        writeln!(self.0.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    #[track_caller]
    fn until(&mut self, start: &str) {
        let mut lines = (&mut self.1).lines();
        assert!(lines.any(|line| line.unwrap().starts_with(start)), "no line begins `{start}`");
    }
}

#[test]
fn every_ruleset_is_played_to_its_end_and_verifies() {
    let workdir = Workdir::new();
    let rulesets = workdir.ok("rules --json").each("ruleset");
    for ruleset in &rulesets {
        let options = format!("{} --seed 1", ruleset.as_str().unwrap());
        let shown = workdir.play(&options, &"bot\n".repeat(5000));
        assert!(shown.contains("\nVerdict: verified"), "{ruleset}: {shown}");
    }
    let verdicts = workdir.ok("verify --all --json");
    assert!(rulesets.len() >= 5);
    assert_eq!(verdicts.each("ruleset"), rulesets);
    assert!(verdicts.each("assurance").iter().all(|it| it == "replayed"));
    assert!(workdir.ok("list --json").each("verdict").iter().all(|it| it == "verified"));
    workdir.ok("journal check");
}

#[test]
fn a_choice_is_given_by_number_in_words_or_as_json() {
    let workdir = Workdir::new();
    let shown = workdir.play("xiangqi", "");
    let words: Vec<_> = shown.split_whitespace().collect();
    let number = words.windows(3).find(|it| it[1..] == ["move", "h2e2"]).unwrap()[0];
    let number = number.trim_end_matches(')');
    for line in [number, "move h2e2", "H2E2", r#"{"move":"h2e2"}"#] {
        workdir.play("xiangqi", line);
        let commands = workdir.commands();
        assert_eq!((&commands[0], commands.len()), (&json!({"move": "h2e2"}), 2), "{line}");
    }
}

#[test]
fn q_quits_and_plays_nothing() {
    let workdir = Workdir::new();
    assert!(workdir.play("xiangqi", "q\nresign\n").contains("Saved."));
    assert_eq!(workdir.commands(), [] as [Value; 0]);
}

#[test]
fn a_line_that_is_refused_or_no_command_records_nothing() {
    let workdir = Workdir::new();
    for (line, answer) in [
        ("move a0a9", "Refused: "),
        (r#"{"move":"e3e5"}"#, "Refused: "),
        ("0", "Not understood: the choices go from 1 to "),
        ("99999999999999999999999", "Not understood: the choices go from 1 to "),
        (r#"{"move":"#, "Not understood: "),
        ("rezign", "did you mean `resign`?"),
        ("move h2 e2", "; try `move a0a1`"),
        ("res", "resign\n> "),
        ("hint", "The bot would play `move "),
        ("help", "  hint "),
        ("quit\nh2e2", "Saved. "),
    ] {
        let shown = workdir.play("xiangqi", line);
        assert!(shown.split_once("\n> ").unwrap().1.contains(answer), "{line}: {shown}");
    }
    assert!(workdir.ok("list --json").each("events").iter().all(|events| events == 0));
}

#[test]
fn a_resumed_run_goes_as_it_would_have_gone() {
    let workdir = Workdir::new();
    workdir.play("xiangqi --seed 7 --as 1 --player ann", "bot\nbot\nbot\nresign\n");
    let whole = workdir.commands();

    let shown = workdir.play("xiangqi --seed 7 --as 1 --player ann", "bot\n");
    let run = workdir.runs().pop().unwrap();
    assert!(shown.ends_with(&format!("reprise play xiangqi --resume {run:.12}\n")), "{shown}");
    assert_eq!(workdir.run(&format!("verify {run} --json")).each("verdict"), ["incomplete"]);
    workdir.play("--resume", "bot\nquit\n");
    assert!(workdir.play(&format!("--resume {run:.12}"), "bot\nresign\n").contains("You lose."));
    assert_eq!(workdir.commands(), whole);
    assert_eq!(
        workdir.ok(&format!("verify {run} --json")).each("players"),
        [json!(["bot", "ann"])]
    );
}

#[test]
fn a_kill_loses_no_command_that_was_shown() {
    let workdir = Workdir::new();
    let mut session = Session::new(&workdir, "xiangqi");
    session.enter("h2e2");
    session.until("player: move h2e2");
    session.0.kill().unwrap();
    session.0.wait().unwrap();
    assert_eq!(workdir.commands()[0], json!({"move": "h2e2"}));
    workdir.play("--resume", "resign\n");
    assert_eq!(workdir.ok("verify --all --json").each("events"), [3]);
}

#[test]
fn a_run_that_another_session_has_played_on_is_not_forked() {
    let workdir = Workdir::new();
    let mut first = Session::new(&workdir, "xiangqi");
    first.until("Type a choice");
    workdir.play("--resume", "h2e2\n");
    first.enter("b2e2");
    let done = first.0.wait_with_output().unwrap();
    assert_eq!(done.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&done.stderr).contains("played on elsewhere"));
    let commands = workdir.commands();
    assert_eq!((&commands[0], commands.len()), (&json!({"move": "h2e2"}), 2));
}

#[test]
fn the_bots_secret_team_is_not_shown() {
    let workdir = Workdir::new();
    let shown = workdir.play("duel --seed 3", "board\ndetails\nmore\n");
    assert!(workdir.commands().len() > 2, "the bot has placed nothing");
    // Another seed gives the bot another team. That team is hidden, so the person's screen must not change.
    let team = workdir.commands();
    let setup = workdir.run("verify --all --json").each("setup").remove(0);
    let other = workdir.play(&format!("duel --seed 4 --setup {setup}"), "board\ndetails\nmore\n");
    assert_ne!(workdir.commands(), team);
    let screen = |text: &str| {
        text[text.find("Type a choice").unwrap()..text.find("Saved.").unwrap()].to_owned()
    };
    assert_eq!(screen(&shown), screen(&other));
}

#[test]
fn wrong_options_name_the_cause_and_open_no_run() {
    let workdir = Workdir::new();
    workdir.write("game.jsonl", crate::game(&["h2e2"]));
    workdir.ok("import game.jsonl");
    let ended = format!("--resume {}", workdir.runs()[0]);
    for (options, cause) in [
        ("xianqi", "did you mean `xiangqi`?"),
        ("xiangqi --as 2", "has 2 seats"),
        (r#"autobattler --setup {"faction":"nobody"}"#, "nobody"),
        ("xiangqi --json", "takes no --json"),
        ("--resume", "there is no run to resume"),
        (&*ended, "has ended"),
    ] {
        let ran = workdir.run(&format!("play {options}"));
        assert!(ran.exit == 2 && ran.err.contains(cause), "{options}: {}", ran.err);
    }
    assert_eq!(workdir.runs().len(), 1);
}
