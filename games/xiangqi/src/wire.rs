//! What a log holds: the setup, commands and outcome, in JSON and in binary.

use schemars::JsonSchema;
use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

pub(super) use super::command::Command;
use super::piece::Side;

/// The choices made before the first move.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Setup {
    /// The first position, as FEN. The opening if left out.
    pub(super) fen: Option<String>,
    /// Red's hero and Black's. Both are null in the classic game.
    pub(super) heroes: [Option<Hero>; 2],
    /// Whether the run is an imported record of a game played elsewhere.
    pub(super) record: bool,
}

/// JSON leaves out a key that has its default. Binary has no keys, and so holds every field.
impl Serialize for Setup {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let every = !serializer.is_human_readable();
        let kept = [self.fen.is_some(), self.heroes != [None; 2], self.record];
        let kept @ [fen, heroes, record] = kept.map(|given| given || every);
        let mut out = serializer.serialize_struct("Setup", kept.map(usize::from).iter().sum())?;
        if fen {
            out.serialize_field("fen", &self.fen)?;
        }
        if heroes {
            out.serialize_field("heroes", &self.heroes)?;
        }
        if record {
            out.serialize_field("record", &self.record)?;
        }
        out.end()
    }
}

/// A hero's name.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(super) enum Hero {
    Xiangyu,
    Liubang,
    Hanxin,
    Xiaohe,
    Zhangliang,
    Fankui,
}

/// Who won, as PGN writes it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[non_exhaustive]
pub enum GameResult {
    /// Red wins.
    #[serde(rename = "1-0")]
    #[strum(to_string = "1-0")]
    RedWins,
    /// Black wins.
    #[serde(rename = "0-1")]
    #[strum(to_string = "0-1")]
    BlackWins,
    /// A draw.
    #[serde(rename = "1/2-1/2")]
    #[strum(to_string = "1/2-1/2")]
    Draw,
    /// An imported record states no result.
    #[serde(rename = "*")]
    #[strum(to_string = "*")]
    Unknown,
}

/// What ended a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// The loser is in check, and has no legal move.
    Checkmate,
    /// The loser is not in check, and has no legal move.
    Stalemate,
    /// The loser resigned.
    Resignation,
    /// The players agreed a draw.
    Agreement,
    /// The referee ended the game against the loser.
    Forfeit,
    /// An imported record stops here, and the result is only its word.
    Stated,
    /// A position has stood three times, and a player claims the draw.
    Repetition,
    /// The same, and the loser alone has given check with every move.
    PerpetualCheck,
    /// A player claims the draw after too many plies without a capture.
    NoCapture,
    /// A position has stood three times, and the loser alone has chased one piece with every move.
    PerpetualChase,
    /// Neither side has a piece that can cross the river.
    NoAttackers,
}

/// How a game ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Outcome {
    /// Who won.
    pub result: GameResult,
    /// What ended the game.
    pub reason: Reason,
}

impl Outcome {
    pub(super) fn loss(loser: Side, reason: Reason) -> Self {
        let result = if loser == Side::Red { GameResult::BlackWins } else { GameResult::RedWins };
        Self { result, reason }
    }

    pub(super) fn draw(reason: Reason) -> Self {
        Self { result: GameResult::Draw, reason }
    }

    pub(super) fn is_loss_for(self, side: Side) -> bool {
        self == Self::loss(side, self.reason)
    }

    pub(super) fn stated(result: GameResult) -> Self {
        Self { result, reason: Reason::Stated }
    }
}
