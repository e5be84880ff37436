//! The signals that ask a process to stop.

use std::io;

/// Starts catching SIGINT and SIGTERM. The future completes when the first of them comes. Call this
/// inside a tokio runtime.
#[cfg(unix)]
pub(crate) fn stop() -> io::Result<impl Future<Output = ()> + use<>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

/// The same for Ctrl-C, Ctrl-Break, a closed console and a shutdown. After the last two, Windows waits only some
/// seconds before it ends the process.
#[cfg(windows)]
pub(crate) fn stop() -> io::Result<impl Future<Output = ()> + use<>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};
    let mut interrupt = ctrl_c()?;
    let mut terminate = ctrl_break()?;
    let mut close = ctrl_close()?;
    let mut shutdown = ctrl_shutdown()?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = close.recv() => {}
            _ = shutdown.recv() => {}
        }
        // An event that nobody listens for ends the process at once. On Unix a second signal is ignored too.
        std::mem::forget((interrupt, terminate, close, shutdown));
    })
}
