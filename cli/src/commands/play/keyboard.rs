//! Lines from standard input, until it ends or Ctrl-C is pressed.

use std::io::{self, BufRead, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use reprise_core::limits;

use crate::error::{Error, Result};

/// After this long without input, `line` calls its `idle` function.
const PAUSE: Duration = Duration::from_millis(100);

pub(super) struct Keyboard {
    lines: Receiver<io::Result<String>>,
    is_interrupted: Arc<AtomicBool>,
}

impl Keyboard {
    pub(super) fn new() -> Self {
        let is_interrupted = Arc::<AtomicBool>::default();
        // The first Ctrl-C lets an event finish, and the second does not wait. On Windows the first ends the
        // process, which loses no move, since each is stored before it is shown.
        #[cfg(unix)]
        {
            use signal_hook::consts::SIGINT;
            use signal_hook::flag;
            flag::register_conditional_shutdown(SIGINT, 130, Arc::clone(&is_interrupted)).ok();
            flag::register(SIGINT, Arc::clone(&is_interrupted)).ok();
        }
        let (sender, lines) = mpsc::sync_channel(1);
        std::thread::spawn(move || std::iter::from_fn(read_line).all(|it| sender.send(it).is_ok()));
        Self { lines, is_interrupted }
    }

    /// The next line, if there is to be one. While it waits, it calls `idle`.
    pub(super) fn line(&self, mut idle: impl FnMut()) -> Result<Option<String>> {
        while !self.is_interrupted.load(Ordering::Relaxed) {
            match self.lines.recv_timeout(PAUSE) {
                Ok(line) => return line.map(Some).map_err(|why| Error::io("standard input", why)),
                Err(RecvTimeoutError::Timeout) => idle(),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Ok(None)
    }
}

fn read_line() -> Option<io::Result<String>> {
    let mut line = Vec::new();
    let most = limits::RECORD_BYTES;
    match io::stdin().lock().take(most as u64).read_until(b'\n', &mut line) {
        Ok(0) => None,
        Ok(read) if read == most => {
            Some(Err(io::Error::other(format!("a line is {most} bytes or longer"))))
        }
        read => Some(read.map(|_| String::from_utf8_lossy(&line).trim().to_owned())),
    }
}
