//! Lets a line be split into tokens before its game is decoded. The games of a stream may have
//! different encodings, so they must be separated before any is decoded.

use encoding_rs::{BIG5, Encoding, GB18030, UTF_8};

/// The encodings in which a Chinese move or result is recognised while games are told apart.
pub(super) const CHINESE: [&Encoding; 3] = [UTF_8, GB18030, BIG5];

/// Whether a text is UTF-8, allowing a few invalid bytes among many Chinese characters.
fn is_utf8(bytes: &[u8]) -> bool {
    if str::from_utf8(bytes).is_ok() {
        return true;
    }
    // It takes two long characters to outweigh a stray byte, and a line of GBK or Big5 seldom seems to have them.
    let seems_long = |bytes: &&[u8]| matches!(bytes, [0xe0..=0xff, 0x80..=0xbf, 0x80..=0xbf]);
    if bytes.windows(3).filter(seems_long).nth(1).is_none() {
        return false;
    }
    let mut long = 0;
    let mut stray = 0;
    for chunk in bytes.utf8_chunks() {
        long += chunk.valid().bytes().filter(|&byte| byte >= 0xe0).count();
        stray += chunk.invalid().len();
    }
    long > stray
}

/// Where each two-byte character of GBK or Big5 begins.
fn pairs(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            if let [0x81..=0xfe, 0x40..=0x7e | 0x80..=0xfe] = bytes.get(at..at + 2)? {
                at += 2;
                return Some(at - 2);
            }
            at += 1;
        }
    })
}

/// Copies a line so that it can be split into tokens before its encoding is known. The second byte
/// of a GBK or Big5 character may look like a brace, a bracket or a backslash, so the copy replaces
/// it with a byte that is not ASCII. Every byte keeps its offset.
pub(super) fn mask(line: &[u8], copy: &mut Vec<u8>) {
    copy.clear();
    copy.extend_from_slice(line);
    if line.is_ascii() || is_utf8(line) {
        return;
    }
    for at in pairs(line) {
        match line[at..at + 2] {
            // The ideographic space of each encoding.
            [0xa1, 0xa1 | 0x40] => copy[at..at + 2].fill(b' '),
            // The start of a binary log.
            [0x89, b'R'] => {}
            _ => copy[at + 1] |= 0x80,
        }
    }
}
