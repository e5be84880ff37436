//! Checks each run after it has ended, in the background, so that no player waits for that. Each check follows the
//! feed, and a run that is checked twice, as after a restart, gets no second flag.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use reprise_journal::{Extras, FeedEntry, Origin};

use crate::automation::Streaks;
use crate::copies::Copies;
use crate::error::Result;
use crate::service::Service;
use crate::{automation, keys, pairing};

/// A check's place in the feed is stored after this many entries.
const ENTRIES_BETWEEN_SAVES: u64 = 256;
/// How long a request waits for a check, and how far behind that may be.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
const MOST_AWAITED: u64 = 100;

/// The checks. Each goes at its own speed. The order of the variants is part of the stored format.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Check {
    /// Compares an attempt at a challenge with the earlier ones.
    Copies,
    /// Looks for the game's own bot, and for inputs that no person gives.
    Automation,
}

impl Check {
    /// Every check.
    pub const ALL: [Self; 2] = [Self::Copies, Self::Automation];

    /// How many entries of the feed it has yet to look at. It is `None` until its [`Inspector`] has started.
    pub fn backlog(self, service: &Service) -> Option<u64> {
        let position = service.inspected[self as usize].get()?.load(Ordering::Acquire);
        Some(service.journal().feed_length().saturating_sub(position))
    }
}

/// Carries out one check. A service must have only one for each.
pub struct Inspector {
    check: Check,
    copies: Copies,
    streaks: Streaks,
}

impl Inspector {
    /// It goes on from where the check last stopped.
    pub fn new(check: Check) -> Self {
        Self { check, copies: Copies::default(), streaks: Streaks::default() }
    }

    /// Checks the runs that have ended, until there are no more or `goes_on` says to stop. After each, `rest` is given
    /// the time that it took.
    pub fn inspect(
        &mut self,
        service: &Service,
        goes_on: &dyn Fn() -> bool,
        rest: &mut dyn FnMut(Duration),
    ) -> Result<()> {
        let key = keys::inspected(self.check as u8);
        let stored: u64 = service.note(&key)?.unwrap_or(0);
        let position = service.inspected[self.check as usize].get_or_init(|| stored.into());
        while let number = position.load(Ordering::Acquire) + 1
            && number <= service.journal().feed_length()
        {
            let start = Instant::now();
            // One run that cannot be checked must not hold up all the later ones.
            if let Err(error) = self.inspect_entry(service, number, goes_on) {
                tracing::warn!(
                    entry = number,
                    code = error.code,
                    "a run cannot be checked for cheats"
                );
            }
            if !goes_on() || service.journal().failure().is_some() {
                return Ok(());
            }
            position.store(number, Ordering::Release);
            if number.is_multiple_of(ENTRIES_BETWEEN_SAVES) {
                let mut extras = Extras::default();
                extras.updates.push((key.clone(), Some(keys::encode(&number)?)));
                service.journal().apply(extras)??;
            }
            rest(start.elapsed());
        }
        self.copies.forget_closed(service.now());
        Ok(())
    }

    fn inspect_entry(
        &mut self,
        service: &Service,
        number: u64,
        goes_on: &dyn Fn() -> bool,
    ) -> Result<()> {
        let journal = service.journal();
        let Some(FeedEntry::Run(run)) = journal.feed_entry(number)? else { return Ok(()) };
        if run.origin != Origin::Opened
            || run.removed.is_some()
            || journal.verdict(&run)?.is_none_or(|it| it.code.is_some())
            || pairing::is_friendly(service, &run)?
        {
            return Ok(());
        }
        match self.check {
            Check::Copies => self.copies.inspect(service, &run, goes_on),
            Check::Automation => automation::inspect(service, &run, &mut self.streaks, goes_on),
        }
    }
}

/// Waits until these checks have come to the present end of the feed, unless that would take long.
pub(crate) fn wait_for(service: &Service, checks: &[Check]) {
    let end = service.journal().feed_length();
    let start = Instant::now();
    for &check in checks {
        let Some(position) = service.inspected[check as usize].get() else { continue };
        while (1..=MOST_AWAITED).contains(&end.saturating_sub(position.load(Ordering::Acquire)))
            && start.elapsed() < LONGEST_WAIT
        {
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}
