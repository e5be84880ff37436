//! Child processes, each with a bound on its time.

use std::io::Read;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::trials::{Outcome, ensure};

pub(crate) const REPRISE: &str = env!("CARGO_BIN_EXE_reprise");
/// A child that takes longer has hung.
const PATIENCE: Duration = Duration::from_secs(60);

/// The binary in `workdir`, with arguments that hold no spaces.
pub(crate) fn reprise(workdir: &Path, line: &str) -> Command {
    let mut command = Command::new(REPRISE);
    command.current_dir(workdir).args(line.split(' '));
    command
}

pub(crate) fn run(workdir: &Path, line: &str) -> Outcome<Ended> {
    Running::start(reprise(workdir, line)).wait()
}

/// Runs a command that must succeed.
pub(crate) fn ok(workdir: &Path, line: &str) -> Outcome<Ended> {
    let ended = run(workdir, line)?;
    ensure!(ended.status.success(), "`{line}` gave {ended}");
    Ok(ended)
}

/// The head of a journal that must pass its check.
pub(crate) fn checked_head(workdir: &Path, journal: &str) -> Outcome<Value> {
    ok(workdir, &format!("--journal {journal} --json journal check"))?.field("head")
}

/// All that has come through a pipe.
struct Drain(Arc<Mutex<Vec<u8>>>, Option<JoinHandle<()>>);

impl Drain {
    fn new(mut pipe: impl Read + Send + 'static) -> Self {
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let sink = Arc::clone(&bytes);
        let mut buffer = vec![0; 1 << 16];
        let thread = thread::spawn(move || {
            while let Ok(count @ 1..) = pipe.read(&mut buffer) {
                sink.lock().unwrap().extend_from_slice(&buffer[..count]);
            }
        });
        Self(bytes, Some(thread))
    }

    fn finish(&mut self) -> Vec<u8> {
        self.1.take().unwrap().join().unwrap();
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

pub(crate) struct Running {
    child: Child,
    deadline: Instant,
    out: Drain,
    err: Drain,
}

impl Running {
    pub(crate) fn start(mut command: Command) -> Self {
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap_or_else(|why| panic!("{command:?}: {why}"));
        let out = Drain::new(child.stdout.take().unwrap());
        let err = Drain::new(child.stderr.take().unwrap());
        Self { child, deadline: Instant::now() + PATIENCE, out, err }
    }

    /// Waits until the child ends, or `ready` is true of its output so far.
    pub(crate) fn until(&mut self, mut ready: impl FnMut(&[u8]) -> bool) -> Outcome {
        while self.child.try_wait().unwrap().is_none() && !ready(&self.out.0.lock().unwrap()) {
            ensure!(Instant::now() < self.deadline, "a process hung for {PATIENCE:?}");
            thread::sleep(Duration::from_micros(200));
        }
        Ok(())
    }

    pub(crate) fn wait(mut self) -> Outcome<Ended> {
        self.until(|_| false)?;
        Ok(self.kill())
    }

    /// Sends SIGKILL, unless the child has ended.
    pub(crate) fn kill(mut self) -> Ended {
        self.child.kill().unwrap();
        let status = self.child.wait().unwrap();
        let err = String::from_utf8_lossy(&self.err.finish()).into_owned();
        Ended { status, out: self.out.finish(), err }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

pub(crate) struct Ended {
    pub(crate) status: ExitStatus,
    pub(crate) out: Vec<u8>,
    pub(crate) err: String,
}

impl Ended {
    /// The whole lines of JSON in the output. A kill can cut the last one short.
    pub(crate) fn lines(&self) -> impl Iterator<Item = Value> {
        let lines = self.out.split_inclusive(|&byte| byte == b'\n');
        let whole = lines.filter(|line| line.starts_with(b"{") && line.ends_with(b"\n"));
        whole.map(|line| serde_json::from_slice(line).unwrap())
    }

    pub(crate) fn field(&self, key: &str) -> Outcome<Value> {
        let found = self.lines().find_map(|line| line.get(key).cloned());
        found.ok_or_else(|| format!("no `{key}` in the output, with {self}"))
    }

    /// Requires exit 4, with a message in the product's own words.
    pub(crate) fn clear_error(&self) -> Outcome {
        let clear = self.err.lines().any(|line| line.starts_with("error: "));
        ensure!(self.status.code() == Some(4) && clear, "no clear error: {self}");
        self.calm()
    }

    /// Requires that no panic shows.
    pub(crate) fn calm(&self) -> Outcome {
        let raw = ["panicked at", "RUST_BACKTRACE", "Os { code"];
        ensure!(!raw.iter().any(|text| self.err.contains(text)), "a raw message: {self}");
        Ok(())
    }
}

impl std::fmt::Display for Ended {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}, saying {:?}", self.status, self.err)
    }
}
