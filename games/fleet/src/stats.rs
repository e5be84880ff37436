//! Collects the counts for the `stats` command.

use reprise_engine::Sink;
use reprise_engine::stats::Counts;

use super::battle::TICK_LIMIT;
use super::effect::Effect;

pub(super) struct StatsCollector<'a> {
    counts: &'a mut Counts,
    /// The enemy squadron and the player's hulls in the current battle.
    present: Vec<(&'static str, String)>,
}

impl<'a> StatsCollector<'a> {
    pub(super) fn new(counts: &'a mut Counts) -> Self {
        Self { counts, present: Vec::new() }
    }
}

impl Sink<Effect> for StatsCollector<'_> {
    fn effect(&mut self, effect: Effect) {
        let kind: &str = (&effect).into();
        match self.counts.effects.get_mut(kind) {
            Some(count) => *count += 1,
            None => drop(self.counts.effects.insert(kind.to_owned(), 1)),
        }
        match effect {
            Effect::Hit { .. } | Effect::Miss { .. } => self.counts.unit_turns += 1,
            Effect::BattleStart { squadron, .. } => self.present.push(("squadron", squadron)),
            Effect::Deploy { mut unit, side: 0, .. } => {
                unit.truncate(unit.rfind('#').unwrap_or(unit.len()));
                let entry = ("hull", unit);
                if !self.present.contains(&entry) {
                    self.present.push(entry);
                }
            }
            Effect::BattleEnd { tick, won, .. } => {
                self.counts.battles += 1;
                self.counts.round_limit += u64::from(tick == TICK_LIMIT);
                for (group, name) in self.present.drain(..) {
                    self.counts.battle_of(group, &name, won.map(|won| won == (group == "hull")));
                }
            }
            _ => {}
        }
    }
}
