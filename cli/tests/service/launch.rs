//! `serve` with a command line and an environment that the test chooses freely.

use std::io::{BufRead, BufReader, read_to_string};
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::client::Client;
use crate::process::Ran;
use crate::{text, until};

/// A process that does not outlive its test.
struct Killing(Child);

impl Drop for Killing {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub(crate) struct Launched {
    /// The JSON line with which the service announced itself.
    pub(crate) started: Value,
    _process: Killing,
}

impl Launched {
    pub(crate) fn new(command: &mut Command) -> Self {
        command.env("REPRISE_LOG_LEVEL", "error");
        let mut process = Killing(command.stdout(Stdio::piped()).spawn().unwrap());
        let mut line = String::new();
        BufReader::new(process.0.stdout.take().unwrap()).read_line(&mut line).unwrap();
        Self { started: serde_json::from_str(&line).expect("a started service"), _process: process }
    }

    pub(crate) fn client(&self, token: &str) -> Client {
        Client::new(text(&self.started["url"]), token)
    }
}

/// Runs a `serve` that ought to refuse to start. If it starts, the test fails instead of hanging.
pub(crate) fn refusal(command: &mut Command) -> Ran {
    let mut process =
        Killing(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    let status = until("the service to refuse to start", || process.0.try_wait().unwrap());
    Ran {
        exit: status.code().unwrap(),
        out: read_to_string(process.0.stdout.take().unwrap()).unwrap(),
        err: read_to_string(process.0.stderr.take().unwrap()).unwrap(),
    }
}
