//! Game records in PGN, and in WXF files. `docs/pgn.md` says what is read and written.
//!
//! A record passes through the modules in this order. `split` cuts a stream into games, and
//! `encoding` decodes each. `parse` reads its tags and moves, and `written` reads each move's
//! notation. `numbering` looks for a missing move, and `ranks` decides whether ranks count from 0
//! or 1. `meanings` lists the moves that a word could mean, `resolve` picks the legal one, and
//! `record` builds the log.

mod encoding;
mod lex;
mod mask;
mod meanings;
mod numbering;
mod parse;
mod ranks;
mod record;
mod resolve;
mod split;
mod words;
mod write;
mod written;
mod wxf;

use std::io::{self, BufRead};

use reprise_engine::limits;
use reprise_engine::log::binary::MAGIC;
use reprise_engine::log::{Chunk, Log, Malformed, UnverifiedLog};
use reprise_engine::notation::{Notation, Unwritable};

use self::lex::{Lexer, Token};
use self::written::Written;

pub(super) struct Pgn;

impl Notation for Pgn {
    fn extension(&self) -> &'static str {
        "pgn"
    }

    fn other_extensions(&self) -> &'static [&'static str] {
        &["wxf"]
    }

    /// After any comments, a record begins with a tag or a move. That is required because JSON, in
    /// braces, looks like a PGN comment.
    fn detect(&self, start: &[u8]) -> bool {
        if let [b'{', rest @ ..] = lex::skip_spaces(start)
            && rest.trim_ascii_start().starts_with(b"\"")
        {
            return false;
        }
        let mut lexer = Lexer::default();
        let mut masked = Vec::new();
        let mut numbered = false;
        for line in start.split(|byte| matches!(byte, b'\n' | b'\r')) {
            mask::mask(line, &mut masked);
            let mut rest = lexer.readable(&masked);
            while let Some((token, left)) = lexer.next(&mut rest) {
                match token {
                    Token::Number(_) if !numbered => numbered = true,
                    Token::Tag { .. } | Token::Field { .. } => return true,
                    Token::BracketedWords { .. } => {}
                    Token::BrokenTag(text) => return text.contains(&b'"'),
                    Token::Result(_) => return numbered,
                    Token::Word(word) => {
                        return Written::sniff(&line[line.len() - left..][..word.len()]).is_some();
                    }
                    _ => return false,
                }
            }
        }
        false
    }

    fn split<'a>(
        &self,
        input: Box<dyn BufRead + Send + 'a>,
    ) -> Box<dyn Iterator<Item = io::Result<Chunk>> + Send + 'a> {
        Box::new(split::Games::new(input))
    }

    fn read(&self, chunk: &Chunk) -> Result<UnverifiedLog, Malformed> {
        read(chunk)
    }

    fn guessed_encoding(&self, chunk: &Chunk) -> Option<&'static str> {
        encoding::guess(&chunk.bytes).map(|guessed| guessed.name())
    }

    fn write(&self, log: &Log) -> Result<Vec<u8>, Unwritable> {
        write::write(log)
    }
}

fn read(chunk: &Chunk) -> Result<UnverifiedLog, Malformed> {
    limits::check(chunk.bytes.len(), limits::RUN_BYTES, "bytes in a game or a line")
        .map_err(|limit| Malformed::at_line(chunk.start, "limit", limit))?;
    // A binary log is recognised before decoding, because no text encoding preserves its first
    // byte.
    if chunk.bytes.starts_with(&MAGIC[..4]) {
        return Err(parse::mixed_forms(chunk.start));
    }
    let reading = encoding::decode(chunk);
    let record = parse::parse(&reading, chunk.start).map_err(|mut error| {
        if let (Some(guessed), "bad_move" | "bad_encoding") = (reading.guessed, error.code) {
            error.message += &format!(
                "; the encoding was guessed to be {}: if that is wrong, give --encoding or save \
                 the file as UTF-8",
                guessed.name()
            );
        }
        error
    })?;
    record.into_log(chunk.start)
}
