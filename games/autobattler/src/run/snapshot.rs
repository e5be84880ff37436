//! Snapshots, which copy a team from one run to be the opponent in another.

use reprise_engine::codec;
use reprise_engine::ladder::{Provenance, Snapshot};

use super::state::State;
use super::wire::{self, SnapshotSpell, SnapshotUnit};
use crate::content::Content;
use crate::team::Placed;

/// The fields of a [`wire::Snapshot`] that describe the team itself: leader, units and spells.
type Team = (String, Vec<SnapshotUnit>, [SnapshotSpell; 2]);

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

pub(super) fn assigned(snapshot: &Snapshot, from: Provenance) -> Option<wire::Snapshot> {
    let (leader, units, spells): Team = codec::decode(&snapshot.team).ok()?;
    let Provenance { run, event, head } = from;
    let wins = snapshot.bracket.try_into().ok()?;
    let rating = snapshot.rating;
    Some(wire::Snapshot { run, event, head, wins, rating, leader, units, spells })
}
