//! The types with which a game lets a service rate its players, and match them against other
//! players' teams.

use serde::{Deserialize, Serialize};

use crate::Hash;

/// The rating of a player who has ended no run.
pub const FIRST_RATING: u32 = 1000;

/// A team as it enters a battle, for other players to meet later.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Snapshot {
    /// A team is matched only against teams with the same bracket. A game can use the number of
    /// wins, for example.
    pub bracket: u32,
    /// Its player's rating.
    pub rating: u32,
    /// The team, as the game encodes it. Changing that encoding takes a new rules version.
    pub team: Vec<u8>,
}

impl Snapshot {
    /// A team, with the keys that it is matched by.
    pub fn new(bracket: u32, rating: u32, team: Vec<u8>) -> Self {
        Self { bracket, rating, team }
    }
}

/// The opponent that a run waits for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct Wanted {
    /// See [`Snapshot::bracket`].
    pub bracket: u32,
    /// The rating that the opponent should ideally have.
    pub rating: u32,
    /// How far the opponent's rating may be from that.
    pub gap: u32,
}

impl Wanted {
    /// An opponent of this bracket, within `gap` of `rating`.
    pub fn new(bracket: u32, rating: u32, gap: u32) -> Self {
        Self { bracket, rating, gap }
    }
}

/// Where a snapshot comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance {
    /// The run.
    pub run: Hash,
    /// The event whose command sent the team into battle.
    pub event: u32,
    /// The run's head after that event.
    pub head: Hash,
}

/// The rating changes of two players, by an integer version of Elo.
///
/// Between equal players the winner gains 16 points and the loser drops 16. Each 25 points of
/// difference in rating move one point in favour of the weaker player, which matches Elo's curve
/// near equality. A win always gains at least 1.
pub fn elo(scores: &[i64], ratings: &[u32]) -> Option<Vec<i32>> {
    let (&[first, second], &[own, other]) = (scores, ratings) else { return None };
    let gap = ((i64::from(other) - i64::from(own)) / 25).clamp(-15, 15) as i32;
    let change = gap + 16 * first.cmp(&second) as i32;
    Some(vec![change, -change])
}

/// [`elo`] for two or more players: each pair has a match, which counts so much less that a win against
/// everybody gains no more than one against a single opponent.
pub fn elo_by_pairs(scores: &[i64], ratings: &[u32]) -> Option<Vec<i32>> {
    let players = scores.len();
    if players < 2 || ratings.len() != players {
        return None;
    }
    let against = |own: usize, other: usize| {
        elo(&[scores[own], scores[other]], &[ratings[own], ratings[other]])
            .map_or(0, |pair| pair[0])
    };
    let total = |own| (0..players).map(|other| against(own, other)).sum::<i32>();
    Some((0..players).map(|own| total(own) / (players as i32 - 1)).collect())
}

/// The league of a rating.
pub fn league(rating: u32) -> &'static str {
    match rating {
        ..1000 => "bronze",
        1000..1500 => "silver",
        1500..2000 => "gold",
        2000..2500 => "platinum",
        2500.. => "diamond",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_upset_pays_more_and_points_are_only_moved() {
        assert_eq!(elo(&[2, 0], &[1000, 1000]), Some(vec![16, -16]));
        assert_eq!(elo(&[2, 0], &[1000, 1100]), Some(vec![20, -20]));
        assert_eq!(elo(&[1, 1], &[1100, 1000]), Some(vec![-4, 4]));
        assert_eq!(elo(&[2, 0], &[3000, 1000]), Some(vec![1, -1]));
        assert_eq!(elo(&[7], &[1000]), None);
    }

    #[test]
    fn several_players_are_rated_against_each_other() {
        assert_eq!(elo_by_pairs(&[5, 9, 1], &[1000; 3]), Some(vec![0, 16, -16]));
        assert_eq!(elo_by_pairs(&[9, 1, 1], &[1000, 1100, 1000]), Some(vec![18, -12, -6]));
        assert_eq!(elo_by_pairs(&[7], &[1000]), None);
    }
}
