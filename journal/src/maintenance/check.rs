//! `journal check`: verifies every hash chain, and that the index matches the commits. It runs no game's
//! rules.

use reprise_engine::Hash;
use reprise_engine::log::binary;
use serde::{Deserialize, Serialize};

use super::rebuild;
use crate::error::StoreError;
use crate::index::{self, Counters};
use crate::record::RunMetadata;
use crate::store::{Changes, Store};
use crate::{Error, Journal, Position, pack, part, reader, request, verdicts};

/// What a journal that has passed its check holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Checked {
    /// Its newest commit.
    pub position: Position,
    /// Runs, sealed or not.
    pub runs: u64,
    /// Logs that were turned down.
    pub rejections: u64,
    /// The size of the rejected logs that are kept as evidence.
    pub evidence_bytes: u64,
    /// Public keys.
    pub keys: u64,
    /// The commit whose hash is the expected head, if one was given.
    pub expected_at: Option<u64>,
}

impl Journal {
    /// Checks the chain of commits, every payload, the chain of every run, and that the index is
    /// exactly what the commits give. With `expect`, that head must be in the journal's history.
    ///
    /// Writes wait until it is done. It holds the index in memory, about 1 KB a run.
    pub fn check(&self, expect: Option<Hash>) -> Result<Checked, Error> {
        let checked = self.read(|reader| {
            let _guard = reader.pause_writes();
            check(&reader.store, expect)
        })?;
        match expect {
            Some(head) if checked.expected_at.is_none() => {
                Err(Error::NotInHistory { dir: self.dir().to_owned(), head })
            }
            _ => Ok(checked),
        }
    }
}

pub(super) fn check(store: &Store, expect: Option<Hash>) -> Result<Checked, StoreError> {
    let mut index = Changes::detached();
    let mut counters = Counters::EMPTY;
    let mut parts = 0;
    let mut expected_at = (expect == Some(counters.head)).then_some(0);
    for number in 1..=index::counters(store)?.commits {
        let bytes = store.whole_commit(number)?;
        rebuild::derive(&mut index, &mut counters, &bytes)?;
        for (key, value) in part::cut(store.journal_id(), number, counters.head, &bytes) {
            if store.value(&key)?.as_deref() != Some(&value) {
                return Err(StoreError::Damaged(format!("a part of commit {number} is changed")));
            }
            parts += 1;
        }
        expected_at = expected_at.or((expect == Some(counters.head)).then_some(number));
    }
    index.put(index::COUNTERS.to_vec(), &counters);
    compare(store, &index, &counters, parts)?;
    (1..=counters.runs).try_for_each(|number| check_run(store, number))?;
    for number in 1..=counters.rejections {
        verdicts::judgement(store, index::rejection(store, number)?.judgement)?;
    }

    let Counters { runs, rejections, evidence_bytes, keys, .. } = counters;
    Ok(Checked {
        position: counters.position(),
        runs,
        rejections,
        evidence_bytes,
        keys,
        expected_at,
    })
}

/// The store must hold the derived index, the parts of its commits, and nothing else.
fn compare(
    store: &Store,
    derived: &Changes,
    counters: &Counters,
    parts: usize,
) -> Result<(), StoreError> {
    let differs =
        |what| StoreError::Damaged(format!("its index is not what its commits give: {what}"));
    let stray = |key: &[u8]| differs(format!("the entry {} is stray or changed", hex::encode(key)));
    let mut stored_parts = 0;
    for entry in store.entries() {
        let (key, value) = entry?;
        if key.first() == Some(&part::KEY_PREFIX) {
            // An empty value is a key reserved for a commit that a crash cut off.
            stored_parts += usize::from(!value.is_empty());
        } else if pack::is_pack(&key) {
            for entry in pack::entries(&key, &value) {
                let (key, _) = entry?;
                derived.bytes(&key).ok_or_else(|| stray(&key))?;
            }
        } else if pack::takes(&key, counters) || derived.bytes(&key) != Some(&value) {
            // A listing reads only packs, so it would miss an entry that belongs in a pack and has a key of
            // its own.
            return Err(stray(&key));
        }
    }
    // Each entry is looked up as a reader would: one in the wrong pack is as good as missing.
    let mut missing = 0;
    for key in derived.keys() {
        match store.value(key)? {
            None => missing += 1,
            Some(value) if derived.bytes(key) != Some(&value) => return Err(stray(key)),
            Some(_) => {}
        }
    }
    if missing > 0 {
        return Err(differs(format!("{missing} entries are missing")));
    }
    if stored_parts != parts {
        return Err(StoreError::Damaged(
            "its store holds commits that are not in its chain".to_owned(),
        ));
    }
    Ok(())
}

/// A run's bytes must be a log whose header, chain and seal are what its records say, and its
/// verdict must read.
fn check_run(store: &Store, number: u64) -> Result<(), StoreError> {
    let row = index::row(store, number)?;
    row.verdict.map(|span| verdicts::judgement(store, span)).transpose()?;
    let (bytes, _) = reader::log_bytes(store, number, &row, row.size)?;
    let log = binary::read(&bytes, 0)
        .ok()
        .filter(|unverified| !unverified.cut)
        .and_then(|it| it.into_log());
    let is_sound = log.is_some_and(|log| {
        let head = log.head();
        let events = log.events.len() as u32;
        RunMetadata::of(&log.header) == row.metadata
            && (head, events) == (row.head, row.events)
            && log.seal.as_ref().map(request::seal_digest) == row.seal.map(|(_, digest)| digest)
            && log.seal.is_none_or(|seal| (seal.head, seal.events) == (head, events))
    });
    let id = row.metadata.id;
    if is_sound {
        Ok(())
    } else {
        Err(StoreError::Damaged(format!("the chain of run {id} is broken")))
    }
}
