//! A table: sorted entries of the index, in a file that is written once. It is no sled database, because sled keeps
//! hundreds of megabytes of a large one in memory, whatever its cache is set to.
//!
//! ```text
//! table = (block of entries… ‖ block of pointers to those)… ‖ block of pointers to those ‖ its offset (u64)
//! block = postcard(bytes shared with the key before, the rest of the key, the value or none)… ‖ CRC-32
//! ```
//!
//! A pointer is an entry with the last key of a block, whose value says where that block lies. Only the last block
//! of pointers is kept in memory, so a lookup reads two blocks.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use crate::database::Bytes;
use crate::database::folders::{self, Folder, Folders};
use crate::encoding::{Raw, decode, encode};
use crate::error::StoreError;
use crate::{End, system};

const FILE: &str = "table";
/// A block takes no further entry once it is this large.
const BLOCK_BYTES: usize = 2 << 10;

/// A key with its value. `None` hides the value that an older table has for the key.
pub(crate) type Change = (Bytes, Option<Bytes>);
pub(crate) type Changes<'a> = Box<dyn Iterator<Item = Result<Change, StoreError>> + 'a>;

/// Where a block lies in the file, with its checksum.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Extent {
    offset: u64,
    length: u64,
}

#[derive(Clone)]
struct Pointer {
    last_key: Bytes,
    block: Extent,
}

pub(crate) struct Table {
    file: File,
    /// The pointers to the other blocks of pointers.
    top: Vec<Pointer>,
    /// The size of its file.
    pub(crate) bytes: u64,
    pub(crate) folder: Folder,
}

impl Table {
    pub(crate) fn open(folder: Folder, bytes: u64) -> Result<Self, StoreError> {
        let path = folder.path.join(FILE);
        let file = File::open(&path).map_err(|cause| StoreError::opening(&path, cause))?;
        let mut table = Self { file, top: Vec::new(), bytes, folder };
        if table.file.metadata()?.len() != bytes {
            return Err(table.damaged("has another size than it was written with"));
        }
        let mut offset = [0; 8];
        let end = bytes.saturating_sub(offset.len() as u64);
        system::read_exact_at(&table.file, &mut offset, end)?;
        let offset = u64::from_be_bytes(offset);
        table.top = table.pointers(Extent { offset, length: end.saturating_sub(offset) })?;
        Ok(table)
    }

    /// Writes a table of `changes`, which are in order, unless there are none. It is durable on return.
    pub(crate) fn write(
        folders: &Folders,
        changes: impl Iterator<Item = Result<Change, StoreError>>,
    ) -> Result<Option<Self>, StoreError> {
        let mut changes = changes.peekable();
        if changes.peek().is_none() {
            return Ok(None);
        }
        let folder = folders.unused(folders::TABLE);
        fs::create_dir(&folder.path)?;
        let file = File::create(folder.path.join(FILE))?;
        let mut out = Output { file: BufWriter::with_capacity(256 << 10, &file), offset: 0 };
        let [mut entries, mut pointers, mut top] = <[BlockBuilder; 3]>::default();
        while let Some((key, value)) = changes.next().transpose()? {
            entries.push(&key, value.as_deref());
            let is_last = changes.peek().is_none();
            if is_last || entries.is_full() {
                pointers.push(&key, Some(&encode(&out.write(&mut entries)?)));
            }
            if is_last || pointers.is_full() {
                top.push(&key, Some(&encode(&out.write(&mut pointers)?)));
            }
        }
        let offset = out.write(&mut top)?.offset;
        out.file.write_all(&offset.to_be_bytes())?;
        out.file.flush()?;
        file.sync_all()?;
        system::sync_dir(&folder.path)?;
        system::sync_dir(folders.dir())?;
        Self::open(folder, file.metadata()?.len()).map(Some)
    }

    /// What the table says of a key, if it says anything.
    pub(crate) fn get(&self, key: &[u8]) -> Result<Option<Option<Bytes>>, StoreError> {
        let [pointer] = covering(&self.top, key, key) else { return Ok(None) };
        let mut block = None;
        read(&self.block(pointer.block)?, |last_key, value| {
            if last_key < key {
                return ControlFlow::Continue(());
            }
            block = Some(decode(value.unwrap_or_default()));
            ControlFlow::Break(())
        })?;
        let Some(block) = block.transpose()? else { return Ok(None) };
        Ok(between(&self.block(block)?, key, key)?.pop().map(|(_, value)| value))
    }

    /// Its entries from `first` to `last`, in order from one end.
    pub(crate) fn scan(&self, first: Bytes, last: Bytes, from: End) -> Changes<'_> {
        let top = in_order(Ok(covering(&self.top, &first, &last).iter()), from);
        let (first_key, last_key) = (first.clone(), last.clone());
        let blocks = top.flat_map(move |pointer| {
            let pointers = pointer.and_then(|pointer| self.pointers(pointer.block));
            in_order(pointers.map(|all| covering(&all, &first_key, &last_key).to_vec()), from)
        });
        Box::new(blocks.flat_map(move |pointer| {
            let block = pointer.and_then(|pointer| self.block(pointer.block));
            in_order(block.and_then(|block| between(&block, &first, &last)), from)
        }))
    }

    /// Checks that the keys rise, and that each pointer has the last key of its block. Otherwise a lookup could
    /// miss an entry that a scan finds.
    pub(crate) fn check(&self) -> Result<(), StoreError> {
        let mut last = Vec::new();
        let mut is_in_order = true;
        for upper in &self.top {
            for pointer in self.pointers(upper.block)? {
                read(&self.block(pointer.block)?, |key, _| {
                    is_in_order &= *last < *key;
                    key.clone_into(&mut last);
                    ControlFlow::Continue(())
                })?;
                is_in_order &= pointer.last_key == last;
            }
            is_in_order &= upper.last_key == last;
        }
        if is_in_order { Ok(()) } else { Err(self.damaged("is out of order")) }
    }

    fn block(&self, Extent { offset, length }: Extent) -> Result<Vec<u8>, StoreError> {
        let damaged = || self.damaged(&format!("is changed in the block at byte {offset}"));
        if offset.checked_add(length).is_none_or(|end| end > self.bytes) {
            return Err(damaged());
        }
        let mut block = vec![0; length as usize];
        system::read_exact_at(&self.file, &mut block, offset)?;
        let intact = block.split_last_chunk().filter(|(entries, sum)| crc(entries) == **sum);
        let length = intact.ok_or_else(damaged)?.0.len();
        block.truncate(length);
        Ok(block)
    }

    fn pointers(&self, block: Extent) -> Result<Vec<Pointer>, StoreError> {
        let mut pointers = Vec::new();
        read(&self.block(block)?, |key, value| {
            let block = decode(value.unwrap_or_default());
            pointers.push(block.map(|block| Pointer { last_key: key.into(), block }));
            ControlFlow::Continue(())
        })?;
        pointers.into_iter().collect()
    }

    fn damaged(&self, what: &str) -> StoreError {
        StoreError::Damaged(format!("the table {} {what}", self.folder.path.display()))
    }
}

/// The pointers to the blocks that can hold keys from `first` to `last`.
fn covering<'a>(pointers: &'a [Pointer], first: &[u8], last: &[u8]) -> &'a [Pointer] {
    let before = |key: &[u8]| pointers.partition_point(|pointer| *pointer.last_key < *key);
    pointers.get(before(first)..pointers.len().min(before(last) + 1)).unwrap_or_default()
}

/// The items from one end, or else the error.
fn in_order<T>(
    items: Result<impl IntoIterator<Item = T, IntoIter: DoubleEndedIterator>, StoreError>,
    from: End,
) -> impl Iterator<Item = Result<T, StoreError>> {
    let mut items = items.map(IntoIterator::into_iter).map_err(Some);
    std::iter::from_fn(move || match (&mut items, from) {
        (Ok(items), End::Low) => items.next().map(Ok),
        (Ok(items), End::High) => items.next_back().map(Ok),
        (Err(error), _) => error.take().map(Err),
    })
}

#[derive(Default)]
struct BlockBuilder {
    bytes: Vec<u8>,
    last_key: Vec<u8>,
}

impl BlockBuilder {
    fn push(&mut self, key: &[u8], value: Option<&[u8]>) {
        let shared = self.last_key.iter().zip(key).take_while(|(one, other)| one == other).count();
        let entry = (shared, Raw(&key[shared..]), value.map(Raw));
        crate::encoding::encode_into(&entry, &mut self.bytes);
        key.clone_into(&mut self.last_key);
    }

    fn is_full(&self) -> bool {
        self.bytes.len() >= BLOCK_BYTES
    }
}

struct Output<'a> {
    file: BufWriter<&'a File>,
    offset: u64,
}

impl Output<'_> {
    /// Writes a block, and leaves its builder empty.
    fn write(&mut self, block: &mut BlockBuilder) -> io::Result<Extent> {
        block.bytes.extend(crc(&block.bytes));
        self.file.write_all(&block.bytes)?;
        let extent = Extent { offset: self.offset, length: block.bytes.len() as u64 };
        self.offset += extent.length;
        block.bytes.clear();
        block.last_key.clear();
        Ok(extent)
    }
}

fn crc(bytes: &[u8]) -> [u8; 4] {
    crc32fast::hash(bytes).to_be_bytes()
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
