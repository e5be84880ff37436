//! A command, in JSON and in binary, where a move takes two bytes and no tag.

use std::fmt;

use schemars::JsonSchema;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::piece::Role;
use super::square::{Move, Square};
use super::wire::GameResult;

/// What a player, or the referee of an imported record, asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, JsonSchema)]
#[schemars(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant says what its fields are")]
pub enum Command {
    /// Moves a piece: the main action, or a follow-up.
    Move(Move),
    /// Gives up the game.
    Resign,
    /// Offers a draw. The player then moves, and the offer stands for the opponent's turn.
    OfferDraw,
    /// Takes the opponent's offer.
    AcceptDraw,
    /// The referee closes an imported record with the result that it states.
    Result(GameResult),
    /// Ends the game on a position that has stood three times.
    ClaimRepetition,
    /// Draws the game after too many plies without a capture.
    ClaimNoCapture,
    /// Keeps the turn open after the main move, for an end skill.
    Hold,
    /// Declines the option that holds the turn open.
    Pass,
    /// Liubang drags the enemy king onto his king's file.
    QinZheng,
    /// Hanxin drops a pawn.
    DianBing(Square),
    /// Zhangliang places a copy of the piece that his king has captured.
    ShiLv(Square),
    /// Hanxin swaps a pawn with another piece.
    YongBing { pawn: Square, piece: Square },
    /// Xiaohe calls home a piece, and the removed piece whose home is `removed`.
    YueXia { piece: Square, removed: Square },
    /// Fankui trades a piece for an enemy of its kind.
    WuJian { piece: Square, enemy: Square },
    /// Fankui brings back a removed piece.
    CiJue { piece: Role, to: Square },
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Command", rename_all = "snake_case", deny_unknown_fields)]
enum CommandJson {
    Move(Move),
    Resign,
    OfferDraw,
    AcceptDraw,
    Result(GameResult),
    ClaimRepetition,
    ClaimNoCapture,
    Hold,
    Pass,
    QinZheng,
    DianBing(Square),
    ShiLv(Square),
    YongBing { pawn: Square, piece: Square },
    YueXia { piece: Square, removed: Square },
    WuJian { piece: Square, enemy: Square },
    CiJue { piece: Role, to: Square },
}

// In binary, a command's first byte is the square that a move starts from, or else one of these
// tags.
const RESIGN: u8 = 0x80;
const OFFER_DRAW: u8 = 0x81;
const ACCEPT_DRAW: u8 = 0x82;
const RESULT: u8 = 0x83;
const CLAIM_REPETITION: u8 = 0x84;
const CLAIM_NO_CAPTURE: u8 = 0x85;
const HOLD: u8 = 0x86;
const PASS: u8 = 0x87;
const QIN_ZHENG: u8 = 0x88;
const DIAN_BING: u8 = 0x89;
const SHI_LV: u8 = 0x8a;
const YONG_BING: u8 = 0x8b;
const YUE_XIA: u8 = 0x8c;
const WU_JIAN: u8 = 0x8d;
const CI_JUE: u8 = 0x8e;

impl Serialize for Command {
    #[inline]
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if out.is_human_readable() {
            return CommandJson::serialize(self, out);
        }
        match self {
            Self::Move(step) => step.to_bytes().serialize(out),
            Self::Resign => RESIGN.serialize(out),
            Self::OfferDraw => OFFER_DRAW.serialize(out),
            Self::AcceptDraw => ACCEPT_DRAW.serialize(out),
            Self::Result(result) => (RESULT, result).serialize(out),
            Self::ClaimRepetition => CLAIM_REPETITION.serialize(out),
            Self::ClaimNoCapture => CLAIM_NO_CAPTURE.serialize(out),
            Self::Hold => HOLD.serialize(out),
            Self::Pass => PASS.serialize(out),
            Self::QinZheng => QIN_ZHENG.serialize(out),
            Self::DianBing(at) => (DIAN_BING, at).serialize(out),
            Self::ShiLv(at) => (SHI_LV, at).serialize(out),
            Self::YongBing { pawn, piece } => (YONG_BING, pawn, piece).serialize(out),
            Self::YueXia { piece, removed } => (YUE_XIA, piece, removed).serialize(out),
            Self::WuJian { piece, enemy } => (WU_JIAN, piece, enemy).serialize(out),
            Self::CiJue { piece, to } => (CI_JUE, piece, to).serialize(out),
        }
    }
}

impl<'de> Deserialize<'de> for Command {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            CommandJson::deserialize(deserializer)
        } else {
            deserializer.deserialize_tuple(3, CommandBytes)
        }
    }
}

struct CommandBytes;

#[inline]
fn next<'de, A: SeqAccess<'de>, T: Deserialize<'de>>(bytes: &mut A) -> Result<T, A::Error> {
    bytes.next_element()?.ok_or_else(|| de::Error::custom("the command is cut short"))
}

impl<'de> Visitor<'de> for CommandBytes {
    type Value = Command;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a command")
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'de>>(self, mut bytes: A) -> Result<Command, A::Error> {
        let input = &mut bytes;
        Ok(match next(input)? {
            RESIGN => Command::Resign,
            OFFER_DRAW => Command::OfferDraw,
            ACCEPT_DRAW => Command::AcceptDraw,
            RESULT => Command::Result(next(input)?),
            CLAIM_REPETITION => Command::ClaimRepetition,
            CLAIM_NO_CAPTURE => Command::ClaimNoCapture,
            HOLD => Command::Hold,
            PASS => Command::Pass,
            QIN_ZHENG => Command::QinZheng,
            DIAN_BING => Command::DianBing(next(input)?),
            SHI_LV => Command::ShiLv(next(input)?),
            YONG_BING => Command::YongBing { pawn: next(input)?, piece: next(input)? },
            YUE_XIA => Command::YueXia { piece: next(input)?, removed: next(input)? },
            WU_JIAN => Command::WuJian { piece: next(input)?, enemy: next(input)? },
            CI_JUE => Command::CiJue { piece: next(input)?, to: next(input)? },
            from => {
                let step = Move::from_bytes([from, next(input)?]);
                Command::Move(step.ok_or_else(|| de::Error::custom("no such square"))?)
            }
        })
    }
}
