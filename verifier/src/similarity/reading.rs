//! Splits a state into fields, so that those which only count can be left out of its digest.
//!
//! A field is a path into the JSON of [`Run::inspect`] without its array indices, such as `units[].hp`. Each
//! word of a short string is a field too, since a FEN ends in two counters.

use std::collections::BTreeMap;

use reprise_core::Run;
use serde_json::{Number, Value};

use super::digest;

/// The digest of a field's path.
pub(super) type FieldId = u64;

/// The field that holds the run's own state hash. It stands in where `inspect` shows too little.
pub(super) const STATE_HASH: FieldId = 0;
/// The field that holds all those past [`MOST_FIELDS`].
const OTHER_FIELDS: FieldId = 1;
const ROOT: u64 = 2;

const MOST_FIELDS: usize = 128;
/// The words of a string after these are read as the items of one array.
const NAMED_WORDS: usize = 8;

/// All the values at one path.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Field {
    /// The sum of the digests of the values, each with its exact place.
    pub(super) digest: u64,
    pub(super) values: u32,
    /// The sum of those that are numbers.
    pub(super) total: f64,
}

/// One state, by field.
#[derive(Debug, Clone, Default)]
pub(super) struct Reading(BTreeMap<FieldId, Field>);

impl Reading {
    pub(super) fn of(run: &Run) -> Self {
        let mut reading = Self::default();
        reading.add(STATE_HASH, digest::bytes(&run.state_hash().0), 0.0);
        reading.read(&run.inspect(), ROOT, ROOT);
        reading
    }

    /// The sum of the digests of the fields that `is_kept` accepts.
    pub(super) fn digest(&self, is_kept: impl Fn(FieldId) -> bool) -> u64 {
        let kept = self.0.iter().filter(|&(&id, _)| is_kept(id));
        kept.fold(0, |sum, (_, field)| sum.wrapping_add(field.digest))
    }

    /// The fields that differ in `next`, before and after. An absent field is the default one.
    pub(super) fn changes<'a>(
        &'a self,
        next: &'a Self,
    ) -> impl Iterator<Item = (FieldId, Field, Field)> + 'a {
        let added = next.0.keys().filter(|id| !self.0.contains_key(id));
        let both = self.0.keys().chain(added).map(|&id| (id, self.field(id), next.field(id)));
        both.filter(|(_, before, after)| before.digest != after.digest)
    }

    fn field(&self, id: FieldId) -> Field {
        self.0.get(&id).copied().unwrap_or_default()
    }

    /// `place` is the digest of the path with its array indices.
    fn read(&mut self, value: &Value, id: FieldId, place: u64) {
        match value {
            Value::Object(members) => {
                for (key, member) in members {
                    let key = digest::bytes(key.as_bytes());
                    self.read(member, digest::pair(id, key), digest::pair(place, key));
                }
            }
            Value::Array(items) => {
                for (index, item) in (0..).zip(items) {
                    self.read(item, digest::pair(id, u64::MAX), digest::pair(place, index));
                }
            }
            Value::String(text) => {
                for (index, word) in text.split(' ').enumerate() {
                    let id = digest::pair(id, index.min(NAMED_WORDS) as u64);
                    let place = digest::pair(place, index as u64);
                    let number = word.parse::<u32>().map_or(0.0, f64::from);
                    self.add(id, digest::pair(place, digest::bytes(word.as_bytes())), number);
                }
            }
            Value::Number(number) => {
                let rounded = rounded(number);
                self.add(id, digest::pair(place, rounded.to_bits()), rounded);
            }
            Value::Bool(is_set) => self.add(id, digest::pair(place, 1 + u64::from(*is_set)), 0.0),
            Value::Null => {}
        }
    }

    fn add(&mut self, id: FieldId, digest: u64, number: f64) {
        let has_room = self.0.len() < MOST_FIELDS || self.0.contains_key(&id);
        let field = self.0.entry(if has_room { id } else { OTHER_FIELDS }).or_default();
        field.digest = field.digest.wrapping_add(digest);
        field.values += 1;
        field.total += number;
    }
}

/// Rounds a fraction, because two nudges that cancel out still leave a float's last bits changed for good.
fn rounded(number: &Number) -> f64 {
    const STEPS_IN_ONE: f64 = 16.0;
    // Adding zero turns -0.0 into 0.0.
    (number.as_f64().unwrap_or_default() * STEPS_IN_ONE).round() / STEPS_IN_ONE + 0.0
}
