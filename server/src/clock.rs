//! When an open run is over without being played out: a lapse, a deadline, or a restore.

use reprise_core::log::{Custody, Forfeit, ForfeitReason};
use reprise_journal::RunInfo;

use crate::blame::{self, VOID};
use crate::live::Live;
use crate::problem::Result;
use crate::service::Service;

impl Live {
    /// The next time at which the run is over if nobody acts, and the forfeit that then ends it.
    ///
    /// Every event restarts the deadline. Where two act at once, one could otherwise keep the other's
    /// head stale until their time ran out.
    pub(crate) fn due(&self) -> (u64, Forfeit) {
        if !self.seats.iter().any(|seat| seat.is_awaited) {
            // Only a crash in the middle of its opening leaves a run waiting for the referee.
            return (0, VOID);
        }
        let end_of_life = self.terms.ends_at.unwrap_or(u64::MAX);
        // A ticket is played out of sight. If one that lapsed were void, a player could drop every
        // seed that they disliked at no cost.
        if self.header.custody == Some(Custody::Ticketed) {
            return (end_of_life, Forfeit { player: 0, reason: ForfeitReason::Lapse });
        }
        let deadline = self.last_event_at.saturating_add(self.terms.deadline.unwrap_or(u64::MAX));
        if deadline <= end_of_life {
            return (deadline, blame::at_deadline(&self.seats));
        }
        let idle = end_of_life.saturating_sub(self.last_event_at);
        (end_of_life, blame::at_end_of_life(&self.seats, idle))
    }

    /// Ends the run if it is void or past its time, and otherwise gives it back.
    pub(crate) fn unless_over(mut self, service: &Service, info: &RunInfo) -> Result<Option<Self>> {
        let now = service.now();
        let forfeit = match self.due() {
            _ if is_void(service, info) => VOID,
            (time, forfeit) if time <= now => forfeit,
            _ => return Ok(Some(self)),
        };
        self.forfeit(forfeit, now)?;
        self.store(service, info, None).map(|()| None)
    }
}

/// Whether an open run came from a backup, and so may have gone further than the journal knows.
pub(crate) fn is_void(service: &Service, open: &RunInfo) -> bool {
    service.journal().restored().is_some_and(|restored| open.number <= restored.runs)
}
