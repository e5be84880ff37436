//! Reads and searches files of which some may be unreadable.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use memchr::memmem;

use crate::database::{VALUE_BYTES, wait_until_readable};

const WINDOW: usize = 1 << 20;

/// Visits each place in a file at which a value with this tag may begin, with the bytes from there on. A missing
/// file has none.
pub(super) fn find_all(
    path: &Path,
    tag: [u8; 16],
    mut visit: impl FnMut(u64, &[u8]),
) -> io::Result<()> {
    let mut file = match File::open(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(()),
        file => file?,
    };
    wait_until_readable(&file);
    for base in (0..file.metadata()?.len()).step_by(WINDOW) {
        let window = read_at(&mut file, base, WINDOW + VALUE_BYTES);
        // Either half of the tag is searched for, since the other half may be damaged.
        let (front, back) = tag.split_at(tag.len() / 2);
        let by_back = memmem::find_iter(&window, back).filter_map(|at| at.checked_sub(front.len()));
        let starts: BTreeSet<_> = memmem::find_iter(&window, front).chain(by_back).collect();
        for start in starts.into_iter().take_while(|&start| start < WINDOW) {
            visit(base + start as u64, &window[start..]);
        }
    }
    Ok(())
}

/// Reads up to `length` bytes. A block that the disk cannot read becomes zeros, and reading goes on after it.
pub(super) fn read_at(file: &mut File, start: u64, length: usize) -> Vec<u8> {
    const BLOCK: usize = 4096;
    let mut bytes = Vec::with_capacity(length);
    while bytes.len() < length {
        let at = start + bytes.len() as u64;
        let left = (length - bytes.len()) as u64;
        let sought = file.seek(SeekFrom::Start(at));
        match sought.and_then(|_| file.by_ref().take(left).read_to_end(&mut bytes)) {
            Ok(_) => break,
            Err(_) => bytes.resize((bytes.len() + BLOCK).min(length), 0),
        }
    }
    bytes
}
