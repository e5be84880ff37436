//! Gold: what battles pay, and what things cost.

pub(super) const START: u16 = 10;
pub(super) const FOR_LOSS: u16 = 9;
pub(super) const SPELL_SWAP: u16 = 5;

/// A win pays 7, and 2 more for each win in a row beyond the second.
pub(super) fn for_win(streak: u8) -> u16 {
    7 + 2 * u16::from(streak.saturating_sub(2))
}

/// Tier 2 costs the unit's cost again, and tier 3 one and a half times it, rounded up.
pub(super) fn upgrade(cost: u8, from_tier: u8) -> u16 {
    let cost = u16::from(cost);
    if from_tier == 1 { cost } else { (cost * 3).div_ceil(2) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_streak_pays_from_its_third_win() {
        assert_eq!([1, 2, 3, 4, 9].map(for_win), [7, 7, 9, 11, 21]);
    }

    #[test]
    fn a_half_in_an_upgrade_rounds_up() {
        assert_eq!([3, 4, 5, 8].map(|cost| upgrade(cost, 1)), [3, 4, 5, 8]);
        assert_eq!([3, 4, 5, 8].map(|cost| upgrade(cost, 2)), [5, 6, 8, 12]);
    }
}
