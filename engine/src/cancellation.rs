//! Stops a replay whose result nobody is waiting for any more.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::Panic;

thread_local! {
    static CURRENT: RefCell<Option<Cancellation>> = const { RefCell::new(None) };
}

/// A flag with which one thread stops the replays of another. Clones share the flag.
#[derive(Debug, Clone, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    /// Sets the flag.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Runs `work`, in which every replay fails at its next event once the flag is set. That failure looks
    /// like a fault of the rules, so the result is then thrown away, and this returns `None`. For the same
    /// reason, `work` must store nothing.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        /// Leaves the thread as it was, even if `work` unwinds.
        struct Restore(Option<Cancellation>);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0.take());
            }
        }

        let _outer = Restore(CURRENT.replace(Some(self.clone())));
        Some(work()).filter(|_| !Self::is_requested())
    }

    /// Whether this thread is inside a [`run`](Self::run) that has been cancelled.
    pub fn is_requested() -> bool {
        CURRENT.with_borrow(|current| {
            current.as_ref().is_some_and(|flag| flag.0.load(Ordering::Relaxed))
        })
    }

    /// If so, unwinds to the nearest [`catch_panic`](crate::catch_panic).
    pub fn check() {
        if Self::is_requested() {
            Panic::new("cancelled", "the replay was cancelled").raise();
        }
    }
}
