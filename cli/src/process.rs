//! Gives the process the same room on every system.

use std::{panic, thread};

/// macOS lets a process have 256 open files unless it asks for more. A journal keeps dozens of stores open, and
/// `fixtures bless` one file for each fixture.
const OPEN_FILES: u64 = 10_240;
/// The main thread's stack on Linux and macOS. On Windows it is 1 MiB, all of which a module may use, so a module's
/// endless recursion would end the process.
const STACK_BYTES: usize = 8 << 20;

/// Runs `main` with enough open files and stack.
pub(crate) fn with_room<T: Send>(main: impl FnOnce() -> T + Send) -> T {
    rlimit::increase_nofile_limit(OPEN_FILES).ok();
    if !cfg!(windows) {
        return main();
    }
    thread::scope(|scope| {
        let builder = thread::Builder::new().name("main".to_owned()).stack_size(STACK_BYTES);
        let thread = builder.spawn_scoped(scope, main).expect("a new process can start a thread");
        thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}
