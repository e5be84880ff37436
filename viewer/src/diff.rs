//! Writes the difference between two values as the text of a JSON Patch (RFC 6902).
//!
//! A replay compares millions of values, and nearly all are unchanged. So this builds a path only for
//! a value that differs, and makes no tree of operations. `json_patch::diff` does both, and takes
//! several times as long.

use std::fmt;

use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::exact_numbers::Exact;

/// A JSON Patch, already serialised. The default changes nothing.
#[derive(Debug, Clone, Serialize)]
#[serde(transparent)]
pub(crate) struct Patch(Box<RawValue>);

impl Default for Patch {
    fn default() -> Self {
        PatchWriter::default().finish()
    }
}

/// Where a value is. It displays as a JSON Pointer (RFC 6901).
#[derive(Clone, Copy)]
enum Path<'a> {
    Pointer(&'a str),
    Field(&'a Path<'a>, &'a str),
    Item(&'a Path<'a>, usize),
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Pointer(pointer) => out.write_str(pointer),
            Self::Field(parent, key) if key.contains(['~', '/']) => {
                write!(out, "{parent}/{}", key.replace('~', "~0").replace('/', "~1"))
            }
            Self::Field(parent, key) => write!(out, "{parent}/{key}"),
            Self::Item(parent, index) => write!(out, "{parent}/{index}"),
        }
    }
}

#[derive(Serialize)]
#[serde(tag = "op", rename_all = "snake_case")]
enum Operation<'a> {
    Add { path: &'a str, value: Exact<'a> },
    Remove { path: &'a str },
    Replace { path: &'a str, value: Exact<'a> },
}

/// Builds one [`Patch`].
#[derive(Default)]
pub(crate) struct PatchWriter {
    /// The operations so far, each followed by a comma.
    text: Vec<u8>,
}

impl PatchWriter {
    /// Adds the operations that turn `old` into `new`, which are both at `pointer`.
    pub(crate) fn add(&mut self, pointer: &str, old: &Value, new: &Value) {
        self.diff(Path::Pointer(pointer), old, new);
    }

    pub(crate) fn finish(mut self) -> Patch {
        self.text.pop();
        let list = [b"[", &self.text[..], b"]"].concat();
        Patch(serde_json::from_slice(&list).expect("each operation is valid JSON"))
    }

    fn diff(&mut self, path: Path<'_>, old: &Value, new: &Value) {
        match (old, new) {
            (Value::Object(old), Value::Object(new)) => self.diff_objects(path, old, new),
            (Value::Array(old), Value::Array(items)) if !is_better_replaced(old, items) => {
                self.diff_arrays(path, old, items);
            }
            _ if old == new => {}
            _ => self.write(Operation::Replace { path: &path.to_string(), value: Exact(new) }),
        }
    }

    fn diff_objects(&mut self, path: Path<'_>, old: &Map<String, Value>, new: &Map<String, Value>) {
        let mut old_fields = old.iter();
        let mut shared = 0;
        for (key, value) in new {
            // Both usually have the same keys in the same order, and then no key has to be hashed.
            let in_same_place = old_fields.next().filter(|(old_key, _)| *old_key == key);
            let path = Path::Field(&path, key);
            match in_same_place.map(|(_, value)| value).or_else(|| old.get(key)) {
                Some(old_value) => {
                    shared += 1;
                    self.diff(path, old_value, value);
                }
                None => self.write(Operation::Add { path: &path.to_string(), value: Exact(value) }),
            }
        }
        if shared < old.len() {
            for key in old.keys().filter(|&key| !new.contains_key(key)) {
                self.write(Operation::Remove { path: &Path::Field(&path, key).to_string() });
            }
        }
    }

    /// When one item moves, the items that it passes are kept, and not each turned into its neighbour.
    fn diff_arrays(&mut self, path: Path<'_>, mut old: &[Value], mut new: &[Value]) {
        let mut index = 0;
        while let Some(step) = next_step(old, new) {
            let path = Path::Item(&path, index);
            match step {
                Step::Keep => {}
                Step::Edit => self.diff(path, &old[0], &new[0]),
                Step::Add => {
                    self.write(Operation::Add { path: &path.to_string(), value: Exact(&new[0]) })
                }
                Step::Remove => self.write(Operation::Remove { path: &path.to_string() }),
            }
            if step != Step::Add {
                old = &old[1..];
            }
            if step != Step::Remove {
                new = &new[1..];
                index += 1;
            }
        }
    }

    fn write(&mut self, operation: Operation<'_>) {
        serde_json::to_writer(&mut self.text, &operation).expect("an operation holds only JSON");
        self.text.push(b',');
    }
}

/// What happens to the first items of two arrays.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    Keep,
    Edit,
    Add,
    Remove,
}

/// Looks one item ahead for a better match. The choice affects only the size of the patch.
fn next_step(old: &[Value], new: &[Value]) -> Option<Step> {
    Some(match (old, new) {
        ([], []) => return None,
        ([], _) => Step::Add,
        (_, []) => Step::Remove,
        ([old, ..], [new, ..]) if is_identical(old, new) => Step::Keep,
        ([first_old, later_old @ ..], [first_new, later_new @ ..]) => {
            let if_edited = shared_fields(first_old, first_new);
            let if_removed = later_old.first().map_or(0, |next| shared_fields(next, first_new));
            let if_added = later_new.first().map_or(0, |next| shared_fields(first_old, next));
            if if_edited >= if_removed.max(if_added) {
                Step::Edit
            } else if if_removed >= if_added {
                Step::Remove
            } else {
                Step::Add
            }
        }
    })
}

/// How many fields two objects have in the same place, with the same value.
fn shared_fields(one: &Value, other: &Value) -> usize {
    let (Value::Object(one), Value::Object(other)) = (one, other) else { return 0 };
    let pairs = one.iter().zip(other);
    pairs
        .filter(|((key, value), (other_key, other_value))| {
            key == other_key && is_identical(value, other_value)
        })
        .count()
}

/// Whether two values are equal, with their keys in the same order. Unlike `==`, it hashes no key.
fn is_identical(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Object(one), Value::Object(other)) => {
            one.len() == other.len()
                && one.iter().zip(other).all(|((key, value), (other_key, other_value))| {
                    key == other_key && is_identical(value, other_value)
                })
        }
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len()
                && one.iter().zip(other).all(|(one, other)| is_identical(one, other))
        }
        _ => one == other,
    }
}

/// Whether a list of numbers, such as cells, has changed in so many places that it is shorter than the
/// operations for them.
fn is_better_replaced(old: &[Value], new: &[Value]) -> bool {
    /// An operation takes about as many bytes as this many small numbers.
    const NUMBERS_IN_AN_OPERATION: usize = 16;
    if !new.iter().all(Value::is_number) {
        return false;
    }
    let replaced = old.iter().zip(new).filter(|(old, new)| old != new).count();
    let operations = replaced + old.len().abs_diff(new.len());
    operations > 1 + new.len() / NUMBERS_IN_AN_OPERATION
}

#[cfg(test)]
mod tests {
    use reprise_core::{Seed, Stream};
    use serde_json::json;

    use super::*;

    fn patch(old: &Value, new: &Value) -> Value {
        let mut writer = PatchWriter::default();
        writer.add("", old, new);
        json!(writer.finish())
    }

    /// There are few keys and numbers, so that two values have much in common.
    fn random_value(random: &mut Stream, depth: u32) -> Value {
        let items = 0..random.below(5);
        match random.below(if depth == 0 { 3 } else { 9 }) {
            0 => Value::Null,
            1 | 2 => random.below(3).into(),
            3 => items.map(|_| random.below(3)).collect(),
            4 | 5 => items.map(|_| random_value(random, depth - 1)).collect(),
            _ => {
                let keys = ["a", "0", "", "a/b", "~1", "\"é\n"];
                items
                    .map(|_| (*random.pick(&keys).unwrap(), random_value(random, depth - 1)))
                    .collect()
            }
        }
    }

    #[test]
    fn another_library_turns_the_old_value_into_the_new_with_the_patch() {
        let mut random = Seed([3; 32]).stream("values", 0);
        for _ in 0..3_000 {
            let [old, new] = [(); 2].map(|()| random_value(&mut random, 3));
            let operations: json_patch::Patch = serde_json::from_value(patch(&old, &new)).unwrap();
            let mut patched = old.clone();
            json_patch::patch(&mut patched, &operations).unwrap();
            assert_eq!(patched, new, "from {old}");
            assert_eq!(patch(&new, &new), json!([]));
        }
    }

    #[test]
    fn an_item_that_moves_leaves_the_others_alone() {
        let list = |cells: [u8; 4]| json!(cells.map(|cell| json!({"kind": "pawn", "at": cell})));
        let moved = json!([
            {"op": "remove", "path": "/0"},
            {"op": "add", "path": "/2", "value": {"kind": "pawn", "at": 5}},
        ]);
        assert_eq!(patch(&list([1, 2, 3, 9]), &list([2, 3, 5, 9])), moved);
    }

    #[test]
    fn a_list_of_numbers_is_replaced_only_if_that_is_shorter() {
        let shifted = patch(&json!([1, 2, 3]), &json!([2, 3]));
        assert_eq!(shifted, json!([{"op": "replace", "path": "", "value": [2, 3]}]));
        let longer = patch(&json!([1, 2]), &json!([1, 2, 3]));
        assert_eq!(longer, json!([{"op": "add", "path": "/2", "value": 3}]));
    }
}
