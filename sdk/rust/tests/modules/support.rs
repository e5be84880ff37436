//! Runs `reprise` with a module, in a folder of its own.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use reprise_game::log::{Action, Log};
use reprise_game::{Part, Ruleset};
use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) fn path_from(variable: &str) -> PathBuf {
    env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set")).into()
}

pub(crate) fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| line.parse().unwrap()).collect()
}

/// A native log as the records of its module's. They keep each event's state hash.
pub(crate) fn text_form(log: &Log, ruleset: &Ruleset) -> Vec<Value> {
    let header = &log.header;
    let setup = ruleset.to_json(Part::Setup, &header.setup).unwrap();
    let mut records = vec![json!({
        "reprise": 1, "ruleset": header.ruleset, "rules_version": header.rules_version,
        "seed": header.seed, "players": header.players,
        "setup": if setup.is_null() { json!({}) } else { setup },
    })];
    for event in &log.events {
        let Action::Command { by, command } = &event.action else { panic!("a bot forfeits") };
        let command = ruleset.to_json(Part::Command, command).unwrap();
        records.push(json!({"by": by, "command": command, "state": event.state}));
    }
    let claim = ruleset.to_json(Part::Outcome, &log.seal.as_ref().unwrap().claim).unwrap();
    records.push(json!({"claim": claim}));
    records
}

/// The same logs under another game's name. They keep each event's state hash, and lose only the
/// hashes that cover the header.
pub(crate) fn renamed(mut records: Vec<Value>, name: &str) -> Vec<Value> {
    for record in records.iter_mut().filter_map(Value::as_object_mut) {
        record.shift_remove("content");
        record.shift_remove("head");
        record.entry("ruleset").and_modify(|ruleset| *ruleset = name.into());
    }
    records
}

pub(crate) struct Workspace {
    module: PathBuf,
    folder: TempDir,
}

impl Workspace {
    pub(crate) fn new(module: &str) -> Self {
        Self { module: path_from("MODULES").join(module), folder: TempDir::new().unwrap() }
    }

    pub(crate) fn command(&self, words: &str) -> Command {
        let mut command = Command::new(path_from("REPRISE"));
        command.current_dir(&self.folder).env_remove("REPRISE_JOURNAL");
        command.args(words.split(' ')).arg("--game").arg(&self.module);
        command
    }

    /// The output of a command that must exit with `status`.
    #[track_caller]
    pub(crate) fn exiting(&self, status: i32, words: &str) -> String {
        let output = self.command(words).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{words}\n{text:.2000}\n{errors}");
        text
    }

    #[track_caller]
    pub(crate) fn run(&self, words: &str) -> String {
        self.exiting(0, words)
    }

    pub(crate) fn write_logs(&self, file: &str, records: &[Value]) {
        let text: String = records.iter().map(|record| format!("{record}\n")).collect();
        fs::write(self.folder.path().join(file), text).unwrap();
    }

    pub(crate) fn read(&self, file: &str) -> String {
        fs::read_to_string(self.folder.path().join(file)).unwrap()
    }
}
