//! A service in a folder of its own, and the command line beside it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::ops::Deref;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::client::Client;
use crate::{lines, text, until};

/// The token secret of every command that has `--nats`, unless a test gives another.
pub(crate) const SECRET: &str = "the secret of these tests";

/// A folder to run commands in.
pub(crate) struct Workdir {
    folder: tempfile::TempDir,
    /// The value of `REPRISE_TOKEN`.
    pub(crate) token: Option<String>,
    /// Any other variables of its commands.
    pub(crate) variables: Vec<(&'static str, &'static str)>,
}

#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) exit: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Ran {
    pub(crate) fn lines(&self) -> Vec<Value> {
        lines(&self.out)
    }
}

impl Workdir {
    pub(crate) fn new(token: Option<&str>) -> Self {
        Self {
            folder: tempfile::tempdir().unwrap(),
            token: token.map(str::to_owned),
            variables: Vec::new(),
        }
    }

    /// A command line whose arguments hold no spaces.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_reprise"));
        command.env_clear().envs(self.token.iter().map(|token| ("REPRISE_TOKEN", token)));
        command.env("REPRISE_CACHE", env!("CARGO_TARGET_TMPDIR"));
        command.env("XDG_STATE_HOME", self.path("state"));
        command.envs(line.contains("--nats ").then_some(("REPRISE_TOKEN_SECRET", SECRET)));
        command.current_dir(self.folder.path()).args(line.split_whitespace()).stdin(Stdio::null());
        command.envs(self.variables.iter().copied());
        command
    }

    pub(crate) fn run(&self, line: &str) -> Ran {
        Self::finish(&mut self.command(line))
    }

    pub(crate) fn finish(command: &mut Command) -> Ran {
        let done = command.output().unwrap();
        let [out, err] = [done.stdout, done.stderr].map(|it| String::from_utf8(it).unwrap());
        Ran { exit: done.status.code().unwrap(), out, err }
    }

    /// Runs a command line with this text on its standard input.
    pub(crate) fn pipe(&self, line: &str, input: &str) -> Ran {
        self.write("input", input);
        Self::finish(self.command(line).stdin(File::open(self.path("input")).unwrap()))
    }

    #[track_caller]
    pub(crate) fn ok(&self, line: &str) -> Ran {
        let ran = self.run(line);
        assert_eq!(ran.exit, 0, "{line}: {}{}", ran.out, ran.err);
        ran
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}

/// A running service, which also acts as a client with the backend's key. It logs to `service.log` in its
/// folder.
pub(crate) struct Service {
    pub(crate) workdir: Workdir,
    options: String,
    child: Child,
    backend: Client,
}

impl Service {
    pub(crate) fn new() -> Self {
        Self::with("")
    }

    pub(crate) fn with(options: &str) -> Self {
        Self::on(Workdir::new(None), options)
    }

    pub(crate) fn on(workdir: Workdir, options: &str) -> Self {
        let (child, backend) = serve(&workdir, options);
        Self { workdir, options: options.to_owned(), child, backend }
    }

    /// Kills the service with SIGKILL.
    pub(crate) fn kill(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }

    /// Kills it if it runs, and starts it again on another port.
    pub(crate) fn restart(&mut self) {
        self.kill();
        (self.child, self.backend) = serve(&self.workdir, &self.options);
    }

    pub(crate) fn signal(&self, name: &str) {
        let line = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
    }

    pub(crate) fn exit_code(&mut self) -> Option<i32> {
        until("the service to end", || self.child.try_wait().unwrap()).code()
    }
}

fn serve(workdir: &Workdir, options: &str) -> (Child, Client) {
    let log = File::options().create(true).append(true).open(workdir.path("service.log")).unwrap();
    let mut command = workdir.command(&format!("serve --listen 127.0.0.1:0 --json {options}"));
    let mut child = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
    assert!(!line.is_empty(), "the service did not start: {}", workdir.read("service.log"));
    let started = &lines(&line)[0];
    let key = workdir.token.clone().unwrap_or_else(|| workdir.read(text(&started["key_in"])));
    (child, Client::new(text(&started["url"]), key.trim()))
}

impl Deref for Service {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.backend
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
