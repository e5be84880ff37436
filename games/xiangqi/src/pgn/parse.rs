//! Reads the text of one game: its tags, its main line and the result that it states.

use std::collections::BTreeMap;
use std::fmt::Display;

use reprise_engine::limits;
use reprise_engine::log::Malformed;

use super::super::wire::GameResult;
use super::encoding::Reading;
use super::lex::{Lexer, Token};
use super::numbering::MoveNumber;
use super::record::Record;
use super::resolve::Ply;
use super::words::{self, excerpt, unescape};
use super::written::Written;
use super::wxf;

/// Parses one game. `start` is the line of the file on which it begins.
pub(super) fn parse<'a>(reading: &'a Reading, start: u64) -> Result<Record<'a>, Malformed> {
    let usual_plies = (reading.text.len() / 12).min(limits::EVENTS);
    let mut parser = Parser {
        record: Record {
            tags: BTreeMap::new(),
            plies: Vec::with_capacity(usual_plies),
            numbers: Vec::with_capacity(usual_plies / 2),
            result: GameResult::Unknown,
        },
        damaged: reading.damaged,
        line: start,
        depth: 0,
        variation_line: 0,
        has_result: false,
        awaits_move: None,
        number: None,
    };
    parser.game(&reading.text, start)?;
    Ok(parser.record)
}

struct Parser<'a> {
    record: Record<'a>,
    /// Whether decoding has replaced some bytes.
    damaged: bool,
    line: u64,
    depth: usize,
    /// Where the outermost open variation begins.
    variation_line: u64,
    /// Whether the result that ends the moves has been read.
    has_result: bool,
    /// The line of a move number that no move has followed yet.
    awaits_move: Option<u64>,
    /// The latest move number, and how many moves came before it.
    number: Option<(u32, usize)>,
}

impl<'a> Parser<'a> {
    fn game(&mut self, text: &'a str, start: u64) -> Result<(), Malformed> {
        let mut lexer = Lexer::default();
        let mut comment_line = 0;
        for (number, line) in (start..).zip(text.split('\n')) {
            self.line = number;
            let mut rest = lexer.readable(line.as_bytes());
            let comments = lexer.comments;
            while let Some((token, left)) = lexer.next(&mut rest) {
                let text = line.get(line.len() - left..line.len() - rest.len());
                self.take(token, text.unwrap_or_default(), lexer.dots)?;
            }
            if lexer.comments > comments {
                comment_line = number;
            }
        }

        let usual = ["Event", "Red", "White", "Black", "Result", "FEN"];
        let is_game = self.has_result
            || !self.record.plies.is_empty()
            || usual.iter().any(|name| self.record.tag(name).is_some());
        let (line, code, cause) = if lexer.in_comment {
            (comment_line, "unclosed_comment", "the comment `{` has no `}`")
        } else if self.depth > 0 {
            (self.variation_line, "unbalanced_variation", "the variation `(` has no `)`")
        } else if let Some(line) = self.awaits_move.filter(|_| !self.has_result) {
            (line, "cut_game", "the game stops at a move number")
        } else if lexer.in_wxf_game {
            (self.line, "cut_game", "the WXF game has no `}END`")
        } else if !is_game {
            (start, "no_game", "there is no move, result or tag of a game")
        } else {
            return Ok(());
        };
        Err(Malformed::at_line(line, code, cause))
    }

    fn fault(&self, code: &'static str, cause: impl Display) -> Malformed {
        Malformed::at_line(self.line, code, cause)
    }

    /// Handles one token, which is written as `text`. `dots` is the number of dots before it.
    fn take(&mut self, token: Token<'a>, text: &'a str, dots: usize) -> Result<(), Malformed> {
        match token {
            Token::Log => return Err(mixed_forms(self.line)),
            Token::Result(result) if self.depth == 0 => {
                self.state(result)?;
                self.has_result = true;
            }
            _ if self.has_result => self.skip_trailing_text(token)?,
            Token::Tag { name, value } => self.tag(name, &unescape(value))?,
            Token::BracketedWords { name, value } if self.record.plies.is_empty() => {
                self.tag(name, value)?;
            }
            Token::BracketedWords { name, .. } => {
                let cause = format!("`[{} …]` stands among the moves", excerpt(name));
                return Err(self.fault("bad_tag", cause));
            }
            Token::Field { name, value } => {
                let [name, value] = [name, value].map(String::from_utf8_lossy);
                for (name, value) in wxf::tags(&name, &value) {
                    self.tag(name.as_bytes(), value.as_bytes())?;
                }
            }
            Token::BrokenTag(text) => {
                let cause = format!("`{}` is not a tag such as [Red \"name\"]", excerpt(text));
                return Err(self.fault("bad_tag", cause));
            }
            Token::OpenVariation => {
                if self.depth == 0 {
                    self.variation_line = self.line;
                }
                self.depth += 1;
            }
            Token::CloseVariation if self.depth == 0 => {
                return Err(self.fault("unbalanced_variation", "`)` closes no variation"));
            }
            Token::CloseVariation => self.depth -= 1,
            Token::Number(number) if self.depth == 0 => {
                self.number = number.map(|number| (number, self.record.plies.len()));
                self.awaits_move = Some(self.line);
            }
            Token::Word(word) if self.depth == 0 => self.ply(word, text, dots)?,
            Token::Number(_) | Token::Word(_) | Token::Result(_) => {}
        }
        Ok(())
    }

    /// Skips a token that follows the result, such as an advertisement, unless it is clearly a
    /// move.
    fn skip_trailing_text(&mut self, token: Token) -> Result<(), Malformed> {
        let numbered = self.awaits_move.take().is_some();
        match token {
            Token::Number(_) => self.awaits_move = Some(self.line),
            Token::Word(word)
                if Written::sniff(word)
                    .is_some_and(|it| numbered || matches!(it, Written::Iccs(_))) =>
            {
                let cause = format!("`{}` follows the result", excerpt(word));
                return Err(self.fault("bad_move", cause));
            }
            _ => {}
        }
        Ok(())
    }

    fn ply(&mut self, bytes: &[u8], word: &'a str, dots: usize) -> Result<(), Malformed> {
        let count = self.record.plies.len();
        let number = self.number.filter(|&(_, before)| count - before < 2).map(|(it, _)| it);
        let Some((written, ranks)) = Written::parse(word) else {
            if let Some(result) = words::chinese_result(bytes) {
                self.has_result = true;
                return self.state(result);
            }
            let cause = format!(
                "move {}, `{}`, is not ICCS (h2e2), Chinese (炮二平五), WXF (C2=5) or SAN (Che2)",
                number.unwrap_or(count as u32 / 2 + 1),
                excerpt(bytes)
            );
            return Err(self.fault("bad_move", cause));
        };
        limits::check(count + 1, limits::EVENTS, "events in a run")
            .map_err(|limit| self.fault("limit", limit))?;
        if let Some((value, ply)) = self.number.filter(|&(_, before)| before == count) {
            self.record.numbers.push(MoveNumber { value, has_ellipsis: dots >= 3, ply });
        }
        self.record.plies.push(Ply { written, ranks, word, line: self.line, number });
        self.awaits_move = None;
        Ok(())
    }

    fn tag(&mut self, name: &[u8], value: &[u8]) -> Result<(), Malformed> {
        let shown = || excerpt(name);
        let value = String::from_utf8_lossy(value).into_owned();
        let name = &*String::from_utf8_lossy(name);
        if self.damaged && [name, &value].iter().any(|it| it.contains(char::REPLACEMENT_CHARACTER))
        {
            let cause = format!(
                "the tag `{}` has bytes that are no character in the game's encoding",
                shown()
            );
            return Err(self.fault("bad_encoding", cause));
        }
        let is = |known: &str| name.eq_ignore_ascii_case(known);
        let fits = |count, limit, what| {
            limits::check(count, limit, what)
                .map_err(|limit| self.fault("limit", format!("the tag `{}` is {limit}", shown())))
        };
        if let Some(earlier) = self.record.tag(name) {
            let cause = format!("the tag `{}` is given twice, with different values", shown());
            return if earlier == value { Ok(()) } else { Err(self.fault("bad_tag", cause)) };
        }
        fits(self.record.tags.len() + 1, limits::LABELS, "tags in a game")?;
        fits(name.len(), limits::NAME_BYTES, "bytes in a name")?;
        fits(value.len(), limits::LABEL_BYTES, "bytes in a label")?;
        if is("Red") || is("White") || is("Black") {
            fits(value.len(), limits::NAME_BYTES, "bytes in a player's name")?;
        }
        if is("Result") && !matches!(value.trim(), "" | "?" | "-") {
            let word = value.trim().as_bytes();
            let result =
                words::result(word).or_else(|| words::chinese_result(word)).ok_or_else(|| {
                    let cause = format!("the result `{value:.40}` is not 1-0, 0-1, 1/2-1/2 or *");
                    self.fault("bad_result", cause)
                })?;
            self.state(result)?;
        }
        if (is("Variant") && !words::names_xiangqi(&value))
            || (is("Game") && words::names_other_game(&value))
        {
            let cause = format!("the record is of `{:.40}`, and not of Xiangqi", value.trim());
            return Err(self.fault("other_game", cause));
        }
        self.record.tags.insert(name.to_owned(), value);
        Ok(())
    }

    /// Records the game's result. Both the tag and the move text may state it, and they must agree.
    fn state(&mut self, result: GameResult) -> Result<(), Malformed> {
        match self.record.result {
            GameResult::Unknown => self.record.result = result,
            earlier if result == earlier || result == GameResult::Unknown => {}
            earlier => {
                let cause = format!("the result `{result}` contradicts the earlier `{earlier}`");
                return Err(self.fault("bad_result", cause));
            }
        }
        Ok(())
    }
}

pub(super) fn mixed_forms(line: u64) -> Malformed {
    let cause = "a binary or text log stands among PGN games; give it a file of its own";
    Malformed::at_line(line, "mixed_forms", cause)
}
