//! Rating, leagues and the reward for a victory.

pub(super) use reprise_engine::ladder::league;

use super::refusals::RefusalReason;

pub(super) const START: u32 = reprise_engine::ladder::FIRST_RATING;
/// The highest rating. It is far above any real rating, and far below where arithmetic could
/// overflow.
pub(super) const MOST: u32 = 1_000_000;
const FOR_WIN: i32 = 25;
const FOR_LOSS: i32 = -15;

pub(super) fn check(rating: u32) -> Result<(), RefusalReason> {
    if rating > MOST { Err(RefusalReason::RatingTooHigh { rating, most: MOST }) } else { Ok(()) }
}

/// The rating after a battle. Against a stronger opponent, a win gains more and a loss costs less.
pub(super) fn after_battle(own: u32, opponent: u32, won: bool) -> u32 {
    let gap = (i64::from(opponent) - i64::from(own)).div_euclid(25).clamp(-10, 10) as i32;
    own.saturating_add_signed(gap + if won { FOR_WIN } else { FOR_LOSS })
}

/// The rating after leaving a run early. Leaving counts as all the losses that the run had left.
pub(super) fn after_leaving(own: u32, losses_to_come: u8) -> u32 {
    own.saturating_add_signed(FOR_LOSS * i32::from(losses_to_come))
}

/// The points for a victory with this many losses.
pub(super) fn reward(losses: u8) -> u32 {
    100 - 25 * u32::from(losses)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gap_adjusts_a_result_by_at_most_ten() {
        let win = |opponent| after_battle(1000, opponent, true);
        assert_eq!([1000, 1024, 1025, 1200, 2000].map(win), [1025, 1025, 1026, 1033, 1035]);
        assert_eq!([999, 975, 974, 0].map(win), [1024, 1024, 1023, 1015]);
        assert_eq!(
            [1000, 1200, 800].map(|other| after_battle(1000, other, false)),
            [985, 993, 977]
        );
    }

    #[test]
    fn a_rating_stops_at_zero() {
        assert_eq!(after_battle(10, 10, false), 0);
        assert_eq!([1000, 44].map(|own| after_leaving(own, 3)), [955, 0]);
    }

    #[test]
    fn leagues_and_rewards_follow_their_tables() {
        assert_eq!(
            [0, 999, 1000, 1499, 1500, 1999, 2000, 2499, 2500].map(league).join(" "),
            "bronze bronze silver silver gold gold platinum platinum diamond"
        );
        assert_eq!([0, 1, 2, 3].map(reward), [100, 75, 50, 25]);
    }
}
