//! Ratings and leaderboards as the manual describes them, worked out anew from a list of results.

use std::collections::BTreeMap;

use serde_json::{Value, json};

/// A run that was played to its end.
pub(crate) struct Played {
    pub(crate) run: String,
    /// Each player with their score. An erased player has no name.
    pub(crate) scores: Vec<(Option<String>, i64)>,
    /// How many rated games its two players had played against each other before. No test lasts a day.
    pub(crate) earlier_games: usize,
    pub(crate) challenge: Option<&'static str>,
    pub(crate) season: usize,
    pub(crate) is_annulled: bool,
}

#[derive(Default)]
pub(crate) struct Model {
    /// In the order in which they ended.
    pub(crate) results: Vec<Played>,
    /// What each season after the first has kept.
    pub(crate) keep_percents: Vec<i64>,
    /// Each banned player, with the time at which that ends.
    pub(crate) bans: BTreeMap<String, u64>,
}

impl Model {
    pub(crate) fn season(&self) -> usize {
        self.keep_percents.len() + 1
    }

    fn scores(&self) -> impl Iterator<Item = (&Played, &String, i64)> {
        let counting = self.results.iter().filter(|result| !result.is_annulled);
        counting.flat_map(|result| {
            result
                .scores
                .iter()
                .filter_map(move |(name, score)| Some((result, name.as_ref()?, *score)))
        })
    }

    /// The rating of everyone who is on a season's ladder or would be but for a ban, with their count of runs.
    pub(crate) fn ratings(&self, season: usize) -> BTreeMap<String, (i64, u32)> {
        let mut ratings = BTreeMap::new();
        if let Some(&percent @ 1..) = self.keep_percents.get(season.wrapping_sub(2)) {
            let pulled = |(name, (rating, _))| (name, (1000 + (rating - 1000) * percent / 100, 0));
            ratings = self.ratings(season - 1).into_iter().map(pulled).collect();
        }
        for (result, name, score) in
            self.scores().filter(|(it, ..)| it.season == season && it.challenge.is_none())
        {
            let (rating, runs) = ratings.entry(name.clone()).or_insert((1000, 0));
            let weight = (2.0_f64 / 3.0).powi(result.earlier_games.saturating_sub(2) as i32);
            *rating += (score as f64 * weight) as i64;
            *runs += 1;
        }
        ratings
    }

    /// Each entry as rank, player, rating and runs, by name.
    pub(crate) fn ladder(&self, season: usize) -> Vec<Value> {
        let mut ratings = self.ratings(season);
        ratings.retain(|name, _| !self.bans.contains_key(name));
        let rank = |own: i64| 1 + ratings.values().filter(|&&(rating, _)| rating > own).count();
        ratings
            .iter()
            .map(|(name, &(rating, runs))| json!([rank(rating), name, rating, runs]))
            .collect()
    }

    /// Each entry as rank, player, score and run, by rank.
    pub(crate) fn leaderboard(&self, challenge: &str) -> Vec<Value> {
        let is_listed = |(it, name, _): &(&Played, &String, i64)| {
            it.challenge == Some(challenge) && !self.bans.contains_key(*name)
        };
        let mut attempts: Vec<_> = self.scores().filter(is_listed).collect();
        attempts.sort_by_key(|&(.., score)| -score);
        let mut entries: Vec<Value> = Vec::new();
        for (result, name, score) in attempts {
            if entries.iter().all(|entry| entry[1] != **name) {
                entries.push(json!([entries.len() + 1, name, score, result.run]));
            }
        }
        entries
    }
}
