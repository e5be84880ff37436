//! Cuts a stream of PGN into games, holding one line and one game at a time.

use std::io::{self, BufRead, Read};
use std::mem;

use reprise_engine::limits::{NAME_BYTES, RUN_BYTES};
use reprise_engine::log::Chunk;

use super::lex::{self, Lexer, Token};
use super::mask::mask;
use super::written::Written;
use super::{words, wxf};

/// The most bytes kept of a line or a game. One byte over the size limit is enough to show that it
/// is too long.
const HELD: usize = RUN_BYTES + 1;

pub(super) struct Games<R> {
    input: R,
    done: bool,
    lexer: Lexer,
    line: Vec<u8>,
    /// The line as the lexer reads it.
    masked: Vec<u8>,
    line_number: u64,
    /// How many bytes of the line have already been added to a game.
    taken: usize,
    /// Whether the line was too long to keep whole.
    line_cut: bool,
    game: Chunk,
    progress: Progress,
}

/// How far the current game has come.
#[derive(Default)]
struct Progress {
    first_tag: Option<Vec<u8>>,
    has_result_tag: bool,
    /// Whether a blank line has stood between two tags.
    spaced_tags: bool,
    in_moves: bool,
    /// How many words the main line has so far.
    moves: u64,
    depth: u64,
    has_result: bool,
    /// What lies between the last token and the next.
    gap: Gap,
}

#[derive(Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    #[default]
    Space,
    AfterNumber,
    AfterResult,
    NewLine,
    BlankLine,
}

impl Progress {
    /// Whether `token` belongs to the next game. `original` is the unmasked line from there on.
    fn ends_before(&self, token: Token, original: &[u8]) -> bool {
        match token {
            // A game may have tags and nothing else.
            Token::Tag { name, .. } => {
                let opens_game = matches!(name, b"Event" | b"Game" | b"Red" | b"White");
                let starts_anew = self.first_tag.as_deref() == Some(name)
                    || opens_game && self.has_result_tag && !self.spaced_tags;
                self.in_moves || self.gap == Gap::BlankLine && starts_anew
            }
            Token::Field { name, .. } => {
                name == b"FORMAT" && (self.in_moves || self.first_tag.is_some())
            }
            Token::BracketedWords { .. } => {
                self.in_moves && !self.has_result && self.gap >= Gap::NewLine
            }
            Token::BrokenTag(text) if self.has_result => text.contains(&b'"'),
            Token::BrokenTag(_) => self.in_moves && self.gap >= Gap::NewLine,
            // Free text may follow a result, but a move there must start a new game instead of
            // being skipped. Prose can look like any notation except ICCS, so the others count only
            // where a move is expected.
            Token::Word(word) if self.has_result => match Written::sniff(&original[..word.len()]) {
                Some(Written::Iccs(_)) => true,
                Some(_) => self.gap > Gap::Space,
                None => false,
            },
            Token::Log => self.in_moves || self.first_tag.is_some(),
            Token::Number(Some(1)) if self.has_result => self.gap >= Gap::AfterResult,
            // Black's first move may be numbered 1 too.
            Token::Number(Some(1)) if self.depth == 0 => {
                self.moves >= 2 && self.gap >= Gap::NewLine
                    || self.moves == 1 && self.gap == Gap::BlankLine
            }
            _ => false,
        }
    }

    fn note(&mut self, token: Token) {
        let gap = mem::take(&mut self.gap);
        match token {
            Token::Tag { name, .. } | Token::Field { name, .. } => {
                self.spaced_tags |= gap == Gap::BlankLine && self.first_tag.is_some();
                self.has_result_tag |= name == b"Result";
                self.first_tag.get_or_insert_with(|| name[..name.len().min(NAME_BYTES)].to_vec());
                return;
            }
            Token::BrokenTag(_) | Token::BracketedWords { .. } => return,
            Token::OpenVariation => self.depth += 1,
            Token::CloseVariation => self.depth = self.depth.saturating_sub(1),
            Token::Result(_) if self.depth == 0 => {
                self.has_result = true;
                self.gap = Gap::AfterResult;
            }
            Token::Number(_) => self.gap = Gap::AfterNumber,
            Token::Word(_) if self.depth == 0 => self.moves += 1,
            _ => {}
        }
        self.in_moves = true;
    }

    /// Whether a line so clearly starts a new game that it ends an unclosed comment.
    fn is_heading(&self, line: &[u8]) -> bool {
        let line = lex::skip_spaces(line);
        wxf::opens_game(line)
            || matches!(lex::tag(line), Some((Token::Tag { name, .. }, _))
            if name == b"Event" || self.first_tag.as_deref() == Some(name))
    }
}

impl<R: BufRead> Games<R> {
    pub(super) fn new(input: R) -> Self {
        Self {
            input,
            done: false,
            lexer: Lexer::default(),
            line: Vec::new(),
            masked: Vec::new(),
            line_number: 0,
            taken: 0,
            line_cut: false,
            game: Chunk::new(Vec::new(), 1),
            progress: Progress::default(),
        }
    }

    fn next_game(&mut self) -> io::Result<Option<Chunk>> {
        loop {
            if let Some(game) = self.scan_line() {
                return Ok(Some(game));
            }
            if !self.read_line()? {
                self.done = true;
                return Ok(Some(self.finish_game()).filter(|game| !game.bytes.is_empty()));
            }
            if self.lexer.in_comment && self.progress.is_heading(&self.masked) {
                self.lexer.in_comment = false;
                return Ok(Some(self.finish_game()));
            }
        }
    }

    /// Skips a run of empty lines in one step, all but the last, so that a very long run is cheap
    /// to read.
    fn take_empty_lines(&mut self) -> io::Result<()> {
        let pairs = self.input.fill_buf()?.windows(2);
        let count = pairs.take_while(|&pair| matches!(pair, b"\n\n" | b"\r\r")).count();
        self.input.consume(count);
        self.line_number += count as u64;
        if !self.game.bytes.is_empty() {
            self.game.bytes.resize(HELD.min(self.game.bytes.len() + count), b'\n');
        }
        Ok(())
    }

    fn read_line(&mut self) -> io::Result<bool> {
        if self.line == b"\n" {
            self.take_empty_lines()?;
        }
        self.line.clear();
        let length = take_line(&mut self.input.by_ref().take(HELD as u64), &mut self.line)?;
        self.line_cut = length == HELD && !self.line.ends_with(b"\n");
        if self.line_cut {
            self.input.skip_until(b'\n')?;
        }
        mask(&self.line, &mut self.masked);
        self.line_number += 1;
        self.taken = 0;
        let blank = !self.lexer.in_comment && lex::skip_spaces(&self.masked).is_empty();
        self.progress.gap =
            self.progress.gap.max(if blank { Gap::BlankLine } else { Gap::NewLine });
        Ok(length > 0)
    }

    /// Adds the rest of the line to the current game. If the next game begins in the line, stops
    /// there and returns the finished game.
    fn scan_line(&mut self) -> Option<Chunk> {
        let mut rest = &self.masked[self.taken..];
        if self.taken == 0 {
            rest = self.lexer.readable(rest);
        }
        while let Some((token, left)) = self.lexer.next(&mut rest) {
            let start = self.line.len() - left;
            if self.progress.ends_before(token, &self.line[start..]) {
                self.take_up_to(start);
                return Some(self.finish_game());
            }
            let closing_word = match token {
                Token::Word(word) if !self.progress.has_result => {
                    words::chinese_result(&self.line[start..][..word.len()])
                }
                _ => None,
            };
            self.progress.note(closing_word.map_or(token, Token::Result));
        }
        self.take_up_to(self.line.len());
        if self.line_cut {
            // Part of the line was discarded. Pad the game past the size limit, so that it is
            // refused as too long instead of being read as complete.
            self.game.bytes.resize(HELD, b' ');
        }
        None
    }

    fn take_up_to(&mut self, end: usize) {
        let mut text = &self.line[mem::replace(&mut self.taken, end)..end];
        if self.game.bytes.is_empty() {
            text = lex::skip_spaces(text);
            self.game.start = self.line_number;
        }
        let room = HELD - self.game.bytes.len();
        self.game.bytes.extend_from_slice(&text[..text.len().min(room)]);
    }

    fn finish_game(&mut self) -> Chunk {
        self.progress = Progress::default();
        Chunk::new(mem::take(&mut self.game.bytes), self.game.start)
    }
}

impl<R: BufRead> Iterator for Games<R> {
    type Item = io::Result<Chunk>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.done {
            return None;
        }
        self.next_game().inspect_err(|_| self.done = true).transpose()
    }
}

/// Reads up to LF, CRLF or a lone CR, which becomes LF. A `;` comment would swallow the rest otherwise.
fn take_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<usize> {
    loop {
        let held = input.fill_buf()?;
        let end = held.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
        let length = end.map_or(held.len(), |end| end + 1);
        line.extend_from_slice(&held[..length]);
        input.consume(length);
        if end.is_some() || length == 0 {
            break;
        }
    }
    if line.ends_with(b"\r") {
        if input.fill_buf()?.starts_with(b"\n") {
            input.consume(1);
        } else {
            line.pop();
        }
        line.push(b'\n');
    }
    Ok(line.len())
}
