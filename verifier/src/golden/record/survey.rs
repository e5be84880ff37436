//! Which runs show which features, and the choice of a few runs that show them all.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::feature::{Feature, WHOLE_OUTCOME};

/// How many of a seat's scores are kept: the lowest, the highest, and evenly spaced ones between.
const SCORES_PER_SEAT: usize = 5;
/// Commands, or a field of the outcome, with more values than this are free text and not an enum.
const MOST_VARIANTS: usize = 64;

pub(super) struct Survey {
    /// The runs that show each feature, by index. A feature that no run reached has none.
    runs_with: BTreeMap<Feature, BTreeSet<u32>>,
    /// The length of each run.
    events: BTreeMap<u32, usize>,
}

impl Survey {
    /// A survey of no runs, of a game that is known to have these features.
    pub(super) fn new(known: BTreeSet<Feature>) -> Self {
        let runs_with = known.into_iter().map(|feature| (feature, BTreeSet::new())).collect();
        Self { runs_with, events: BTreeMap::new() }
    }

    pub(super) fn add(
        &mut self,
        index: u32,
        events: usize,
        features: BTreeSet<Feature>,
        offered_commands: BTreeSet<String>,
    ) {
        self.events.insert(index, events);
        for feature in features {
            self.runs_with.entry(feature).or_default().insert(index);
        }
        for kind in offered_commands {
            self.runs_with.entry(Feature::Command(kind)).or_default();
        }
    }

    /// Forgets what has too many values to keep a run for each, and says what that was.
    pub(super) fn drop_free_text(&mut self) -> Vec<String> {
        let mut values = BTreeMap::<String, usize>::new();
        for source in self.runs_with.keys().filter_map(source) {
            *values.entry(source).or_default() += 1;
        }
        values.retain(|_, count| *count > MOST_VARIANTS);
        let free_text: BTreeSet<_> = values.into_keys().collect();
        self.runs_with
            .retain(|feature, _| source(feature).is_none_or(|name| !free_text.contains(&name)));
        let note =
            |name| format!("{name} has over {MOST_VARIANTS} values, so they are not covered");
        free_text.iter().map(note).collect()
    }

    /// Serde writes a struct with one field like an enum's variant. If only one "variant" of the outcome was
    /// ever seen, it is such a struct, and names no ending.
    pub(super) fn drop_lone_variant(&mut self) {
        let is_variant = |feature: &Feature| matches!(feature, Feature::Outcome { field, .. } if field == WHOLE_OUTCOME);
        if self.runs_with.keys().filter(|feature| is_variant(feature)).count() == 1 {
            self.runs_with.retain(|feature, _| !is_variant(feature));
        }
    }

    pub(super) fn knows(&self, feature: &Feature) -> bool {
        self.runs_with.contains_key(feature)
    }

    /// All that was declared, legal or shown, but for scores.
    pub(super) fn known(&self) -> impl Iterator<Item = &Feature> {
        self.runs_with.keys().filter(|feature| !matches!(feature, Feature::Score { .. }))
    }

    pub(super) fn features_of(&self, index: u32) -> impl Iterator<Item = &Feature> {
        let shown = self.runs_with.iter().filter(move |(_, runs)| runs.contains(&index));
        shown.map(|(feature, _)| feature)
    }

    /// A few runs that show all that was reached and is not `covered`. This is greedy set cover:
    /// it takes the run that adds the most, and the shortest of those, until nothing is left.
    pub(super) fn choose(&self, covered: &BTreeSet<Feature>) -> Vec<u32> {
        let wanted = self.known().chain(self.spread_of_scores());
        let wanted = wanted.filter(|feature| !covered.contains(feature));
        let wanted: Vec<_> = wanted.map(|feature| &self.runs_with[feature]).collect();

        let mut chosen = Vec::new();
        let mut left = wanted.clone();
        loop {
            let mut gains = BTreeMap::<u32, usize>::new();
            for &index in left.iter().copied().flatten() {
                *gains.entry(index).or_default() += 1;
            }
            let rank = |&(index, gain): &(u32, usize)| (Reverse(gain), self.events[&index], index);
            let Some((best, _)) = gains.into_iter().min_by_key(rank) else { break };
            left.retain(|runs| !runs.contains(&best));
            chosen.push(best);
        }
        // Later choices may together show all that an earlier one did.
        for candidate in chosen.clone() {
            let has_another = |runs: &&BTreeSet<u32>| {
                chosen.iter().any(|other| *other != candidate && runs.contains(other))
            };
            if wanted.iter().filter(|runs| runs.contains(&candidate)).all(has_another) {
                chosen.retain(|&index| index != candidate);
            }
        }
        chosen
    }

    fn spread_of_scores(&self) -> BTreeSet<&Feature> {
        let mut by_seat = BTreeMap::<usize, Vec<&Feature>>::new();
        for (feature, _) in self.runs_with.iter().filter(|(_, runs)| !runs.is_empty()) {
            if let Feature::Score { seat, .. } = feature {
                by_seat.entry(*seat).or_default().push(feature);
            }
        }
        let mut spread = BTreeSet::new();
        for ascending in by_seat.values() {
            let place = |step: usize| step * (ascending.len() - 1) / (SCORES_PER_SEAT - 1);
            spread.extend((0..SCORES_PER_SEAT).map(|step| ascending[place(step)]));
        }
        spread
    }
}

/// Where a feature's name comes from, if that may be free text.
fn source(feature: &Feature) -> Option<String> {
    match feature {
        Feature::Command(_) => Some("the command".to_owned()),
        Feature::Ending(_) => Some("the ending".to_owned()),
        Feature::Outcome { field, .. } => Some(format!("the outcome's `{field}`")),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each run is its length, and its effects as letters.
    fn chosen(runs: &[(usize, &str)], covered: &str) -> Vec<u32> {
        let effects =
            |kinds: &str| kinds.chars().map(|kind| Feature::Effect(kind.into())).collect();
        let mut survey = Survey::new(effects("z"));
        for (index, &(events, kinds)) in (0..).zip(runs) {
            survey.add(index, events, effects(kinds), BTreeSet::new());
        }
        survey.choose(&effects(covered))
    }

    #[test]
    fn the_choice_has_no_run_to_spare_and_prefers_short_ones() {
        assert_eq!(chosen(&[(9, "ab"), (3, "ab"), (1, "a")], ""), [1]);
        assert_eq!(chosen(&[(1, "abcd"), (2, "abe"), (3, "cdf")], ""), [1, 2]);
        assert_eq!(chosen(&[(9, "ab"), (1, "b")], "a"), [1]);
        assert!(chosen(&[(9, "ab")], "ab").is_empty());
    }

    #[test]
    fn five_scores_are_kept_and_free_text_keeps_no_run() {
        let mut survey = Survey::new(BTreeSet::new());
        for index in 0..=100 {
            let score = Feature::Score { seat: 0, score: i64::from(index) - 50 };
            let word = Feature::Outcome { field: "word".to_owned(), value: index.to_string() };
            survey.add(index, 1, [score, word].into(), BTreeSet::new());
        }
        assert!(survey.drop_free_text()[0].starts_with("the outcome's `word` has over 64"));
        assert_eq!(survey.choose(&BTreeSet::new()), [0, 25, 50, 75, 100]);
    }
}
