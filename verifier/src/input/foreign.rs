//! Files that people take for logs, and what to do with each.

use memchr::memmem;

/// How far into a web page or a forum post a DhtmlXQ board is looked for.
const REACH: usize = 256 << 10;

/// What these bytes are and how to get a log from them, if they are in a known format that is not
/// read.
pub(super) fn advice(bytes: &[u8]) -> Option<String> {
    let export = |format: &str, program: &str| {
        format!("this is {format}, which is not read; open it in {program} and save it as PGN")
    };
    let unmarked = |name: &str| {
        format!(
            "this looks like UTF-16 without a byte order mark; save it as UTF-8, or give \
             --encoding {name}"
        )
    };
    Some(match bytes {
        // The third byte is the version.
        [b'X', b'Q', ..b' ', ..] => export("an XQF game", "XQStudio or CCBridge"),
        _ if bytes.starts_with(b"CCBridge Record") => export("a CBR game", "CCBridge"),
        _ if bytes.starts_with(b"CCBridge") => export("a CBL library of games", "CCBridge"),
        [0x1f, 0x8b, ..] => "this is compressed with gzip; unpack it first, with gunzip".to_owned(),
        [b'P', b'K', 3, 4, ..] => "this is a zip archive; unpack it first, with unzip".to_owned(),
        [b'\t'..=b'~', 0, b'\t'..=b'~', 0, ..] => unmarked("utf-16le"),
        [0, b'\t'..=b'~', 0, b'\t'..=b'~', ..] => unmarked("utf-16be"),
        _ if memmem::find(&bytes[..bytes.len().min(REACH)], b"[DhtmlXQ").is_some() => {
            export("a DhtmlXQ game", "a Xiangqi program")
        }
        _ => return None,
    })
}
