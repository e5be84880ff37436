//! Work on every core, in bounded memory, with results in input order.

use std::num::NonZeroUsize;

use rayon::prelude::*;

/// A group is full at this many items for each thread. That is enough that threads seldom stand idle while
/// the group's last item finishes.
const ITEMS_PER_JOB: usize = 256;
/// A group is full at this many bytes, however few its items.
const GROUP_BYTES: usize = 16 << 20;

/// A number of threads to work on.
#[derive(Debug)]
pub struct Pool(Option<rayon::ThreadPool>);

impl Pool {
    /// `jobs` threads, or one for each core. With one, all work is done on the caller's thread.
    pub fn new(jobs: Option<NonZeroUsize>) -> std::io::Result<Self> {
        let jobs = jobs.or_else(|| std::thread::available_parallelism().ok());
        let pool = jobs
            .filter(|jobs| jobs.get() > 1)
            .map(|jobs| rayon::ThreadPoolBuilder::new().num_threads(jobs.get()).build());
        pool.transpose().map(Self).map_err(std::io::Error::other)
    }

    /// Passes each item through `work`, and the results to `emit`, a group at a time and in order.
    ///
    /// While the threads work on one group, the caller's thread emits the group before and reads
    /// the next. `bytes` tells how much memory an item holds.
    pub fn map<T: Send, R: Send, E>(
        &self,
        items: impl IntoIterator<Item = T>,
        bytes: impl Fn(&T) -> usize,
        work: impl Fn(T) -> R + Sync,
        mut emit: impl FnMut(Vec<R>) -> Result<(), E>,
    ) -> Result<(), E> {
        let jobs = self.0.as_ref().map_or(1, rayon::ThreadPool::current_num_threads);
        let mut items = items.into_iter().fuse();
        let mut read = || {
            let mut group = Vec::new();
            let mut held = 0;
            while group.len() < jobs * ITEMS_PER_JOB && held < GROUP_BYTES {
                let Some(item) = items.next() else { break };
                held += bytes(&item);
                group.push(item);
            }
            group
        };

        let mut group = read();
        let mut done = Vec::new();
        while !group.is_empty() {
            let Some(pool) = &self.0 else {
                emit(group.into_iter().map(&work).collect())?;
                group = read();
                continue;
            };
            let earlier = std::mem::take(&mut done);
            group = pool.in_place_scope(|scope| {
                // Runs differ in length, so a thread takes one at a time, and all end together.
                scope.spawn(|_| done = group.into_par_iter().with_max_len(1).map(&work).collect());
                if !earlier.is_empty() {
                    emit(earlier)?;
                }
                Ok(read())
            })?;
        }
        if done.is_empty() { Ok(()) } else { emit(done) }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn results_keep_their_order_whatever_the_jobs() {
        for jobs in [1, 2, 5] {
            let mut seen = Vec::new();
            let emit = |group| {
                seen.extend(group);
                Ok::<_, ()>(())
            };
            Pool::new(NonZeroUsize::new(jobs))
                .unwrap()
                .map(0..5000, |_| 0, |n| n * 2, emit)
                .unwrap();
            assert_eq!(seen, (0..5000).map(|n| n * 2).collect::<Vec<_>>());
        }
    }

    #[test]
    fn an_endless_input_is_read_only_a_little_ahead() {
        let read = Cell::new(0);
        let endless = std::iter::repeat_with(|| read.set(read.get() + 1));
        let pool = Pool::new(NonZeroUsize::new(2)).unwrap();
        assert_eq!(pool.map(endless, |()| 8 << 20, |()| (), |_| Err("stop")), Err("stop"));
        assert_eq!(read.get(), 4);
    }
}
