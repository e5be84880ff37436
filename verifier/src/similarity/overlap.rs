//! Which steps of an earlier attempt a later one repeats.
//!
//! The states that both reach cut the earlier path into legs. A step is repeated if the later attempt gives the
//! same command anywhere on its own way between the ends of that leg, so order and extra commands do not matter.

use std::collections::{HashMap, HashSet};

use super::path::Step;

/// Steps of the earlier path, from one shared state to the next.
#[derive(Debug, Clone)]
pub(super) struct Leg {
    /// The index of its last step, whose state is shared.
    pub(super) last: usize,
    /// The indices of the steps that are repeated.
    pub(super) repeated: Box<[u16]>,
}

#[derive(Debug, Clone)]
pub(super) struct Overlap {
    /// The number of the earlier attempt.
    pub(super) earlier: usize,
    pub(super) legs: Vec<Leg>,
    /// Whether the last shared state is in the first half of the later attempt.
    pub(super) is_only_opening: bool,
}

/// A later attempt's path, ready for look-ups.
pub(super) struct Later<'a> {
    path: &'a [Step],
    places: HashMap<u64, usize>,
}

impl<'a> Later<'a> {
    pub(super) fn new(path: &'a [Step]) -> Self {
        let places = path.iter().enumerate().map(|(place, step)| (step.state, place)).collect();
        Self { path, places }
    }

    /// `was_there_first` says whether the later author had reached a state before the earlier attempt did.
    pub(super) fn overlap(
        &self,
        earlier: usize,
        earlier_path: &[Step],
        was_there_first: impl Fn(u64) -> bool,
    ) -> Overlap {
        let mut legs = Vec::new();
        let mut first = 0;
        let mut own_first = 0;
        for (last, step) in earlier_path.iter().enumerate() {
            let place = self.places.get(&step.state).filter(|&&place| place >= own_first);
            let Some(&own_last) = place else { continue };
            let own_leg = &self.path[own_first..=own_last];
            let commands: HashSet<u32> = own_leg.iter().map(|step| step.command).collect();
            // Another command with the very same result, such as one with two opposed keys held.
            let is_synonym =
                first == last && self.path[own_last].counted_state == step.counted_state;
            let is_borrowed = !was_there_first(step.state);
            let repeated = (first..=last).filter(|&index| {
                is_borrowed && (is_synonym || commands.contains(&earlier_path[index].command))
            });
            legs.push(Leg { last, repeated: repeated.map(|index| index as u16).collect() });
            first = last + 1;
            own_first = own_last + 1;
        }
        Overlap { earlier, legs, is_only_opening: 2 * own_first < self.path.len() }
    }
}

impl Overlap {
    pub(super) fn bytes(&self) -> usize {
        const LIST_BYTES: usize = 16;
        size_of::<Self>() + self.legs.capacity() * (size_of::<Leg>() + LIST_BYTES)
    }
}
