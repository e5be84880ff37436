//! Takes what has been removed out of commits of format 1.
//!
//! Their records hold names, and hashes of names, which the chain covers. So an erasure has to rewrite those
//! records. Such a commit keeps its hash, and a later record names the hash that its entries give now.

use reprise_engine::Hash;

use crate::commit::{Entry, ORIGIN};
use crate::error::StoreError;
use crate::format_1::{Seats, upgrade, upgrade_run};
use crate::judgement::read_rejection_1;
use crate::record::{Player, Record};
use crate::store::Snapshot;
use crate::{Owner, RemovalCause};

/// The players of a run as its first commit names them. That may still have the name of an erased person.
fn seats_as_written(snapshot: &Snapshot, run: Hash) -> Result<Seats, StoreError> {
    let Some((_, row)) = snapshot.index.find(run)? else { return Ok(Vec::new()) };
    let (record, _) = snapshot.entry(row.start)?;
    let Record::Run { metadata, .. } = upgrade_run(&record).unwrap_or(record) else {
        return Ok(Vec::new());
    };
    let name = |player| if let Player::Named(name) = player { Some(name) } else { None };
    Ok(row.metadata.players.into_iter().zip(metadata.players.into_iter().map(name)).collect())
}

/// An entry of a commit of format 1 without what `snapshot` has removed. The run's first commit must still be as
/// it was, so stores are rewritten from the newest to the oldest.
pub(crate) fn without_removed<'a>(
    snapshot: &Snapshot,
    entry: Entry<'a>,
) -> Result<Entry<'a>, StoreError> {
    let index = &snapshot.index;
    let upgraded = upgrade(&entry, |run| seats_as_written(snapshot, run))?;
    let record = upgraded.map_or_else(|| entry.record.clone(), |upgraded| upgraded.record);
    let removed = record.owner().map(|owner| index.removed(owner)).transpose()?.flatten();
    let is_erased = |person| index.removed(Owner::Person(person)).map(|it| it.is_some());
    let stripped = Entry { payload: entry.payload.filter(|_| removed.is_none()), ..entry.clone() };
    let rewritten = |record| Entry { record, is_rewritten: true, ..stripped.clone() };
    // These payloads had no salt, so their digests go too.
    let blanked = |record| Entry { length: 0, digest: ORIGIN, ..rewritten(record) };
    Ok(match (record, removed.map(|removed| removed.cause)) {
        (Record::Run { mut metadata, whole }, Some(_)) => {
            let mut is_changed = false;
            for (player, (person, _)) in metadata.players.iter_mut().zip(index.seats(metadata.id)?)
            {
                if is_erased(person)? {
                    *player = Player::Person(person);
                    is_changed = true;
                }
            }
            if is_changed { rewritten(Record::Run { metadata, whole }) } else { stripped }
        }
        (Record::Count { with, key, by }, _) => {
            let mut erased = Vec::new();
            for (person, _) in index.seats(with.0)? {
                erased.extend(is_erased(person)?.then_some(person));
            }
            match key.windows(16).any(|bytes| erased.iter().any(|person| person.0 == bytes)) {
                true => rewritten(Record::Count { with, key, by }),
                false => stripped,
            }
        }
        (record @ Record::OwnedNote { .. }, Some(RemovalCause::Erasure)) => blanked(record),
        (Record::Rejection1 { run, log, size }, Some(_)) => {
            let (judgement, _) =
                read_rejection_1(entry.payload.unwrap_or_default()).unwrap_or_default();
            blanked(judgement.rejection(run, log, size, None))
        }
        _ => stripped,
    })
}
