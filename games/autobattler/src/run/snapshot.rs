//! Snapshots, which copy a team from one run to be the opponent in another.

use reprise_engine::codec;
use reprise_engine::ladder::{Provenance, Snapshot};

use super::economy;
use super::state::State;
use super::wire::{self, SnapshotSpell, SnapshotUnit};
use crate::content::Content;
use crate::team::Placed;

/// The fields of a [`wire::Snapshot`] that describe the team itself: leader, units and spells.
type Team = (String, Vec<SnapshotUnit>, [SnapshotSpell; 2]);

const FEWEST_UNITS: usize = 2;
/// How much a credible team has spent of the least gold that its wins can have earned.
const LEAST_SPENT_PERCENT: u64 = 60;

pub(super) fn take(state: &State, content: &Content) -> Option<Snapshot> {
    let unit = |&Placed { unit, tier, at }: &Placed| SnapshotUnit {
        unit: content.unit(unit).name.to_string(),
        tier,
        x: at.x,
        y: at.y,
    };
    let spell = |(place, timing)| SnapshotSpell {
        spell: content.spell(state.spell_id(place, content)).name.to_string(),
        timing,
    };
    let team: Team = (
        content.leader(state.leader).name.to_string(),
        state.team(content).units.iter().map(unit).collect(),
        state.spells.map(spell),
    );
    Some(Snapshot::new(state.wins.into(), state.rating, codec::encode(&team).ok()?))
}

pub(super) fn is_credible(snapshot: &Snapshot, content: &Content) -> bool {
    let Ok((_, units, _)) = codec::decode::<Team>(&snapshot.team) else { return false };
    let price = |it: &SnapshotUnit| {
        let cost = content.unit_named(&it.unit).map_or(0, |id| content.unit(id).cost);
        let upgrades = (1..it.tier).map(|from| u64::from(economy::upgrade(cost, from)));
        u64::from(cost) + upgrades.sum::<u64>()
    };
    let earned =
        u64::from(economy::START) + u64::from(snapshot.bracket) * u64::from(economy::for_win(1));
    units.len() >= FEWEST_UNITS
        && 100 * units.iter().map(price).sum::<u64>() >= LEAST_SPENT_PERCENT * earned
}

pub(super) fn assigned(snapshot: &Snapshot, from: Provenance) -> Option<wire::Snapshot> {
    let (leader, units, spells): Team = codec::decode(&snapshot.team).ok()?;
    let Provenance { run, event, head } = from;
    let wins = snapshot.bracket.try_into().ok()?;
    let rating = snapshot.rating;
    Some(wire::Snapshot { run, event, head, wins, rating, leader, units, spells })
}
