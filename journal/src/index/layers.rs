//! Sorted keys in layers, of which the newest that has a key gives its value. The changes since the last store
//! was closed are in memory, and all older ones are in [`Table`]s, which are merged as they pile up.
//!
//! A clone costs next to nothing, and does not see later changes.

use std::sync::Arc;

use immutable_chunkmap::map::Map;

use super::table::{Change, Changes, Table};
use crate::End;
use crate::database::Bytes;
use crate::database::folders::Folders;
use crate::error::StoreError;

/// A change copies the chunk that it falls in, so the chunks are small.
type Memory = Map<Bytes, Option<Bytes>, 32>;

/// Above every key.
pub(crate) const LAST_KEY: &[u8] = &[0xfe];

#[derive(Clone, Default)]
pub(crate) struct Layers {
    /// The changes of the open store's commits.
    newest: Memory,
    /// Those of a store that is being closed.
    frozen: Memory,
    /// The oldest first.
    pub(crate) tables: Vec<Arc<Table>>,
}

impl Layers {
    pub(crate) fn of_tables(tables: Vec<Arc<Table>>) -> Self {
        Self { tables, ..Self::default() }
    }

    pub(crate) fn get(&self, key: &[u8]) -> Result<Option<Bytes>, StoreError> {
        if let Some(value) = self.newest.get(key).or_else(|| self.frozen.get(key)) {
            return Ok(value.clone());
        }
        find(&self.tables, key)
    }

    pub(crate) fn set(&mut self, key: &[u8], value: Option<&[u8]>) {
        self.newest.insert_cow(key.into(), value.map(Bytes::from));
    }

    /// The entries from `first` to `last`, in order from one end. Stop at the first error.
    pub(crate) fn scan<'a>(
        &'a self,
        first: &[u8],
        last: &[u8],
        from: End,
    ) -> impl Iterator<Item = Result<(Bytes, Bytes), StoreError>> + use<'a> {
        let mut layers = Vec::new();
        if first <= last {
            let first = Bytes::from(first);
            let last = Bytes::from(last);
            for memory in [&self.newest, &self.frozen] {
                let changes = memory.range(first.clone()..=last.clone());
                let changes = changes.map(|(key, value)| Ok((key.clone(), value.clone())));
                layers.push(match from {
                    End::Low => Box::new(changes) as Changes,
                    End::High => Box::new(changes.rev()),
                });
            }
            let tables = self.tables.iter().rev();
            layers.extend(tables.map(|table| table.scan(first.clone(), last.clone(), from)));
        }
        merge(layers, from).filter_map(|change| {
            change.map(|(key, value)| value.map(|value| (key, value))).transpose()
        })
    }

    /// Takes the changes that have been made to a clone. Its older layers may be out of date by now.
    pub(crate) fn take_newest(&mut self, changed: Self) {
        self.newest = changed.newest;
    }

    /// Sets the changes so far aside, to be written as a table. No others may be waiting for that.
    pub(crate) fn freeze(&mut self) {
        self.frozen = std::mem::take(&mut self.newest);
    }

    pub(crate) fn write_frozen(&self, folders: &Folders) -> Result<Option<Arc<Table>>, StoreError> {
        let changes = self.frozen.into_iter().map(|(key, value)| Ok((key.clone(), value.clone())));
        write(folders, changes, &self.tables)
    }

    /// Puts the result of [`write_frozen`](Self::write_frozen) in the place of the changes that it holds.
    pub(crate) fn replace_frozen(&mut self, table: Option<Arc<Table>>) {
        self.frozen = Memory::default();
        self.tables.extend(table);
    }

    /// The newest tables, if they ought to be merged. Each table is to be larger than all newer ones together, so
    /// their number grows with the logarithm of the index's size.
    ///
    /// The `skipped` oldest ones are left as they are.
    pub(crate) fn due_for_merging(&self, skipped: usize) -> Option<&[Arc<Table>]> {
        let newer = |place: usize| self.tables[place + 1..].iter().map(|it| it.bytes).sum::<u64>();
        let oldest =
            (skipped..self.tables.len()).find(|&place| self.tables[place].bytes <= newer(place))?;
        Some(&self.tables[oldest..])
    }

    /// One table in the place of `tables`, which are its newest. It fails once `goes_on` is false.
    pub(crate) fn write_merged(
        &self,
        folders: &Folders,
        tables: &[Arc<Table>],
        goes_on: impl Fn() -> bool,
    ) -> Result<Option<Arc<Table>>, StoreError> {
        let newest_first = tables.iter().rev();
        let layers = newest_first.map(|it| it.scan(Bytes::default(), LAST_KEY.into(), End::Low));
        let cancelled = || std::io::Error::from(std::io::ErrorKind::Interrupted).into();
        let changes = merge(layers.collect(), End::Low)
            .map(|change| if goes_on() { change } else { Err(cancelled()) });
        write(folders, changes, &self.tables[..self.tables.len() - tables.len()])
    }

    /// Puts the result of [`write_merged`](Self::write_merged) in the place of the tables that it holds.
    pub(crate) fn replace_tables(&mut self, old: &[Arc<Table>], merged: Option<Arc<Table>>) {
        if let Some(first) = self.tables.iter().position(|table| Arc::ptr_eq(table, &old[0])) {
            self.tables.splice(first..first + old.len(), merged);
        }
    }
}

fn find(tables: &[Arc<Table>], key: &[u8]) -> Result<Option<Bytes>, StoreError> {
    for table in tables.iter().rev() {
        if let Some(value) = table.get(key)? {
            return Ok(value);
        }
    }
    Ok(None)
}

/// A removed key is left out unless it hides a value in the `older` tables. Every refereed run adds and removes a due
/// time, and a scan would have to pass all of those.
fn write(
    folders: &Folders,
    changes: impl Iterator<Item = Result<Change, StoreError>>,
    older: &[Arc<Table>],
) -> Result<Option<Arc<Table>>, StoreError> {
    let hides_nothing = |key: &[u8]| matches!(find(older, key), Ok(None));
    let changes = changes.filter(|change| !matches!(change, Ok((key, None)) if hides_nothing(key)));
    Ok(Table::write(folders, changes)?.map(Arc::new))
}

/// The changes of several layers, the newest layer first, with each key once.
fn merge(layers: Vec<Changes<'_>>, from: End) -> impl Iterator<Item = Result<Change, StoreError>> {
    let mut layers: Vec<_> = layers.into_iter().map(Iterator::peekable).collect();
    std::iter::from_fn(move || {
        let mut next: Option<(usize, &Bytes)> = None;
        for (number, layer) in layers.iter_mut().enumerate() {
            match layer.peek() {
                Some(Err(_)) => return layers[number].next(),
                Some(Ok((key, _))) => {
                    let comes_before = |(_, other)| match from {
                        End::Low => key < other,
                        End::High => key > other,
                    };
                    if next.is_none_or(comes_before) {
                        next = Some((number, key));
                    }
                }
                None => {}
            }
        }
        let (number, key) = next.map(|(number, key)| (number, key.clone()))?;
        for older in &mut layers[number + 1..] {
            older.next_if(|change| matches!(change, Ok((other, _)) if *other == key));
        }
        layers[number].next()
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use reprise_engine::Seed;

    use super::*;

    #[test]
    fn layers_read_like_one_sorted_map() {
        let dir = tempfile::tempdir().unwrap();
        let folders = Folders::new(dir.path()).unwrap();
        let mut random = Seed([3; 32]).stream("layers", 0);
        let mut layers = Layers::default();
        let mut model = BTreeMap::new();
        let key = |number: u32| format!("key {number}").into_bytes();
        for round in 0..12 {
            for _ in 0..600 {
                let key = key(random.below(1500));
                let value = (random.below(4) > 0).then(|| vec![round; random.below(900) as usize]);
                layers.set(&key, value.as_deref());
                match value {
                    Some(value) => model.insert(key, value),
                    None => model.remove(&key),
                };
            }
            for _ in 0..30 {
                let [first, last] = [(); 2].map(|()| key(random.below(1500)));
                assert_eq!(
                    layers.get(&first).unwrap().as_deref(),
                    model.get(&first).map(|it| &**it)
                );
                let within = |(key, _): &(&Vec<u8>, _)| (&first..=&last).contains(key);
                let mut expected: Vec<(Bytes, Bytes)> = model
                    .iter()
                    .filter(within)
                    .map(|(key, it)| (key[..].into(), it[..].into()))
                    .collect();
                for from in [End::Low, End::High] {
                    let found: Vec<_> =
                        layers.scan(&first, &last, from).map(Result::unwrap).collect();
                    assert_eq!(found, expected, "round {round}");
                    expected.reverse();
                }
            }
            let table = layers.write_frozen(&folders).unwrap();
            layers.replace_frozen(table);
            layers.freeze();
            if let Some(due) = layers.due_for_merging(0).map(<[_]>::to_vec) {
                let merged = layers.write_merged(&folders, &due, || true).unwrap();
                layers.replace_tables(&due, merged);
            }
            layers.tables.iter().for_each(|table| table.check().unwrap());
        }
        assert!((1..=4).contains(&layers.tables.len()));
    }

    #[test]
    fn a_table_keeps_a_removed_key_only_while_it_hides_a_value() {
        let dir = tempfile::tempdir().unwrap();
        let folders = Folders::new(dir.path()).unwrap();
        let mut layers = Layers::default();
        let mut close = |changes: &[(&str, Option<&[u8]>)]| {
            changes.iter().for_each(|(key, value)| layers.set(key.as_bytes(), *value));
            layers.freeze();
            layers.replace_frozen(layers.write_frozen(&folders).unwrap());
        };
        close(&[("old", Some(b"1"))]);
        close(&[("brief", Some(b"2")), ("brief", None), ("longer", Some(b"3"))]);
        close(&[("longer", None), ("old", None)]);
        let keys = |table: &Table| -> Vec<Bytes> {
            let changes = table.scan(Bytes::default(), LAST_KEY.into(), End::Low);
            changes.map(|change| change.unwrap().0).collect()
        };
        assert_eq!(keys(&layers.tables[1]), ["longer"]);
        let merged = layers.write_merged(&folders, &layers.tables[1..], || true).unwrap();
        assert_eq!(keys(&merged.unwrap()), ["old"]);
    }
}
