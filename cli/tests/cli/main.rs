//! The binary, as its users run it.

mod annotations;
mod check;
mod completions;
mod debugging;
mod edits;
mod escapes;
mod files;
mod init;
mod journal;
mod links;
mod messy;
mod play;
mod receipts;
mod records;
mod secrets;
mod similar;
mod stated;
mod stats;
mod versions;
mod view;
mod walkthrough;

use std::path::PathBuf;

use serde_json::Value;

/// An empty folder to run commands in.
struct Workdir(tempfile::TempDir);

#[derive(Debug)]
struct Ran {
    exit: i32,
    out: Vec<u8>,
    err: String,
}

impl Workdir {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn command(&self, line: &str) -> assert_cmd::Command {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_reprise"));
        command.current_dir(self.0.path()).args(line.split(' '));
        command.env_remove("REPRISE_JOURNAL").env_remove("GITHUB_ACTIONS");
        command
    }

    /// Runs a command line whose arguments hold no spaces.
    fn run(&self, line: &str) -> Ran {
        self.pipe(line, b"")
    }

    fn pipe(&self, line: &str, input: &[u8]) -> Ran {
        let done = self.command(line).write_stdin(input).output().unwrap();
        let err = String::from_utf8(done.stderr).unwrap();
        Ran { exit: done.status.code().unwrap(), out: done.stdout, err }
    }

    #[track_caller]
    fn ok(&self, line: &str) -> Ran {
        let ran = self.run(line);
        assert_eq!(ran.exit, 0, "{line}: {}{}", ran.text(), ran.err);
        ran
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }
}

impl Ran {
    fn text(&self) -> String {
        String::from_utf8_lossy(&self.out).into_owned()
    }

    fn lines(&self) -> Vec<Value> {
        self.text().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// One field of every JSON line.
    fn each(&self, key: &str) -> Vec<Value> {
        self.lines().iter().map(|line| line[key].clone()).collect()
    }
}

/// A text log without hashes, in which the side to move resigns after these moves.
fn game(moves: &[&str]) -> String {
    let seed = "ab".repeat(32);
    let mut text = format!(
        r#"{{"reprise":1,"ruleset":"xiangqi","rules_version":1,"seed":"{seed}","players":["red","black"],"setup":{{}}}}"#
    );
    for (ply, each) in moves.iter().enumerate() {
        text += &format!("\n{{\"by\":{},\"command\":{{\"move\":\"{each}\"}}}}", ply % 2);
    }
    let (loser, result) = if moves.len().is_multiple_of(2) { (0, "0-1") } else { (1, "1-0") };
    text + &format!(
        "\n{{\"by\":{loser},\"command\":\"resign\"}}\n{{\"claim\":{{\"result\":\"{result}\",\"reason\":\"resignation\"}}}}\n"
    )
}
