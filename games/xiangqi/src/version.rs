//! The versions of the rules, and the rules that differ between them.

use serde::{Deserialize, Serialize};

/// A version of the rules. It is not hashed with the state, because a log's header names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Version {
    One = 1,
    Two = 2,
}

impl Version {
    /// A draw may be claimed after this many plies without a capture.
    pub(super) fn no_capture_plies(self) -> u16 {
        if self >= Self::Two { 100 } else { 120 }
    }

    /// Whether one-sided perpetual chase loses.
    pub(super) fn judges_chase(self) -> bool {
        self >= Self::Two
    }

    /// Whether a classic game is drawn as soon as no piece on the board can cross the river.
    pub(super) fn draws_without_attackers(self) -> bool {
        self >= Self::Two
    }

    /// Whether a player may resign during the opponent's turn.
    pub(super) fn resigns_out_of_turn(self) -> bool {
        self >= Self::Two
    }

    /// Whether a check that Fankui leaves standing counts again toward perpetual check.
    pub(super) fn counts_standing_checks(self) -> bool {
        self == Self::One
    }

    /// Whether Bei Shui lets a pawn that has crossed the river step backward.
    pub(super) fn bei_shui_steps_back(self) -> bool {
        self >= Self::Two
    }

    /// Whether Qin Zheng removes the enemy's pieces between the kings. If not, it clears the enemy
    /// king's rank.
    pub(super) fn qin_zheng_clears_file(self) -> bool {
        self >= Self::Two
    }

    /// Whether a pawn may capture, or screen a cannon that does, in the turn in which Dian Bing drops it.
    pub(super) fn dropped_pawns_capture_at_once(self) -> bool {
        self == Self::One
    }

    /// Whether Hanxin may spend markers while he is in check.
    pub(super) fn drops_in_check(self) -> bool {
        self == Self::One
    }

    /// Whether Cheng Ye works only once a game.
    pub(super) fn limits_cheng_ye(self) -> bool {
        self == Self::One
    }

    /// Whether Xiaohe's king must be safe after its first step, as well as after its second.
    pub(super) fn bai_ye_needs_safe_steps(self) -> bool {
        self >= Self::Two
    }

    /// Whether Fankui may capture and use Wu Jian in the same turn.
    pub(super) fn wu_jian_allows_capture(self) -> bool {
        self == Self::One
    }
}
