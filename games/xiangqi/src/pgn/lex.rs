//! Splits PGN into tokens, a line at a time. Comments and annotations produce no token.
//!
//! A line must be UTF-8, or else have been through [`mask`](super::mask::mask), which makes GBK and
//! Big5 safe to split.

use reprise_engine::log::binary::MAGIC;

use super::super::wire::GameResult;
use super::{words, wxf};

#[derive(Debug, Clone, Copy)]
pub(super) enum Token<'a> {
    /// `[Name "value"]`, with the value still escaped. A usual tag needs no quotes.
    Tag {
        name: &'a [u8],
        value: &'a [u8],
    },
    /// `[Name value]` with an unusual name. It counts as a tag among other tags, and as free text
    /// after a result.
    BracketedWords {
        name: &'a [u8],
        value: &'a [u8],
    },
    /// A line of a WXF file's header.
    Field {
        name: &'a [u8],
        value: &'a [u8],
    },
    /// The rest of a line that begins like a tag but is not a valid one.
    BrokenTag(&'a [u8]),
    /// A move number, unless it is too large to be one.
    Number(Option<u32>),
    Result(GameResult),
    OpenVariation,
    CloseVariation,
    /// The first line of a binary or text log, as when files of different forms are joined.
    Log,
    /// Anything else, such as a move.
    Word(&'a [u8]),
}

#[derive(Debug, Default)]
pub(super) struct Lexer {
    /// Whether a `{` is waiting for its `}`.
    pub(super) in_comment: bool,
    /// How many `{` comments have begun.
    pub(super) comments: u64,
    /// How many dots stand before the latest token, as three do before the move in `1... h9g7`.
    pub(super) dots: usize,
    /// How many dots have been skipped since the latest token.
    dots_ahead: usize,
    in_wxf_header: bool,
    /// Whether a WXF game is waiting for its `}END`.
    pub(super) in_wxf_game: bool,
}

/// A table that is true for each of `bytes`.
const fn set_of(bytes: &[u8]) -> [bool; 256] {
    let mut set = [false; 256];
    let mut place = 0;
    while place < bytes.len() {
        set[bytes[place] as usize] = true;
        place += 1;
    }
    set
}

/// The first bytes of whatever can end a word. Nearly all bytes of a record are none of them.
static MAY_END_WORD: [bool; 256] = set_of(b"{}();$[ \t\n\x0b\x0c\r\x1a\xc2\xe3\xef");
/// The first bytes of a number, a dot, a result or a mark, in any of the encodings.
static MAY_BEGIN_NO_MOVE: [bool; 256] = set_of(b"0123456789.[$*+#!?\xa1\xa2\xa3\xc2\xe2\xef");

impl Lexer {
    /// The part of a line that should be read. It is empty if the line starts with `%`, which
    /// escapes it.
    pub(super) fn readable<'a>(&self, line: &'a [u8]) -> &'a [u8] {
        if line.starts_with(b"%") && !self.in_comment { &[] } else { line }
    }

    /// Takes the next token off `line`. Also returns how many bytes the line had left at the start
    /// of that token.
    pub(super) fn next<'a>(&mut self, line: &mut &'a [u8]) -> Option<(Token<'a>, usize)> {
        loop {
            if self.in_comment {
                let end = line.iter().position(|&byte| byte == b'}');
                *line = end.map_or(&[], |end| &line[end + 1..]);
                self.in_comment = end.is_none();
            }
            let text = skip_spaces(line);
            let (token, length) = match *text.first()? {
                _ if self.in_wxf_header => self.wxf_header(text),
                b'F' if wxf::opens_game(text) => {
                    self.in_wxf_header = true;
                    self.in_wxf_game = true;
                    self.wxf_header(text)
                }
                b'}' if self.in_wxf_game && text.starts_with(wxf::END) => {
                    self.in_wxf_game = false;
                    (Some(Token::Result(GameResult::Unknown)), wxf::END.len())
                }
                b';' => (None, text.len()),
                b'{' | 0x89 if begins_log(text) => (Some(Token::Log), text.len()),
                b'{' => {
                    self.in_comment = true;
                    self.comments += 1;
                    (None, 1)
                }
                b'.' => {
                    self.dots_ahead += 1;
                    (None, 1)
                }
                b'0'..=b'9' => plain_number(text).unwrap_or_else(|| word(text)),
                b'(' => (Some(Token::OpenVariation), 1),
                b')' => (Some(Token::CloseVariation), 1),
                byte if !MAY_BEGIN_NO_MOVE[usize::from(byte)] => {
                    let length = word_length(text);
                    (Some(Token::Word(&text[..length])), length)
                }
                _ => match dots(text) {
                    Some((count, length)) => {
                        self.dots_ahead += count;
                        (None, length)
                    }
                    None => {
                        tag(text).map_or_else(|| word(text), |(tag, length)| (Some(tag), length))
                    }
                },
            };
            *line = &text[length..];
            if let Some(token) = token {
                self.dots = std::mem::take(&mut self.dots_ahead);
                return Some((token, text.len()));
            }
        }
    }

    /// Reads a line of a WXF header, and returns its token and its length. Any other line ends the
    /// header.
    fn wxf_header<'a>(&mut self, text: &'a [u8]) -> (Option<Token<'a>>, usize) {
        let start = wxf::start(text);
        if let (None, Some((name, value))) = (start, wxf::field(text)) {
            return (Some(Token::Field { name, value }), text.len());
        }
        self.in_wxf_header = false;
        (None, start.unwrap_or(0))
    }
}

fn begins_log(text: &[u8]) -> bool {
    const KEY: &[u8] = b"\"reprise\"";
    // Only the start of the line is examined, so that a line with many comments still takes linear
    // time.
    let is_header = || {
        text[1..].trim_ascii_start().starts_with(b"\"")
            && text.windows(KEY.len()).take(1024).any(|window| window == KEY)
    };
    text.starts_with(&MAGIC[..4]) || is_header()
}

/// The length of the space that `text` begins with. Byte order marks count, since files get
/// joined end to end, and so do no-break and ideographic spaces and the DOS end of file.
fn space(text: &[u8]) -> Option<usize> {
    match text {
        [b' ' | b'\t'..=b'\r' | 0x1a, ..] => Some(1),
        [0xc2, 0xa0, ..] => Some(2),
        [0xef, 0xbb, 0xbf, ..] | [0xe3, 0x80, 0x80, ..] => Some(3),
        _ => None,
    }
}

pub(super) fn skip_spaces(mut text: &[u8]) -> &[u8] {
    loop {
        text = match text {
            [b' ' | b'\n', rest @ ..] => rest,
            [first, ..] if !MAY_END_WORD[usize::from(*first)] => return text,
            _ => match space(text) {
                Some(length) => &text[length..],
                None => return text,
            },
        };
    }
}

pub(super) fn in_tag_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | 0x80..)
}

/// The tag that `text` begins with, and its length.
pub(super) fn tag(text: &[u8]) -> Option<(Token<'_>, usize)> {
    let inner = text.strip_prefix(b"[")?.trim_ascii_start();
    let (name, rest) = inner.split_at(inner.iter().take_while(|&&it| in_tag_name(it)).count());
    if name.is_empty() || !matches!(rest.first(), None | Some(b' ' | b'\t' | b'\r' | b'\n' | b'"'))
    {
        return None;
    }
    Some(match rest.trim_ascii_start().strip_prefix(b"\"").and_then(tag_value) {
        Some((value, after)) => (Token::Tag { name, value }, text.len() - after.len()),
        None => match unquoted_value(rest) {
            Some((value, after)) if words::is_usual_tag(name) => {
                (Token::Tag { name, value }, text.len() - after.len())
            }
            Some((value, after)) => {
                (Token::BracketedWords { name, value }, text.len() - after.len())
            }
            None => (Token::BrokenTag(text.trim_ascii_end()), text.len()),
        },
    })
}

/// Splits off a tag value that has no quotes. Returns the value and the text after the tag.
fn unquoted_value(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let end = text.iter().position(|byte| matches!(byte, b'"' | b'[' | b']'))?;
    Some((text[..end].trim_ascii(), text[end..].strip_prefix(b"]")?))
}

/// Splits off a quoted tag value, and returns it and the text after the tag. Programs often leave
/// quotes and backslashes unescaped, so the value ends only at a quote before a `]`.
fn tag_value(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let mut escaped = false;
    for (at, &byte) in text.iter().enumerate() {
        if byte == b'"'
            && let Some(after) = text[at + 1..].trim_ascii_start().strip_prefix(b"]")
            && (!escaped || after.trim_ascii_start().is_empty())
        {
            return Some((&text[..at], after));
        }
        escaped = byte == b'\\' && !escaped;
    }
    None
}

/// The digit or dot that `text` begins with, as ASCII, and its length. It may be full-width, in
/// UTF-8 or in masked GBK or Big5.
fn narrow(text: &[u8]) -> Option<(u8, usize)> {
    match *text {
        [byte @ (b'.' | b'0'..=b'9'), ..] => Some((byte, 1)),
        [0xef, 0xbc, byte @ (0x8e | 0x90..=0x99), ..] => Some((byte - 0x60, 3)),
        [0xa3, byte @ (0xae | 0xb0..=0xb9), ..] => Some((byte - 0x80, 2)),
        [0xa2, byte @ 0xaf..=0xb8, ..] => Some((byte - 0xaf + b'0', 2)),
        [0xa1, 0xc4, ..] => Some((b'.', 2)),
        _ => None,
    }
}

/// How many dots the character that `text` begins with stands for, and its length.
pub(super) fn dots(text: &[u8]) -> Option<(usize, usize)> {
    match text {
        // `…` in UTF-8, and in masked GBK and Big5.
        [0xe2, 0x80, 0xa6, ..] => Some((3, 3)),
        [0xa1, 0xad | 0xcb, ..] => Some((3, 2)),
        _ => narrow(text).filter(|&(byte, _)| byte == b'.').map(|(_, length)| (1, length)),
    }
}

/// What [`word`] gives for the usual move number, such as `12. `, but sooner.
fn plain_number(text: &[u8]) -> Option<(Option<Token<'_>>, usize)> {
    let digit = |byte: u8| u32::from(byte - b'0');
    match *text {
        [units, b'.', b' ', ..] => Some((Some(Token::Number(Some(digit(units)))), 1)),
        [tens, units @ b'0'..=b'9', b'.', b' ', ..] => {
            Some((Some(Token::Number(Some(10 * digit(tens) + digit(units)))), 2))
        }
        _ => None,
    }
}

/// Whether a word ends before `text`, which is not empty.
fn ends_word(text: &[u8]) -> bool {
    matches!(text[0], b'{' | b'(' | b')' | b';' | b'$' | b'[')
        || space(text).is_some()
        || text.starts_with(wxf::END)
}

fn word_length(text: &[u8]) -> usize {
    let ends = |&at: &usize| MAY_END_WORD[usize::from(text[at])] && ends_word(&text[at..]);
    (1..text.len()).find(ends).unwrap_or(text.len())
}

/// The word that `text` begins with, unless it is an annotation, and its length.
fn word(text: &[u8]) -> (Option<Token<'_>>, usize) {
    // A move number may have no space before its move. `25.6` is not a move number: in WXF it moves
    // the second pawn on file 5.
    let mut number = Some(0_u32);
    let mut digits = 0;
    let mut end = 0;
    while let Some((digit @ b'0'..=b'9', length)) = narrow(&text[end..]) {
        number = number.and_then(|it| it.checked_mul(10)?.checked_add(u32::from(digit - b'0')));
        digits += 1;
        end += length;
    }
    if digits > 0 && matches!(dots(&text[end..]), Some((3, _))) {
        return (Some(Token::Number(number)), end);
    }
    if let (1.., Some((b'.', dot))) = (digits, narrow(&text[end..])) {
        let is_pawn_move = matches!(narrow(&text[end + dot..]), Some((b'1'..=b'9', length)) if {
            let at = end + dot + length;
            digits == 2 && (at == text.len() || ends_word(&text[at..]) || words::without_marks(&text[at..=at]).is_empty())
        });
        if !is_pawn_move && !text.starts_with(b"0.5-") {
            return (Some(Token::Number(number)), end);
        }
    }
    let word = &text[..word_length(text)];
    let token = match words::without_marks(word) {
        [] => None,
        [b'$', code @ ..] if code.iter().all(u8::is_ascii_digit) => None,
        // Four digits are a move in coordinates, which must not pass for a number.
        _ if end == word.len() && digits < 4 => Some(Token::Number(number)),
        _ => Some(words::result(word).map_or(Token::Word(word), Token::Result)),
    };
    (token, word.len())
}
