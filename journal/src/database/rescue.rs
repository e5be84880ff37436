//! The file `rescue`: a copy of what sled's recovery could destroy, made before each open.
//!
//! sled replays what was written since its last snapshot, and overwrites everything after the first
//! damage that it meets. The copy goes once the open has succeeded, and otherwise stays for a
//! salvage. This file knows sled 0.34's segment header, and the names of its snapshots.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::{DATA, SEGMENT_BYTES, catch_store_panic, wait_until_readable};
use crate::error::StoreError;
use crate::system;

pub(crate) const FILE: &str = "rescue";
const UNFINISHED: &str = "rescue.new";
/// The bytes of a segment's header.
const HEADER_BYTES: usize = 20;

/// Makes the copy of the stores that are still written to, unless an earlier open failed and left one. If the copy
/// fails, as on a nearly full disk, the open goes on without it.
pub(crate) fn prepare(dir: &Path, stores: &[PathBuf]) {
    let unfinished = dir.join(UNFINISHED);
    let finished = dir.join(FILE);
    let copy_all = || {
        let mut out = system::create_private(&unfinished)?;
        stores.iter().try_for_each(|store| copy(store, &mut out))?;
        drop(out);
        system::rename(&unfinished, &finished)
    };
    if !finished.exists() && copy_all().is_err() {
        fs::remove_file(unfinished).ok();
    }
}

/// Call this after an open. If the open failed, the copy is needed and is made durable. Otherwise it is
/// removed.
pub(crate) fn settle(dir: &Path, is_needed: bool) {
    if is_needed {
        File::options().write(true).open(dir.join(FILE)).and_then(|file| file.sync_all()).ok();
    } else {
        fs::remove_file(dir.join(FILE)).ok();
    }
}

fn copy(store: &Path, out: &mut File) -> io::Result<()> {
    for_each_at_risk(store, |_, segment| out.write_all(&segment))
}

/// Runs `open` on a store that is no longer written to, and undoes what sled has overwritten if that fails. sled
/// replays the last segment even of such a store.
pub(super) fn undoing_failure<T>(
    store: &Path,
    open: impl FnOnce() -> Result<T, StoreError>,
) -> Result<T, StoreError> {
    let path = store.join(DATA);
    let mut segments = Vec::new();
    let saved = for_each_at_risk(store, |start, segment| {
        segments.push((start, segment));
        Ok(())
    });
    saved.map_err(|cause| StoreError::opening(&path, cause))?;
    catch_store_panic(open).inspect_err(|_| drop(put_back(&path, &segments)))
}

fn put_back(path: &Path, segments: &[(u64, Vec<u8>)]) -> io::Result<()> {
    let mut data = File::options().read(true).write(true).open(path)?;
    wait_until_readable(&data);
    for (start, segment) in segments {
        if read(&mut data, *start, segment.len())? != *segment {
            data.seek(SeekFrom::Start(*start))?;
            data.write_all(segment)?;
            data.sync_data()?;
        }
    }
    Ok(())
}

/// Visits each segment that sled's recovery could overwrite, with its place in the data file.
fn for_each_at_risk(
    store: &Path,
    mut visit: impl FnMut(u64, Vec<u8>) -> io::Result<()>,
) -> io::Result<()> {
    let mut data = File::open(store.join(DATA))?;
    wait_until_readable(&data);
    let settled = snapshot(store)?;
    for start in (0..data.metadata()?.len()).step_by(SEGMENT_BYTES) {
        let header = read(&mut data, start, HEADER_BYTES).ok().and_then(|it| it.try_into().ok());
        if header.is_some_and(|header| is_at_risk(header, settled)) {
            visit(start, read(&mut data, start, SEGMENT_BYTES)?)?;
        }
    }
    Ok(())
}

/// Reads up to `length` bytes.
fn read(file: &mut File, start: u64, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length);
    file.seek(SeekFrom::Start(start))?;
    file.take(length as u64).read_to_end(&mut bytes).map(|_| bytes)
}

/// The place in sled's log up to which its newest snapshot reaches.
fn snapshot(store: &Path) -> io::Result<u64> {
    let place = |name: &str| u64::from_str_radix(name.strip_prefix("snap.")?, 16).ok();
    let names = fs::read_dir(store)?.flatten().map(|entry| entry.file_name());
    Ok(names.filter_map(|name| place(name.to_str()?)).max().unwrap_or(0))
}

/// Whether a segment reaches past the snapshot, or has a damaged header. A freed one has zeros.
fn is_at_risk(header: [u8; HEADER_BYTES], settled: u64) -> bool {
    let word = |start: usize| std::array::from_fn(|place| header[start + place]);
    let is_intact = header[..4] == (!crc32fast::hash(&header[4..])).to_le_bytes();
    let place = u64::from_le_bytes(word(4)) ^ (u64::MAX >> 1);
    if is_intact {
        place.saturating_add(SEGMENT_BYTES as u64) > settled
    } else {
        header != [0; HEADER_BYTES]
    }
}
