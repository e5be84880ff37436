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
    String::from_utf8(input::decode(&bytes).into_owned()).map_err(|error| {
        let read = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = read.split(|&byte| byte == b'\n').count();
        format!("line {line}: this is not UTF-8 or UTF-16; save the file as UTF-8").into()
    })
}
