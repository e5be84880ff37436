//! Who forfeits a run that is not played to its end. No answer here depends on the order of the
//! seats: where the record does not single out one player, the run is void.

use reprise_core::log::{Action, Forfeit, ForfeitReason};
use reprise_core::{Actor, Run};
use serde::{Deserialize, Serialize};

use crate::timing::Timing;

/// The event that voids a run. The log format makes it name a seat, which means nothing.
pub(crate) const VOID: Forfeit = Forfeit { player: 0, reason: ForfeitReason::Void };

/// Who has acted in a run, and whom it has waited for.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Activity {
    pub(crate) seats: Vec<Seat>,
    /// When the last event came, or else when the run was opened or the service started.
    pub(crate) last_event_at: u64,
    /// Whether the time of every event is known. It is not in a run that has been rebuilt from its log.
    pub(crate) is_timed: bool,
}

impl Activity {
    /// The activity of a run before its first event.
    pub(crate) fn new(players: usize, run: &Run, now: u64) -> Self {
        let mut activity =
            Self { seats: vec![Seat::default(); players], last_event_at: now, is_timed: true };
        activity.update_awaited(run);
        activity
    }

    /// Takes note of an action that `run` has just played.
    pub(crate) fn record(&mut self, action: &Action, run: &Run, now: u64) {
        for seat in self.seats.iter_mut().filter(|seat| seat.is_awaited) {
            seat.waited += now.saturating_sub(self.last_event_at);
        }
        self.last_event_at = now;
        if let Action::Command { by: Actor::Player(number), command } = action
            && let Some(seat) = self.seats.get_mut(usize::from(*number))
        {
            seat.commands += 1;
            seat.timing.add_command(seat.waited);
            seat.bytes += command.len();
            seat.silent_since = run.events();
        }
        self.update_awaited(run);
    }

    fn update_awaited(&mut self, run: &Run) {
        let awaited = run.actors();
        for (player, seat) in (0..).map(Actor::Player).zip(&mut self.seats) {
            if !seat.is_awaited {
                seat.silent_since = run.events();
            }
            seat.is_awaited = awaited.contains(player);
            seat.was_awaited |= seat.is_awaited;
        }
    }
}

/// What one player has done in a run so far.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Seat {
    /// How many commands they have given.
    pub(crate) commands: u32,
    /// The size of those commands.
    pub(crate) bytes: usize,
    /// Whether the run waits for them now.
    pub(crate) is_awaited: bool,
    /// Whether it has ever waited for them.
    pub(crate) was_awaited: bool,
    /// The event with which they last acted, or with which the run began to wait for them.
    pub(crate) silent_since: u32,
    /// The milliseconds for which the run has waited for them, up to its last event.
    pub(crate) waited: u64,
    pub(crate) timing: Timing,
}

impl Seat {
    /// Whether they have had a turn, and have never given a command.
    fn is_absent(&self) -> bool {
        self.was_awaited && self.commands == 0
    }

    /// Ranks highest the awaited player who has been silent for longest.
    fn silence(&self) -> impl Ord + use<> {
        self.is_awaited.then_some(std::cmp::Reverse(self.silent_since))
    }
}

/// No event has come within the deadline. The awaited player who has been silent longest forfeits.
pub(crate) fn at_deadline(seats: &[Seat]) -> Forfeit {
    out_of_time(seats, only_highest(seats, Seat::silence))
}

/// The run's life has ended, `idle` milliseconds after its last event. The player for whom it has
/// waited most forfeits, and among equals the one who has been silent longest.
pub(crate) fn at_end_of_life(seats: &[Seat], idle: u64) -> Forfeit {
    let waited = |seat: &Seat| seat.waited + if seat.is_awaited { idle } else { 0 };
    out_of_time(seats, only_highest(seats, |seat| (waited(seat), seat.silence())))
}

/// The log is full. The player who has given the most commands forfeits.
pub(crate) fn at_full_log(seats: &[Seat]) -> Forfeit {
    let busiest = only_highest(seats, |seat| seat.commands);
    busiest.map_or(VOID, |player| Forfeit { player, reason: ForfeitReason::EventLimit })
}

/// A run is void if nobody has acted in it, or if the forfeit would reward only absent players.
fn out_of_time(seats: &[Seat], loser: Option<u8>) -> Forfeit {
    let Some(player) = loser else { return VOID };
    let mut others = (0..).zip(seats).filter(|(number, _)| *number != player);
    let nobody_acted = seats.iter().all(|seat| seat.commands == 0);
    let only_absent_win = seats.len() > 1 && others.all(|(_, seat)| seat.is_absent());
    if nobody_acted || only_absent_win {
        return VOID;
    }
    Forfeit { player, reason: ForfeitReason::Deadline }
}

/// The seat that ranks highest, unless another ranks as high.
fn only_highest<R: Ord>(seats: &[Seat], rank: impl Fn(&Seat) -> R) -> Option<u8> {
    let highest = seats.iter().map(&rank).max()?;
    let mut found = (0..).zip(seats).filter(|(_, seat)| rank(seat) == highest);
    let (number, _) = found.next()?;
    found.next().is_none().then_some(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn awaited(commands: u32, silent_since: u32, waited: u64) -> Seat {
        Seat {
            commands,
            silent_since,
            waited,
            is_awaited: true,
            was_awaited: true,
            ..Seat::default()
        }
    }

    fn done(commands: u32, waited: u64) -> Seat {
        Seat { is_awaited: false, ..awaited(commands, 99, waited) }
    }

    /// Checks that `loser` forfeits, or with `None` that the run is void, in both orders of seats.
    #[track_caller]
    fn check(rule: impl Fn(&[Seat]) -> Forfeit, [first, second]: [Seat; 2], loser: Option<u8>) {
        let blamed = |forfeit: Forfeit| (forfeit != VOID).then_some(forfeit.player);
        assert_eq!(blamed(rule(&[first, second])), loser);
        assert_eq!(blamed(rule(&[second, first])), loser.map(|seat| 1 - seat), "when swapped");
    }

    #[test]
    fn a_run_in_which_nobody_has_acted_is_void() {
        for seats in [[awaited(0, 0, 0); 2], [awaited(0, 0, 0), Seat::default()]] {
            check(at_deadline, seats, None);
            check(|seats| at_end_of_life(seats, 1000), seats, None);
        }
        assert_eq!(at_deadline(&[awaited(0, 0, 0)]), VOID);
        assert_eq!(at_deadline(&[awaited(1, 1, 0)]).reason, ForfeitReason::Deadline);
    }

    #[test]
    fn at_the_deadline_the_awaited_player_who_is_silent_longest_forfeits() {
        check(at_deadline, [awaited(0, 0, 0), awaited(3, 3, 0)], Some(0));
        check(at_deadline, [awaited(2, 2, 0), awaited(1, 3, 0)], Some(0));
        check(at_deadline, [awaited(5, 9, 0), done(1, 0)], Some(0));
        check(at_deadline, [awaited(2, 2, 0), Seat::default()], Some(0));
        check(at_deadline, [awaited(4, 7, 0), awaited(3, 7, 0)], None);
    }

    #[test]
    fn at_the_end_of_its_life_the_player_who_has_taken_most_time_forfeits() {
        let rule = |seats: &[Seat]| at_end_of_life(seats, 100);
        check(rule, [done(4, 900), awaited(4, 8, 700)], Some(0));
        check(rule, [done(4, 750), awaited(4, 8, 700)], Some(1));
        check(rule, [awaited(0, 0, 900), awaited(9, 9, 900)], Some(0));
        check(rule, [awaited(3, 6, 900), awaited(3, 6, 900)], None);
    }

    #[test]
    fn an_absent_player_never_wins_on_time() {
        check(|seats| at_end_of_life(seats, 100), [done(1, 900), awaited(0, 1, 0)], None);
    }

    #[test]
    fn a_full_log_is_the_fault_of_the_player_who_wrote_most_of_it() {
        check(at_full_log, [awaited(4000, 1, 0), awaited(30, 1, 0)], Some(0));
        check(at_full_log, [awaited(30, 1, 0), done(30, 0)], None);
    }
}
