//! Which scores lead. Those attempts are the ones that get copied, and are too few for many to match by chance.

use std::collections::BTreeMap;

/// One attempt in this many leads, up to [`MOST_LEADING`].
const ATTEMPTS_PER_LEADING: usize = 40;
const MOST_LEADING: usize = 250;

/// How many attempts have each score.
#[derive(Debug, Default)]
pub(super) struct Scores {
    counts: BTreeMap<i64, usize>,
    attempts: usize,
}

impl Scores {
    pub(super) fn add(&mut self, score: i64) {
        *self.counts.entry(score).or_default() += 1;
        self.attempts += 1;
    }

    pub(super) fn remove(&mut self, score: i64) {
        if let Some(count @ 2..) = self.counts.remove(&score) {
            self.counts.insert(score, count - 1);
        }
        self.attempts -= 1;
    }

    /// Whether few attempts have this score or a higher one.
    pub(super) fn leads(&self, score: i64) -> bool {
        let room = (self.attempts / ATTEMPTS_PER_LEADING).min(MOST_LEADING);
        let mut counts = self.counts.range(score..);
        counts.try_fold(room, |room, (_, &count)| room.checked_sub(count)).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_attempt_in_forty_leads_and_a_tie_leads_only_as_a_whole() {
        let mut scores = Scores::default();
        (1..=80).for_each(|score| scores.add(score));
        assert_eq!([80, 79, 78].map(|score| scores.leads(score)), [true, true, false]);
        scores.add(79);
        assert_eq!([80, 79].map(|score| scores.leads(score)), [true, false]);
        scores.remove(79);
        assert!(scores.leads(79));
    }
}
