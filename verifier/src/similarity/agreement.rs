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
/// What is assumed before any attempt is known: one agreement in eight.
const PRIOR: Agreement = Agreement { meetings: 16, agreed: 2 };

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Agreement {
    meetings: u32,
    agreed: u32,
}

impl Agreement {
    /// The meetings of a new attempt with others, in states that only one author has reached.
    /// `path_of` gives an earlier attempt's path, unless it is the author's own.
    pub(super) fn of<'a>(
        path: &[Step],
        visitors: &Visitors,
        path_of: impl Fn(usize) -> Option<&'a [Step]>,
    ) -> Self {
        let meetings = path.windows(2).filter_map(|own| {
            let mut here = visitors.of(own[0].state);
            let other = here.next().filter(|_| here.next().is_none())?;
            let theirs =
                path_of(other)?.windows(2).find(|theirs| theirs[0].state == own[0].state)?;
            theirs[1].surprise.is_unexplained.then_some(theirs[1].state == own[1].state)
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
