//! Rankings as skip lists with counts, so that finding a rank reads a few dozen entries on each of five levels,
//! however many people are ranked.
//!
//! A member is a place's order followed by the person. Level 0 lists every member. One person in 32 is also on
//! level 1, one in 32 of those on level 2, and so on. There each has the count of members from itself up to the
//! next one on its level. Every level above 0 begins with an empty member, which counts those before the first.
//!
//! | Key | Value |
//! |---|---|
//! | `L` ranking, 0, member | [`Leaf`] |
//! | `l` ranking, level, member | The count |

use serde::{Deserialize, Serialize};

use super::{Index, keys};
use crate::error::StoreError;
use crate::{End, PersonId, Place};

const TOP_LEVEL: u8 = 4;
const BITS_FOR_A_LEVEL: u32 = 5;

/// The name is here so that a page of a ranking is one scan.
#[derive(Serialize, Deserialize)]
pub(crate) struct Leaf {
    pub(crate) name: String,
    pub(crate) value: Vec<u8>,
}

/// The start of the keys of one level.
pub(crate) fn level_key(ranking: &[u8], level: u8) -> Vec<u8> {
    [if level == 0 { b"L" } else { b"l" }, &[ranking.len() as u8][..], ranking, &[level]].concat()
}

fn key(ranking: &[u8], level: u8, member: &[u8]) -> Vec<u8> {
    [&level_key(ranking, level), member].concat()
}

/// The highest level that a person is on. Their id is random.
fn height(person: PersonId) -> u8 {
    (u128::from_le_bytes(person.0).trailing_zeros() / BITS_FOR_A_LEVEL) as u8
}

/// How many members lie from `first` up to `end`, both of which are on `level` or above it.
fn count(
    index: &Index,
    ranking: &[u8],
    level: u8,
    first: &[u8],
    end: &[u8],
) -> Result<u64, StoreError> {
    let [first, end] = [first, end].map(|member| key(ranking, level, member));
    let mut total = 0;
    if level == 0 {
        for entry in index.scan::<()>(&first, &end, End::Low) {
            total += u64::from(entry?.0 != end);
        }
    } else {
        for entry in index.scan::<u64>(&first, &end, End::Low) {
            let (key, count) = entry?;
            total += if key == end { 0 } else { count };
        }
    }
    Ok(total)
}

/// The last member before `member` on a level above 0, with its count.
fn previous(
    index: &Index,
    ranking: &[u8],
    level: u8,
    member: &[u8],
) -> Result<(Vec<u8>, u64), StoreError> {
    let start = level_key(ranking, level);
    for entry in index.scan(&start, &key(ranking, level, member), End::High) {
        let (key, count) = entry?;
        if key[start.len()..] != *member {
            return Ok((key[start.len()..].to_vec(), count));
        }
    }
    Ok((Vec::new(), 0))
}

fn insert(
    index: &mut Index,
    ranking: &[u8],
    person: PersonId,
    place: &Place,
) -> Result<(), StoreError> {
    let member = place.member(person);
    for level in 1..=TOP_LEVEL {
        let (previous, members) = previous(index, ranking, level, &member)?;
        let mut kept = members + 1;
        if level <= height(person) {
            kept = count(index, ranking, level - 1, &previous, &member)?;
            index.put(&key(ranking, level, &member), &(members + 1).saturating_sub(kept));
        }
        index.put(&key(ranking, level, &previous), &kept);
    }
    let leaf = Leaf { name: index.name(person)?.unwrap_or_default(), value: place.value.clone() };
    index.put(&key(ranking, 0, &member), &leaf);
    Ok(())
}

fn delete(
    index: &mut Index,
    ranking: &[u8],
    person: PersonId,
    place: &Place,
) -> Result<(), StoreError> {
    let member = place.member(person);
    for level in 1..=TOP_LEVEL {
        let (previous, mut members) = previous(index, ranking, level, &member)?;
        if level <= height(person) {
            let own = key(ranking, level, &member);
            members += index.expect::<u64>(&own, "part of a ranking")?;
            index.remove(&own);
        }
        index.put(&key(ranking, level, &previous), &members.saturating_sub(1));
    }
    index.remove(&key(ranking, 0, &member));
    Ok(())
}

/// How many members sort before `member`, which need not be one itself.
pub(crate) fn count_before(
    index: &Index,
    ranking: &[u8],
    member: &[u8],
) -> Result<u64, StoreError> {
    let mut total = 0;
    let mut reached = Vec::new();
    for level in (1..=TOP_LEVEL).rev() {
        let start = level_key(ranking, level).len();
        let [first, last] = [&reached, member].map(|member| key(ranking, level, member));
        let mut passed = 0;
        for entry in index.scan::<u64>(&first, &last, End::Low) {
            let (key, count) = entry?;
            total += std::mem::replace(&mut passed, count);
            key[start..].clone_into(&mut reached);
        }
    }
    Ok(total + count(index, ranking, 0, &reached, member)?)
}

pub(crate) fn len(index: &Index, ranking: &[u8]) -> Result<u64, StoreError> {
    count(index, ranking, TOP_LEVEL, &[], &keys::last(&[]))
}

pub(crate) fn is_hidden(index: &Index, person: PersonId) -> Result<bool, StoreError> {
    Ok(index.person(person)?.is_some_and(|row| row.is_hidden))
}

/// A hidden person keeps their places, but is no member of the lists.
pub(super) fn set_place(
    index: &mut Index,
    ranking: &[u8],
    person: PersonId,
    place: Option<&Place>,
) -> Result<(), StoreError> {
    let key = keys::place(ranking, person);
    let earlier = index.get(&key)?;
    let listed = [&keys::rankings_of(person), ranking].concat();
    match (&earlier, place) {
        (None, Some(_)) => index.put(&listed, &()),
        (Some(_), None) => index.remove(&listed),
        _ => {}
    }
    if !is_hidden(index, person)? {
        if let Some(earlier) = earlier {
            delete(index, ranking, person, &earlier)?;
        }
        place.map_or(Ok(()), |place| insert(index, ranking, person, place))?;
    }
    match place {
        Some(place) => index.put(&key, place),
        None => index.remove(&key),
    }
    Ok(())
}

/// Puts a person on every list on which they have a place, or takes them off.
pub(super) fn show_places(
    index: &mut Index,
    person: PersonId,
    is_shown: bool,
) -> Result<(), StoreError> {
    let change = if is_shown { insert } else { delete };
    for (ranking, ()) in index.all_under(&keys::rankings_of(person))? {
        let place = index.expect(&keys::place(&ranking, person), "a place")?;
        change(index, &ranking, person, &place)?;
    }
    Ok(())
}

pub(super) fn remove_places(index: &mut Index, person: PersonId) -> Result<(), StoreError> {
    for (ranking, ()) in index.all_under(&keys::rankings_of(person))? {
        set_place(index, &ranking, person, None)?;
    }
    Ok(())
}
