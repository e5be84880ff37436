//! Searches a journal's files as someone would who knows their format, and not only for plain bytes.

use std::collections::BTreeMap;
use std::fs;

use super::*;
use crate::folder::contents;

/// The bytes of a piece before its share of a block.
const FRAME: usize = 45;

/// Whether any file in a journal's folder has these bytes, plain or in a compressed block.
pub(crate) fn any_file_has(dir: impl AsRef<Path>, wanted: impl AsRef<[u8]>) -> bool {
    let head = fs::read(dir.as_ref().join("head")).unwrap();
    let tag: Vec<u8> = head[..16].iter().map(|byte| !byte).collect();
    contents(dir.as_ref()).iter().any(|(_, file)| {
        has(file, &wanted) || blocks(file, &tag).iter().any(|block| has(block, &wanted))
    })
}

/// Every block in a file, whether sled still knows of it or not.
fn blocks(file: &[u8], tag: &[u8]) -> Vec<Vec<u8>> {
    let mut blocks: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
    for start in memchr::memmem::find_iter(file, tag) {
        let (frame, rest) = file[start..].split_at(FRAME);
        let length = u16::from_be_bytes([frame[38], frame[39]]).into();
        blocks.entry(&frame[16..28]).or_default().insert(&frame[28..30], &rest[..length]);
    }
    let joined = blocks.into_values().map(|it| it.into_values().collect::<Vec<_>>().concat());
    joined.map(|block| lz4_flex::block::decompress_size_prepended(&block).unwrap()).collect()
}

#[test]
fn a_name_is_found_that_compression_has_hidden() {
    let name = "na".repeat(20);
    let mut header = header("game", &["ann"], 1);
    header.labels.insert("name".to_owned(), name.clone());
    let (dir, journal) = journal();
    import_new(&journal, &[sealed(header, events(2000))]);
    journal.compact().unwrap();
    assert!(!contents(dir.path()).iter().any(|(_, file)| has(file, &name)));
    assert!(any_file_has(&dir, &name));
}
