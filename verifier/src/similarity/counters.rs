//! Finds the fields of a game's state that only count or record, such as a ply number or a move list.
//!
//! Padding changes those for the rest of a run, so states are compared without them. They are found by playing
//! a few short runs, which depend on the header alone: no attempt can change what is left out.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use reprise_core::log::{Action, Header};
use reprise_core::{Ruleset, Run, Stream, catch_panic};

use super::reading::{Field, FieldId, Reading, STATE_HASH};

const TRIAL_RUNS: u32 = 4;
const TRIAL_EVENTS: usize = 96;

/// How one field has changed in the trial runs.
#[derive(Default)]
struct Trend {
    changes: usize,
    rises: usize,
    resets: usize,
    growths: usize,
}

impl Trend {
    fn note(&mut self, before: Field, after: Field) {
        self.changes += 1;
        if after.values > before.values {
            self.growths += 1;
        } else if after.values == before.values && after.total > before.total {
            self.rises += 1;
        } else if after.values == before.values && after.total == 0.0 && before.total > 0.0 {
            self.resets += 1;
        }
    }

    /// A number that never falls, such as a round or a score.
    fn only_rises(&self) -> bool {
        self.rises == self.changes
    }

    /// A field that most events advance: a move list, a tick, or the plies since a capture.
    fn is_clock(&self, events: usize) -> bool {
        let advances = self.rises + self.growths;
        advances + self.resets == self.changes
            && advances >= 3 * self.resets
            && 5 * self.changes >= 2 * events
    }
}

/// The fields to leave out of the states of runs with this header.
pub(super) fn find(ruleset: &Ruleset, header: &Header) -> BTreeSet<FieldId> {
    let runs: Vec<_> = (0..TRIAL_RUNS).map(|number| trial_run(ruleset, header, number)).collect();
    let mut trends = BTreeMap::<FieldId, Trend>::new();
    let mut events = 0;
    for pair in runs.iter().flat_map(|run| run.windows(2)) {
        events += 1;
        for (id, before, after) in pair[0].changes(&pair[1]) {
            trends.entry(id).or_default().note(before, after);
        }
    }
    let fields = |is_left_out: &dyn Fn(&Trend) -> bool| -> BTreeSet<FieldId> {
        let found = trends.iter().filter(|(_, trend)| is_left_out(trend));
        found.map(|(&id, _)| id).chain([STATE_HASH]).collect()
    };
    let distinct_states = |left_out: &BTreeSet<FieldId>| {
        let digests = runs.iter().flatten().map(|state| state.digest(|id| !left_out.contains(&id)));
        digests.collect::<HashSet<_>>().len()
    };
    // In some games the counters or the move list are the state. They stay if too little is left without them.
    let all_states = distinct_states(&BTreeSet::new());
    let choices = [
        fields(&|trend| trend.is_clock(events) || trend.only_rises()),
        fields(&|trend| trend.is_clock(events)),
    ];
    let tells_states_apart =
        |left_out: &_| events > 0 && 3 * distinct_states(left_out) > all_states;
    choices.into_iter().find(tells_states_apart).unwrap_or_default()
}

/// The states of a run as far as it plays. Odd runs mix in random commands, to move the fields that the bot
/// leaves alone.
fn trial_run(ruleset: &Ruleset, header: &Header, number: u32) -> Vec<Reading> {
    let mut header = header.clone();
    // A run in custody may wait for a referee.
    header.custody = None;
    let mut random = header.seed.stream("similarity trial", number);
    let mut states = Vec::new();
    let _ = catch_panic(|| {
        let mut run = Run::start(ruleset, &header).ok()?;
        states.push(Reading::of(&run));
        for _ in 0..TRIAL_EVENTS {
            let is_random = number % 2 == 1 && random.below(2) == 0;
            let first = if is_random { any_command(&run, &mut random) } else { None };
            let action = first.or_else(|| run.next_bot(&mut random));
            run.apply(&action.or_else(|| any_command(&run, &mut random))?).ok()?;
            states.push(Reading::of(&run));
        }
        Some(())
    });
    states
}

fn any_command(run: &Run, random: &mut Stream) -> Option<Action> {
    let by = run.actors().iter().next()?;
    Some(Action::command(by, random.pick(&run.legal(by))?))
}
