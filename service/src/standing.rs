//! A player's record on one ladder. Every field is a sum of per-run changes, so runs may end in any order.

use reprise_core::ladder::FIRST_RATING;
use reprise_core::log::Custody;

use crate::error::Result;
use crate::keys;
use crate::service::Service;

/// A player's totals, or the change that one run makes to them. The order of the fields is part of
/// the stored format.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Standing {
    /// The rating, less the rating that every player starts with.
    pub(crate) points: i64,
    pub(crate) finished: i64,
    pub(crate) abandoned: i64,
    pub(crate) open: i64,
}

impl Standing {
    pub(crate) fn of(
        service: &Service,
        player: &str,
        ruleset: &str,
        custody: Custody,
    ) -> Result<Self> {
        Ok(match service.journal().counts(&keys::standing(player, ruleset, custody))?[..] {
            [points, finished, abandoned, open, ..] => Self { points, finished, abandoned, open },
            _ => Self::default(),
        })
    }

    pub(crate) fn sums(self) -> Vec<i64> {
        vec![self.points, self.finished, self.abandoned, self.open]
    }

    pub(crate) fn rating(self) -> u32 {
        self.points.saturating_add(FIRST_RATING.into()).clamp(0, u32::MAX.into()) as u32
    }
}
