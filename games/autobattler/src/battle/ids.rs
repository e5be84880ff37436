//! Units by number, and sets of them.

use std::ops::{BitAnd, BitOr, Not};

/// Side 0 has the numbers from 0, and side 1 those from 16.
pub(super) type Id = usize;

/// How many numbers each side has. It is the team size rounded up to a power of two, so that one
/// bit of a unit's number gives its side.
pub(super) const SLOTS: usize = 16;

pub(super) fn side_of(id: Id) -> usize {
    id / SLOTS % 2
}

/// A set of units, which iterates in order of number.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Ids(u32);

/// As JSON, a list of the units' numbers.
impl serde::Serialize for Ids {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(*self)
    }
}

impl Ids {
    pub(super) const NONE: Self = Self(0);

    pub(super) fn one(id: Id) -> Self {
        Self(1 << (id % 32))
    }

    pub(super) fn side(side: usize) -> Self {
        Self(0xffff << (side % 2 * SLOTS))
    }

    pub(super) fn has(self, id: Id) -> bool {
        self.0 & Self::one(id).0 != 0
    }

    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(super) fn size(self) -> i32 {
        self.0.count_ones() as i32
    }

    pub(super) fn set(&mut self, id: Id, member: bool) {
        *self = if member { *self | Self::one(id) } else { self.without(id) };
    }

    pub(super) fn toggle(&mut self, id: Id) {
        self.0 ^= Self::one(id).0;
    }

    pub(super) fn is_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    pub(super) fn without(self, id: Id) -> Self {
        self & !Self::one(id)
    }

    /// Keeps the units that pass `test`.
    #[inline(always)]
    pub(super) fn only(self, mut test: impl FnMut(Id) -> bool) -> Self {
        let mut left = self.0;
        let mut kept = 0;
        while left != 0 {
            if test(left.trailing_zeros() as Id) {
                kept |= left & left.wrapping_neg();
            }
            left &= left - 1;
        }
        Self(kept)
    }

    pub(super) fn any(self, test: impl FnMut(Id) -> bool) -> bool {
        self.into_iter().any(test)
    }

    /// This set, or `other` if this set is empty.
    pub(super) fn or_else(self, other: Self) -> Self {
        if self.is_empty() { other } else { self }
    }

    /// Iterates over the units of `side` and then the others, so that the order favours neither
    /// side.
    pub(super) fn starting_with(self, side: usize) -> impl Iterator<Item = Id> {
        let turn = side % 2 * SLOTS;
        Members(self.0.rotate_left(turn as u32)).map(move |id| id ^ turn)
    }
}

pub(super) struct Members(u32);

impl Iterator for Members {
    type Item = Id;

    fn next(&mut self) -> Option<Id> {
        let id = (self.0 != 0).then(|| self.0.trailing_zeros())?;
        self.0 &= self.0 - 1;
        Some(id as Id)
    }
}

impl IntoIterator for Ids {
    type Item = Id;
    type IntoIter = Members;

    fn into_iter(self) -> Members {
        Members(self.0)
    }
}

impl FromIterator<Id> for Ids {
    fn from_iter<I: IntoIterator<Item = Id>>(ids: I) -> Self {
        ids.into_iter().fold(Self::NONE, |all, id| all | Self::one(id))
    }
}

impl BitAnd for Ids {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Ids {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Ids {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}
