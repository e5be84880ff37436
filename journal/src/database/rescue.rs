//! The file `rescue`: a copy of what sled's recovery could destroy, made before each open.
//!
//! sled replays what was written since its last snapshot, and overwrites everything after the first
//! damage that it meets. The copy goes once the open has succeeded, and otherwise stays for a
//! salvage. This file knows sled 0.34's segment header, and the names of its snapshots.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::{DATA, SEGMENT_BYTES};

pub(crate) const FILE: &str = "rescue";
const UNFINISHED: &str = "rescue.new";

/// Makes the copy of the stores that are still written to, unless an earlier open failed and left one. If the copy fails, as on a nearly full disk,
/// the open goes on without it.
pub(crate) fn prepare(dir: &Path, stores: &[PathBuf]) {
    let unfinished = dir.join(UNFINISHED);
    let finished = dir.join(FILE);
    let copy_all = || {
        let mut out = crate::system::create_private(&unfinished)?;
        stores.iter().try_for_each(|store| copy(store, &mut out))?;
        fs::rename(&unfinished, &finished)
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
    let mut data = File::open(store.join(DATA))?;
    let settled = snapshot(store)?;
    for start in (0..data.metadata()?.len()).step_by(SEGMENT_BYTES) {
        let mut header = [0; 20];
        data.seek(SeekFrom::Start(start))?;
        if data.read_exact(&mut header).is_ok() && is_at_risk(header, settled) {
            io::copy(&mut data.by_ref().take((SEGMENT_BYTES - header.len()) as u64), out)?;
        }
    }
    Ok(())
}

/// The place in sled's log up to which its newest snapshot reaches.
fn snapshot(store: &Path) -> io::Result<u64> {
    let place = |name: &str| u64::from_str_radix(name.strip_prefix("snap.")?, 16).ok();
    let names = fs::read_dir(store)?.flatten().map(|entry| entry.file_name());
    Ok(names.filter_map(|name| place(name.to_str()?)).max().unwrap_or(0))
}

/// Whether a segment reaches past the snapshot, or has a damaged header. A freed one has zeros.
fn is_at_risk(header: [u8; 20], settled: u64) -> bool {
    let word = |start: usize| std::array::from_fn(|place| header[start + place]);
    let is_intact = header[..4] == (!crc32fast::hash(&header[4..])).to_le_bytes();
    let place = u64::from_le_bytes(word(4)) ^ (u64::MAX >> 1);
    if is_intact { place.saturating_add(SEGMENT_BYTES as u64) > settled } else { header != [0; 20] }
}
