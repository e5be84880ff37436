//! A player's record on one ladder. What is stored is a sum of per-run changes for each season, so runs may end in any
//! order, and an annulment only subtracts one. All else is worked out from those sums.

use std::collections::BTreeMap;

use reprise_core::ladder::FIRST_RATING;
use reprise_journal::{Extras, Journal, PersonId, Place};

use crate::error::Result;
use crate::keys;
use crate::ladder::Ladder;
use crate::seasons::Seasons;

impl Ladder {
    /// How many of a player's runs have not ended. That is the fourth of the first season's sums.
    pub(crate) fn open_runs(&self, journal: &Journal, person: Option<PersonId>) -> Result<i64> {
        let sums =
            person.map(|person| journal.counts(&keys::standing(person, self, 1))).transpose()?;
        Ok(sums.and_then(|sums| sums.get(3).copied()).unwrap_or(0))
    }

    pub(crate) fn add_open_runs(&self, person: PersonId, runs: i64, extras: &mut Extras) {
        extras.counts.push((keys::standing(person, self, 1), vec![0, 0, 0, runs]));
    }
}

/// A player's totals in one season, or the change that one run makes to them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Standing {
    /// The rating, less the rating that every player starts with.
    pub(crate) points: i64,
    pub(crate) finished: i64,
    pub(crate) abandoned: i64,
    /// Whether they have brought a rating from the season before.
    pub(crate) is_carried: bool,
}

impl Standing {
    /// The order of the sums is part of the stored format.
    pub(crate) fn from_sums(sums: &[i64]) -> Self {
        let sum = |place: usize| sums.get(place).copied().unwrap_or(0);
        Self { points: sum(0), finished: sum(1), abandoned: sum(2), is_carried: false }
    }

    fn sums(self) -> Vec<i64> {
        vec![self.points, self.finished, self.abandoned]
    }

    /// This standing, with `change` added to it so many times.
    pub(crate) fn plus(self, change: Self, times: i64) -> Self {
        Self {
            points: self.points.saturating_add(change.points.saturating_mul(times)),
            finished: self.finished + change.finished * times,
            abandoned: self.abandoned + change.abandoned * times,
            ..self
        }
    }

    /// A player's standing in the present season.
    pub(crate) fn of(journal: &Journal, person: Option<PersonId>, ladder: &Ladder) -> Result<Self> {
        let Some(person) = person else { return Ok(Self::default()) };
        let seasons = Seasons::of(journal, &ladder.ruleset)?;
        Self::in_season(journal, person, ladder, &seasons, seasons.current(), &BTreeMap::new())
    }

    /// A player's standing in one season, as it is once `changes`, by season, are stored.
    pub(crate) fn in_season(
        journal: &Journal,
        person: PersonId,
        ladder: &Ladder,
        seasons: &Seasons,
        season: u32,
        changes: &BTreeMap<u32, Self>,
    ) -> Result<Self> {
        let last_reset = (1..=season).rev().find(|&it| seasons.keep_percent(it) == 0).unwrap_or(1);
        let mut standing = Self::default();
        for season in last_reset..=season {
            let carried = Self {
                points: standing.points.saturating_mul(seasons.keep_percent(season).into()) / 100,
                is_carried: standing.is_ranked(),
                ..Self::default()
            };
            let own = Self::from_sums(&journal.counts(&keys::standing(person, ladder, season))?);
            standing =
                carried.plus(own, 1).plus(changes.get(&season).copied().unwrap_or_default(), 1);
        }
        Ok(standing)
    }

    /// It can be negative.
    pub(crate) fn rating(self) -> i64 {
        self.points.saturating_add(FIRST_RATING.into())
    }

    /// The rating as a game's rules take it, which is at least 0.
    pub(crate) fn rating_for_rules(self) -> u32 {
        self.rating().clamp(0, u32::MAX.into()) as u32
    }

    fn is_ranked(self) -> bool {
        self.is_carried || self.finished + self.abandoned > 0
    }

    /// Its place in the season's table, if it has one. The highest rating sorts first.
    pub(crate) fn place(self) -> Result<Option<Place>> {
        let order = keys::highest_first(self.points).to_vec();
        let value = keys::encode(&self.sums())?;
        Ok(self.is_ranked().then_some(Place { order, value }))
    }

    pub(crate) fn at(place: &Place) -> Result<Self> {
        Ok(Self::from_sums(&keys::decode::<Vec<i64>>(&place.value)?))
    }
}

/// How one rating changes.
pub(crate) struct RatingChange {
    pub(crate) person: PersonId,
    pub(crate) ladder: Ladder,
    pub(crate) season: u32,
    pub(crate) before: i64,
    pub(crate) after: i64,
}

/// Changes to standings, which are to be stored together.
#[derive(Default)]
pub(crate) struct StandingChanges(BTreeMap<(PersonId, Ladder), BTreeMap<u32, Standing>>);

impl StandingChanges {
    pub(crate) fn add(&mut self, person: PersonId, ladder: &Ladder, season: u32, change: Standing) {
        let sum = self.0.entry((person, ladder.clone())).or_default().entry(season).or_default();
        *sum = sum.plus(change, 1);
    }

    /// Adds the changes to `extras`, with the players' new places. A change in one season reaches the later ones that
    /// take ratings over. Hold the players' [standing locks](crate::locks::Locks::hold_standings) until that is stored.
    pub(crate) fn add_to(
        self,
        journal: &Journal,
        extras: &mut Extras,
    ) -> Result<Vec<RatingChange>> {
        let mut ratings = Vec::new();
        for ((person, ladder), changes) in self.0 {
            let seasons = Seasons::of(journal, &ladder.ruleset)?;
            let standing = |season, changes| {
                Standing::in_season(journal, person, &ladder, &seasons, season, changes)
            };
            let unchanged = BTreeMap::new();
            for season in changes.keys().next().copied().unwrap_or(1)..=seasons.current() {
                let before = standing(season, &unchanged)?;
                let after = standing(season, &changes)?;
                if let Some(change) = changes.get(&season) {
                    extras.counts.push((keys::standing(person, &ladder, season), change.sums()));
                }
                if after != before {
                    extras.places.push((keys::ladder(&ladder, season), person, after.place()?));
                }
                let [before, after] = [before, after].map(Standing::rating);
                let ladder = ladder.clone();
                ratings.extend((before != after).then_some(RatingChange {
                    person,
                    ladder,
                    season,
                    before,
                    after,
                }));
            }
        }
        Ok(ratings)
    }
}
