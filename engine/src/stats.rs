//! What happens in runs, counted. See [`Game::count`](crate::Game::count).

use std::collections::BTreeMap;

use serde::Serialize;

use crate::Sink;

/// The counts of some runs of one ruleset.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Battles fought.
    pub battles: u64,
    /// Battles that reached the game's limit on rounds.
    pub round_limit: u64,
    /// Turns that units took in them.
    pub unit_turns: u64,
    /// Effects, by kind.
    pub effects: BTreeMap<String, u64>,
    /// Runs, by their [`ending`](crate::Game::ending).
    pub outcomes: BTreeMap<String, u64>,
    /// Records by group, such as `faction`, and then by name.
    pub win_rates: BTreeMap<&'static str, BTreeMap<String, Record>>,
}

/// How the battles of a faction, a leader or a unit went.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Record {
    /// Those that it was in.
    pub battles: u64,
    /// Those that its side won.
    pub wins: u64,
    /// Those that nobody won.
    pub draws: u64,
}

impl Counts {
    /// Counts a battle of `name` in `group`. `won` is `None` for a draw.
    pub fn battle_of(&mut self, group: &'static str, name: &str, won: Option<bool>) {
        let record = self.win_rates.entry(group).or_default().entry(name.to_owned()).or_default();
        record.battles += 1;
        record.wins += u64::from(won == Some(true));
        record.draws += u64::from(won.is_none());
    }

    /// Adds the counts of other runs.
    pub fn add(&mut self, other: Self) {
        self.battles += other.battles;
        self.round_limit += other.round_limit;
        self.unit_turns += other.unit_turns;
        for (own, more) in
            [(&mut self.effects, other.effects), (&mut self.outcomes, other.outcomes)]
        {
            more.into_iter().for_each(|(key, count)| *own.entry(key).or_default() += count);
        }
        for (group, records) in other.win_rates {
            let own = self.win_rates.entry(group).or_default();
            for (name, more) in records {
                let record = own.entry(name).or_default();
                record.battles += more.battles;
                record.wins += more.wins;
                record.draws += more.draws;
            }
        }
    }
}

/// Counts each effect by the `kind` of its JSON, or as `unknown` if it has none.
impl<E: Serialize> Sink<E> for Counts {
    fn effect(&mut self, effect: E) {
        let json = serde_json::to_value(effect).unwrap_or_default();
        *self.effects.entry(json["kind"].as_str().unwrap_or("unknown").to_owned()).or_default() +=
            1;
    }
}
