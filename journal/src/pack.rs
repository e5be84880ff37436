//! A pack holds many entries of the index in one value of the store. sled's cost in time and disk space grows
//! with its number of keys, so fewer keys make it faster.
//!
//! ```text
//! key   = the key of the last entry, with its first byte in upper case
//! value = postcard(how far its number is below the last, its value)…      in rising order
//! ```
//!
//! The keys of a pack's entries differ only in a number at the end. Numbers only rise, so a pack is written
//! once, and an entry is found in the first pack whose last number is not below its own. A run's row that
//! changes later gets a key of its own, which is looked up before the pack.

use crate::database::VALUE_BYTES;
use crate::error::StoreError;
use crate::index::Counters;

/// The most that an entry takes beside its value.
const FRAME: usize = 12;
/// The most entries in a pack, which a lookup reads from its start.
const ENTRIES: usize = 128;
/// A commit with fewer new rows than this does not pack them, since they are likely those of live runs and
/// about to change.
const ROWS: usize = 8;

pub(crate) type Entry = (Vec<u8>, Vec<u8>);

/// An entry with its key taken apart. The stem is all of the key before the number at its end.
struct SplitEntry<'a> {
    stem: &'a [u8],
    number: u64,
    value: &'a [u8],
}

/// The stem and the number of a key whose kind can be packed.
fn split(key: &[u8]) -> Option<(&[u8], u64)> {
    let (stem, number) = key.split_last_chunk()?;
    b"gprv"
        .contains(&stem.first()?.to_ascii_lowercase())
        .then(|| (stem, u64::from_be_bytes(*number)))
}

fn with_number(stem: &[u8], number: u64) -> Vec<u8> {
    [stem, &number.to_be_bytes()].concat()
}

pub(crate) fn is_pack(key: &[u8]) -> bool {
    key.first().is_some_and(u8::is_ascii_uppercase) && split(key).is_some()
}

/// The first and last key of the packs that can hold `key` and the entries after it.
pub(crate) fn bounds(key: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
    let (stem, number) = split(key)?;
    Some((pack_key(stem, number), pack_key(stem, u64::MAX)))
}

/// The first and last key of the packs that end before `key`.
pub(crate) fn bounds_before(key: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
    let (stem, number) = split(key)?;
    Some((pack_key(stem, 0), pack_key(stem, number.checked_sub(1)?)))
}

fn pack_key(stem: &[u8], last: u64) -> Vec<u8> {
    let mut key = with_number(stem, last);
    key[0].make_ascii_uppercase();
    key
}

/// Whether an entry belongs in a pack, given the store's `counters` before the commit.
pub(crate) fn takes(key: &[u8], counters: &Counters) -> bool {
    split(key).is_some_and(|(stem, number)| stem != b"r" || number > counters.runs)
}

/// The keys and values that hold these entries, each of which a pack [`takes`].
pub(crate) fn build(mut entries: Vec<(Vec<u8>, impl AsRef<[u8]>)>) -> Vec<Entry> {
    entries.sort_unstable_by(|(one, _), (other, _)| one.cmp(other));
    let entries = entries.iter().filter_map(|(key, value)| {
        split(key).map(|(stem, number)| SplitEntry { stem, number, value: value.as_ref() })
    });
    let entries: Vec<_> = entries.collect();
    let mut out = Vec::new();
    for mut rest in entries.chunk_by(|one, other| one.stem == other.stem) {
        let stem = rest[0].stem;
        if stem == b"r" && rest.len() < ROWS {
            out.extend(rest.iter().map(|row| (with_number(stem, row.number), row.value.to_vec())));
            continue;
        }
        while !rest.is_empty() {
            let mut size = 0;
            let fitting = rest.iter().take(ENTRIES).take_while(|entry| {
                size += FRAME + entry.value.len();
                size <= VALUE_BYTES
            });
            let (pack, later) = rest.split_at(fitting.count().max(1));
            let last = pack[pack.len() - 1].number;
            let mut bytes = Vec::with_capacity(size);
            for entry in pack {
                let head = (last - entry.number, entry.value.len() as u32);
                bytes = postcard::to_extend(&head, bytes).expect("numbers always encode");
                bytes.extend_from_slice(entry.value);
            }
            out.push((pack_key(stem, last), bytes));
            rest = later;
        }
    }
    out
}

/// The numbers and values in a pack. An error is the last item.
fn read<'a>(
    key: &[u8],
    mut bytes: &'a [u8],
) -> impl Iterator<Item = Result<(u64, &'a [u8]), StoreError>> {
    let last = split(key).map(|(_, number)| number);
    std::iter::from_fn(move || {
        let rest = Some(std::mem::take(&mut bytes)).filter(|rest| !rest.is_empty())?;
        let entry = postcard::take_from_bytes(rest).ok().and_then(|((below, value), later)| {
            let number = last?.checked_sub(below)?;
            bytes = later;
            Some((number, value))
        });
        Some(
            entry
                .ok_or_else(|| StoreError::Damaged("a pack of the index is unreadable".to_owned())),
        )
    })
}

/// The value of the entry `wanted`, if this pack has it.
pub(crate) fn find<'a>(
    key: &[u8],
    pack: &'a [u8],
    wanted: &[u8],
) -> Result<Option<&'a [u8]>, StoreError> {
    let wanted = split(wanted).map(|(_, number)| number);
    let is_other =
        |entry: &Result<_, _>| matches!(entry, Ok((number, _)) if Some(*number) != wanted);
    Ok(read(key, pack).find(|entry| !is_other(entry)).transpose()?.map(|(_, value)| value))
}

/// The keys of a pack's entries differ only in a number at the end. Numbers only rise, so a pack is written
/// once, and an entry is found in the first pack whose last number is not below its own. A run's row that
/// changes later gets a key of its own, which is looked up before the pack.
pub(crate) fn entries(key: &[u8], pack: &[u8]) -> Vec<Result<Entry, StoreError>> {
    let mut stem = split(key).map_or_else(|| vec![0], |(stem, _)| stem.to_vec());
    stem[0].make_ascii_lowercase();
    read(key, pack).map(|it| it.map(|(n, value)| (with_number(&stem, n), value.to_vec()))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::index::{Name, row_key};

    #[test]
    fn packs_give_back_every_entry_and_stay_small() {
        let rows = (1..=300).map(|n| (row_key(n), vec![n as u8; n as usize * 15]));
        let names = (1..=300).map(|n| (Name::Player(["a", "ab"][n % 2]).key(n as u64), Vec::new()));
        let mut all: Vec<_> = rows.chain(names).collect();
        let packs = build(all.clone());
        assert!(packs.iter().all(|(key, value)| is_pack(key) && value.len() <= VALUE_BYTES));
        let back: Vec<_> =
            packs.iter().flat_map(|(key, value)| entries(key, value)).map(Result::unwrap).collect();
        all.sort();
        assert_eq!(back, all);
        for (key, value) in &all {
            let (first, _) = bounds(key).unwrap();
            let pack = packs.iter().find(|(key, _)| *key >= first).unwrap();
            assert_eq!(find(&pack.0, &pack.1, key).unwrap(), Some(&value[..]));
        }
    }

    #[test]
    fn a_cut_pack_is_damage() {
        let (key, value) = build((1..=9).map(|n| (row_key(n), [7; 5])).collect()).remove(0);
        assert!(find(&key, &value[..value.len() - 1], &row_key(9)).is_err());
    }
}
