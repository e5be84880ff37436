//! The two sides and their pieces.

use serde::{Deserialize, Serialize};

/// Red is player 0, and Black is player 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Red,
    Black,
}

impl Side {
    pub(super) const BOTH: [Self; 2] = [Self::Red, Self::Black];

    pub(super) fn of_player(player: u8) -> Self {
        if player == 0 { Self::Red } else { Self::Black }
    }

    #[inline]
    pub(super) const fn other(self) -> Self {
        match self {
            Self::Red => Self::Black,
            Self::Black => Self::Red,
        }
    }
}

/// The order of the variants is part of the hashed state.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    King,
    Advisor,
    Elephant,
    Horse,
    Chariot,
    Cannon,
    Pawn,
}

impl Role {
    pub(super) const ALL: [Self; 7] = [
        Self::King,
        Self::Advisor,
        Self::Elephant,
        Self::Horse,
        Self::Chariot,
        Self::Cannon,
        Self::Pawn,
    ];

    /// How many pieces of this kind a side starts with.
    pub(super) fn supply(self) -> u32 {
        match self {
            Self::King => 1,
            Self::Pawn => 5,
            _ => 2,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Piece {
    pub(super) side: Side,
    pub(super) role: Role,
}

impl Piece {
    /// Four bits: 1 to 7 for Red's roles and 9 to 15 for Black's. An empty square is 0.
    #[inline]
    pub(super) fn code(self) -> u8 {
        (self.side as u8) << 3 | (self.role as u8 + 1)
    }

    #[inline]
    pub(super) fn from_code(code: u8) -> Option<Self> {
        let role = *Role::ALL.get(usize::from(code & 7).checked_sub(1)?)?;
        Some(Self { side: Side::of_player(code & 8), role })
    }

    /// The letter in FEN: a capital for Red.
    pub(super) fn letter(self) -> char {
        let letter = char::from(b"kabnrcp"[self.role as usize]);
        if self.side == Side::Red { letter.to_ascii_uppercase() } else { letter }
    }

    pub(super) fn from_letter(letter: char) -> Option<Self> {
        let role = match letter.to_ascii_lowercase() {
            'k' => Role::King,
            'a' => Role::Advisor,
            'b' | 'e' => Role::Elephant,
            'n' | 'h' => Role::Horse,
            'r' => Role::Chariot,
            'c' => Role::Cannon,
            'p' => Role::Pawn,
            _ => return None,
        };
        Some(Self { side: if letter.is_ascii_uppercase() { Side::Red } else { Side::Black }, role })
    }
}
