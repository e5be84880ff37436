//! Parses JSON into a [`Value`]. It refuses repeated keys, and anything past the limits.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use crate::limits::{self, Exceeded};

/// Values in a record of a trace or a fixture, which holds a whole state or all of a game's content.
const STATE_VALUES: usize = 250_000;

/// The limits on one parse, and how much of them it has used.
pub(super) struct Budget {
    /// Whether the limits of a log apply. Without them any number is accepted, and more values.
    bounded: bool,
    values: Cell<usize>,
    /// The limit that has ended the read, if one has.
    pub(super) exceeded: Cell<Option<Exceeded>>,
}

impl Budget {
    pub(super) fn new(bounded: bool) -> Self {
        Self { bounded, values: Cell::new(0), exceeded: Cell::new(None) }
    }

    /// The reader of a value that stands `depth` levels down.
    pub(super) fn at(&self, depth: usize) -> Strict<'_> {
        Strict { depth, budget: self }
    }

    /// The reader of a setup, a command or a claim. In a text log the record around it is one level.
    pub(super) fn in_record(&self) -> Strict<'_> {
        self.at(1)
    }

    fn check<E: de::Error>(&self, count: usize, limit: usize, what: &'static str) -> Result<(), E> {
        limits::check(count, limit, what).map_err(|limit| {
            self.exceeded.set(Some(limit.clone()));
            E::custom(limit)
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Strict<'a> {
    depth: usize,
    budget: &'a Budget,
}

impl Strict<'_> {
    fn inner<E: de::Error>(self) -> Result<Self, E> {
        let depth = self.depth + 1;
        if self.budget.bounded {
            self.budget.check(depth, limits::JSON_DEPTH, "levels of JSON")?;
        }
        Ok(Self { depth, ..self })
    }
}

fn too_large<E: de::Error>(number: impl fmt::Display) -> E {
    E::custom(format!(
        "the number {number} is past the limit of 2^53; write a larger integer as a decimal string"
    ))
}

impl<'de> DeserializeSeed<'de> for Strict<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        let budget = self.budget;
        budget.values.update(|values| values + 1);
        let most = if budget.bounded { limits::JSON_VALUES } else { STATE_VALUES };
        budget.check(budget.values.get(), most, "values in JSON")?;
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Strict<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Value, E> {
        if self.budget.bounded && value > limits::JSON_NUMBER {
            Err(too_large(value))
        } else {
            Ok(value.into())
        }
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Value, E> {
        let fits = !self.budget.bounded || value.unsigned_abs() <= limits::JSON_NUMBER;
        if fits { Ok(value.into()) } else { Err(too_large(value)) }
    }

    /// Some languages write 1 as `1.0`.
    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Value, E> {
        if value.fract() == 0.0 && value.abs() < limits::JSON_NUMBER as f64 {
            Ok((value as i64).into())
        } else if !self.budget.bounded || value.fract() != 0.0 {
            Ok(value.into())
        } else {
            Err(too_large(format_args!("{value:e}")))
        }
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Value, A::Error> {
        let inner = self.inner()?;
        let mut items = Vec::new();
        while let Some(item) = seq.next_element_seed(inner)? {
            items.push(item);
        }
        Ok(Value::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let inner = self.inner()?;
        let mut fields = Map::new();
        while let Some(key) = map.next_key::<String>()? {
            if fields.contains_key(&key) {
                return Err(de::Error::custom(format!("the key `{key}` is repeated")));
            }
            fields.insert(key, map.next_value_seed(inner)?);
        }
        Ok(Value::Object(fields))
    }
}
