//! How often two authors who meet in a state make the same choice there, though the bot would not.
//!
//! Players may share a strategy that the bot lacks. Two of them who make the same slip then go on together,
//! through states that nobody else reaches. The more often that happens, the less any shared choice proves.

use std::ops::{AddAssign, SubAssign};

use super::path::Step;
use super::surprise::MOST_BITS;
use super::visitors::Visitors;

/// One attempt gives at most this many meetings, so that a copy, which agrees throughout, counts for little.
const MEETINGS_PER_ATTEMPT: usize = 2;
/// What is assumed before any attempt is known: one agreement in four.
const PRIOR: Agreement = Agreement { meetings: 16, agreed: 4 };

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Agreement {
    meetings: u32,
    agreed: u32,
}

impl Agreement {
    /// The meetings of a new attempt with others, in states that only one author has reached.
    pub(super) fn of(path: &[Step], visitors: &Visitors, is_own: impl Fn(usize) -> bool) -> Self {
        let choices = path.windows(2).filter(|pair| pair[1].surprise.is_unexplained);
        let meetings = choices.filter_map(|pair| {
            let mut here = visitors.of(pair[0].state);
            let other = here.next().filter(|&other| !is_own(other) && here.next().is_none())?;
            Some(visitors.of(pair[1].state).any(|visitor| visitor == other))
        });
        let mut sum = Self::default();
        for has_agreed in meetings.take(MEETINGS_PER_ATTEMPT) {
            sum += Self { meetings: 1, agreed: u32::from(has_agreed) };
        }
        sum
    }

    /// The most that one shared choice can count for.
    pub(super) fn most_bits(mut self) -> f64 {
        self += PRIOR;
        (f64::from(self.meetings) / f64::from(self.agreed)).log2().min(MOST_BITS.into())
    }
}

impl AddAssign for Agreement {
    fn add_assign(&mut self, other: Self) {
        self.meetings += other.meetings;
        self.agreed += other.agreed;
    }
}

impl SubAssign for Agreement {
    fn sub_assign(&mut self, other: Self) {
        self.meetings -= other.meetings;
        self.agreed -= other.agreed;
    }
}
