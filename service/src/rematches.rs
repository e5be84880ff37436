//! Makes repeated games between the same players count for less and less, and flags a pair in which one keeps winning.

use std::cmp::Ordering;

use reprise_core::Hash;
use reprise_journal::{Extras, PersonId, RunInfo};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::clock::DAY_MS;
use crate::error::Result;
use crate::flag::{Finding, FlagReason, Grounds};
use crate::ladder::Ladder;
use crate::service::Service;
use crate::{flagging, keys};

/// A game that counts in full has this weight.
const FULL: i64 = 3_i64.pow(18);
/// So many recent games count in full, and each later one two thirds of the one before.
const FULL_GAMES: u32 = 3;
/// No more are remembered, so that after a month apart a pair starts afresh.
const MOST_RECENT_GAMES: u32 = 30;
/// A pair is flagged whenever one's lead in wins grows to a multiple of this, if they have won enough of its games.
const FLAGGED_LEAD: u32 = 10;
const FLAGGED_PERCENT: u64 = 80;

/// The rated games between two players on one ladder. It is a stored format.
#[derive(Default, Serialize, Deserialize)]
struct Pair {
    /// Each game adds one, and each day takes one away.
    recent_games: u32,
    /// The days up to this time, in Unix milliseconds, have been taken away.
    counted_until: u64,
    games: u32,
    /// By the order of their ids.
    wins: [u32; 2],
    events: u64,
    last_run: Option<Hash>,
}

impl Pair {
    /// Takes note of a game, and returns its weight.
    fn add_game(&mut self, now: u64) -> i64 {
        let days = now.saturating_sub(self.counted_until) / DAY_MS;
        let earlier = u64::from(self.recent_games).saturating_sub(days) as u32;
        self.counted_until = if earlier == 0 { now } else { self.counted_until + days * DAY_MS };
        self.recent_games = MOST_RECENT_GAMES.min(earlier + 1);
        self.games += 1;
        (FULL_GAMES..=earlier).fold(FULL, |weight, _| weight * 2 / 3)
    }

    fn check(&self, winner: usize) -> Option<Finding> {
        let Self { games, wins, events, .. } = *self;
        let lead = wins[winner].saturating_sub(wins[1 - winner]);
        let is_one_sided = u64::from(wins[winner]) * 100 >= u64::from(games) * FLAGGED_PERCENT;
        let length = events / u64::from(games);
        (lead > 0 && lead.is_multiple_of(FLAGGED_LEAD) && is_one_sided).then(|| Finding {
            summary: format!(
                "The player has won {} of {games} games against one opponent.",
                wins[winner]
            ),
            figures: json!({
                "games": games,
                "wins": wins[winner],
                "losses": wins[1 - winner],
                "events_per_game": length,
            }),
        })
    }
}

/// A rated run as it ends.
pub(crate) struct Game<'a> {
    pub(crate) run: &'a RunInfo,
    pub(crate) ladder: &'a Ladder,
    pub(crate) scores: &'a [i64],
    pub(crate) events: u32,
}

impl Game<'_> {
    /// Scales each player's rating change by the mean weight of the game against their opponents, and adds the game to
    /// each pair. Hold the players' standing locks until `extras` is stored.
    pub(crate) fn weigh(
        &self,
        service: &Service,
        changes: &mut [i32],
        extras: &mut Extras,
    ) -> Result<()> {
        let persons = &self.run.persons;
        let mut weights = vec![0; persons.len()];
        for (one, other) in (0..persons.len()).flat_map(|one| (0..one).map(move |it| (one, it))) {
            let seats = if persons[one] < persons[other] { [one, other] } else { [other, one] };
            let weight = self.add_to_pair(service, seats, extras)?;
            seats.into_iter().for_each(|seat| weights[seat] += weight);
        }
        let opponents = persons.len() as i64 - 1;
        for (change, weight) in changes.iter_mut().zip(weights).filter(|_| opponents > 0) {
            *change = (i64::from(*change) * (weight / opponents) / FULL) as i32;
        }
        Ok(())
    }

    fn add_to_pair(
        &self,
        service: &Service,
        seats: [usize; 2],
        extras: &mut Extras,
    ) -> Result<i64> {
        let persons: [PersonId; 2] = seats.map(|seat| self.run.persons[seat]);
        let key = keys::pair(self.ladder, persons);
        let mut pair: Pair = service.note(&key)?.unwrap_or_default();
        let now = service.now();
        let weight = pair.add_game(now);
        pair.events += u64::from(self.events);
        let other_run = pair.last_run.replace(self.run.id);
        let winner = match self.scores.get(seats[0]).cmp(&self.scores.get(seats[1])) {
            Ordering::Greater => Some(0),
            Ordering::Less => Some(1),
            Ordering::Equal => None,
        };
        // Among more players, the best often stays ahead of the worst without any deal.
        if let Some(winner) = winner.filter(|_| self.run.persons.len() == 2) {
            pair.wins[winner] += 1;
            if let Some(finding) = pair.check(winner) {
                let other_person = Some(persons[1 - winner]);
                let grounds = Grounds {
                    person: persons[winner],
                    run: self.run.id,
                    other_person,
                    other_run,
                    finding,
                };
                flagging::add_to(service, FlagReason::WinTrading, &grounds, now, extras)?;
            }
        }
        extras.updates.push((key, Some(keys::encode(&pair)?)));
        Ok(weight)
    }
}
