//! A small text file, as an editor or a shell saved it.

use std::error::Error;
use std::io::{self, Read};
use std::path::Path;

use reprise_core::limits;
use reprise_verifier::input;

/// A file's bytes, up to one more than `most`: enough to tell that it has too many.
pub(crate) fn read_up_to(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    let file = std::fs::File::open(path)?;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(most as u64) as usize + 1);
    file.take(most as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}

/// The text of a file of at most `most` bytes, which `what` names.
pub(crate) fn read_text(
    path: &Path,
    most: usize,
    what: &'static str,
) -> Result<String, Box<dyn Error>> {
    let bytes = read_up_to(path, most)?;
    limits::check(bytes.len(), most, what)?;
    let bytes = input::decode(&bytes);
    // UTF-16 without a byte order mark is full of zeros, and would pass for UTF-8. PowerShell's `>>` appends that.
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let text = valid.split_once('\0').map_or(valid, |(before, _)| before);
    if text.len() < bytes.len() {
        let line = text.split('\n').count();
        return Err(format!("line {line}: this is not UTF-8 text; save the file as UTF-8").into());
    }
    Ok(text.to_owned())
}
