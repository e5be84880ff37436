//! A `nats-server` on loopback, and workers for it.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use super::wire::Wire;
use crate::process::Workdir;
use crate::until;

/// Killed when it is dropped.
pub(super) struct Process(pub(super) Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub(super) struct Broker {
    process: Option<Process>,
    pub(super) workdir: Workdir,
    port: String,
}

impl Broker {
    pub(super) fn new() -> Self {
        Self::with(Workdir::new(None), "")
    }

    /// Starts a server with these extra lines of configuration. Their paths are relative to `workdir`.
    pub(super) fn with(workdir: Workdir, config: &str) -> Self {
        workdir.write("nats.conf", config);
        let mut broker = Self { process: None, workdir, port: "-1".to_owned() };
        broker.start();
        broker
    }

    pub(super) fn url(&self) -> String {
        format!("nats://{}", self.address())
    }

    pub(super) fn address(&self) -> String {
        format!("127.0.0.1:{}", self.port)
    }

    pub(super) fn wire(&self) -> Wire {
        Wire::new(&self.address())
    }

    /// Kills the server with SIGKILL.
    pub(super) fn kill(&mut self) {
        self.process = None;
    }

    /// Starts the server again, with the same port and store.
    pub(super) fn start(&mut self) {
        let mut command = Command::new("nats-server");
        command.args([
            "-c",
            "nats.conf",
            "-js",
            "-a",
            "127.0.0.1",
            "-sd",
            "store",
            "-p",
            &self.port,
        ]);
        command
            .current_dir(self.workdir.path(""))
            .stderr(File::create(self.workdir.path("log")).unwrap());
        let process =
            self.process.insert(Process(command.spawn().expect("nats-server is on the PATH")));
        let log = until("NATS to start", || {
            let log = self.workdir.read("log");
            assert!(process.0.try_wait().unwrap().is_none(), "{log}");
            log.contains("Server is ready").then_some(log)
        });
        let (_, rest) = log.split_once("client connections on 127.0.0.1:").unwrap();
        self.port = rest.lines().next().unwrap().to_owned();
    }

    /// Starts a worker, and waits until it has made its streams.
    pub(super) fn worker(&self) -> Process {
        self.worker_with(&format!("--nats {}", self.url()))
    }

    pub(super) fn worker_with(&self, options: &str) -> Process {
        worker(&self.workdir, options)
    }
}

/// Starts a worker in this folder, and waits until it has made its streams.
pub(super) fn worker(workdir: &Workdir, options: &str) -> Process {
    let mut command = workdir.command(&format!("worker --jobs 1 --log-level off {options}"));
    let mut worker = Process(command.stdout(Stdio::piped()).spawn().unwrap());
    let mut line = String::new();
    BufReader::new(worker.0.stdout.take().unwrap()).read_line(&mut line).unwrap();
    assert!(line.starts_with("verifying"), "the worker did not start");
    worker
}
