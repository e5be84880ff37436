//! A table: entries of the index in a database that is written once. sled's cost in time, memory and disk space
//! grows with its number of keys, so each of its values is a block of many entries.
//!
//! ```text
//! key   = the key of the block's last entry
//! value = postcard(bytes shared with the key before, the rest of the key, the value or none)…
//! ```

use std::ops::ControlFlow;

use crate::End;
use crate::database::folders::{self, Folder, Folders};
use crate::database::{Builder, Bytes, Database, TABLE_CACHE_BYTES};
use crate::error::StoreError;

/// A block takes no further entry once it is this large.
const BLOCK_BYTES: usize = 3 << 10;

/// A key with its value. `None` hides the value that an older table has for the key.
pub(crate) type Change = (Bytes, Option<Bytes>);
pub(crate) type Changes<'a> = Box<dyn Iterator<Item = Result<Change, StoreError>> + 'a>;

pub(crate) struct Table {
    database: Database,
    /// The size of its blocks.
    pub(crate) bytes: u64,
    pub(crate) folder: Folder,
}

impl Table {
    pub(crate) fn open(folder: Folder, bytes: u64) -> Result<Self, StoreError> {
        Ok(Self { database: Database::open_built(&folder.path, TABLE_CACHE_BYTES)?, bytes, folder })
    }

    /// Writes a table of `changes`, which are in order, unless there are none.
    pub(crate) fn write(
        folders: &Folders,
        changes: impl Iterator<Item = Result<Change, StoreError>>,
    ) -> Result<Option<Self>, StoreError> {
        let mut changes = changes.peekable();
        if changes.peek().is_none() {
            return Ok(None);
        }
        let folder = folders.unused(folders::TABLE);
        let mut builder = Builder::create(&folder.path)?;
        let mut bytes = 0;
        while changes.peek().is_some() {
            let mut block = Vec::new();
            let mut last = Bytes::default();
            while block.len() < BLOCK_BYTES
                && let Some((key, value)) = changes.next().transpose()?
            {
                let shared = last.iter().zip(&*key).take_while(|(one, other)| one == other).count();
                let entry = (shared, &key[shared..], value.as_deref());
                block = postcard::to_extend(&entry, block).expect("bytes always encode");
                last = key;
            }
            bytes += block.len() as u64;
            builder.push(last.to_vec(), block)?;
        }
        Ok(Some(Self { database: builder.finish(TABLE_CACHE_BYTES)?, bytes, folder }))
    }

    /// What the table says of a key, if it says anything.
    pub(crate) fn get(&self, key: &[u8]) -> Result<Option<Option<Bytes>>, StoreError> {
        let Some((_, block)) = self.database.built_from(key).next().transpose()? else {
            return Ok(None);
        };
        Ok(between(&block, key, key)?.pop().map(|(_, value)| value))
    }

    /// Its entries from `first` to `last`, in order from one end.
    pub(crate) fn scan(&self, first: Bytes, last: Bytes, from: End) -> Changes<'static> {
        let blocks: Box<dyn Iterator<Item = _>> = match from {
            End::Low => {
                let last = last.clone();
                let mut is_past = false;
                let mut blocks = self.database.built_from(&first);
                Box::new(std::iter::from_fn(move || {
                    let block = if is_past { None } else { blocks.next() }?;
                    is_past = !matches!(&block, Ok((key, _)) if *key < last);
                    Some(block)
                }))
            }
            End::High => {
                let earlier = self.database.range(first.clone()..last.clone()).rev();
                Box::new(self.database.built_from(&last).take(1).chain(earlier))
            }
        };
        Box::new(blocks.flat_map(move |block| {
            let (mut changes, error) = match block.and_then(|(_, it)| between(&it, &first, &last)) {
                Ok(changes) => (changes, None),
                Err(error) => (Vec::new(), Some(Err(error))),
            };
            if from == End::High {
                changes.reverse();
            }
            changes.into_iter().map(Ok).chain(error)
        }))
    }

    /// Checks that each block lies under its last key, after the block before it. Otherwise a lookup could miss
    /// an entry that a scan finds.
    pub(crate) fn check(&self) -> Result<(), StoreError> {
        let mut last = Vec::new();
        for block in self.database.built_from(&[]) {
            let (block_key, block) = block?;
            let mut is_in_order = true;
            read(&block, |key, _| {
                is_in_order &= *last < *key;
                key.clone_into(&mut last);
                ControlFlow::Continue(())
            })?;
            if !is_in_order || block_key != last {
                let path = self.folder.path.display();
                return Err(StoreError::Damaged(format!("the table {path} is out of order")));
            }
        }
        Ok(())
    }
}

fn between(block: &[u8], first: &[u8], last: &[u8]) -> Result<Vec<Change>, StoreError> {
    let mut changes = Vec::new();
    read(block, |key, value| {
        if (first..=last).contains(&key) {
            changes.push((key.into(), value.map(Bytes::from)));
        }
        if key < last { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(changes)
}

fn read(
    mut block: &[u8],
    mut visit: impl FnMut(&[u8], Option<&[u8]>) -> ControlFlow<()>,
) -> Result<(), StoreError> {
    let mut key = Vec::with_capacity(128);
    while !block.is_empty() {
        let ((shared, rest, value), later): ((usize, &[u8], _), _) =
            postcard::take_from_bytes(block).map_err(|_| {
                StoreError::Damaged("a block of the index is unreadable".to_owned())
            })?;
        key.truncate(shared);
        key.extend_from_slice(rest);
        block = later;
        if visit(&key, value).is_break() {
            break;
        }
    }
    Ok(())
}
