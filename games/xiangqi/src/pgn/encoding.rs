//! Decodes a game's bytes as text. Records do not name their encoding, and files that were joined
//! may differ, so the encoding of each game that is not UTF-8 is guessed separately.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, Encoding, GBK, UTF_8};
use reprise_engine::json::BYTE_ORDER_MARK;
use reprise_engine::log::Chunk;

use super::lex::{self, Lexer, Token};
use super::mask::mask;

/// The detector is slow, and this many bytes of names and moves are enough for it.
const SAMPLE: usize = 64;
/// The detector takes its expectations from a top-level domain. Singapore's expects Chinese in
/// either script, so that a short name is not taken for Korean or Japanese.
const EXPECT_CHINESE: &[u8] = b"sg";

/// A game's text.
pub(super) struct Reading<'a> {
    pub(super) text: Cow<'a, str>,
    /// Whether some bytes were invalid in the encoding, and have been replaced.
    pub(super) damaged: bool,
    pub(super) guessed: Option<&'static Encoding>,
}

pub(super) fn decode(chunk: &Chunk) -> Reading<'_> {
    let earlier = chunk.guessed_encoding.and_then(|name| Encoding::for_label(name.as_bytes()));
    let guessed = earlier.or_else(|| guess(&chunk.bytes));
    // Where files are joined, the byte order mark of the next one may end this game.
    let bytes = chunk.bytes.trim_ascii_end();
    let bytes = bytes.strip_suffix(BYTE_ORDER_MARK).unwrap_or(bytes);
    let is_double_byte = guessed.is_some_and(|encoding| [GBK, BIG5].contains(&encoding));
    let bytes = if is_double_byte { without_last_comments(bytes) } else { bytes };
    let (text, replaced) = guessed.unwrap_or(UTF_8).decode_without_bom_handling(bytes);
    Reading { text, damaged: replaced || chunk.lossy, guessed }
}

/// Strips the comments at the end of a game. They may belong to the next of several joined files
/// and be in another encoding, and decoding them as GBK or Big5 could swallow a closing brace.
fn without_last_comments(game: &[u8]) -> &[u8] {
    if !game.ends_with(b"}") {
        return game;
    }
    let mut lexer = Lexer::default();
    let mut masked = Vec::new();
    let mut line_end = 0;
    let mut token_end = 0;
    for line in game.split_inclusive(|&byte| byte == b'\n') {
        line_end += line.len();
        mask(line, &mut masked);
        let mut rest = lexer.readable(&masked);
        while lexer.next(&mut rest).is_some() {
            token_end = line_end - rest.len();
        }
    }
    if lexer.in_comment { game } else { &game[..token_end] }
}

/// The likeliest encoding of a game that is not UTF-8.
pub(super) fn guess(game: &[u8]) -> Option<&'static Encoding> {
    if Encoding::utf8_valid_up_to(game) == game.len() {
        return None;
    }
    let words = tags_and_moves(game);
    let text = if words.is_empty() { game } else { &words };
    let sample = &text[..text.len().min(Encoding::ascii_valid_up_to(text) + 4 * SAMPLE)];
    // Expecting Chinese would turn the `ür` of a European name into one Chinese character.
    let has_wide_text = sample.windows(3).any(|bytes| bytes.iter().all(|byte| !byte.is_ascii()));
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    Some(detector.guess(has_wide_text.then_some(EXPECT_CHINESE), Utf8Detection::Allow))
}

/// Collects the first tag values and moves that are not ASCII, as a sample for guessing the
/// encoding. Comments are left out: they must not affect which run a record becomes, and they may
/// be cut in the middle of a character.
fn tags_and_moves(game: &[u8]) -> Vec<u8> {
    let mut lexer = Lexer::default();
    let mut masked = Vec::new();
    let mut sample = Vec::new();
    for line in game.split(|&byte| byte == b'\n') {
        mask(line, &mut masked);
        let mut rest = lexer.readable(&masked);
        while let Some((token, left)) = lexer.next(&mut rest) {
            let mut text = &line[line.len() - left..line.len() - rest.len()];
            match token {
                Token::Result(_) => return sample,
                Token::Tag { name, .. } if name.is_ascii() => text = &text[name.len() + 1..],
                // A full-width move number goes into the sample together with its dot.
                Token::Number(_) => {
                    let dot = lex::dots(rest).map_or(0, |(_, length)| length);
                    text = &line[line.len() - left..][..text.len() + dot];
                }
                _ => {}
            }
            if !text.is_ascii() {
                sample.extend_from_slice(text);
                sample.push(b' ');
            }
            if sample.len() >= SAMPLE {
                return sample;
            }
        }
    }
    sample
}
