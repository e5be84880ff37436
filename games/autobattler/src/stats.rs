//! Collects the counts for the `stats` command. To keep that fast, each effect costs one addition,
//! and names are looked up only when a battle ends.

use std::hash::{Hash, Hasher};

use reprise_engine::stats::Counts;
use reprise_engine::{Game, Refusal, Sink, VerifiedRun};
use strum::VariantNames;

use super::battle::ROUND_LIMIT;
use super::content::Name;
use super::effect::Effect;

const KINDS: usize = Effect::VARIANTS.len();

/// Replays a run and adds it to `counts`. Win rates are kept only for the sides that players
/// control, which are the first sides of a battle.
pub(super) fn count<G: Game<Effect = Effect>>(
    game: &G,
    replay: &VerifiedRun<'_>,
    counts: &mut Counts,
) -> Result<G::State, Refusal> {
    let players = *game.players().end();
    let mut collector = StatsCollector { counts, players, kinds: [0; KINDS], present: Vec::new() };
    let state = replay.play(game, &mut collector)?;
    for (&kind, count) in
        Effect::VARIANTS.iter().zip(collector.kinds).filter(|&(_, count)| count > 0)
    {
        *counts.effects.entry(kind.to_owned()).or_default() += count;
    }
    Ok(state)
}

struct StatsCollector<'a> {
    counts: &'a mut Counts,
    players: u8,
    kinds: [u64; KINDS],
    /// The side, group and name of each faction, leader and unit in the current battle.
    present: Vec<(u8, &'static str, Name)>,
}

impl StatsCollector<'_> {
    fn enter(&mut self, side: u8, group: &'static str, name: Option<Name>) {
        let entry = name.map(|name| (side, group, name));
        self.present.extend(entry.filter(|it| side < self.players && !self.present.contains(it)));
    }

    fn end_battle(&mut self, winner: Option<u8>, rounds: u8) {
        self.counts.battles += 1;
        self.counts.round_limit += u64::from(rounds >= ROUND_LIMIT);
        for (side, group, name) in self.present.drain(..) {
            self.counts.battle_of(group, &name, winner.map(|winner| winner == side));
        }
    }
}

impl Sink<Effect> for StatsCollector<'_> {
    #[inline]
    fn effect(&mut self, effect: Effect) {
        let mut kind = VariantIndex(0);
        std::mem::discriminant(&effect).hash(&mut kind);
        self.kinds[kind.0] += 1;
        match effect {
            Effect::Turn { .. } => self.counts.unit_turns += 1,
            Effect::Muster { side, faction, leader, .. } => {
                self.enter(side, "faction", faction);
                self.enter(side, "leader", leader);
            }
            Effect::Deploy { side, name, .. } => self.enter(side, "unit", Some(name)),
            Effect::BattleEnd { winner, rounds } => self.end_battle(winner, rounds),
            _ => {}
        }
    }
}

/// Reads a variant's index in its enum. A `Discriminant` exposes the index only by hashing it, so
/// this type is a `Hasher`. The index is below 256, so at most one byte is not zero, whatever the
/// byte order.
struct VariantIndex(usize);

impl Hasher for VariantIndex {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(0, |index, byte| index | byte).into();
    }

    #[inline]
    fn write_isize(&mut self, index: isize) {
        self.0 = index as usize;
    }

    fn finish(&self) -> u64 {
        self.0 as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draw_at_the_limit_counts_once_for_each_name_of_a_player() {
        let mut counts = Counts::default();
        let mut collector = StatsCollector {
            counts: &mut counts,
            players: 1,
            kinds: [0; KINDS],
            present: Vec::new(),
        };
        for (side, name) in [(0, "archer"), (0, "archer"), (1, "zombie")] {
            collector.enter(side, "unit", Name::from(name).ok());
        }
        collector.effect(Effect::BattleEnd { winner: None, rounds: 100 });
        collector.effect(Effect::BattleEnd { winner: Some(0), rounds: 99 });
        assert_eq!((counts.battles, counts.round_limit), (2, 1));
        assert_eq!(
            serde_json::json!(counts.win_rates),
            serde_json::json!({"unit": {"archer": {"battles": 1, "wins": 0, "draws": 1}}})
        );
    }
}
