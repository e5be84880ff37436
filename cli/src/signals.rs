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

#[cfg(not(unix))]
pub(crate) fn stop() -> io::Result<impl Future<Output = ()> + use<>> {
    Ok(async { tokio::signal::ctrl_c().await.unwrap_or_default() })
}
