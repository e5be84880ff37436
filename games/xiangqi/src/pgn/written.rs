//! A move as a record writes it, before any board is consulted.

use arrayvec::ArrayVec;

use super::super::piece::{Piece, Role};
use super::super::square::{Move, Square};
use super::mask::CHINESE;
use super::words;

/// Whether Red's back rank is numbered 0 or 1 in coordinates and SAN.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ranks {
    FromZero,
    FromOne,
}

/// The most characters in a move, with its marks.
const LONGEST: usize = 12;

#[derive(Debug, Clone, Copy)]
pub(super) enum Written {
    Iccs(Move),
    Relative(Relative),
    San(San),
    /// `A7e8` is a7 to e8 in ICCS, and in SAN the advisor on rank 7 to e8.
    IccsOrSan(Move, San),
}

/// Chinese notation and WXF: one grammar in two alphabets. Files count from 1 at the mover's right.
#[derive(Debug, Clone, Copy)]
pub(super) struct Relative {
    pub(super) role: Role,
    pub(super) file: Option<u8>,
    pub(super) place: Option<Place>,
    pub(super) direction: Direction,
    /// For a move along a file, the number of ranks. For any other move, the destination file.
    pub(super) number: u8,
}

/// Identifies one of several pieces of the same kind on a file.
#[derive(Debug, Clone, Copy)]
pub(super) enum Place {
    Front,
    Middle,
    Rear,
    /// The position on the file, counting from 1 at the front.
    Nth(u8),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Forward,
    Sideways,
    Backward,
}

/// XBoard's algebraic notation, whose squares are those of ICCS.
#[derive(Debug, Clone, Copy)]
pub(super) struct San {
    /// A pawn's letter is usually left out.
    pub(super) letter: Option<Role>,
    pub(super) file: Option<u8>,
    pub(super) rank: Option<u8>,
    pub(super) to: Square,
}

impl Written {
    /// Reads a word with ranks from 0, unless it names rank 10.
    pub(super) fn parse(word: &str) -> Option<(Self, Ranks)> {
        let read = |ranks| Some((Self::parse_with(word, ranks)?, ranks));
        read(Ranks::FromZero).or_else(|| read(Ranks::FromOne))
    }

    pub(super) fn parse_with(word: &str, ranks: Ranks) -> Option<Self> {
        let mut ascii = ArrayVec::<u8, LONGEST>::new();
        let mut is_chinese = false;
        for character in word.chars() {
            let byte = match character {
                '!'..='~' => character as u8,
                // Full-width forms lie at a fixed distance from their ASCII twins.
                '！'..='～' => (character as u32 - 0xfee0) as u8,
                _ => {
                    is_chinese = true;
                    in_wxf(character)?
                }
            };
            ascii.try_push(byte).ok()?;
        }
        let text = words::without_marks(&ascii);
        // In `2兵三平四` the digit could be a move number, so only a Chinese numeral counts there.
        if matches!(text, [b'1'..=b'9', _, _, _, _])
            && !word.starts_with(['一', '二', '三', '四', '五'])
        {
            return None;
        }
        if is_chinese {
            return Relative::parse(text).map(Self::Relative);
        }
        let lowered;
        let squares = match ranks {
            Ranks::FromZero => text,
            Ranks::FromOne => {
                lowered = lower_ranks(text)?;
                &lowered
            }
        };
        match (Move::from_iccs(squares), San::parse(squares)) {
            (Some(step), Some(san)) if san.letter.is_some() => Some(Self::IccsOrSan(step, san)),
            (Some(step), _) => Some(Self::Iccs(step)),
            (None, Some(san)) => Some(Self::San(san)),
            (None, None) => Relative::parse(text).map(Self::Relative),
        }
    }

    /// Reads a word whose encoding is not known.
    pub(super) fn sniff(word: &[u8]) -> Option<Self> {
        let mut texts = CHINESE.iter().map(|encoding| encoding.decode_without_bom_handling(word));
        texts.find_map(|(text, _)| Self::parse(&text)).map(|(written, _)| written)
    }
}

/// Rewrites a move whose ranks run from 1 to 10 so that they run from 0 to 9.
fn lower_ranks(mut text: &[u8]) -> Option<ArrayVec<u8, LONGEST>> {
    let mut lowered = ArrayVec::new();
    loop {
        let (byte, rest) = match *text {
            [] => return Some(lowered),
            [b'1', b'0', ref rest @ ..] => (b'9', rest),
            [b'0', ..] => return None,
            [digit @ b'1'..=b'9', ref rest @ ..] => (digit - 1, rest),
            [other, ref rest @ ..] => (other, rest),
        };
        lowered.push(byte);
        text = rest;
    }
}

/// The WXF symbol for a character of Chinese notation. The form of a piece's character is not taken
/// to show its colour.
fn in_wxf(character: char) -> Option<u8> {
    Some(match character {
        '帅' | '帥' | '将' | '將' => b'K',
        '仕' | '士' => b'A',
        '相' | '象' => b'E',
        '马' | '馬' | '傌' | '㐷' => b'H',
        '车' | '車' | '俥' | '伡' => b'R',
        '炮' | '砲' | '包' => b'C',
        '兵' | '卒' => b'P',
        '进' | '進' | '前' => b'+',
        '平' | '中' => b'=',
        '退' | '后' | '後' => b'-',
        '一' => b'1',
        '二' => b'2',
        '三' => b'3',
        '四' => b'4',
        '五' => b'5',
        '六' => b'6',
        '七' => b'7',
        '八' => b'8',
        '九' => b'9',
        _ => return None,
    })
}

fn role(letter: u8) -> Option<Role> {
    Piece::from_letter(char::from(letter)).map(|piece| piece.role)
}

impl Relative {
    fn parse(text: &[u8]) -> Option<Self> {
        let &[ref head @ .., direction, number @ b'1'..=b'9'] = text else { return None };
        let direction = match direction {
            b'+' => Direction::Forward,
            b'=' | b'.' => Direction::Sideways,
            b'-' => Direction::Backward,
            _ => return None,
        };
        let (letter, file, place) = match *head {
            [letter, file @ b'1'..=b'9'] if letter.is_ascii_alphabetic() => {
                (letter, Some(file), None)
            }
            // Only pawns can stand two to a file on two different files, so a file number in place
            // of the piece means a pawn.
            [place, file @ b'1'..=b'9'] | [file @ b'1'..=b'9', place @ (b'+' | b'-')] => {
                (b'P', Some(file), Some(place))
            }
            [letter @ (b'P' | b'p'), place @ b'a'..=b'e']
            | [letter, place @ (b'+' | b'=' | b'.' | b'-')]
            | [place, letter] => (letter, None, Some(place)),
            [place @ (b'+' | b'=' | b'-' | b'1'..=b'5'), letter, file @ b'1'..=b'9']
            | [letter, place @ (b'+' | b'=' | b'.' | b'-' | b'a'..=b'e'), file @ b'1'..=b'9'] => {
                (letter, Some(file), Some(place))
            }
            _ => return None,
        };
        let role = role(letter)?;
        let place = match place {
            None => None,
            Some(b'+') => Some(Place::Front),
            Some(b'=' | b'.') => Some(Place::Middle),
            Some(b'-') => Some(Place::Rear),
            Some(nth @ b'1'..=b'5') if role == Role::Pawn => Some(Place::Nth(nth - b'0')),
            Some(nth @ b'a'..=b'e') if role == Role::Pawn => Some(Place::Nth(nth - b'a' + 1)),
            Some(_) => return None,
        };
        let file = file.map(|digit| digit - b'0');
        Some(Self { role, file, place, direction, number: number - b'0' })
    }
}

impl San {
    fn parse(text: &[u8]) -> Option<Self> {
        let &[ref head @ .., file @ b'a'..=b'i', rank @ b'0'..=b'9'] = text else { return None };
        let to = Square::at(file - b'a', rank - b'0')?;
        let (letter, head) = match head {
            [letter @ b'A'..=b'Z', rest @ ..] => (Some(role(*letter)?), rest),
            _ => (None, head),
        };
        let (file, rank) = match *head {
            [] => (None, None),
            [b'x'] if letter.is_some() => (None, None),
            [file @ b'a'..=b'i'] | [file @ b'a'..=b'i', b'x'] => (Some(file - b'a'), None),
            [rank @ b'0'..=b'9'] | [rank @ b'0'..=b'9', b'x'] if letter.is_some() => {
                (None, Some(rank - b'0'))
            }
            [file @ b'a'..=b'i', rank @ b'0'..=b'9']
            | [file @ b'a'..=b'i', rank @ b'0'..=b'9', b'x' | b'-'] => {
                (Some(file - b'a'), Some(rank - b'0'))
            }
            _ => return None,
        };
        Some(Self { letter, file, rank, to })
    }
}
