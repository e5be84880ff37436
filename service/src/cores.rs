//! Lets only one log of a module for each core be verified at a time. Such a log can take seconds and
//! hundreds of megabytes, so a queue of them at once would slow down live play and exhaust the memory.

use std::num::NonZeroUsize;
use std::sync::{Condvar, Mutex, PoisonError};

pub(crate) struct Cores {
    free: Mutex<usize>,
    freed: Condvar,
}

/// A core, which is given back when this is dropped.
pub(crate) struct Core<'a>(&'a Cores);

impl Cores {
    pub(crate) fn new(count: NonZeroUsize) -> Self {
        Self { free: Mutex::new(count.get()), freed: Condvar::new() }
    }

    /// Waits for a core. To avoid deadlock, take it before any lock on a player or a run.
    pub(crate) fn take(&self) -> Core<'_> {
        let free = self.free.lock().unwrap_or_else(PoisonError::into_inner);
        *self.freed.wait_while(free, |free| *free == 0).unwrap_or_else(PoisonError::into_inner) -=
            1;
        Core(self)
    }
}

impl Drop for Core<'_> {
    fn drop(&mut self) {
        *self.0.free.lock().unwrap_or_else(PoisonError::into_inner) += 1;
        self.0.freed.notify_one();
    }
}

#[test]
fn no_more_threads_work_than_there_are_cores() {
    use std::sync::atomic::{AtomicUsize, Ordering};

    let cores = Cores::new(NonZeroUsize::new(2).unwrap());
    let working = AtomicUsize::new(0);
    let work = || {
        let _core = cores.take();
        assert!(working.fetch_add(1, Ordering::SeqCst) < 2);
        std::thread::sleep(std::time::Duration::from_millis(2));
        working.fetch_sub(1, Ordering::SeqCst);
    };
    std::thread::scope(|scope| (0..16).for_each(|_| drop(scope.spawn(work))));
}
